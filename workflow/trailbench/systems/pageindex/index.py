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

    entry: store.SdkDocument | None = None
    failure: tuple[FailureKind, str] | None = None
    usage: Usage = Usage()
    seconds: float = 0.0
    overflows: int = 0

    def is_worth_retrying(self) -> bool:
        """Say whether indexing failed for a reason that may pass, so that the result must not be cached."""
        if not self.failure:
            return False
        kind, _ = self.failure
        return is_retryable(kind)


def build_index(library: Library, models: Models, index: ChatModel) -> IndexBuild:
    """Fill the corpus's store with the SDK's index of each document, from the cache if it is there."""
    chat = models.chat("index", index)
    pdfs = {source.id: Path(source.path) for source in library.manifest.sources}
    process = PageIndexProcess(models.runtime.cache)
    cache = Cache(models.runtime.cache, "pageindex", Indexed)
    folder = store.corpus_store(library.files)
    store.clear(folder)
    build = IndexBuild(process.version, 0, usage={chat.role: Usage()})
    for document in tqdm(library.in_scope(None), desc=f"{library.files.corpus}: pageindex indexes"):
        listed = library.listed[document]
        key = chat.key(process.version, listed.sha256, chat.model.context)
        indexed = cache.get(key)
        if indexed is None:
            indexed = _index_pdf(process, pdfs[listed.source], chat)
            if not indexed.is_worth_retrying():
                cache.put(key, indexed)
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


def _index_pdf(process: PageIndexProcess, pdf: Path, chat: Chat) -> Indexed:
    """Have the SDK index one PDF in a temporary store, and return the result or the failure, with its cost."""
    meters: list[Meter] = []

    def reply(request: Json) -> Json:
        meter = Meter()  # one for each call, since the calls are concurrent and threads cannot share a meter
        meters.append(meter)
        return forward(chat, request, meter)

    indexed = Indexed()
    relay = Relay(reply, chat.slots)
    process.home.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=process.home) as scratch:
        try:
            result = process.run("index", Path(scratch), relay, pdf=str(pdf.absolute()))
        except Failure as failure:
            indexed.failure = (failure.kind, str(failure))
        else:
            indexed.seconds = result.seconds
            if result.error is None:
                indexed.entry = store.read_sole_document(Path(scratch))
            else:
                kind: FailureKind = "does_not_fit" if relay.overflows else "unreadable_document"
                indexed.failure = (kind, f"the PageIndex SDK could not index it: {result.error}")
    usages = [usage for meter in meters for usage in meter.usage.values()]
    indexed.usage = sum(usages, Usage())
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
