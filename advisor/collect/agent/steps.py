"""Finds a loop from the keys of its launches, where no Python loop can be watched: in a native program or a thread."""

from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

_LOOK_EVERY_S = 0.05
_LEAST_PASSES = 3
# Fewer kernels than this share are taken for occasional work, such as logging, and not for the body of a loop.
_LEAST_SHARE_OF_KEYS = 0.1


class LaunchLoop(NamedTuple):
    """The launch with the key `anchor` comes once in each pass. The figures are totals since a watched loop made it."""

    anchor: Hashable
    passes: int
    seconds: float


class StepFinder:
    """Counts launches since the program last did something new. Those that come least often mark its outer loop.

    A model's layers repeat too, so a caller should wait until a loop has lasted longer than a pass through them.
    """

    def __init__(self) -> None:
        self._last_seen: dict[Hashable, int] = {}  # in order of first appearance
        self._launches = 0
        self._allocations = self._most_allocations = 0
        self.start_again(0)

    def start_again(self, now: float) -> None:
        self._counts: dict[Hashable, int] = {}
        self._unwatched_from: dict[Hashable, tuple[int, float]] = {}  # a key's count then, and the time
        self._anchor: Hashable | None = None
        self._began_at, self._first_launch = now, self._launches
        self._next_look = now + _LOOK_EVERY_S

    def steady_s(self, now: float) -> float:
        return now - self._began_at

    def count_allocation(self, change: int) -> None:
        """Loading a model repeats a few kernels as well, but takes ever more memory."""
        self._allocations += change

    def observe(self, key: Hashable, now: float, is_watched: bool = False) -> LaunchLoop | None:
        """The loop so far, if this launch begins a pass of it. `now` is in seconds.

        A launch that `is_watched` belongs to a Python loop, whose passes must not count for another.
        """
        if key not in self._last_seen or self._allocations > self._most_allocations:
            self._most_allocations = max(self._most_allocations, self._allocations)
            self.start_again(now)
        elif now >= self._next_look:
            self._next_look = now + _LOOK_EVERY_S
            self._anchor = self._rarest_in_loop()
        self._launches += 1
        self._last_seen[key] = self._launches
        count = self._counts.get(key, 0)
        self._counts[key] = count + 1
        if is_watched:
            self._unwatched_from.pop(key, None)
            return None
        count_then, since = self._unwatched_from.setdefault(key, (count, now))
        if key != self._anchor or count - count_then < _LEAST_PASSES:
            return None
        return LaunchLoop(key, count - count_then, now - since)

    def _rarest_in_loop(self) -> Hashable | None:
        halfway = (self._first_launch + self._launches) / 2
        counts = {key: self._counts[key] for key, seen in self._last_seen.items() if seen > halfway}
        keys_by_count = Counter(counts.values())
        for count in sorted(keys_by_count):
            # In the middle of a pass, some of its kernels have run once more than the others.
            if keys_by_count[count] + keys_by_count[count + 1] >= _LEAST_SHARE_OF_KEYS * len(counts):
                in_loop = (key for key, own in counts.items() if own in (count, count + 1))
                return next(in_loop) if count >= _LEAST_PASSES else None
        return None
