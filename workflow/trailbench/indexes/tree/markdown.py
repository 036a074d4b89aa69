"""The outline of a Markdown document. It is one page, so a node says at which character it starts."""

from itertools import accumulate

from markdown_it import MarkdownIt

from trailbench.documents.markdown import FRONT_MATTER
from trailbench.indexes.tree.summaries import extract_summary
from trailbench.records.trees import Node


def markdown_outline(text: str) -> list[Node]:
    begins = match.end() if (match := FRONT_MATTER.match(text)) else 0
    offsets = list(accumulate((len(line) + 1 for line in text[begins:].split("\n")), initial=begins))
    tokens = MarkdownIt().disable("inline").parse(text[begins:])
    headings = [
        (int(token.tag[1]), " ".join(tokens[index + 1].content.split()), offsets[token.map[0]], offsets[token.map[1]])
        for index, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map and tokens[index + 1].content
    ]
    starts = [start for _, _, start, _ in headings] + [len(text)]
    roots: list[Node] = []
    if preface := extract_summary(text[begins : starts[0]].splitlines()):
        roots.append(Node("Preface" if headings else "Whole document", 1, 1, preface, generated=True, source="gap"))
    open_levels: list[tuple[int, list[Node]]] = [(0, roots)]
    for index, (level, title, start, body) in enumerate(headings):
        while open_levels[-1][0] >= level:
            open_levels.pop()
        end = next((later[2] for later in headings[index + 1 :] if later[0] <= level), len(text))
        summary = extract_summary(line.lstrip("# ") for line in text[body:end].splitlines())
        node = Node(title, 1, 1, summary or title, source="markdown", offset=start)
        open_levels[-1][1].append(node)
        open_levels.append((level, node.children))
    return roots
