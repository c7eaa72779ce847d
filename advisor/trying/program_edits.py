"""The actions of program experiments. Each writes an edit to the user's source, from what an unedited run showed."""

import ast
import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from advisor.trying.messages import VALUE, Holder, Made, ModelCall, NotApplicableError, Survey
from advisor.trying.source import Change, Source, Sources, last_name

_SIMPLE = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Return, ast.Expr)


@dataclass(frozen=True)
class Context:
    survey: Survey
    sources: Sources
    value: int | None

    @property
    def script(self) -> Source:
        if not self.survey.files:
            raise NotApplicableError("None of the program's files is yours to edit.")
        return self.sources[self.survey.files[0]]

    def files(self) -> Iterator[Source]:
        for name in self.survey.files:
            with suppress(NotApplicableError):
                yield self.sources[name]


def _literal(value: object) -> str:
    return json.dumps(value) if isinstance(value, str) else repr(value)


def _after_last_argument(source: Source, call: ast.Call, text: str) -> Change:
    """An argument's own node leaves out any brackets around it, so the place is found from the call's end."""
    close = source.end(call) - 1
    arguments: list[ast.expr | ast.keyword] = [*call.args, *call.keywords]
    if not arguments:
        return source.inserted(close, text)
    end = max(map(source.end, arguments))
    if end > close:
        raise NotApplicableError("Its only argument is a generator.")
    brackets = source.content[end:close].partition(b"#")[0].rfind(b")") + 1
    return source.inserted(end + brackets, f", {text}")


def with_keywords(
    source: Source, call: ast.Call, wanted: Mapping[str, object], positional: Sequence[str] = ()
) -> list[Change]:
    """Each is changed where it is given. `**options` may hold any of them, and is overruled without being changed."""
    given = dict(zip(positional, call.args, strict=False))
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        given = {}
    given |= {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    changes = [source.replaced(given[name], _literal(value)) for name, value in wanted.items() if name in given]
    missing = {name: _literal(value) for name, value in wanted.items() if name not in given}
    spread = [keyword.value for keyword in call.keywords if keyword.arg is None]
    if missing and spread:
        items = ", ".join(f'"{name}": {text}' for name, text in missing.items())
        if not isinstance(spread[-1], ast.Name | ast.Attribute | ast.Subscript | ast.Call) or len(spread) > 1:
            raise NotApplicableError(f"The keywords on line {call.lineno} of {source.path.name} are computed.")
        # Several edits can add a `|` each.
        changes.append(source.inserted(source.end(spread[-1]), f" | {{{items}}}"))
    elif missing:
        text = ", ".join(f"{name}={text}" for name, text in missing.items())
        changes.append(_after_last_argument(source, call, text))
    return changes


def _fits(made: Made, unless: Mapping[str, Any], least: Mapping[str, float]) -> bool:
    for name, value in unless.items():
        given = made.arguments.get(name)
        if value in given if isinstance(given, tuple) else given == value:
            return False
    for name, bound in least.items():
        given = made.arguments.get(name)
        if not isinstance(given, int | float) or given < bound:
            return False
    return True


def _wanted_of(made: Made, keywords: Mapping[str, Any], value: int | None) -> dict[str, object]:
    """Those that differ from what it was made with. A keyword that is None only makes way for the others."""
    wanted: dict[str, object] = {}
    for name, setting in keywords.items():
        before = made.arguments.get(name)
        if setting == f"{VALUE} times":
            setting = before * value if isinstance(before, int) and value else before
        elif setting == f"over {VALUE}":
            setting = before // value if isinstance(before, int) and value and before % value == 0 else before
        elif setting == VALUE:
            setting = max(value or 0, before) if isinstance(before, int) else value
        if setting != before:
            wanted[name] = setting
    first = next(iter(keywords))
    return wanted if first in wanted else {}


def keywords(
    context: Context,
    classes: list[str],
    keywords: dict[str, Any],
    unless: Mapping[str, Any] | None = None,
    least: Mapping[str, float] | None = None,
) -> list[Change]:
    """Where the first keyword is as wanted already, the edit has been made. VALUE never lowers a number."""
    changes, seen = [], set()
    for made in context.survey.made:
        wanted = _wanted_of(made, keywords, context.value)
        if made.kind not in classes or made.place in seen or not wanted or not _fits(made, unless or {}, least or {}):
            continue
        seen.add(made.place)
        source = context.sources[made.place.file]
        call = source.call_at(made.place)
        # Otherwise the user's line only calls a library that makes it.
        if call and (made.is_direct or last_name(call) == made.name):
            changes += with_keywords(source, call, wanted, made.positional)
    return changes


def merged_batches(context: Context, classes: list[str], count: str, size: str) -> list[Change]:
    """Either keyword alone would change the update."""
    fewer = keywords(context, classes, {count: f"over {VALUE}"})
    larger = keywords(context, classes, {size: f"{VALUE} times"})
    return [*fewer, *larger] if fewer and larger else []


def _overruled(source: Source, calls: Mapping[str, str], targets: Mapping[str, str]) -> Iterator[tuple[ast.expr, str]]:
    """Each value that the file gives to the setting, with the one that it should give."""
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Call) and last_name(node) in calls and len(node.args) == 1:
            yield node.args[0], calls[last_name(node)]
        elif isinstance(node, ast.Assign) and len(node.targets) == 1:
            target = ast.unparse(node.targets[0])
            yield from ((node.value, text) for ending, text in targets.items() if target.endswith(ending))


