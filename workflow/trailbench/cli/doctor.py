"""What a run would find here, and what would stop it. No model is called, unless the GPU is to be tried."""

import os
import shutil
from importlib.metadata import distributions, metadata
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from packaging.requirements import Requirement

from trailbench.cli.findings import Findings
from trailbench.config.corpora import BuiltinCorpus, FolderCorpus
from trailbench.config.loading import GPU_PRESET_MIB, load_settings, read_config, tiny_model
from trailbench.config.roles import Model
from trailbench.config.settings import Settings
from trailbench.hardware import cuda_card, describe_machine
from trailbench.layout import RESULTS
from trailbench.models.environments import check_python, environment_marker
from trailbench.models.input_length import input_length
from trailbench.records.documents import Source
from trailbench.report.provenance import commit, lowered_limits, software
from trailbench.resources import PROJECT

LEAST_FREE_GIB = 1
# A longer document is not read to tell a corpus's language.
LANGUAGE_PAGES = 150


def examine(files: list[Path], gpu: bool) -> bool:
    """Prints what it finds, and returns whether all is well."""
    found, versions = Findings(), software()
    found.say("trailbench", f"{versions['trailbench']}, on Python {versions['Python']}; commit {commit()}")
    found.say("Hardware", describe_machine())
    if shutil.which("nvidia-smi") and not cuda_card():
        found.say("Hardware", "nvidia-smi shows no card: if there is one, check the driver and CUDA_VISIBLE_DEVICES")
    with found.trying("Extras", "not known"):
        _packages(found)
    found.check_room("Results", RESULTS, LEAST_FREE_GIB)
    found.say("Config", ", ".join(map(str, files)) or "none, so the preset's own corpora would run")
    settings, roles = None, {}
    with found.trying("Config", "not valid, so its models, keys and corpora were not checked"):
        layers = [read_config(path) for path in (PROJECT / "config" / "config.yaml", *files)]
        settings = load_settings(*layers[1:])
        asked = next((layer["preset"] for layer in reversed(layers) if "preset" in layer), "auto")
        found.say("Preset", f"{settings.preset}, {_why_auto() if asked == 'auto' else 'as the config asks'}")
    if settings:
        found.check_room("Cache", settings.cache, LEAST_FREE_GIB)
        _corpora(found, settings)
        roles = _roles(found, settings, layers[1:])
        _models(found, settings, roles)
        _limits(found, settings, roles)
    if gpu:
        from trailbench.cli.gpu import try_gpu

        try_gpu(found, settings, roles)
    for heading, items in (("Warnings:", found.warnings), ("To mend:", found.problems)):
        if items:
            print("", heading, *("- " + item.replace("\n", "\n  ") for item in items), sep="\n")
    if not (found.warnings or found.problems):
        print("\nNothing to mend.")
    return not found.problems


def _why_auto() -> str:
    card = cuda_card()
    has = f"the card has {card.total_mib / 1024:.1f} GiB" if card else "there is no CUDA card"
    return f"since {has}, and gpu needs {GPU_PRESET_MIB // 1024} GiB"


def _packages(found: Findings) -> None:
    package = metadata("trailbench")
    required = [Requirement(line) for line in package.get_all("Requires-Dist", [])]

    def missing(extra: str) -> list[str]:
        wanted = (each.name for each in required if not each.marker or each.marker.evaluate({"extra": extra}))
        return [name for name in wanted if not any(True for _ in distributions(name=name))]

    # `make` puts faiss-gpu in the place of faiss-cpu.
    absent = missing("")
    if lacking := [name for name in absent if name != "faiss-cpu" or "faiss-gpu" in missing("gpu")]:
        found.problem(f"Install trailbench again, since it lacks {', '.join(lacking)}.")
    states = []
    for extra in package.get_all("Provides-Extra", []):
        names = [name for name in missing(extra) if name not in absent]
        states.append(f"{extra}: {'lacks ' + ', '.join(names) if names else 'installed'}")
    found.say("Extras", "; ".join(states))


def _corpora(found: Findings, settings: Settings) -> None:
    for name in settings.evaluate:
        corpus = settings.corpora[name]
        with found.trying("Corpus", f"{name}: cannot be read"):
            # Imported here, where a library that is missing is one more finding.
            from trailbench.datasets.contents import list_contents
            from trailbench.datasets.question_sets import load_questions

            contents = list_contents(name, corpus, settings.cache)
            if isinstance(corpus, BuiltinCorpus) or (isinstance(corpus, FolderCorpus) and corpus.synthesized):
                questions = "questions that the run writes"
            else:
                questions = f"{len(load_questions(name, corpus, settings.cache)):,} questions"
            ignored = f"; {len(contents.ignored):,} other files are not read" if contents.ignored else ""
            found.say("Corpus", f"{name}: {corpus.format}, {len(contents.sources):,} files, {questions}{ignored}")
            _language(found, name, contents.sources, settings)


