"""Writes edited files as a unified diff, and applies one. Every trial runs what `applied` makes of its diff."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from advisor.errors import AdvisorError
from advisor.trying.isolation.entry import Files

_NO_FILE = "/dev/null"
_NO_NEWLINE = "\\ No newline at end of file"
_REMAKE = "Write it again with 'git diff' or 'diff -u'."
_BOM = "\ufeff"
_HUNK_HEAD = re.compile(r"@@ -(?P<line>\d{1,9})(,(?P<old>\d{1,9}))?( \+\d+(,(?P<new>\d{1,9}))?)?")
_CUT_OFF = (
    f"it is cut off: its last hunk has fewer lines than its '@@' line says. {_REMAKE} "
    "If only the numbers are wrong, leave them out."
)
_USUAL_CONTEXT = 3


def _lines(text: str) -> list[str]:
    """A form feed ends no line here."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def unified(name: str, before: str, after: str) -> str:
    parts = []
    for line in difflib.unified_diff(_lines(before), _lines(after), f"a/{name}", f"b/{name}", n=2):
        parts.append(line if line.endswith("\n") else f"{line}\n{_NO_NEWLINE}\n")
    return "".join(parts)


def moved_line(before: str, after: str, line: int) -> range:
    """The lines that stand in its place after an edit. Another indentation does not count as a change."""
    old, new = ([text.strip() for text in _lines(whole)] for whole in (before, after))
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, False).get_opcodes():
        if start < line <= end and tag == "equal":
            return range(new_start + line - start, new_start + line - start + 1)
        if start < line <= end:
            return range(new_start + 1, new_end + 1)
    return range(0)


@dataclass
class _Hunk:
    """Each line has its sign. People and agents miscount them, so a head's counts only tell a diff that is cut off."""

    line: int
    lines: list[tuple[str, str]] = field(default_factory=list)
    lacks_newline: set[str] = field(default_factory=set)  # the signs of the lines that are so marked
    is_short: bool = False


@dataclass
class _FileDiff:
    old: str
    new: str
    hunks: list[_Hunk] = field(default_factory=list)

    def reversed(self) -> "_FileDiff":
        flip = {"+": "-", "-": "+", " ": " "}
        hunks = []
        for hunk in self.hunks:
            lines = [(flip[sign], text) for sign, text in hunk.lines]
            hunks.append(_Hunk(hunk.line, lines, {flip[sign] for sign in hunk.lacks_newline}, hunk.is_short))
        return _FileDiff(self.new, self.old, hunks)


def _name_in(head: str) -> str:
    name = head[4:].partition("\t")[0].strip()
    if name.startswith('"'):  # git writes unusual bytes as C does
        return os.fsdecode(name.strip('"').encode().decode("unicode_escape").encode("latin-1"))
    return name


def _check_the_end(hunk: _Hunk, head: re.Match[str] | None, is_inside_a_line: bool) -> None:
    """For a hunk that nothing follows. It may lack only empty lines of context, which editors and shells strip."""
    if not hunk.lines:
        raise AdvisorError(_CUT_OFF)
    if head:
        missing_old = int(head["old"] or 1) - sum(sign != "+" for sign, _ in hunk.lines)
        missing_new = int(head["new"] or 1) - sum(sign != "-" for sign, _ in hunk.lines)
        hunk.is_short = min(missing_old, missing_new) >= 0 and missing_old + missing_new > 0
        if hunk.is_short and (missing_old != missing_new or missing_old > _USUAL_CONTEXT):
            raise AdvisorError(_CUT_OFF)
        if hunk.is_short:
            hunk.lines += [(" ", "")] * missing_old
    if is_inside_a_line and hunk.lines[-1][0] == "+" and "+" not in hunk.lacks_newline:
        raise AdvisorError(
            f"it is cut off inside its last line. {_REMAKE} If that line is whole, end it with a newline."
        )


def _parsed(diff: str) -> list[_FileDiff]:
    lines = [line.removesuffix("\r") for line in diff.removeprefix(_BOM).rstrip("\r\n").split("\n")]
    files: list[_FileDiff] = []
    hunk: _Hunk | None = None
    head = None
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line.startswith(("GIT binary patch", "Binary files ", "rename from ")):
            raise AdvisorError(
                "it renames a file or changes a binary one. Use 'git diff --no-renames' on source files."
            )
        if line.startswith("--- ") and following.startswith("+++ "):
            files.append(_FileDiff(_name_in(line), _name_in(following)))
            hunk = None
        elif line.startswith("@@") and files:
            head = _HUNK_HEAD.match(line)
            files[-1].hunks.append(hunk := _Hunk(int(head["line"]) if head else 0))
        elif hunk and line.startswith("\\") and hunk.lines:
            hunk.lacks_newline.add(hunk.lines[-1][0])
        elif hunk and line[:1] in " +-" and line != "-- ":  # which ends the patch in a mail
            hunk.lines.append((line[:1] or " ", line[1:]))  # an editor may have stripped an empty line's space
        elif hunk and following[:1] in ("+", "-") and not following.startswith("--- "):
            raise AdvisorError(f"the line '{line[:60]}' is inside a hunk, and starts with no space, + or -. {_REMAKE}")
        else:
            hunk = None
    if not files or not all(file.hunks for file in files):
        raise AdvisorError(f"it is no unified diff, or is empty. {_REMAKE}")
    if hunk:
        _check_the_end(hunk, head, is_inside_a_line=not diff.endswith("\n"))
    return files


