"""Which of a function's lines begin, open or leave a pass of its loops."""

from types import CodeType
from typing import NamedTuple

from advisor.collect.watch.loops import Loop
from advisor.collect.watch.source import SourceLoop


class _Line(NamedTuple):
    """`loops` are those around it, outermost first."""

    loops: tuple[Loop, ...]
    is_head: bool
    opens: bool


class Followed:
    """The lines of one function that tell where its loops stand."""

    def __init__(self, code: CodeType, loops: dict[Loop, SourceLoop]) -> None:
        self.code = code
        self.loops = loops
        self.lines: dict[int, _Line] = {}
        self._numbers = sorted({line for _, _, line in code.co_lines() if line and line > code.co_firstlineno} | {1})
        self.choose_lines()

    def around(self, line: int) -> tuple[Loop, ...]:
        """A generation begins with its function, since its prefill may come before its loop."""
        loops = self.loops.items()
        return tuple(loop for loop, source in loops if (loop.prefill or source.head <= line) and line <= source.last)

    def choose_lines(self) -> None:
        self.loops = {loop: source for loop, source in self.loops.items() if not loop.is_dropped}
        first_line = min((line for line in self._numbers if line > self.code.co_firstlineno), default=0)
        lines, before, is_after_a_loop = {}, 0, False
        for number in self._numbers:
            around = self.around(number)
            source = self.loops[around[-1]] if around else None
            begins_generation = number == first_line and bool(around and around[-1].prefill)
            is_head = begins_generation or (source is not None and number == source.head)
            opens = source is not None and number in source.opening
            is_exit = len(around) < before or (is_after_a_loop and not around)
            if is_head or opens or is_exit:
                lines[number] = _Line(around, is_head, opens)
            before, is_after_a_loop = len(around), is_after_a_loop or bool(around)
        self.lines = lines
