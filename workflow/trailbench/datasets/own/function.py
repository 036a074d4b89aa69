"""Calling a team's function, which may be async, may stream, and may never return."""

import asyncio
import inspect
import threading
import time
import traceback
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from numbers import Number
from queue import Empty, LifoQueue, SimpleQueue
from typing import Any

from msgspec import to_builtins

from trailbench.datasets.own.answers import Row, find_columns
from trailbench.errors import Failure
from trailbench.records.answers import Query
from trailbench.systems.base.registry import load_function


class _Worker:
    """A thread that runs one call after another. Unlike an executor's, it does not keep the process alive."""

    def __init__(self) -> None:
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        """Start a call, and return its future."""
        future: Future[Any] = Future()
        self._calls.put((call, future))
        return future

    def _work(self) -> None:
        while True:
            call, future = self._calls.get()
            try:
                future.set_result(call())
            except BaseException as error:  # even sys.exit must cost only its own question
                future.set_exception(error)


class TeamFunction:
    """A function from a question to an answer.

    One thread imports it and makes its calls, as far as they do not overlap, since an SQLite connection works only in
    the thread that opened it. All its async work shares one event loop, since a client works only in its own.
    """

    def __init__(self, name: str, timeout: float) -> None:
        self._name = name
        self._timeout = timeout
        worker = _Worker()
        self._function: Callable[..., Any] = worker.submit(partial(load_function, name)).result()
        self._idle: LifoQueue[_Worker] = LifoQueue()
        self._idle.put(worker)
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._parameters = inspect.signature(self._function).parameters
        self.history_advice = "" if "history" in self._parameters else f"Give {name} a parameter `history`."

    def ask(self, query: Query) -> Row:
        """Call the function once, and return the fields of its answer."""
        try:
            worker = self._idle.get_nowait()
        except Empty:
            worker = _Worker()
        call = worker.submit(partial(self._call, query))
        try:
            error = call.exception(self._timeout)
        except TimeoutError:  # the worker is left to its call
            raise Failure("timeout", f"{self._name} did not return within {self._timeout:g} s") from None
        self._idle.put(worker)

        if isinstance(error, Failure):
            raise error
        if error:
            traceback.print_exception(error)
            raise Failure("crashed", repr(error))
        row: Row = call.result()
        return row

    def _call(self, query: Query) -> Row:
        offered = {"document": query.document or query.allowed, "history": to_builtins(query.history)}
        arguments = {name: value for name, value in offered.items() if name in self._parameters}
        start = time.perf_counter()
        reply = self._function(query.text, **arguments)
        if inspect.isawaitable(reply):
            reply = self._wait_for(reply)
        row = self._fields(reply)
        row["answer"] = self._text(row["answer"])
        return {"seconds": time.perf_counter() - start} | row

    def _fields(self, reply: Any) -> Row:
        """Return the fields of a reply that is a mapping or an object. Any other reply is itself the answer."""
        if isinstance(reply, Mapping):
            given = {str(key): value for key, value in reply.items()}
            names = tuple(given)
            value_of = given.__getitem__
        else:
            names = tuple(name for name in dir(reply) if not name.startswith("_"))
            value_of = partial(getattr, reply)
        values = {field: value_of(names[column]) for field, column in find_columns(names, False).items()}
        row = {field: value for field, value in values.items() if not callable(value)}
        return row if "answer" in row else {"answer": reply}

    def _text(self, answer: Any) -> str | None:
        """Return an answer's text. The pieces of a stream are joined, and nothing is taken for its `repr`."""
        if answer is None:
            return None
        if isinstance(answer, str | Number):
            return str(answer)
        if isinstance(answer, AsyncIterator):
            answer = iter(self._wait_for(_collected(answer)))
        if isinstance(answer, Iterator):
            return "".join(self._text(self._fields(piece)["answer"]) or "" for piece in answer)
        advice = "It must return text, a stream of text, or a mapping or an object that has text in `answer`."
        raise Failure("rejected", f"{self._name} gave a {type(answer).__name__} as its answer. {advice}")

    def _wait_for(self, awaitable: Any) -> Any:
        """Run async work in the one event loop. It is cancelled soon after the time is up."""
        limited = asyncio.wait_for(awaitable, self._timeout + 1)
        return asyncio.run_coroutine_threadsafe(limited, self._loop).result()


async def _collected(stream: AsyncIterator[Any]) -> list[Any]:
    return [piece async for piece in stream]
