"""Everything that went wrong, or that weakens a figure. No setting reaches this module."""

from collections.abc import Iterator

from trailbench.analysis.documents import document_failures
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.rows import FailureRow
from trailbench.analysis.study import CorpusRun, Study
from trailbench.config.roles import ChatModel
from trailbench.datasets.own.answers import ImportNote
from trailbench.judging.scorer_registry import COMPLETENESS, FAITHFULNESS
from trailbench.layout import CorpusFiles
from trailbench.models.billing.prices import runs_here, token_price
from trailbench.storage import read_lines
from trailbench.systems.base.system import TOOL_ERROR


def corpus_failures(run: CorpusRun) -> Iterator[FailureRow]:
    """Yield all that went wrong with one corpus's documents, indexes, searches and answers."""
    yield from document_failures(run)
    yield from _indexes(run)
    for question_id in run.unaffordable:
        detail = "Left out of every comparison. Raise budget_usd to continue."
        yield FailureRow(run.name, "budget exhausted", "", question_id, detail)
    for system, lines in run.retrievals.items():
        asked = {outcome.question.id for outcome in run.outcomes[system]}
        for line in lines:
            if line.status not in ("ok", "unreadable_document") and line.id not in asked:
                yield FailureRow(run.name, f"retrieval error: {line.status}", system, line.id, line.error or "")
    for outcome in run.every_outcome():
        for kind, detail in _mishaps(outcome, run):
            yield FailureRow(run.name, kind, outcome.system, outcome.question.id, detail)
    yield from _without_gold(run)
    for question in run.questions.values():
        if question.absent:
            detail = "The corpus lacks a document that is judged relevant. Only the exported qrels count it."
            yield FailureRow(run.name, "gold document not in the corpus", "", question.id, detail)


def _without_gold(run: CorpusRun) -> Iterator[FailureRow]:
    """Yield the questions that count in no ranking, and the systems whose support is not known."""
    counted = {question_id for of_system in run.scores().of.values() for question_id in of_system}
    if COMPLETENESS in run.scorers:
        detail = "No system gave passages to score its completeness by, so it counts in no ranking."
    else:
        detail = "It counts in no ranking without the scorer `completeness`, which needs a chat model as models.judge."
    uncounted = {outcome.question.id for outcome in run.every_outcome()} - counted
    for question in run.questions.values():
        if question.answer is None and question.id in uncounted:
            yield FailureRow(run.name, "no gold answer", "", question.id, detail)

    if FAITHFULNESS in run.scorers:
        for system in run.settings.own_systems:
            if run.rows(system)[FAITHFULNESS].isna().all():
                detail = "Its faithfulness is not known. Have it give the `passages` that it answers from."
                yield FailureRow(run.name, "no passages", system, system, detail)


def _indexes(run: CorpusRun) -> Iterator[FailureRow]:
    """Yield the documents that an index lacks, and the texts that were too long for it."""
    for name, build in run.indexes.items():
        for document, (kind, cause) in build.failed.items():
            yield FailureRow(run.name, f"not in the {name} index: {kind}", "", document, cause)
        if build.overlong and name == "pageindex":
            detail = f"{build.overlong} of its prompts overflowed the context, and it went on without those summaries."
            yield FailureRow(run.name, "index prompts too long", "pageindex", name, detail)
        elif build.overlong:
            detail = f"The embedder saw only the start of {build.overlong} of {build.items}. Lower chunks.tokens."
            yield FailureRow(run.name, "chunks too long", "", name, detail)


def _mishaps(outcome: Outcome, run: CorpusRun) -> Iterator[tuple[str, str]]:
    """Yield the kind and the detail of each thing that went wrong with one answer."""
    answer = outcome.answer
    judgment = outcome.judgment
    if outcome.left_out:
        yield "no gold pages to give", "Left out of this system's figures, and not scored as wrong."
    elif answer.status == "does_not_fit":
        yield "does not fit the context", "It counts as not right."
    elif answer.status not in ("ok", "unreadable_document"):
        yield f"error: {answer.status}", answer.error or ""
    if judgment.status != "ok":
        yield f"unjudged: {judgment.status}", judgment.reason
    refused = [step for step in answer.trace if step.observation.startswith(TOOL_ERROR) and not step.read]
    for detail in dict.fromkeys(f"{step.tool}: {step.observation.removeprefix(TOOL_ERROR)}" for step in refused):
        yield "tool error", detail
    if answer.out_of_steps:
        steps = run.needs[outcome.system].config.agent.steps
        yield "step budget exhausted", f"The agent was made to answer after {steps} tool calls."
    if any(step.cut for step in answer.trace if step.tool == "passages"):
        yield "passages cut", "Not all that the system found fitted the answer model's context."
    if any(step.cut for step in answer.trace if step.tool != "passages"):
        yield "observations cut", "A tool found more than the agent was shown at once, and the agent was told so."


def import_failures(study: Study) -> Iterator[FailureRow]:
    """Yield what could not be used of a team's own answers. A row is named only if it matches no corpus's question."""
    for system in study.settings.own_systems:
        notes = {run.name: read_lines(CorpusFiles(run.name).import_notes(system), ImportNote) for run in study.runs}
        first_corpus = study.runs[0].name
        for corpus, listed in notes.items():
            for note in listed:
                if note.kind != "answer to no question":
                    yield FailureRow(corpus, note.kind, system, note.subject, note.detail)
                elif corpus == first_corpus and all(note in others for others in notes.values()):
                    yield FailureRow("", note.kind, system, note.subject, note.detail)


def model_failures(study: Study) -> Iterator[FailureRow]:
    """Yield what weakens the figures of a model: that it judges itself, or its price or its usage is not known."""
    models = study.settings.models
    answering = [study.models[role].name for role in study.usage if role.startswith("answer")]
    if study.settings.judge and models.judge.name in answering:
        detail = "The judge is the same model as the one that answers, and may favour its own mistakes."
        yield FailureRow("", "self-judged", "", models.judge.name, detail)
    for role, used in study.usage.items():
        model = study.models[role]
        if token_price(model) is None and not runs_here(model):
            yield FailureRow("", "no price", "", model.name, f"Its cost is unknown. Give models.{role} a price.")
        if used.estimated_calls:
            detail = f"{used.estimated_calls} of {used.calls} {role} calls gave no usage; their tokens are estimated."
            yield FailureRow("", "missing usage", "", model.name, detail)
        if used.overrun_calls and isinstance(model, ChatModel):
            detail = (
                f"{used.overrun_calls} of {used.calls} {role} replies, with any thinking, were longer than max_tokens "
                f"({model.max_tokens}). They are counted in full, and may have taken spending past budget_usd. "
                "Try the other `max_tokens_field`."
            )
            yield FailureRow("", "output limit ignored", "", model.name, detail)