def setting(
    context: Context,
    statement: str,
    calls: Mapping[str, str] | None = None,
    targets: Mapping[str, str] | None = None,
    before_imports: bool = False,
    also_imports: str | None = None,
) -> list[Change]:
    """Sets it at the script's start, and wherever the program sets it to something else."""
    changes, script, is_set = [], context.script, False
    for source in context.files():
        for value, text in _overruled(source, calls or {}, targets or {}):
            if ast.unparse(value) != ast.unparse(ast.parse(text)):
                changes.append(source.replaced(value, text))
                is_set |= source is script and source.statement_of(value) in source.tree.body
    if also_imports:
        changes.append(script.line_before(script.after_imports(), f"import {also_imports}"))
    if is_set:
        return changes
    place, module = script.first_statement() if before_imports else script.after_imports(), statement.partition(".")[0]
    return [*changes, *script.importing(module, place), script.line_before(place, statement)]


def _models(context: Context, having: Sequence[str], lacking: Sequence[str]) -> list[ModelCall]:
    return [call for call in context.survey.models if call.traits >= set(having) and call.traits.isdisjoint(lacking)]


def _backward_apart(source: Source, statement: ast.stmt) -> list[Change]:
    """Splits `criterion(model(x), y).backward()` in two, so that the backward pass can stay outside a new block."""
    call, indentation = statement.value if isinstance(statement, ast.Expr) else None, source.indentation(statement)
    if not (isinstance(call, ast.Call) and source.of(call).endswith(".backward()") and indentation):
        return []
    if source.end(call) != source.end(statement):  # in brackets
        return []
    name, taken = "loss", set(re.findall(r"\w+", source.text))
    while name in taken:
        name = f"step_{name}"
    dot = source.end(call) - len(".backward()")
    return [
        source.inserted(source.start(statement), f"{name} = "),
        source.inserted(dot, f"{source.newline}{indentation}{name}"),
    ]


def model_calls(
    context: Context, head: str, having: Sequence[str] = (), lacking: Sequence[str] = (), widens: bool = False
) -> list[Change]:
    """Puts each statement that calls a model into a `with` block. `widens` turns a tensor that it returns to FP32."""
    changes = []
    for model in _models(context, having, lacking):
        source = context.sources[model.place.file]
        call = source.call_at(model.place) if model.is_direct else None
        statement = source.statement_of(call) if call else None
        if call is None or not isinstance(statement, _SIMPLE) or source.indentation(statement) is None:
            continue
        inner = [last_name(node) for node in ast.walk(statement) if isinstance(node, ast.Call)]
        parting = _backward_apart(source, statement) if "backward" in inner else []
        if "step" in inner or ("backward" in inner and not parting):
            continue
        changes += [*source.importing("torch", statement), *source.under(statement, head.format(device=model.device))]
        if widens and "returns a tensor" in model.traits:
            changes.append(source.inserted(source.end(call), ".float()"))
        changes += parting
    return changes


def _assigns(loop: ast.AST, name: str) -> bool:
    """Or whatever it is an attribute of."""
    for node in ast.walk(loop):
        is_target = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
        if is_target and f"{name}.".startswith(f"{ast.unparse(node)}."):
            return True
    return False


def _before_the_loop(context: Context, holders: Sequence[Holder]) -> tuple[Source, ast.stmt, Holder] | None:
    """The outermost loop throughout which a variable holds the thing. A trainer's loop is in one call."""
    for holder in holders:
        source = context.sources[holder.place.file]
        call = source.call_at(holder.place)
        for loop in source.loops_around(call) if call else []:
            if not _assigns(loop, holder.name):
                return source, loop, holder
    for holder in holders[:1]:
        source = context.sources[holder.place.file]
        call = source.call_at(holder.place)
        statement = source.statement_of(call) if call and holder.calls_a_library else None
        if statement and not source.loops_around(statement):
            return source, statement, holder
    return None


