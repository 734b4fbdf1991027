"""The starters and ready-made proposals that come with the engine."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from gitnomic.formats import frontmatter
from gitnomic.formats.markdown import fenced
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.model.values import Json

DEFAULT_STARTER = "turns"
PACKAGE = Path(__file__).parent.parent
DATA = PACKAGE / "data"
_FOR_THE_LIBRARY = ("summary", "elsewhere")


def files_in(folder: Path, prefix: str = "") -> dict[str, bytes]:
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def starters() -> list[str]:
    return sorted(path.name for path in (DATA / "starters").iterdir() if path.is_dir())


def starter(name: str) -> dict[str, str]:
    """The text of each of its rule files, by its path in a game."""
    if name.casefold() not in starters():
        hint = suggest(name, starters(), f"The starters are {', '.join(starters())}.")
        raise Invalid(Problem(f"there is no starter called {name}", hint=hint))
    found = files_in(DATA / "starters" / name.casefold(), "rules/")
    return {path: data.decode().replace("\r\n", "\n") for path, data in found.items()}


def _enacting(front: frontmatter.Front, yaml: str, body: str) -> str:
    """The proposal that brings a portable rule to another game."""
    title, needs = front.values["title"], ", ".join(front.names("needs"))
    summary = f"{front.values['summary']}\n\n" if "summary" in front.values else ""
    changes: dict[str, Json] = {key: None for key in _FOR_THE_LIBRARY if key in front.values}
    if "elsewhere" in front.values:
        changes["settings"] = front.values["elsewhere"]
    text = f"---\nneeds: [{needs}]\n---\n# {title}\n\n{summary}## Enact {title}\n\n"
    return f"{text}{fenced(frontmatter.updated(yaml, changes), 'yaml')}\n\n{body.strip()}\n"


class Library(Mapping[str, str]):
    """The text of each `library:NAME`.

    A starter's rule that says `portable: true` is one too, under each name that it provides,
    so that another game can adopt it as it is. Its `elsewhere` gives the settings that differ
    there, such as a currency that only its own starter has. Its `summary` opens the proposal.
    """

    @cached_property
    def _entries(self) -> dict[str, tuple[str, Path]]:
        entries: dict[str, tuple[str, Path]] = {}
        for path in sorted((DATA / "starters").rglob("*.md")):
            source = path.read_text(encoding="utf-8")
            yaml, line, body = frontmatter.split(source)
            if yaml and "portable: true" in yaml:
                front = frontmatter.read(yaml, path.name, line)
                text = _enacting(front, yaml, body)
                entries |= dict.fromkeys(front.names("provides"), (text, path))
        for path in sorted((DATA / "library").glob("*.md")):
            entries[path.stem] = path.read_text(encoding="utf-8"), path
        return dict(sorted(entries.items()))

    def file_of(self, name: str) -> str:
        """Where it can be read, in a game's copy of the engine."""
        return f"tools/gitnomic/{self._entries[name][1].relative_to(PACKAGE).as_posix()}"

    def __getitem__(self, name: str) -> str:
        return self._entries[name][0]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


LIBRARY = Library()
