"""Questions and gold data: question files, FinanceBench, OfficeQA and the generated corpus."""

from typing import TYPE_CHECKING

from trailbench.exports import lazy_exports

if TYPE_CHECKING:
    from trailbench.datasets.contents import list_contents
    from trailbench.datasets.question_sets import load_questions

__all__ = ["list_contents", "load_questions"]
__getattr__ = lazy_exports(__name__)
