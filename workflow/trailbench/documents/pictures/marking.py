"""How a figure stands in a page's text."""

FIGURE = "[Figure]"
DESCRIPTION = "[A model's description of this page's figures. It is generated, and may be wrong.]"


def marked_figure(words: str) -> str:
    """Return the mark of a figure, with the words that were read in it."""
    return f"{FIGURE}\n{words}\n[End of figure]" if words else FIGURE


def with_description(page: str, description: str) -> str:
    """Return a page's text, followed by a model's description of its figures."""
    return f"{page}\n{DESCRIPTION}\n{description}".lstrip()


def without_known_lines(recognised: str, exact: str) -> str:
    """Drop the lines of OCR's text that a page's text layer has too, where they are exact."""
    known = {"".join(line.split()) for line in exact.splitlines()}
    return "\n".join(line for line in recognised.splitlines() if "".join(line.split()) not in known)
