import json
import re

import pytest
from conftest import SAMPLE

from advisor.analysis.rules.rule_tests import failure
from advisor.analysis.values import Facts
from advisor.knowledge.rulebook import faults, load_rulebook
from advisor.learn.content import topics

RULES = load_rulebook().rules
CONTRACT_CAUSES = {
    *("uncoalesced-access", "narrow-access", "missing-reuse", "bank-conflicts", "local-memory", "constant-memory"),
    *("atomic-contention", "fp64", "integer-division", "slow-math", "divergence", "barrier", "small-grid"),
    *("block-size", "low-occupancy", "load-imbalance"),
}
OWN_RULE = """\
id: many-registers
cause: registers
thresholds: {most: 20}
when: registers > most
says: It uses {{ registers }} registers.
tests:
  - {name: many, facts: {registers: 64}, expect: note, says: uses 64}
"""


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_packaged_rule_is_sound_documented_and_tested(rule):
    assert list(faults(rule, list(RULES))) == []
    assert [problem for test in rule.tests if (problem := failure(rule, test))] == []
    assert rule.path.stem == rule.id
    assert rule.summary.endswith(".")
    assert rule.learn
    assert set(rule.learn) <= set(topics())
    outcomes = {test.expect for test in rule.tests}
    pays = (rule.relieves or rule.speedup) and not rule.optional and rule.scope != "memory"
    assert {"silent", "warning" if pays else "note"} <= outcomes
    assert "unknown" in outcomes or rule.when.evaluate(rule.lookup(Facts())) is not None
    assert any(test.says for test in rule.tests)


def test_every_cause_of_the_contract_has_a_rule_with_a_harmless_case():
    harmless = {rule.cause for rule in RULES.values() if rule.relieves and any(t.expect == "note" for t in rule.tests)}
    assert harmless >= CONTRACT_CAUSES


@pytest.fixture
def own(tmp_path):
    def write(text=OWN_RULE):
        (tmp_path / "mine").mkdir(exist_ok=True)
        (tmp_path / "mine/rule.yaml").write_text(text)
        return "mine"

    return write


def fired(result):
    return {found["rule"] for kernel in json.loads(result.out)["kernels"] for found in kernel["findings"]}


def test_own_rules_add_and_replace(advisor, own):
    assert "many-registers" in fired(advisor("explain", SAMPLE, "--rules", own(), "--format", "json"))
    quiet = "id: bank-conflicts\ncause: bank-conflicts\nwhen: 0\nsays: never\n"
    assert "bank-conflicts" not in fired(advisor("explain", SAMPLE, "--rules", own(quiet), "--format", "json"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("registers > most", "regsters > most", ["rule.yaml:4", "Did you mean 'registers'?"]),
        ("{{ registers }}", "{{ registrs }}", ["rule.yaml:5", "Did you mean 'registers'?"]),
        ("{{ registers }}", "{{ registers | precent }}", ["rule.yaml:5", "'percent'"]),
        ("{registers: 64}", "{register: 64}", ["rule.yaml:7", "'registers'"]),
        ("registers > most", "exec('1')", ["rule.yaml:4", "no function 'exec'"]),
        ("when:", "wen:", ["rule.yaml:4", "'wen' is not a known key"]),
        ("cause: registers\n", "", ["rule.yaml:1", "cause"]),
        ("says: It", "when: 1\nsays: It", ["rule.yaml:5", "given twice"]),
        ("says: It", "relieves: {drm: 1}\nsays: It", ["rule.yaml:5", "'dram'"]),
        ("says: It", "let: {a: b, b: a}\nsays: It", ["rule.yaml:5", "no fact 'b'"]),
        ("says: It", "says: {{ x }} It", ["rule.yaml:5", "not valid YAML"]),
        ("registers > most", "!!python/object/apply:os.getcwd []", ["rule.yaml:4", "not valid YAML"]),
        ("{most: 20}", "&a {most: 20}\nlet: *a", ["rule.yaml:4", "alias"]),
        ("{most: 20}", "[" * 5000, ["rule.yaml:3", "nest"]),
    ],
    ids=lambda value: re.sub(r"\W+", " ", str(value))[:24],
)
def test_a_faulty_rule_is_refused_with_its_line(advisor, own, old, new, words):
    assert advisor("rules", "list", "--rules", own(OWN_RULE.replace(old, new))).refused(*words)


