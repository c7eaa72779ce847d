"""What a stretch of events holds: its kernels, the passes of a network, and how much work they do."""

import math
import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby, pairwise

from advisor.analysis.program.events import Events
from advisor.analysis.program.operator_needs import needs_of
from advisor.analysis.program.steps.step import Work
from advisor.knowledge.catalogue import knowledge
from advisor.model.step_report import Family, Phase
from advisor.model.timeline import NONE, Scope

MATRIX_FAMILIES: tuple[Family, ...] = ("product", "convolution", "attention", "recurrent")
_TAKES_ROWS = ("linear", "mm", "matmul", "lstm", "gru", "layer_norm")
# A layer has an attention and a few norms, and a pair of unlike layers repeats as one.
_MOST_ATTENTIONS_OF_A_LAYER, _MOST_NORMS_OF_A_LAYER = 2, 6


def attends_from_one_row(scope: Scope) -> bool:
    """A batch of one, in which several new tokens attend to more tokens than themselves."""
    if not scope.name.endswith("attention") or [len(shape) for shape in scope.shapes[:2]] != [4, 4]:
        return False
    (batch, _, queries, _), (_, _, keys, _) = scope.shapes[:2]
    return batch == 1 and 1 < queries < keys


class Contents:
    def __init__(self, events: Events, indices: Sequence[int]) -> None:
        self._events = events
        self._indices = indices
        self.launches = events.launches(indices)

    @cached_property
    def gpu_ns(self) -> int:
        return self._events.time_of(self.launches)

    @cached_property
    def _operations(self) -> Counter[int]:
        return Counter(map(self._events.operation.__getitem__, self._indices))

    @cached_property
    def families(self) -> Counter[Family]:
        counts: Counter[Family] = Counter()
        for operation, count in self._operations.items():
            if name := self._events.names[operation]:
                counts[name.family] += count
        return counts

    def _launches_with(self, trait: str) -> int:
        names = self._events.names
        total = 0
        for index, count in self._operations.items():
            if (name := names[index]) and trait in name.traits:
                total += count
        return total

    @cached_property
    def _phases(self) -> list[tuple[Phase | None, list[int]]]:
        phase, events = self._events.attribution.phase, self._events
        return [(key, list(own)) for key, own in groupby(self.launches, lambda event: phase[events.span(event)])]

    @cached_property
    def backward_passes(self) -> int:
        return sum(phase == "backward" for phase, _ in self._phases)

    @cached_property
    def updates(self) -> int:
        return sum(phase == "optimizer" for phase, _ in self._phases) or min(1, self.families["optimizer"])

    @property
    def trains(self) -> bool:
        return bool(self.updates or self.backward_passes)

    @property
    def multiplies(self) -> bool:
        return any(self.families[family] for family in MATRIX_FAMILIES)

    @property
    def multiplies_vectors(self) -> bool:
        return 2 * self._launches_with("vector") > self.families["product"]

    @property
    def is_network(self) -> bool:
        has_layers = any(self.families[family] for family in ("attention", "convolution", "norm", "recurrent"))
        return self.multiplies and (has_layers or self.trains or self.work is not None)

    @cached_property
    def waits(self) -> bool:
        operations = (self._events.operations[index] for index in self._operations)
        return any(operation.kind == "sync" or operation.direction == "to_host" for operation in operations)

    def uploads(self, least_bytes: float) -> bool:
        operations = (self._events.operations[index] for index in self._operations)
        return any(own.direction == "to_device" and (own.bytes or 0) >= least_bytes for own in operations)

    def _launches_of(self, pattern: re.Pattern[str]) -> int:
        total = 0
        for index, count in self._operations.items():
            kernel = self._events.operations[index].kernel
            if kernel is not None and pattern.search(self._events.run.kernels[kernel].name):
                total += count
        return total

    @cached_property
    def samplings(self) -> int:
        return self._launches_of(knowledge().steps.sampling)

    @property
    def draws_at_random(self) -> bool:
        return self._launches_of(knowledge().steps.drawing) > 0

    @property
    def only_infers(self) -> bool:
        return self.multiplies and not self.trains

    @cached_property
    def looks_up(self) -> bool:
        return any(scope.name in knowledge().steps.inputs.lookups for scope in self._operators(self.launches))

    @property
    def is_whole_pass(self) -> bool:
        """It holds the beginning or the end of a network, so it is more than a layer."""
        has_both_passes = self.backward_passes > 0 and len(self._phases) > 1
        has_update = self.updates > 0 and self.multiplies
        return has_both_passes or has_update or self.looks_up or self.samplings > 0

    @property
    def fits_a_layer(self) -> bool:
        attentions, norms = self.families["attention"], self.families["norm"]
        is_small = attentions <= _MOST_ATTENTIONS_OF_A_LAYER and norms <= _MOST_NORMS_OF_A_LAYER
        return is_small and attentions + norms > 0 and self.multiplies

    @cached_property
    def decodes(self) -> bool:
        """It makes one token for each sequence."""
        if not self.only_infers:
            return False
        if (shape := self._token_shape(self.launches)) and len(shape) > 1:
            return shape[-1] == 1 or (shape[0] == 1 and self._continues_sequences(shape[-1]))
        # The softmax before a choice, as of a policy's action, is no attention.
        attends = self.families["attention"] > 0 or self.families["softmax"] > self.samplings
        grows_cache = self._launches_with("concatenation") > 0
        return attends and (self.multiplies_vectors or (self.samplings > 0 and grows_cache))

    def _continues_sequences(self, count: int) -> bool:
        """Continuous batching packs all tokens into one row. In decoding, each reads a cache and yields a token."""
        return any(map(attends_from_one_row, self._operators(self.launches))) and self.sampled_rows == count

    @cached_property
    def sampled_rows(self) -> int | None:
        """Of the scores from which the next tokens are chosen."""
        events = self._events
        for event in reversed(self.launches):
            operator = events.attribution.operator[events.span(event)]
            shapes = () if operator == NONE else events.scope_of(operator).shapes
            kernel = events.run.kernels[events.operation_of(event).kernel or 0]
            if shapes and len(shapes[0]) == 2 and knowledge().steps.sampling.search(kernel.name):
                return shapes[0][0]
        return None

    def _operators(self, launches: list[int]) -> list[Scope]:
        """Those that the program called, in order."""
        events = self._events
        outer = events.attribution.outer_operator
        spans = dict.fromkeys(outer[events.span(event)] for event in launches)
        return [events.scope_of(span) for span in spans if span != NONE]

    def _token_shape(self, launches: list[int]) -> tuple[int, ...] | None:
        """Indices are tokens if each of them becomes a row of a matrix multiplication."""
        operators = self._operators(launches)
        indices = _first_input(operators, knowledge().steps.inputs.lookups)
        if indices is None:
            return None
        for scope in operators:
            for shape in scope.shapes[:2]:
                if len(shape) > 1 and math.prod(shape[:-1]) == math.prod(indices) and scope.name.endswith(_TAKES_ROWS):
                    return indices
        return None

    def _makes_images(self, launches: list[int]) -> bool:
        """A diffusion pipeline begins with a prompt's tokens, and ends in convolutions."""
        events = self._events
        for event in reversed(launches):
            operator = events.attribution.operator[events.span(event)]
            family = None if operator == NONE else needs_of(events.scope_of(operator), None).family
            if family in MATRIX_FAMILIES:
                return family == "convolution"
        return False

    def _work_of_pass(self, launches: list[int]) -> Work | None:
        tokens = self._token_shape(launches)
        if tokens and self._makes_images(launches):
            return None
        if tokens and (len(tokens) > 1 or self.families["attention"]):
            return Work(math.prod(tokens), "token", tokens[0] if len(tokens) > 1 else None)
        batch = _first_input(self._operators(launches), knowledge().steps.inputs.batches)
        if batch is None or len(batch) < 2:
            return None
        if len(batch) == 3 and self.families["attention"] and not self.families["convolution"]:
            return Work(batch[0] * batch[1], "token", batch[0])
        return Work(batch[0], "sample")

    def _calls_of_model(self, launches: list[int], inputs: Container[str]) -> list[list[int]]:
        """Each begins where the first of these operators runs again, with the same weights."""
        events = self._events
        calls: list[list[int]] = [[]]
        first_layer = None
        for span, own in groupby(launches, lambda event: events.attribution.outer_operator[events.span(event)]):
            scope = None if span == NONE else events.scope_of(span)
            if scope and scope.name in inputs and scope.shapes:
                layer = scope.name, scope.shapes[0 if scope.name in knowledge().steps.inputs.lookups else -1]
                if layer == first_layer:
                    calls.append([])
                first_layer = first_layer or layer
            calls[-1] += own
        return calls

    def _trained_on(self, forward: list[int], backward: list[int]) -> list[int]:
        """Without the calls of the model before the first that has a gradient: an evaluation's, or a rollout's."""
        events, inputs = self._events, knowledge().steps.inputs
        origins = {events.attribution.forward[events.span(event)] for event in backward} - {NONE}
        since = min(map(events.timeline.spans.start_ns.__getitem__, origins), default=0)
        calls = self._calls_of_model(forward, inputs.lookups | inputs.batches)
        untrained = sum((events.launched_at(call[-1]) or since) < since for call in calls[:-1])
        return list(chain.from_iterable(calls[untrained:]))

    def _accumulated(self, launches: list[int]) -> list[list[int]]:
        """Where no backward pass is marked, a call with one multiplies about three times as often as others."""
        calls = self._calls_of_model(launches, knowledge().steps.inputs.lookups)
        counts = [sum(Contents(self._events, call).families[family] for family in MATRIX_FAMILIES) for call in calls]
        return [call for call, count in zip(calls, counts, strict=True) if 2 * count > max(counts)] or calls

    def _forward_passes(self) -> Iterator[list[int]]:
        """Those that the step trains on, or else all that it runs as one."""
        if self.backward_passes:
            for (phase, own), (following, backward) in pairwise(self._phases):
                if phase in (None, "forward") and following == "backward":
                    yield self._trained_on(own, backward)
        elif self.updates:
            yield from self._accumulated(
                [event for phase, own in self._phases if phase != "optimizer" for event in own]
            )
        else:
            yield self.launches

    @cached_property
    def batches(self) -> list[Work]:
        """The work of each forward pass."""
        known = [work for work in map(self._work_of_pass, self._forward_passes()) if work]
        return [work for work in known if work.unit == known[0].unit]

    @property
    def work(self) -> Work | None:
        if not self.batches:
            return None
        samples = sum(work.samples or 0 for work in self.batches)
        return Work(sum(work.units for work in self.batches), self.batches[0].unit, samples or None)


def _first_input(operators: list[Scope], places: dict[str, int]) -> tuple[int, ...] | None:
    for scope in operators:
        place = places.get(scope.name)
        if place is not None and place < len(scope.shapes) and scope.shapes[place]:
            return scope.shapes[place]
    return None
