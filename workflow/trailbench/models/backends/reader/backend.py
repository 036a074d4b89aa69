"""A reader behind the interface of a chat model, so that it is cached, metered and timed as one is."""

import os
from pathlib import Path

import msgspec
from tokenizers import Tokenizer

from trailbench.config.roles import ChatModel
from trailbench.errors import Failure
from trailbench.models.backends.interface import Completion, Request
from trailbench.models.backends.reader.extractive import ExtractiveReader
from trailbench.models.backends.reader.generative import GenerativeReader
from trailbench.models.backends.reader.weights import converted
from trailbench.records.usage import Usage


class ReaderChat:
    """The chat backend that runs an extractive or a generative reader."""

    def __init__(self, model: ChatModel, cache: Path) -> None:
        folder, conversion = converted(model, cache)
        self._model = model
        self._revision = conversion.revision
        # A question to each core is quicker than all cores on one question.
        self._cores = min(len(os.sched_getaffinity(0)), model.concurrency)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._reader: ExtractiveReader | GenerativeReader
        if conversion.kind == "extractive":
            self._reader = ExtractiveReader(folder, self._tokenizer)
        else:
            self._reader = GenerativeReader(folder, self._tokenizer, conversion, self._cores)

    def prepare(self) -> None:
        """Do nothing, since the model is loaded already."""

    def slots(self, tokens: int) -> int:
        """Return the number of cores in use, since each answers one question."""
        return self._cores

    def complete(self, request: Request) -> Completion:
        """Answer the request's second message, the question, from its first, the passages."""
        passages, question = (message["content"] for message in request.messages)
        model = self._model
        length = len(self._tokenizer.encode(f"{passages}\n{question}").ids)
        if length + model.max_tokens > model.context:
            sizes = f"{length} prompt and {model.max_tokens} output tokens"
            raise Failure("context_overflow", f"{sizes} exceed the context of {model.context}")
        answer, tokens_read, tokens_written = self._reader.read(passages, question, model.max_tokens)
        reply = msgspec.json.encode({"answer": answer}).decode()
        usage = Usage(calls=1, prompt_tokens=tokens_read, completion_tokens=tokens_written, served=(self._revision,))
        return Completion(reply, cut_off=False, usage=usage)
