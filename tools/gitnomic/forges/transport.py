"""HTTP for both forges: reads are tried again, and writes only if they surely did nothing."""

import time
from collections.abc import Callable, Mapping
from email.utils import parsedate_to_datetime
from functools import cache
from ssl import SSLContext
from typing import Any, TypeVar

import httpx
from pydantic import TypeAdapter, ValidationError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from gitnomic import __version__
from gitnomic.model.problem import Unavailable

T = TypeVar("T")

ATTEMPTS = 3
# A longer wait would burn a runner's minutes for what the next run does anyway.
LONGEST_WAIT = 60
AGAIN = "Nothing is lost: the next run carries on from here."


class Denied(Unavailable):
    """The forge understood and said no, so asking again will not help."""

    def __init__(self, status: int, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.status = status


class Full(Denied):
    """The issue has as many comments as the forge allows."""


class Locked(Denied):
    """The issue takes no more comments, since someone has locked it."""


class Forbidden(Denied):
    """A GraphQL query was answered, but for the fields at `paths`, which are null in `data`."""

    def __init__(self, message: str, data: Any, paths: list[list[str | int]]) -> None:
        super().__init__(403, f"the forge refused a query: {message}")
        self.data, self.paths = data, paths


class RateLimited(Unavailable):
    def __init__(self, wait: float) -> None:
        super().__init__(f"the forge's rate limit is spent for another {wait:.0f} seconds", AGAIN)
        self.wait = wait


class Flaky(Unavailable):
    """A failure that says nothing of whether the request took effect."""


@cache
def _certificates() -> SSLContext:
    return httpx.create_ssl_context()


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def parse(shape: type[T], payload: object) -> T:
    try:
        parsed: T = _adapter(shape).validate_python(payload)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Unavailable(
            f"the forge's reply is not as documented: {place}: {first['msg']}"
        ) from None
    return parsed


def clock(response: httpx.Response) -> int:
    """The forge's time when it answered."""
    try:
        return int(parsedate_to_datetime(response.headers["date"]).timestamp())
    except (KeyError, ValueError):
        return int(time.time())


def body(response: httpx.Response) -> Any:
    _require_content(response)
    try:
        return response.json()
    except ValueError:
        raise Denied(404, f"{response.url} is not a forge's API", "Check the address.") from None


def _require_content(response: httpx.Response) -> None:
    if not response.content.strip():
        raise Flaky(f"the forge sent an empty answer for {response.url.path}", AGAIN)


class Transport:
    """`pace` is the least time between writes."""

    def __init__(
        self,
        headers: Mapping[str, str],
        pace: float = 0,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._client = httpx.Client(
            headers={"User-Agent": f"gitnomic/{__version__}", **headers},
            timeout=30,
            verify=_certificates(),
        )
        self._pace = pace
        self._sleep = sleep
        self._written = 0.0

    def give_up_after(self, seconds: float) -> None:
        """Sets how long each try waits for the forge."""
        self._client.timeout = httpx.Timeout(seconds)

    def read(
        self, url: str, params: Mapping[str, Any] | None = None, allow: tuple[int, ...] = ()
    ) -> httpx.Response:
        return self._retrying(Flaky)(self._get, url, params, allow)

    def query(self, url: str, document: str, variables: Mapping[str, object]) -> Any:
        """The data of a GraphQL query. What does not exist is null in it."""
        return self._retrying(Flaky, Forbidden)(self._graphql, url, document, variables)

    def mutate(self, url: str, document: str, variables: Mapping[str, object]) -> Any:
        return self._retrying()(self._graphql, url, document, variables)

    def write(
        self, method: str, url: str, json: object = None, allow: tuple[int, ...] = ()
    ) -> httpx.Response:
        if (early := self._written + self._pace - time.monotonic()) > 0:
            self._sleep(early)
        try:
            return self._retrying()(self._send, method, url, allow, json=json)
        finally:
            self._written = time.monotonic()

    def _retrying(self, *also: type[Exception]) -> Retrying:
        def worth_it(error: BaseException) -> bool:
            if isinstance(error, RateLimited):
                return error.wait <= LONGEST_WAIT
            return isinstance(error, also)

        def pause(state: RetryCallState) -> float:
            error = state.outcome.exception() if state.outcome else None
            return error.wait if isinstance(error, RateLimited) else 0.1 * state.attempt_number**3

        return Retrying(
            retry=retry_if_exception(worth_it),
            wait=pause,
            stop=stop_after_attempt(ATTEMPTS),
            sleep=self._sleep,
            reraise=True,
        )

    def _get(
        self, url: str, params: Mapping[str, Any] | None, allow: tuple[int, ...]
    ) -> httpx.Response:
        response = self._send("GET", url, allow, params=params)
        if response.status_code == 200:
            _require_content(response)
        return response

    def _graphql(self, url: str, document: str, variables: Mapping[str, object]) -> Any:
        response = self._send("POST", url, (), json={"query": document, "variables": variables})
        reply = body(response) or {}
        errors = reply.get("errors") or ()
        for error in errors:
            # GraphQL reports a spent limit with status 200.
            if str(error.get("type")).startswith("RATE_LIMIT"):
                raise RateLimited(_wait(response))
            if error.get("type") == "UNPROCESSABLE":
                raise Denied(422, f"the forge refused a change: {error.get('message')}")
            if error.get("type") not in ("NOT_FOUND", "FORBIDDEN"):
                raise Flaky(f"the forge could not answer: {error.get('message')}", AGAIN)
        if forbidden := [error for error in errors if error["type"] == "FORBIDDEN"]:
            paths = [error.get("path") or [] for error in forbidden]
            raise Forbidden(forbidden[0].get("message"), reply.get("data"), paths)
        if not (errors or reply.get("data")):
            raise Flaky("the forge sent an empty answer to a query", AGAIN)
        return reply.get("data")

    def _send(
        self, method: str, url: str, allow: tuple[int, ...], **content: Any
    ) -> httpx.Response:
        try:
            # A renamed repository redirects, which is safe to follow only for a read.
            response = self._client.request(
                method, url, follow_redirects=method == "GET", **content
            )
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = str(error) or type(error).__name__
            raise Flaky(f"cannot reach {url}: {reason}", AGAIN) from None
        status = response.status_code
        if response.is_success:
            return response
        said = _message(response)
        spent = response.headers.get("x-ratelimit-remaining") == "0" or "rate limit" in said.lower()
        if status == 429 or (status == 403 and (spent or "retry-after" in response.headers)):
            raise RateLimited(_wait(response))
        if status in allow:
            return response
        message = f"the forge answered {status} to {method} {response.url.path}: {said}"
        if status == 401:
            hint = "The token is wrong, expired or revoked. Put a new one in GITNOMIC_TOKEN."
            raise Unavailable(message, hint)
        # GitHub has no code for either of these.
        if status < 500 and "locked" in said.lower():
            raise Locked(status, message)
        if status == 403 and "commenting is disabled" in said.lower():
            raise Full(status, message)
        unknown = "Check the address, the repository's name and the token's access."
        hint = unknown if status == 404 else ""
        raise Flaky(message, AGAIN) if status >= 500 else Denied(status, message, hint)


def _message(response: httpx.Response) -> str:
    try:
        return str(response.json()["message"])[:300]
    except (ValueError, KeyError, TypeError):
        return response.reason_phrase


def _wait(response: httpx.Response) -> float:
    headers = response.headers
    if headers.get("retry-after", "").isdecimal():
        return int(headers["retry-after"])
    if (
        headers.get("x-ratelimit-remaining") == "0"
        and headers.get("x-ratelimit-reset", "").isdecimal()
    ):
        return max(int(headers["x-ratelimit-reset"]) - clock(response), 1)
    return LONGEST_WAIT