def _language(found: Findings, name: str, sources: list[Source], settings: Settings) -> None:
    """Warn if a corpus is not in its set language. Only a few small files are read, so that this takes seconds."""
    from trailbench.documents.extraction import extract
    from trailbench.text.detection import language_warning, spread

    corpus = settings.corpora[name]
    reading = replace(corpus.reading(settings.cache), ocr=False, max_pages=LANGUAGE_PAGES)
    at_hand = [source for source in sources if Path(source.path).exists() and not source.url]
    documents = [document for source in spread(at_hand) for document in extract(source, reading)]
    if warning := language_warning((document.pages for document in spread(documents)), corpus.language):
        found.warnings.append(f"{name}: {warning}")


def _roles(found: Findings, settings: Settings, config: list[dict[str, Any]]) -> dict[str, Model]:
    """Those that the run uses. If it cannot be planned, all."""
    with found.trying("Systems", "the run cannot be planned"):
        from trailbench.pipeline.plan import Plan

        plan = Plan(*config)
        found.say("Systems", ", ".join(plan.systems))
        roles = plan.roles()
        for model in (model for each in plan.experiments for model in each.models(settings)):
            if model not in roles.values():
                roles[next((role for role, each in settings.models if each == model), f"solver {len(roles)}")] = model
        return roles
    return dict(settings.models)


def _models(found: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    for role, model in (dict(settings.models) | roles).items():
        where = f"at {model.base_url}" if model.base_url else f"on {model.backend}"
        found.say("Model", f"{role}: {model.name} {where}{'' if role in roles else ' (not used)'}")
    needed = {model.api_key_env: model.name for model in roles.values() if model.api_key_env}
    for variable in dict.fromkeys([*needed, "HF_TOKEN"]):
        is_set = bool(os.environ.get(variable, "").strip())
        note = "" if variable in needed else " (only a gated model needs it)"
        found.say("Key", f"{variable} is {'set' if is_set else 'not set'}{note}")
        if variable in needed and not is_set:
            found.problem(f"Set {variable} in the environment, to the key for {needed[variable]}.")
    if any(model.backend == "vllm" for model in roles.values()):
        if not cuda_card():
            found.problem("vLLM needs a CUDA card, and this machine shows none. Use `preset: cpu`, or an endpoint.")
        if not (settings.vllm.executable or environment_marker(settings.cache, "vllm").exists()):
            with found.trying("vLLM", "cannot be installed"):
                check_python("vllm")
        if settings.vllm.executable and not shutil.which(settings.vllm.executable):
            found.problem(f"vllm.executable is {settings.vllm.executable}, which is not a program.")


def _reader(found: Findings, settings: Settings) -> None:
    reader = settings.models.answer.name
    found.say("Limits", f"{reader} gives short answers from {settings.reading.tokens:,} tokens, and drives no agent")
    if not settings.judge:
        found.say("Limits", "no model judges, so gold answers should be a few words long")
    languages = {settings.corpora[name].language for name in settings.evaluate} - {"english"}
    if languages:
        found.warnings.append(
            f"Check that {reader} reads {', '.join(sorted(languages))}. The preset's knows only English."
        )


def _limits(found: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    agent, chunk = settings.agent, settings.chunks.tokens
    found.say("Limits", f"agents take {agent.steps} steps of {agent.observation_tokens:,} tokens; chunks have {chunk}")
    if tiny := [role for role, model in roles.items() if model.name == tiny_model()]:
        found.warnings.append(
            f"{tiny_model()} is too small to rank systems or to judge them. It shows that every stage runs. "
            f"For a study, set {', '.join(f'models.{role}' for role in tiny)}."
        )
    if settings.models.answer.is_reader:
        _reader(found, settings)
    elif "answer" not in tiny and (lowered := lowered_limits(settings)):
        found.warnings.append(
            f"These are below the defaults, and bind some systems more than others: {'; '.join(lowered)}."
        )
    if embedder := roles.get("embedding"):
        if (length := input_length(embedder)) is None:
            found.say("Limits", f"how much {embedder.name} reads is not known: check that it takes {chunk} tokens")
        elif length < chunk:
            found.warnings.append(
                f"{embedder.name} reads {length} tokens, and would cut chunks of {chunk} short. "
                f"Set chunks.tokens to {length}, or choose another embedding model."
            )
