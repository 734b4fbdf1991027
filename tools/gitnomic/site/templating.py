"""Jinja, without some general work that slows every page and that these templates never need."""

from collections.abc import Callable, MutableMapping
from typing import Any

from jinja2 import Environment, Template
from jinja2.runtime import Context
from markupsafe import Markup, escape


class _PlainCalls(Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """Jinja would look at each call for `pass_context` and its like. Filters still get that."""
        if named:
            named.pop("_loop_vars", None)
            named.pop("_block_vars", None)
        return function(*args, **named)


def _escaped(value: object) -> str:
    """Most of what is printed is HTML already, or a number. `escape` would make a copy of it."""
    if type(value) is Markup:
        return value
    return str(value) if type(value) is int else escape(value)


class _FewerCopies(Template):
    @classmethod
    def from_code(cls, *args: Any, **named: Any) -> Template:
        template = super().from_code(*args, **named)
        template.root_render_func.__globals__["escape"] = _escaped
        return template


class Templates(Environment):
    """Its globals must all be set before a template is loaded."""

    context_class = _PlainCalls
    template_class = _FewerCopies

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Each drawing copies these, which takes many times longer from Jinja's chain of maps."""
        return {**self.globals, **(d or {})}
