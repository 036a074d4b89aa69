"""Working through a list with several items in flight."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import TypeVar

from tqdm import tqdm

from trailbench.models.interrupts import interrupted

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 512
# A model's limit rises once it has replied, and nothing announces that. So whoever waits for a slot looks again.
_LOOK_AGAIN_SECONDS = 0.05


class Slots:
    """Limits how many threads use something at once. The limit may change as they do."""

    def __init__(self, limit: Callable[[], int] = lambda: 1) -> None:
        self.limit = limit
        self._taken = 0
        self._freed = threading.Condition()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Wait for a free slot, and hold it."""
        with self._freed:
            while self._taken >= max(1, self.limit()):
                self._freed.wait(_LOOK_AGAIN_SECONDS)
            self._taken += 1
        try:
            yield
        finally:
            with self._freed:
                self._taken -= 1
                self._freed.notify()


def in_flight(
    items: Iterable[Item], work: Callable[[Item], Result], slots: Callable[[], int], label: str | None = None
) -> list[Result]:
    """Do the work on each item, with up to `slots()` at once, and return the results in the items' order.

    An item is taken from `items` only when a slot is free for it. After an exception, nothing more is started.
    """
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    futures: list[Future[Result]] = []
    pool = ThreadPoolExecutor(MOST_THREADS)
    progress = tqdm(desc=label, total=len(items) if isinstance(items, Sized) else None, disable=not label)
    collected = 0

    def wait_until_fewer_than(limit: Callable[[], int]) -> None:
        nonlocal collected
        while len(futures) - collected >= max(1, limit()) or not finished.empty():
            with suppress(Empty):
                finished.get(timeout=_LOOK_AGAIN_SECONDS).result()
                collected += 1
                progress.update()

    try:
        with progress:
            for item in items:
                future = pool.submit(work, item)
                future.add_done_callback(finished.put)
                futures.append(future)
                wait_until_fewer_than(slots)
            wait_until_fewer_than(lambda: 1)
    except KeyboardInterrupt:
        _keep_replies_in_flight(pool)
        raise
    except Exception:
        pool.shutdown()
        raise
    pool.shutdown()
    return [future.result() for future in futures]


def _keep_replies_in_flight(pool: ThreadPoolExecutor) -> None:
    """After Ctrl-C, send nothing more, and wait for the replies that are on their way."""

    def drain() -> None:
        pool.shutdown()
        interrupted.clear()

    interrupted.set()
    print("\nWaiting for the replies in flight, to keep them. Ctrl-C again drops them.", file=sys.stderr)
    # In a thread, so that nothing more is sent even if a second Ctrl-C ends the wait.
    draining = threading.Thread(target=drain, daemon=True)
    draining.start()
    draining.join()
