"""A forest through the workflow, and then outside the benchmark."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from typer.testing import CliRunner

from support.chatting import acts
from support.project import ROOT
from trailbench.cli.main import app

CONFIG = ["--configfile", "mine.yaml"]


async def over_mcp(folder):
    command = ["-c", "from trailbench.cli.main import app; app()", "serve", "--directory", str(folder), *CONFIG]
    environment = {"PYTHONPATH": str(ROOT / "workflow")}
    async with Client(StdioServerParameters(command=sys.executable, args=command, cwd="/", env=environment)) as client:
        names = {tool.name for tool in (await client.list_tools()).tools}
        assert names == {"search", "locate", "look", "move", "scan", "sniff", "pick", "query", "open", "find", "read"}
        for tool, arguments, expected in [
            ("search", {"argument": "pears", "document": "north"}, "1102"),
            ("sniff", {"argument": "olives"}, "2202"),
            ("read", {"argument": "2", "document": "north"}, "1101"),
            ("query", {"argument": "SELECT qty FROM stock"}, "77"),
        ]:
            result = await client.call_tool(tool, arguments)
            assert not result.is_error and expected in result.content[0].text
        result = await client.call_tool("pick", {"argument": "#999"})
        assert result.is_error and "nodes run from" in result.content[0].text


def test_a_built_corpus_is_reported_served_asked_and_exported(project, server):
    (project.folder / "docs/stock.csv").write_text("item,qty\nfigs,77\n")
    (project.folder / "docs/more.jsonl").write_text('{"_id": "x", "text": "One"}\n{"_id": "y", "text": "Two"}')
    project.config |= {"systems": ["forest", "forest_scout"], "forest": {"locate": "fused"}}
    assert not project.run_here()
    assert project.lines("judgments", "forest_scout")["olives"]["verdict"] == "correct"
    assert [(row["mode"], row["recall_at_5"]) for row in project.table("locate")] == [
        (mode, "1") for mode in ("flat", "weighted", "fused")
    ]
    (row,) = project.table("forests")
    assert row["nodes"] == row["within_contract"] and len(project.table("ingest")) == 5
    assert "keep the 60-token contract" in project.report

    asyncio.run(over_mcp(project.folder))

    server.script = acts(("sniff", "pears"), ("answer", "1102 [north, page 3]"))
    printed = CliRunner().invoke(app, ["ask", "What is the code for pears?", "--system", "forest", *CONFIG]).output
    assert printed == "1102\n\nCited:\n  north, page 3\n\nPages read:\n  north, page 3\n\nTrail:\n  1. sniff pears\n"
    record = json.loads(CliRunner().invoke(app, ["ask", "What is the code for pears?", "--json", *CONFIG]).stdout)
    assert (record["text"], record["citations"]) == ("1102", [{"document": "north", "page": 3}])

    assert CliRunner().invoke(app, ["export", "notes", *CONFIG]).exit_code == 0 and Path("notes/north.md").exists()
    (project.folder / "docs/stock.csv").unlink()
    for command in (["export", "stale"], ["ask", "Figs?"], ["serve"]):
        refused = CliRunner().invoke(app, [*command, *CONFIG])
        assert refused.exit_code == 1 and "stock was deleted" in refused.output
    shutil.rmtree("results")
    assert "Build it first" in CliRunner().invoke(app, ["export", "again", *CONFIG]).output
