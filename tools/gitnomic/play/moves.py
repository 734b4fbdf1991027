"""Turning what a player offers into a draft."""

from contextlib import suppress
from pathlib import Path

from gitnomic import __version__
from gitnomic.engine import outline
from gitnomic.engine.amend import missing_needs
from gitnomic.formats.edits import draft_of_files
from gitnomic.formats.proposalfile import read_draft
from gitnomic.formats.text import clean
from gitnomic.model import limits
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.proposal import Draft
from gitnomic.play import outdated
from gitnomic.play.pasted.past import Recall, logged
from gitnomic.play.runner import Engine
from gitnomic.store.files import read_text
from gitnomic.store.repo import Repo
from gitnomic.store.shipped import LIBRARY

Read = tuple[Draft, list[Problem]]
# What problems call a proposal that came from no file.
TYPED = "proposal.md"
_FEWEST_LINES = 6


def engine_version() -> str:
    from importlib import metadata

    return f"gitnomic {__version__}, starlark-pyo3 {metadata.version('starlark-pyo3')}"


def draft_from(
    source: str, folder: Path, game: Game, with_needs: bool = False, recall: Recall = tuple
) -> Read:
    """The draft in a file, found from `folder`, or in `library:NAME`."""
    if _names_library(source):
        return draft_of_text(source, game, with_needs)
    file = clean(source)
    text = read_text(folder / source, file, limits.PROPOSAL_BYTES, "a proposal")
    return _draft(text, file, game, with_needs, recall)


def draft_of_text(text: str, game: Game, with_needs: bool = False, recall: Recall = tuple) -> Read:
    """The draft in the text of a proposal or of an edited ruleset, or in `library:NAME`."""
    if _names_library(text):
        name = clean(text).strip()
        return _draft(f"## Include {name}\n", name, game, with_needs, recall)
    if len(text.encode(errors="replace")) > limits.PROPOSAL_BYTES:
        most = limits.size_text(limits.PROPOSAL_BYTES)
        raise Invalid(Problem(f"a proposal may be at most {most}", TYPED, 1))
    return _draft(clean(text), TYPED, game, with_needs, recall)


def _names_library(source: str) -> bool:
    return source.casefold().startswith("library:") and "\n" not in source.strip()


def _draft(text: str, file: str, game: Game, with_needs: bool, recall: Recall) -> Read:
    draft, problems = read_draft(text, file, LIBRARY)
    if (
        not draft.changes
        and draft.digest
        and (read := _ruleset(text, file, game, problems, recall))
    ):
        return read
    if with_needs and not errors(problems) and (names := _bundle(draft, game, ())):
        draft, problems = read_draft(text, file, LIBRARY, bundled=tuple(names))
    for quoted in _quoted_ruleset(draft, text, file, game):
        # That says it for each of the ruleset's headings and examples.
        kept = (p for p in problems if not (p.warning and p.file == file and p.line < quoted.line))
        problems = [*kept, quoted]
    return draft, [*problems, *outdated.warnings(game, draft, recall)]


def _ruleset(
    text: str, file: str, game: Game, problems: list[Problem], recall: Recall
) -> Read | None:
    """A text with no heading that spells a change may be the whole ruleset, edited."""
    from gitnomic.play.pasted.drafting import draft_of_ruleset
    from gitnomic.play.pasted.recognising import recognise

    # A misspelt heading is the likelier mistake, unless most of the text is the game's rules.
    is_misspelt = any(problem.line > 1 for problem in errors(problems))
    found = recognise(text, file, game) if game.rules else None
    if found is None or (is_misspelt and found.recognised < max(2, len(found.pairs) / 2)):
        return None
    return draft_of_ruleset(found, text, file, game, recall)


def _quoted_ruleset(draft: Draft, text: str, file: str, game: Game) -> list[Problem]:
    """Whoever adds a heading like `## Enact` to an edited ruleset must hear that only it counts."""
    first = next((change.line for change in draft.changes if change.file == file), 0)
    if first < _FEWEST_LINES or not game.rules:
        return []
    from gitnomic.play.pasted.recognising import recognise

    with suppress(Invalid):
        found = recognise("\n".join(text.split("\n")[: first - 1]), file, game)
        if found and found.recognised > (0 if found.paste.is_export else 1):
            message = (
                "the rules above this heading are only comment, so no edit to them is proposed"
            )
            hint = (
                "Write either the whole ruleset with no such heading, or a heading for each change."
            )
            return [Problem(message, file, first, hint, True)]
    return []


def _bundle(draft: Draft, game: Game, within: tuple[str, ...]) -> list[str]:
    """The library's proposals for what a draft lacks, each after those that it needs itself."""
    names: list[str] = []
    for need in missing_needs(draft.needs, game.rules):
        if need in LIBRARY and need not in within:
            inner, _ = read_draft(LIBRARY[need], need, LIBRARY)
            names += [*_bundle(inner, game, (*within, need)), need]
    # One rule may provide several things, and must be enacted once.
    return list({LIBRARY[name]: name for name in names}.values())


def draft_from_branch(root: Path, branch: str, game: Game | None = None) -> Read:
    """Given the `game`, it also warns of amendments that are older than their rules."""
    repo = Repo(root)
    touched = repo.touched(branch, 4 * limits.PROPOSAL_BYTES)
    if not touched:
        hint = "Commit your edits of rules/ or your file under proposals/ to it."
        raise Invalid(Problem(f"the branch {branch} changes nothing", hint=hint))
    title = clean(repo.text("log", "-1", "--format=%s", branch, "--"))
    draft, problems = draft_of_files(touched, LIBRARY, title)
    return draft, [*problems, *outdated.warnings(game or Game(), draft, lambda: logged(root))]


def complete(read: Read, runner: Engine, game: Game) -> Draft:
    """The draft if it was read whole. If not, its readable changes add their own problems."""
    draft, problems = read
    if errors(problems):
        found = [*problems, *runner.ask(outline.outline, game, draft).problems]
        raise Invalid(*sorted(errors(found), key=lambda problem: (problem.file, problem.line)))
    return draft
