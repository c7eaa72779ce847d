"""Plays a recorded step on other cards and with other batches."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from advisor.analysis.cards import card_facts, card_named, card_of
from advisor.analysis.memory.judge import MemoryJudge
from advisor.analysis.memory.ledger import Ledger
from advisor.analysis.memory.report import largest_batch
from advisor.analysis.memory.room import room_on
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.calls.floors import MATRIX_FAMILIES, peak_type
from advisor.analysis.program.cost import UNCHANGED, Change, Changes, cost
from advisor.analysis.program.judge import Program
from advisor.analysis.program.other_card import times_on
from advisor.analysis.program.step_report import unprofiled_time
from advisor.analysis.values import Facts
from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.operator_schema import Card
from advisor.model.what_if import Limit, Question, Scenario, WhatIf

_LARGEST = "max"
_FACTOR = re.compile(r"(\d{1,4}(?:\.\d+)?)x")
_NS_AN_HOUR = 3.6e12


def _parsed_batch(text: str) -> float | None:
    """None for the largest that fits."""
    if text.strip().lower() == _LARGEST:
        return None
    factor = _FACTOR.fullmatch(text.strip().lower())
    if factor is None or float(factor[1]) < 0.001:
        raise AdvisorError(f"'{text}' is no batch. Write a factor on the recorded one, such as 4x or 0.5x, or max.")
    return float(factor[1])


def _by_card(prices: Mapping[str, float]) -> dict[str, float]:
    try:
        return {card_named(name).name: price for name, price in prices.items()}
    except AdvisorError as error:
        raise AdvisorError(f"[prices] in the settings: {error}") from None


class _Predictor:
    def __init__(self, program: Program, assumptions: Mapping[str, float], prices: Mapping[str, float]) -> None:
        self._program = program
        self._assumptions = assumptions
        self._kind = program.main
        # A server takes most of any card for its cache, so what it holds here says nothing of another.
        self._memory = None if program.known.engine else program.memory
        has_no_step = bool(self._memory and self._memory.failure and not self._memory.has_whole_steps)
        self._has_times = not has_no_step and any(call.on_gpu for call in self._kind.table.calls)
        known = card_of(program.known.device) if program.known.device else None
        self.card = known[0] if known else None
        self.prices = _by_card(prices)

    def _facts_of(self, card: Card | None) -> Facts:
        if card is None or card == self.card:
            return self._kind.facts
        return Facts(assumptions={**self._assumptions, **card_facts(card)})

    def _batched(self, call: Call, batch: float) -> Change:
        if call.facts.get("call_is_loading") or call.facts.get("call_is_working"):
            return Change(host=batch)
        exchanges_gradients = call.family == "communication" and self._kind.facts("step_trains")
        if call.phase == "optimizer" or call.facts.get("call_on_parameters") or exchanges_gradients:
            return UNCHANGED
        return Change(batch=batch)

    def _changes(self, card: Card | None, batch: float) -> Changes:
        other = None if card == self.card else self._facts_of(card)
        changes = {}
        for call in self._kind.table.calls:
            change, recorded_ns = self._batched(call, batch), call.facts["call_ns"]
            gpu = cost(call, self._kind.facts, change, other).gpu_ns / recorded_ns if recorded_ns else 1
            changes[call] = Change(gpu=gpu, host=change.host)
        return changes

    def _doubt(self, card: Card | None, batch: float) -> float:
        doubts, ours = knowledge().what_if.doubts, self.card
        of_card = doubts.same_vendor
        if card is None or ours is None or card == ours:
            of_card = 0
        elif card.vendor != ours.vendor:
            of_card = doubts.other_vendor
        elif (card.architecture, card.sm_count) == (ours.architecture, ours.sm_count):
            of_card = doubts.same_chip
        return math.hypot(of_card, doubts.batch * (batch != 1))

    def _limit_of(self, call: Call, card: Card | None) -> Limit:
        if call.family in ("communication", "transfer"):
            return "communication" if call.family == "communication" else "copies"
        if self.card is None:
            return "other-kernels"
        times = times_on(call, call.facts["call_ns"], self._kind.facts, self._facts_of(card))
        if times.memory_ns > times.core_ns:
            return "memory"
        return "arithmetic" if call.family in MATRIX_FAMILIES else "other-kernels"

    def _limit(self, changes: Changes, card: Card | None) -> Limit:
        outcome = self._kind.simulation.after(changes)
        times: dict[Limit, float] = defaultdict(float)
        for call, change in changes.items():
            if call.on_gpu:
                times[self._limit_of(call, card)] += call.a_step * call.facts["call_ns"] * change.gpu
        # The host is the limit where the GPU mostly waits, or where it waits and one twice as fast would gain little.
        stalled_ns = self._kind.facts("step_stalled_ns") or 0
        time_ns = outcome.time_ns - stalled_ns
        faster_ns = self._kind.simulation.after(_scaled(changes, 0.5)).time_ns - stalled_ns
        busy_ns = (self._kind.facts("busy_gpu_share") or 1) * time_ns
        if 2 * outcome.gpu_ns < time_ns or outcome.gpu_ns < busy_ns < faster_ns:
            return "host"
        return max(times, key=times.__getitem__, default="host")

    def _missing_types(self, card: Card) -> list[str]:
        """Without TF32 a card computes in FP32, which needs no remark."""
        facts = self._facts_of(card)
        types = {peak_type(call) for call in self._kind.table.calls if call.family in MATRIX_FAMILIES}
        return sorted(name for name in types - {"tf32"} if facts(f"card_{name}_gflops") == 0)

    def _add_times(self, scenario: Scenario, card: Card | None) -> None:
        kind, simulation = self._kind.kind, self._kind.simulation
        changes, doubt = self._changes(card, scenario.batch), self._doubt(card, scenario.batch)
        recorded_ns = unprofiled_time(self._program, kind) or simulation.before.time_ns
        scale = recorded_ns / max(1.0, simulation.before.time_ns)
        outcome = simulation.after(changes)
        scenario.time_ns, scenario.gpu_ns = scale * outcome.time_ns, min(1, scale) * outcome.gpu_ns
        scenario.low_ns = scale * simulation.after(_scaled(changes, 1 / (1 + doubt))).time_ns
        scenario.high_ns = scale * simulation.after(_scaled(changes, 1 + doubt)).time_ns
        scenario.speedup = round(scenario.batch * recorded_ns / max(1.0, scenario.time_ns), 2)
        scenario.limit = self._limit(changes, card)
        if card and card.name in self.prices:
            units = scenario.batch * (kind.work.units if kind.work else 1)
            scenario.cost = 1e6 * self.prices[card.name] * scenario.time_ns / _NS_AN_HOUR / units
        if card and self.card and card != self.card:
            scenario.missing_types = self._missing_types(card)
            scenario.checked = {card.name, self.card.name} in map(set, knowledge().what_if.checked)

    def _room_bytes(self, card: Card | None) -> float | None:
        if card is None or card == self.card:
            return self._memory.room_bytes if self._memory else None
        facts = self._facts_of(card)
        return room_on(facts("card_usable_bytes") or 0, facts)

    def _ledgers(self, batch: float) -> list[Ledger]:
        """Only the first is that of the batch in question."""
        ledgers = list(self._memory.needed) if self._memory else []
        if ledgers and batch != 1:
            grown = [own.scaled(batch) if own.grows else own for own in ledgers[0].blocks]
            ledgers[0] = ledgers[0].with_blocks(grown)
        return ledgers

    def _add_memory(self, scenario: Scenario, card: Card | None) -> None:
        memory, room_bytes, ledgers = self._memory, self._room_bytes(card), self._ledgers(scenario.batch)
        if memory is None or (scenario.batch != 1 and not ledgers):
            return
        is_ours = card == self.card
        scenario.peak_bytes = round(max((ledger.peak_bytes for ledger in ledgers), default=memory.memory.peak_bytes))
        if room_bytes is None:
            return
        scenario.room_bytes = round(room_bytes)
        scenario.largest_batch = largest_batch(memory, room_bytes, at_least=is_ours and not memory.failure)
        scenario.fits = scenario.peak_bytes <= room_bytes and all(own.fits(room_bytes, memory.slack) for own in ledgers)
        if is_ours and scenario.batch <= 1 and not memory.failure:
            scenario.fits = True
        elif is_ours and scenario.batch >= 1 and memory.failure:
            scenario.fits = False

    def largest_factor(self, card: Card | None) -> float:
        room_bytes = self._room_bytes(card)
        largest = largest_batch(self._memory, room_bytes) if self._memory else None
        if largest is None:
            raise AdvisorError(
                "The largest batch needs the card's size and the program's allocations. Record with 'advisor "
                "collect' or profile_memory=True, name a card with --on, or give a factor such as 4x."
            )
        return largest.factor or 1

    def scenario(self, card: Card | None, batch: float) -> Scenario:
        scenario = Scenario(card=card.name if card else None, batch=batch)
        if self._has_times:
            self._add_times(scenario, card)
        self._add_memory(scenario, card)
        return scenario

    def add_edits(self, scenario: Scenario) -> None:
        ledgers = self._ledgers(scenario.batch)
        if self._memory and ledgers and scenario.fits is False:
            judge = MemoryJudge(self._memory, self._kind.facts, ledgers, scenario.room_bytes)
            scenario.findings = judge.findings(self._program.memory_rules, must_shrink=True)

    def _cheaper_cards(self, ours: Card) -> list[Card]:
        if ours.name in self.prices and len(self.prices) > 1:
            cheaper = [name for name, price in self.prices.items() if price < self.prices[ours.name]]
            return [card_named(name) for name in sorted(cheaper, key=self.prices.__getitem__)]
        rented = map(card_named, knowledge().what_if.rented)
        return [card for card in rented if card.memory_gbs < ours.memory_gbs and card.memory_gb <= ours.memory_gb]

    def cheaper(self, recorded: Scenario) -> Scenario | None:
        """The cheapest card that does as well even at the slow end of its range."""
        if self.card is None or recorded.limit != "host" or recorded.time_ns is None:
            return None
        for card in self._cheaper_cards(self.card):
            scenario = self.scenario(card, 1)
            is_as_good = (scenario.high_ns or math.inf) <= knowledge().what_if.as_good * recorded.time_ns
            if is_as_good and scenario.fits is not False and not scenario.missing_types:
                return scenario
        return None


def _scaled(changes: Changes, factor: float) -> Changes:
    return {call: replace(change, gpu=change.gpu * factor) for call, change in changes.items()}


def what_if(program: Program | None, question: Question, assumptions: Mapping[str, float]) -> WhatIf:
    if program is None:
        raise AdvisorError(
            "Another card or batch can be predicted only for a whole program, and this is a profile of single kernels. "
            "Record it with 'advisor collect' or torch.profiler, and leave out --kernel."
        )
    predictor, kind = _Predictor(program, assumptions, question.prices), program.known.main
    if question.cards and predictor.card is None and program.known.run.kernels:
        raise AdvisorError(
            "The recording does not say which card ran it, so its times cannot be scaled to another. Record it with "
            "'advisor collect', or export a trace that lists its devices."
        )
    cards: list[Card | None] = []
    for card in map(card_named, question.cards):
        cards.append(predictor.card if predictor.card and card.name == predictor.card.name else card)
    scenarios = []
    for own in cards or [predictor.card]:
        for batch in map(_parsed_batch, question.batches or ["1x"]):
            scenarios.append(predictor.scenario(own, batch or predictor.largest_factor(own)))
            predictor.add_edits(scenarios[-1])
    recorded = predictor.scenario(predictor.card, 1)
    unit = kind.work.unit if kind.work else "step" if program.known.has_steps else "run"
    return WhatIf(
        kind=kind.name if program.known.has_steps else None,
        unit=unit,
        recorded=recorded,
        scenarios=scenarios,
        cheaper=predictor.cheaper(recorded) if question.cards else None,
    )
