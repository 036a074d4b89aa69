"""A real child process in vLLM's place: it takes vLLM's arguments, logs as vLLM does, and has a worker of its own."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from scripted import ScriptedServer, text_of

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["serve"])
parser.add_argument("model")
parser.add_argument("--port", type=int)
parser.add_argument("--delay", type=float, default=0)
arguments, others = parser.parse_known_args()
if arguments.model == "older-release" and "--no-enable-extensible-kv-cache" in others:
    parser.error("unrecognized arguments: --no-enable-extensible-kv-cache")

worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
with Path("launches.jsonl").open("a") as launches:
    launch = {"model": arguments.model, "pids": [os.getpid(), worker.pid], "argv": sys.argv}
    print(json.dumps(launch | {"flashinfer": os.environ.get("VLLM_USE_FLASHINFER_SAMPLER")}), file=launches)

if arguments.model == "too-long":
    print("(EngineCore pid=1) ERROR 01-01 00:00:00 [core.py:1] ValueError: To serve at least one request ", end="")
    print("(2.25 GiB KV cache is needed. Based on the available memory, the estimated maximum model length is 9120.")
    sys.exit("RuntimeError: Engine core initialization failed. See root cause above.")


def script(request):
    Path("asked").touch()
    if "crash" in text_of(request) and not Path("crashed").exists():
        Path("crashed").touch()
        os._exit(1)


print("INFO GPU KV cache size: 2,000 tokens, Maximum concurrency for 16,384 tokens per request: 0.12x", flush=True)
server = ScriptedServer(arguments.port)
server.script, server.delay = script, arguments.delay
server.serve_forever()
