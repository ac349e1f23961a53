"""Making one signed request to an endpoint.

Only the status, any wait, and the message of a Discord error are passed on. No URL or other reply text is.
"""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
import standardwebhooks
from aiohttp.abc import AbstractResolver
from aiohttp.http import HttpProcessingError
from yarl import URL

from upcount import __version__
from upcount.encounters.worker import compute, weight_of_json
from upcount.webhooks import discord, guard
from upcount.webhooks.endpoint import Endpoint
from upcount.webhooks.messages import Message
from upcount_schemas.webhooks import DeliveryError, Disabled

_LONGEST_WAIT = 24 * 3600
_REPLY_BYTES = 4096


class PostResult(NamedTuple):
    """`wait` is the seconds that the receiver asked to be left alone for. `disable` is set where retries can't help."""

    error: DeliveryError | None
    status: int | None = None
    wait: float = 0
    disable: Disabled | None = None
    reason: str | None = None


class WebhookPoster:
    def __init__(self, *, allow_private: bool, timeout: float = 15, resolver: AbstractResolver | None = None) -> None:
        self._timeout = timeout
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(
                limit=0, resolver=resolver, socket_factory=None if allow_private else guard.public_socket
            ),
            headers={"User-Agent": f"Upcount/{__version__}", "Accept-Encoding": "identity"},
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )

    async def close(self) -> None:
        await self._session.close()

    async def send(self, endpoint: Endpoint, message: Message) -> PostResult:
        now = datetime.now(UTC)
        sign = standardwebhooks.Webhook(endpoint.secret).sign
        signature = await compute(weight_of_json(len(message.body)), sign, message.id, now, message.body.decode())
        headers = {
            "Content-Type": "application/json",
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": signature,
        }
        to_discord = endpoint.format == "discord"
        if to_discord:
            headers["User-Agent"] = discord.USER_AGENT
        url = discord.address(URL(endpoint.url)) if to_discord else URL(endpoint.url)
        try:
            async with (
                asyncio.timeout(self._timeout),
                self._session.post(url, data=message.body, headers=headers, allow_redirects=False) as reply,
            ):
                return await _from_discord(reply) if to_discord else _result_of(reply)
        except TimeoutError:
            return PostResult("timeout")
        except aiohttp.ClientSSLError:
            return PostResult("tls")
        except (aiohttp.ClientError, HttpProcessingError, OSError, ValueError) as error:
            return PostResult("private_address" if getattr(error, "errno", None) == guard.REFUSED else "unreachable")


def _result_of(reply: aiohttp.ClientResponse) -> PostResult:
    status = reply.status
    if 200 <= status < 300:
        return PostResult(None, status)
    error: DeliveryError = "redirect" if 300 <= status < 400 else "status"
    return PostResult(error, status, _retry_after(reply.headers), "gone" if status == 410 else None)


async def _from_discord(reply: aiohttp.ClientResponse) -> PostResult:
    result = _result_of(reply)
    if reply.headers.get("X-RateLimit-Remaining") == "0":
        with suppress(ValueError):
            result = result._replace(
                wait=max(result.wait, _bounded(float(reply.headers.get("X-RateLimit-Reset-After", 0))))
            )
    if not 400 <= reply.status < 500:
        return result
    body = b""
    with suppress(aiohttp.ClientError):  # The status counts even if the body is cut off.
        while piece := await reply.content.read(_REPLY_BYTES - len(body)):
            body += piece
    error = discord.read_error(body)
    return result._replace(
        wait=result.wait if error.retry_after is None else _bounded(error.retry_after),
        disable=error.disables(reply.status),
        reason=error.reason,
    )


def _retry_after(headers: Mapping[str, str]) -> float:
    """It is either seconds or a date."""
    header = headers.get("Retry-After", "")
    with suppress(ValueError):
        return _bounded(float(header))
    with suppress(ValueError, OverflowError):
        return _bounded(parsedate_to_datetime(header).timestamp() - time.time())
    return 0


def _bounded(seconds: float) -> float:
    return min(seconds, _LONGEST_WAIT) if seconds > 0 else 0