def models(context: Context, statement: str, having: Sequence[str] = (), lacking: Sequence[str] = ()) -> list[Change]:
    """A statement about each model, before the loop."""
    changes = []
    for model in _models(context, having, lacking):
        if found := _before_the_loop(context, model.holders):
            source, loop, holder = found
            changes += source.importing("torch", loop) if "torch." in statement else []
            changes.append(source.line_before(loop, statement.format(model=holder.name)))
    return changes


def compiled(context: Context, options: str = "") -> list[Change]:
    """In place, which keeps a checkpoint's keys. PyTorch would skip one of its own containers that is compiled so."""
    changes = models(context, f"{{model}}.compile({options})", lacking=["compiled", "built in"])
    for model in _models(context, ["built in"], ["compiled"]):
        found = _before_the_loop(context, [holder for holder in model.holders if holder.place == model.place])
        call = found[0].call_at(model.place) if found and model.is_direct else None
        if found and call and ast.unparse(call.func) == found[2].name:
            source, loop, holder = found
            name, arguments = f"compiled_{holder.name.rpartition('.')[2]}", filter(None, (holder.name, options))
            changes += [*source.importing("torch", loop), source.replaced(call.func, name)]
            changes.append(source.line_before(loop, f"{name} = torch.compile({', '.join(arguments)})"))
    return changes


def before_the_loop(context: Context, statement: str) -> list[Change]:
    """Of the steps, and any loops around it in the same function."""
    if context.survey.loop is None:
        return []
    source = context.sources[context.survey.loop.file]
    for node in ast.walk(source.tree):
        if isinstance(node, ast.For | ast.While) and node.lineno == context.survey.loop.line:
            outermost = [*source.loops_around(node), node][0]
            return [*source.importing(statement.partition(".")[0], outermost), source.line_before(outermost, statement)]
    return []


def pinned_copies(context: Context, classes: list[str], least_bytes: int) -> list[Change]:
    """Only a loader's batches go without waiting. The program may write to any other tensor while it is on its way."""
    changes = keywords(context, classes, {"pin_memory": True})
    for upload in context.survey.uploads:
        source = context.sources[upload.place.file]
        call = source.call_at(upload.place)
        if upload.is_batch and call and last_name(call) in ("to", "cuda") and len(call.args) <= 1:
            changes += [] if upload.is_non_blocking else with_keywords(source, call, {"non_blocking": True})
        is_worth_pinning = upload.is_repeated and not upload.is_pinned and upload.size >= least_bytes
        # An inner function's variable would pin the tensor anew in each call.
        if is_worth_pinning and not upload.is_batch and (found := _before_the_loop(context, upload.holders[:1])):
            source, loop, holder = found
            changes.append(source.line_before(loop, f"{holder.name} = {holder.name}.pin_memory()"))
    return changes


def _statements_that_call(source: Source, names: Sequence[str]) -> list[ast.stmt]:
    statements: list[ast.stmt] = []
    for node in ast.walk(source.tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            called = f".{ast.unparse(node.value.func)}"
            statements += [node] if any(called.endswith(f".{name}") for name in names) else []
    return statements


def removed(context: Context, calls: list[str], in_loops: bool = False) -> list[Change]:
    changes = []
    for source in context.files():
        statements = _statements_that_call(source, calls)
        changes += source.removed([one for one in statements if not in_loops or source.loops_around(one)])
    return changes


def no_checkpointing(context: Context, calls: list[str], switch: str, own_keywords: list[str]) -> list[Change]:
    changes = removed(context, calls)
    for source in context.files():
        for call in source.calls():
            for keyword in call.keywords:
                if keyword.arg == switch and ast.unparse(keyword.value) != "False":
                    changes.append(source.replaced(keyword.value, "False"))
            is_plain_function = bool(call.args) and isinstance(call.args[0], ast.Name | ast.Attribute | ast.Subscript)
            if last_name(call) == "checkpoint" and "torch.utils" in source.text and is_plain_function:
                kept: list[ast.expr | ast.keyword] = [*call.args[1:]]
                kept += [keyword for keyword in call.keywords if keyword.arg not in own_keywords]
                changes.append(source.replaced(call, f"{source.of(call.args[0])}({', '.join(map(source.of, kept))})"))
    return changes


ACTIONS: dict[str, Callable[..., list[Change]]] = {
    action.__name__: action
    for action in (
        keywords,
        merged_batches,
        setting,
        model_calls,
        models,
        compiled,
        before_the_loop,
        pinned_copies,
        removed,
        no_checkpointing,
    )
}
