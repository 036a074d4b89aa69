import json
import re
from collections import Counter
from itertools import groupby
from typing import get_args

import pytest
from pydantic import ValidationError

from support.scripted import Reply, fields_of, is_probe, text_of
from support.writing import CODES, PAGES, propose
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import AgentSettings, SystemSettings
from trailbench.datasets.question_sets import load_questions
from trailbench.datasets.questions.validation import read_questions
from trailbench.engine.indexes import build_index, index_named
from trailbench.errors import TrailbenchError
from trailbench.experiments.synthesis.drawing import TopicSampler
from trailbench.experiments.synthesis.question_rules import question_rules
from trailbench.experiments.synthesis.records import STAGES, Candidate, Draw, Proposal, Quote
from trailbench.experiments.synthesis.rounds import synthesize_questions
from trailbench.experiments.synthesis.screening import irrelevant, repetitive, unfaithful
from trailbench.experiments.synthesis.settings import SynthesisSettings
from trailbench.experiments.synthesis.solvers import check_solvers
from trailbench.experiments.synthesis.tables import reviewed_questions
from trailbench.experiments.synthesis.verifying import verify
from trailbench.layout import STAGES as STAGE_FILES
from trailbench.layout import CorpusFiles
from trailbench.pipeline.job import arguments, run
from trailbench.pipeline.plan import Plan
from trailbench.records.documents import Page, Passage
from trailbench.records.gold import Question
from trailbench.records.trees import Node, Tree
from trailbench.storage import read_lines, write_json, write_lines
from trailbench.text.languages import Language

SOLVERS = [{"system": "bm25", "seed": seed, "temperature": 0.7} for seed in (10, 20, 30, 40)] + ["grep"]
FOLDER = CorpusFiles("mine").root / "synthesis"
FAULT = Reply({}, 500)


def part_of(request):
    """Which part of the funnel a request comes from."""
    fields, text = fields_of(request), text_of(request)
    if request["model"] == "writer":
        return "proposal" if "evidence" in fields else "research"
    if request["model"] == "judge":
        return "verifier" if "finding" in fields else "comparison"
    if "tool" in fields or request.get("temperature"):
        return "solver"
    return "closed_book" if "There are no passages" in text else "reading"


@pytest.fixture
def synthesize(make_components, server, monkeypatch):
    """Runs the script as its rule does. `parts` replace the usual replies of those parts of the funnel."""
    library = make_components({"yard": PAGES}).library
    write_lines(library.files.chunks, library.passages(None))
    write_json(library.files.tree("yard"), Tree([]))
    usual = {
        "research": {"thought": "seen", "tool": "answer", "argument": "noted"},
        "proposal": propose,
        "verifier": {"reason": "checked", "finding": "sound"},
    }

    def synthesize(
        parts=None, scope="document", language="english", role=None, budget=None, seed=0, examples=(), **settings
    ):
        def script(request):
            reply = None if is_probe(request) else (usual | (parts or {})).get(part_of(request))
            return reply(request) if callable(reply) else reply

        server.script = script
        build_index(index_named("bm25"), library, {}, Runtime(cache="cache"))
        settings = SynthesisSettings(**{"questions": 1, "attempts": 1, "sources": 1, "solvers": SOLVERS} | settings)
        models = {
            name: ChatModel(**server.role(name, retries=0, **role or {})) for name in ("writer", "answer", "judge")
        }
        job = arguments(
            corpus="mine",
            scope=scope,
            language=language,
            settings=settings,
            systems=dict.fromkeys(settings.systems, SystemSettings(agent=AgentSettings(search="bm25"))),
            tolerance=0.01,
            seed=seed,
            examples=examples,
            runtime=Runtime(cache="cache", budget_usd=budget),
            **models,
        )
        monkeypatch.setattr("sys.argv", ["script", job, str(FOLDER / "candidates.jsonl")])
        run(synthesize_questions)
        candidates = read_lines(FOLDER / "candidates.jsonl", Candidate)
        write_lines(FOLDER / "questions.jsonl", reviewed_questions(candidates, {}))
        return candidates

    return synthesize


def questions():
    return [json.loads(line) for line in (FOLDER / "questions.jsonl").read_text().splitlines()]


def will_retry():
    return (STAGE_FILES / "retry").exists()


