"""Failures in words that a server may show on a page."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from gitnomic.model.problem import Invalid, Unavailable

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_HIDDEN = "(not shown)"


class Discretion:
    """Hides the forge's token, and the name and password in any address."""

    def __init__(self, token: str, remote: str) -> None:
        # A server's answer may repeat a password apart from its address.
        found = re.match(r"https?://(?:[^/:]*:)?([^/]+)@", remote)
        self._secrets = [secret for secret in (token, found[1] if found else "") if secret]

    def hide(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _HIDDEN)
        return _CREDENTIALS.sub("", text.replace(f"{_HIDDEN}@", "@"))

    @contextmanager
    def failing(self) -> Iterator[None]:
        try:
            yield
        except Unavailable as failure:
            raise Unavailable(self.hide(str(failure)), self.hide(failure.hint)) from None
        except Invalid as invalid:
            problems = (
                replace(problem, message=self.hide(problem.message), hint=self.hide(problem.hint))
                for problem in invalid.problems
            )
            raise Invalid(*problems) from None
        except OSError as error:
            hint = "Nothing is lost. Check that the disk has room, and can be written."
            raise Unavailable(self.hide(str(error)), hint) from None
