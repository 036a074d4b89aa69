"""Questions that follow others."""

import json

import pytest

from support.commands import write
from support.project import IN_PROSE, write_pdf
from support.scripted import text_of
from trailbench.records.answers import Query, Turn
from trailbench.records.documents import Passage
from trailbench.systems.base.conversation_search import search_in_conversation, standalone_question


def after(question, *earlier):
    return Query("q", question, None, [Turn("user", text) for text in earlier])


@pytest.mark.parametrize(
    ("query", "has", "lacks"),
    [
        (after("and for 2023?", "What was Acme's revenue in 2022?"), "Acme's revenue in 2023", "2022"),
        (after("And 2024?", "What was Acme's revenue in 2022?", "and for 2023?"), "Acme's revenue in 2024", "2023"),
        (after("How does it compare with 2023?", "What was Acme's revenue in 2022?"), "revenue in 2022", "? "),
        (after("Who audits Borealis Shipping?", "What was Acme's revenue?"), "Borealis", "Acme"),
    ],
)
def test_a_follow_up_is_spelled_out_and_a_whole_question_is_not(query, has, lacks):
    question = standalone_question(query, "english")
    assert has in question and lacks not in question


def test_after_a_change_of_subject_the_question_is_searched_for_alone():
    searched = []

    def search(text, count):
        searched.append(text)
        return [Passage("audit", 1, "Borealis is audited by Lark")]

    search_in_conversation(search, after("Who audits Borealis?", "How long is parental leave?"), 5, "english")
    assert searched == ["Who audits Borealis?"]


def test_a_log_gives_each_turn_its_history_and_each_conversation_one_cluster(project):
    for year in (2022, 2023):
        write_pdf(project.folder / "docs" / f"r{year}.pdf", [f"Staff in {year}", f"Acme revenue in {year} was {year}0"])
    rows = ["session_id,turn,question,response", "a,2,and for 2023?,", "b,1,Code for pears?,1102"]
    write("log.csv", "\n".join([*rows, "a,1,What was Acme revenue in 2022?,It was 20220"]))
    project.config["corpora"]["mine"] |= {"questions": "log.csv", "scope": "corpus"}
    project.config["scorers"] = []
    project.run_here()

    questions = [json.loads(line) for line in (project.folder / "results/mine/questions.jsonl").open()]
    follow_up = next(question for question in questions if question["history"])
    assert [turn["content"] for turn in follow_up["history"]] == ["What was Acme revenue in 2022?", "It was 20220"]
    assert project.lines("retrieval", "bm25")[follow_up["id"]]["read"][0] == {"document": "r2023", "page": 2}
    assert project.table("corpora")[0]["clusters"] == "2"


def test_every_model_and_the_judge_see_the_history(project, server):
    project.ask([IN_PROSE[0] | {"history": [{"role": "user", "content": "We spoke of quinces"}]}])
    project.config["systems"] = ["bm25", "grep", "closed_book"]
    project.run_here("scores")
    chats = [request for request in server.calls if "messages" in request]
    assert {request["model"] for request in chats} == {"the-answer", "the-judge"}
    assert all("quinces" in text_of(request) for request in chats)


def test_repeats_have_other_seeds_and_the_question_stays_the_unit(project, server):
    def unsteady(request):
        if request["model"] == "the-answer" and request.get("seed") == 1000 and "for apples?" in text_of(request):
            return {"working": "", "answer": "9999"}
        return None

    server.script = unsteady
    project.config["repeats"] = 3
    project.run_here("html")
    assert {request["seed"] for request in server.calls if request["model"] == "the-answer"} == {0, 1000, 2000}
    (accuracy,) = project.table("accuracy")
    assert (accuracy["questions"], round(float(accuracy["accuracy"]), 2)) == ("2", 0.83)
    (repeats,) = project.table("repeats")
    assert [float(repeats[column]) for column in ("disagrees", "worst_repeat", "best_repeat")] == [0.5, 0.5, 1]