def test_rules_test_exits_1_on_a_failure(advisor, own):
    assert advisor("rules", "test", "many-registers", "--rules", own()) == (0, "1 passed, 0 failed\n", "")
    failed = advisor("rules", "test", "--rules", own(OWN_RULE.replace("uses 64", "uses 65")))
    assert failed.status == 1
    assert 'many: expected the words "uses 65"' in failed.out


def test_list_and_show(advisor):
    listed = advisor("rules", "list").out
    assert all(name in listed for name in RULES)
    assert "32 banks" in advisor("rules", "show", "bank-conflicts").out
    assert advisor("rules", "show", "bank-conflict").refused("Did you mean 'bank-conflicts'?")


@pytest.mark.parametrize(("name", "prefix"), [("advisor.toml", ""), ("pyproject.toml", "tool.advisor.")])
def test_thresholds_come_from_the_settings(advisor, tmp_path, name, prefix):
    (tmp_path / name).write_text(f"[{prefix}thresholds.bank-conflicts]\nleast_ratio = 99\n")
    assert "bank-conflicts" not in fired(advisor("explain", SAMPLE, "--format", "json"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[thresholds.bank-conflict]\nx = 1", "'bank-conflicts'"),
        ("[thresholds.bank-conflicts]\nleast_ration = 1", "'least_ratio'"),
        ("[threshold]\nx = 1", "'thresholds'"),
        ("[weights]\nmadd = 1", "'mad'"),
        ("[assume]\nsustained_dram = 80", "'sustained_dram_pct'"),
        ("disable = ", "not valid TOML"),
        ("[prices]\nH100 = true", "'H100' is true, and must be a number"),
        ("[assume]\nsustained_dram_pct = true", "must be a number"),
        ("[weights]\nmad = false", "must be a number"),
        ("[thresholds.bank-conflicts]\nleast_ratio = true", "must be a number"),
    ],
)
def test_faulty_settings_are_refused(advisor, tmp_path, text, words):
    (tmp_path / "advisor.toml").write_text(text)
    assert advisor("explain", SAMPLE).refused("advisor.toml", words)


@pytest.mark.parametrize("policy", ["tolerance_pct = true", "limits = [{kernel = 'relax', tolerance_pct = true}]"])
def test_a_flag_is_no_number_in_the_policy(advisor, tmp_path, policy):
    (tmp_path / "advisor.toml").write_text(f"[check]\n{policy}")
    assert advisor("check", SAMPLE, "--baseline", SAMPLE).refused("tolerance_pct", "is true, and must be a number")


def test_a_flag_is_no_number_in_a_rule(advisor, tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/mine.yaml").write_text(
        "id: mine\nwhen: duration_ns > least\nthresholds: {least: yes}\nsays: Long."
    )
    assert advisor("explain", SAMPLE, "--rules", "rules").refused("mine.yaml:3", "'least' is true")


@pytest.mark.parametrize(
    ("selector", "calls"),
    [
        ("operators: [aten::linear]", 6),
        ("modules: [Embedding]", 1),
        ("kernels: ['*softmax*']", 4),
        ("calls: call_run_repeats >= 3", None),
    ],
)
def test_a_new_program_rule_is_one_file_that_selects_by_name(advisor, own, selector, calls):
    rule = f"""
id: own-call
scope: program
cause: own-call
edit:
  {selector}
  becomes: {{count: '0'}}
  sums: {{chosen: '1'}}
when: chosen > 0
speedup: edit_speedup
says: "{{{{ chosen | count }}}} calls"
tests:
  - name: half of a step
    calls:
      - {{kernel: lookup, us: 600, module: Embedding}}
      - {{kernel: sgemm, us: 100, operator: 'aten::linear', times: 6}}
      - {{kernel: softmax_forward, us: 150, times: 4}}
    expect: warning
    says: "{calls or 10} calls"
    speedup: {[1.45, 1.55] if calls else [2.9, 3.1]}
"""
    assert advisor("rules", "test", "own-call", "--rules", own(rule)) == (0, "1 passed, 0 failed\n", "")
