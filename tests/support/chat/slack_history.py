"""The messages of the game's channel, and the pages in which Slack gives them out."""

import base64
import copy
from decimal import Decimal, InvalidOperation

from tests.support.chat.slack_limits import Refusal
from tests.support.chat.slack_socket import APP, TEAM


def is_reply(message):
    return message.get("thread_ts", message["ts"]) != message["ts"]


def moment(arguments, key):
    try:
        return Decimal(str(arguments.get(key) or 0))
    except InvalidOperation:
        raise Refusal(f"invalid_ts_{key}") from None


def author(member):
    fields = {"user": member.id, "team": TEAM}
    return fields | ({"bot_id": "B" + member.id[1:], "app_id": APP} if member.is_bot else {})


class History:
    def __init__(self, chat):
        self.chat, self.messages, self.microseconds = chat, {}, 0

    def stamp(self):
        self.microseconds = max(self.microseconds + 1, round(self.chat.now() * 10**6))
        return "{}.{:06}".format(*divmod(self.microseconds, 10**6))

    def add(self, fields, under=None):
        message = {"type": "message", "ts": self.stamp(), **fields}
        if under in self.messages:
            # Threads do not nest, so a reply to a reply joins the same thread.
            root = self.messages[self.messages[under].get("thread_ts", under)]
            message |= {"thread_ts": root["ts"], "parent_user_id": root["user"]}
        self.messages[message["ts"]] = message
        return message

    def thread(self, ts):
        return [one for one in self.messages.values() if one.get("thread_ts") == ts]

    def shown(self, message):
        message = copy.deepcopy(message)
        if replies := self.thread(message["ts"]):
            users = list(dict.fromkeys(reply["user"] for reply in replies))
            message |= {"thread_ts": message["ts"], "reply_count": len(replies)}
            message |= {"reply_users": users, "reply_users_count": len(users)}
            message["latest_reply"] = replies[-1]["ts"]
        return message

    def change(self, ts, fields):
        """Returns the event that tells of it, as `remove` does."""
        event = self.hidden("message_changed", ts)
        self.messages[ts] |= fields
        return event | {"message": self.shown(self.messages[ts])}

    def remove(self, ts):
        event = self.hidden("message_deleted", ts) | {"deleted_ts": ts}
        if self.thread(ts):
            stone = {"type": "message", "subtype": "tombstone", "ts": ts, "user": "USLACKBOT"}
            self.messages[ts] = stone | {"text": "This message was deleted.", "hidden": True}
        else:
            del self.messages[ts]
        return event

    def hidden(self, subtype, ts):
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": self.stamp()}
        return event | {"previous_message": self.shown(self.messages[ts])}

    def top(self, arguments):
        listed = [
            message
            for message in self.messages.values()
            if not is_reply(message) or message.get("subtype") == "thread_broadcast"
        ]
        # Given only `oldest`, Slack starts from that end, though each page is still newest first.
        is_forward = bool(moment(arguments, "oldest") and not moment(arguments, "latest"))
        answer = self.page(listed, arguments, is_forward)
        if is_forward:
            answer["messages"].reverse()
        return answer

    def replies(self, arguments):
        if arguments["ts"] not in self.messages:
            raise Refusal("thread_not_found")
        answer = self.page(self.thread(arguments["ts"]), arguments, is_forward=True)
        # The parent heads every page, even when it is older than `oldest`.
        answer["messages"].insert(0, self.shown(self.messages[arguments["ts"]]))
        return answer

    def page(self, messages, arguments, is_forward):
        oldest = moment(arguments, "oldest")
        latest = moment(arguments, "latest") or Decimal("Infinity")
        ends = [oldest, latest] if arguments.get("inclusive") else []
        if arguments.get("cursor"):
            try:
                start = Decimal(base64.b64decode(arguments["cursor"]).decode().split(":")[1])
            except (ValueError, IndexError, InvalidOperation):
                raise Refusal("invalid_cursor") from None
            oldest, latest = (start, latest) if is_forward else (oldest, start)
            ends.append(start)
        found = [
            message
            for message in (messages if is_forward else reversed(messages))
            if oldest < Decimal(message["ts"]) < latest or Decimal(message["ts"]) in ends
        ]
        count = min(int(arguments.get("limit") or 100), self.chat.page)
        answer = {"messages": list(map(self.shown, found[:count])), "has_more": len(found) > count}
        if answer["has_more"]:
            cursor = base64.b64encode(f"next_ts:{found[count]['ts']}".encode()).decode()
            answer["response_metadata"] = {"next_cursor": cursor}
        return answer
