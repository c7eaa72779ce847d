import shlex
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from advisor.cli import shared
from advisor.errors import AdvisorError

if TYPE_CHECKING:
    from advisor.model.run import Run
    from advisor.services.service import Service


class Format(StrEnum):
    run = "run"
    chrome = "chrome"
    patch = "patch"


_DEFAULT_OUTPUTS = {
    Format.run: Path("run.json"),
    Format.chrome: Path("advisor-trace.json"),
    Format.patch: Path("advisor.diff"),
}


def _chrome_trace(file: Path, run: "Run", service: "Service") -> str:
    from advisor.render import chrome_trace
    from advisor.services.service import Selection

    report = service.explain_runs([run], Selection(detail="run")) if run.timeline else None
    if report is None or report.detail is None or report.detail.stretch is None:
        raise AdvisorError(
            f"{file}: has no timeline, which a Chrome trace needs. "
            "Record with 'advisor collect', torch.profiler or Nsight Systems."
        )
    return chrome_trace.render(report, report.detail.stretch)


def _patch(file: Path, run: "Run", service: "Service") -> str:
    from advisor.model.trial_report import final_patch
    from advisor.render import trial_words

    final = final_patch(service.explain_runs([run]).trials)
    if final is None:
        raise AdvisorError(
            f"{file}: holds no diff that paid and kept the results. 'advisor explain' shows what was tried. "
            "'advisor try --no-source' keeps no diffs."
        )
    return f"Measured by advisor try: {trial_words.ratio(final.estimate)} faster.\n\n{final.diff}"


def convert(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A profiler's file or a run file; - is stdin.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The file to write, instead of run.json, advisor-trace.json or advisor.diff.",
        ),
    ] = None,
    output_format: Annotated[
        Format,
        typer.Option(
            "--format", help="A run file, a Chrome trace with the findings for Perfetto, or the patch of 'try'."
        ),
    ] = Format.run,
    rules: shared.RulesOption = None,
    config: shared.ConfigOption = None,
) -> None:
    """Write a profiler's file as a run file, with all of its counters, or as a Chrome trace or a patch."""
    from advisor import outputs, readers
    from advisor.wording import plural

    output = output or _DEFAULT_OUTPUTS[output_format]
    is_trace = output_format is Format.chrome
    kind = {Format.run: outputs.RUN, Format.chrome: outputs.CHROME_TRACE, Format.patch: outputs.PATCH}[output_format]
    outputs.check(output, kind, [Path("/dev/stdin") if str(file) == "-" else file])
    run = readers.read(file)
    if output_format is Format.patch:
        outputs.write(output, kind, _patch(file, run, shared.service(config, rules)))
        shared.complain(f"wrote {output}. Next: patch -p1 < {shlex.quote(str(output))}")
        return
    outputs.write(output, kind, _chrome_trace(file, run, shared.service(config, rules)) if is_trace else run.to_json())
    for note in run.origin.notes:
        shared.complain(note)
    launches = plural(sum(kernel.launches for kernel in run.kernels), "launch", "launches")
    shared.complain(f"wrote {'the memory' if run.memory and not run.kernels else launches} to {output}")
