"""Having the SDK index a corpus, one document at a time: one filing can take it 3 GB."""

from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from tqdm import tqdm

from trailbench.config.roles import ChatModel
from trailbench.documents.library import Library
from trailbench.errors import Failure, FailureKind, is_retryable
from trailbench.indexes.index import Index
from trailbench.models.billing.meter import Meter
from trailbench.models.cache import Cache
from trailbench.models.chat import Chat
from trailbench.models.pool import Models
from trailbench.models.relay import Json, Relay, forward
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.storage import digest, read_json
from trailbench.systems.pageindex import store
from trailbench.systems.pageindex.process import PageIndexProcess


class Indexed(Struct):
    """A cache entry: what came of one PDF, and what that took."""

    entry: store.Entry | None = None
    failure: tuple[FailureKind, str] | None = None
    usage: Usage = Usage()
    seconds: float = 0.0
    overflows: int = 0


def build_index(library: Library, models: Models, index: ChatModel) -> IndexBuild:
    chat, cache = models.chat("index", index), models.runtime.cache
    pdfs = {source.id: Path(source.path) for source in library.manifest.sources}
    process, kept = PageIndexProcess(cache), Cache(cache, "pageindex", Indexed)
    folder = store.corpus_store(library.files)
    store.clear(folder)
    build = IndexBuild(process.version, 0, usage={chat.role: Usage()})
    for document in tqdm(library.in_scope(None), desc=f"{library.files.corpus}: pageindex indexes"):
        key = chat.key(process.version, library.listed[document].sha256, chat.model.context)
        indexed = kept.get(key)
        if indexed is None:
            indexed = _index(process, pdfs[library.listed[document].source], chat)
            if not (indexed.failure and is_retryable(indexed.failure[0])):
                kept.put(key, indexed)
        if indexed.entry:
            store.add(folder, document, indexed.entry)
            build.items += 1
        if indexed.failure:
            build.failed[document] = indexed.failure
        build.content = digest([build.content, document, indexed.entry])
        build.usage[chat.role] += indexed.usage
        build.seconds += indexed.seconds
        build.overlong += indexed.overflows
    return build


def _index(process: PageIndexProcess, pdf: Path, chat: Chat) -> Indexed:
    meters: list[Meter] = []

    def reply(request: Json) -> Json:
        meters.append(meter := Meter())  # the calls are concurrent, and a meter is not for sharing
        return forward(chat, request, meter)

    indexed, relay = Indexed(), Relay(reply, chat.slots)
    process.home.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=process.home) as scratch:
        try:
            result = process.run("index", Path(scratch), relay, pdf=str(pdf.absolute()))
        except Failure as failure:
            indexed.failure = (failure.kind, str(failure))
        else:
            indexed.seconds = result.seconds
            if result.error is None:
                indexed.entry = store.only_entry(Path(scratch))
            else:
                kind: FailureKind = "does_not_fit" if relay.overflows else "unreadable_document"
                indexed.failure = (kind, f"the PageIndex SDK could not index it: {result.error}")
    indexed.usage = sum((usage for meter in meters for usage in meter.usage.values()), Usage())
    indexed.overflows = len(relay.overflows)
    return indexed


INDEX = Index(
    "pageindex",
    "index_pageindex",
    build_index,
    lambda indexes: read_json(indexes.library.files.index("pageindex"), IndexBuild),
    settings=lambda settings: {"index": settings.models.index},
    environment="pageindex",
)
