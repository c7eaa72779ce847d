import math
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from advisor.cli import shared
from advisor.errors import AdvisorError

if TYPE_CHECKING:
    from advisor.model.detail import Extent
    from advisor.model.report import Report
    from advisor.services.service import Selection, Service


class Format(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"
    html = "html"
    csv = "csv"


def _weights(assignments: list[str]) -> dict[str, float]:
    from advisor.knowledge.settings import Settings, integer_classes
    from advisor.readers.text.numbers import parse

    weights = {}
    for assignment in assignments:
        name, _, text = assignment.lower().partition("=")
        if name not in integer_classes() or (weight := parse(text)) is None or weight < 0:
            raise AdvisorError(
                f"--weight {assignment}: write CLASS=NUMBER, with one of {', '.join(integer_classes())}."
            )
        weights[name] = weight
    return Settings(weights=weights).assumptions


def _seconds(text: str) -> tuple[float, float]:
    try:
        first, last = text.split(":")
        return float(first or 0), float(last or math.inf)
    except ValueError:
        raise AdvisorError(
            f"--time-range {text}: write FROM:TO in seconds, such as 10:25, or 10: for the rest."
        ) from None


def _extent(step: str | None, output_format: Format) -> "Extent | None":
    if step is None:
        return "step" if output_format is Format.html else None
    from advisor.model.detail import StepName

    kind, _, number = step.rpartition(":")
    if output_format is not Format.html or not (number.isascii() and number.isdigit()):
        raise AdvisorError(f"--step {step}: write a number or KIND:NUMBER, such as decode:40, with --format html.")
    return StepName(kind or None, int(number))


def _show_reasoning(
    service: "Service", rule_id: str, files: list[Path], selection: "Selection", output_format: Format
) -> None:
    from advisor.render import reasoning

    rule = service.rulebook.named(rule_id)
    if output_format not in (Format.text, Format.json):
        raise AdvisorError(f"--why has no {output_format} form. Use --format text or json.")
    traced = service.why(rule_id, files, selection)
    if output_format is Format.json:
        shared.emit(reasoning.as_json(traced))
    else:
        shared.show("why.txt", rule=rule, cases=traced.cases, conclusion=reasoning.conclusion)


def _rendered(report: "Report", service: "Service", output_format: Format, verbose: bool, every_kernel: bool) -> str:
    if output_format is Format.json:
        from advisor.render import json_report

        return json_report.render(report)
    from advisor.render.layout.depth import PAGE, Depth
    from advisor.render.layout.report import document

    if output_format is Format.html:
        from advisor.render import html

        return html.render(document(report, PAGE), service.terms())
    laid_out = document(report, Depth(verbose, every_kernel))
    if output_format is Format.markdown:
        from advisor.render import markdown

        return markdown.render(laid_out)
    from advisor.render import text

    return text.render(laid_out, *shared.look())


def explain(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Run files, profilers' files or folders of them; - is stdin."),
    ],
    output_format: Annotated[Format, typer.Option("--format", help="The form of the report.")] = Format.text,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every kernel, unit and finding.")] = False,
    per_launch: Annotated[bool, typer.Option("--per-launch", help="One entry for each launch, in order.")] = False,
    kernel: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Only kernels whose name holds PATTERN (* and ? work).")
    ] = None,
    kind: Annotated[
        str | None, typer.Option(metavar="NAME", help="Describe this kind of step, such as prefill, not the largest.")
    ] = None,
    step: Annotated[
        str | None, typer.Option(metavar="[KIND:]N", help="The step at which the page's timeline starts.")
    ] = None,
    why: Annotated[
        str | None,
        typer.Option(metavar="RULE", autocompletion=shared.rule_ids, help="Show how RULE judged each kernel."),
    ] = None,
    on: Annotated[
        list[str] | None, typer.Option(metavar="CARD", help='Predict the step on another card, such as "A100 80GB".')
    ] = None,
    batch: Annotated[
        list[str] | None, typer.Option(metavar="FACTOR", help="Predict it with another batch: 4x, 0.5x or max.")
    ] = None,
    weight: Annotated[list[str] | None, typer.Option(metavar="CLASS=N", help="An IOPs weight, such as mad=1.")] = None,
    cpu: Annotated[str | None, typer.Option(metavar="MODEL", help="The CPU, such as knl, skylake-sp or zen4.")] = None,
    time_range: Annotated[
        str | None, typer.Option(metavar="FROM:TO", help="Only these seconds of perf's intervals.")
    ] = None,
    claimed_gflops: Annotated[
        float | None, typer.Option(min=0, metavar="N", help="A rate of your own, to hold against the CPU's counts.")
    ] = None,
    rules: shared.RulesOption = None,
    config: shared.ConfigOption = None,
) -> None:
    """Say what limits the program and each kernel, and which edit would pay."""
    shared.skip_pydantic_plugins()
    from advisor.model.what_if import Question
    from advisor.services.service import Selection

    question = Question.of(on, batch)
    if question and (why or output_format is Format.csv):
        raise AdvisorError("--on and --batch do not go with --why or --format csv. Leave one of them out.")
    service = shared.service(config, rules)
    assumptions = _weights(weight) if weight else {}
    if claimed_gflops is not None:
        assumptions["claimed_gflops"] = claimed_gflops
    service.assume(assumptions, cpu)
    seconds = _seconds(time_range) if time_range else None
    selection = Selection(per_launch, tuple(kernel or ()), seconds, _extent(step, output_format), question, kind)
    if why:
        _show_reasoning(service, why, files, selection, output_format)
    elif output_format is Format.csv:
        for part in service.table(files, selection):
            shared.emit(part)
    else:
        report = service.explain(files, selection)
        if step and not (report.detail and report.detail.stretch and report.detail.stretch.kinds):
            raise AdvisorError(f"--step {step}: this report of {files[0]} has no timeline. Leave the option out.")
        shared.emit(_rendered(report, service, output_format, verbose, every_kernel=per_launch or bool(kernel)))
