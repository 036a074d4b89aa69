"""The stand-in for vLLM, and what it records."""

import json
from pathlib import Path

import psutil

from trailbench.config.roles import ChatModel, Runtime, VllmSettings
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat


def chat_with(vllm, name):
    runtime = Runtime(cache="cache", vllm=VllmSettings(executable=vllm))
    return Chat("answer", ChatModel(backend="vllm", name=name), runtime, Wallet(None))


def launches():
    path = Path("launches.jsonl")
    return list(map(json.loads, path.read_text().splitlines())) if path.exists() else []


def living():
    pids = {pid for launch in launches() for pid in launch["pids"]}
    found = [each for each in psutil.process_iter(["status"]) if each.pid in pids]
    return {each.pid for each in found if each.info["status"] != psutil.STATUS_ZOMBIE}
