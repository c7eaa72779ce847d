"""Everything that is known of one run's memory: a ledger for each kind of step, and the room that they have."""

import math
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

from advisor.analysis.memory import failure as failed
from advisor.analysis.memory.account import Account, Leak, Rows, first_rows
from advisor.analysis.memory.blocks import BEFORE, NEVER
from advisor.analysis.memory.edits import batch_raised_by, edited, knows_calls, touches_memory
from advisor.analysis.memory.ledger import Ledger
from advisor.analysis.memory.origins import UNKNOWN, Launches, Origin, origin_of_stack, origins_by_stacks
from advisor.analysis.memory.residents import listed_blocks, with_residents
from advisor.analysis.memory.room import card_bytes, others_bytes, room_bytes
from advisor.analysis.program.calls.call import Call
from advisor.analysis.program.cost import Change, Changes
from advisor.analysis.program.recording import Recording
from advisor.analysis.program.steps.step import OVERHEAD, StepKind
from advisor.knowledge.catalogue import knowledge
from advisor.model.memory import History, Memory

_ANY_BATCH = 1e9
_SAME_PEAK = 1.01


class StepLedger(NamedTuple):
    """The fullest step of a kind. Without a timeline there are no kinds."""

    kind: StepKind | None
    ledger: Ledger
    account: Account | None


