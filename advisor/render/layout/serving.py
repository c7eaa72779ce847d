"""A server's kinds of step, in the terms of serving."""

from collections.abc import Iterator

from advisor.model.job_report import ServedKind
from advisor.render import job_words
from advisor.render.document import Bar, Block, Cell, Column, Paragraph, Row, Section, Span, Table, Text, figure, term
from advisor.render.layout.view import View
from advisor.render.terminal import cut
from advisor.wording import count, share, time


def _row(view: View, kind: ServedKind) -> Row:
    light = Cell()
    if kind.speed_of_light is not None:
        light = Cell(share(kind.speed_of_light), kind.speed_of_light, Bar(100 * kind.speed_of_light))
    return Row(
        Span(cut(kind.name, 40), link=view.steps_of(kind.name)),
        figure(kind.batch, count),
        figure(kind.tokens, count),
        figure(kind.tokens_a_second, count),
        figure(kind.token_ns, time),
        figure(kind.gap_ns, time),
        light,
        figure(kind.least_ns, time),
        kind.bound_by,
        figure(kind.graph_share, share),
    )


def serving(view: View) -> Iterator[Section]:
    served = view.program.serving if view.program else None
    if served is None or not served.kinds:
        return
    columns = [
        Column("Kind"),
        Column("Batch", True, "The requests in the mean step."),
        Column("Tokens", True),
        Column("Tokens/s", True),
        Column("Per token", True, "From one token of a request to its next, while no prefill comes between."),
        Column("Gap", True, "The GPU's idle time between two passes of the model."),
        Column(term("Speed of Light", "serving-steps"), True, "The least time over the step's time."),
        Column("Least time", True, "To read the weights and the cache once, or to do the arithmetic."),
        Column("Set by", hint="Which of the two gives the least time."),
        Column("In graphs", True, "Of its kernels."),
    ]
    blocks: list[Block] = [Table(columns, [_row(view, kind) for kind in served.kinds])]
    blocks += [Paragraph(job_words.gap(kind)) for kind in served.kinds]
    blocks.append(Paragraph(job_words.least_times(served), "muted"))
    facts: list[Text] = [served.engine]
    if served.has_quantised_weights:
        facts.append("quantised weights")
    if served.has_quantised_cache:
        facts.append("8-bit cache")
    yield Section(term("Serving", "serving-steps"), blocks, [*facts, "as recorded"], "Serving", "serving")
