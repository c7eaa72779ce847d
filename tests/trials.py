"""Helpers for the tests of `advisor try`: real runs of small scripts, and a simulated runner."""

import ast
import math
import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from advisor import AdvisorError, readers
from advisor.knowledge.catalogue import knowledge
from advisor.model.trial_plan import Proposal
from advisor.services.service import Service
from advisor.trying import variants
from advisor.trying.messages import (
    Computed,
    EndedEarly,
    Failed,
    Holder,
    KernelEdit,
    Made,
    ModelCall,
    Place,
    StepLoop,
    Steps,
    Survey,
    TimedSteps,
    TimedVariant,
    Window,
)
from advisor.trying.source import Sources

SHORT = Window(compared=3, warm_up=4, timed=3)


def patch(name, value=None):
    [way] = knowledge().trying.experiments[name].ways
    return KernelEdit(name, way.action, way.arguments, value)


def written(survey, *names, sources=None):
    """The version with these experiments' edits. A name may be NAME=VALUE."""
    sources, made = sources or Sources(), []
    for name, _, value in (name.partition("=") for name in names):
        proposal = Proposal(experiment=name, value=int(value) if value else None, words="", kernel=None, rule="any")
        made.append(variants.written(proposal, survey, sources, keeps_source=True))
    return made[0] if len(made) == 1 else variants.joined(made)


def loop_marked_in(text, file="app.py"):
    """The one whose head has the comment `# steps`."""
    lines = [number for number, line in enumerate(text.splitlines(), 1) if "# steps" in line]
    return StepLoop(None, file, range(lines[0], lines[0] + 1)) if lines else StepLoop()


class Scripts:
    """Runs `project/app.py` for real."""

    def __init__(self, folder: Path, monkeypatch):
        self.project, self.scratch = folder / "project", folder / "scratch"
        self.project.mkdir()
        self.scratch.mkdir()
        monkeypatch.chdir(self.project)

    def runner(self, script, writable=(), command=("app.py",)):
        (self.project / "app.py").write_text(textwrap.dedent(script).lstrip("\n"))
        try:
            return Service().script_runner(command, self.scratch, writable)
        except AdvisorError:
            pytest.skip("needs mount namespaces or Landlock")

    def steps(self, script, edited=None, loop=None, limit_s=120, window=SHORT, **options):
        runner, edited = self.runner(script, **options), edited or {}
        loop = loop or variants.loop_in(edited, loop_marked_in((self.project / "app.py").read_text()), {})
        return runner.time_steps(Steps(window, loop, *knowledge().trying.surveyed), edited, limit_s)


SIMULATED = """import torch
loader = torch.utils.data.DataLoader(data, batch_size=8)
optimizer = torch.optim.AdamW(model.parameters())
for batch in loader:
    loss = model(batch)
"""
# How the simulation knows an edit in the text that it is given.
MARKS = {
    "autocast": "autocast",
    "tf32": '"high"',
    "fused-optimizer": "fused=True",
    "loader-workers": "num_workers",
    "cudnn-benchmark": "benchmark",
    "larger-batch": "batch_size=16",
    "patch": "patched",
}


def simulated_survey(path):
    def place(name):
        calls = [node for node in ast.walk(ast.parse(SIMULATED)) if isinstance(node, ast.Call)]
        call = next(call for call in calls if re.search(f"{name}$", ast.unparse(call.func)))
        return Place(path, call.lineno, call.col_offset, call.end_lineno, call.end_col_offset)

    arguments = {"num_workers": 0, "persistent_workers": False, "batch_size": 8}
    loader = Made("torch.utils.data.dataloader:DataLoader", "DataLoader", place("DataLoader"), True, arguments, ())
    optimizer = Made("torch.optim.adamw:AdamW", "AdamW", place("AdamW"), True, {}, ())
    traits, holder = frozenset(["in FP32", "has BF16"]), Holder(place("model"), "model")
    model = ModelCall(place("model"), True, "cuda", traits, (holder,))
    return Survey([path], Place(path, 4), [loader, optimizer], [model], [], {"trains"})


@dataclass
class Effect:
    """What an experiment does in the simulation."""

    speedup: float = 1.0
    difference: float = 0.0
    failure: str | None = None
    applies: bool = True
    shortest_share: float = 1.0
    work: float = 1.0


@dataclass
class Simulation:
    """Stands in for `ScriptRunner`. Effects go by an experiment's name, or by its name and value."""

    effects: dict = field(default_factory=dict)
    noise: object = lambda: 1.0
    run_s: float = 10
    script_steps: int = 10**6
    interrupt_at: int | None = None
    name: str = "app.py"
    protection: str = "overlay"
    recording: Path | None = None
    fails_when_recorded: bool = False
    clock: float = 0
    log: list = field(default_factory=list)
    timed_steps: list = field(default_factory=list)

    def now(self):
        return self.clock

    seen = real = staticmethod(str)

    def _effect(self, edits):
        total = Effect()
        for name, value in edits:
            effect = self.effects.get((name, value)) or self.effects.get(name) or Effect()
            total.work *= effect.work
            total.speedup *= effect.speedup
            total.shortest_share *= effect.shortest_share
            total.difference += effect.difference
            total.failure, total.applies = total.failure or effect.failure, total.applies and effect.applies
        return total

    def _start(self, entry):
        if len(self.log) == self.interrupt_at:
            raise KeyboardInterrupt
        self.log.append(entry)

    def time_steps(self, task, edited, limit_s):
        path = Path("app.py").resolve()
        text = edited.get(path, path.read_bytes()).decode()
        names = [name for name, mark in MARKS.items() if mark in text]
        self._start("+".join(names) or "plain")
        effect = self._effect((name, None) for name in names)
        if effect.failure == "timed-out" or self.run_s > limit_s:
            self.clock += limit_s
            return Failed("timed-out", "It was ended.")
        self.clock += self.run_s
        if effect.failure:
            return Failed(effect.failure, "It broke.")
        if task.window.warm_up + task.window.timed >= self.script_steps:
            return EndedEarly(self.script_steps, StepLoop("train"))
        computed = Computed({"loss": {"the loss": [2 * (1 + effect.difference)]}}, work=8 * effect.work)
        step_ns = 1e8 * effect.work * self.noise() / effect.speedup
        steps = min(task.window.timed, math.ceil(1e9 * (task.window.longest_s or 1e9) / step_ns))
        self.timed_steps.append(steps)
        timed = TimedSteps(step_ns, StepLoop("train"), steps, 8 * effect.work, "sample", 1)
        timed.shortest_ns = effect.shortest_share * step_ns
        timed.computed, timed.survey = computed, simulated_survey(str(path))
        return timed

    def record(self, options, edited, limit_s):
        self._start("recording")
        if edited and self.fails_when_recorded:
            raise AdvisorError("It broke.")
        return readers.read(self.recording), []

    def try_kernels(self, task, quiet_s, limit_s, deliver):
        self._start("kernels")
        self.clock += self.run_s
        for target in task.targets:
            for number, patches in target.variants.items():
                effect = self._effect((one.experiment, one.value) for one in patches)
                if effect.failure:
                    deliver(number, Failed(effect.failure, "It broke."))
                    return Failed("crashed", "It was killed.")
                plain = [1e6 * self.noise() for _ in range(task.rounds)]
                edited = [1e6 * self.noise() / effect.speedup for _ in range(task.rounds)]
                timed = TimedVariant(plain, edited, {"float32": (min(1, effect.difference), 0)})
                deliver(number, timed if effect.applies else Failed("not-applicable", "It has none."))
        return Failed("crashed", "It exited with status 0.")
