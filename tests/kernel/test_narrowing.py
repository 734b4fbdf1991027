"""A hook that is sent only the fields that it names cannot tell."""

import textwrap

import pytest

from gitnomic.model.rule import Code
from gitnomic.sandbox import runtime
from gitnomic.sandbox.program import ScriptError
from gitnomic.sandbox.runtime import Sandbox

PROPOSAL = {
    "struct__": "proposal",
    "number": 7,
    "title": "Tea",
    "votes": {"ann": "for"},
    "changes": [{"struct__": "change", "kind": "enact"}],
}
NARROW = [
    "def answer_x(p, n):\n    return p.title",
    "def answer_x(p, n): return [p.votes['ann'], n]",
    "def answer_x(p, n):\n    return [c.kind for c in p.changes]",
    "def answer_x(p, n):\n    return str(p.changes)",
    "def answer_x(p, n):\n    return (lambda: p.number)()",
    "def answer_x(p, n):\n    return 1\n\ndef other(p):\n    return str(p)",
    "def answer_x(p, n):\n    return p.titel",
    "def answer_x(p, n):\n    return [p.title, n.title]",
    "def answer_x(p):\n    return p.title",
]
WHOLE = [
    "def answer_x(p, n):\n    return [p.title, dir(p), n]",
    "def answer_x(p, n):\n    return f'{p}{n}'",
    "def answer_x(p, n):\n    return [p .number, n]",
    "def answer_x(p, n):\n    return [p.struct__, p.number]",
    "def answer_x(p, n = 1):\n    return p.title",
    "def answer_x(*all):\n    return all[0].title",
    "def title(q):\n    return q.title\n\ndef answer_x(p, n):\n    return [title(p), n]",
    'def answer_x(p, n):\n    text = """\ndef y():\n"""\n    return [str(p), n]',
    'def answer_x(p, n):\n    text = "a\\\ndef y():"\n    return [str(p), n]',
    "def answer_x(p, n):\n    return [\nstr(p), n]",
    "def answer_x(p, n):\n    return 1\n\nanswer_x = lambda p, n: p.title",
]


def called(source, given=PROPOSAL):
    sandbox = Sandbox()
    program = sandbox.load((Code(textwrap.dedent(source), 1),), {})
    [entry] = program.entries
    try:
        return sandbox.call(program, entry, [given, 3], None), entry.fields
    except ScriptError as error:
        return (str(error), error.line), entry.fields


@pytest.mark.parametrize("source", NARROW + WHOLE)
def test_it_answers_as_it_would_with_the_whole(source, monkeypatch):
    result, fields = called(source)
    assert bool(fields) == (source in NARROW)
    monkeypatch.setattr(runtime, "fields_read", lambda source, hook: ())
    assert called(source) == (result, ())


def test_a_small_struct_of_a_rules_own_keeps_the_order_of_its_maps():
    given = {"struct__": "own", "prizes": {"z": 1, "a": 2}}
    assert called("def answer_x(s, n):\n    return list(s.prizes)", given)[0] == ["z", "a"]