class Footprint:
    def __init__(self, known: Recording, memory: Memory) -> None:
        self.known = known
        self.memory = memory
        self.failure = memory.fatal_failure
        self.card_bytes = card_bytes(known.run.devices[memory.device], known.constants)
        self.room_bytes = room_bytes(memory, self.failure, self.card_bytes, known.constants)
        self.others_bytes = others_bytes(memory, self.failure, self.card_bytes, known.constants)
        self.slack = known.constants("allocator_slack") or 0
        self._edited: dict[frozenset[tuple[Call, Change]], list[Ledger]] = {}
        self._of_stack = cache(lambda number: origin_of_stack(memory.stacks[number]))

    def origin_of(self, stack: int | None) -> Origin:
        """An empty stack is autograd's only inside a history, where every allocation has one."""
        return UNKNOWN if stack is None or not self.memory.stacks[stack].frames else self._of_stack(stack)

    @cached_property
    def _launches(self) -> Launches | None:
        launches = Launches(self.known.events) if self.known.events else None
        return launches if launches and launches.times else None

    def _account(self, history: History) -> Account:
        has_stacks = bool(history.stack) and any(stack.frames for stack in self.memory.stacks)
        # Where the collector keeps PyTorch's stacks, its timeline has no operators.
        if history.at_ns and self._launches and not (has_stacks and self.memory.allocator == "pytorch"):
            weight_elements = set(map(math.prod, self._launches.weight_shapes))
            return Account(history, self._launches.origins(history), weight_elements)
        if has_stacks:
            return Account(history, origins_by_stacks(history, self._of_stack))
        return Account(history, [UNKNOWN] * len(history))

    @cached_property
    def _accounts(self) -> list[Account]:
        histories = list(self.memory.histories)
        is_cut = self.failure is not None and self.failure.row is not None and bool(histories)
        if self.failure and is_cut:
            histories[-1] = first_rows(histories[-1], self.failure.row or 0)
        accounts = [self._account(history) for history in histories if history]
        if is_cut and histories[-1] and self.memory.allocator == "pytorch":
            failed.settle_last_pass(accounts[-1])
        return accounts

    def _steps(self, account: Account, kind: StepKind) -> list[Rows]:
        events = self.known.events
        return [rows for step in kind.steps if events and (rows := account.rows_of(events, step))]

    def _outer_kind(self) -> StepKind:
        main = self.known.main
        return next((kind for kind in self.known.kinds.outer if main in kind.family() and kind.steps), main)

    @cached_property
    def leak(self) -> Leak | None:
        leaks = []
        for account in self._accounts:
            steps = self._steps(account, self._outer_kind()) if self.known.has_steps else []
            # Where the timeline shows no loop, what repeats in the history is a network's layers.
            if self.known.has_steps or not account.follows_timeline:
                steps = steps or account.own_steps
            if leak := account.find_leak(steps):
                leaks.append(leak)
        return max(leaks, key=lambda leak: leak.step_bytes, default=None)

    @cached_property
    def optimizer(self) -> str | None:
        """Of several, the one whose kernels take longest."""
        events = self.known.events
        if self.memory.optimizer or events is None:
            names = (
                frame for stack in self.memory.stacks for frame in stack.frames if frame.startswith("torch/optim/")
            )
            return self.memory.optimizer or next(filter(knowledge().memory.state_tensors, names), None)
        spans = events.spans_of(lambda scope: bool(knowledge().kernel_families.ranges.optimizer.search(scope.name)))
        times: dict[str, int] = {}
        for event in range(len(events)) if len({events.scope_of(span).name for span in spans}) > 1 else []:
            span = events.span(event)
            if events.attribution.phase[span] == "optimizer":
                while span >= 0 and span not in spans:
                    span = events.timeline.spans.parent[span]
                name = events.scope_of(span).name
                times[name] = times.get(name, 0) + events.duration[event]
        return max(times, key=times.__getitem__, default=events.scope_of(spans[0]).name if spans else None)

    def _ledger(self, account: Account | None, rows: Rows) -> Ledger:
        blocks = listed_blocks(self.memory.earlier, self.origin_of)
        for block in blocks if account else []:
            if block.grows:  # it outlasts the steps, as a library's workspace does
                block.role, block.grows = "other", False
        ledger = Ledger(blocks + account.blocks if account else blocks, *rows)
        held_bytes = account.held_before(ledger.peak_row + 1) if account else self.memory.peak_bytes
        return with_residents(ledger, held_bytes, self.memory, self.optimizer)

    def _of_kind(self, kind: StepKind) -> StepLedger | None:
        steps = [(account, rows) for account in self._accounts for rows in self._steps(account, kind)]
        if not steps:
            return None
        # Of equal steps the last is best known, since the blocks that it inherits were seen being made.
        account, rows = max(reversed(steps), key=lambda step: step[0].most_held(step[1]))
        return StepLedger(kind, self._ledger(account, rows), account)

    @cached_property
    def ledgers(self) -> list[StepLedger]:
        """That of the main kind first. Empty where only totals were recorded."""
        _ = self.leak  # it changes the roles of blocks
        main = self._outer_kind()
        others = [kind for kind in self.known.kinds.outer if kind is not main and kind.name not in OVERHEAD]
        ledgers = [ledger for kind in (main, *others) if (ledger := self._of_kind(kind))]
        if not ledgers and self._accounts:
            account = max(self._accounts, key=lambda own: own.history.peak_bytes)
            return [StepLedger(None, self._ledger(account, (0, len(account.history))), account)]
        if not ledgers and self.memory.earlier:
            return [StepLedger(None, self._ledger(None, (0, 0)), None)]
        return ledgers

    @property
    def has_whole_steps(self) -> bool:
        return any(own.kind and own.kind.repeats for own in self.ledgers)

    @cached_property
    def fullest(self) -> StepLedger | None:
        return max(self.ledgers, key=lambda own: own.ledger.peak_bytes, default=None)

    @cached_property
    def failure_origin(self) -> Origin:
        if self.failure is None:
            return UNKNOWN
        if self.failure.stack is None and self.failure.row and self._accounts:
            return self._accounts[-1].origins[-1]
        return UNKNOWN if self.failure.stack is None else self._of_stack(self.failure.stack)

    @cached_property
    def at_failure(self) -> Ledger | None:
        """The blocks of that moment."""
        failure, fullest = self.failure, self.fullest
        if failure is None or failure.held_bytes is None:
            return None
        if failure.row and self._accounts:
            ledger = self._ledger(self._accounts[-1], (failure.row, failure.row))
            blocks = ledger.at_peak
        else:
            blocks = listed_blocks(failure.blocks or self.memory.earlier, self.origin_of)
            listed_bytes = sum(block.size for block in blocks)
            usual = [block for block in fullest.ledger.at_peak if block.role != "kept"] if fullest else []
            usual_bytes = max(0, sum(block.size for block in usual) - listed_bytes)
            trains = bool(self.memory.trainable_bytes or failure.evaluates_with_graph)
            if failure.blocks or self.memory.histories:
                blocks += failed.unlisted_blocks(failure.held_bytes - listed_bytes, usual_bytes, self.leak, trains)
        failed.mark_unused_graph(blocks, failure, self.failure_origin)
        ledger = Ledger([replace(block, born=BEFORE, freed=NEVER) for block in blocks], 0, 0)
        return with_residents(ledger, failure.held_bytes, self.memory, None)

    @cached_property
    def needed(self) -> list[Ledger]:
        """All that has to fit."""
        ledgers = [own.ledger for own in self.ledgers]
        if self.failure and self.at_failure:
            ledgers.insert(0, failed.needed_ledger(self.at_failure, self.memory, self.failure, self.failure_origin))
        return ledgers

    def after(self, changes: Changes) -> list[Ledger]:
        """The same changes are asked about several times: whether they fit, their peak, and in the plan."""
        key = frozenset(changes.items())
        if key not in self._edited:
            self._edited[key] = [edited(ledger, changes, self.known.constants) for ledger in self.needed]
        return self._edited[key]

    def peak_after(self, changes: Changes) -> int | None:
        """None where it cannot be worked out."""
        is_unlinked = not any(map(knows_calls, self.needed)) and not batch_raised_by(changes)
        if is_unlinked and any(map(touches_memory, changes.values())):
            return None
        return max((round(ledger.peak_bytes) for ledger in self.after(changes)), default=None)

    def rules_out(self, changes: Changes) -> bool:
        """Whether an edit raises a peak beyond the room, or at all where memory ran out."""
        pairs = zip(self.needed, self.after(changes), strict=True)
        raised = [after for before, after in pairs if after.peak_bytes > _SAME_PEAK * before.peak_bytes]
        if self.failure or self.room_bytes is None:
            return bool(self.failure and raised)
        return not all(ledger.fits(self.room_bytes, self.slack) for ledger in raised)

    @cached_property
    def runs_a_model(self) -> bool:
        stacks = range(len(self.memory.stacks))
        in_stacks = any(self.origin_of(stack).signs & {"in_model", "backward"} for stack in stacks)
        return in_stacks or any(own.phase == "backward" for account in self._accounts for own in account.passes)

    def ledger_of(self, kind: StepKind) -> Ledger | None:
        """An inner kind's steps are part of the outer one's."""
        return next((own.ledger for own in self.ledgers if own.kind is None or kind in own.kind.family()), None)

    def largest_batch_of(self, kind: StepKind) -> float | None:
        ledger = self.ledger_of(kind)
        if ledger is None or self.room_bytes is None:
            return None
        return min(_ANY_BATCH, max(self.failure is None, ledger.largest_batch(self.room_bytes, self.slack)))


def footprint_of(known: Recording) -> Footprint | None:
    """Of the GPU that ran out of memory, or else the fullest."""
    memory = max(known.run.memory, key=lambda own: (own.fatal_failure is not None, own.peak_bytes), default=None)
    return Footprint(known, memory) if memory else None
