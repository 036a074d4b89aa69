"""Pictures of the gold and the cited pages. They lie beside report.html, which stays small enough to attach."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from msgspec.structs import replace

from trailbench.analysis.likeness import ANSWER_WEIGHT, best_line, likeness
from trailbench.analysis.outcome import Outcome
from trailbench.analysis.study import CorpusRun
from trailbench.documents.library import Library
from trailbench.documents.pdf.locating import Box, locate_lines
from trailbench.documents.pictures import page_images
from trailbench.errors import Failure
from trailbench.layout import REPORT_PAGES
from trailbench.records.documents import Page
from trailbench.storage import digest, write_bytes

SIDE = 1100
QUALITY = 60
MOST_CITED = 6
_OUR_FILE = re.compile(r"page-[0-9a-f]{20}\.jpg")


class PagePictures:
    """The pictures of one corpus's pages, and where on them each answer's passage is."""

    def __init__(self, run: CorpusRun, most: int) -> None:
        """Draw at most `most` pages, gold ones first. Those that an earlier run drew are not drawn again."""
        self._library = run.library
        outcomes = list(run.every_outcome())
        gold = [page for outcome in outcomes for page in outcome.question.evidence or []]
        cited = [page for outcome in outcomes for page in outcome.answer.citations[:MOST_CITED]]
        wanted = [page for page in dict.fromkeys([*gold, *cited]) if _can_be_drawn(page, run.library)]
        self.files: dict[Page, str] = {}
        for page in wanted[:most]:
            with suppress(Failure):  # a file that has changed or gone leaves the report without its pictures
                self.files[page] = _draw(page, run.library)
        self.left_out = len(wanted) - len(self.files)
        self._lines = {outcome.key: self._lines_to_mark(outcome) for outcome in outcomes}
        self._boxes = self._locate()

    def of(self, outcome: Outcome) -> list[dict[str, object]]:
        """Return the pictures that are shown with an answer."""
        return [
            {
                "page": (page.document, page.page),
                "file": f"{REPORT_PAGES.name}/{self.files[page]}",
                "gold": outcome.question.is_gold(page),
                "cited": page in outcome.answer.citations,
                "box": self._boxes.get((page, line)),
            }
            for page, line in self._lines[outcome.key].items()
        ]

    def _lines_to_mark(self, outcome: Outcome) -> dict[Page, str]:
        """Return the line to mark on each page: the one most like the gold answer, or on others, like the answer."""
        question = outcome.question
        as_answered = replace(question, answer=outcome.answer.answer, quotations=[])
        lines = {}
        for page in chain(question.evidence or [], outcome.answer.citations[:MOST_CITED]):
            if page in self.files:
                text = self._library.passage(page).text
                sought = question if question.is_gold(page) else as_answered
                start, end = best_line(text, sought) or (0, 0)
                # A line that shares only a word or two with the question is no passage.
                lines[page] = text[start:end] if likeness(text[start:end], sought) >= ANSWER_WEIGHT else ""
        return lines

    def _locate(self) -> dict[tuple[Page, str], Box]:
        """Find the lines to mark, opening each PDF once."""
        by_document = defaultdict(set)
        for of_answer in self._lines.values():
            for page, line in of_answer.items():
                by_document[page.document].add((page.page, line))
        boxes: dict[tuple[Page, str], Box] = {}
        for document, lines in by_document.items():
            with suppress(Failure):
                path = page_images.checked_file(self._library, document)
                if path.suffix.lower() == ".pdf":
                    found = locate_lines(path, lines, page_images.reading_of(self._library))
                    boxes |= {(Page(document, number), line): box for (number, line), box in found.items()}
        return boxes


def draw_pages(runs: Sequence[CorpusRun], most: int) -> dict[str, PagePictures]:
    """Return each corpus's pictures, and delete ours that are no longer shown, which may be of a deleted document."""
    by_corpus = {run.name: PagePictures(run, most) for run in runs}
    in_use = {name for pictures in by_corpus.values() for name in pictures.files.values()}
    for path in REPORT_PAGES.glob("*.jpg"):
        if _OUR_FILE.fullmatch(path.name) and path.name not in in_use:
            path.unlink()
    return by_corpus


def _can_be_drawn(page: Page, library: Library) -> bool:
    """Say whether a page exists, and is of a format that has whole pages to show."""
    if library.known_text(page) is None or library.listed[page.document].error:
        return False
    return page_images.has_images(library, page.document) and page_images.is_shown_whole(library, page.document)


def _draw(page: Page, library: Library) -> str:
    """Write a page's picture, unless it is there, and return its file's name."""
    name = f"page-{digest([library.listed[page.document].sha256, page.page, SIDE])[:20]}.jpg"
    if not (REPORT_PAGES / name).exists():
        write_bytes(REPORT_PAGES / name, page_images.as_jpeg(page_images.page_image(library, page, SIDE), QUALITY))
    return name
