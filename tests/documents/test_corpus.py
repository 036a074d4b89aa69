import json
import re
import threading
import unicodedata
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from support.project import SHARED, needs_shared, question, write_pdf
from trailbench.config.corpora import FinanceBenchCorpus
from trailbench.datasets.financebench import read_financebench
from trailbench.datasets.questions.validation import check_pages, read_questions
from trailbench.datasets.sampling import sampled
from trailbench.documents import download as downloading
from trailbench.documents.extraction import extract
from trailbench.documents.folder import find_documents
from trailbench.documents.pdf.text import tidy
from trailbench.errors import TrailbenchError
from trailbench.records.answers import Query
from trailbench.records.documents import Listed, Manifest, Page, Reading, Source

both_extractors = pytest.mark.parametrize("extractor", ["pypdfium2", "pypdf"])


@both_extractors
def test_pages_keep_their_positions(tmp_path, extractor):
    path = write_pdf(tmp_path / "a.pdf", ["one\nline two", "", "three"])
    assert extract(Source("a", str(path)), Reading(extractor=extractor))[0].pages == ["one\nline two", "", "three"]


@both_extractors
def test_an_unreadable_file_gives_its_cause(tmp_path, extractor):
    write_pdf(tmp_path / "locked.pdf", ["secret"], password="word")
    (tmp_path / "junk.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / "empty.pdf").touch()
    causes = {"locked": "password", "junk": "damaged", "empty": "damaged", "absent": "No such file"}
    for name, cause in causes.items():
        assert cause in extract(Source(name, f"{name}.pdf"), Reading(extractor=extractor))[0].error


def test_a_broken_word_is_joined_only_if_it_occurs_whole(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", ["Our equip-\nment is for the long-\nterm view of equipment."])
    assert extract(Source("a", str(path)))[0].pages == ["Our equipment is for the long-term view of equipment."]


def test_text_is_spelt_as_typed():
    assert tidy("net\xa0pro\ufb01t  of\r\n \r\n10\xb2\x00") == "net profit of\n10\xb2"


def test_a_folder_names_documents_by_path(tmp_path):
    for name in ("a/b.v2.pdf", "C.PDF", "d.pdf", "d.PDF", unicodedata.normalize("NFD", "é.pdf"), "._a.pdf", "x.mp4"):
        write_pdf(tmp_path / "docs" / name, ["text"])
    sources, others = find_documents(tmp_path / "docs")
    assert {source.id for source in sources} == {"a/b.v2", "C", "d.pdf", "d.PDF", "é"}
    assert others == ["x.mp4"]


def questions_from(text):
    Path("q.jsonl").write_bytes(text.encode())
    return read_questions(Path("q.jsonl"), {"a/b"})


def test_a_question_file_as_people_save_it():
    clean = json.dumps(question("Q", "1.50", "a/b", 2) | {"id": "1", "question": "Q?"})
    saved = (
        '\ufeff\r\n{"ID": 1, "Question": " Q?", "answer": 1.50, "document": "a\\\\b.PDF", '
        '"evidence": [{"page": "2"}], "by": null}\r\n\r\n'
    )
    assert questions_from(saved) == questions_from(clean)
    assert questions_from(clean)[0].evidence == [Page("a/b", 2)]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('{"id": "1", "question": "R?"}', "the id `1` is used twice"),
        ('{"id": "2"}', "question: Field required"),
        ('{"id": "2", "question": "R?", "document": "a/c"}', "there is no document `a/c`. Did you mean `a/b`?"),
        ('{"id": "2", "question": "R?", "answers": "x"}', "unknown field `answers`"),
        ('{"id": "2", "question": "R?", "evidence": [{"document": "a/b", "page": 0}]}', "evidence.0.page"),
        ('{"id": "2",', "not JSON"),
    ],
)
def test_a_bad_question_is_named_by_line(second, message):
    with pytest.raises(TrailbenchError, match=re.escape(f"q.jsonl, line 2: {message}")):
        questions_from('{"id": "1", "question": "Q?"}\n' + second)


