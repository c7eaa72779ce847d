"""The page of a whole program: its step, its timeline, and its operators and modules."""

import json
import re
import shutil
from functools import cache

import pytest
from browsing import CUT_OFF, tracks_of
from conftest import FIXTURES, ROOT, SAMPLE
from markupsafe import Markup
from playwright.sync_api import expect

import advisor as api
from advisor.render.page.prose import marked_up
from benchmarks.firefox import firefox

pytest_plugins = ["browsing"]
VIT = ROOT / "benchmarks/recordings/whole_programs/tuning/vit_training.json.gz"
WITH_MODULES = FIXTURES / "traces/cnn_training.json.gz"
NO_STEPS = ROOT / "benchmarks/recordings/h100/ladders.json.gz"
PROGRAMS = [
    VIT,
    WITH_MODULES,
    NO_STEPS,
    SAMPLE,
    ROOT / "samples/denoise-1.json.gz",
    FIXTURES / "traces/cuda_graph.json.gz",
]
PICTURE = "tracks.toDataURL()"
PAINTED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


@cache
def explained(path):
    return api.load(path).explain()


@cache
def html_of(path):
    return explained(path).to_html()


def view_of(page):
    return page.get_attribute("#tracks", "aria-label")


@pytest.mark.parametrize("path", [VIT, WITH_MODULES], ids=lambda path: path.name)
def test_the_page_has_every_figure_and_edit_of_the_text(visit, path):
    page_text = " ".join(visit(html_of(path)).text_content("body").split())
    figures = re.findall(r"[\d.,]+(?: [mun]s| [MGT]FLOP|x\b|%)|aten::\w+|\w+\.py:\d+", str(explained(path)))
    assert len(figures) > 30
    assert [figure for figure in figures if figure not in page_text] == []
    for action in explained(path).to_dict()["do_first"]["actions"]:
        assert action["finding"]["fix"].replace("`", "") in page_text


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.name)
def test_every_link_leads_somewhere_and_nothing_is_too_wide(visit, path):
    page = visit(html_of(path), viewport={"width": 375, "height": 700})
    addresses = re.findall(r' id="([^"]+)"', html_of(path))
    links = {link.partition("?")[0].removeprefix("timeline-") for link in re.findall(r'href="#([^"]+)"', html_of(path))}
    links |= set(tracks_of(html_of(path))["labels"])
    assert len(addresses) == len(set(addresses))
    assert links <= set(addresses)
    assert page.evaluate(CUT_OFF) == []


def test_an_operators_address_opens_its_shapes_and_leads_to_its_kernels(visit):
    page = visit(html_of(VIT), "#operator-aten-bmm")
    row = page.locator("#operator-aten-bmm")
    expect(row.get_by_text("[144, 1025, 1025]").first).to_be_in_viewport()
    row.locator(".opened table a").first.click()
    expect(page.locator(".kernel:visible")).to_contain_text("Launched by aten::bmm")
    expect(page.locator(".kernel:visible h2")).to_be_in_viewport()


def test_an_address_unfolds_the_table_and_a_sort_keeps_the_details_with_their_row(visit):
    page = visit(html_of(VIT))
    last = page.locator("#operators .sortable > tbody").last
    expect(last).to_be_hidden()
    address = last.get_attribute("id")
    page.evaluate(f"location.hash = '{address}'")
    expect(page.locator(f"#{address} .opened")).to_be_in_viewport()
    page.locator("#operators").get_by_role("button", name="Per step").click()
    expect(page.locator("#operators .sortable > tbody").first).to_have_id(address)


def test_modules_stand_against_their_floors(visit):
    row = visit(html_of(WITH_MODULES)).locator("#modules .sortable > tbody").first
    time_ns, floor_ns = (float(row.locator("td").nth(cell).get_attribute("data-value")) for cell in (2, 5))
    assert 0 < floor_ns < time_ns


def test_the_keyboard_zooms_the_timeline_and_opens_a_kernel(visit):
    page = visit(html_of(SAMPLE))
    whole = view_of(page)
    page.focus("#tracks")
    page.keyboard.press("+")
    assert view_of(page) != whole
    page.keyboard.press("0")
    assert view_of(page) == whole
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    chosen = page.inner_text("#picked b")
    page.keyboard.press("Enter")
    expect(page.locator(".kernel:visible h2")).to_contain_text(chosen)
    expect(page.locator(".kernel:visible h2")).to_be_in_viewport()


def test_the_mouse_zooms_the_timeline_and_picks_a_bar(visit):
    page = visit(html_of(VIT), "#timeline")
    whole, box = view_of(page), page.locator("#tracks").bounding_box()
    page.mouse.move(box["x"] + 800, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + 830, box["y"] + 10)
    page.mouse.up()
    assert view_of(page) != whole
    page.mouse.click(box["x"] + 600, box["y"] + box["height"] - 20)
    expect(page.locator("#picked")).to_contain_text("on GPU 0")
    page.locator("#picked a", has_text="aten::").click()
    expect(page.locator("#operators .opened:visible")).to_be_in_viewport()


