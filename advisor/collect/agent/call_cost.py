"""Estimates what tracing adds to a driver call, from the parts of it that we can time."""

from dataclasses import dataclass

from advisor.collect import Strategy

# The whole cost, as multiples of finding the call's site and of the rest of our callback. The remainder is spent in
# CUPTI and ctypes. Those of `steps` are fitted to steps that also ran bare.
_FACTORS = {"replay": (4, 4), "steps": (1.5, 8)}


@dataclass(slots=True)
class CallCost:
    """Totals over the launches that were seen before, since a first one does more."""

    strategy: Strategy
    launches: int = 0
    site_ns: int = 0
    rest_ns: int = 0

    def since(self, earlier: "CallCost") -> "CallCost":
        launches, site_ns = self.launches - earlier.launches, self.site_ns - earlier.site_ns
        return CallCost(self.strategy, launches, site_ns, self.rest_ns - earlier.rest_ns)

    @property
    def call_ns(self) -> int:
        for_site, for_rest = _FACTORS[self.strategy]
        return round((for_site * self.site_ns + for_rest * self.rest_ns) / max(1, self.launches))
