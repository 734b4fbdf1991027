"""Jinja, without two features that the templates do not use and that slow every page."""

from collections.abc import Callable, MutableMapping
from typing import Any

from jinja2 import Environment
from jinja2.runtime import Context


class _PlainCalls(Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """Jinja would look at each call for `pass_context` and its like. Filters still get that."""
        if named:
            named.pop("_loop_vars", None)
            named.pop("_block_vars", None)
        return function(*args, **named)


class Templates(Environment):
    """Its globals must all be set before a template is loaded."""

    context_class = _PlainCalls

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each drawing copies these, which takes many times longer from Jinja's chain of maps."""
        return {**self.globals, **(d or {})}
