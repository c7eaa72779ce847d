"""A job's ranks side by side, and its collectives."""

from collections.abc import Iterator

from advisor.model.job_report import CollectiveTotal, Rank
from advisor.render import job_words
from advisor.render.document import (
    Bar,
    Block,
    Cell,
    Column,
    Drawing,
    Paragraph,
    Row,
    Section,
    Span,
    Table,
    Text,
    figure,
    term,
)
from advisor.render.layout.view import View
from advisor.render.terminal import cut
from advisor.wording import count, number, plural, share, size, time

_FIRST_RANKS, _FIRST_COLLECTIVES, _MOST_SIZES = 8, 5, 8
# A short report leaves out collectives that take less of the kernels' time.
_NEGLIGIBLE = 0.01
_COLOURS = {"compute": "busy", "copies": "moving", "communication": "talking", "idle": "idle0"}


def _rank_row(rank: Rank, longest_ns: float, on_page: bool) -> Row:
    name = Cell(str(rank.rank), rank.rank)
    if rank.waited_for:
        name.text = [f"{rank.rank} ", Span("slowest", "warning", badge=True)]
    step = rank.step
    compute_ns, exposed_ns = (step.compute_ns, step.communication_ns) if step else (rank.compute_ns, None)
    exposed = figure(exposed_ns if rank.communication_ns else None, time)
    if exposed.value is not None and not on_page:
        exposed.bar = Bar(100 * exposed.value / longest_ns)
    times_ns = (compute_ns, step.copies_ns, step.communication_ns, step.idle_ns) if step else (compute_ns,)
    stack = [Bar(100 * spent / longest_ns, colour) for spent, colour in zip(times_ns, _COLOURS.values(), strict=False)]
    return Row(
        name,
        Cell(stack=stack),
        figure(step.time_ns if step else None, time),
        figure(compute_ns, time),
        exposed,
        figure(step.idle_ns if step else None, time),
        figure(rank.times_last, count),
        plural(step.units, step.unit) if step and step.units and step.unit else "",
        figure(rank.communication_ns or None, time),
        figure(rank.waiting_ns, time),
        tone="warning" if rank.waited_for else None,
    )


def ranks(view: View) -> Iterator[Section]:
    program = view.program
    if program is None or not program.ranks:
        return
    listed = program.ranks
    if len(listed) > _FIRST_RANKS and (view.page or not view.verbose):
        listed = sorted(listed, key=lambda rank: (not rank.waited_for, rank.communication_ns))
    longest_ns = max(rank.step.time_ns if rank.step else rank.compute_ns for rank in listed) or 1
    columns = [
        Column("Rank", names_the_row=True),
        Column(page_only=True),
        Column("Per step" if program.step else "Time", True, "As recorded."),
        Column("Compute", True),
        Column("Communication", True, "While no other kernel runs. The rank with the least arrives last."),
        Column("Idle", True),
        Column("Came last", True, "The collectives of the run in which it spent the least time."),
        Column("Work"),
        Column("In collectives", True, "Over the whole run, hidden or not.", page_only=listed[0].step is not None),
        Column("Waiting", True, "The part of that beyond the shortest time among the ranks.", page_only=True),
    ]
    rows = [_rank_row(rank, longest_ns, view.page) for rank in listed]
    blocks: list[Block] = [Table(columns, rows, first=_FIRST_RANKS, noun="rank")]
    if view.page and listed[0].step:
        blocks.append(Drawing("legend.html", {"colours": _COLOURS}))
    if any(rank.waited_for for rank in listed):
        words = "The slowest rank comes to the collectives last. The others wait in them, so theirs take longer."
        blocks.append(Paragraph(words, "muted"))
    facts: list[Text] = [job_words.given_ranks(program), *filter(None, [job_words.layout(program)])]
    yield Section(term("Ranks", "stragglers"), blocks, facts, name="Ranks", address="ranks")


def _bandwidth(bus_gbs: float | None, link_gbs: float | None) -> tuple[Cell, Cell]:
    of_link = bus_gbs / link_gbs if bus_gbs and link_gbs else None
    return figure(bus_gbs, lambda value: f"{number(value) if value >= 0.01 else '<0.01'} GB/s"), figure(of_link, share)


def _sizes(total: CollectiveTotal) -> list[Block]:
    rows = []
    for own in total.sizes[:_MOST_SIZES]:
        figures = figure(own.calls, count), figure(own.median_ns, time), figure(own.total_ns, time)
        rows.append(
            Row(size(own.bytes) if own.bytes else "unknown", *figures, *_bandwidth(own.bus_gbs, total.link_gbs))
        )
    columns = [
        Column("Size"),
        *(Column(title, True) for title in ("Calls", "Median", "Time", "Bus bandwidth", "Of link")),
    ]
    return [Table(columns, rows, left_out=len(total.sizes[_MOST_SIZES:]), noun="size")] if len(rows) > 1 else []


def _collective_row(total: CollectiveTotal, with_group: bool, with_sizes: bool) -> Row:
    return Row(
        total.kind,
        cut(total.group or "", 24) if with_group else "",
        figure(total.ranks, count),
        figure(total.calls, count),
        figure(total.bytes, size),
        figure(total.total_ns, time),
        figure(total.transfer_ns, time),
        figure(total.waiting_ns, time),
        *_bandwidth(total.bus_gbs, total.link_gbs),
        details=_sizes(total) if with_sizes else (),
    )


def collectives(view: View) -> Iterator[Section]:
    program = view.program
    totals = program.job.collectives if program and program.job else []
    if program is None or not totals:
        return
    least_ns = _NEGLIGIBLE * program.time_ns.get("kernels", 0)
    notable = sum(total.total_ns >= least_ns for total in totals)
    if not notable and not view.verbose:
        return
    has_groups = len({total.group for total in totals} - {None}) > 1
    columns = [
        Column("Kind"),
        Column("Group"),
        Column("Ranks", True),
        Column("Calls", True),
        Column("Size", True, "Of the larger buffer, over all calls."),
        Column("Time", True, "On this rank, with its waiting."),
        Column("Transfer", True, "The shortest time among the ranks, for each call."),
        Column("Waiting", True, "The rest, as the mean over the ranks."),
        Column(
            term("Bus bandwidth", "interconnect"), True, "As nccl-tests defines it, over the transfer time if known."
        ),
        Column("Of link", True, "Of the card's peak to the other GPUs of its machine."),
    ]
    rows = [_collective_row(total, has_groups, view.verbose) for total in totals]
    blocks: list[Block] = [Table(columns, rows, first=min(notable, _FIRST_COLLECTIVES), noun="row")]
    blocks.append(Paragraph(job_words.overlap(program), "muted"))
    facts: list[Text] = ["in the whole run"]
    if not program.ranks and not job_words.described_rank(program) and job_words.layout(program):
        facts.append(job_words.layout(program))
    yield Section(term("Collectives", "communication"), blocks, facts, name="Collectives", address="collectives")
