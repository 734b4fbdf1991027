"""reStructuredText as Markdown, by way of docutils and HTML."""

import re

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree

from gitnomic.importers.text.webpage import html_to_markdown

_SETTINGS = {
    # A ruleset is data: it may not pull in other files or bring its own HTML.
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "halt_level": 5,
    "warning_stream": False,
    "syntax_highlight": "none",
    "embed_stylesheet": False,
    "initial_header_level": 1,
    "output_encoding": "unicode",
}
_SPHINX_ROLE = re.compile(r":(?:ref|doc|term|any|numref):`([^`<]*?) ?(?:<[^`]*>)?`")


def rst_to_markdown(text: str) -> str:
    tree = publish_doctree(_SPHINX_ROLE.sub(r"\1", text), settings_overrides=_SETTINGS)
    for message in list(tree.findall(nodes.system_message)):
        # An error quotes the block that docutils could not read. Those words are the game's.
        quoted = list(message.findall(nodes.literal_block)) if message["level"] > 2 else []
        message.parent.replace(message, list(quoted))
    for problem in list(tree.findall(nodes.problematic)):
        problem.parent.replace(problem, nodes.Text(problem.astext()))
    tree.transform_messages.clear()
    html = publish_from_doctree(tree, writer="html5", settings_overrides=_SETTINGS)
    return html_to_markdown(str(html))[0]
