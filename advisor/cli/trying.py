import shlex
import signal
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from advisor.cli import shared
from advisor.errors import AdvisorError
from advisor.trying import DEFAULT_BUDGET_S

if TYPE_CHECKING:
    from advisor.collect.journal import Options
    from advisor.model.run import Run
    from advisor.services.service import Service
    from advisor.trying.isolation.entry import Files
    from advisor.trying.messages import OwnKernel
    from advisor.trying.patches import Patch
    from advisor.trying.proposals import Wishes
    from advisor.trying.runner import ScriptRunner
    from advisor.trying.session import Session

_NETWORK = "What it sends to a database, a bucket or another network service is really sent; trackers are off."
_COVERS = {
    "overlay": f"Its changes to files are private, and are thrown away. {_NETWORK}",
    "copy": f"It runs in a copy of its folder, and cannot write elsewhere. {_NETWORK}",
    "none": f"It runs in a copy of its folder, but what it writes elsewhere is really written. {_NETWORK}",
}


def _experiments() -> list[str]:
    """For shell completion."""
    from advisor.knowledge.catalogue import knowledge

    return list(knowledge().trying.experiments)


def _check(script: Path | None, budget: float, writable: list[Path]) -> None:
    from advisor.collect.command import command_in
    from advisor.collect.launchers import has_other_ranks

    if script and not script.is_file():
        raise AdvisorError(f"{script}: there is no such script. Name a Python file, or a module after -m.")
    if script and not command_in(Path(), [str(script)]).is_script:
        raise AdvisorError(
            f"{script}: is no Python script, so 'try' cannot edit it. Make the edit by hand, record both versions with "
            "'advisor collect', and compare them with 'advisor diff'."
        )
    if not budget > 0:
        raise AdvisorError(f"The budget is {budget:g} s. Give a positive one.")
    for folder in writable:
        if not folder.is_dir():
            raise AdvisorError(f"{folder}: is not a folder. Give --allow-writes one that exists.")
    if has_other_ranks():
        raise AdvisorError("'try' runs one process at a time, so it cannot be one rank of a job. Run it on one GPU.")


def _usual_output(recording: Path | None) -> Path:
    usual = Path("run.json")
    return Path("tried.json") if recording and recording.resolve() == usual.resolve() else usual


def _read(path: Path) -> "Run":
    from advisor.services.gathering import read

    run = read(path)
    if run.timeline is None:
        raise AdvisorError(f"{path}: holds no timeline. Give --from a run file or a trace, or leave it out.")
    return run


def _record(
    runner: "ScriptRunner", options: "Options", deadline: float, edited: "Files | None" = None
) -> "tuple[Run, list[OwnKernel]]":
    from advisor.wording import ending

    run, own_kernels = runner.record(options, edited or {}, deadline - runner.now())
    if runner.now() >= deadline:
        raise AdvisorError(f"{runner.name}: recording it took the whole budget. Raise --budget.")
    if run.origin.exit_status in (shared.INTERRUPTED, -signal.SIGINT):
        raise typer.Exit(shared.INTERRUPTED)
    if run.origin.exit_status:
        raise AdvisorError(
            f"{runner.name}: {ending(run.origin.exit_status)}, so nothing was tried. The error is above. "
            "If the script works outside 'try', docs/trying.md says what its private view cannot do."
        )
    return run, own_kernels


def _recorded_session(
    service: "Service", runner: "ScriptRunner", wishes: "Wishes", counters: bool, source: bool, deadline: float
) -> "Session":
    from advisor.trying.session import Session

    options = service.trying_options(source)
    run, own_kernels = _record(runner, replace(options, counters=False), deadline)
    session = Session(run, service.rulebook, wishes, own_kernels)
    # Counters take long, and no experiment needs those of a library's kernels.
    if not (counters and session.has_own_kernels):
        return session
    shared.complain("it has kernels of its own, so a second run reads their counters.")
    run, own_kernels = _record(runner, options, deadline)
    return Session(run, service.rulebook, wishes, own_kernels)


def _patched_session(
    service: "Service", runner: "ScriptRunner", patch: "Patch", source: bool, deadline: float
) -> "Session":
    """The recording is of the patched program, for what limits it next. If that fails, the trial will say how."""
    from advisor.trying.proposals import Wishes
    from advisor.trying.session import Session

    options, edited = replace(service.trying_options(source), counters=False), patch.after
    try:
        run, _ = _record(runner, options, deadline, edited)
        run.origin.notes.append(f"This is the program with {patch.name} applied.")
    except AdvisorError:
        if runner.now() >= deadline:
            raise
        edited = patch.before
        run, _ = _record(runner, options, deadline, edited)
    return Session(run, service.rulebook, Wishes(only=True), [], edited)


