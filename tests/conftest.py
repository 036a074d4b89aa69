import sys
from functools import cache

import pytest

from support.project import ROOT, Project
from support.scripted import ScriptedServer
from trailbench.config.roles import ChatModel, Runtime
from trailbench.config.systems import SystemSettings
from trailbench.documents.library import Library, build_manifest
from trailbench.judging.scorer_registry import load_scorer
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
    """The components of a system, over documents given as {id: [text of each page]}."""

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


@pytest.fixture(scope="session")
def loaded_encoders(tmp_path_factory):
    from trailbench.models.backends import local_encoders

    folder = tmp_path_factory.mktemp("encoders")

    def once(kind):
        load = cache(lambda model: kind(model, folder))
        return lambda model, cache_folder: load(model)

    return {name: once(getattr(local_encoders, name)) for name in ("LocalEmbedding", "LocalReranker")}


@pytest.fixture
def shared_encoders(loaded_encoders, monkeypatch):
    """The real embedder and reranker are loaded once for all tests, since that takes seconds."""
    for name, load in loaded_encoders.items():
        monkeypatch.setattr(f"trailbench.models.backends.local_encoders.{name}", load)


@pytest.fixture(autouse=True)
def forget_users_modules(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]
    load_scorer.cache_clear()
