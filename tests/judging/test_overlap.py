"""Verdicts with no model judge."""

import pytest

from trailbench.judging.judge import judge
from trailbench.records.answers import Answer
from trailbench.records.gold import Question


@pytest.mark.parametrize(
    ("question", "gold", "answer", "verdict"),
    [
        ("Which firm?", "Ledgerwick Pruett LLP", "Ledgerwick Pruett", "correct"),
        ("Which town?", "Owlsmarket", "the centre of Owlsmarket", "correct"),
        ("How large?", "2,688", "2688 square metres", "correct"),
        ("Was it Porto or Faro?", "Faro", "in Faro, Portugal", "correct"),
        ("Was it Porto or Faro?", "Faro", "Porto or Faro", "incorrect"),
        ("Which town?", "Owlsmarket", "Juniperhythe", "incorrect"),
        ("Who?", "Lorvia Ashgrindle", "Lorvia Fimbleby", "incorrect"),
        ("Which town?", "Owlsmarket", "not Owlsmarket", "incorrect"),
        ("How large?", "a works of 74,001 square metres", "a works of 4,878 square metres", "incorrect"),
        ("Who and where?", "Wendy Ann Green; Portland", "Wendy Ann Green of sales", "incorrect"),
        (
            "Which river feeds the Azure Lake dam?",
            "The Azure Lake dam is fed by the Tay",
            "the Azure Lake dam",
            "incorrect",
        ),
        ("Which town?", "Faro", "Lisbon Porto Braga Faro Evora Tomar Sintra Aveiro Viseu", "incorrect"),
        ("Which uses?", "['forest fire watch', 'floods']", "forest fire watch in Goa", "incorrect"),
        ("Which town?", "Faro", "unanswerable", "refused"),
    ],
)
def test_a_short_answer_is_graded_by_its_words(question, gold, answer, verdict):
    assert judge(Question("q", question, gold), Answer("q", "ok", answer), None, 0.01).verdict == verdict


def test_the_judgment_says_that_no_model_made_it():
    judgment = judge(
        Question("q", "Quem?", "os navios pesqueiros"), Answer("q", "ok", "um navio pesqueiro"), None, 0, "portuguese"
    )
    assert (judgment.verdict, judgment.by, judgment.usage.calls) == ("correct", "word overlap", 0)
