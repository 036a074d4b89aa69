from dataclasses import replace

from support.commands import write
from support.corpora import grow
from support.scripted import completion, fields_of, is_probe, text_of
from trailbench.config.systems import AgentSettings
from trailbench.engine.answering import answerer
from trailbench.records.answers import Query

NOTES = {f"{name}.md": f"# {name}\n\n{name} lives in {town}." for name, town in (("Ana", "Faro"), ("Rui", "Braga"))}
ASKED = Query("q", "Where do Ana and Rui live?", None)


def script(parts, patient=False):
    def reply(request):
        fields, messages = fields_of(request), request["messages"]
        if is_probe(request):
            return None
        if "questions" in fields:
            return completion({"questions": parts})
        if "working" in fields:
            return completion({"working": "", "answer": messages[1]["content"]})
        name = "Ana" if messages[1]["content"].endswith("Ana?") else "Rui"
        done = fields["tool"]["enum"] == ["answer"] or (len(messages) > 2 and not patient)
        action = ("answer", messages[3]["content"]) if done else ("locate", name + "!" * len(messages))
        return completion({"thought": "", "tool": action[0], "argument": action[1]})

    return reply


def test_foragers_work_at_once_hear_of_each_other_and_all_count(server, make_chat):
    server.script, server.delay = script(["Where is Ana?", "Where is Rui?"]), 0.2
    answer = answerer("forest_troop", grow(NOTES)[0], make_chat())(ASKED)
    steps = [(step.forager, step.tool) for step in answer.trace]
    assert steps == [(0, "split"), (1, "locate"), (1, "report"), (2, "locate"), (2, "report"), (0, "answer")]
    assert "Faro" in answer.answer and "Braga" in answer.answer and len(answer.read) == 2
    assert answer.usage.calls == len(server.calls) == 4 and server.most_in_flight == 2
    assert sum("others have just done: locate Where is Rui?" in text_of(call) for call in server.calls[:-1]) == 1


def test_foragers_share_one_agent_s_steps(server, make_chat):
    server.script, components = script(["Where is Ana?", "Where is Rui?"], patient=True), grow(NOTES)[0]
    components = replace(components, settings=components.settings.model_copy(update={"agent": AgentSettings(steps=5)}))
    answer = answerer("forest_troop", components, make_chat())(ASKED)
    assert sum(step.tool == "locate" for step in answer.trace) == 4 and answer.out_of_steps


def test_a_question_that_does_not_fork_goes_to_one_agent(server, make_chat):
    server.script = script([])
    answer = answerer("forest_troop", grow(NOTES)[0], make_chat())(ASKED)
    assert [(step.forager, step.tool) for step in answer.trace] == [(0, "split"), (0, "locate"), (0, "answer")]


def test_the_report_sets_the_troop_beside_one_agent_on_the_questions_that_it_split(project, server):
    for name, text in NOTES.items():
        write(f"notes/{name}", text)
    project.ask([{"id": "q", "question": ASKED.text, "answer": "Faro; Braga"}])
    project.config["corpora"]["mine"]["documents"] = "notes"
    project.config |= {"systems": ["forest", "forest_troop"], "judging": "overlap"}
    server.script = lambda request: None if "input" in request else script(["Where is Ana?", "Where is Rui?"])(request)
    project.run_here()
    rows = project.table("forks")
    assert [(row["system"], row["split"], row["hops"]) for row in rows] == [
        ("forest", "0", "1"),
        ("forest_troop", "1", "2"),
    ]
