"""All the pages in scope, in one prompt. They come before the question, so a prefix cache serves later ones."""

from collections.abc import Callable

from trailbench.errors import Failure
from trailbench.models.chat import Chat
from trailbench.systems.base.attempt import Attempt
from trailbench.systems.base.reader import answer_from
from trailbench.systems.base.system import Components, External
from trailbench.text.tokens import count_tokens


def answerer(components: Components, chat: Chat) -> Callable[[Attempt], str]:
    """Return a function that answers from all the pages in scope, and fails if they do not fit the context."""

    def answer(attempt: Attempt) -> str:
        pages = []
        tokens = 0
        for page in components.library.passages(attempt.query.document):
            if not page.text:
                continue
            tokens += count_tokens(page.text)
            if tokens > chat.room:
                raise Failure("does_not_fit", "the pages in scope do not fit the context")
            pages.append(page)
        return answer_from(pages, attempt, chat, whole=True)

    return answer


SYSTEM = External(answerer)
