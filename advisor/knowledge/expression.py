"""The expression language of rules and facts: arithmetic and three-valued logic, with None as unknown.

Python's parser reads the text; nothing is ever passed to `eval`.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, cast

from pydantic_core import core_schema

from advisor.errors import suggestion

Value = float | None
Lookup = Callable[[str], Value]
_Compiled = Callable[[Lookup], Value]

MAX_LENGTH = 2000
MAX_DEPTH = 40


class ExpressionError(ValueError):
    pass


_ARITHMETIC: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Mod: operator.mod,
    ast.Pow: math.pow,
}
_COMPARISONS: dict[type[ast.AST], Callable[[float, float], float]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
# Functions whose result is unknown when any argument is, with their number of arguments (None: two or more).
_STRICT: dict[str, tuple[int | None, Callable[..., float]]] = {
    "min": (None, min),
    "max": (None, max),
    "abs": (1, abs),
    "sqrt": (1, math.sqrt),
    "floor": (1, math.floor),
    "ceil": (1, math.ceil),
    "clamp": (3, lambda value, low, high: max(low, min(high, value))),
    "only": (2, lambda value, condition: value if condition else math.nan),
    "share": (2, lambda part, whole: max(0.0, min(1.0, part / whole)) if whole else 0.0),
}
# Functions that exist to cope with unknown arguments.
_TOLERANT: dict[str, int | None] = {"first": None, "highest": None, "known": 1}


def _strict(function: Callable[..., float], parts: list[_Compiled]) -> _Compiled:
    def evaluate(lookup: Lookup) -> Value:
        values = []
        for part in parts:
            if (value := part(lookup)) is None:
                return None
            values.append(value)
        try:
            result = function(*values)
        except (ArithmeticError, ValueError):
            return None
        return float(result) if math.isfinite(result) else None

    return evaluate


def _logical(decisive: bool, parts: list[_Compiled]) -> _Compiled:
    """`or` is decided by one true part and `and` by one false part, whatever else is unknown."""

    def evaluate(lookup: Lookup) -> Value:
        result: Value = float(not decisive)
        for part in parts:
            value = part(lookup)
            if value is None:
                result = None
            elif bool(value) == decisive:
                return float(decisive)
        return result

    return evaluate


def _call(name: str, parts: list[_Compiled]) -> _Compiled:
    if name not in _STRICT and name not in _TOLERANT:
        raise ExpressionError(f"there is no function '{name}'.{suggestion(name, [*_STRICT, *_TOLERANT])}".rstrip("."))
    count = _STRICT[name][0] if name in _STRICT else _TOLERANT[name]
    if len(parts) != count if count else len(parts) < 2:
        raise ExpressionError(f"{name}() takes {count or 'two or more'} argument{'' if count == 1 else 's'}")

    def first(lookup: Lookup) -> Value:
        for part in parts:
            if (value := part(lookup)) is not None:
                return value
        return None

    def highest(lookup: Lookup) -> Value:
        top = None
        for part in parts:
            if (value := part(lookup)) is not None and (top is None or value > top):
                top = value
        return top

    match name:
        case "first":
            return first
        case "highest":
            return highest
        case "known":
            return lambda lookup: float(parts[0](lookup) is not None)
    return _strict(_STRICT[name][1], parts)


def _name_of(node: ast.AST) -> str | None:
    """Counter names hold dots, which Python parses as attributes, or spaces, which need quotes."""
    match node:
        case ast.Name(name) | ast.Constant(str(name)):
            return name
        case ast.Attribute(value, attribute) if stem := _name_of(value):
            return f"{stem}.{attribute}"
    return None


def _compile(node: ast.expr, depth: int = 0) -> _Compiled:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"it is nested more than {MAX_DEPTH} deep; name a part of it under 'let'")

    def each(*nodes: ast.expr) -> list[_Compiled]:
        return [_compile(child, depth + 1) for child in nodes]

    if (name := _name_of(node)) is not None:
        return lambda lookup: lookup(name)
    match node:
        case ast.Constant(int(number) | float(number)) if abs(number) < 1e300:
            constant = float(number)
            return lambda _: constant
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            return _strict(_ARITHMETIC[type(op)], each(left, right))
        case ast.UnaryOp(ast.USub(), operand):
            return _strict(operator.neg, each(operand))
        case ast.UnaryOp(ast.Not(), operand):
            return _strict(operator.not_, each(operand))
        case ast.BoolOp(op, values):
            return _logical(isinstance(op, ast.Or), each(*values))
        case ast.Compare(left, ops, rights) if all(type(op) in _COMPARISONS for op in ops):
            sides = each(left, *rights)
            return _logical(False, [_strict(_COMPARISONS[type(op)], sides[i : i + 2]) for i, op in enumerate(ops)])
        case ast.IfExp(test, body, orelse):
            condition, then, otherwise = each(test, body, orelse)
            return lambda lookup: None if (met := condition(lookup)) is None else (then if met else otherwise)(lookup)
        case ast.Call(ast.Name(function), arguments, []):
            return _call(function, each(*arguments))
    raise ExpressionError("only numbers, facts, arithmetic, comparisons, and/or/not, if/else and functions are allowed")


def _names(node: ast.AST) -> Iterator[str]:
    if (name := _name_of(node)) is not None:
        yield name
        return
    for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
        yield from _names(child)


class Expression:
    """Parsed on first use, since one report touches only part of the knowledge."""

    def __init__(self, text: str) -> None:
        self.text = " ".join(text.split())

    @cached_property
    def _tree(self) -> ast.expr:
        if len(self.text) > MAX_LENGTH:
            raise ExpressionError(f"it is longer than {MAX_LENGTH} characters; name a part of it under 'let'")
        try:
            return ast.parse(self.text, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise ExpressionError("it cannot be parsed; check its brackets and operators") from None

    @cached_property
    def evaluate(self) -> _Compiled:
        return _compile(self._tree)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The facts that it mentions. Raises ExpressionError if it is not valid."""
        _ = self.evaluate
        return tuple(dict.fromkeys(_names(self._tree)))

    def clauses(self) -> list["Expression"]:
        """The parts of a top-level `and`."""
        return self._clauses

    @cached_property
    def _clauses(self) -> list["Expression"]:
        match self._tree:
            case ast.BoolOp(ast.And(), values):
                return [Expression(ast.unparse(value)) for value in values]
        return [self]

    def filled(self, show: Callable[[str], str]) -> str:
        """The text with each name replaced."""

        class Filler(ast.NodeTransformer):
            def visit(self, node: ast.AST) -> ast.AST:
                if isinstance(node, ast.Call):
                    return ast.Call(node.func, [cast(ast.expr, self.visit(part)) for part in node.args], [])
                return self.generic_visit(node) if (name := _name_of(node)) is None else ast.Name(show(name))

        return ast.unparse(Filler().visit(ast.parse(self.text, mode="eval")))

    def __reduce__(self) -> tuple[type["Expression"], tuple[str]]:
        return Expression, (self.text,)

    def __str__(self) -> str:
        return self.text

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        def build(value: object) -> Expression:
            if not isinstance(value, str | int | float):
                raise ValueError("expected an expression")
            return cls(str(value))

        return core_schema.no_info_plain_validator_function(build)
