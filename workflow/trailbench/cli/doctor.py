"""`trailbench doctor`: report what a run would find here, and what would stop it.

No model is called, except with `--gpu`.
"""

import os
import shutil
from importlib.metadata import distributions, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from trailbench.pipeline.plan import Plan

LEAST_FREE_GIB = 1
# A document with more pages than this is not read to detect a corpus's language.
LANGUAGE_PAGES = 150

_ConfigLayers = list[dict[str, Any]]


def examine(files: list[Path], gpu: bool) -> bool:
    """Run every check with these config files, print the findings, and say whether there is no problem."""
    findings = Findings()
    _check_machine(findings)
    settings, config = _check_config(findings, files)
    roles = {}
    if settings:
        findings.check_room("Cache", settings.cache, LEAST_FREE_GIB)
        _check_corpora(findings, settings)
        roles = _roles_in_use(findings, settings, config)
        _list_models(findings, settings, roles)
        _check_keys(findings, settings, roles)
        if any(model.backend == "vllm" for model in roles.values()):
            _check_vllm(findings, settings)
        _check_limits(findings, settings, roles)
    if gpu:
        from trailbench.cli.gpu import try_gpu

        try_gpu(findings, settings, roles)
    findings.print_summary()
    return not findings.problems


def _check_machine(findings: Findings) -> None:
    """Check what does not depend on the config: versions, hardware, packages and room for the results."""
    versions = software()
    findings.say("trailbench", f"{versions['trailbench']}, on Python {versions['Python']}; commit {commit()}")
    findings.say("Hardware", describe_machine())
    if shutil.which("nvidia-smi") and not cuda_card():
        findings.say("Hardware", "nvidia-smi shows no card: if there is one, check the driver and CUDA_VISIBLE_DEVICES")
    with findings.trying("Extras", "not known"):
        _check_packages(findings)
    findings.check_room("Results", RESULTS, LEAST_FREE_GIB)


def _check_packages(findings: Findings) -> None:
    """Check that the required packages are installed, and say which extras are."""
    package = metadata("trailbench")
    requirements = [Requirement(line) for line in package.get_all("Requires-Dist", [])]
    missing_base = _missing_packages(requirements, extra="")

    lacking = missing_base
    # `make` replaces faiss-cpu with faiss-gpu, and either will do.
    if "faiss-cpu" in missing_base and "faiss-gpu" not in _missing_packages(requirements, extra="gpu"):
        lacking = [name for name in missing_base if name != "faiss-cpu"]
    if lacking:
        findings.problem(f"Install trailbench again, since it lacks {', '.join(lacking)}.")

    states = []
    for extra in package.get_all("Provides-Extra", []):
        missing = [name for name in _missing_packages(requirements, extra) if name not in missing_base]
        state = f"lacks {', '.join(missing)}" if missing else "installed"
        states.append(f"{extra}: {state}")
    findings.say("Extras", "; ".join(states))


def _missing_packages(requirements: list[Requirement], extra: str) -> list[str]:
    """Return the names of the packages that an install with this extra needs, and that are not installed."""
    missing = []
    for requirement in requirements:
        is_needed = not requirement.marker or requirement.marker.evaluate({"extra": extra})
        if is_needed and not list(distributions(name=requirement.name)):
            missing.append(requirement.name)
    return missing


def _check_config(findings: Findings, files: list[Path]) -> tuple[Settings | None, _ConfigLayers]:
    """Return the settings, or None if they are not valid, and the content of each config file."""
    findings.say("Config", ", ".join(map(str, files)) or "none, so the preset's own corpora would run")
    settings = None
    config: _ConfigLayers = []
    with findings.trying("Config", "not valid, so its models, keys and corpora were not checked"):
        shipped = read_config(PROJECT / "config" / "config.yaml")
        config = [read_config(path) for path in files]
        settings = load_settings(*config)
        findings.say("Preset", f"{settings.preset}, {_reason_for_preset([shipped, *config])}")
    return settings, config


