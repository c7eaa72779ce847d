"""A version of the program: the diff that makes it, and its runs so far."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from advisor.collect.assemble.sources import Sources as StoredSites
from advisor.collect.journal import Site
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.experiment_schema import Experiment
from advisor.model.stored import CallSite
from advisor.model.trial import Difference, TriedEdit
from advisor.model.trial_plan import Proposal
from advisor.trying import diffs
from advisor.trying.isolation.entry import Files
from advisor.trying.messages import Failed, NotApplicableError, StepLoop, Survey, TimedSteps
from advisor.trying.program_edits import ACTIONS, Context
from advisor.trying.source import Change, Sources, diff_of, overlap


@dataclass
class Variant:
    """`files` are all that differs from the user's. A `guess` is an edit that no finding called for.

    If all its edits are to kernels, `at_launches` has their own checks. A step on constant inputs shows no others.
    """

    edits: list[TriedEdit] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    diff: str | None = None
    files: Files = field(default_factory=dict)
    is_guess: bool = False
    at_launches: list[Difference] = field(default_factory=list)
    runs: list[TimedSteps] = field(default_factory=list)
    failed: Failed | None = None

    @property
    def name(self) -> str:
        return " + ".join(dict.fromkeys(edit.experiment for edit in self.edits)) or "unedited"

    @property
    def start_s(self) -> float:
        known = knowledge().trying.experiments
        return sum(known[edit.experiment].start_s for edit in self.edits if edit.experiment in known)


def call_site(file: str, line: int, keep_text: bool) -> CallSite | None:
    return StoredSites({}, [], keep_text).call_site(Site(file, line, 0))


def of_changes(edits: list[TriedEdit], changes: list[Change]) -> Variant:
    """The files are made from the diff, as the user would make them, so that nothing else can be what runs."""
    diff = diff_of(changes)
    return Variant(edits, changes, diff, diffs.applied(diff))


def joined(variants: Sequence[Variant]) -> Variant:
    """Of two edits to the same text, the earlier is kept."""
    edits: list[TriedEdit] = []
    changes: list[Change] = []
    for variant in variants:
        if not overlap([*changes, *variant.changes]) and not set(variant.changes) <= set(changes):
            edits, changes = [*edits, *variant.edits], [*changes, *variant.changes]
    together = of_changes(edits, changes)
    if all(variant.at_launches for variant in variants):
        together.at_launches = [difference for variant in variants for difference in variant.at_launches]
    return together


def _changes_for(proposal: Proposal, experiment: Experiment, survey: Survey, sources: Sources) -> list[Change]:
    if survey.signs.intersection(experiment.unless):
        raise NotApplicableError("The program has that already, or would fail with it.")
    if experiment.needs and survey.signs.isdisjoint(experiment.needs):
        raise NotApplicableError(f"It needs one of {', '.join(experiment.needs)}.")
    guess = experiment.unprompted if proposal.is_guess else None
    if guess and (survey.signs.intersection(guess.unless) or (guess.signs and survey.signs.isdisjoint(guess.signs))):
        raise NotApplicableError("Nothing in the run speaks for it.")
    for way in experiment.ways:
        changes = ACTIONS[way.action](Context(survey, sources, proposal.value), **way.arguments)
        if not overlap(changes) and diff_of(changes):
            return changes
    raise NotApplicableError("It is made already, or must be written by hand. --patch measures such an edit.")


def written(proposal: Proposal, survey: Survey, sources: Sources, keeps_source: bool) -> Variant:
    edit = TriedEdit(experiment=proposal.experiment, value=proposal.value, words=proposal.words)
    try:
        changes = _changes_for(proposal, knowledge().trying.experiments[proposal.experiment], survey, sources)
    except NotApplicableError as error:
        return Variant([edit], is_guess=proposal.is_guess, failed=Failed("not-applicable", str(error)))
    last = changes[-1]
    edit.site = call_site(str(last.source.path), last.source.content.count(b"\n", 0, last.start) + 1, keeps_source)
    variant = of_changes([edit], changes)
    variant.is_guess = proposal.is_guess
    return variant


def _text(path: Path, files: Files) -> str:
    content = files[path] if path in files else path.read_bytes() if path.exists() else None
    return (content or b"").decode(errors="replace").removeprefix("\ufeff")


def loop_in(files: Files, loop: StepLoop, found_in: Files) -> StepLoop:
    """The same loop in another version. If an edit has rewritten its head, the outermost that stands in its place."""
    paths = [path for path in (*files, *found_in) if loop.file and str(path).endswith(f"/{loop.file}")]
    if not paths:
        return loop
    text = _text(paths[0], files)
    lines = diffs.moved_line(_text(paths[0], found_in), text, loop.lines[0])
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.For | ast.While) and node.lineno in lines:
                return loop._replace(lines=range(node.lineno, node.lineno + 1))
    return StepLoop(loop.name)
