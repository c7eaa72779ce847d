"""A Python file of the user's, and changes to it that keep all else as it is. Offsets count bytes, as Python's do."""

import ast
import codecs
import difflib
import itertools
import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from advisor.trying import diffs
from advisor.trying.messages import NotApplicableError, Place

Node = ast.stmt | ast.expr | ast.keyword
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)


class Change(NamedTuple):
    source: "Source"
    start: int
    end: int
    text: str


def last_name(call: ast.Call) -> str:
    return ast.unparse(call.func).rpartition(".")[2]


class Source:
    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            self.content = path.read_bytes()
            self.text = self.content.decode()
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(self.content)
        except (OSError, SyntaxError, ValueError):
            raise NotApplicableError(f"{path.name} cannot be read as Python in UTF-8.") from None
        self._starts = [0, *itertools.accumulate(map(len, self.content.splitlines(keepends=True)))]
        self._starts[0] = len(codecs.BOM_UTF8) if self.content.startswith(codecs.BOM_UTF8) else 0
        self.newline = "\r\n" if b"\r\n" in self.content else "\n"
        self._parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}

    def start(self, node: Node) -> int:
        return self._starts[node.lineno - 1] + node.col_offset

    def end(self, node: Node) -> int:
        return self._starts[(node.end_lineno or node.lineno) - 1] + (node.end_col_offset or 0)

    def of(self, node: Node) -> str:
        return self.content[self.start(node) : self.end(node)].decode()

    def calls(self) -> Iterator[ast.Call]:
        return (node for node in ast.walk(self.tree) if isinstance(node, ast.Call))

    def call_at(self, place: Place) -> ast.Call | None:
        for call in self.calls():
            if (call.end_lineno, call.end_col_offset) == (place.end_line, place.end_column):
                return call
        return None

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """From the inside out, as far as its function."""
        while node in self._parents and not isinstance(self._parents[node], _SCOPES):
            node = self._parents[node]
            yield node

    def statement_of(self, node: ast.AST) -> ast.stmt | None:
        """None inside a lambda."""
        return next((outer for outer in self.around(node) if isinstance(outer, ast.stmt)), None)

    def loops_around(self, node: ast.AST) -> list[ast.For | ast.While]:
        """Outermost first."""
        return [outer for outer in self.around(node) if isinstance(outer, ast.For | ast.While)][::-1]

    def indentation(self, statement: ast.stmt) -> str | None:
        """None if it shares a line with another."""
        before = self.content[self._starts[statement.lineno - 1] : self.start(statement)].decode()
        after = self.content[self.end(statement) : self._starts[statement.end_lineno or statement.lineno]].strip()
        return before if not before.strip() and after[:1] in (b"", b"#") else None

    def replaced(self, node: Node, text: str) -> Change:
        return Change(self, self.start(node), self.end(node), text)

    def inserted(self, offset: int, text: str) -> Change:
        return Change(self, offset, offset, text)

    def line_before(self, statement: ast.stmt, line: str) -> Change:
        indentation = self.indentation(statement)
        if indentation is None:
            raise NotApplicableError(f"Line {statement.lineno} of {self.path.name} holds several statements.")
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        return self.inserted(self._starts[first - 1], f"{indentation}{line}{self.newline}")

    def under(self, statement: ast.stmt, head: str) -> list[Change]:
        """As the body of a new block."""
        changes = [self.line_before(statement, head)]
        step = "\t" if "\t" in (self.indentation(statement) or "") else "    "
        for node in ast.walk(statement):
            if isinstance(node, ast.Constant | ast.JoinedStr) and node.end_lineno != node.lineno:
                raise NotApplicableError(f"Indenting line {node.lineno} of {self.path.name} could change a string.")
        for line in range(statement.lineno, (statement.end_lineno or statement.lineno) + 1):
            changes.append(self.inserted(self._starts[line - 1], step))
        return changes

    def removed(self, statements: list[ast.stmt]) -> list[Change]:
        changes = []
        for statement in statements:
            blocks = (value for _, value in ast.iter_fields(self._parents[statement]) if isinstance(value, list))
            block = next(block for block in blocks if statement in block)
            empties_it = statement is block[0] and all(other in statements for other in block)
            if empties_it or self.indentation(statement) is None:
                changes.append(self.replaced(statement, "pass"))
            else:
                last = statement.end_lineno or statement.lineno
                changes.append(Change(self, self._starts[statement.lineno - 1], self._starts[last], ""))
        return changes

    def inside_text(self, before: str, after: str) -> list[Change]:
        """For a kernel's source, if it stands here once and as it is. Several kernels may share it, so line by line."""
        if self.content.count(before.encode()) != 1:
            return []
        old, new = (text.encode().splitlines(keepends=True) for text in (before, after))
        starts = list(itertools.accumulate(map(len, old), initial=self.content.index(before.encode())))
        changes = []
        for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
            if tag != "equal":
                changes.append(Change(self, starts[start], starts[end], b"".join(new[new_start:new_end]).decode()))
        return changes

    def first_statement(self) -> ast.stmt:
        """After the docstring, and the imports that must come first."""
        for statement in self.tree.body:
            is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
            if not is_text and not (isinstance(statement, ast.ImportFrom) and statement.module == "__future__"):
                return statement
        raise NotApplicableError(f"{self.path.name} holds no code.")

    def after_imports(self) -> ast.stmt:
        """The first statement that follows the file's imports. A script may set variables between them."""
        body = self.tree.body[self.tree.body.index(self.first_statement()) :]
        place = 0
        for index, statement in enumerate(body[:-1]):
            if isinstance(statement, ast.For | ast.While | ast.FunctionDef | ast.ClassDef):
                break
            if isinstance(statement, ast.Import | ast.ImportFrom):
                place = index + 1
        return body[place]

    def importing(self, module: str, before: ast.stmt) -> list[Change]:
        """Nothing, if the name is bound by the time that this statement runs."""
        for statement in self.tree.body:
            names = statement.names if isinstance(statement, ast.Import) and statement.lineno < before.lineno else []
            if any(name.name.partition(".")[0] == module and not name.asname for name in names):
                return []
        usual = self.after_imports()
        return [self.line_before(usual if usual.lineno <= before.lineno else before, f"import {module}")]


