"""A reader that writes its answer, such as FLAN-T5 or a small chat model, through CTranslate2."""

from pathlib import Path

from tokenizers import Tokenizer

from trailbench.models.backends.reader.weights import Conversion
from trailbench.resources import prompt


class GenerativeReader:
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

    def read(self, passages: str, question: str, most: int) -> tuple[str, int, int]:
        """Return the answer, and the numbers of tokens read and written. It is kept as far as `most` tokens."""
        if passages:
            text = prompt("short_answer", passages=passages, question=question)
        else:
            text = prompt("short_answer_unaided", question=question)
        before, after = self._conversion.template
        tokens = self._tokenizer.encode(before + text + after, add_special_tokens=not before).tokens
        output = self._generate(tokens, most)
        return self._tokenizer.decode(output), len(tokens), len(output)

    def _generate(self, tokens: list[str], most: int) -> list[int]:
        """Return the ids of the likeliest next tokens, one after another."""
        if self._conversion.kind == "encoder-decoder":
            (result,) = self._network.translate_batch(
                [tokens], beam_size=1, max_input_length=0, max_decoding_length=most
            )
            ids = map(self._tokenizer.token_to_id, result.hypotheses[0])
            return [each for each in ids if each is not None]
        (result,) = self._network.generate_batch([tokens], max_length=most, include_prompt_in_result=False)
        return list(result.sequences_ids[0])
