"""Where the server listens, and by which names it may be asked for."""

import os
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address
from urllib.parse import quote, unquote, urlsplit

from gitnomic.model.problem import Invalid, Problem, Unavailable

PORT = 8000
LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    """`url` is what players are given, and ends with a slash. `others` reach the server too."""

    url: str
    port: int
    hosts: tuple[str, ...]
    others: tuple[str, ...] = ()

    @property
    def mount(self) -> str:
        return unquote(urlsplit(self.url).path)

    @property
    def origin(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc}"


def sign_in_link(url: str, secret: str) -> str:
    # A browser sends no fragment, so the secret reaches no proxy's log.
    return f"{url}enter/#{secret}"


def public_url(given: str) -> str:
    """In the form in which a browser would send it."""
    try:
        parts = urlsplit(given.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host, port = "", None
    if not host or parts.scheme not in _USUAL_PORTS or parts.query or "@" in parts.netloc:
        hint = "Give the address that players open, such as https://example.org/nomic/."
        raise Invalid(Problem(f"`{given}` is not a web address", hint=hint))
    netloc = f"[{host}]" if ":" in host else host
    netloc += f":{port}" if port not in (None, _USUAL_PORTS[parts.scheme]) else ""
    return f"{parts.scheme}://{netloc}{quote(parts.path.rstrip('/'), safe='/%~')}/"


def listen(port: int | None, lan: bool) -> socket.socket:
    """With no port, the usual one, or any that is free."""
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(("0.0.0.0" if lan else LOOPBACK[0], PORT if port is None else port))
        listener.listen(2048)
    except OSError as error:
        listener.close()
        if port is None:
            return listen(0, lan)
        hint = "Name another with --port, or --port 0 for any that is free."
        raise Unavailable(f"port {port} cannot be used: {error.strerror}", hint) from None
    return listener


def address_of(port: int, lan: bool, url: str) -> Address:
    near = _near() if lan else []
    urls = [url] if url else []
    urls += [f"http://{host}:{port}/" for host in near or LOOPBACK[:1]]
    name = socket.gethostname().partition(".")[0]
    hosts = [*LOOPBACK, *near, *([name, f"{name}.local"] if lan else [])]
    public = urlsplit(url).hostname or ""
    hosts += [f"[{public}]" if ":" in public else public] if public else []
    return Address(urls[0], port, tuple(hosts), tuple(urls[1:]))


def _near() -> list[str]:
    """This machine's addresses, with a home network's before those of containers and tunnels."""
    import ifaddr

    found = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    addresses = [IPv4Address(ip) for ip in found if isinstance(ip, str)]
    usable = [str(ip) for ip in addresses if not (ip.is_loopback or ip.is_link_local)]
    return sorted(usable, key=lambda ip: (not ip.startswith("192.168."), not ip.startswith("10.")))