def _try_all(session: "Session", runner: "ScriptRunner", deadline: float, source: bool, patch: "Patch | None") -> int:
    def tell(progress: str) -> None:
        shared.complain(f"{progress} ({max(0, deadline - runner.now()):.0f} s of the budget left)")

    before = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGTERM, signal.SIGHUP)}
    try:
        search = partial(session.try_patch, patch) if patch else session.try_all
        if not search(runner, deadline, source, tell):
            shared.complain("the budget ran out. Raise --budget for the rest.")
    except KeyboardInterrupt:
        shared.complain("interrupted. What was measured is kept.")
        return shared.INTERRUPTED
    except AdvisorError as error:
        raise AdvisorError(f"{runner.name}: {error}") from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    return 0


def _show(service: "Service", run: "Run", output: Path, verbose: bool, is_patch: bool) -> None:
    from advisor.model.trial_report import final_patch
    from advisor.render.layout import trials
    from advisor.render.layout.depth import Depth

    report, name = service.explain_runs([run]), shlex.quote(str(output))
    shared.emit("\n")
    shared.show_document(trials.of_patch(report, Depth(verbose)) if is_patch else trials.outcome(report, verbose))
    if final_patch(report.trials) and not is_patch:
        shared.complain(f"saved the trials. To write the patch to a file: advisor convert {name} --format patch")
    else:
        shared.complain(f"saved the trials. Next: advisor explain {name}")


def try_edits(
    command: Annotated[
        list[str], typer.Argument(metavar="SCRIPT [ARGS]...", help="Put -- before ARGS that look like our own options.")
    ],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="The run file to write, instead of run.json.")
    ] = None,
    module: Annotated[bool, typer.Option("-m", help="SCRIPT is a module, as in python -m.")] = False,
    diff: Annotated[
        Path | None, typer.Option("--patch", metavar="FILE", help="Measure the edit in this unified diff; - is stdin.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Stop after the plan.")] = False,
    budget: Annotated[float, typer.Option(metavar="SECONDS", help="The most time for all runs.")] = DEFAULT_BUDGET_S,
    recording: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Plan from this recording of the same script.")
    ] = None,
    also: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=N]", autocompletion=_experiments, help="Run this experiment too, such as compile."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME[=N]", autocompletion=_experiments, help="Run only these experiments."),
    ] = None,
    allow_writes: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Let the script really write in DIR.")
    ] = None,
    unprotected: Annotated[
        bool, typer.Option("--unprotected", help="Run even where the system cannot protect your files.")
    ] = False,
    counters: Annotated[bool, typer.Option(help="Read the counters of the script's kernels first.")] = True,
    source: Annotated[bool, typer.Option(help="Keep source lines and diffs in the run file.")] = True,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every variant in full.")] = False,
    rules: shared.RulesOption = None,
    config: shared.ConfigOption = None,
) -> None:
    """Make the advised edits, or your own, in a private copy of a script. Check its results, and measure each gain."""
    from advisor import outputs
    from advisor.collect.command import Command
    from advisor.collect.saving import interrupts_deferred
    from advisor.render.layout import trials
    from advisor.trying.patches import read_patch
    from advisor.trying.session import Session, wishes_from

    _check(None if module else Path(command[0]), budget, allow_writes or [])
    if diff and (also or only or recording or dry_run):
        raise AdvisorError("--patch measures that edit alone. Leave out --also, --only, --from and --dry-run.")
    output = output or _usual_output(recording)
    if not (recording and dry_run):
        outputs.check(output, outputs.RUN, [Path(command[0]), *filter(None, [recording, diff])])
    service, wishes = shared.service(config, rules), wishes_from(also or [], only or [])
    words, patch = ["-m", *command] if module else command, read_patch(diff) if diff else None
    session = Session(_read(recording), service.rulebook, wishes) if recording else None
    if session and dry_run:
        shared.show_document(trials.plan(session.plan(Command(words, is_script=True).name, budget)))
        return
    service.require_gpu()
    with tempfile.TemporaryDirectory(prefix="advisor-", ignore_cleanup_errors=True) as scratch:
        runner = service.script_runner(words, Path(scratch), allow_writes or [], unprotected)
        shared.complain(f"{runner.name} will run several times, each for a few steps. {_COVERS[runner.protection]}")
        left_s = budget
        if session is None:
            shared.complain("recording a few steps.")
            deadline = runner.now() + budget
            if patch:
                session = _patched_session(service, runner, patch, source, deadline)
            else:
                session = _recorded_session(service, runner, wishes, counters, source, deadline)
            with interrupts_deferred():
                output = outputs.write_recording(output, session.run.to_json())
            left_s = max(0, deadline - runner.now())
        if patch is None:
            plan = session.plan(runner.name, left_s)
            shared.show_document(trials.plan(plan))
            if dry_run or not plan.proposals:
                return
        try:
            status = _try_all(session, runner, runner.now() + left_s, source, patch)
        finally:
            with interrupts_deferred():
                output = outputs.write_recording(output, session.run.to_json())
    _show(service, session.run, output, verbose, is_patch=patch is not None)
    raise typer.Exit(status)
