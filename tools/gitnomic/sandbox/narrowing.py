"""Sending a hook only the fields that it names.

A proposal lists every voter and vote. A hook that reads just `p.deadline` is quicker without them,
and its answer can be remembered from one vote to the next. Wherever the text leaves any doubt, the
hook gets the whole value. That is settled by the text alone, so every machine sends the same.
"""

import re
from collections.abc import Sequence

from gitnomic.model.values import Json
from gitnomic.sandbox.crossing import Part

# Each parameter that is used only to reach fields, if at all: its place, and their names.
Fields = tuple[tuple[int, tuple[str, ...]], ...]

_LISTING = re.compile(r"(?m)^hooks__\(.*")
_NEXT_DEF = re.compile(r"(?m)^def ")
# Inside a text of several lines, a `def` would not end the function.
_RUNS_ON = re.compile(r"""\"\"\"|'''|\\\r?\n""")


def fields_read(source: str, hook: str) -> Fields:
    """What the function of that name can see of its arguments, in a rule's assembled code."""
    code = _LISTING.sub("", source)
    found = re.search(rf"(?m)^def +{re.escape(hook)} *\(([\w ,]*)\):", code)
    # Code that names the hook again, or the sandbox's own parts, could put another in its place.
    if not found or code.count(hook) > 1 or "__" in code:
        return ()
    following = _NEXT_DEF.search(code, found.end())
    body = code[found.end() : following.start() if following else None]
    body = code[found.end() :] if _RUNS_ON.search(body) else body
    parameters = found[1].replace(",", " ").split()
    uses = (re.findall(rf"\b{name}\b(?:\.(\w+))?", body, re.ASCII) for name in parameters)
    return tuple((place, tuple(sorted(set(used)))) for place, used in enumerate(uses) if all(used))


def narrowed(args: Sequence[Json], fields: Fields) -> list[Json]:
    sent = list(args)
    for place, names in fields:
        if place < len(sent):
            sent[place] = _part(sent[place], names) if names else None
    return sent


def _part(whole: Json, names: tuple[str, ...]) -> Json:
    try:
        # A rule's own struct may hold maps in any order, which a `Part` would not keep.
        if (kind := whole["struct__"]) == "own":
            return whole
        # Only a proposal that has its changes is unpacked as one.
        part = Part(struct__=kind if "changes" in names else "own")
        for name in names:
            part[name] = whole[name]
    except (KeyError, TypeError):
        # It is no struct, or lacks a field. The error for that suggests one that it has.
        return whole
    return part
