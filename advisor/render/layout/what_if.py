"""The answer to "what if": other cards and batches beside the recorded one."""

from advisor.model.report import Report
from advisor.model.what_if import Limit, Scenario, WhatIf
from advisor.render import program_words
from advisor.render.document import Block, Cell, Column, Document, Paragraph, Row, Section, Span, Table, figure
from advisor.render.layout import memory
from advisor.wording import number, size, time, times

_LIMITS: dict[Limit, str] = {
    "host": "the host",
    "arithmetic": "arithmetic",
    "memory": "memory bandwidth",
    "other-kernels": "small or slow kernels",
    "communication": "communication",
    "copies": "copies",
}
# A smaller change is within what one card differs from the next of its kind.
_SAME = 1.03
_LITTLE = 1.1
_HOST_BOUND = "The host limits this program, so a faster card buys next to nothing"


def _subject(answer: WhatIf) -> str:
    return program_words.one_of(answer.kind) if answer.kind else "the run"


def _setting(scenario: Scenario, recorded: Scenario) -> str:
    is_named = scenario.card != recorded.card or scenario.batch == 1
    words = [f"on the {scenario.card}"] if scenario.card and is_named else []
    if scenario.batch != 1:
        words.append(f"with {number(scenario.batch)}x the batch")
    return " ".join(words) or "as recorded"


def _is_same(scenario: Scenario) -> bool:
    return 1 / _SAME < (scenario.speedup or 1) < _SAME


def _is_host_bound(answer: WhatIf) -> bool:
    """It matters where the question is another card."""
    others = [own for own in answer.scenarios if own.card != answer.recorded.card]
    gains_little = all((own.speedup or 1) < _LITTLE for own in others if own.batch == 1)
    return answer.recorded.limit == "host" and bool(others) and gains_little


def _gain(scenario: Scenario, unit: str) -> str:
    speedup = scenario.speedup or 1
    if _is_same(scenario):
        words = "about the same"
    else:
        words = f"{times(speedup)} faster" if speedup > 1 else f"{times(1 / max(speedup, 0.01))} slower"
    return words if scenario.batch == 1 else f"{words} for each {unit if unit in ('token', 'sample') else 'sample'}"


def _headline(answer: WhatIf) -> str:
    fitting = [own for own in answer.scenarios if own.fits is not False]
    if len(answer.scenarios) > 1 and not fitting:
        return "None of these would fit in memory"
    scenario = max(fitting or answer.scenarios, key=lambda own: own.speedup or 0)
    setting = _setting(scenario, answer.recorded)
    if _is_host_bound(answer) and scenario.batch == 1 and scenario.fits is not False and _is_same(scenario):
        return _HOST_BOUND
    if scenario.fits is False:
        needs = f"it needs {size(scenario.peak_bytes or 0)} and room for gaps, and has {size(scenario.room_bytes or 0)}"
        return f"It would not fit {setting}: {needs}"
    if scenario.time_ns is None:
        if scenario.peak_bytes is None:
            return "The file holds too little to predict that"
        return f"It would {'fit, and ' if scenario.fits else ''}peak at {size(scenario.peak_bytes)} {setting}"
    if len(answer.scenarios) > 1:
        setting += ", the best of these"
    words = f"{setting}, {_subject(answer)} would take {time(scenario.time_ns)}, {_gain(scenario, answer.unit)}"
    return words[0].upper() + words[1:]


def _summary(answer: WhatIf) -> list[str]:
    sentences = []
    if _is_host_bound(answer):
        if _headline(answer) != _HOST_BOUND:
            sentences.append(f"{_HOST_BOUND}.")
        if answer.cheaper and answer.cheaper.time_ns:
            sentences.append(f"The cheaper {answer.cheaper.card} would do as well, at {time(answer.cheaper.time_ns)}.")
    priced = [own for own in (answer.recorded, *answer.scenarios) if own.cost and own.fits is not False]
    if len(priced) > 1:
        best = min(priced, key=lambda own: own.cost or 0)
        where = _setting(best, answer.recorded)
        sentences.append(f"A million {answer.unit}s cost least {where}: {number(best.cost or 0)}.")
    return sentences


def _range(scenario: Scenario) -> str:
    low, high = time(scenario.low_ns or 0), time(scenario.high_ns or 0)
    return "" if low == high else f"{low} to {high}"


def _row(scenario: Scenario, label: str, with_batch: bool) -> Row:
    fits = {True: Span("yes", "good"), False: Span("no", "bad"), None: None}[scenario.fits]
    largest = scenario.largest_batch
    return Row(
        f"{scenario.card}{label}" if scenario.card else f"its card{label}",
        figure(scenario.batch if with_batch else None, lambda factor: f"{number(factor)}x"),
        figure(scenario.time_ns, time),
        Cell(_range(scenario)),
        figure(scenario.speedup, times),
        figure(scenario.cost, number),
        fits,
        _LIMITS[scenario.limit] if scenario.limit else "",
        figure(scenario.peak_bytes, size),
        figure(largest.factor if largest else None, lambda factor: f"{number(factor)}x"),
    )


def _table(answer: WhatIf) -> Table:
    columns = [
        Column("Card"),
        Column("Batch", numeric=True),
        Column("Step" if answer.kind else "Time", numeric=True),
        Column("Range", numeric=True),
        Column("Speed", numeric=True, hint="For each sample or token, over the recorded one"),
        Column(f"Cost of 1M {answer.unit}s", numeric=True),
        Column("Fits"),
        Column("Limited by"),
        Column("Peak", numeric=True),
        Column("Largest batch", numeric=True),
    ]
    with_batch = any(own.batch != 1 for own in answer.scenarios)
    rows = [_row(answer.recorded, " (recorded)", with_batch), *(_row(own, "", with_batch) for own in answer.scenarios)]
    if answer.cheaper and all(own.card != answer.cheaper.card for own in answer.scenarios):
        rows.append(_row(answer.cheaper, "", with_batch))
    return Table(columns, rows)


def _caveats(answer: WhatIf, report: Report) -> list[Block]:
    sentences = []
    if answer.recorded.time_ns is None:
        sentences.append("The file has no times, so only memory is predicted.")
    elif report.program and report.program.wall_ns is None:
        sentences.append("The file is a summary, so these are the GPU's times alone.")
    else:
        sentences.append("Predicted for the same host and the same code, with no profiler.")
    if unchecked := dict.fromkeys(own.card or "" for own in answer.scenarios if not own.checked):
        sentences.append(
            f"No run has checked predictions from this card to the {' or the '.join(unchecked)}, so the range is wide."
        )
    for card, types in {own.card: own.missing_types for own in answer.scenarios if own.missing_types}.items():
        sentences.append(
            f"The {card} has no tensor cores for {' or '.join(types).upper()}, so that work is priced in FP32."
        )
    if any(own.fits is None for own in answer.scenarios):
        sentences.append("To see what fits, record with 'advisor collect' or profile_memory=True.")
    if report.program and report.program.memory and report.program.memory.out_of_memory:
        sentences.append("The recorded step did not end, so its peak is a lower bound.")
    return [Paragraph(" ".join(sentences), "muted")]


def document(report: Report, answer: WhatIf) -> Document:
    sections = [Section("What if", [_table(answer), *_caveats(answer, report)], name="What if", address="what-if")]
    too_large = next((own for own in answer.scenarios if own.findings), None)
    if too_large:
        title = f"To make it fit {_setting(too_large, answer.recorded)}"
        sections.append(Section(title, memory.remedies(too_large.findings), name="Make it fit", address="fit"))
    return Document(_headline(answer), sections, _summary(answer), report.scripts[:1] + report.devices)
