"""From files to pages and tables."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.documents.extraction import extract
    from trailbench.documents.folder import find_documents
    from trailbench.documents.library import Library

__all__ = ["Library", "extract", "find_documents"]
__getattr__ = lazy_exports(__name__)
