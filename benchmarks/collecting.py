"""How true a recording's step is, and what collecting adds to a program. Needs a GPU.

python -m benchmarks.collecting FOLDER 'FUNCTION SCRIPT ARGS'...

FUNCTION is one that the script calls once in each step, such as torch.nn.functional.nll_loss. Each script runs twice,
recorded and unprofiled. Both start up together, and then make the same steps in turns of a fifth of a second, since a
host's speed drifts. All else is stopped meanwhile, a loader's workers and the collector's own process too. FOLDER gets
the run files, the logs, and plain.json with the unprofiled steps.

With = before FUNCTION neither run is recorded, which shows how far two runs of that script differ anyway.
"""

import argparse
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import NamedTuple

from advisor import readers

LONGEST_TURN_S, LONGEST_RECORDING_S, AFTER_S = 60, 25, 3
HEADING = "program                unprofiled ms  reported   watched     after   added s   file kB"


class Turn(NamedTuple):
    """The same steps in both runs. The phase is the collector's."""

    phase: str
    steps: int
    recorded_s: float
    plain_s: float


class Job:
    def __init__(self, words, cwd, log, collects_to=None):
        self.connection, theirs = Pipe()
        words = [log.with_name("site-packages") / "one_turn.py", str(theirs.fileno()), *words]
        if collects_to:
            words = ["-m", "advisor", "collect", "-o", collects_to, "--", *words]
        with log.open("w") as output, theirs:
            options = {"stdout": output, "stderr": output, "start_new_session": True, "pass_fds": [theirs.fileno()]}
            self.process = subprocess.Popen([sys.executable, *words], cwd=cwd, **options)

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def order(self, order):
        self.connection.send(order)
        self.signal(signal.SIGCONT)

    def answer(self):
        if not self.connection.poll(LONGEST_TURN_S):
            self.signal(signal.SIGUSR1)  # its log then shows where it stands
            time.sleep(0.5)
            raise TimeoutError
        answer = self.connection.recv()
        self.signal(signal.SIGSTOP)
        return answer


class Pair:
    def __init__(self, folder, command):
        function, script, *arguments = shlex.split(command.removeprefix("="))
        script, is_control = Path(script).absolute(), command.startswith("=")
        self.name = "=" * is_control + (script.parent.name if script.stem in ("main", "train") else script.stem)
        self.run_file = None if is_control else folder / f"{self.name}.json.gz"
        words = [function, script.name, *arguments]
        self.recorded = Job(words, script.parent, folder / f"{self.name}-recorded.log", self.run_file)
        self.plain = Job(words, script.parent, folder / f"{self.name}-plain.log")
        self.jobs = self.recorded, self.plain
        self.turns = []

    def take_turns(self):
        for job in self.jobs:
            job.order("start")
        self.turns.append(Turn(*self.recorded.answer(), self.plain.answer()[-1]))
        while sum(turn.plain_s for turn in self.of("after")[1:]) < AFTER_S:
            if sum(turn.plain_s for turn in self.turns[1:]) > LONGEST_RECORDING_S:
                raise TimeoutError
            self.recorded.order(None)
            phase, steps, recorded_s = self.recorded.answer()
            self.plain.order(steps)
            self.turns.append(Turn(phase, steps, recorded_s, self.plain.answer()[-1]))
        for job in self.jobs:
            job.order("end")

    def of(self, *phases):
        return [turn for turn in self.turns if turn.phase in phases]

    def plain_step_s(self):
        turns = self.of("timed") or self.of("after")[1:]
        return sum(turn.plain_s for turn in turns) / sum(turn.steps for turn in turns)

    def row(self):
        """The kind to compare is the one that has as many steps as FUNCTION had calls."""
        step_s = self.plain_step_s()
        start = f"{self.name:26}{1e3 * step_s:10.2f}"
        if self.run_file is None:
            return f"{start}{'':20}{change(self.of('after')[1:]):+10.1%}"
        self.recorded.process.wait(LONGEST_TURN_S)
        recorded = self.of("start-up", "traced", "settling", "timed")
        steps = sum(turn.steps for turn in recorded)
        kind = min(readers.read(self.run_file).watch.kinds, key=lambda kind: abs(kind.count - steps))
        changes = (kind.step_ns or 0) / 1e9 / step_s - 1, change(self.of("timed")), change(self.of("after"))
        added_s = sum(turn.recorded_s - turn.plain_s for turn in recorded)
        shown = "".join(f"{one:+10.1%}" for one in changes)
        return f"{start}{shown}{added_s:10.1f}{self.run_file.stat().st_size / 1e3:10.0f}"


def change(turns):
    return sum(turn.recorded_s for turn in turns) / sum(turn.plain_s for turn in turns) - 1 if turns else float("nan")


def succeeds(pair, action):
    try:
        action()
    except (EOFError, OSError):
        print(f"{pair.name}: failed; see its logs", flush=True)
        for job in pair.jobs:
            job.signal(signal.SIGKILL)
        return False
    return True


def main(folder, commands):
    # There, its lines are not taken for the user's.
    (folder / "site-packages").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("one_turn.py"), folder / "site-packages")
    pairs, finished = [Pair(folder, command) for command in commands], []
    try:
        imported = [pair for pair in pairs if all(succeeds(pair, job.answer) for job in pair.jobs)]
        for pair in imported:
            if succeeds(pair, pair.take_turns):
                finished.append(pair)
                steps = {one.name: {"tick_ms": 1e3 * one.plain_step_s(), "turns": one.turns} for one in finished}
                (folder / "plain.json").write_text(json.dumps(steps))
        print(HEADING, *(pair.row() for pair in finished), sep="\n")
    finally:
        for job in (job for pair in pairs for job in pair.jobs):
            job.signal(signal.SIGKILL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("commands", nargs="+")
    arguments = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the jobs end too
    main(arguments.folder.absolute(), arguments.commands)
