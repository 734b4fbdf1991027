"""Nomic in a git repository. Programs use `gitnomic.api`; the rest is internal."""

from gitnomic import compat

__version__ = "0.2.0"

compat.switch_on()