def _spellings(name: str) -> Iterator[Path]:
    """Git names files from the top of the repository, which may lie above this folder."""
    names = [name[2:], name] if name.startswith(("a/", "b/")) else [name]
    for folder in (Path.cwd(), *Path.cwd().parents):
        if folder == Path.cwd() or (folder / ".git").exists():
            yield from (folder / one for one in names)


def _path_of(file: _FileDiff) -> Path:
    """`diff -u train.py train_new.py` edits the first, and `diff -u train.py.orig train.py` the second."""
    names = [name for name in (file.old, file.new) if name != _NO_FILE]
    if file.old.startswith(file.new):
        names.reverse()
    candidates = [path for name in names for path in _spellings(name)]
    for path in candidates:
        if path.is_file():
            return path.resolve()
    if _NO_FILE not in (file.old, file.new):
        raise AdvisorError(f"there is no file {file.old}. Run 'try' in the folder in which the diff was made.")
    return next((path for path in candidates if path.parent.is_dir()), candidates[0]).resolve()


def _place_of(hunk: _Hunk, lines: list[str], earliest: int, name: str) -> int:
    wanted = [text.removeprefix(_BOM).rstrip() for sign, text in hunk.lines if sign != "+"]
    if not wanted:
        return min(hunk.line, len(lines))
    bare = [line.removeprefix(_BOM).rstrip() for line in lines]
    places = [at for at in range(earliest, len(lines)) if bare[at : at + len(wanted)] == wanted]
    if hunk.line - 1 in places:
        return hunk.line - 1
    if hunk.is_short and not places:
        raise AdvisorError(_CUT_OFF)
    if len(places) != 1:
        problem = "fits several places" if places else "does not fit the file"
        raise AdvisorError(f"its hunk for {name}:{hunk.line}, at '{wanted[0].strip()[:60]}', {problem}. {_REMAKE}")
    return places[0]


def _edited(file: _FileDiff, before: str) -> str:
    lines, newline = _lines(before), "\r\n" if "\r\n" in before else "\n"
    result: list[str] = []
    done = 0
    for hunk in file.hunks:
        place = _place_of(hunk, lines, done, file.old)
        result += lines[done:place]
        done = place
        for sign, text in hunk.lines:
            if sign != "-" and result and not result[-1].endswith("\n"):
                result[-1] += newline
            if sign != "-":
                result.append(text + newline if sign == "+" else lines[done])
            done += sign != "+"
        if "+" in hunk.lacks_newline and done == len(lines):
            result[-1] = result[-1].removesuffix(newline)
    return "".join(result + lines[done:])


def _applied(files: list[_FileDiff]) -> Files:
    edited: Files = {}
    for file in files:
        path = _path_of(file)
        before = edited[path] if path in edited else path.read_bytes() if path.exists() else None
        if (before is None) != (file.old == _NO_FILE):
            raise AdvisorError(f"{path.name} {'is missing' if before is None else 'exists already'}. {_REMAKE}")
        after = _edited(file, (before or b"").decode(errors="surrogateescape"))
        edited[path] = None if file.new == _NO_FILE else after.encode(errors="surrogateescape")
    return edited


def applied(diff: str) -> Files:
    """What the files hold once it is applied. Nothing is written."""
    return _applied(_parsed(diff))


def before_and_after(diff: str) -> tuple[Files, Files]:
    """How each differs from the files as they are. One who ran `git diff` has the edit in place already."""
    files = _parsed(diff)
    try:
        undone: Files | None = _applied([file.reversed() for file in reversed(files)])
    except AdvisorError:
        undone = None
    try:
        done = _applied(files)
    except AdvisorError:
        if undone is None:
            raise
        return undone, {}
    # Lines that were added at a file's start or end can be added again, and lines that were removed there put back.
    has_additions = any(sign == "+" for file in files for hunk in file.hunks for sign, _ in hunk.lines)
    return (undone, {}) if undone is not None and has_additions else ({}, done)
