import sys

import pytest

from support.project import ROOT, Project
from support.scripted import ScriptedServer
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library, build_manifest
from trailbench.layout import CorpusFiles, document_key
from trailbench.models import retrying
from trailbench.models.backends.vllm.server import stop_server
from trailbench.models.billing.wallet import Wallet
from trailbench.models.chat import Chat
from trailbench.models.pool import Models
from trailbench.records.documents import Document, Source
from trailbench.storage import write_json
from trailbench.systems.base.system import Components


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(retrying, "_backoff", lambda state: 0)


@pytest.fixture
def server():
    server = ScriptedServer().start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def project(tmp_path, server):
    return Project(tmp_path, server)


@pytest.fixture
def make_chat(server):
    def make(budget=None, role="answer", **settings):
        return Chat(role, ChatModel(**server.role(**settings)), Runtime(cache="cache"), Wallet(budget))

    return make


@pytest.fixture
def make_components():
    """A components over documents given as {id: [text of each page]}."""

    def make(documents, **settings):
        files = CorpusFiles("mine")
        for name, pages in documents.items():
            write_json(files.pages(document_key(name)), Document(name, "", pages))
        write_json(files.manifest, build_manifest(files, [Source(name, "") for name in documents], []))
        return Components(Library(files), SystemSettings(**settings), Models(Runtime(cache="cache")))

    return make


@pytest.fixture
def vllm(tmp_path):
    program = tmp_path / "vllm"
    program.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/tests/support/fake_vllm.py" "$@"\n')
    program.chmod(0o755)
    yield str(program)
    stop_server()
