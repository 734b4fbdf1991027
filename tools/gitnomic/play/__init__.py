"""The use cases that every front end shares. Every move goes through a `Table`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gitnomic.play.table import Table

__all__ = ["Table"]


def __getattr__(name: str) -> object:
    """A command that only reads the game should not wait for the engine to be imported."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gitnomic.play.table import Table

    return Table
