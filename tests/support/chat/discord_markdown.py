"""Reads Discord's Markdown as its client shows it. Discord publishes no grammar for it."""

import re
from datetime import UTC, datetime

ZERO_WIDTH = "\u200b"
# The match that starts first wins, and then the rule that is listed first.
RULES = {
    "escape": r"\\(?P<escaped>[^0-9A-Za-z\s])",
    "block": r"```(?:[\w+.#-]+\n)?\n*(?P<block_text>[^\n].*?)\n*```",
    "code": r"(?P<ticks>`+)(?P<code_text>.*?[^`])(?P=ticks)(?!`)",
    "long_quote": r"^ *>>> (?P<rest>.*)",
    "quote": r"^ *> [^\n]*(?:\n *> [^\n]*)*",
    "heading": r"^ *#{1,3} +(?P<title>[^\n]+)",
    "small": r"^-# +(?P<small_text>[^\n]+)",
    "masked": r"\[(?P<words>(?:\\.|[^\\\[\]])+)\]\(<?(?P<target>https?://[^\s<>)]+)>?\)",
    "bracketed": r"<(?P<address>https?://[^\s>]+)>",
    # Nothing inside an address is markup, so a backslash there is shown.
    "bare": r"""https?://[^\s<]+[^\s<.,:;"')\]]""",
    "mention": r"<(?P<sign>[@#])[!&]?(?P<id>\d+)>",
    "time": r"<t:(?P<seconds>\d{1,11})(?::[tTdDfFsSR])?>",
    "strong": r"\*\*(?P<strong_text>(?:\\.|[^\\])+?)\*\*(?!\*)",
    "struck": r"~~(?P<struck_text>(?:\\.|[^\\])+?)~~",
    "underlined": r"__(?P<underlined_text>(?:\\.|[^\\])+?)__(?!_)",
    "spoiler": r"\|\|(?P<spoiler_text>(?:\\.|[^\\])+?)\|\|",
    "starred": r"\*(?=\S)(?P<starred_text>(?:\\.|\*\*|[^\\*])+?)(?<!\s)\*(?!\*)",
    "slanted": r"\b_(?P<slanted_text>(?:\\.|__|[^\\_])+?)_\b",
}
MARKUP = re.compile("|".join(f"(?P<{name}>{rule})" for name, rule in RULES.items()), re.S | re.M)


def show(post, content, name_of):
    runs = {"struck": [], "strong": [], "quoted": [], "code": [], "masked": []}

    def note(style, text):
        runs[style].append(text.replace(ZERO_WIDTH, ""))
        return text

    def read(text, in_quote):
        return MARKUP.sub(lambda found: render(found, in_quote), text)

    def render(found, in_quote):
        def inside(group):
            # The prefix keeps the start of a run from counting as the start of a line.
            return read(ZERO_WIDTH + found[group], in_quote)

        match kind := found.lastgroup:
            case "escape":
                return found["escaped"]
            case "block" | "code":
                return note("code", found[f"{kind}_text"])
            case "quote" | "long_quote" if in_quote:
                return read(ZERO_WIDTH + found[0], in_quote)
            case "quote":
                return note("quoted", read(re.sub(r"(?m)^ *> ", "", found[0]), True))
            case "long_quote":
                return note("quoted", read(found["rest"], True))
            case "heading":
                return note("strong", inside("title"))
            case "masked":
                note("masked", found["target"])
                return inside("words")
            case "bracketed":
                return found["address"]
            case "bare":
                return found[0]
            case "mention":
                return found["sign"] + name_of(found["id"])
            case "time":
                return f"{datetime.fromtimestamp(int(found['seconds']), UTC):%Y-%m-%d %H:%M} UTC"
            case "strong" | "struck":
                return note(kind, inside(f"{kind}_text"))
        return inside(f"{kind}_text")

    text = read(content, False).replace(ZERO_WIDTH, "")
    vars(post).update(runs, text=text)