def _reason_for_preset(layers: _ConfigLayers) -> str:
    """Return why the preset was chosen: because the config names it, or because of the hardware."""
    asked = "auto"
    for layer in layers:
        asked = layer.get("preset", asked)
    if asked != "auto":
        return "as the config asks"
    card = cuda_card()
    hardware = f"the card has {card.total_mib / 1024:.1f} GiB" if card else "there is no CUDA card"
    return f"since {hardware}, and gpu needs {GPU_PRESET_MIB // 1024} GiB"


def _check_corpora(findings: Findings, settings: Settings) -> None:
    """Count the files and questions of each corpus, and check its language."""
    for name in settings.evaluate:
        corpus = settings.corpora[name]
        with findings.trying("Corpus", f"{name}: cannot be read"):
            # These are imported here so that a missing library is one more finding, and not a crash.
            from trailbench.datasets.contents import list_contents
            from trailbench.datasets.question_sets import load_questions

            contents = list_contents(name, corpus, settings.cache)
            is_synthesized = isinstance(corpus, FolderCorpus) and corpus.synthesized
            if isinstance(corpus, BuiltinCorpus) or is_synthesized:
                questions = "questions that the run writes"
            else:
                questions = f"{len(load_questions(name, corpus, settings.cache)):,} questions"
            ignored = f"; {len(contents.ignored):,} other files are not read" if contents.ignored else ""
            findings.say("Corpus", f"{name}: {corpus.format}, {len(contents.sources):,} files, {questions}{ignored}")
            _check_language(findings, name, contents.sources, settings)


def _check_language(findings: Findings, name: str, sources: list[Source], settings: Settings) -> None:
    """Warn if a corpus is not in its set language. Only a few small files are read, so that this takes seconds."""
    from trailbench.documents.extraction import extract
    from trailbench.text.detection import language_warning, spread

    corpus = settings.corpora[name]
    reading = replace(corpus.reading(settings.cache), ocr=False, max_pages=LANGUAGE_PAGES)
    local_sources = [source for source in sources if Path(source.path).exists() and not source.url]
    documents = [document for source in spread(local_sources) for document in extract(source, reading)]
    warning = language_warning((document.pages for document in spread(documents)), corpus.language)
    if warning:
        findings.warnings.append(f"{name}: {warning}")


def _roles_in_use(findings: Findings, settings: Settings, config: _ConfigLayers) -> dict[str, Model]:
    """Return the models that the run would use, by role. If the run cannot be planned, return every role's model."""
    with findings.trying("Systems", "the run cannot be planned"):
        from trailbench.pipeline.plan import Plan

        plan = Plan(*config)
        findings.say("Systems", ", ".join(plan.systems))
        _check_scoring(findings, plan)
        roles = plan.roles()
        for experiment in plan.experiments:
            for model in experiment.models(settings):
                if model not in roles.values():
                    role = _role_of(model, settings) or f"solver {len(roles)}"
                    roles[role] = model
        return roles
    return dict(settings.models)


def _check_scoring(findings: Findings, plan: "Plan") -> None:
    """Say how answers with no gold answer will be scored, and warn of what would make that or repeats worthless."""
    from trailbench.pipeline.without_gold import outlooks

    for outlook in outlooks(plan):
        findings.say("Scoring", outlook.text)
        if not outlook.can_be_ranked:
            findings.warnings.append(outlook.text)

    settings = plan.settings
    verifier = plan.roles().get("verifier")
    languages = {settings.corpora[name].language for name in settings.evaluate} - {"english"}
    if verifier and verifier.backend == "transformers" and languages:
        findings.warnings.append(
            f"Check that {verifier.name} reads {', '.join(sorted(languages))}. The preset's knows only English. "
            "A chat model can be models.verifier."
        )
    if verifier:
        for name, variant in settings.variants.items():
            if variant.response and not variant.response.passages:
                findings.warnings.append(f"{name} has no `response.passages`, so its faithfulness will not be known.")
    if settings.repeats > 1 and not settings.models.answer.temperature:
        findings.warnings.append("The answer model's temperature is 0, so its repeats will hardly differ.")


def _role_of(model: Model, settings: Settings) -> str | None:
    """Return the first role that the settings give to this model, if any."""
    for role, configured in settings.models:
        if configured == model:
            return role
    return None