def first_solvers(count, reply):
    return {"solver": lambda request: reply if 0 < request["seed"] <= 10 * count else None}


def right_answer(request):
    return {"working": "known", "answer": str(CODES[re.search(r"opens the (\w+)", text_of(request))[1]])}


WRONG = {"working": "guessed", "answer": "the side door"}


@pytest.mark.parametrize(("scope", "document"), [("document", "yard"), ("corpus", None)])
def test_accepted_questions_are_an_ordinary_question_file(synthesize, scope, document):
    (candidate,) = synthesize(scope=scope)
    (question,) = read_questions(FOLDER / "questions.jsonl", ["yard"])
    assert question.evidence == [candidate.drawn.origin] and question.document == document
    assert question.answer in PAGES[candidate.drawn.origin.page - 1]
    assert questions()[0]["labelled_by"] == "model" and not will_retry()
    assert [(each.system, each.seed) for each in candidate.solvers[-2:]] == [("bm25", 40), ("grep", 0)]
    calls = {role: usage.calls for role, usage in candidate.usage.items()}
    assert calls.pop("judge") >= 1 and calls == {"writer": 2, "answer": 2, "solver": 6}


@pytest.mark.parametrize(
    ("dissent", "reply", "stage"), [(2, WRONG, None), (3, WRONG, "gate"), (2, FAULT, None), (3, FAULT, "gate")]
)
def test_three_of_five_pass_and_an_error_is_no_agreement(synthesize, dissent, reply, stage):
    (candidate,) = synthesize(first_solvers(dissent, reply))
    assert [trial.agrees for trial in candidate.solvers] == [False] * dissent + [True] * (5 - dissent)
    assert candidate.rejected_at == stage and len(questions()) == (stage is None)
    assert will_retry() == (reply is FAULT)


def test_an_unjudged_comparison_is_no_agreement(synthesize):
    fails = {"comparison": lambda request: FAULT if "side door" in text_of(request) else None}
    (candidate,) = synthesize(first_solvers(3, WRONG) | fails)
    assert (candidate.rejected_at, candidate.detail) == ("gate", "2 of 5")
    assert (candidate.solvers[0].status, candidate.solvers[0].verdict) == ("ok", "unjudged") and will_retry()


def test_no_solver_is_shown_the_proposal_and_the_verifier_is_shown_their_attempts(synthesize, server):
    def marked(request):
        return propose(request, answer=propose(request)["answer"] + " exactly")

    agree = {"reason": "same", "verdict": "correct"}
    parts = {
        "proposal": marked,
        "comparison": lambda request: agree if re.search(r'grade": "\d', text_of(request)) else None,
    }
    (candidate,) = synthesize(parts | first_solvers(1, WRONG))
    blind = [text_of(call) for call in server.calls if call["model"] == "answer"]
    assert len(blind) == 8 and not any(candidate.proposal.answer in text or "SECRET" in text for text in blind)
    agent = next(call for call in server.calls if call["model"] == "answer" and "tool" in fields_of(call))
    assert not re.search(r"\d{4}|page \d", agent["messages"][-1]["content"])
    attempts = json.loads(server.calls[-1]["messages"][-1]["content"])["attempts"]
    assert len(attempts) == 5 and attempts[0] == WRONG | {"agrees": False}


@pytest.mark.parametrize(
    ("parts", "stage", "reason"),
    [
        ({"research": FAULT}, "writing", "call failed"),
        ({"proposal": lambda request: propose(request, answer=" ")}, "writing", "empty"),
        ({"proposal": lambda request: propose(request, answer="99")}, "faithfulness", "do not support"),
        (
            {"proposal": lambda request: propose(request, question="What code is in this passage?")},
            "relevance",
            "points",
        ),
        ({"reading": WRONG}, "answerability", "did not lead"),
        ({"closed_book": right_answer}, "closed_book", "without the documents"),
        ({"closed_book": FAULT}, "closed_book", "call failed"),
        ({"verifier": {"reason": "two gates", "finding": "ambiguous"}}, "verifier", "ambiguous"),
        ({"verifier": FAULT}, "verifier", "call failed"),
    ],
)
def test_a_rejection_has_its_stage_and_reason_and_spares_the_later_stages(synthesize, server, parts, stage, reason):
    (candidate,) = synthesize(parts)
    assert candidate.rejected_at == stage and reason in candidate.reason and questions() == []
    assert ("solver" in map(part_of, server.calls)) == (STAGES.index(stage) >= STAGES.index("gate"))
    assert will_retry() == (reason == "call failed")


