"""Notices that JAX turns to the GPU. Many libraries import it only in passing."""

import sys
from collections.abc import Callable
from contextlib import ExitStack

from advisor.collect.hooks.imports import stop_waiting, when_imported

# JAX imports one of these just before it makes its context.
_PLUGINS = ("jax_plugins.xla_cuda12", "jax_plugins.xla_cuda13")


def uses_the_gpu() -> bool:
    return any(plugin in sys.modules for plugin in _PLUGINS)


def before_its_context(cleanup: ExitStack, action: Callable[[object], None]) -> None:
    """At once, if it has one already."""
    for plugin in _PLUGINS:
        when_imported(plugin, action)
        cleanup.callback(stop_waiting, plugin, action)
