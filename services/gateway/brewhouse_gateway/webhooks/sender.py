"""One attempt at one delivery, as the Standard Webhooks specification describes it."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

import aiohttp
from aiohttp.abc import AbstractResolver
from google.protobuf.json_format import MessageToDict
from standardwebhooks import Webhook

from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway.webhooks.destinations import Destinations, ForbiddenAddressError
from brewhouse_gateway.webhooks.webhooks import LeasedDelivery
from brewhouse_server.clock import Clock

ATTEMPT_SECONDS = 15

_GONE = 410


@dataclass(frozen=True)
class Outcome:
    status: int = 0
    problem: str = ""
    """Empty if the receiver accepted the delivery."""
    retry_after_seconds: int = 0
    final: bool = False
    """Whether a problem is not worth another attempt."""


class Sender:
    def __init__(
        self, destinations: Destinations, clock: Clock, resolver: AbstractResolver | None = None
    ) -> None:
        self._destinations = destinations
        self._clock = clock
        # Not the system's resolver. Its few threads serve the whole process, and names whose
        # servers never answer would hold them all.
        self._resolver = resolver or aiohttp.AsyncResolver()
        self._session = aiohttp.ClientSession(
            # AttemptPool bounds the sockets in use. One that falls idle is soon closed.
            connector=aiohttp.TCPConnector(
                limit=0,
                keepalive_timeout=1,
                resolver=self._resolver,
                socket_factory=destinations.open_socket,
            ),
            timeout=aiohttp.ClientTimeout(total=ATTEMPT_SECONDS),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"user-agent": "Brewhouse", "content-type": "application/json"},
            auto_decompress=False,
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()
        await self._resolver.close()

    async def send(self, leased: LeasedDelivery) -> Outcome:
        notice = leased.delivery.notice
        body = body_of(notice)
        now = datetime.fromtimestamp(self._clock() // 1000, UTC)
        signatures = (Webhook(secret).sign(notice.id, now, body) for secret in leased.secrets)
        headers = {
            "webhook-id": notice.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        }
        return await self.post(leased.url, body, headers)

    async def post(self, url: str, body: bytes, headers: dict[str, str]) -> Outcome:
        # The operator may allow less now than when the URL was set.
        if problem := self._destinations.problem_with(url):
            return Outcome(problem=problem)
        try:
            async with self._session.post(
                url, data=body, headers=headers, allow_redirects=False
            ) as response:
                return _outcome(response, self._clock())
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return Outcome(problem=_describe(error))


def body_of(notice: Notice) -> bytes:
    happened = datetime.fromtimestamp(notice.time_ms / 1000, UTC)
    event = {
        "type": f"notice.{notice.WhichOneof('kind')}",
        "timestamp": happened.isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "data": MessageToDict(notice),
    }
    return json.dumps(event, separators=(",", ":")).encode()


def _outcome(response: aiohttp.ClientResponse, now_ms: int) -> Outcome:
    status = response.status
    if 200 <= status < 300:
        return Outcome(status)
    if 300 <= status < 400:
        return Outcome(status, f"The receiver answered {status}, and redirects are not followed.")
    seconds = _seconds_to_wait(response.headers.get("retry-after", ""), now_ms)
    return Outcome(status, f"The receiver answered {status}.", seconds, final=status == _GONE)


def _seconds_to_wait(retry_after: str, now_ms: int) -> int:
    if re.fullmatch("[0-9]{1,9}", retry_after):
        return int(retry_after)
    try:
        return max(0, int(parsedate_to_datetime(retry_after).timestamp()) - now_ms // 1000)
    except (ValueError, OverflowError):
        return 0


def _describe(error: Exception) -> str:
    """In our own words: aiohttp's would show an app the addresses behind the operator's names."""
    match error:
        case TimeoutError():
            return f"The receiver did not answer within {ATTEMPT_SECONDS} seconds."
        case aiohttp.ClientSSLError():
            return "The receiver's certificate or TLS was not accepted."
        case (
            aiohttp.ClientConnectorDNSError()
            | aiohttp.ClientConnectorError(os_error=ForbiddenAddressError())
        ):
            return "The receiver's name has no public address."
        case aiohttp.ClientConnectorError():
            return "No connection could be made to the receiver."
        case _:
            return "The receiver broke off, or its answer was not HTTP."
