import re
import shlex
import shutil

import forms
import pytest
import yaml
from conftest import ROOT, SAMPLE

from advisor import readers
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.fact_schema import FactDefinition
from advisor.knowledge.operator_schema import OperatorModel
from advisor.model import run as model
from advisor.readers import profilers
from advisor.readers.text import numbers, source, table
from docs import generate

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text().lower(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


def test_generated_text_is_current():
    stale = [path.name for path, text in generate.pages().items() if path.read_text() != text]
    assert stale == [], "run 'make reference'"


@by_page
def test_links_resolve(page):
    for link, anchor in re.findall(r"\]\((?!http)([^)#]+)#?([^)]*)", page.read_text()):
        assert (page.parent / link).exists()
        assert not anchor or anchor in anchors(page.parent / link)


@pytest.fixture
def readers_folder(tmp_path):
    """The files that the manual takes its reader to have."""
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    for name in ("run", "new", "base", "head"):
        shutil.copy(SAMPLE, tmp_path / f"{name}.json")
    (tmp_path / "traces").mkdir()
    for name in ("traces/rank0.json.gz", "decode.json.gz", "capture.json.gz"):
        shutil.copy(ROOT / "samples/trace.json.gz", tmp_path / name)
    (tmp_path / "stat.csv").write_text(re.sub(r"(?m)^( *)(\d\.\d+,)", r"\g<1>2\2", forms.PERF_INTERVALS))
    (tmp_path / "perf/rules").mkdir(parents=True)
    for number, rule in enumerate(blocks(ROOT / "docs/writing-rules.md", "yaml")):
        (tmp_path / f"perf/rules/own{number}.yaml").write_text(rule)


@by_page
def test_commands_that_need_no_gpu_run_and_settings_load(page, advisor, readers_folder, tmp_path):
    for command in re.findall(r"^advisor (?!collect|try \w+\.py)([^>\n]*)", "".join(blocks(page, "sh")), re.MULTILINE):
        done = advisor(*shlex.split(command, comments=True))
        assert done.status == 0, (command, done.err)
    for settings in blocks(page, "toml"):
        (tmp_path / "advisor.toml").write_text(settings)
        assert "not valid" not in advisor("check", SAMPLE).err and advisor("explain", SAMPLE).status == 0


def test_the_examples_of_adding_things_work(tmp_path, monkeypatch):
    page = ROOT / "docs/reference/extending.md"
    metrics, operators, devices = map(yaml.safe_load, blocks(page, "yaml"))
    (metric,), (device,) = metrics.values(), devices.values()
    assert OperatorModel.model_validate(operators[0]).family == "product"
    assert FactDefinition.model_validate(metric).native_names()
    assert set(device["facts"]) <= set(knowledge().facts)
    names = {**vars(model), "re": re, "numbers": numbers, **vars(source), **vars(table)}
    exec(blocks(page, "python")[0], names)
    monkeypatch.setattr(profilers, "_READERS", [type("Reader", (), names)])
    (tmp_path / "mine.csv").write_text("kernel,nanoseconds\nscale,1500\n")
    assert [(one.name, one.total_ns) for one in readers.read(tmp_path / "mine.csv").kernels] == [("scale", 1500)]