def test_an_edit_shows_its_calls_on_the_timeline(visit):
    page = visit(html_of(VIT))
    page.evaluate(PAINTED)
    plain = page.evaluate(PICTURE)
    page.locator("#finding-unfused-attention").get_by_text("on the timeline").click()
    expect(page.locator("#tracks")).to_be_in_viewport()
    page.evaluate(PAINTED)
    assert page.evaluate(PICTURE) != plain
    expect(page.locator("#picked").get_by_role("link", name="unfused-attention")).to_be_visible()
    page.locator("#picked a", has_text="aten::").click()
    page.locator("#operators .opened:visible").get_by_text("on the timeline").click()
    expect(page.locator("#matches")).to_contain_text(re.compile(r"kernels or copies in this step.*aten::"))
    page.go_back()
    expect(page.locator("#highlight")).to_have_value("finding-unfused-attention")


def test_an_idle_gap_leads_to_its_line_and_the_address_restores_the_view(visit):
    html = html_of(ROOT / "samples/denoise-1.json.gz")
    page = visit(html, "#timeline")
    for key in "]", "g", "+", "+":
        page.keyboard.press(key)
    expect(page.locator("#picked")).to_contain_text(re.compile(r"idle.*from denoise.py:39.*to denoise.py:38"))
    expect(page).to_have_url(re.compile(r"step=step:\d+&bar=.*&zoom="))
    again = visit(html, "#" + page.url.partition("#")[2])
    assert view_of(again) == view_of(page)
    for shown in "#picked", "#step-facts":
        expect(again.locator(shown)).to_have_text(page.text_content(shown))


def test_the_filter_matches_a_family_and_stays_in_the_address(visit):
    page = visit(html_of(VIT))
    page.fill("#filter-kernels", "matrix mult")
    expect(page).to_have_url(re.compile(r"#kernel-list\?filter-kernels=matrix\+mult$"))
    page.reload()
    expect(page.locator("#kernel-list .shown")).to_have_text(re.compile(r"^[1-9]\d* of \d+ rows"))
    expect(page.locator(".kernel:visible")).to_contain_text(re.compile(r"Launched by aten::\w*mm"))


def test_a_highlight_brings_a_small_kernel_into_view(visit):
    page = visit(html_of(VIT))
    whole = view_of(page)
    smallest = max(int(address[7:]) for address in tracks_of(html_of(VIT))["labels"] if address[7:].isdigit())
    page.evaluate(f"location.hash = 'timeline-kernel-{smallest}'")
    expect(page.locator(f"#picked a[href='#kernel-{smallest}']")).to_be_in_viewport()
    assert view_of(page) != whole


def test_hostile_names_of_operators_and_modules_stay_text(visit, tmp_path):
    hostile = "'\"></canvas><img src=x>"
    api.load(WITH_MODULES).save(tmp_path / "run.json")
    run = json.loads((tmp_path / "run.json").read_text())
    for scope in run["timeline"]["scopes"]:
        scope["name"] += hostile
    (tmp_path / "run.json").write_text(json.dumps(run))
    page = visit(api.load(tmp_path / "run.json").explain().to_html())
    page.focus("#tracks")
    page.keyboard.press("ArrowRight")
    for section in ("#picked", "#operators", "#modules"):
        expect(page.locator(section)).to_contain_text(hostile)
    assert page.locator("img").count() == 0


def test_a_saving_without_steps_says_what_it_is_a_part_of(visit):
    run = ROOT / "benchmarks/recordings/programs/pageable-copies.json.gz"
    expect(visit(html_of(run)).locator("h1")).to_contain_text("of the run can be saved")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('Call x.to("cuda", non_blocking=True), then wait (briefly).', ['x.to("cuda", non_blocking=True)']),
        ("Pass fused=True. Or `if x > 0` and x[mask].", ["fused=True", "if x > 0", "x[mask]"]),
        ("It takes 1.5 ms, e.g. on the host's side.", []),
        ("Call (loss / 4).backward() (at train.py:18).", ["(loss / 4).backward()", "train.py:18"]),
        ("Use f(<b>) here.", ["f(<b>)"]),
    ],
)
def test_code_in_a_sentence_is_set_apart(text, code):
    pieces = re.findall("<code>([^<]*)</code>", marked_up(text, lambda word, _: Markup(word)))
    assert [Markup(piece).unescape() for piece in pieces] == code


@pytest.mark.skipif(not shutil.which("firefox"), reason="Firefox is not on the PATH")
def test_firefox_draws_the_timeline_and_follows_addresses(tmp_path):
    file = tmp_path / "page.html"
    file.write_text(html_of(VIT))
    with firefox("firefox") as tab:
        tab.goto(f"{file.as_uri()}#kernel-30")
        tab.evaluate("pageReady.then(() => {})")
        assert tab.evaluate("document.querySelector('.kernel:not([hidden]) h2').innerText").startswith("30 ")
        tab.evaluate(PAINTED)
        whole = tab.evaluate(PICTURE)
        tab.evaluate("tracks.focus()")
        tab.press("ArrowRight", "+", "ArrowUp")
        tab.evaluate(PAINTED)
        assert tab.evaluate(PICTURE) != whole
        tab.press("Enter")
        assert tab.evaluate("location.hash").startswith("#operator-aten-")
        assert tab.evaluate("document.querySelector(`${location.hash.split('?')[0]} .opened`).checkVisibility()")
        assert tab.errors == []
