"""Sampled utilisation, of a whole GPU and of one kernel."""

from collections.abc import Iterator

from advisor.model.kernel_report import KernelReport
from advisor.render import sampled_words as words
from advisor.render.document import Bar, Block, Cell, Column, Field, Items, Paragraph, Row, Section, Span, Table, term
from advisor.render.layout.view import View
from advisor.wording import percent


def utilisation(view: View) -> Iterator[Section]:
    program = view.program
    if program is None:
        return
    for index, gpu in enumerate(program.utilisation[: None if view.verbose else 1]):
        rows = [Row(line.label, Cell(curve=line.heights), line.mean) for line in words.lines(gpu)]
        columns = [Column("Unit"), Column(words.stretch(program, gpu)), Column(words.mean_title(program, gpu), True)]
        blocks: list[Block] = [Paragraph(words.doubt(gpu), "warning"), Table(columns, rows)]
        blocks.append(Paragraph(words.left_out(gpu), "muted"))
        blocks += [Paragraph(words.group(group)) for group in gpu.groups]
        if len(program.utilisation) > 1 and not view.verbose:
            blocks.append(Paragraph("-v shows the other GPUs.", "muted"))
        title = term(words.title(program, gpu), "counter-sampling")
        facts = [Span(words.pace(program, gpu), "muted")]
        yield Section(title, blocks, facts, "" if index else "Utilisation", f"utilisation-{index}")


def of_kernel(view: View, kernel: KernelReport) -> Field:
    title = term("Sampled utilisation", "counter-sampling")
    if not (view.page and kernel.sampled):
        return Field(title, [Items(words.of_kernel(kernel, view.verbose))], "sampled")
    rows = []
    for channel, own in kernel.sampled.percent.items():
        bar = Cell(bar=Bar(own.value, words.colour(channel)))
        rows.append(Row(words.label(channel), bar, percent(own.value), Span(f"{words.span(own)}%", "muted")))
    table = Table([Column(), Column(), Column(numeric=True), Column(numeric=True)], rows)
    return Field(title, [table], note=f"from {words.basis(kernel.sampled)}")