@pytest.mark.parametrize(("needs_both", "stage"), [(True, None), (False, "single_source")])
def test_a_question_that_claims_two_sources_must_need_both(synthesize, needs_both, stage):
    search = {"thought": "more", "tool": "read", "argument": "1-4"}
    parts = {
        "research": lambda request: search if len(request["messages"]) == 2 else search | {"tool": "answer"},
        "proposal": lambda request: propose(request, cited=2),
        "reading": lambda request: WRONG if needs_both and text_of(request).count("[yard") < 2 else None,
    }
    chunks = read_lines(CorpusFiles("mine").chunks, Passage)
    seed = next(
        n for n in range(99) if TopicSampler(chunks, lambda _: Tree([]), "document", 4, n).draw(1)[0].sources == 2
    )
    (candidate,) = synthesize(parts, sources=4, seed=seed)
    assert len(candidate.pages) == 2 and candidate.rejected_at == stage


def test_attempts_are_bounded_and_none_may_survive(synthesize):
    candidates = synthesize({"reading": WRONG}, questions=2, attempts=7)
    assert [each.attempt for each in candidates] == list(range(1, 8)) and questions() == []


def test_twins_are_refused_and_more_questions_reuse_the_cache(synthesize, server):
    synthesize(questions=2, attempts=30)
    before, calls = questions(), len(server.calls)
    candidates = synthesize(questions=5, attempts=30)
    assert len(before) == 2 and questions()[:2] == before
    assert sorted(int(each["answer"]) for each in questions()) == sorted(CODES.values())
    assert {each.rejected_at for each in candidates} == {None, "diversity"}
    assert not any(call in server.calls[:calls] for call in server.calls[calls:])


def test_a_failed_call_costs_one_candidate_and_no_more_are_kept_than_wanted(synthesize):
    faults = [Reply({"error": {"code": "content_filter"}}, 400)]
    parts = {"proposal": lambda request: faults.pop() if faults else propose(request)}
    candidates = synthesize(parts, attempts=9, seed=2)
    assert [each.rejected_at for each in candidates] == ["writing", None, "surplus"] and len(questions()) == 1


def test_a_round_takes_each_model_in_turn(synthesize, server, monkeypatch):
    monkeypatch.setattr("trailbench.judging.judge.decide", lambda *case: None)
    own = {"system": "bm25", "model": server.role("other", temperature=0.5)}
    candidates = synthesize(questions=3, attempts=3, solvers=["grep", own, "iterative"])
    turns = [model for model, _ in groupby(call["model"] for call in server.calls)]
    assert turns == ["writer", "answer", "judge", "answer", "other", "judge"]
    assert [trial.model for trial in candidates[0].solvers] == ["answer", "other", "answer"]


def test_a_spent_budget_ends_the_attempts(synthesize):
    candidates = synthesize(role={"price": {"input": 1000, "output": 1000}}, budget=0.001, attempts=50)
    assert [each.failures for each in candidates] == [["budget_exhausted"]] and will_retry()


def test_a_model_with_short_strings_cites_by_number_and_is_told_the_language(synthesize, server):
    (candidate,) = synthesize(role={"max_chars": 60, "context": 4096, "max_tokens": 160}, language="portuguese")
    assert candidate.rejected_at is None and candidate.quotes[0].text in PAGES
    assert "in Portuguese" in text_of(next(call for call in server.calls if part_of(call) == "proposal"))


@pytest.mark.parametrize(
    ("solvers", "message"),
    [
        (["bm25", "oracle"], "`oracle` is a control"),
        (["closed_book"], "is a control"),
        (["bm52"], "Did you mean `bm25`"),
        (["grep", {"system": "grep", "seed": 1}], "solvers 1 and 2, both `grep`, are not independent"),
        ([{"system": "grep", "temperature": heat} for heat in (0.5, 0.7)], "not independent"),
    ],
)
def test_solvers_must_be_independent_and_find_their_own_evidence(solvers, message):
    answer = ChatModel(backend="vllm", name="model")
    check_solvers(SynthesisSettings().solvers, answer)
    with pytest.raises(TrailbenchError, match=message):
        check_solvers(SynthesisSettings(solvers=solvers).solvers, answer)


