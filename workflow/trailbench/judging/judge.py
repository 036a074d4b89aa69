"""Judging correctness, by rules and then by a model. Neither can know which system gave the answer."""

from trailbench.errors import Failure
from trailbench.judging.overlap import grade_by_overlap
from trailbench.judging.rules.deciding import decide
from trailbench.judging.scorer import HARNESS, case_messages
from trailbench.models.backends.interface import Message, prompt_tokens
from trailbench.models.billing.meter import Meter
from trailbench.models.chat import Chat
from trailbench.models.schemas import TEXT, choice, record
from trailbench.records.answers import Answer
from trailbench.records.gold import Judgment, Question
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.systems.base.history import recent_turns
from trailbench.text.languages import Language

SCHEMA = record(reason=TEXT, verdict=choice(["correct", "incorrect", "refused"]))
RULES = "rules"
OVERLAP = "word overlap"


def judge(
    question: Question, answer: Answer, chat: Chat | None, tolerance: float, language: Language = "english"
) -> Judgment:
    """Grade an answer by the rules. What they leave open goes to the model, or with none to the overlap of words."""
    if question.answer is None:
        return Judgment(question.id, "unjudged", HARNESS, "the question has no gold answer")
    if answer.status != "ok":
        return Judgment(question.id, "unjudged", HARNESS, f"the system gave no answer: {answer.status}")
    if not answer.answer:
        return Judgment(question.id, "refused", HARNESS, "the answer is empty")
    ruling = decide(question.question, question.answer, answer.answer, tolerance, language)
    if ruling:
        return Judgment(question.id, ruling.verdict, RULES, ruling.reason)
    if chat is None:
        ruling = grade_by_overlap(question.question, question.answer, answer.answer, language)
        return Judgment(question.id, ruling.verdict, OVERLAP, ruling.reason)
    return ask_judge(question, answer.answer, chat, tolerance)


def ask_judge(question: Question, answer: str, chat: Chat, tolerance: float) -> Judgment:
    """Have the model grade an answer. If its call fails, the answer is unjudged."""
    meter = Meter()
    messages = _messages(question, answer, tolerance)
    try:
        if prompt_tokens(messages) > chat.room:
            raise Failure("context_overflow", "the question and the two answers do not fit the judge's context")
        reply = chat.ask(messages, SCHEMA, meter)
    except Failure as failure:
        usage = meter.usage.get(chat.role, Usage())
        return Judgment(question.id, "unjudged", chat.model.name, f"the judge failed: {failure}", failure.kind, usage)
    return Judgment(question.id, reply["verdict"], chat.model.name, reply["reason"], usage=meter.usage[chat.role])


def question_fields(question: Question) -> dict[str, object]:
    """Return a question as the judge's JSON has it, after the conversation so far if there is one."""
    if question.history:
        return {"conversation_so_far": recent_turns(question.history), "question": question.question}
    return {"question": question.question}


def _messages(question: Question, answer: str, tolerance: float) -> list[Message]:
    case = {**question_fields(question), "gold_answer": question.answer, "answer_to_grade": answer}
    return case_messages(prompt("judge", tolerance=f"{tolerance * 100:g}%"), case)
