"""Checking the settings of a team's system behind a URL: its address, the request to post, and the reply's paths."""

import re
from collections.abc import Iterator, Mapping
from string import Template
from typing import Any
from urllib.parse import urlsplit

import jmespath
from pydantic import field_validator

from trailbench.config.strict import Strict

PLACEHOLDERS = ("{question}", "{history}", "{document}")
_LIKE_A_PLACEHOLDER = re.compile(r"\{\s*\w+\s*\}")
_SECRET_NAME = re.compile(r"auth|key|token|secret|password|cookie", re.IGNORECASE)


class ResponsePaths(Strict):
    """Where in a service's JSON reply each thing is, as JMESPath expressions."""

    answer: str
    passages: str | None = None
    pages: str | None = None
    cost: str | None = None

    @field_validator("*")
    @classmethod
    def _check_path(cls, path: str | None) -> str | None:
        try:
            return path and jmespath.compile(path).expression
        except jmespath.exceptions.JMESPathError:
            raise ValueError(f"`{path}` is not a JMESPath, such as result.text or sources[].text") from None


def check_url(url: str) -> None:
    """Raise `ValueError` unless this is an address that holds no secret. The message never repeats it."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("`url` must be an address such as http://127.0.0.1:8080/ask")
    if parts.username or parts.password or _SECRET_NAME.search(parts.query):
        raise ValueError("`url` must hold no credentials; name the key's variable in `api_key_env` or `headers`")


def check_request(request: Any) -> None:
    """Raise `ValueError` unless a template asks the question, and all that looks like a placeholder is one."""
    values = list(texts_in(request))
    for value in values:
        if value not in PLACEHOLDERS and _LIKE_A_PLACEHOLDER.search(value):
            raise ValueError(
                f"`request` has `{value[:60]}`. Only a value that is just one of these is filled in: "
                f"{', '.join(PLACEHOLDERS)}"
            )
    if "{question}" not in values:
        raise ValueError('`request` must have the value "{question}", in quotation marks')


def check_headers(headers: Mapping[str, str]) -> None:
    """Raise `ValueError` if a header that holds a key has it written out, where it would reach the report."""
    for name, value in headers.items():
        template = Template(value)
        if not template.is_valid() or (_SECRET_NAME.search(name) and not template.get_identifiers()):
            raise ValueError(f'`headers`: give {name} from the environment, as in "${{MY_KEY}}". Write a dollar as $$')


def texts_in(template: Any) -> Iterator[str]:
    """Yield every string among a template's values, at any depth."""
    if isinstance(template, str):
        yield template
    elif isinstance(template, Mapping):
        yield from texts_in(list(template.values()))
    elif isinstance(template, list):
        for item in template:
            yield from texts_in(item)
