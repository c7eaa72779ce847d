"""One stretch of sampling on one GPU, which a thread of its own reads."""

import math
import threading
import time
from collections.abc import Callable, Iterator

from advisor.collect.cuda.cupti import CuptiError
from advisor.collect.sampling.sampler import Sampler
from advisor.knowledge.sampling_schema import sampling
from advisor.model.series import Sample

# A fine window has room for this many times its expected length, and ends when this share of the room is taken.
_MARGIN = 1.5
_FULL = 0.9
# A coarse window is read this many times while its room would fill once.
_READINGS = 8
# A fine window is read only when the hardware's buffer could fill, since its image takes long to empty.
_FINE_READING_S = 0.7
_MOST_RESTARTS = 5
_FELL_BEHIND = "the host fell behind in reading them. Leave the collector a free CPU core"

# From an interval in ns and the room in samples.
Opener = Callable[[int, int], Sampler]
# Takes samples, and whether they are fine ones.
Receiver = Callable[[list[Sample], bool], None]


def fine_pace(expected_ns: int) -> tuple[int, int]:
    """The interval and the room."""
    fine, allowed_ns = sampling().fine, _MARGIN * expected_ns / _FULL
    interval_ns = max(fine.interval_ns, 1000 * math.ceil(allowed_ns / fine.room / 1000))
    # Starting and stopping take time too, which a very short window must have room for.
    return interval_ns, max(sampling().coarse.room, math.ceil(allowed_ns / interval_ns))


class Window:
    """Raises CuptiError if sampling cannot start. A later failure ends it, and leaves its cause in `trouble`.

    A fine window that outlasts its room goes on as a coarse one.
    """

    def __init__(self, open_sampler: Opener, expected_ns: int | None, receive: Receiver) -> None:
        self.trouble: str | None = None
        self._open = open_sampler
        self._receive = receive
        self._coarse = sampling().coarse
        self._ended = threading.Event()
        self._fine_s: float | None = None
        interval_ns, room = self._coarse.interval_ns, self._coarse.room
        if expected_ns is not None and (fine := fine_pace(expected_ns))[0] < interval_ns:
            interval_ns, room = fine
            self._fine_s = _FULL * room * interval_ns / 1e9
        self._sampler = open_sampler(interval_ns, room)
        self._thread = threading.Thread(target=self._run, name="advisor-sampling", daemon=True)
        self._thread.start()

    @property
    def is_open(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        self._ended.set()
        self._thread.join()

    def _run(self) -> None:
        try:
            if self._fine_s is not None:
                self._read_finely(self._fine_s)
                self._finish(is_fine=True)
                if self._ended.is_set():
                    return
                self._restart()
            self._read_until_ended()
        except CuptiError as error:
            self.trouble = error.cause
        finally:
            self._sampler.close()

    def _beats(self, every_s: float, for_s: float = math.inf) -> Iterator[None]:
        """Until the window or this time ends. What the caller does after a beat does not delay the next."""
        began = beat = time.monotonic()
        while not self._ended.wait(min(beat + every_s, began + for_s) - time.monotonic()):
            beat = time.monotonic()
            if beat >= began + for_s:
                return
            yield

    def _read_finely(self, for_s: float) -> None:
        for _ in self._beats(_FINE_READING_S, for_s):
            self._read(is_fine=True)
            if self._sampler.overflowed:
                return

    def _read_until_ended(self) -> None:
        restarts = 0
        for _ in self._beats(self._coarse.room * self._coarse.interval_ns / _READINGS / 1e9):
            self._read(is_fine=False)
            if self._sampler.overflowed:  # it gives nothing more until it is enabled anew
                restarts += 1
                if restarts > _MOST_RESTARTS:
                    return
                self._restart()
        self._finish(is_fine=False)

    def _read(self, is_fine: bool) -> None:
        self._receive(self._sampler.read(), is_fine)
        if self._sampler.overflowed:
            self.trouble = _FELL_BEHIND

    def _finish(self, is_fine: bool) -> None:
        self._sampler.stop()
        self._read(is_fine)

    def _restart(self) -> None:
        self._sampler.close()
        self._sampler = self._open(self._coarse.interval_ns, self._coarse.room)
