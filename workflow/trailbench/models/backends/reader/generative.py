"""A reader that writes its answer, such as FLAN-T5 or a small chat model, through CTranslate2."""

from pathlib import Path

from tokenizers import Tokenizer

from trailbench.models.backends.reader.weights import Conversion
from trailbench.resources import prompt


class GenerativeReader:
    """Answers a question by greedy decoding, with an encoder-decoder or a decoder-only model."""

    def __init__(self, folder: Path, tokenizer: Tokenizer, conversion: Conversion, cores: int) -> None:
        import ctranslate2

        self._tokenizer = tokenizer
        self._conversion = conversion
        threads = {"inter_threads": cores, "intra_threads": 1}
        if conversion.kind == "encoder-decoder":
            self._network = ctranslate2.Translator(str(folder), compute_type="int8", **threads)
        else:
            # A chat model's activations have outliers that 8 bits cannot hold: SmolLM2 then copies 1102 as 1111.
            self._network = ctranslate2.Generator(str(folder), compute_type="float32", **threads)

    def read(self, passages: str, question: str, max_tokens: int) -> tuple[str, int, int]:
        """Return the answer, cut at `max_tokens`, and the numbers of tokens read and written."""
        if passages:
            text = prompt("short_answer", passages=passages, question=question)
        else:
            text = prompt("short_answer_unaided", question=question)
        before, after = self._conversion.template
        # A chat template brings its own special tokens.
        tokens = self._tokenizer.encode(before + text + after, add_special_tokens=not before).tokens
        output = self._generate(tokens, max_tokens)
        return self._tokenizer.decode(output), len(tokens), len(output)

    def _generate(self, tokens: list[str], max_tokens: int) -> list[int]:
        """Return the ids of the likeliest next tokens, one after another."""
        if self._conversion.kind == "encoder-decoder":
            (result,) = self._network.translate_batch(
                [tokens], beam_size=1, max_input_length=0, max_decoding_length=max_tokens
            )
            ids = map(self._tokenizer.token_to_id, result.hypotheses[0])
            return [token_id for token_id in ids if token_id is not None]
        (result,) = self._network.generate_batch([tokens], max_length=max_tokens, include_prompt_in_result=False)
        return list(result.sequences_ids[0])
