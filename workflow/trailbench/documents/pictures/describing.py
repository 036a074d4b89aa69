"""Having a model describe each page's charts and figures, for `figures: model`."""

from msgspec import Struct
from msgspec.structs import replace

from trailbench.config.roles import ChatModel
from trailbench.documents.library import Library
from trailbench.documents.pictures.page_images import as_jpeg, page_image
from trailbench.errors import Failure, FailureKind
from trailbench.layout import CorpusFiles
from trailbench.models.backends.interface import Image, Message
from trailbench.models.billing.meter import Meter
from trailbench.models.cache import Cache
from trailbench.models.chat import Chat
from trailbench.models.concurrency import in_flight
from trailbench.models.pool import Models
from trailbench.models.schemas import TEXT, record
from trailbench.records.documents import Listed, Manifest, Page
from trailbench.records.indexes import IndexBuild
from trailbench.records.usage import Usage
from trailbench.resources import prompt
from trailbench.storage import digest

SCHEMA = record(description=TEXT)


class _Description(Struct):
    """A cache entry, which saves drawing the page again to find the call's own."""

    text: str
    usage: Usage


def describe_figures(manifest: Manifest, files: CorpusFiles, model: ChatModel, models: Models) -> None:
    """Add the descriptions to a manifest, with what they took. A call that fails costs only its own page's."""
    library = Library(files, manifest=manifest)
    chat = models.chat("index", model.model_copy(update={"vision": True}))
    remembered = Cache(models.runtime.cache, "figures", _Description)
    pages = [Page(listed.id, number) for listed in manifest.documents for number in listed.figure_pages]
    failed: dict[str, tuple[FailureKind, str]] = {}

    def describe(page: Page) -> _Description:
        key = chat.key(prompt("describe_figures"), library.listed[page.document].sha256, page.page, model.image_pixels)
        description = remembered.get(key)
        if description is None:
            meter = Meter()
            try:
                description = _Description(_ask(library, page, chat, meter), meter.usage.get("index", Usage()))
            except Failure as failure:
                failed[f"{page.document}, page {page.page}"] = (failure.kind, str(failure))
                return _Description("", meter.usage.get("index", Usage()))
            remembered.put(key, description)
        return description

    results = in_flight(pages, describe, chat.slots, f"{files.corpus}: figures")
    for page, description in zip(pages, results, strict=True):
        if description.text:
            manifest.descriptions.setdefault(page.document, {})[page.page] = description.text
    manifest.documents = [
        _with_text_on(listed, manifest.descriptions.get(listed.id, {})) for listed in manifest.documents
    ]
    usage = {"index": sum((description.usage for description in results), Usage())}
    manifest.content = digest([manifest.content, manifest.descriptions])
    manifest.describing = IndexBuild(manifest.content, len(pages), usage=usage, failed=dict(sorted(failed.items())))


def _with_text_on(listed: Listed, described: dict[int, str]) -> Listed:
    """Return a document's entry, in which a page that has a description is no longer empty."""
    return replace(listed, empty_pages=[page for page in listed.empty_pages if page not in described])


def _ask(library: Library, page: Page, chat: Chat, meter: Meter) -> str:
    image = page_image(library, page, chat.model.image_pixels)
    if image is None:
        return ""
    shown = Image("", as_jpeg(image), chat.model.image_tokens)
    message: Message = {"role": "user", "content": prompt("describe_figures"), "images": [shown]}
    return " ".join(chat.ask([message], SCHEMA, meter)["description"].split())
