"""What can be asked of the rules without changing the game."""

from collections.abc import Container, Sequence

from msgspec.structs import replace

from gitnomic.engine import amend, commands, gate, parser, reach, script_api, script_values
from gitnomic.engine.index import Hook, Index, Indexer
from gitnomic.engine.run import Refuse, Run
from gitnomic.formats.ballots import Spoken
from gitnomic.formats.usage import Form
from gitnomic.model.display import Asked, Usage, View
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.record import Fault
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json
from gitnomic.sandbox.program import ScriptError

_MOST_DUTIES = 20
_DUTY_LENGTH = 300


def usages(indexer: Indexer, game: Game) -> list[Usage]:
    return commands.usages(indexer.index(game.rules), gate.terms_now(game).shared_commands)


def forms(indexer: Indexer, game: Game) -> list[Form]:
    """The commands that this game has. In the lobby no rule's code runs."""
    index = Index() if game.phase == "lobby" else indexer.index(game.rules)
    found = commands.forms(index, gate.terms_now(game).shared_commands)
    return [form for form in found if form.since <= gate.format_now(game)]


def printed(indexer: Indexer, game: Game) -> list[str]:
    """What rule code has printed since this was last asked."""
    return indexer.sandbox.take_printed()


def are_commands(indexer: Indexer, game: Game, lines: Sequence[str]) -> list[bool]:
    """Which lines of a comment are meant for the game."""
    index = indexer.index(game.rules)
    return [parser.is_meant(game, index, line) for line in lines]


def is_offered(indexer: Indexer, game: Game, spoken: Spoken) -> bool:
    """Whether this game has that way of voting, or of taking a vote back."""
    index = indexer.index(game.rules)
    if spoken.words:
        return bool(spoken.choice) or spoken.name in index.choices
    return commands.UNVOTE in commands.defining(index, "unvote") and gate.has(game, commands.UNVOTE)


def duties(indexer: Indexer, game: Game, players: Sequence[str]) -> dict[str, list[Asked]]:
    """What the rules ask of each player now. A fault asks nothing."""
    run = Run(game, None, indexer, script_api.call)
    run.unstoppable = True
    hooks = run.hooks("answer_duties") if game.phase == "playing" else []
    found = {}
    for player in players:
        indexer.sandbox.begin(indexer.sandbox.killed)
        answers = ((hook, run.attempt(hook, [player], True, _sentences)) for hook in hooks)
        found[player] = [Asked(hook.rule.key, *one) for hook, some in answers for one in some or ()]
    return found


def _sentences(value: Json) -> list[tuple[str, tuple[str, ...]]]:
    items = value if isinstance(value, list) else [value]
    return [
        _duty(item if isinstance(item, dict) else {"text": item}) for item in items[:_MOST_DUTIES]
    ]


def _duty(item: dict[str, Json]) -> tuple[str, tuple[str, ...]]:
    ways = item.get("commands", [])
    if item.keys() - {"text", "commands"} or not isinstance(ways, list):
        raise ValueError('a duty is a sentence, or dict(text = "…", commands = ["/…"])')
    text, *lines = (script_values.text(part, "a duty") for part in (item.get("text"), *ways))
    return text[:_DUTY_LENGTH], tuple(line[:_DUTY_LENGTH] for line in lines[:_MOST_DUTIES])


def views(indexer: Indexer, game: Game) -> list[View]:
    """Every view, drawn; one that is for a player's page, once for each player."""
    drawn = _each_view(Run(game, None, indexer, script_api.call), game.rules)
    return [view for view in drawn if view.panels or view.error]


def faults_in_showing(indexer: Indexer, game: Game, keys: Container[str]) -> list[Fault]:
    """The faults of those rules' views and lists of duties, which no input would meet."""
    run = Run(game, None, indexer, script_api.call)
    run.unstoppable = True
    if game.phase != "lobby":
        _each_view(run, keys)
    for hook in run.hooks("answer_duties") if game.phase == "playing" else ():
        for player in game.playing(idle=True) if hook.rule.key in keys else ():
            indexer.sandbox.begin(indexer.sandbox.killed)
            run.attempt(hook, [player], True, _sentences)
    return run.faults


def _each_view(run: Run, keys: Container[str]) -> list[View]:
    found = []
    for hook in [hook for hook in run.index.views if hook.rule.key in keys]:
        for player in run.game.playing(idle=True) if hook.entry.place == "player" else [""]:
            run.sandbox.begin(run.sandbox.killed)
            found.append(_draw(run, hook, player))
    return found


def _draw(run: Run, hook: Hook, player: str) -> View:
    entry = hook.entry
    view = View(entry.name, hook.rule.key, (), entry.place, player, entry.covers)
    try:
        drawn = run.invoke(hook, [player] if player else [], read_only=True)
        return view if drawn is None else replace(view, panels=script_api.panels(drawn))
    except (ScriptError, ValueError, Refuse) as error:
        line = error.line if isinstance(error, ScriptError) else hook.program.line_of(entry)
        run.fault(hook.rule, f'the view "{entry.name}"', ScriptError(str(error), line))
        return replace(view, covers=(), error=f"{hook.rule.path}:{line}: {error}")


def code_problems(indexer: Indexer, game: Game, rules: Sequence[Rule]) -> list[Problem]:
    sandbox, by_key = indexer.sandbox, {rule.key: rule for rule in rules}
    shared = gate.terms_now(game).shared_commands
    dead = reach.unreachable(indexer.index(by_key), shared)
    return [
        problem
        for rule in rules
        for problem in amend.load_problems(sandbox, rule, [])
        or amend.load_warnings(sandbox, rule, [], by_key)
    ] + [reach.warning(hook, taker, shared) for hook, taker in dead]
