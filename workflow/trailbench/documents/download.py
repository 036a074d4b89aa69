"""Downloads a file whole, or not at all."""

from http import HTTPStatus
from pathlib import Path

import httpx2
import tenacity

from trailbench.storage import replacing

ATTEMPTS = 4
_TRANSIENT_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


class DownloadError(Exception):
    """A file could not be downloaded. The message is the cause."""


def download(url: str, target: Path, *, begins: bytes = b"") -> None:
    """Fetch `url`, unless `target` is there already. The content must hold `begins` near its start."""
    if target.exists():
        return
    try:
        _fetch(url, target, begins)
    except httpx2.HTTPStatusError as error:
        raise DownloadError(f"{url} gave HTTP {error.response.status_code}") from error
    except httpx2.HTTPError as error:
        raise DownloadError(f"{url} could not be fetched: {error}") from error


def _is_transient(error: BaseException) -> bool:
    if isinstance(error, httpx2.HTTPStatusError):
        return error.response.is_server_error or error.response.status_code in _TRANSIENT_STATUSES
    return isinstance(error, httpx2.TransportError)


@tenacity.retry(
    retry=tenacity.retry_if_exception(_is_transient),
    stop=tenacity.stop_after_attempt(ATTEMPTS),
    wait=tenacity.wait_exponential(multiplier=0.5),
    reraise=True,
)
def _fetch(url: str, target: Path, begins: bytes) -> None:
    content = httpx2.get(url, follow_redirects=True, timeout=60).raise_for_status().content
    if begins not in content[:1024]:  # a proxy's sign-in page would otherwise be kept for good
        raise DownloadError(f"{url} gave something other than the file")
    with replacing(target) as file:
        file.write(content)
