"""Lists the public names of whichever gitnomic is on the path: `python surface.py > names.json`."""

import ast
import dataclasses
import importlib
import inspect
import json
import pkgutil
from pathlib import Path

import msgspec


def parameters(function):
    """Each as `name`, with `*` before it if it is keyword-only and `=` after it if optional."""
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        marks.get(p.kind.name, "") + p.name + ("" if p.default is p.empty else "=") for p in found
    ]


def members(kind):
    """What a class and its instances offer, with the parameters of each method."""
    own = [base for base in kind.__mro__ if base.__module__.startswith("gitnomic")]
    names = {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}
    for base in own:
        names |= _assigned(base)
    found = {name: getattr(kind, name, None) for name in sorted(names) if name[0] != "_"}
    return {name: parameters(v) if inspect.isroutine(v) else None for name, v in found.items()}


def _assigned(kind):
    if issubclass(kind, msgspec.Struct | tuple):
        return set()
    return {
        node.attr
        for node in ast.walk(ast.parse(inspect.getsource(kind)))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if getattr(node.value, "id", "") == "self"
    }


def describe(value):
    if not getattr(value, "__module__", "").startswith("gitnomic"):
        return {}
    if inspect.isclass(value):
        is_made = dataclasses.is_dataclass(value) or not getattr(value, "_is_protocol", False)
        return {"call": parameters(value) if is_made else None, "members": members(value)}
    return {"call": parameters(value)} if inspect.isroutine(value) else {}


def _defined(module):
    for node in ast.parse(Path(module.__file__).read_text()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            yield from (n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))


def surface():
    package = importlib.import_module("gitnomic")
    found = {}
    for info in pkgutil.walk_packages(package.__path__, "gitnomic."):
        module = importlib.import_module(info.name)
        names = [name for name in _defined(module) if name[0] != "_"]
        found[info.name] = {name: describe(getattr(module, name)) for name in names}
    return found


if __name__ == "__main__":
    rows = (f"{json.dumps(module)}: {json.dumps(names)}" for module, names in surface().items())
    print("{\n" + ",\n".join(rows) + "\n}")
