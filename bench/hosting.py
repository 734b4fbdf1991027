"""A running `gitnomic host`, and its players.

The client is bare sockets, since a library's own work would be timed along with the server's.
"""

import asyncio
import json
import os
import re
import secrets
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bench import history
from bench.measure import CHECKOUT
from tests.support.games import gitnomic

_HOST = "127.0.0.1"
_EVENT_ID = re.compile(rb"id: ?(\d+)")
# A server that has stopped answering must not hang the benchmark.
_PATIENCE = 120


class Memory(NamedTuple):
    """Resident bytes. What is `lasting` leaves out git, which comes and goes."""

    whole: int
    lasting: int


@dataclass
class Server:
    pid: int
    port: int
    tokens: dict[str, str]

    async def get(self, player: str, address: str) -> bytes:
        return await self._ask(player, "GET", address)

    async def post(self, player: str, route: str, text: str) -> Any:
        """Each move has an id of its own, as a browser's does."""
        body = json.dumps({"text": text, "id": secrets.token_hex(8)}).encode()
        return json.loads(await self._ask(player, "POST", f"api/{route}", body))

    @asynccontextmanager
    async def stream(self, player: str) -> AsyncIterator["Stream"]:
        reader, writer = await self._send(player, "GET", "api/events")
        try:
            _require_ok(await reader.readline(), "api/events")
            yield Stream(reader)
        finally:
            writer.close()

    def memory(self) -> Memory:
        """Of the server and of every process under it."""
        table = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,rss=,comm="], text=True)
        lines = (line.split(maxsplit=3) for line in table.splitlines())
        rows = [(int(pid), int(parent), int(size), name) for pid, parent, size, name in lines]
        family = {self.pid}
        while more := {pid for pid, parent, _, _ in rows if parent in family} - family:
            family |= more
        sizes = [(1024 * size, name) for pid, _, size, name in rows if pid in family]
        return Memory(sum(s for s, _ in sizes), sum(s for s, name in sizes if name != "git"))

    async def _ask(self, player: str, method: str, address: str, body: bytes = b"") -> bytes:
        reader, writer = await self._send(player, method, address, body)
        try:
            async with asyncio.timeout(_PATIENCE):
                answer = await reader.read()
        finally:
            writer.close()
        _require_ok(answer, address)
        return answer.partition(b"\r\n\r\n")[2]

    async def _send(
        self, player: str, method: str, address: str, body: bytes = b""
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        reader, writer = await asyncio.open_connection(_HOST, self.port)
        head = (
            f"{method} /{address} HTTP/1.1",
            f"Host: {_HOST}:{self.port}",
            f"Authorization: Bearer {self.tokens[player]}",
            "Content-Type: application/json",
            f"Content-Length: {len(body)}",
            "Connection: close",
        )
        writer.write("\r\n".join([*head, "", ""]).encode() + body)
        return reader, writer


@dataclass
class Stream:
    reader: asyncio.StreamReader
    seq: int = 0

    async def reach(self, seq: int) -> None:
        """Waits for the event of that record, or of a later one."""
        async with asyncio.timeout(_PATIENCE):
            while self.seq < seq:
                if not (line := await self.reader.readline()):
                    raise RuntimeError("the server closed an event stream")
                if found := _EVENT_ID.match(line):
                    self.seq = int(found[1])


def _require_ok(answer: bytes, address: str) -> None:
    if not answer.startswith(b"HTTP/1.1 200"):
        raise RuntimeError(f"/{address} answered:\n{answer[:1500].decode(errors='replace')}")


@contextmanager
def hosting(game: Path) -> Iterator[Server]:
    """Serves the game on loopback, with a token for each player and for the referee."""
    tokens = {name: _token(game, name) for name in (*history.active(), history.REFEREE)}
    command = [sys.executable, "-m", "gitnomic", "-C", str(game), "host", "--port", "0"]
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT / "tools")}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        try:
            addresses = (re.search(rb"http://[\d.]+:(\d+)", line) for line in process.stdout or ())
            if not (address := next(filter(None, addresses), None)):
                raise RuntimeError("`gitnomic host` ended without giving its address")
            yield Server(process.pid, int(address[1]), tokens)
        finally:
            process.terminate()
            process.communicate()


def _token(game: Path, name: str) -> str:
    result = gitnomic("invite", name, "--token", folder=game)
    if result.exit_code:
        raise RuntimeError(result.output)
    return str(result.stdout).strip()
