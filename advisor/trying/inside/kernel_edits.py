"""The actions of kernel experiments. Each takes a launch's description, and returns it with one edit."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from advisor.trying.inside.cuda_source import KernelSource, Span, split_list, without_comments
from advisor.trying.messages import KernelEdit, NotApplicableError, Place, Shape

_DOUBLE_LITERAL = re.compile(r"(?<![\w.])(?:\d+\.\d*|\.\d+|\d+(?=[eE]))(?:[eE][+-]?\d+)?(?![\w.])")
_FLOAT_RANGE = (1.2e-38, 3.4e38)
_REGISTER_OPTION = re.compile(r"--?maxrregcount")
_LAST_NAME = re.compile(r"\w+$")
_GLOBAL_INDEX = r"blockIdx\.{0}\s*\)?\s*\*\s*(\([\w ]+\)\s*)?blockDim\.{0}|blockDim\.{0}\s*\)?\s*\*\s*blockIdx\.{0}"
_BOUNDS_CHECK = r"\b(if|while|for)\s*\([^{]*[<>]"
_STATIC_SHARED = r"(?<!extern )__shared__"
_MOST_SHARED_BYTES = 48 * 1024  # without asking the driver for more


@dataclass(frozen=True)
class Tuned:
    """The config that Triton's autotuner chose. Which one wins can differ from run to run."""

    place: Place
    arguments: dict[str, object]
    options: dict[str, object]
    has_hook: bool
    is_the_only_one: bool
    shapes: tuple[tuple[Shape, Shape], ...]  # the grid and the block under each config

    def words_for(self, keywords: dict[str, int | None]) -> str:
        """Its launch raises on such a keyword. A second config starts the tuning, which repeats an update in place."""
        options = "".join(f", {name}={value!r}" for name, value in {**self.options, **keywords}.items())
        config = f"triton.Config({self.arguments}{options})"
        edit = f"replace its config with {config}" if self.is_the_only_one else f"add {config} to its configs"
        hook = " Give the new one the same pre_hook." if self.has_hook else ""
        return f"It is autotuned, so leave the launch as it is, and {edit}.{hook}"


@dataclass(frozen=True)
class Setup:
    """How a kernel is built and launched. `keywords` are those of the launch that this kind of kernel takes.

    `source` is a whole module for a raw kernel, the loop's body for an elementwise one, and None for Triton.
    """

    name: str
    grid: Shape
    block: Shape
    source: str | None = None
    is_whole: bool = False
    options: tuple[str, ...] = ()
    keywords: dict[str, int | None] = field(default_factory=dict)
    integers: dict[int, int] = field(default_factory=dict)  # by the argument's position
    overlaps: bool = False  # two arguments share an allocation
    frozen: tuple[int, ...] = ()  # the integers that became constants
    tuned: Tuned | None = None
    detail: str = ""  # what the last edit did, beyond the experiment's own words

    def can_have(self, grid: Shape, block: Shape) -> bool:
        return (grid, block) in ((self.grid, self.block), *(self.tuned.shapes if self.tuned else ()))


def _parsed(setup: Setup) -> KernelSource:
    if setup.source is None or not setup.is_whole:
        raise NotApplicableError("Only a raw kernel's own source allows this edit.")
    return KernelSource(setup.source, setup.name)


def float_literals(setup: Setup, _value: None) -> Setup:
    if setup.source is None:
        raise NotApplicableError("It has no CUDA source.")
    text, code = setup.source, without_comments(setup.source)
    ends = set()
    for span in _parsed(setup).reach() if setup.is_whole else [Span(0, len(text))]:
        for literal in _DOUBLE_LITERAL.finditer(code, span.start, span.end):
            if float(literal[0]) == 0 or _FLOAT_RANGE[0] < float(literal[0]) < _FLOAT_RANGE[1]:
                ends.add(literal.end())
    if not ends:
        raise NotApplicableError("It has no literal of type double.")
    for end in sorted(ends, reverse=True):
        text = f"{text[:end]}f{text[end:]}"
    return replace(setup, source=text)


def options(setup: Setup, _value: None, add: str) -> Setup:
    if setup.source is None or add.lstrip("-") in (option.lstrip("-") for option in setup.options):
        raise NotApplicableError(f"It has {add} already, or takes no such option.")
    return replace(setup, options=(*setup.options, add))


def launch_bounds(setup: Setup, blocks: int) -> Setup:
    source, arguments = _parsed(setup), f"{math.prod(setup.block)}, {blocks}"
    if bounds := source.bounds():
        return replace(setup, source=bounds.replaced(source.text, arguments))
    before_name = Span(source.kernel.name_at, source.kernel.name_at)
    return replace(setup, source=before_name.replaced(source.text, f"__launch_bounds__({arguments}) "))


def loose_bounds(setup: Setup, _value: None) -> Setup:
    loose = replace(setup, options=tuple(option for option in setup.options if not _REGISTER_OPTION.match(option)))
    source = _parsed(setup) if setup.is_whole else None
    if source and (bounds := source.bounds()):
        threads, *blocks = split_list(bounds.of(source.code))
        if blocks and blocks != ["1"]:
            loose = replace(loose, source=bounds.replaced(source.text, f"{threads}, 1"))
    if loose == setup:
        raise NotApplicableError("Nothing bounds its registers.")
    return loose


