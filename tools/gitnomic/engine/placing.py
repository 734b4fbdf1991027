"""The book and the id that a change gives a rule."""

import re

from msgspec.structs import replace

from gitnomic.engine import books, script_values
from gitnomic.engine.books import Rules
from gitnomic.engine.run import Run
from gitnomic.formats.rewrite import invalid
from gitnomic.formats.rulefile import ID
from gitnomic.model.proposal import Change, Proposal
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json, folded


def default_book(run: Run, proposal: Proposal, change: Change) -> str:
    """The book that the rules name for an Enact that names none, if they do."""
    if proposal.draft.emergency or not run.offers("answer_default_book"):
        return ""

    def accept(answer: Json) -> str:
        if not (isinstance(answer, str) and books.can_name(run.game.rules, answer)):
            raise ValueError(f"{answer!r:.60} cannot be a book's name")
        return answer

    asked = script_values.of_change(run.game, change), script_values.of_proposal(run.game, proposal)
    return run.ask("default_book", *asked, accept=accept)[0] or ""


def book_for(run: Run, rules: Rules, change: Change, name: str) -> str:
    book = books.book_named(rules, name)
    if taken := books.in_the_way((run.game.rules, rules), book):
        message = f"a book cannot be called {book}, since {taken}"
        raise invalid(change, message, "Give the book another name.")
    return book


def numbered(
    run: Run, proposal: Proposal, rules: Rules, change: Change, usual: str, own: str | None = None
) -> str:
    """The id that the rules give, if it is free or is the rule's `own`; otherwise `usual`."""
    answer, _ = _ask_id(run, proposal, change, usual)
    book = change.value if change.kind == "move" else change.book
    return answer if answer and (answer == own or books.is_free(rules, book, answer)) else usual


def renumbered(run: Run, proposal: Proposal, rules: Rules, change: Change, rule: Rule) -> Rule:
    wish = re.sub(rf"(?i)^(rule )?#?({re.escape(rule.book)}/)?", "", change.value)
    if not ID.fullmatch(wish):
        usage = "An id is up to 60 letters, digits, dots and dashes, such as 12 or M-3a."
        hint = 'To change its book, write `Move RULE to "BOOK"`.' if "/" in wish else usage
        raise invalid(change, f"`{wish}` cannot be the id of rule {rule.ref}", hint)
    if not books.is_free(rules, rule.book, wish):
        place = (rule.book, folded(wish))
        holder = next((r for r in rules.values() if (r.book, folded(r.id)) == place), None)
        if holder is None:
            raise invalid(change, f"a rule's file cannot be called {wish}.md", "Choose another id.")
        first = "" if holder is rule else ", or first renumber or repeal that rule"
        message = f"there is already a rule {holder.ref}"
        raise invalid(change, message, f"Choose another id{first}.")
    answer, by = _ask_id(run, proposal, change, wish)
    if by and answer != wish:
        message = f"rule {by.ref} would number this rule {answer}, and not {wish}"
        raise invalid(change, message, f"Change rule {by.ref} first, in a proposal of its own.")
    return replace(rule, id=wish)


def moved(run: Run, proposal: Proposal, rules: Rules, change: Change, rule: Rule) -> Rule:
    """It keeps its id if that is free in its new book."""
    if not books.can_name(rules, change.value):
        hint = "Give it a name with letters from A to Z or digits, and no slash."
        raise invalid(change, f"a book cannot be called {change.value}", hint)
    book = book_for(run, rules, change, change.value)
    if book == rule.book:
        message = f"rule {rule.ref} is already in that book"
        raise invalid(change, message, "Name another book, or leave this change out.")
    is_free = books.is_free(rules, book, rule.id)
    usual = rule.id if is_free else books.next_id(rules, book, rule.mutable, run.game.rules)
    rule_id = numbered(run, proposal, rules, replace(change, value=book), usual)
    return replace(rule, book=book, id=rule_id)


def _ask_id(
    run: Run, proposal: Proposal, change: Change, usual: str
) -> tuple[str, Rule] | tuple[None, None]:
    if proposal.draft.emergency or not run.hooks("answer_rule_id"):
        return None, None

    def accept(answer: Json) -> str:
        if isinstance(answer, bool) or not ID.fullmatch(str(answer)):
            raise ValueError(f"{answer!r:.60} cannot be a rule's id")
        return str(answer)

    game = run.game
    seen, each = script_values.of_proposal(game, proposal), proposal.draft.each_change
    if any(other.kind == "move" for other in each):
        seen["changes"] = [script_values.of_arrival(game, other) for other in each]
    return run.ask("rule_id", script_values.of_arrival(game, change), seen, usual, accept=accept)