def _list_models(findings: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    """Print each role's model and where it runs, including the models that the run would not use."""
    every_role = dict(settings.models) | roles
    for role, model in every_role.items():
        where = f"at {model.base_url}" if model.base_url else f"on {model.backend}"
        note = "" if role in roles else " (not used)"
        findings.say("Model", f"{role}: {model.name} {where}{note}")


def _check_keys(findings: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    """Check that the environment holds the API key of each model and service in use."""
    from trailbench.datasets.own.service import key_variables

    needed_by = {model.api_key_env: model.name for model in roles.values() if model.api_key_env}
    for name, variant in settings.variants.items():
        needed_by |= dict.fromkeys(key_variables(variant), name)
    for variable in dict.fromkeys([*needed_by, "HF_TOKEN"]):
        is_set = bool(os.environ.get(variable, "").strip())
        state = "set" if is_set else "not set"
        note = "" if variable in needed_by else " (only a gated model needs it)"
        findings.say("Key", f"{variable} is {state}{note}")
        if variable in needed_by and not is_set:
            findings.problem(f"Set {variable} in the environment, to the key for {needed_by[variable]}.")


def _check_vllm(findings: Findings, settings: Settings) -> None:
    """Check that vLLM has a card, and that it is installed or can be."""
    if not cuda_card():
        findings.problem("vLLM needs a CUDA card, and this machine shows none. Use `preset: cpu`, or an endpoint.")
    executable = settings.vllm.executable
    if executable:
        if not shutil.which(executable):
            findings.problem(f"vllm.executable is {executable}, which is not a program.")
    elif not environment_marker(settings.cache, "vllm").exists():
        with findings.trying("vLLM", "cannot be installed"):
            check_python("vllm")


def _check_limits(findings: Findings, settings: Settings, roles: dict[str, Model]) -> None:
    """Warn of models and limits that would make the figures mislead."""
    agent = settings.agent
    chunk_tokens = settings.chunks.tokens
    findings.say(
        "Limits", f"agents take {agent.steps} steps of {agent.observation_tokens:,} tokens; chunks have {chunk_tokens}"
    )

    tiny_roles = [role for role, model in roles.items() if model.name == tiny_model()]
    if tiny_roles:
        keys = ", ".join(f"models.{role}" for role in tiny_roles)
        findings.warnings.append(
            f"{tiny_model()} is too small to rank systems or to judge them. It shows that every stage runs. "
            f"For a study, set {keys}."
        )

    if settings.models.answer.is_reader:
        _check_reader(findings, settings)
    elif "answer" not in tiny_roles:
        lowered = lowered_limits(settings)
        if lowered:
            findings.warnings.append(
                f"These are below the defaults, and bind some systems more than others: {'; '.join(lowered)}."
            )

    embedder = roles.get("embedding")
    if embedder:
        _check_embedder(findings, embedder, chunk_tokens)


def _check_reader(findings: Findings, settings: Settings) -> None:
    """Print the limits of answering with a reader in place of a chat model."""
    reader = settings.models.answer.name
    findings.say("Limits", f"{reader} gives short answers from {settings.reading.tokens:,} tokens, and drives no agent")
    if not settings.judge:
        findings.say("Limits", "no model judges, so gold answers should be a few words long")
    languages = {settings.corpora[name].language for name in settings.evaluate} - {"english"}
    if languages:
        findings.warnings.append(
            f"Check that {reader} reads {', '.join(sorted(languages))}. The preset's knows only English."
        )


def _check_embedder(findings: Findings, embedder: Model, chunk_tokens: int) -> None:
    """Warn if the embedding model reads less than a whole chunk."""
    length = input_length(embedder)
    if length is None:
        findings.say(
            "Limits", f"how much {embedder.name} reads is not known: check that it takes {chunk_tokens} tokens"
        )
    elif length < chunk_tokens:
        findings.warnings.append(
            f"{embedder.name} reads {length} tokens, and would cut chunks of {chunk_tokens} short. "
            f"Set chunks.tokens to {length}, or choose another embedding model."
        )
