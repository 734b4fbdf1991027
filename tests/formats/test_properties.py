"""Seeded properties of the parsers and of the files that the engine writes."""

import pickle
import signal
from contextlib import contextmanager, suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitnomic.formats import frontmatter, parts, usage
from gitnomic.formats.commands import comment_lines
from gitnomic.formats.proposalfile import read_draft
from gitnomic.formats.redline import redline
from gitnomic.formats.rewrite import restated, rewritten
from gitnomic.formats.rulefile import compose, parse_rule, read_rule
from gitnomic.formats.settings import read_config
from gitnomic.formats.text import clean, decode
from gitnomic.formats.transcript import read_transcript
from gitnomic.model import effects, game, inputs, proposal, record, rule, values
from gitnomic.model.problem import Invalid
from gitnomic.model.rule import Code

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

PIECES = [
    *["---\n", "\n", "\n\n", " ", "\t", "# ", "## ", "### ", "> ", "- ", "1. ", "```", "~~~"],
    *["starlark", "yaml", "title: ", "settings:\n  a: ", "mutable: ", "books: ", "needs: "],
    *["Enact ", "Amend 1", "Add to 1", "Remove 1", "Set 1 a = ", "Once", "Include library:x"],
    *[
        'Replace "a" with "',
        '" in 1',
        '" everywhere',
        "Retitle 1 as ",
        "Move 1 to ",
        "Repeal book ",
    ],
    *[", section ", ", paragraph ", "last 2 ", "sentence", ", code", " containing ", "A.", "A.1 "],
    *['"', "'", "“", "[", "]", "{", "}", "{{ a }}", ":", "&a ", "*a", "!!", "? ", "|", "%", "\\"],
    *["0", "1.5", "1e9", "0x", "null", "2026-13-45", "<<: ", "=", "==", "expect ", "ann: /x", "é"],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join).map(clean)
scalars = st.none() | st.booleans() | st.integers() | st.text(max_size=8).map(clean)
keys = st.text("abc.", min_size=1, max_size=2)
trees = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(keys, inner), max_leaves=5
)
SUBJECT = parse_rule("---\nsettings: {a: 1}\n---\nA. One. Two.\n\nA.1 Three.\n", "main", "1")


def read_every_way(text):
    read_rule(text, "main", "1")
    comment_lines(text)
    parts.sections(text)
    parts.sentences(text)
    parts.read_part(text[:500])
    for change in read_draft(text, "p.md", {})[0].changes:
        if change.kind in ("amend", "add", "remove", "set", "replace", "retitle"):
            with suppress(Invalid):
                read_rule(rewritten(SUBJECT, change), "main", "1")
    with suppress(Invalid):
        read_transcript(text, "t.txt")
    with suppress(Invalid):
        read_config(text[:65536])
    with suppress(ValueError):
        usage.read_usage(text)


@seeded
@given(texts)
@pytest.mark.sweep
def test_no_text_crashes_a_parser(text):
    for wrapped in (
        text,
        f"---\n{text}\n---\nWords.",
        f"## {text}",
        f"## Amend 1\n```yaml\n{text}\n```",
    ):
        read_every_way(wrapped)


@seeded
@given(st.binary(max_size=40))
def test_any_bytes_decode_to_clean_text_or_are_refused(data):
    with suppress(Invalid):
        text = decode(data, "file")
        assert decode(text.encode(), "file") == text


@contextmanager
def cpu_cap(seconds):
    """A hang fails the test. The cap is far above any honest run, so this times nothing."""

    def give_up(*_):
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


@pytest.mark.parametrize(
    "piece",
    [" ", "\n", " \n", "[", "{{ ", "> ", "- ", "`", "*", "#", ".", "A.", "1.", '"', "a", "- a\n"],
)
@pytest.mark.sweep
def test_no_long_run_of_one_thing_hangs_a_parser(piece):
    run = piece * (20_000 // len(piece) ** 2)
    with cpu_cap(30):
        for text in (f"{run}x", f"x{run}x", f"---\nx: {run}x\n---\n", f"## Amend 1\nx{run}x"):
            read_every_way(text)
        redline(run, run + "x")


@seeded
@given(
    st.text(min_size=1, max_size=20).map(clean).map(str.split).map(" ".join).filter(bool),
    st.dictionaries(
        st.sampled_from(["a", "b", "no"]), trees.filter(lambda v: v is not None), max_size=3
    ),
    st.text("ab`~ \n=", max_size=20).map(lambda code: code.rstrip() + "\n"),
)
@pytest.mark.sweep
def test_a_rule_file_survives_writing_and_reading(title, chosen, code):
    yaml = frontmatter.updated("", {"title": title, "settings": chosen})
    first = parse_rule(compose(yaml, "Words.", (Code(code, 0, "x"),)), "main", "1")
    assert (first.title, first.settings, first.code[0].text) == (title, chosen, code)
    again = parse_rule(restated(first, {"mutable": False}, first.prose, first.code), "main", "1")
    assert (again.title, again.settings, again.code[0].text) == (title, chosen, code)


@seeded
@given(texts, texts)
def test_a_redline_holds_both_texts(old, new):
    pieces = redline(old, new)
    assert "".join(text for kind, text in pieces if kind != "removed") == new
    assert "".join(text for kind, text in pieces if kind != "added").split() == old.split()


@seeded
@given(st.dictionaries(keys, trees, max_size=3), st.lists(keys, min_size=1, max_size=3), trees)
def test_writing_a_path_leaves_the_old_tree_alone(tree, path, value):
    before = values.show(tree)
    with suppress(values.BadValue):
        assert values.get(values.put(tree, path, value), path) == value
    assert values.show(tree) == before


def test_a_value_is_written_the_same_wherever_its_words_came_from():
    modules = (effects, game, inputs, proposal, record, rule)
    kinds = {k for m in modules for k in vars(m).values() if hasattr(k, "__struct_fields__")}
    for kind in kinds - {msgspec.Struct}:
        fields = msgspec.structs.fields(kind)
        value = kind(**{field.name: None for field in fields if field.required})
        assert msgspec.json.encode(pickle.loads(pickle.dumps(value))) == msgspec.json.encode(value)
