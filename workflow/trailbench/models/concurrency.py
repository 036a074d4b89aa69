"""Working through a list with several items in flight."""

import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from tqdm import tqdm

from trailbench.models.interrupts import interrupted

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_THREADS = 512


def in_flight(
    items: Sequence[Item], work: Callable[[Item], Result], slots: Callable[[], int], label: str | None = None
) -> list[Result]:
    """The results, in the items' order. `slots` is asked before each start, and an exception starts nothing more."""
    finished: SimpleQueue[Future[Result]] = SimpleQueue()
    futures: list[Future[Result]] = []
    running = 0
    pool = ThreadPoolExecutor(MOST_THREADS)
    try:
        with tqdm(desc=label, total=len(items), disable=not label) as bar:
            while running or len(futures) < len(items):
                if len(futures) < len(items) and running < max(1, slots()) and finished.empty():
                    futures.append(pool.submit(work, items[len(futures)]))
                    futures[-1].add_done_callback(finished.put)
                    running += 1
                else:
                    finished.get().result()
                    running -= 1
                    bar.update()
    except KeyboardInterrupt:
        interrupted.set()
        print("\nWaiting for the replies in flight, to keep them. Ctrl-C again drops them.", file=sys.stderr)
        # In a thread, so that nothing more is sent even if a second Ctrl-C ends the wait.
        draining = threading.Thread(target=_drain, args=(pool,), daemon=True)
        draining.start()
        draining.join()
        raise
    except Exception:
        pool.shutdown()
        raise
    pool.shutdown()
    return [future.result() for future in futures]


def _drain(pool: ThreadPoolExecutor) -> None:
    pool.shutdown()
    interrupted.clear()
