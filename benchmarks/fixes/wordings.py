"""Every branch of every fix for whole programs, and whether a case runs it: python -m benchmarks.fixes.wordings"""

from pathlib import Path
from typing import NamedTuple

import yaml
from jinja2 import Environment, nodes

from .cases import CASES

RULES = Path(__file__).parents[2] / "rules" / "program"
# A shorter branch only joins or inflects the words of another.
LEAST_LETTERS = 12


class Wording(NamedTuple):
    rule: str
    framework: str
    text: str


def branches(body):
    """The literal text of a template outside its conditions, and then that of each branch."""
    outputs = [node for node in body if isinstance(node, nodes.Output)]
    yield " ".join(" ".join(piece.data for own in outputs for piece in own.find_all(nodes.TemplateData)).split())
    for condition in body:
        if isinstance(condition, nodes.If):
            for inner in (condition.body, *(other.body for other in condition.elif_), condition.else_):
                yield from branches(inner)


def fixes_of(rule):
    fix = yaml.safe_load((RULES / f"{rule}.yaml").read_text())["fix"]
    return fix if isinstance(fix, dict) else {"default": fix}


def wordings():
    for rule in sorted(path.stem for path in RULES.glob("*.yaml")):
        for framework, fix in fixes_of(rule).items():
            texts = branches(Environment().parse(fix).body)
            yield from (Wording(rule, framework, text) for text in texts if len(text) >= LEAST_LETTERS)


def is_run_by(case, wording):
    if case.rule != wording.rule:
        return False
    framework = case.framework if case.framework in fixes_of(case.rule) else "default"
    return framework == wording.framework and any(words in wording.text for words in (case.words, *case.also))


def without_a_case(cases):
    """Two rules may print the same words."""
    run = {(own.framework, own.text) for own in wordings() if any(is_run_by(case, own) for case in cases)}
    return [own for own in wordings() if (own.framework, own.text) not in run]


if __name__ == "__main__":
    for missing in without_a_case(CASES.values()):
        print(*missing, sep=": ")
