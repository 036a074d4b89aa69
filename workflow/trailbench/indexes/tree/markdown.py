"""The outline of a Markdown document. Its parts stand for pages, and a node says where in its first part it starts."""

from bisect import bisect_right
from itertools import accumulate

from trailbench.documents.markdown import FRONT_MATTER, find_headings
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.records.trees import Node


def markdown_outline(parts: list[str]) -> list[Node]:
    """Return a node for each heading, nested by level, after a node for any text before the first heading."""
    text = "".join(parts)
    part_starts = list(accumulate((len(part) for part in parts[:-1]), initial=0))

    def part_at(position: int) -> int:
        return max(1, bisect_right(part_starts, position))

    headings = find_headings(text)
    roots = []
    front_matter = FRONT_MATTER.match(text)
    preface_start = front_matter.end() if front_matter else 0
    preface_end = headings[0].start if headings else len(text)
    preface = extract_summary(text[preface_start:preface_end].splitlines())
    if preface:
        title = "Preface" if headings else "Whole document"
        roots.append(Node(title, 1, part_at(preface_end - 1), preface, generated=True, source="gap"))

    # These two stacks hold the level and the children of each section that is still open.
    open_levels = [0]
    open_children = [roots]
    for index, (level, title, start, body_start) in enumerate(headings):
        while open_levels[-1] >= level:
            open_levels.pop()
            open_children.pop()
        end = next((later.start for later in headings[index + 1 :] if later.level <= level), len(text))
        summary = extract_summary(line.lstrip("# ") for line in text[body_start:end].splitlines())
        first_part = part_at(start)
        offset = start - part_starts[first_part - 1]
        node = Node(title, first_part, part_at(end - 1), summary or title, source="markdown", offset=offset)
        open_children[-1].append(node)
        open_levels.append(level)
        open_children.append(node.children)
    return roots
