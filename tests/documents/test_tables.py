"""CSV files, and queries on them."""

from pathlib import Path

import pytest

from support.corpora import grow
from support.scripted import fields_of
from trailbench.config.roles import Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library, build_manifest
from trailbench.documents.readers.csv import parse_csv
from trailbench.documents.tables import database
from trailbench.documents.tables.database import Database, QueryError, load_tables
from trailbench.engine.answering import answerer
from trailbench.layout import CorpusFiles
from trailbench.models.billing.meter import Meter
from trailbench.models.pool import Models
from trailbench.records.answers import Query
from trailbench.records.documents import Document, PageTable, Source
from trailbench.storage import new_database, write_json
from trailbench.systems.base.system import Components
from trailbench.systems.tools.sql import query_tools

ORDERS = 'order,"unit ""price""",code\n1,"1,200.50",007\n2,3,008\n'


@pytest.fixture
def tables():
    many = "n\n" + "\n".join(map(str, range(500)))
    return Database(grow({"a/orders.csv": ORDERS, "b/orders.csv": many})[0].library.files.database)


def test_every_row_carries_its_header():
    assert parse_csv("name,qty\nWand,5\nRover,\n").pages == ["name: Wand; qty: 5\nname: Rover"]


@pytest.mark.parametrize(
    "saved", ["name;qty\nWand;5\n", "name\tqty\n\n Wand \t5\n", "Sales,,\n,,\nname,qty,\nWand,5,\n"]
)
def test_a_table_as_spreadsheets_save_it(saved):
    assert parse_csv(saved).table == parse_csv("name,qty\nWand,5\n").table


def test_figures_are_numbers_and_codes_stay_text(tables):
    result = tables.query('SELECT sum("unit ""price"""), max("order"), min(code) FROM orders', None)
    assert (result.rows, result.documents) == ([(1203.5, 2, "007")], ["a/orders"])


@pytest.mark.parametrize(
    "amounts", [["1200.5", "3"], ["$1,200.50", "$3"], ["1.200,50", "3"], ["1 200,5", "3,0"], ["1.2005e3", "n/a", "3"]]
)
def test_a_sum_is_right_however_the_figures_are_typed(amounts):
    text = "\n".join(["item;amount", *(f"x;{amount}" for amount in amounts), "Total;1203.5"])
    library = grow({"sales.csv": text})[0].library
    assert Database(library.files.database).query("SELECT sum(amount) FROM sales", None).rows == [(1203.5,)]
    assert "Total" in library.pages("sales")[0]


def test_rows_are_limited(tables):
    result = tables.query("SELECT * FROM b_orders", None)
    assert (len(result.rows), result.cut) == (200, True)


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM orders",
        "WITH x AS (SELECT 1) UPDATE orders SET code = 1",
        "SELECT 1; DROP TABLE orders",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'other.db'",
        "PRAGMA user_version = 5",
        "CREATE TEMP TABLE t (a)",
        "SELECT * FROM b_orders",
        "SELECT count(*) FROM b_orders",
        "SELECT count(*) FROM (SELECT 1 AS n) JOIN b_orders USING (n)",
        "SELECT * FROM sqlite_master",
        "SELECT zeroblob(900000000) || 'x'",
    ],
)
def test_a_query_can_only_read_tables_in_scope(tables, sql):
    with pytest.raises(QueryError):
        tables.query(sql, "a/orders")
    assert tables.query("SELECT count(*) FROM orders", "a/orders").rows == [(2,)] and not Path("other.db").exists()


def test_time_is_limited(tables, monkeypatch):
    monkeypatch.setattr(database, "SECONDS", 0.05)
    with pytest.raises(QueryError, match="ran for over"):
        tables.query("WITH RECURSIVE c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c) SELECT count(*) FROM c", None)


@pytest.mark.parametrize("system", ["grep", "tree", "forest"])
def test_every_agent_can_query_where_a_table_is_in_scope(make_chat, server, system):
    answer = answerer(system, grow({"orders.csv": ORDERS, "note.md": "Text"})[0], make_chat())
    for document, offered in ((None, True), ("orders", True), ("note", False)):
        answer(Query("q", "How many?", document))
        assert ("query" in fields_of(server.calls[-1])["tool"]["enum"]) == offered


def test_the_tables_of_a_pdf_are_served_with_their_pages():
    rows = [["Sales", "$ 1,577", "12.5%"], ["Costs", "$ (77)", "(2.5)%"], ["Other", "—"]]
    found = [
        PageTable(["", "2023", "2023"], rows, page, title) for page, title in ((2, "Net income"), (2, ""), (3, ""))
    ]
    files = CorpusFiles("mine")
    write_json(files.pages("a"), document := Document("a", "", ["One", "Two", "Three"], tables=found))
    write_json(files.manifest, build_manifest(files, [Source("a", "")], []))
    components = Components(Library(files), SystemSettings(), Models(Runtime(cache="cache")))
    load_tables([document], files.database)
    (tool,), query = query_tools(components), Query("q", "How much?", "a")
    assert tool.run("income net", query, Meter()).note == (
        'Tables:\na_p2(column_1 TEXT, "2023" INTEGER, "2023_3" REAL /* % */), 3 rows, page 2, Net income'
    )
    sql = 'SELECT sum(x."2023") AS s, sum(x."2023_3") AS p FROM A_P3 x JOIN "a_p2_2" USING (column_1)'
    passages = tool.run(sql, query, Meter()).passages
    assert [(each.page, each.text) for each in passages] == [(3, "s | p\n1500 | 10"), (2, "Joined above.")]


def test_tables_from_before_they_had_pages_are_still_served():
    with new_database(Path("old.sqlite")) as old:
        old.execute("CREATE TABLE _documents AS SELECT 't' AS name, 'a' AS document, 't(n)' AS signature")
        old.execute("CREATE TABLE t AS SELECT 5 AS n")
    assert Database(Path("old.sqlite")).query("SELECT n FROM t", "a").rows == [(5,)]


def test_a_long_table_is_queried_as_a_short_one_is(monkeypatch):
    monkeypatch.setattr(database, "MOST_CELLS_KEPT", 3)
    tables = Database(grow({"long.csv": ORDERS, "short.csv": "code\n008"})[0].library.files.database)
    result = tables.query('SELECT "order" FROM long JOIN short ON long.code = short.code', None)
    assert (result.rows, sorted(result.documents)) == ([(2,)], ["long", "short"])
    with pytest.raises(QueryError):
        tables.query("SELECT count(*) FROM long", "short")
