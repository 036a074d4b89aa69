"""A model for natural language inference, in this process."""

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from trailbench.config.roles import Model
from trailbench.errors import TrailbenchError
from trailbench.models.backends.local import device, loaded_revision, loading
from trailbench.records.usage import Usage

MOST_TOKENS = 320


class LocalEntailment:
    """A classifier of pairs of texts that has a label `entailment`, and perhaps one named `contradiction`."""

    def __init__(self, model: Model) -> None:
        self._device = device()
        with loading(model):
            self._tokenizer = AutoTokenizer.from_pretrained(model.name, revision=model.revision)
            network = AutoModelForSequenceClassification.from_pretrained(
                model.name, revision=model.revision, dtype=torch.float32
            )
        self._network = network.to(self._device).eval()
        self._revision = loaded_revision(model)
        self._labels = [network.config.id2label[number].lower() for number in range(network.config.num_labels)]
        if "entailment" not in self._labels:
            raise TrailbenchError(
                f"models.verifier: {model.name} is no entailment model, since it has no label `entailment`. "
                "To have a chat model check the claims, give it the backend endpoint or vllm."
            )

    def check(self, premise: str, claim: str) -> tuple[float, float, Usage]:
        """Return the chances of entailment and of contradiction, and what finding them used."""
        inputs = self._tokenizer(premise, claim, truncation=True, max_length=MOST_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            logits = self._network(**inputs.to(self._device)).logits[0]
        chances = dict(zip(self._labels, logits.softmax(-1).tolist(), strict=True))
        usage = Usage(calls=1, prompt_tokens=inputs["input_ids"].shape[1], served=(self._revision,))
        return chances["entailment"], chances.get("contradiction", 0.0), usage