def test_settings_that_cannot_be_met_are_refused():
    with pytest.raises(ValidationError, match="3 `attempts` cannot give 4"):
        SynthesisSettings(questions=4, attempts=3)
    with pytest.raises(ValidationError, match="`reading_tokens` must be at least"):
        SynthesisSettings(sources=4, reading_tokens=399)


def test_draws_come_from_the_corpus_and_suit_it():
    chunks = [
        Passage("harvest", 1, "Barley in 2019: barley 120 tonnes, oats 80, wheat 45."),
        Passage("harvest", 2, "Wheat was sown late, and oats early."),
        Passage("rules", 1, "Visitors must close every gate."),
    ]
    urn = TopicSampler(chunks, lambda name: Tree([]), "document", 3, seed=0)
    draws = [urn.draw(number)[0] for number in range(300)]
    assert {each.method for each in draws} == set(question_rules().methods)
    for each in draws:
        method, dated = question_rules().methods[each.method], each.origin == Page("harvest", 1)
        assert each.period == ("2019" if dated else None) and each.topic.startswith("barley") == dated
        assert method.sources <= each.sources <= (2 if each.document == "harvest" else 1)
        assert dated or not method.arithmetic
    assert TopicSampler(chunks, lambda name: Tree([]), "document", 3, seed=0).draw(299)[0] == draws[299]
    assert [
        TopicSampler(chunks, lambda name: Tree([]), "document", 3, seed=1).draw(number)[0] for number in range(9)
    ] != draws[:9]
    with pytest.raises(TrailbenchError, match="no page"):
        TopicSampler([], lambda name: Tree([]), "corpus", 3, seed=0)


ROW = "Barley   sold 1,500.5\n1,200 300"


def candidate(answer="1,200", expression=None, quote=ROW, question="How much barley was sold in 2019?", document="a"):
    drawn, quotes = Draw(Page("a", 1), document, "barley", None, "look_up", 1), [Quote("a", 1, quote)] if quote else []
    return Candidate(1, drawn, Proposal(question, answer, "", expression), quotes)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"quote": "Barley sold 1,500.5 1,200", "answer": "1200 tonnes in 2019"}, None),
        ({"quote": "Rain delayed the sowing", "answer": "A delay from rain"}, None),
        ({"quote": "Rain delayed the sowing", "answer": "The drought"}, "do not support"),
        ({"answer": "200"}, "do not support"),
        ({"quote": ""}, "nothing is quoted"),
        ({"quote": "1,200"}, "too slight"),
        ({"quote": "Oats were sold for 1,200"}, "not on its page"),
        ({"quote": "Barley sold 1,50"}, "not on its page"),
        ({"answer": "25.0%", "expression": "(1500.5 - 1200) / 1200 * 100"}, None),
        ({"answer": "25%", "expression": "300 / 1,200"}, None),
        ({"answer": "-$900", "expression": "300-1200"}, None),
        ({"answer": "1,000", "expression": "(1500.5 + 1200 + 300) / 3"}, None),
        ({"answer": "900", "expression": "300 - 1200"}, "does not give"),
        ({"answer": "950", "expression": "1200 - 300"}, "does not give"),
        ({"answer": "2500%", "expression": "300 / 1200 * 100"}, "does not give"),
        ({"answer": "900 or 950", "expression": "1200 - 300"}, "does not give"),
        ({"answer": "800", "expression": "1200 - 400"}, "not in the quotes"),
        ({"expression": "1200"}, "does not combine"),
        ({"expression": "barley less oats"}, "cannot be computed"),
        ({"expression": ""}, "cannot be computed"),
    ],
)
def test_faithfulness(make_components, changes, reason):
    library = make_components({"a": [f"{ROW}\nRain delayed the sowing.", "Oats were sold for 1,200"]}).library
    objection = unfaithful(candidate(**changes), library, "english", 0.01)
    assert reason in objection.reason if reason else objection is None