def constant_scalars(setup: Setup, _value: None) -> Setup:
    source = _parsed(setup)
    parameters, declarations, frozen = source.parameters(), [], {}
    for position, declaration in enumerate(parameters):
        name = _LAST_NAME.search(declaration)
        if name is None or position not in setup.integers or re.search(r"[*&]|\b(float|double)\b", declaration):
            continue
        if source.uses(rf"[/%]=?\s*\(?\s*{name[0]}\b|\bfor\s*\([^;]*;[^;]*\b{name[0]}\b"):
            parameters[position] = f"{declaration[: name.start()]}/* {name[0]} */"
            declarations.append(f"\n  {declaration} = {setup.integers[position]};")
            frozen[position] = f"{name[0]} = {setup.integers[position]}"
    if not frozen:
        raise NotApplicableError("No integer argument is a divisor or a loop's bound.")
    body_at = source.kernel.body.start
    text = Span(body_at, body_at).replaced(source.text, "".join(declarations))
    text = source.kernel.parameters.replaced(text, ", ".join(parameters))
    return replace(setup, source=text, frozen=tuple(frozen), detail=f"Here {', '.join(frozen.values())}.")


def restrict(setup: Setup, _value: None) -> Setup:
    source = _parsed(setup)
    if setup.overlaps:
        raise NotApplicableError("Two of its arguments share memory.")
    parameters = source.parameters()
    restricted = []
    for declaration in parameters:
        if "*" in declaration and "__restrict" not in declaration:
            declaration = _LAST_NAME.sub(r" __restrict__ \g<0>", declaration).replace("  ", " ")
        restricted.append(declaration)
    if restricted == parameters:
        raise NotApplicableError("Its pointers are __restrict__ already.")
    return replace(setup, source=source.kernel.parameters.replaced(source.text, ", ".join(restricted)))


def _with_axis(shape: Shape, axis: int, size: int) -> Shape:
    sizes = list(shape)
    sizes[axis] = size
    return sizes[0], sizes[1], sizes[2]


def block_threads(setup: Setup, threads: int) -> Setup:
    if "block_size" in setup.keywords:
        return replace(launch_keyword(setup, threads, "block_size"), detail=f"Pass block_size={threads}.")
    source = _parsed(setup)
    axis = max((axis for axis, size in enumerate(setup.block) if size > 1), default=0)
    old_size, letter = setup.block[axis], "xyz"[axis]
    size, rest = divmod(threads * old_size, math.prod(setup.block))
    if rest or not source.uses(rf"\bblockDim\.{letter}"):
        raise NotApplicableError("Its code is written for one size of block.")
    if size > old_size and source.uses(_STATIC_SHARED):
        raise NotApplicableError("A larger block could overrun its shared arrays.")
    grid = setup.grid
    # A block that strides over a row of its own keeps the grid as it is.
    if source.uses(_GLOBAL_INDEX.format(letter)):
        blocks, spare = divmod(grid[axis] * old_size, size)
        if spare and not source.uses(_BOUNDS_CHECK):
            raise NotApplicableError("It checks no bounds, and such blocks would add threads.")
        grid = _with_axis(grid, axis, blocks + bool(spare))
    edited = replace(setup, grid=grid, block=_with_axis(setup.block, axis, size))
    shared_bytes = setup.keywords.get("shared_mem")
    if not shared_bytes or size < old_size:
        return edited
    # Shared memory is mostly sized by the block, and too little of it need not show in the results.
    grown = math.ceil(shared_bytes * size / old_size)
    if grown > _MOST_SHARED_BYTES:
        raise NotApplicableError("Its shared memory cannot grow with the block.")
    return replace(launch_keyword(edited, grown, "shared_mem"), detail=f"Pass shared_mem={grown}.")


def grid_blocks(setup: Setup, blocks: int) -> Setup:
    if setup.grid[1:] != (1, 1) or not _parsed(setup).uses(r"\bgridDim\.x"):
        raise NotApplicableError("It does not loop over a grid of one dimension.")
    return replace(setup, grid=(blocks, 1, 1))


def launch_keyword(setup: Setup, value: int, name: str) -> Setup:
    if setup.keywords.get(name, value) == value:
        raise NotApplicableError(f"It has {name}={value} already, or takes no such keyword.")
    return replace(setup, keywords={**setup.keywords, name: value})


# In the order in which edits are combined: a grid and a bound depend on the block.
ACTIONS: dict[str, Callable[..., Setup]] = {
    "block_threads": block_threads,
    "grid_blocks": grid_blocks,
    "launch_keyword": launch_keyword,
    "options": options,
    "float_literals": float_literals,
    "loose_bounds": loose_bounds,
    "launch_bounds": launch_bounds,
    "restrict": restrict,
    "constant_scalars": constant_scalars,
}


def edited(setup: Setup, patches: Iterable[KernelEdit]) -> tuple[Setup, dict[str, str]]:
    """Also returns each experiment's detail."""
    details, plain_block = {}, setup.block
    for patch in sorted(patches, key=lambda patch: list(ACTIONS).index(patch.action)):
        setup = ACTIONS[patch.action](replace(setup, detail=""), patch.value, **patch.arguments)
        details[patch.experiment] = setup.detail
    if setup.block != plain_block:  # only now is the grid final
        first = next(iter(details))
        details[first] = f"The grid is then {setup.grid}, and the block {setup.block}. {details[first]}".strip()
    if setup.tuned:
        details[next(reversed(details))] = setup.tuned.words_for(setup.keywords)
    return setup, details