def overlap(changes: Iterable[Change]) -> bool:
    ordered = sorted(set(changes), key=lambda change: (change.source.path, change.start, change.end))
    pairs = itertools.pairwise(ordered)
    return any(first.source.path == second.source.path and second.start < first.end for first, second in pairs)


def _order(change: Change) -> tuple[int, int, int]:
    """At one place: imports, then new lines, then the head of a block, then its indentation."""
    words = change.text.strip()
    rank = 0 if words.startswith("import ") else 3 if not words else 2 if words.endswith(":") else 1
    return change.start, change.end, rank


def diff_of(changes: Iterable[Change]) -> str:
    by_source: dict[Source, list[Change]] = defaultdict(list)
    for change in dict.fromkeys(changes):
        by_source[change.source].append(change)
    parts = []
    for source, own in by_source.items():
        content, done = b"", 0
        for change in sorted(own, key=_order):
            content += source.content[done : change.start] + change.text.encode()
            done = change.end
        after = (content + source.content[done:]).decode()
        parts.append(diffs.unified(os.path.relpath(source.path), source.text, after))
    return "".join(parts)


class Sources:
    """Each file is read once, so that changes to it can be joined. `real` turns a run's name for it into ours."""

    def __init__(self, real: Callable[[str], str] = str) -> None:
        self._real = real
        self._read: dict[Path, Source] = {}

    def __getitem__(self, name: str) -> Source:
        path = Path(self._real(name)).resolve()
        if path not in self._read:
            self._read[path] = Source(path)
        return self._read[path]