@pytest.mark.parametrize("row", ["Cevada vendida 1.500,5 e 1.200", "Cevada vendida 1 500,5 e 1 200"])
def test_figures_are_read_as_the_language_writes_them(make_components, row):
    library = make_components({"a": [row]}).library
    assert unfaithful(candidate("300,5", "1500.5 - 1200", row), library, "portuguese", 0) is None
    assert unfaithful(candidate("3.005", "1500.5 - 1200", row), library, "portuguese", 0)


@pytest.mark.parametrize(
    ("question", "document", "language", "reason"),
    [
        ("How much barley does the report show?", "a", "english", None),
        ("How much barley does the report show?", None, "english", "points"),
        ("How much was sold after the passage of the Corn Act?", None, "english", None),
        ("According to the passage, how much was sold?", "a", "english", "points"),
        ("How much barley is on page 3?", "a", "english", "points"),
        ("Quanta cevada foi vendida, segundo este trecho?", "a", "portuguese", "points"),
        ("How much barley?", "a", "english", "too short"),
        ("How much of the 1200 tonnes was sold?", "a", "english", "gives away"),
    ],
)
def test_relevance(question, document, language, reason):
    objection = irrelevant(candidate(question=question, document=document), language)
    assert reason in objection.reason if reason else objection is None


def test_every_language_has_its_pointers():
    assert set(question_rules().pointers) == set(get_args(Language))
    assert not any(
        each.find("Who sold barley in 2019?", whole_corpus=True) for each in question_rules().pointers.values()
    )


def test_diversity():
    accepted = [candidate()]
    assert "worded like" in repetitive(candidate("7", question="In 2019, how much barley was sold?"), accepted).reason
    assert "same answer" in repetitive(candidate(question="What were the sales of that grain?"), accepted).reason
    assert repetitive(candidate("7", question="How many fields lay fallow in 2019?"), accepted) is None


def test_documents_take_turns_and_topics_are_their_sections():
    text = "Grain prices rose in the harbour warehouses during autumn, while timber exports fell sharply everywhere"
    chunks = [
        Passage(name, page, text) for name, pages in (("long", 90), ("a", 2), ("b", 2)) for page in range(1, pages + 1)
    ]
    tree = Tree([Node("Trade", 1, 90, children=[Node("Grain prices", 1, 90)])])
    urn = TopicSampler(chunks, lambda name: tree, "document", 3, seed=0)
    draws = [urn.draw(number)[0] for number in range(1, 31)]
    assert set(Counter(each.document for each in draws[:6]).values()) == {2}
    assert {each.topic for each in draws} == {"Trade: Grain prices"}
    assert all(each.sources == question_rules().methods[each.method].sources for each in draws)


def test_a_teams_questions_are_shown_to_the_writer_alone(synthesize, server):
    synthesize(examples=["Wot's the PIN for figs?"])
    assert {part_of(call) for call in server.calls if "Wot's" in text_of(call)} == {"proposal"}


def test_the_verifier_sees_the_headers_of_a_quoted_row(make_components, make_chat, server):
    library = make_components({"d": ["Sales, in millions\nItem 2023 2022\nFigs  10  20\nPlums 30 40\nThe end"]}).library
    drawn, quotes = Draw(Page("d", 1), "d", "", None, "", 1), [Quote("d", 1, "Figs 10 20")]
    server.script = lambda request: None if is_probe(request) else {"reason": "", "finding": "sound"}
    verify(Candidate(1, drawn, Proposal("Figs in 2023?", "10", ""), quotes), library, make_chat())
    assert "in millions\\nItem 2023 2022" in (shown := text_of(server.calls[0])) and "Plums" not in shown


def test_a_teams_questions_are_topped_up_and_set_the_style(project):
    project.config["corpora"]["mine"]["top_up"] = True
    plan, written = Plan(project.config), Question("synthetic-1", "Which?", "7", "north", labelled_by="model")
    write_lines(CorpusFiles("mine").accepted_questions, [written])
    asked = load_questions("mine", plan.corpora["mine"], plan.settings.cache)
    assert [each.id for each in asked] == ["apples", "olives", written.id] and plan.question_sources("mine")
    CorpusFiles("mine").accepted_questions.unlink()
    assert project.run("results/mine/questions.jsonl", "--dry-run", "--printshellcmds")["synthesize_questions"] == 1
    assert '"examples":["What is the code for apples?"' in project.output