def test_a_page_beyond_the_end_is_refused():
    questions = questions_from('{"id": "1", "question": "Q?", "evidence": [{"document": "a/b", "page": 4}]}')
    check_pages(questions, Manifest([Listed("a/b", "", 4, [], None, 0)], []))
    with pytest.raises(TrailbenchError, match="page 4 of a/b, which has 3"):
        check_pages(questions, Manifest([Listed("a/b", "", 3, [], None, 0)], []))


def test_a_sample_is_seeded_and_grows_by_addition():
    queries = [Query(str(number), "", None) for number in range(50)]
    assert {q.id for q in sampled(queries, 5, 0)} < {q.id for q in sampled(queries, 9, 0)}
    assert sampled(queries, 5, 0) == sampled(queries[::-1], 5, 0)[::-1] != sampled(queries, 5, 1)
    assert sampled(queries, None, 0) == queries


@pytest.fixture
def publisher(tmp_path):
    """FinanceBench's layout over HTTP. `faults[name]` lists how the next requests for a file go wrong."""
    folder = tmp_path / "published"
    rows = [
        {
            "financebench_id": f"{name}{number}",
            "doc_name": name,
            "question": "What is the code for apples?",
            "answer": 1101,
            "evidence": [{"doc_name": name, "evidence_page_num": 1}],
        }
        for name, count in (("A", 3), ("B", 1), ("C", 3))
        for number in range(count)
    ]
    for name in "ABC":
        write_pdf(folder / "pdfs" / f"{name}.pdf", ["Cover", "The code for apples is 1101"])
    (folder / "data").mkdir()
    (folder / "data" / "financebench_open_source.jsonl").write_text("\n".join(map(json.dumps, rows)))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name, body = Path(self.path).name, (folder / self.path[1:]).read_bytes()
            server.asked[name] += 1
            fault = (server.faults.get(name) or [None]).pop(0)
            body = b"<html>Sign in</html>" if fault == "portal" else body
            self.send_response(fault if isinstance(fault, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[:100] if fault == "half" else body)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.faults, server.folder = Counter(), {}, folder
    server.url = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield server
    server.shutdown()


@pytest.mark.parametrize(("select", "filings"), [("all", "ABC"), ("study", "AC"), (["B"], "B")])
def test_financebench_selections(publisher, select, filings):
    sources, questions = read_financebench(FinanceBenchCorpus(source=str(publisher.folder), select=select), Path("c"))
    assert [source.id for source in sources] == sorted({question.document for question in questions}) == list(filings)
    assert (questions[0].answer, questions[0].evidence) == ("1101", [Page(filings[0], 2)])


@pytest.mark.parametrize("faults", [["half"] * 4, [404], ["portal"]])
def test_a_failed_download_leaves_no_file(publisher, monkeypatch, faults):
    monkeypatch.setattr(downloading._fetch.retry, "sleep", lambda seconds: None)
    publisher.faults["A.pdf"] = list(faults)
    with pytest.raises(downloading.DownloadError):
        downloading.download(f"{publisher.url}/pdfs/A.pdf", Path("got/A.pdf"), begins=b"%PDF")
    assert publisher.asked["A.pdf"] == len(faults)
    assert not list(Path().glob("got/*"))


def test_only_needed_filings_are_fetched_and_a_failed_one_is_tried_again(project, publisher):
    project.config["corpora"]["mine"] = {"format": "financebench", "source": publisher.url, "select": "study"}
    publisher.faults = {"A.pdf": [503, "half"], "C.pdf": [404]}
    project.run("retrieval", succeeds=False)
    lines = project.lines("retrieval", "bm25")
    assert lines["A0"]["read"] == [{"document": "A", "page": 2}]
    assert "HTTP 404" in lines["C0"]["error"]
    assert project.run("retrieval")["extract_pages"] == 1
    assert project.lines("retrieval", "bm25")["C0"]["status"] == "ok"
    assert publisher.asked == {"financebench_open_source.jsonl": 1, "A.pdf": 3, "C.pdf": 2}


@needs_shared
def test_a_real_gold_page_holds_its_answer():
    corpus = FinanceBenchCorpus(source=str(SHARED / "financebench"), select=["3M_2018_10K"])
    (source,), questions = read_financebench(corpus, Path("cache"))
    pages = extract(source)[0].pages
    assert questions[0].answer == "$1577.00"
    assert "(1,577)" in pages[questions[0].evidence[0].page - 1]
