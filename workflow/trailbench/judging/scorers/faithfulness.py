"""How much of an answer its own passages support, claim by claim."""

from trailbench.judging.claims.evidence import Passages
from trailbench.judging.claims.splitting import claims_of
from trailbench.judging.claims.support import SUPPORTED, by_chat_model, by_entailment
from trailbench.judging.judge import RULES
from trailbench.judging.passages import calculations_of, passages_of
from trailbench.judging.rules.deciding import is_refusal
from trailbench.judging.scorer import HARNESS, Score, Scorer, ScoringContext
from trailbench.models.chat import Chat
from trailbench.records.answers import Answer
from trailbench.records.gold import Question


def score(question: Question, answer: Answer, context: ScoringContext) -> Score:
    """Score the support of an answer's claims. It is not known where the system gives no passages."""
    if any(step.images for step in answer.trace):
        return Score(None, HARNESS, "the model was shown images, which the verifier does not see")
    texts = passages_of(answer)
    if not texts:
        return Score(None, HARNESS, "the system gave no passages")
    claims = claims_of(answer.answer, question.question, context.language)
    if not claims:
        if len(answer.answer.split()) == 1 and not is_refusal(question.question, answer.answer, context.language):
            return Score(None, RULES, "a bare yes or no cannot be checked")
        return Score(1.0, RULES, "it claims nothing")

    verifier = context.verifier
    assert verifier is not None
    passages = Passages([*texts, *calculations_of(answer)], question.asked, context.language)
    if isinstance(verifier, Chat):
        supports = by_chat_model(claims, passages, question, verifier, context.meter)
    else:
        supports = [by_entailment(claim, passages, verifier, context.meter) for claim in claims]

    lines = []
    unsupported = []
    for claim, support in zip(claims, supports, strict=True):
        if support.value < SUPPORTED:
            lines.append(f"Not supported ({support.why}): {claim.text}")
            unsupported.append((claim.start, claim.end))
    summary = f"{len(claims) - len(unsupported)} of {len(claims)} claims are supported."
    value = sum(support.value for support in supports) / len(claims)
    return Score(value, verifier.model.name, "\n".join([summary, *lines]), unsupported=unsupported)


SCORER = Scorer(
    score,
    "how much of the answer its own passages support",
    uses_verifier=True,
    without_answer=None,
    for_reviewer="How much of what it says do its own passages support?",
)
