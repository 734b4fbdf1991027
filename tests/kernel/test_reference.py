"""The examples in docs/rule-code.md, run as they stand, and all that docs/script-api.md lists."""

import re

import pytest

from gitnomic.engine.lint import KERNEL_HOOKS
from gitnomic.formats.markdown import blocks
from gitnomic.store.shipped import PACKAGE
from tests.support.games import CHECKOUT, rule

PAGE = (CHECKOUT / "docs" / "script-api.md").read_text()
GUIDE = (CHECKOUT / "docs" / "rule-code.md").read_text()
FENCES = [block for block in blocks(GUIDE) if block.language in ("markdown", "transcript")]
EXAMPLES = list(zip(FENCES[::2], FENCES[1::2], strict=True))


@pytest.mark.parametrize(("example", "transcript"), EXAMPLES, ids=lambda block: block.start)
def test_each_example_does_what_its_transcript_says(new_game, tmp_path, example, transcript):
    assert (example.language, transcript.language) == ("markdown", "transcript")
    table = new_game(rules={"M-8": example.text}, start="/start order=ann,bob,cy")
    (tmp_path / "example.md").write_text("## Enact Courtesy\n\nSay hello.\n")
    (tmp_path / "example.txt").write_text(transcript.text)
    table.play(tmp_path / "example.txt")
    assert table.faults == []
    table.verify()


def test_the_reference_names_every_function_of_the_script_api():
    source = "".join(path.read_text() for path in (PACKAGE / "sandbox").glob("*.star"))
    names = re.findall(r"(?m)^def ([a-z]\w*[a-z])\(", source)
    assert len(names) > 40
    assert [name for name in names if f"{name}(" not in PAGE] == []


def test_the_reference_gives_every_hook_of_the_kernel_with_its_arguments():
    assert [name for name, args in KERNEL_HOOKS.items() if f"{name}({args})" not in PAGE] == []


def test_the_reference_gives_the_type_of_every_argument():
    head, _, rest = PAGE.partition("## Arguments")
    typed = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\|[^|]*", rest.split("##")[0]))))
    source = "".join(path.read_text() for path in (PACKAGE / "sandbox").glob("*.star"))
    known = {*KERNEL_HOOKS, *re.findall(r"(?m)^def ([a-z]\w*[a-z])\(", source)}
    rows = [line for line in head.split("\n") if line.startswith("|")]
    first_cells = " ".join(row.split(" | ")[0] for row in rows)
    calls = [args for name, args in re.findall(r"`(\w+)\(([^`]*)\)`", first_cells) if name in known]
    names = {re.match(r"\W*(\w*)", arg)[1] for args in calls for arg in args.split(",")}
    assert len(names) > 40
    assert names - typed - {""} == set()


def test_players_sit_down_after_on_begin_at_the_start_and_before_it_later(bare):
    code = "def on_begin():\n    shared('seen', []).append(players())"
    game = bare(rule(code))
    game.propose("ann", f"## Enact Later\n\nWords.\n\n```starlark\n{code}\n```\n")
    assert game["state.seen"] == [[], ["ann", "bob", "cy"]]
