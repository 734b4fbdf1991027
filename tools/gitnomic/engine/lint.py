"""Warnings about code that loads but would not do what its author meant."""

import re
from collections.abc import Iterator

from gitnomic.engine.books import Rules
from gitnomic.engine.index import Hook, raised_by_rules
from gitnomic.formats.standings import ranking_of
from gitnomic.model.keeping import declared_stats
from gitnomic.model.problem import closest
from gitnomic.model.rule import LATER_HOOKS, Rule

# The arguments that the kernel gives each hook that it calls.
KERNEL_HOOKS = {
    **LATER_HOOKS,
    "on_begin": "",
    "on_amended": "",
    "on_settled": "",
    "on_start": "options",
    "on_join": "player",
    "on_leave": "player",
    "on_activity": "player",
    "on_act": "player, text",
    "on_proposed": "p",
    "on_revised": "p",
    "on_voted": "p, player, choice",
    "on_adopted": "p",
    "on_rejected": "p",
    "on_closed": "p",
    "guard_start": "options",
    "guard_join": "player",
    "guard_act": "player, text",
    "guard_action": "player, name",
    "guard_proposal": "p",
    "guard_change": "change, p",
    "guard_vote": "p, player, choice",
    "guard_withdraw": "p",
    "answer_voters": "p",
    "answer_weight": "player, number",
    "answer_deadline": "p",
    "answer_outcome": "p",
    "answer_proposal_number": "usual",
    "answer_rule_id": "change, p, usual",
    "answer_may_adjust": "player, path",
    "answer_duties": "player",
    "adjust_tally": "tally, p",
    "adjust_gain": "amount, player, name",
}
_PREFIXES = {
    "emit": "on",
    "set_timer": "on",
    "ask": "answer",
    "adjusted": "adjust",
    "check": "guard",
}
_CALL = re.compile(rf"""\b({"|".join(_PREFIXES)})\(\s*["'](\w+)["']\s*[,)]""")
_MOST_TIMERS = 50


def doubts(hooks: list[Hook], rules: Rules) -> Iterator[tuple[int, str, str]]:
    """The line, message and hint of each doubt about one rule's hooks."""
    for hook in [hook for hook in hooks if hook.entry.kind != "casting"]:
        name, line = hook.entry.name, hook.program.line_of(hook.entry)
        given = KERNEL_HOOKS.get(name) if hook.entry.kind == "hook" else None
        if hook.signature:
            first = "p, player" if hook.entry.kind == "choice" else "player"
            given = ", ".join([first, *(s.name for s in hook.signature.slots if s.name)])
        elif name in LATER_HOOKS and raised_by_rules(name, rules):
            continue
        written = hook.program.definition(hook.entry)
        if given is not None and written and written[1] != _count(given):
            message = f"`{written[0]}` would fail whenever it is called"
            yield line, message, f"Write `def {written[0]}({given}):`."
        elif given is None and hook.entry.kind == "hook" and not _is_named(name, rules):
            # A rule may well wait for an event of one not yet enacted, so only a near miss warns.
            meant = closest(name, [*KERNEL_HOOKS, *_raised(rules)], 0.85)
            if meant:
                yield line, f"nothing calls `{name}`", f"Did you mean `{meant}`?"
    if hooks:
        yield from _unheard(hooks[0].program.source, rules)


def unkept_standings(rule: Rule, rules: Rules) -> Iterator[tuple[str, str]]:
    """The message and hint for each name in its `standings` that looks like a slip for another."""
    ranking = ranking_of(rule)
    kept = declared_stats(rules.values() if ranking else ())
    for name in ranking.names if ranking else ():
        if name.casefold().replace(" ", "_") not in kept and (meant := closest(name, kept, 0.8)):
            yield f"`standings` names `{name}`, which no rule keeps", f"Did you mean `{meant}`?"


def _raised(rules: Rules) -> list[str]:
    """The hooks that the rules call for among themselves."""
    texts = (code.text for rule in rules.values() for code in rule.code)
    return [f"{_PREFIXES[call]}_{name}" for text in texts for call, name in _CALL.findall(text)]


def _unheard(source: str, rules: Rules) -> Iterator[tuple[int, str, str]]:
    """Timers that call nothing. One whose time is read may be no more than a clock."""
    timers = {
        found[2]: found.start() for found in _CALL.finditer(source) if found[1] == "set_timer"
    }
    every = "\n".join(code.text for rule in rules.values() for code in rule.code) if timers else ""
    for name, start in list(timers.items())[:_MOST_TIMERS]:
        if not re.search(rf"""(?m)^def +on_{name} *\(|timer_due\(\s*["']{name}["']""", every):
            bare = name.removeprefix("on_")
            hint = f'A timer named "{bare}" calls `def on_{bare}():`.'
            yield source.count("\n", 0, start) + 1, f'no rule hears the timer "{name}"', hint


def _count(parameters: str) -> int:
    return len(parameters.replace(",", " ").split())


def _is_named(hook: str, rules: Rules) -> bool:
    quoted = re.compile(rf"""["'/]{re.escape(hook.partition("_")[2])}\b""")
    return any(quoted.search(code.text) for rule in rules.values() for code in rule.code)
