# A vision model on a 12 GB card, with text against images in one study. Not run on a card; the arithmetic is:
#   weights   3.8 billion parameters at 2 bytes                          7.0 GiB
#   KV cache  36 layers x 2 x 2 heads x 128 x 2 bytes = 36 KiB a token   0.6 GiB for one context of 16,384
#   images    the vision encoder's activations, and vLLM's own           about 1.5 GiB
# That is 9.1 of the 10.8 GiB that vLLM is given. A page of 1,024 x 792 pixels is 37 x 28 = 1,036 tokens.
preset: gpu
models:
  answer:
    backend: vllm
    name: Qwen/Qwen2.5-VL-3B-Instruct
    vision: true
    image_pixels: 1024
    image_tokens: 1100
    context: 16384
    max_tokens: 768
    serve_args: [--mm-processor-kwargs, '{"max_pixels": 1048576}']
systems:
  - {use: combined_scout, sweep: {reading.pages: [text, images, both]}}
