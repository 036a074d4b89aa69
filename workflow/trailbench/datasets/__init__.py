"""Questions and gold data: question files, FinanceBench, OfficeQA and the generated corpus."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(
    __name__, submod_attrs={"contents": ["list_contents"], "question_sets": ["load_questions"]}
)
