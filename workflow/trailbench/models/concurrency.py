"""Working through a list with several items in flight."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

from tqdm import tqdm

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
    with ThreadPoolExecutor(MOST_THREADS) as pool, tqdm(desc=label, total=len(items), disable=not label) as bar:
        while running or len(futures) < len(items):
            if len(futures) < len(items) and running < max(1, slots()) and finished.empty():
                futures.append(pool.submit(work, items[len(futures)]))
                futures[-1].add_done_callback(finished.put)
                running += 1
            else:
                finished.get().result()
                running -= 1
                bar.update()
    return [future.result() for future in futures]
