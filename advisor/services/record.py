"""Tells the collector what the rules need, so that neither knows the other."""

from typing import TYPE_CHECKING

from advisor.collect import DEFAULT_BUDGET_S
from advisor.errors import AdvisorError
from advisor.knowledge.catalogue import knowledge
from advisor.knowledge.needs import wanted
from advisor.knowledge.rulebook import Rulebook

if TYPE_CHECKING:
    from advisor.collect.journal import Options


def collector_options(
    rulebook: Rulebook,
    counters: bool = True,
    source: bool = True,
    kernels: tuple[str, ...] = (),
    regions: tuple[str, ...] = (),
    budget_s: float = DEFAULT_BUDGET_S,
) -> "Options":
    from advisor.collect.journal import Options
    from advisor.collect.launchers import has_other_ranks
    from advisor.collect.runner import usable_cupti

    if not budget_s > 0:
        raise AdvisorError(f"The budget is {budget_s:g} s. Give a positive one, or switch counters off.")
    known = knowledge().kernel_families
    return Options(
        cupti=usable_cupti(),
        hardware=wanted(rulebook, "cupti"),
        per_instruction=wanted(rulebook, "sass"),
        never_replay="|".join(library.pattern.pattern for library in knowledge().libraries if library.communicates),
        counters=counters,
        source=source,
        kernels=kernels,
        regions=regions,
        budget_s=budget_s,
        never_sample="|".join(library.pattern.pattern for library in knowledge().libraries),
        generated_files=knowledge().python_packages.generated.pattern,
        has_other_ranks=has_other_ranks(),
        setting_up="|".join(known.families[family].pattern for family in ("random", "copy")),
        autotuning=known.traits["autotuning"].pattern,
    )
