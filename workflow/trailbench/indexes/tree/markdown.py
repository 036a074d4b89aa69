"""The outline of a Markdown document. Its parts stand for pages, and a node says where in its first part it starts."""

from bisect import bisect_right
from itertools import accumulate

from trailbench.documents.markdown import FRONT_MATTER, find_headings
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.records.trees import Node


def markdown_outline(parts: list[str]) -> list[Node]:
    text, offsets = "".join(parts), list(accumulate(map(len, parts[:-1]), initial=0))

    def part_at(position: int) -> int:
        return max(1, bisect_right(offsets, position))

    headings, roots = find_headings(text), []
    begins = match.end() if (match := FRONT_MATTER.match(text)) else 0
    first = headings[0].start if headings else len(text)
    if preface := extract_summary(text[begins:first].splitlines()):
        title = "Preface" if headings else "Whole document"
        roots.append(Node(title, 1, part_at(first - 1), preface, generated=True, source="gap"))
    open_levels: list[tuple[int, list[Node]]] = [(0, roots)]
    for index, (level, title, start, body) in enumerate(headings):
        while open_levels[-1][0] >= level:
            open_levels.pop()
        end = next((later.start for later in headings[index + 1 :] if later.level <= level), len(text))
        summary = extract_summary(line.lstrip("# ") for line in text[body:end].splitlines())
        page = part_at(start)
        node = Node(
            title, page, part_at(end - 1), summary or title, source="markdown", offset=start - offsets[page - 1]
        )
        open_levels[-1][1].append(node)
        open_levels.append((level, node.children))
    return roots
