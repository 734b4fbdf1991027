import json
import textwrap

import pytest

from tests.kernel.conftest import bare as bare

COINS = """\
## Enact Coins

```yaml
settings:
  purse: 5
```

Each player starts with {{ purse }} coins.

```example A tip
ann: /tip @bob 2
expect players.bob.coins == 7
! ann: /tip bob 4
```

```starlark
coins = stat("coins")

def on_begin():
    for player in players():
        on_join(player)

def on_join(player):
    coins.start(player, settings.purse)

def tip(player, to, amount):
    print("tipping", [to], amount)
    coins.pay(player, amount)
    coins.add(to, amount)

action("/tip <to:player> <amount:count>", tip)
```
"""


def enact(code, title="New", example=""):
    """Its code starts on line 6."""
    shown = f"\n````example\n{textwrap.dedent(example).strip()}\n````\n" if example else ""
    return (
        f"## Enact {title}\n\nWords.\n\n```starlark\n{textwrap.dedent(code).strip()}\n```\n{shown}"
    )


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


@pytest.fixture
def saved(tmp_path):
    def save(text, name="p.md"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


@pytest.fixture
def checked(saved):
    """What `check --json` says of a proposal."""

    def check(game, text, *options):
        result = game.cli("check", saved(text), "--json", *options)
        found = json.loads(result.stdout)
        assert result.exit_code == (0 if found["ok"] else 1)
        return found

    return check
