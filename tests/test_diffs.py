"""A diff applies as its writer meant it, however it was saved, and ours apply with `patch` too."""

import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from advisor import AdvisorError
from advisor.trying import diffs
from advisor.trying.patches import read_patch

BEFORE = "import torch\n\nfor x in data:\n    y = model(x)\n    print(y)\n"
AFTER = BEFORE.replace("model(x)", "fast(x)")
DIFF = diffs.unified("app.py", BEFORE, AFTER)


@pytest.fixture
def app(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.py").write_text(BEFORE)
    return tmp_path / "app.py"


lines = st.lists(st.sampled_from(["a", "b", "", "    é = 1", "\x0c", "-- c", "+ d"]), min_size=1, max_size=12)


@given(lines, lines, st.sampled_from(["\n", "\r\n"]), st.booleans(), st.booleans())
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_our_diff_gives_the_edited_file_byte_for_byte(app, old, new, newline, old_ends, new_ends):
    before = newline.join(["first", *old]) + newline * old_ends
    after = newline.join(["first", *new]) + newline * new_ends
    app.write_bytes(before.encode())
    if diff := diffs.unified("app.py", before, after):
        assert diffs.applied(diff) == {app: after.encode()}
    if diff and shutil.which("patch"):
        subprocess.run(["patch", "--binary", "-sp1"], input=diff.encode(), check=True)
        assert app.read_bytes() == after.encode()


@pytest.mark.parametrize(
    "saved",
    [
        f"diff --git a/app.py b/app.py\nindex 1a..2b 100644\n{DIFF}".encode(),
        f"Subject: [PATCH] Faster\n\n---\n app.py | 2 +-\n\n{DIFF}-- \n2.39.5\n".encode(),
        f"```diff\n{DIFF}```\n".encode(),
        DIFF.replace("\n", "\r\n").encode("utf-16"),
        DIFF.replace("\n \n", "\n\n").encode(),
        DIFF.replace("a/app.py", "app.py.orig\t2026-01-01").replace("b/app.py", "app.py\t2026-01-02").encode(),
        DIFF.replace("a/app.py", "app.py").replace("b/app.py", "app_fast.py").encode(),
        DIFF.replace("@@ -2,4 +2,4 @@", "@@ -70,9 +70,1 @@").encode(),
        DIFF.replace("@@ -2,4 +2,4 @@", "@@").encode(),
        f"```diff\n{DIFF.replace('-2,4 +2,4', '-2,6 +2,5')}```".encode(),
        DIFF.rstrip().encode(),
    ],
    ids=[
        "git",
        "mail",
        "fenced",
        "PowerShell",
        "stripped",
        "diff -u",
        "a copy",
        "miscounted",
        "no numbers",
        "overcounted",
        "no last newline",
    ],
)
def test_a_diff_as_people_and_agents_save_it(app, saved):
    assert "@@ -2,4 +2,4 @@" in DIFF
    Path("change.diff").write_bytes(saved)
    assert read_patch(Path("change.diff"))[2:] == ({}, {app: AFTER.encode()})
    assert app.read_text() == BEFORE


@pytest.mark.parametrize("after", [AFTER, BEFORE + "print('done')\n", BEFORE.replace("    print(y)\n", "")])
def test_an_edit_that_is_in_place_already_is_undone_for_the_other_side(app, after):
    diff = diffs.unified("app.py", BEFORE, after)
    assert diffs.before_and_after(diff) == ({}, {app: after.encode()})
    app.write_text(after)
    assert diffs.before_and_after(diff) == ({app: BEFORE.encode()}, {})


@pytest.mark.parametrize("is_in_place", [False, True])
@pytest.mark.parametrize("added", ["", "    log(y)\n    save(y)\n"])
def test_a_diff_that_is_cut_off_anywhere_in_its_last_hunk_is_refused(app, added, is_in_place):
    after = AFTER.replace("import torch", "import torch, fast") + added
    diff = diffs.unified("app.py", BEFORE, after)
    app.write_text(after if is_in_place else BEFORE)
    for end in range(diff.index("@@") + 2, len(diff) - 1):
        Path("change.diff").write_text(diff[:end])
        is_inside_the_last_context = not added and "\n" not in diff[end:-1] and diff[end - 1] != "\n"
        with pytest.raises(AdvisorError, match="does not fit" if is_inside_the_last_context else "is cut off"):
            read_patch(Path("change.diff"))


def test_empty_lines_that_were_stripped_from_a_diffs_end_are_no_cut(app):
    before = "x = 1\n\n\ndef main(): ...\n"
    app.write_text(before)
    diff = diffs.unified("app.py", before, before.replace("1", "2")).strip()
    assert diffs.applied(diff) == {app: before.replace("1", "2").encode()}


def test_files_are_made_and_deleted_and_found_from_the_top_of_the_repository(app, tmp_path, monkeypatch):
    for name in (".git", "sub"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "sub")
    removal = diffs.unified("app.py", BEFORE, "").replace("b/app.py", "/dev/null")
    edited = diffs.applied(removal + "--- /dev/null\n+++ b/sub/new.py\n@@ -0,0 +1 @@\n+x = 1\n")
    assert edited == {app: None, tmp_path / "sub/new.py": b"x = 1\n"}


@pytest.mark.parametrize(
    ("diff", "words"),
    [
        ("", "no unified diff"),
        (DIFF.replace("app.py", "gone.py"), "no file a/gone.py"),
        (DIFF.replace("for x in", "for z in"), "does not fit"),
        (DIFF.replace(" for x in", "for x in"), "starts with no space"),
        ("--- a/app.py\n+++ b/app.py\n@@\n-\n+pass\n@@\n-\n+pass\n", "does not fit"),
        ("diff --git a/a b/b\nrename from a\nrename to b\n", "renames"),
    ],
)
def test_a_diff_that_does_not_apply_says_why(app, diff, words):
    Path("change.diff").write_text(diff)
    with pytest.raises(AdvisorError, match=f"^change.diff: .*{words}"):
        read_patch(Path("change.diff"))
