"""Slack's text: how it encodes what a person types, and what a reader makes of the bot's."""

import re

from tests.support.chat.room import Post

MARKER = re.compile("\0(\\w+)\0")
BROADCASTS = ("channel", "here", "everyone")
TYPED = re.compile(
    r"\0(?P<member>\w+)\0"
    r"|(?P<address>https?://[^\s<>\0`]*[^\s<>\0`.,;:!?)'\"*~])"
    r"|(?<![\w@])@(?P<broadcast>channel|here|everyone)\b"
    r"|[&<>]"
)
CONTROL = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
STYLED = re.compile(r"```(.+?)```|(?<!\w)([`*~])([^\n]+?)\2(?!\w)", re.DOTALL)
QUOTED = re.compile(r"^(?:>|&gt;) ?(.*)$", re.MULTILINE)
SHOWN = ("text", "buttons", "struck", "strong", "quoted", "code", "masked")


def escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def unescape(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def handle(member):
    return member.name.lower().replace(" ", ".")


def encode(text, members=None):
    """With `members`, a mention carries a name as well, as it does in a slash command."""

    def replace(match):
        if who := match["member"]:
            return f"<@{who}|{escape(handle(members[who]))}>" if members else f"<@{who}>"
        if match["broadcast"]:
            return f"<!{match['broadcast']}>"
        return f"<{escape(match[0])}>" if match["address"] else escape(match[0])

    return TYPED.sub(replace, text)


def buttons(blocks):
    for block in blocks:
        elements = block["elements"] if block["type"] == "actions" else [block.get("accessory")]
        yield from ((block, one) for one in elements if one and one["type"] == "button")


def read(arguments, members):
    """A Post, as yet without an id, for the arguments of a message."""
    links_names = bool(arguments.get("link_names")) or arguments.get("parse") == "full"
    text, blocks = arguments.get("text") or "", arguments.get("blocks")
    fallback = Reader(members)
    fallback.post.text = fallback.mrkdwn(text, links_names, arguments.get("mrkdwn", True))
    if not blocks:
        return fallback.post
    reader = Reader(members)
    reader.post.text = "\n".join(part for block in blocks for part in reader.block(block))
    reader.post.buttons = [button["text"]["text"] for _, button in buttons(blocks)]
    for who in fallback.post.pings:
        reader.ping(who)
    return reader.post


class Reader:
    def __init__(self, members):
        self.members, self.post = members, Post("")

    def ping(self, who):
        if who not in self.post.pings:
            self.post.pings.append(who)

    def mention(self, who):
        self.ping(who)
        return "@" + (self.members[who].name if who in self.members else who)

    def broadcast(self, name):
        self.ping("everyone")
        return "@" + name

    def link(self, address, words):
        if words and words != address:
            self.post.masked.append(address)
        return words or address

    def block(self, block):
        if block["type"] == "rich_text":
            return [self.part(part) for part in block["elements"]]
        if block["type"] == "context":
            return [" ".join(self.words(one) for one in block["elements"] if "text" in one)]
        return [self.words(one) for one in (block.get("text"), *block.get("fields", ())) if one]

    def words(self, words):
        if words["type"] == "plain_text":
            return words["text"]
        return self.mrkdwn(words["text"], links_names=not words.get("verbatim"))

    def part(self, part):
        if part["type"] == "rich_text_list":
            return "\n".join("• " + self.part(item) for item in part["elements"])
        text = "".join(map(self.element, part["elements"]))
        if part["type"] == "rich_text_quote":
            self.post.quoted.append(text)
        if part["type"] == "rich_text_preformatted":
            self.post.code.append(text)
        return text

    def element(self, element):
        match element["type"]:
            case "user":
                text = self.mention(element["user_id"])
            case "broadcast":
                text = self.broadcast(element["range"])
            case "usergroup":
                text = self.broadcast(element["usergroup_id"])
            case "link":
                text = self.link(element["url"], element.get("text"))
            case "channel":
                text = "#" + element["channel_id"]
            case "emoji":
                text = f":{element['name']}:"
            case _:
                text = element["text"]
        post = self.post
        for style, runs in (("bold", post.strong), ("strike", post.struck), ("code", post.code)):
            if element.get("style", {}).get(style):
                runs.append(text)
        return text

    def mrkdwn(self, text, links_names, is_styled=True):
        if links_names:
            self.find_names(text)
        text = CONTROL.sub(lambda match: escape(self.control(*match.groups(""))), text)
        if is_styled:
            text = QUOTED.sub(self.quote, STYLED.sub(self.style, text))
        return unescape(text)

    def find_names(self, text):
        names = {handle(member): member.id for member in self.members.values()}
        names |= dict.fromkeys(BROADCASTS, "everyone")
        for name in re.findall(r"(?<![\w<])@([\w.-]*\w)", text.lower()):
            if name in names:
                self.ping(names[name])

    def control(self, target, words):
        target, words = unescape(target), unescape(words)
        if target[0] == "@":
            return self.mention(target[1:])
        if target[0] == "!" and target[1:].split("^")[0] in (*BROADCASTS, "group", "subteam"):
            return self.broadcast(target[1:])
        return words or target if target[0] in "!#" else self.link(target, words)

    def style(self, match):
        text = match[1] or match[3]
        runs = {"*": self.post.strong, "~": self.post.struck}.get(match[2], self.post.code)
        runs.append(unescape(text))
        return text

    def quote(self, match):
        self.post.quoted.append(unescape(match[1]))
        return match[1]
