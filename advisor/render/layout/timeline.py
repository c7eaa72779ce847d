"""The page's timeline."""

from collections.abc import Iterator

from advisor.model.watch import LOADER
from advisor.render import job_words, program_words
from advisor.render.document import Drawing, Paragraph, Section, Span, Text
from advisor.render.layout.line_totals import host_location, line_address
from advisor.render.layout.view import View
from advisor.wording import time

_NOTABLE = 0.1


def _about_tracing(view: View) -> Text:
    """Our collector times most steps without tracing them, and the report's figures are those."""
    if not (view.program and view.step and view.program.host_lines):
        return ""
    usual = f"{program_words.one_of(view.step.kind)} usually takes {time(view.step.time_ns)}"
    words = f"Tracing slows the host, so these steps can be longer than the others: {usual}."
    for line in view.program.host_lines:
        if line.function == LOADER and line.time_ns > _NOTABLE * view.step.time_ns:
            location = host_location(line)
            where = Span(program_words.place(location), link=line_address(location))
            return [words, " The loader's queue fills meanwhile, so the wait at ", where, " may not show here."]
    return words


def timeline(view: View) -> Iterator[Section]:
    if view.timeline is None:
        return
    facts = ["as recorded" if view.step else "the run, since no step was found"]
    if rank := job_words.described_rank(view.program):
        facts.append(rank)
    elif view.report.spread:
        facts.append("from the longest of the runs")
    drawing = Drawing("timeline.html", {"tracks": view.timeline.data})
    yield Section(
        "Timeline", [Paragraph(_about_tracing(view), "muted"), drawing], facts, name="Timeline", address="timeline"
    )
