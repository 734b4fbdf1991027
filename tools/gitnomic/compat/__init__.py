"""Keeps the Python names of release 0.1.0 importable from their old paths. `paths` lists them.

Nothing old is imported until a program asks for it.
"""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from gitnomic.compat import paths

_ROOT = "gitnomic."


def switch_on() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        old = name.removeprefix(_ROOT) if name.startswith(_ROOT) else ""
        if old in paths.MODULES:
            return ModuleSpec(name, _Rebuilding(name, paths.__file__))
        spec = PathFinder.find_spec(name, path) if old in paths.NAMES else None
        if spec and spec.origin:
            spec.loader = _Extending(name, spec.origin)
        return spec


class _Rebuilding(SourceFileLoader):
    """Makes a module that is gone."""

    def exec_module(self, module: ModuleType) -> None:
        old = self.name.removeprefix(_ROOT)
        for new in paths.MODULES[old].split():
            members = vars(import_module(_ROOT + new)).items()
            vars(module).update({n: _as_released(old, v) for n, v in members if n[0] != "_"})
        vars(module).update({name: _moved(old, name) for name in paths.NAMES.get(old, ())})


class _Extending(SourceFileLoader):
    """Loads a module that is still there, and has lost some names."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved, self.name.removeprefix(_ROOT))


def _moved(old: str, name: str) -> object:
    if name not in paths.NAMES[old]:
        raise AttributeError(f"module {_ROOT + old!r} has no attribute {name!r}")
    module, _, renamed = paths.NAMES[old][name].partition(":")
    return _as_released(old, getattr(import_module(_ROOT + module), renamed or name))


def _as_released(old: str, value: object) -> object:
    from gitnomic.compat.keywords import with_old_keywords

    return with_old_keywords(value, paths.keywords(old))
