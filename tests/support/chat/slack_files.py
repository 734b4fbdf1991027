"""Files: those that people share, and the three steps of the bot's uploads."""

import mimetypes
import re
from urllib.parse import quote

from aiohttp import web

from tests.support.chat.slack_limits import Refusal, check_message
from tests.support.chat.slack_socket import TEAM


class Files:
    def __init__(self, chat):
        self.chat = chat
        self.described, self.contents, self.unfinished = {}, {}, set()

    def add(self, member, name, content):
        key, url = self.chat.new_id("F"), self.chat.url
        ending = quote(name, safe="")
        self.contents[key] = content
        self.described[key] = {
            "id": key,
            "created": int(self.chat.now()),
            "name": name,
            "title": name,
            "mimetype": mimetypes.guess_type(name)[0] or "text/plain",
            "user": member.id,
            "size": len(content),
            "mode": "hosted",
            "is_external": False,
            "file_access": "visible",
            "url_private": f"{url}/files-pri/{TEAM}-{key}/{ending}",
            "url_private_download": f"{url}/files-pri/{TEAM}-{key}/download/{ending}",
            "permalink": f"{url}/files/{member.id}/{key}/{ending}",
        }
        return self.described[key]

    async def info(self, arguments):
        if arguments["file"] not in self.described:
            raise Refusal("file_not_found")
        return {"file": self.described[arguments["file"]]}

    async def begin(self, arguments):
        if int(arguments["length"]) < 1:
            raise Refusal("invalid_arguments", ["a file is empty"])
        key = self.add(self.chat.bot, arguments["filename"], b"")["id"]
        self.unfinished.add(key)
        return {"file_id": key, "upload_url": f"{self.chat.url}/upload/v1/{key}"}

    async def receive(self, request):
        key = request.match_info["key"]
        if key not in self.unfinished:
            return web.Response(status=404)
        self.contents[key] = await request.read()
        self.described[key]["size"] = len(self.contents[key])
        return web.Response(text=f"OK - {len(self.contents[key])}")

    async def complete(self, arguments):
        channel, comment = arguments.get("channel_id"), arguments.get("initial_comment", "")
        if channel and not re.fullmatch("[CGDZ][A-Z0-9]{8,}", channel):
            raise Refusal("invalid_arguments", [f"channel_id {channel!r} is not a conversation's"])
        words = {"text": comment, "thread_ts": arguments.get("thread_ts")}
        # Slack ignores the blocks when there is a comment.
        words["blocks"] = None if comment else arguments.get("blocks")
        if comment or words["blocks"]:
            check_message(words)
        keys = [entry["id"] for entry in arguments["files"]]
        if not all(key in self.unfinished and self.contents[key] for key in keys):
            raise Refusal("file_not_found")
        for key, entry in zip(keys, arguments["files"], strict=True):
            file = self.described[key]
            file["title"] = entry.get("title") or file["name"]
            if channel:
                await self.chat.api.publish(self.chat.api.writable(channel), words, file)
            self.unfinished.remove(key)
        return {"files": [self.described[key] for key in keys]}

    async def download(self, request):
        chat, key = self.chat, request.match_info["key"]
        has_token = request.headers.get("Authorization") == f"Bearer {chat.token}"
        if not has_token or "files:read" not in chat.scopes:
            raise web.HTTPFound(f"{chat.url}/?redir={quote(request.path, safe='')}")
        if key not in self.contents:
            return web.Response(status=404)
        return web.Response(body=self.contents[key], content_type="application/force-download")

    async def sign_in(self, request):
        return web.Response(text="<!DOCTYPE html><title>Sign in</title>", content_type="text/html")
