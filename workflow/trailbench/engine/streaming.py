"""Turning work that reports its steps into a stream of them, for plain code and for async code."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Generator
from queue import SimpleQueue

from trailbench.engine.replies import Reply
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Step
from trailbench.systems.base.attempt import Watch

Work = Callable[[Watch], Reply]
_Event = Step | Reply | Exception


def stream(work: Work) -> Generator[Step | Reply, None, None]:
    """Yield each step as it is done, and then the reply. If the stream is closed, no further call is made."""
    events: SimpleQueue[_Event] = SimpleQueue()
    abandoned = _start(work, events.put)
    try:
        while True:
            event = events.get()
            if isinstance(event, Exception):
                raise event
            yield event
            if isinstance(event, Reply):
                return
    finally:
        abandoned.set()


async def async_stream(work: Work) -> AsyncIterator[Step | Reply]:
    """Do the same without blocking the event loop."""
    events: asyncio.Queue[_Event] = asyncio.Queue()
    loop = asyncio.get_running_loop()
    abandoned = _start(work, lambda event: loop.call_soon_threadsafe(events.put_nowait, event))
    try:
        while True:
            event = await events.get()
            if isinstance(event, Exception):
                raise event
            yield event
            if isinstance(event, Reply):
                return
    finally:
        abandoned.set()


def _start(work: Work, send: Callable[[_Event], object]) -> threading.Event:
    """Run the work in a thread, and return the event that ends it at its next step."""
    abandoned = threading.Event()

    def watch(step: Step) -> None:
        if abandoned.is_set():
            raise TrailbenchError("Nobody is waiting for the answer.")
        send(step)

    def run() -> None:
        ending: _Event
        try:
            ending = work(watch)
        except Exception as error:
            ending = error
        if not abandoned.is_set():
            send(ending)

    threading.Thread(target=run, daemon=True).start()
    return abandoned
