"""Functions whose parameters have been renamed."""

import functools
import inspect
from collections.abc import Mapping


def with_old_keywords(value: object, old_names: Mapping[str, str]) -> object:
    """`value` as it is, unless it is a function with a parameter that had another name."""
    if not inspect.isfunction(value):
        return value
    signature = inspect.signature(value)
    new_names = {old_names[name]: name for name in signature.parameters if name in old_names}
    if not new_names:
        return value

    @functools.wraps(value)
    def released(*args: object, **kwargs: object) -> object:
        return value(*args, **{new_names.get(name, name): given for name, given in kwargs.items()})

    renamed = [p.replace(name=old_names.get(p.name, p.name)) for p in signature.parameters.values()]
    vars(released)["__signature__"] = signature.replace(parameters=renamed)
    return released
