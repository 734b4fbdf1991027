"""Direct edits of rule files, as changes."""

from collections.abc import Mapping

from gitnomic.formats import frontmatter
from gitnomic.formats.markdown import fenced, trimmed
from gitnomic.formats.proposalfile import Library, read_draft
from gitnomic.formats.rulefile import locate, parse_rule
from gitnomic.formats.text import decode
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.rule import MAIN, id_order

# For each path that a branch touches, its bytes before and after; None where it is absent.
Touched = Mapping[str, tuple[bytes | None, bytes | None]]
_THE_HOSTS = ("pages", "mkdocs.yml", "overrides", "hooks", "requirements-site.txt")


def draft_of_files(touched: Touched, library: Library, title: str) -> tuple[Draft, list[Problem]]:
    """The draft that a branch stands for, and every problem with it."""
    problems: list[Problem] = []
    edits: list[Change] = []
    text = file = ""
    for path in sorted(touched, key=id_order):
        old, new = touched[path]
        try:
            if path.startswith("proposals/") and old is None and new is not None and not file:
                text, file = decode(new, path), path
            elif place := locate(path):
                before, after = (
                    None if data is None else decode(data, path) for data in (old, new)
                )
                edits += _edit(path, *place, before, after)
            else:
                hint = "A proposal may edit rule files, and add one file under proposals/."
                if path.partition("/")[0] in _THE_HOSTS:
                    hint = f"The site's look and its own pages are the host's to change. {hint}"
                problems.append(Problem("a proposal cannot change this file", path, 1, hint))
        except Invalid as invalid:
            problems += invalid.problems
    # Repeals come first, so that a rule may take the number or the title of one that goes.
    edits.sort(key=lambda change: change.kind != "repeal")
    place_of_all = file or min(touched, default="")
    draft, found = read_draft(text, place_of_all, library, tuple(edits), title)
    return draft, problems + (found if file or not problems else [])


def _edit(path: str, book: str, rule_id: str, old: str | None, new: str | None) -> list[Change]:
    ref = rule_id if book == MAIN else f"{book}/{rule_id}"
    if new is None:
        return [Change("repeal", f"Repeal {ref}", rule=ref, file=path, line=1)]
    rule = parse_rule(new, book, rule_id, path)
    if old is not None:
        edit = Change("edit", f"Edit {ref}", rule=ref, body=new, base=old, file=path, line=1)
        return [edit] if old != new else []
    yaml, line, rest = frontmatter.split(new)
    title = rule.title or rule_id
    # The fence stands where the dashes stood, so errors keep the file's own line numbers.
    blank = (yaml or "").count("\n") + line
    body = f"{fenced(yaml, 'yaml')}\n{rest[blank:]}" if yaml else rest
    return [
        Change(
            "enact",
            f"Enact {title}",
            rule=rule_id if any(char.isdigit() for char in rule_id) else "",
            title=title,
            book=book,
            body=trimmed(body),
            file=path,
            line=1,
            body_line=line - 1 if yaml else 1,
        )
    ]
