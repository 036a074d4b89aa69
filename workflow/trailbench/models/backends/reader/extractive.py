"""A reader that finds its answer in the passages, as models trained on SQuAD do, through ONNX Runtime."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from trailbench.models.backends.onnx_sessions import feed, open_session

# Such models are trained on windows of this many tokens, of which the question takes the first few.
WINDOW_TOKENS = 384
QUESTION_TOKENS = 96
OVERLAP_TOKENS = 64


class ExtractiveReader:
    """Answers a question with a span of the passages, which it reads in overlapping windows."""

    def __init__(self, folder: Path, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._session = open_session(folder / "model.onnx", threads=1)

    def read(self, passages: str, question: str, max_tokens: int) -> tuple[str, int, int]:
        """Return the likeliest span of up to `max_tokens`, the number of tokens read, and the number in the span.

        It always answers, unless there are no passages. A span is scored against its window's first token, where the
        model points when it sees no answer, which makes the spans of different windows comparable.
        """
        text = " ".join(passages.split())
        encoded_question = self._tokenizer.encode(question, add_special_tokens=False)
        encoded_question.truncate(QUESTION_TOKENS)

        best_score = -np.inf
        answer = ""
        answer_tokens = 0
        tokens_read = 0
        for window in self._windows(text, len(encoded_question.ids)):
            pair = self._tokenizer.post_process(encoded_question, window)
            score, start, end = self._best_span(pair, len(window.ids), max_tokens)
            tokens_read += len(pair.ids)
            if score > best_score:
                best_score = score
                answer_tokens = end - start + 1
                start_character, _ = window.offsets[start]
                _, end_character = window.offsets[end]
                answer = text[start_character:end_character]
        return answer.strip(), tokens_read, answer_tokens

    def _windows(self, text: str, question_tokens: int) -> list[Encoding]:
        """Cut a text into overlapping windows, each of which fits the model together with the question."""
        room = WINDOW_TOKENS - question_tokens - self._tokenizer.num_special_tokens_to_add(is_pair=True)
        encoded = self._tokenizer.encode(text, add_special_tokens=False)
        encoded.truncate(room, stride=OVERLAP_TOKENS)
        if not encoded.ids:
            return []
        return [encoded, *encoded.overflowing]

    def _best_span(self, pair: Encoding, length: int, max_tokens: int) -> tuple[float, int, int]:
        """Return the score of the best span, and its first and last token, counted within the window's passages."""
        inputs = feed({"input_ids": pair.ids, "token_type_ids": pair.type_ids})
        logits: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        ordinary_positions = np.flatnonzero(np.array(pair.special_tokens_mask) == 0)
        passage_positions = ordinary_positions[-length:]  # the question comes first
        starts, ends = (logits[passage_positions] - logits[0]).T
        # A row is a start and a column an end. A span may neither end before it starts nor pass `max_tokens`.
        spans = np.ones((length, length), bool)
        allowed = np.triu(spans) & np.tril(spans, max_tokens - 1)
        scores = np.where(allowed, starts[:, None] + ends[None, :], -np.inf)
        start, end = divmod(int(scores.argmax()), length)
        return float(scores[start, end]), start, end
