"""A vLLM worker that runs a small model on the CPU, through transformers. It is imported in vLLM's environment.

It stands in for vLLM's kernels and sampler alone. Keys and values are kept in the blocks that vLLM's scheduler hands
out, so its prefix cache, chunked prefill, batching and preemption all take effect.
"""

from dataclasses import dataclass

import torch
import xgrammar
from transformers import AttentionInterface, AutoModelForCausalLM
from vllm.sampling_params import SamplingParams
from vllm.v1.core.single_type_kv_cache_manager import FullAttentionManager
from vllm.v1.kv_cache_interface import AttentionSpec
from vllm.v1.outputs import ModelRunnerOutput
from vllm.v1.worker.worker_base import CompilationTimes, WorkerBase

KV_CACHE_BYTES = 2**29


@dataclass
class Sequence:
    tokens: list[int]
    prompt_length: int
    blocks: list[int]
    computed: int
    sampling: SamplingParams
    randomness: torch.Generator

    def slots(self, end, block_size):
        """Where the first `end` tokens are in the KV cache."""
        return (torch.tensor(self.blocks)[:, None] * block_size + torch.arange(block_size)).flatten()[:end]

    def sample(self, logits):
        logits[list(set(self.tokens[self.prompt_length :]))] -= self.sampling.presence_penalty
        if not self.sampling.temperature:
            return int(logits.argmax())
        chances, tokens = torch.softmax(logits / self.sampling.temperature, -1).sort(descending=True)
        chances[chances.cumsum(0) - chances >= self.sampling.top_p] = 0
        return int(tokens[torch.multinomial(chances, 1, generator=self.randomness)])


class CpuWorker(WorkerBase):
    def init_device(self):
        self.device = torch.device("cpu")
        self.sequences = {}
        # Without these instructions, bfloat16 is many times slower than float32.
        self.dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

    def load_model(self, *, load_dummy_weights=False):
        AttentionInterface.register("in_blocks", self._attend)
        self.model = AutoModelForCausalLM.from_pretrained(
            self.model_config.model,
            revision=self.model_config.revision,
            dtype=self.dtype,
            attn_implementation="in_blocks",
        )
        self.layers = self.model.config.num_hidden_layers
        self.heads, self.head_size = self.model.config.num_key_value_heads, self.model_config.get_head_size()

    def get_supported_tasks(self):
        return ("generate",)

    def get_supported_kv_cache_layouts(self):
        return ["LBNHC"]

    def get_kv_cache_layer_configs(self):
        # In the model's own type, so that the cache holds as many tokens on any CPU.
        spec = AttentionSpec(
            block_size=self.cache_config.block_size,
            num_kv_heads=self.heads,
            head_size=self.head_size,
            dtype=self.model_config.dtype,
        )
        return {f"model.layers.{layer}.attn": FullAttentionManager.layer_config(spec) for layer in range(self.layers)}

    def determine_available_memory(self):
        return self.cache_config.kv_cache_memory_bytes or KV_CACHE_BYTES

    def initialize_from_config(self, kv_cache_config):
        shape = (self.layers, kv_cache_config.num_blocks * self.cache_config.block_size, self.heads, self.head_size)
        self.keys, self.values = torch.empty(shape, dtype=self.dtype), torch.empty(shape, dtype=self.dtype)

    def compile_or_warm_up_model(self):
        return CompilationTimes(0.0, 0.0)

    @torch.inference_mode()
    def execute_model(self, scheduler_output):
        """One forward pass over the new tokens of all requests, laid end to end."""
        self._follow(scheduler_output)
        self.scheduled = scheduler_output.num_scheduled_tokens
        if not self.scheduled:
            return ModelRunnerOutput(req_ids=[])
        tokens, positions, self.spans = [], [], []
        for name, count in self.scheduled.items():
            sequence = self.sequences[name]
            start, end = sequence.computed, sequence.computed + count
            slots = sequence.slots(end, self.cache_config.block_size)
            visible = torch.arange(end) <= torch.arange(start, end)[:, None]
            self.spans.append((slice(len(tokens), len(tokens) + count), slots, visible))
            tokens += sequence.tokens[start:end]
            positions += range(start, end)
            sequence.computed = end
        self.written = torch.cat([slots[-len(visible) :] for _, slots, visible in self.spans])
        last = torch.tensor([span.stop - 1 for span, _, _ in self.spans])
        output = self.model(
            torch.tensor([tokens]), position_ids=torch.tensor([positions]), use_cache=False, logits_to_keep=last
        )
        self.logits = dict(zip(self.scheduled, output.logits[0].float(), strict=True))
        return None  # vLLM then calls sample_tokens, with the grammars' masks

    @torch.inference_mode()
    def sample_tokens(self, grammar_output):
        if grammar_output:
            masks = torch.from_numpy(grammar_output.grammar_bitmask)
            for name, mask in zip(grammar_output.structured_output_request_ids, masks, strict=False):
                xgrammar.apply_token_bitmask_inplace(self.logits[name][None], mask[None])
        sampled = []
        for name, logits in self.logits.items():
            sequence = self.sequences[name]
            in_prompt = sequence.computed < len(sequence.tokens)
            sampled.append([] if in_prompt else [sequence.sample(logits)])
            sequence.tokens += sampled[-1]
        return ModelRunnerOutput(req_ids=list(self.logits), sampled_token_ids=sampled)

    def _follow(self, step):
        for name in step.finished_req_ids:
            self.sequences.pop(name, None)
        for new in step.scheduled_new_reqs:  # one that was preempted comes back as new
            self.sequences[new.req_id] = Sequence(
                list(new.prefill_token_ids),
                new.prompt_len,
                list(new.block_ids[0]),
                new.num_computed_tokens,
                new.sampling_params,
                torch.Generator().manual_seed(new.sampling_params.seed or 0),
            )
        running = step.scheduled_cached_reqs
        for name, blocks in zip(running.req_ids, running.new_block_ids, strict=True):
            self.sequences[name].blocks += blocks[0] if blocks else []

    def _attend(self, module, query, key, value, attention_mask, scaling=None, **_):
        keys, values = self.keys[module.layer_idx], self.values[module.layer_idx]
        keys[self.written], values[self.written] = key[0].transpose(0, 1), value[0].transpose(0, 1)
        parts = [
            torch.nn.functional.scaled_dot_product_attention(
                query[:, :, span],
                keys.index_select(0, slots).transpose(0, 1)[None],
                values.index_select(0, slots).transpose(0, 1)[None],
                attn_mask=visible,
                scale=scaling,
                enable_gqa=True,
            )
            for span, slots, visible in self.spans
        ]
        return torch.cat(parts, 2).transpose(1, 2), None
