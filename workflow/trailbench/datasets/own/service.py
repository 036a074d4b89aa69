"""Posting questions to a team's service, and finding the answer in its reply."""

import os
import time
from collections.abc import Mapping
from string import Template
from typing import Any
from urllib.parse import urlsplit

import httpx2
import jmespath
from msgspec import to_builtins

from trailbench.config.services import texts_in
from trailbench.config.variants import Variant
from trailbench.datasets.own.answers import Row, find_columns
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.http import retry_after, within
from trailbench.records.answers import Query

USUAL_REQUEST = {"question": "{question}"}


def key_variables(source: Variant) -> list[str]:
    """Return the environment variables that hold a service's keys."""
    names = [source.api_key_env] if source.api_key_env else []
    for value in (source.headers or {}).values():
        names += Template(value).get_identifiers()
    return names


class TeamService:
    """A service that takes a question as JSON, and replies with JSON or with plain text."""

    def __init__(self, name: str, source: Variant, timeout: float) -> None:
        self._name = name
        self._url = source.url or ""
        self._request = source.request or USUAL_REQUEST
        self._paths = source.response
        self._timeout = timeout
        sends_history = "{history}" in texts_in(self._request)
        self.history_advice = "" if sends_history else 'Put "{history}" in its `request`.'

        self._keys = {variable: os.environ.get(variable, "").strip() for variable in key_variables(source)}
        for variable, key in self._keys.items():
            if not (key and key.isascii() and key.isprintable()):
                raise TrailbenchError(f"systems: `{name}` needs its key in the environment variable {variable}.")
        headers = {header: Template(value).substitute(self._keys) for header, value in (source.headers or {}).items()}
        if source.api_key_env:
            headers["Authorization"] = f"Bearer {self._keys[source.api_key_env]}"
        is_local = urlsplit(self._url).hostname in ("127.0.0.1", "localhost", "::1")  # no proxy reaches our loopback
        self._client = httpx2.Client(headers=headers, timeout=timeout, trust_env=not is_local)

    def ask(self, query: Query) -> Row:
        """Post a question once, and return the fields of the answer."""
        values = {
            "{question}": query.text,
            "{history}": to_builtins(query.history),
            "{document}": query.document or query.allowed,
        }
        body = _filled(self._request, values)
        start = time.perf_counter()
        try:
            response = within(self._timeout, lambda deadline: self._client.post(self._url, json=body))
        except (httpx2.TimeoutException, TimeoutError):
            raise Failure("timeout", f"no reply within {self._timeout:g} s") from None
        except httpx2.RequestError as error:
            raise Failure("connection_error", self._without_keys(str(error))) from None
        seconds = time.perf_counter() - start
        self._check_status(response)
        return {"seconds": seconds} | self._fields(response)

    def _check_status(self, response: httpx2.Response) -> None:
        """Raise a `Failure` for a status that is no success, or stop the run if no later request can succeed."""
        status = response.status_code
        if response.is_success:
            return
        message = f"HTTP {status}: {self._excerpt(response)}"
        if status in (401, 403):
            raise TrailbenchError(f"`{self._name}` refused us. Check `api_key_env` or `headers`. ({message})")
        if status == 429:
            raise Failure("rate_limited", message, retry_after=retry_after(response))
        if status >= 500 or status == 408:
            raise Failure("server_error", message, retry_after=retry_after(response))
        raise Failure("rejected", f"Check `url` and `request`. {message}")

    def _fields(self, response: httpx2.Response) -> Row:
        """Find the answer and the rest by their paths, or with no paths by the names that a file's columns have."""
        try:
            reply = response.json()
        except ValueError:
            is_plain_text = response.headers.get("content-type", "").startswith("text/plain")
            if self._paths or not is_plain_text:
                raise Failure("rejected", f"the reply is not JSON: {self._excerpt(response)}") from None
            reply = response.text

        if self._paths:
            paths = self._paths.model_dump(exclude_none=True)
            row = {"usd" if field == "cost" else field: jmespath.search(path, reply) for field, path in paths.items()}
        elif isinstance(reply, Mapping):
            row = {field: list(reply.values())[column] for field, column in find_columns(tuple(reply), False).items()}
        else:
            row = {"answer": reply}
        if not isinstance(row.get("answer"), str | int | float):
            where = f"at `{self._paths.answer}`" if self._paths else "named `answer`"
            raise Failure("rejected", f"the reply has no text {where}. Check `response`. {self._excerpt(response)}")
        return row

    def _excerpt(self, response: httpx2.Response) -> str:
        return " ".join(self._without_keys(response.text).split())[:300]

    def _without_keys(self, text: str) -> str:
        for key in self._keys.values():
            text = text.replace(key, "[key]")
        return text


def _filled(template: Any, values: Mapping[str, Any]) -> Any:
    """Return a template with each placeholder replaced. The user's text is never read as a template."""
    if isinstance(template, Mapping):
        return {key: _filled(item, values) for key, item in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    return values.get(template, template) if isinstance(template, str) else template
