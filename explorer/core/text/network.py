"""Downloading, with progress, a time-out and the size limit."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

import httpx2
from anyio.from_thread import start_blocking_portal

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.text.formats import require_size

TIMEOUT_SECONDS = 20.0

_GITHUB_PAGE = re.compile(r"https?://(?:www\.)?github\.com/([^/]+/[^/]+)/blob/([^?#]+).*", re.IGNORECASE)
# Uncompressed, a download's stated length is the one to check and to count towards.
_HEADERS = {"User-Agent": "markov-explorer", "Accept-Encoding": "identity"}


@dataclass
class Download:
    data: bytearray = field(default_factory=bytearray)
    expected: int = 0
    media_type: str = ""


def file_address(address: str) -> str:
    """The address of the file itself, where `address` is GitHub's page about a file."""
    page = _GITHUB_PAGE.fullmatch(address)
    return f"https://raw.githubusercontent.com/{page[1]}/{page[2]}" if page else address


def download(address: str) -> Download:
    received = Download()
    try:
        # A blocking read could not be cancelled while the server is silent, so it is waited for in steps.
        with start_blocking_portal() as portal:
            transfer = portal.start_task_soon(_receive, address, received)
            while not transfer.done():
                share = min(len(received.data) / received.expected, 1) if received.expected else None
                progress.report("Downloading", share)
                with suppress(TimeoutError):
                    transfer.exception(timeout=0.05)
            transfer.result()
    except httpx2.TimeoutException as error:
        raise InputError(
            f"The download of {address} stalled for {TIMEOUT_SECONDS:g} seconds. "
            "Check your connection, and try again."
        ) from error
    except httpx2.TooManyRedirects as error:
        raise InputError(f"{address} redirects without end. Save the page from a browser instead.") from error
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError) as error:
        raise InputError(f"{address} does not lead to a web address. Check it for slips.") from error
    except httpx2.HTTPError as error:
        raise InputError(
            f"Cannot download {address}: {str(error).rstrip('.') or 'the connection broke'}. "
            "Check the address and your connection, and try again."
        ) from error
    return received


async def _receive(address: str, received: Download) -> None:
    url = httpx2.URL(file_address(address))
    if not url.host or not 0 <= (url.port or 0) < 1 << 16:
        raise httpx2.InvalidURL(address)
    async with (
        httpx2.AsyncClient(headers=_HEADERS, timeout=TIMEOUT_SECONDS, follow_redirects=True) as client,
        client.stream("GET", url) as response,
    ):
        if not response.is_success:
            remedy = "Try again later." if response.is_server_error else "Check the address in a browser."
            raise InputError(f"{address} answered {response.status_code} {response.reason_phrase}. {remedy}")
        received.media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        received.expected = int(response.headers.get("Content-Length", 0))
        require_size(address, received.expected)
        async for chunk in response.aiter_bytes():
            require_size(address, len(received.data) + len(chunk))
            received.data += chunk
