"""A reader that marks its answer in the passages, as models trained on SQuAD do, through ONNX Runtime."""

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
    def __init__(self, folder: Path, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._session = open_session(folder / "model.onnx", threads=1)

    def read(self, passages: str, question: str, most: int) -> tuple[str, int, int]:
        """Return the likeliest span of up to `most` tokens, and the numbers of tokens read and marked.

        It always answers, unless there are no passages. A span is scored against its window's first token, where the
        model points when it sees no answer, which makes the spans of different windows comparable.
        """
        text = " ".join(passages.split())
        asked = self._tokenizer.encode(question, add_special_tokens=False)
        asked.truncate(QUESTION_TOKENS)
        first = self._tokenizer.encode(text, add_special_tokens=False)
        room = WINDOW_TOKENS - len(asked.ids) - self._tokenizer.num_special_tokens_to_add(is_pair=True)
        first.truncate(room, stride=OVERLAP_TOKENS)

        best_score, answer, read, marked = -np.inf, "", 0, 0
        for window in [first, *first.overflowing] if first.ids else []:
            pair = self._tokenizer.post_process(asked, window)
            score, start, end = self._best_span(pair, len(window.ids), most)
            read += len(pair.ids)
            if score > best_score:
                best_score, marked = score, end - start + 1
                answer = text[window.offsets[start][0] : window.offsets[end][1]]
        return answer.strip(), read, marked

    def _best_span(self, pair: Encoding, length: int, most: int) -> tuple[float, int, int]:
        """Return the score of the best span, and its first and last token, counted within the window's passages."""
        inputs = feed({"input_ids": pair.ids, "token_type_ids": pair.type_ids})
        logits: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        places = np.flatnonzero(np.array(pair.special_tokens_mask) == 0)[-length:]
        starts, ends = (logits[places] - logits[0]).T
        spans = np.ones((length, length), bool)
        allowed = np.triu(spans) & np.tril(spans, most - 1)
        scores = np.where(allowed, starts[:, None] + ends[None, :], -np.inf)
        start, end = divmod(int(scores.argmax()), length)
        return float(scores[start, end]), start, end
