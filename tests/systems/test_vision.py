"""Showing a model the pages themselves."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from support.chatting import acts
from support.project import QUESTIONS, question, write_pdf
from support.scripted import Reply, fields_of, images_of, text_of
from trailbench.errors import TrailbenchError


@pytest.fixture
def seeing(project):
    project.ask(QUESTIONS[:1])
    project.config["models"]["answer"] |= {"vision": True, "image_tokens": 300}
    project.config |= {"reading": {"tokens": 450}, "timed_alone": 0}
    return project


def test_text_images_and_both_are_swept_within_one_budget(seeing, server):
    seeing.config["systems"] = [{"use": "bm25", "sweep": {"reading.pages": ["text", "images", "both"]}}]
    seeing.run_here()
    sent = {(len(images_of(call)), "is 1101" in text_of(call)) for call in server.calls if "answer" in fields_of(call)}
    assert sent == {(0, True), (1, False), (1, True)}
    read = [float(row["tokens_read"]) for row in seeing.table("evidence")]
    assert read[0] < 300 == read[1] < read[2] <= 450


def test_the_image_is_part_of_the_caches_key(seeing, server):
    seeing.config["reading"]["pages"] = "images"
    seeing.run_here("answers")
    seeing.run_here("answers")
    assert len(server.calls) == 1
    write_pdf(seeing.folder / "docs" / "north.pdf", ["Northern depot handbook", "The code for apples is 9"])
    seeing.run_here("answers")
    first, second = server.calls
    assert text_of(first) == text_of(second) and images_of(first) != images_of(second)


def test_an_agent_views_a_page(seeing, server):
    seeing.config["systems"] = ["grep"]
    server.script = acts(("view", "2"), ("answer", "1101"))
    seeing.run_here("answers")
    assert [len(images_of(call)) for call in server.calls] == [0, 1]
    assert seeing.lines("answers", "grep")["apples"]["read"] == [{"document": "north", "page": 2}]


def test_a_model_that_refuses_images_stops_the_run_before_any_question(seeing, server):
    server.script = lambda request: Reply({"error": "not a multimodal model"}, 400) if images_of(request) else None
    with pytest.raises(TrailbenchError, match="refuses images"):
        seeing.run_here("answers")
    assert not server.calls


def test_a_figure_is_described_once_searched_and_costed(project, server):
    canvas = Canvas("docs/west.pdf")
    canvas.drawString(50, 800, "Western depot")
    canvas.showPage()
    canvas.drawImage(ImageReader(Image.radial_gradient("L")), 50, 200, 500, 500)
    canvas.save()
    project.ask([question("figs", "3301", "west", 2)])
    project.config["corpora"]["mine"] |= {"figures": "model", "ocr": False}
    project.config["models"]["index"] = server.role("the-index")
    described = {"description": "The code for figs is 3301"}
    server.script = lambda request: described if "description" in fields_of(request) else None
    for _ in range(2):
        project.run_here()
    assert sum("description" in fields_of(call) for call in server.calls) == 1
    answer = project.lines("answers", "bm25")["figs"]
    assert answer["answer"] == "3301" and "It is generated" in answer["trace"][0]["observation"]
    assert any(row["stage"] == "figures" and int(row["tokens"]) for row in project.table("indexing"))
