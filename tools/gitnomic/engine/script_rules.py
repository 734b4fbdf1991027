"""The script API's calls that read a rule's text, or change a rule without a vote."""

from msgspec.structs import replace

from gitnomic.engine import amend, books, script_values
from gitnomic.engine.run import Run, refuse
from gitnomic.engine.speech import message
from gitnomic.formats import examples, terms
from gitnomic.formats.rewrite import restated
from gitnomic.formats.rulefile import parse_rule
from gitnomic.model import values
from gitnomic.model.effects import Written
from gitnomic.model.problem import Invalid
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json


def _key_of(run: Run, name: Json) -> str:
    """The key, if `name` is what `rule()` gives and not a text that names one."""
    is_rule = isinstance(name, dict) and name.get("struct__") == "rule" and run.terms.later_api
    return script_values.text(name.get("key")) if is_rule else ""


def provider(run: Run, name: Json) -> Rule | None:
    key = _key_of(run, name)
    return run.game.rules.get(key) if key else books.provider(run.game.rules, str(name))


def _named(run: Run, name: Json) -> Rule:
    if not (key := _key_of(run, name)):
        return books.find_rule(run.game.rules, script_values.text(name, "a rule's id"))
    if key not in run.game.rules:
        raise ValueError(f"rule {name.get('ref')} is not in force")
    return run.game.rules[key]


def _rewrite(run: Run, old: Rule, source: str) -> None:
    try:
        new = parse_rule(source, old.book, old.id)
    except Invalid as invalid:
        refuse(f"Rule {old.ref} would be broken: {invalid.problems[0].message}.")
    if not new.has_code_of(old):
        refuse("A correction cannot bring code into a rule.", rule=run.stack[-1].ref)
    new = replace(amend.revised(old, replace(new, key=old.key)), lagging=old.lagging)
    if problems := amend.load_problems(run.sandbox, new, []) or amend.too_new(run, new, []):
        raise ValueError(problems[0].message)
    run.sandbox.charge(len(new.source))
    run.emit(Written(new))


def correct(run: Run, name: Json, old: Json, new: Json) -> None:
    rule = _named(run, name)
    words, shown = examples.apart(rule.prose) if run.terms.examples else (rule.prose, ())
    count = words.count(script_values.text(old)) if old else 0
    if count != 1:
        reason = f'The prose of rule {rule.ref} has "{old}" {count} times; it must be once.'
        refuse(reason, rule=run.stack[-1].ref)
    prose = examples.together(words.replace(old, message(run, new)), shown)
    _rewrite(run, rule, restated(rule, {}, prose, rule.code))


def change_setting(run: Run, name: Json, setting: Json, value: Json) -> None:
    rule = _named(run, name)
    if setting not in rule.settings:
        raise ValueError(f"rule {rule.ref} has no setting {setting!r:.60}")
    front = {"settings": {setting: values.checked(value)}}
    _rewrite(run, rule, restated(rule, front, rule.prose, rule.code))


def replace_term(run: Run, old: Json, new: Json) -> int:
    """The terms are most often a player's, so what is wrong with them is no fault of the rule's."""
    old, new = (message(run, script_values.text(term, "a term")) for term in (old, new))
    changed = 0
    for rule in books.in_reading_order(run.game.rules):
        run.sandbox.charge(len(rule.source) // 8)
        try:
            source = terms.replaced(rule, old, new)
        except ValueError as error:
            refuse(f"That term cannot be used: {error}.", rule=run.stack[-1].ref)
        if source != rule.source:
            _rewrite(run, rule, source)
            changed += 1
    return changed


def text_of(run: Run, name: Json) -> str | None:
    rule = provider(run, name)
    if rule is None:
        return None
    run.sandbox.charge(len(rule.prose) // 8)
    return examples.words_of(rule)
