"""Commands, buttons and modals in the Discord stand-in, and the bot's answers to them."""

import re
import time
from dataclasses import dataclass, field

from tests.support.chat.discord_limits import (
    FILE_BYTES,
    INPUT,
    LABEL,
    Refusal,
    check_message,
    check_modal,
    require,
    text_inputs,
)
from tests.support.chat.discord_server import EPHEMERAL, LOADING, Message, buttons
from tests.support.chat.room import Member

COMMAND, COMPONENT, SUBMISSION = 2, 3, 5
REPLY, DEFER, DEFER_UPDATE, UPDATE, MODAL = 4, 5, 6, 7, 9
STRING = 3
# To view the channel, send messages and use application commands.
MEMBER_PERMISSIONS = str(1 << 10 | 1 << 11 | 1 << 31)


@dataclass(eq=False)
class Interaction:
    id: str
    kind: int
    member: Member
    channel: str
    # The message whose button began it.
    source: Message | None
    began: float = field(default_factory=time.monotonic)
    is_answered: bool = False
    original: Message | None = None
    event: tuple = ()

    @property
    def token(self):
        return f"example-interaction-{self.id}"


class Interactions:
    def __init__(self, server):
        self.server = server
        self._commands, self._by_token, self._form_openers = {}, {}, {}

    def routes(self):
        return [
            ("POST", "/interactions/{id}/{token}/callback", self.callback),
            ("POST", "/webhooks/{application}/{token}", self.follow_up),
            ("PATCH", "/webhooks/{application}/{token}/messages/@original", self.edit_original),
        ]

    def register(self, commands):
        server = self.server
        place = {"application_id": server.application, "guild_id": server.guild, "version": "1"}
        self._commands = {
            each["name"]: {"type": 1, **each, **place, "id": server.snowflake()}
            for each in commands
        }
        server.commands = set(self._commands)
        return list(self._commands.values())

    def slash(self, member, channel, name, text):
        command = self._commands[name]
        data = {key: command[key] for key in ("id", "name", "type", "guild_id")}
        options = command.get("options") or []
        if text:
            strings = [option for option in options if option["type"] == STRING]
            assert strings, f"/{name} takes no text"
            assert len(text) <= (strings[0].get("max_length") or 6000), "the text is too long"
            data["options"] = [{"type": STRING, "name": strings[0]["name"], "value": text}]
            if resolved := self._resolve(text):
                data["resolved"] = resolved
        else:
            assert not any(option.get("required") for option in options), f"/{name} needs text"
        return self._begin(COMMAND, member, channel, data)

    def _resolve(self, text):
        server, ids = self.server, re.findall(r"<@!?(\d+)>", text)
        named = [server.members[id] for id in ids if id in server.members]
        rights = {"permissions": MEMBER_PERMISSIONS}
        resolved = {
            "users": {each.id: server.user_json(each) for each in named},
            "members": {each.id: server.membership_json(each) | rights for each in named},
            "roles": {role["id"]: role for role in server.roles_json() if role["id"] in text},
        }
        return {kind: found for kind, found in resolved.items() if found}

    def click(self, member, message, rows, label):
        found = [each for each in buttons(rows) if each.get("label") == label]
        assert found and found[0].get("custom_id"), f"there is no button {label!r} to press"
        data = {"component_type": 2, "custom_id": found[0]["custom_id"]}
        return self._begin(COMPONENT, member, message.channel, data, message, rows)

    def submit(self, member, text):
        modal, opener = self.server.forms[member.id], self._form_openers[member.id]
        [(holder, part)] = text_inputs(modal)
        value = text[: part.get("max_length") or self.server.form_limit]
        filled = {"type": INPUT, "id": part.get("id", 2), "custom_id": part["custom_id"]}
        filled["value"] = value
        inside = {"component": filled} if holder["type"] == LABEL else {"components": [filled]}
        echo = {"type": holder["type"], "id": holder.get("id", 1), **inside}
        data = {"custom_id": modal["custom_id"], "components": [echo]}
        return self._begin(SUBMISSION, member, opener.channel, data, opener.source)

    def _begin(self, kind, member, channel, data, source=None, rows=None):
        server = self.server
        interaction = Interaction(server.snowflake(), kind, member, channel, source)
        payload = {
            "id": interaction.id,
            "type": kind,
            "data": data,
            "token": interaction.token,
            "version": 1,
            "application_id": server.application,
            "channel_id": channel,
            "channel": server.channel_json(channel),
            "app_permissions": server.roles_json()[-1]["permissions"],
            "attachment_size_limit": FILE_BYTES,
            "authorizing_integration_owners": {"0": server.guild},
            "entitlements": [],
            "locale": "en-US",
        }
        if channel in server.recipients:
            payload |= {"context": 1, "user": server.user_json(member)}
        else:
            guild = {"id": server.guild, "locale": "en-US", "features": []}
            payload |= {"context": 0, "guild_id": server.guild, "guild": guild}
            payload["member"] = server.member_json(member) | {"permissions": MEMBER_PERMISSIONS}
        if source:
            # A stale press is one that Discord took just before the edit, with the old buttons.
            payload["message"] = server.message_json(source)
            payload["message"]["components"] = rows or source.components
        self._by_token[interaction.token] = interaction
        interaction.event = ("INTERACTION_CREATE", payload)
        server.dispatch(*interaction.event)
        return interaction

    def callback(self, call, id, token):
        interaction = self._by_token.get(token)
        if not interaction or interaction.id != id:
            raise Refusal(404, 10062, "Unknown interaction")
        if interaction.is_answered:
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        if time.monotonic() - interaction.began > self.server.patience:
            raise Refusal(404, 10062, "Unknown interaction")
        kind = call.body["type"]
        self._answer(interaction, kind, call.body.get("data") or {}, call.files)
        interaction.is_answered = True
        if call.query.get("with_response", "").lower() not in ("1", "true"):
            return None
        summary, resource = {"id": id, "type": interaction.kind}, {"type": kind}
        if kind in (REPLY, DEFER, UPDATE):
            message = interaction.original
            summary["response_message_id"] = message.id
            summary["response_message_loading"] = kind == DEFER
            summary["response_message_ephemeral"] = bool(message.to)
            resource["message"] = self.server.message_json(message)
        return {"interaction": summary, "resource": resource}

    def _answer(self, interaction, kind, data, files):
        possible = [REPLY, DEFER]
        possible += [DEFER_UPDATE, UPDATE] if interaction.source else []
        possible += [MODAL] if interaction.kind != SUBMISSION else []
        require(kind in possible, "type", f"is {kind}, not one of {possible}")
        if kind == REPLY:
            interaction.original = self._send(interaction, data, files)
        elif kind == DEFER:
            waiting = self._blank(interaction, (data.get("flags") or 0) | LOADING)
            interaction.original = self.server.publish(waiting)
        elif kind == MODAL:
            check_modal(data)
            self._form_openers[interaction.member.id] = interaction
            self.server.forms[interaction.member.id] = data
        else:
            if kind == UPDATE:
                self.server.rest.change(interaction.source, data, files)
            interaction.original = interaction.source

    def _blank(self, interaction, flags):
        server = self.server
        message = Message(server.snowflake(), interaction.channel, server.bot, flags=flags)
        message.to = interaction.member.id if flags & EPHEMERAL else ""
        message.extra = {"webhook_id": server.application, "application_id": server.application}
        if interaction.kind == COMMAND:
            message.extra["type"] = 20
        return message

    def _send(self, interaction, body, files):
        check_message(body, files)
        message = self._blank(interaction, body.get("flags") or 0)
        if not message.to and message.channel not in self.server.recipients:
            self.server.rest.screen(body)
        self.server.fill(message, body, files)
        return self.server.publish(message)

    def _answered(self, application, token):
        interaction = self._by_token.get(token)
        if application != self.server.application or not (interaction and interaction.is_answered):
            raise Refusal(404, 10015, "Unknown Webhook")
        return interaction

    def follow_up(self, call, application, token):
        interaction = self._answered(application, token)
        if interaction.original and interaction.original.flags & LOADING:
            return self.server.rest.change(interaction.original, call.body, call.files)
        return self.server.message_json(self._send(interaction, call.body, call.files))

    def edit_original(self, call, application, token):
        if not (original := self._answered(application, token).original):
            raise Refusal(404, 10008, "Unknown Message")
        return self.server.rest.change(original, call.body, call.files)
