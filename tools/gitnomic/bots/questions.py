"""Answering what only reads the game."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from gitnomic.bots import presses
from gitnomic.bots.presses import Press
from gitnomic.bots.scene import Scene
from gitnomic.bots.sorting import OWN_VERBS
from gitnomic.bots.voice import Reply
from gitnomic.bots.wording import news, standing, words
from gitnomic.bots.wording.preview import preview
from gitnomic.chat.letters import Letter, Part, block, code, line, link, quote, strong
from gitnomic.engine import books, parser, queries
from gitnomic.formats.commands import split_command
from gitnomic.model.display import TablePanel, View
from gitnomic.model.effects import Said
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Invalid, Problem, closest
from gitnomic.play import reading
from gitnomic.play.messages import Message
from gitnomic.play.showing import duties_of, views_named
from gitnomic.views import rulebook, tables

# Gives a link that signs in as the seat of that name.
SignIn = Callable[[str], str]

_OWN = (
    ("/status", "The scores, what is open, and what you must do."),
    ("/show [VIEW|PLAYER|N]", "The board and other views, a player, or proposal N."),
    ("/rules [RULE]", "All the rules as a file, to read or to edit and propose. Or one rule."),
    ("/web", "A link to the game's site."),
)
_PROPOSING = (
    "Say `!propose` with your proposal in a code block, or with a file attached. It may be the "
    "whole ruleset, edited: `!rules` gives you that. "
    "`!propose library:NAME` takes a ready-made one."
)


def answer(
    scene: Scene, root: Path, sender: Identity, question: str, sign_in: SignIn | None = None
) -> Reply:
    verb, rest = split_command(question)
    try:
        match verb:
            case "status":
                return _status(scene, sender)
            case "show":
                return _show(scene, root, rest.strip())
            case "rules":
                return _rules(scene, root, rest.strip())
            case "web":
                return _web(scene, sender, sign_in)
            case "propose":
                form = [("Open the form", Press(question))] if scene.is_live else []
                return Reply(
                    Letter(tuple(words.sentences(_PROPOSING)), presses.buttons(form)), True
                )
            case "help" if (asked := rest.lstrip("!/").casefold()) in {*OWN_VERBS} - scene.verbs:
                return Reply(Letter(_own_help(r for r in _OWN if r[0].startswith(f"/{asked}"))))
        if parser.only_reads(question):
            return _read(scene, sender, question)
        return _unknown(scene, sender, verb)
    except Invalid as invalid:
        return Reply(Letter(tuple(words.problems(invalid.problems))), is_private=True)


def _read(scene: Scene, sender: Identity, question: str) -> Reply:
    record = scene.table.say(Message(sender, question))[0].record
    if record.refusal:
        return Reply(Letter(tuple(news.refusal(record))), is_private=True)
    parts = [part for e in record.effects if isinstance(e, Said) for part in words.said(e)]
    if split_command(question) == ("help", ""):
        parts += _own_help(_OWN)
    return Reply(Letter(tuple(parts)))


def _own_help(rows: Iterable[tuple[str, str]]) -> tuple[Part, ...]:
    return tuple(words.panel(TablePanel(("Command", "What it does"), (*rows,), title="In chat")))


def _unknown(scene: Scene, sender: Identity, verb: str) -> Reply:
    if verb in scene.verbs:
        return privately([f"`/{verb}` has only just become a command. Please say that again."])
    if (meant := closest(verb, {*scene.verbs, *OWN_VERBS})) in OWN_VERBS:
        return privately([f"`/{verb}` is not a command. Did you mean `/{meant}`?"])
    return _read(scene, sender, f"/{verb}")


def privately(texts: Iterable[str]) -> Reply:
    return Reply(Letter(tuple(part for text in texts for part in words.sentences(text))), True)


def _status(scene: Scene, sender: Identity) -> Reply:
    game, actor = scene.game, scene.table.identify(sender)
    if not actor.takes_part:
        return _for_a_stranger(scene, sender)
    stage = {"lobby": "The game has not begun.", "playing": "", "ended": "The game is over."}
    won = f"Won by {' and '.join(game.winners) or 'nobody'}." if game.phase == "ended" else ""
    parts = [line(strong(scene.config.title), f" {stage[game.phase]} {won}".rstrip())]
    parts += words.panel(tables.standings(game))
    views = scene.engine.ask(queries.views, game) if game.phase == "playing" else []
    parts += (part for view in views if view.place == "home" for part in _view(view))
    parts += map(standing.heading, game.proposals.values())
    parts += (line(strong(f"Poll {n}"), ": ", poll.question) for n, poll in game.polls.items())
    owed = duties_of(scene.engine, game, actor.name)
    parts += (line(f"For {actor.name}: ", *words.spans(duty.text)) for duty in owed)
    parts.append(line(code("!help"), " lists the commands."))
    # A vote belongs under the text that it is about.
    ways = news.ways(scene, (duty for duty in owed if duty.kind not in ("vote", "poll")))
    return Reply(Letter(tuple(parts), ways))


def _for_a_stranger(scene: Scene, sender: Identity) -> Reply:
    seat = scene.seat_of(sender.id)
    if seat and seat.status in ("waiting", "removed"):
        is_out = seat.status == "removed"
        text = "You are out of this game." if is_out else "You wait for the referee to admit you."
        return Reply(Letter((line(text),)), is_private=True)
    text = (
        "You are not playing. Say `!join`, or `!join as NAME` if your name is taken. "
        "If you have a seat elsewhere, say `!link NAME`."
    )
    join = presses.buttons([("Join", Press("/join"))] if scene.is_live else [])
    return Reply(Letter(tuple(words.sentences(text)), join), is_private=True)


def _view(view: View) -> Iterator[Part]:
    yield line(strong(f"{view.title} of {view.player}" if view.player else view.title))
    yield line(f"This view fails: {view.error}" if view.error else "")
    for shown in view.panels:
        yield from words.panel(shown)


def _show(scene: Scene, root: Path, name: str) -> Reply:
    game = scene.game
    if name.isdecimal() and len(name) < 10 and not game.seat(name):
        try:
            proposal = reading.proposal_numbered(root, game, int(name))
        except Invalid:
            return privately([f"There is no proposal {name}. `/tally` lists the open ones."])
        shown = (standing.heading(proposal), *preview(scene.engine, game, proposal))
        foot = standing.of_proposal(scene, proposal, with_tally=True)
        return Reply(Letter((*shown, *foot), standing.ballots(scene, proposal)))
    parts = [part for view in views_named(scene.engine, game, name) for part in _view(view)]
    return Reply(Letter(tuple(parts or [line("There is nothing to show yet.")])))


def _rules(scene: Scene, root: Path, name: str) -> Reply:
    game = reading.with_rules(root, scene.game)
    if not name:
        text = "Here are the rules. To change them, edit the file and attach it to `!propose`."
        file = ("rules.txt", rulebook.as_text(game, scene.config.title))
        return Reply(Letter(tuple(words.sentences(text))), file=file)
    try:
        rule = books.find_rule(game.rules, name)
    except books.NoSuchRule as missing:
        raise Invalid(Problem(missing.args[0], hint=missing.args[1])) from None
    marks = f" ({', '.join(rulebook.marks_of(rule, game))})"
    parts = [line(strong(rulebook.rule_name(rule)), marks), quote(rule.text.strip())]
    return Reply(Letter((*parts, *(block(part.text) for part in rule.code))))


def _web(scene: Scene, sender: Identity, sign_in: SignIn | None) -> Reply:
    actor = scene.table.identify(sender)
    if sign_in and actor.takes_part:
        text = f"This signs you in as {actor.name}, once. Keep it to yourself: "
        where = "" if scene.site else "It works only where the host's machine can be reached."
        letter = Letter((line(text, link(sign_in(actor.name))), *([line(where)] if where else [])))
        return Reply(letter, is_private=True, is_secret=True)
    if scene.site:
        return Reply(Letter((line("The game's site: ", link(scene.site)),)))
    return (
        _for_a_stranger(scene, sender)
        if sign_in
        else Reply(Letter((line("This game has no site."),)))
    )
