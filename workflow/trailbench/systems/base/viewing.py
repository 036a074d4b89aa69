"""Showing a model pages as images, with or without their text."""

from collections.abc import Sequence
from dataclasses import dataclass

from trailbench.config.roles import ChatModel
from trailbench.config.systems import PageForm
from trailbench.documents.library import Library
from trailbench.documents.pictures.page_images import as_jpeg, has_images, is_shown_whole, page_image
from trailbench.models.backends.interface import Image
from trailbench.records.documents import Page, Passage, pages_of
from trailbench.text.tokens import clip, count_tokens

# A shorter scrap of a page's text adds nothing to its image.
LEAST_TEXT_TOKENS = 30


@dataclass(frozen=True)
class Viewer:
    """Turns one system's pages into images for its model."""

    library: Library
    model: ChatModel
    form: PageForm
    tokens: int | None = None
    """The reading budget that images and text share, if the system has one."""

    def image(self, page: Page) -> Image | None:
        """Return a page's image, or None if its format has none."""
        image = page_image(self.library, page, self.model.image_pixels)
        label = f"[{page.document}, page {page.page}]"
        return None if image is None else Image(label, as_jpeg(image), self.model.image_tokens)

    def select(self, passages: Sequence[Passage], room: int) -> tuple[list[Passage], dict[Page, Image]]:
        """Return the text and the images of the best pages that fit. A page that has no image is given as text."""
        room = min(room, self.tokens or room)
        texts = []
        images = {}
        for page in pages_of(passages):
            image = self.image(page) if room >= self.model.image_tokens else None
            if image:
                images[page] = image
                room -= image.tokens
            if self.form == "images" and self._image_says_all(page):
                continue
            for passage in passages:
                if (passage.document, passage.page) == (page.document, page.page) and room >= LEAST_TEXT_TOKENS:
                    texts.append(Passage(passage.document, passage.page, clip(passage.text, room), passage.start))
                    room -= count_tokens(texts[-1].text)
        return texts, images

    def _image_says_all(self, page: Page) -> bool:
        """Say whether a page is one whose text is not sent where only images are asked for."""
        return has_images(self.library, page.document) and is_shown_whole(self.library, page.document)
