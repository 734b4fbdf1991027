"""Every public name of release 0.1.0, against the list that `surface.py` recorded from it."""

import importlib
import json

import pytest

from tests.compat.surface import describe
from tests.support.recorded import FORMAT_1

RELEASED = json.loads((FORMAT_1 / "names.json").read_text())


def takes(now, then):
    """Whether every call that fitted the parameters `then` fits those `now`."""
    if then is None:
        return True
    if now is None:
        return False
    placed = [name for name in then if not name.startswith("*")]
    bare = [name.strip("*=") for name in now]
    return (
        [name.rstrip("=") for name in now[: len(placed)]] == [n.rstrip("=") for n in placed]
        and all(name.strip("*=") in bare for name in then)
        and all(name in then or name.lstrip("*") in then for name in now if _is_required(name))
    )


def _is_required(name):
    return not name.endswith("=") and not name.startswith(("...", "**"))


def breaks(module, names):
    found = importlib.import_module(module)
    for name, then in names.items():
        if not hasattr(found, name):
            yield f"{module}.{name} is gone"
            continue
        now = describe(getattr(found, name))
        if not takes(now.get("call"), then.get("call")):
            yield f"{module}.{name} took {then['call']}, and takes {now.get('call')}"
        for member, took in then.get("members", {}).items():
            if member not in now.get("members", {}):
                yield f"{module}.{name}.{member} is gone"
            elif not takes(now["members"][member], took):
                yield f"{module}.{name}.{member} took {took}, and takes {now['members'][member]}"


def test_every_released_name_is_at_its_old_path_and_takes_its_old_arguments():
    assert [text for module, names in RELEASED.items() for text in breaks(module, names)] == []


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "c="], True),
        (["a=", "b="], True),
        (["a", "b"], False),
        (["a", "c="], False),
        (["a", "*b="], False),
        (["a", "b=", "*c"], False),
        (["a"], False),
    ],
)
def test_the_check_knows_a_break_from_an_addition(now, fits):
    assert takes(now, ["a", "b="]) == fits
