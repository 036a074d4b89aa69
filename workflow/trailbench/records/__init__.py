"""The typed records that stages exchange. Gold answers and evidence live in `gold` alone."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.records.answers import Answer, Query
    from trailbench.records.documents import Document, Page, Passage
    from trailbench.records.trees import Tree
    from trailbench.records.usage import Usage

__all__ = ["Answer", "Document", "Page", "Passage", "Query", "Tree", "Usage"]
__getattr__ = lazy_exports(__name__)
