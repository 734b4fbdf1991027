import pytest

from gitnomic.formats.headings import NearMiss, read_heading
from gitnomic.formats.proposalfile import read_draft
from gitnomic.model.problem import errors


def read(text):
    return read_draft(text, "p.md", {})


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ('Replace "a b" with "C" in 2', "REPLACE “a  b” WITH “C” IN 2."),
        ('Replace "a" with "b" everywhere', '**replace "a" with "b", everywhere**'),
        ("Retitle 2 as Cats as Pets", "Retitle 2 as “Cats as Pets”."),
        ("Retitle 2 as Cats, if it exists", "Retitle 2 as Cats if it exists."),
        ("Renumber 2 as 7", 'renumber 2 as "7".'),
        ('Move "Pets" to "Annex"', "Move “Pets” to the book “Annex”."),
        ('Repeal book "Annex"', "Repeal the book “Annex”."),
    ],
)
def test_a_heading_as_people_type_it_is_the_same_change(clean, typed):
    (one, problems), (other, more) = read(f"## {clean}"), read(f"## {typed}")
    assert problems + more == []
    assert one.digest == other.digest


@pytest.mark.parametrize(
    ("heading", "usage"),
    [
        ("Replace player with miner everywhere", 'Replace "X" with "Y"'),
        ("Replace player with miner in M-1", 'Replace "X" with "Y"'),
        ("Replace 'player' with 'miner' everywhere", 'Replace "X" with "Y"'),
        ('Replace "player" with "miner"', 'Replace "X" with "Y"'),
        ('Replace "player" by "miner" in 2', 'Replace "X" with "Y"'),
        ('Replace "player" with "miner" in 2, section A', 'Replace "X" with "Y"'),
        ('Replace all "player" with "miner"', 'Replace "X" with "Y"'),
        ('Repalce "player" with "miner" everywhere', 'Replace "X" with "Y"'),
        ('Change "player" to "miner" everywhere', 'Replace "X" with "Y"'),
        ('Rename "player" to "miner" everywhere', 'Replace "X" with "Y"'),
        ('Replace "player" with "" everywhere', "Amend"),
        ('Replace "player" with "`x`" everywhere', "Amend"),
        ("Replace rule 2", "Amend RULE"),
        ("Rename 2 to Cats", "Retitle RULE as"),
        ('Rename "Pets" as "Cats"', "Retitle RULE as"),
        ("Retitle 2 to Cats", "Retitle RULE as"),
        ('Retitle House Pets as "Cats"', "Retitle RULE as"),
        ('Retitle 2 as ""', "Retitle RULE as"),
        ("Rename rule 2 as 7", "Renumber RULE as"),
        ("Renumber 2 to 7", "Renumber RULE as"),
        ("Move Pets to annex", "Move RULE to"),
        ("Move 2 to annex", "Move RULE to"),
        ('Move House Pets to "annex"', "Move RULE to"),
        ("Repeal book annex", "Repeal book"),
        ('Delete book "annex"', "Repeal book"),
        ('Repeal book ""', "Repeal book"),
    ],
)
def test_a_near_miss_gets_the_form_that_was_meant(heading, usage):
    with pytest.raises(NearMiss) as miss:
        read_heading(heading)
    assert usage in miss.value.args[1]


@pytest.mark.parametrize(
    "heading",
    [
        "Move to adjourn",
        "Moving on",
        "Replace the tax with something kinder",
        "Rename the game",
        "Renumbering 2 to 7",
        "Retitle later",
        "The book of pets",
    ],
)
def test_everyday_headings_are_comment(heading):
    assert read_heading(heading) is None


def test_a_wide_change_at_the_wrong_level_is_not_taken_for_a_rules_text():
    _, [problem] = read('## Enact A\nWords.\n### Replace "a" with "b" everywhere')
    assert (problem.line, problem.warning) == (3, False)


@pytest.mark.parametrize(
    ("heading", "meant"),
    [
        ("Set M-1 lead to 3", "Set M-1 lead = 3"),
        ("Change M-1 lead = 3", "Set M-1 lead = 3"),
        ("Set the lead of rule M-1 to 3", "Set M-1 lead = 3"),
        ("Remove rule 5", "Repeal 5"),
        ("Repeal of Rule 5", "Repeal 5"),
        ("Repeal M-1, paragraph 2", "Remove M-1, paragraph 2"),
        ("Delete the last sentence of 12", "Remove 12, the last sentence"),
        ("Amendment to M-1", "Amend M-1"),
        ("Amend M-1 code", "Amend M-1, code"),
        ("Amend the Coins rule", 'Amend "Coins"'),
        ("Amend 7 to read", "Amend 7"),
        ("Addition to M-1", "Add to M-1"),
        ("Add Coins", "Enact Coins"),
        ("Create Tea", "Enact Tea"),
        ("Enactment of Tea", "Enact Tea"),
        ("Transmutation of I-1", "Transmute I-1"),
    ],
)
def test_a_heading_that_begins_like_a_change_is_told_what_to_write(heading, meant):
    _, problems = read_draft(f"## {heading}\n\nText.\n", "p.md", {})
    assert f"`{meant}`" in errors(problems)[0].hint


def test_one_that_was_comment_still_is_and_only_warns():
    draft, problems = read_draft("## Create Tea\n\nTea.\n\n## Repeal 1\n", "p.md", {})
    assert (len(draft.changes), [(p.line, p.warning) for p in problems]) == (1, [(1, True)])
