"""What any HTTP client here needs: a limit on a whole request's time, and how long a server asks us to wait."""

import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx2

T = TypeVar("T")


def within(seconds: float, fetch: Callable[[float], T]) -> T:
    """Call `fetch` with a deadline in another thread, and raise `TimeoutError` if it takes over `seconds`.

    The client's own time-out is for each read, which a server that sends a byte now and then never passes.
    """
    deadline = time.monotonic() + seconds
    outcome = Future[T]()

    def work() -> None:
        try:
            outcome.set_result(fetch(deadline))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    # A little longer, so that the client can say that it never connected, and so was never billed.
    return outcome.result(seconds + 0.1)


def retry_after(response: httpx2.Response) -> float | None:
    """Return the seconds that we are asked to wait: by a header's number or date, or in the body as Gemini asks."""
    in_body = re.search(r'"retryDelay":\s*"([\d.]+)s"', response.text)
    asked = response.headers.get("retry-after", in_body[1] if in_body else "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(asked).timestamp() - time.time())
    return None
