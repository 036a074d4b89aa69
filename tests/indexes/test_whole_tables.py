"""A chunk never cuts a table without saying so."""

from trailbench.indexes.search.whole_tables import with_whole_tables
from trailbench.records.documents import Passage
from trailbench.systems.base.showing import without_headings

PROSE = "The harbour was busy for the whole of the year, and no ship had to wait for a berth at any time."
HEAD = "Table 3: Cargo in tonnes\nKind 2023 2024"


def rows(first, last):
    return "\n".join(f"Cargo of kind number {n} is {n}10 {n}20" for n in range(first, last + 1))


def mended(make_components, pages, *cuts):
    """Each cut is a page's number and the text of a chunk on it."""
    library = make_components({"report": pages}).library
    chunks = [Passage("report", page, text, pages[page - 1].index(text)) for page, text in cuts]
    return [each.text for each in with_whole_tables(chunks, library)]


def test_a_small_table_is_given_whole_and_once(make_components):
    table = f"{HEAD}\n{rows(1, 7)}"
    page = f"{PROSE}\n{table}\n{PROSE} Again."
    cuts = [(1, f"{PROSE}\n{HEAD}\n{rows(1, 3)}"), (1, rows(3, 5)), (1, f"{rows(7, 7)}\n{PROSE} Again.")]
    assert mended(make_components, [page], *cuts) == [f"{PROSE}\n{table}", f"{PROSE} Again."]
    assert mended(make_components, [page], cuts[2]) == [f"{table}\n{PROSE} Again."]


def test_part_of_a_large_table_has_its_header_and_says_what_is_left_out(make_components):
    page = f"{PROSE}\n{HEAD}\n{rows(1, 90)}"
    (text,) = mended(make_components, [page], (1, rows(40, 42)[9:-4]))
    assert text == f"{HEAD}\n[The table's earlier rows are left out.]\n{rows(40, 42)}\n[The table goes on.]"
    assert without_headings(text) == f"{HEAD}\n{rows(40, 42)}"


def test_a_table_says_that_it_goes_on_overleaf_unless_the_next_is_another(make_components):
    pages = [f"{PROSE}\n{HEAD}\n{rows(1, 4)}\n1", f"{rows(5, 8)}\n2", f"Table 4: Fees\n{rows(9, 12)}"]
    first, second = mended(make_components, pages, (1, rows(2, 3)), (2, rows(5, 6)))
    assert first == f"{HEAD}\n{rows(1, 4)}\n[The table goes on overleaf, on page 2.]"
    assert second == f"[The table began on page 1.]\n{rows(5, 8)}"


def test_prose_is_left_as_it_is(make_components):
    assert mended(make_components, [f"{PROSE}\n{HEAD}\n{rows(1, 4)}"], (1, PROSE[:40])) == [PROSE[:40]]
