"""Links that need no model. Each joins two nodes that exist; a target that cannot be found is reported instead."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from trailbench.documents.markdown import find_links
from trailbench.documents.readers.registry import READABLE
from trailbench.indexes.forest.mentions import Names, name_key
from trailbench.indexes.forest.nodes import Draft
from trailbench.indexes.tree.labels import BARE, parse_label, references
from trailbench.records.forests import NO_TARGET, Link, Passport, Problem

CONTEXT = 90
# A name that so many nodes share points at none of them.
MOST_NAMESAKES = 3
_SENTENCE_END = re.compile(r"[.;](?<![A-Z]\.)\s|\n\n")
# Words that are more than grammar, and years.
_TELLING = re.compile(r"(?!with|from|that|this|were|also|have|been)\b[^\W\d_]{4,}|\d{4}")
# West Virginia is not Virginia.
_OTHER_PLACE = re.compile(r"\b(?:New|North|South|East|West|Upper|Lower) $")
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|mp[34]|zip)$", re.IGNORECASE)


def find_all_links(nodes: list[Draft], problems: list[Problem]) -> list[Link]:
    """One link for each pair of nodes, of the surest kind that joins them."""
    links: dict[tuple[int, int], Link] = {}
    documents = [list(group) for name, group in groupby(nodes, key=lambda node: node.passport.document) if name]
    found = [
        *_by_author(documents, problems),
        *(link for document in documents if len(document) > 1 for link in _by_reference(document)),
        *_by_mention(nodes, documents),
    ]
    for link in found:
        source, target = nodes[link.source].passport, nodes[link.target].passport
        if not _holds(source, target) and not _holds(target, source):
            links.setdefault((link.source, link.target), link)
    return list(links.values())


def _holds(node: Passport, other: Passport) -> bool:
    return node.id <= other.id <= node.last


def _around(text: str, start: int, end: int) -> str:
    """The words near a place, within its sentence."""
    before = _SENTENCE_END.split(text[max(0, start - CONTEXT) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + CONTEXT // 2], maxsplit=1)[0]
    return " ".join(f"{before}{text[start:end]}{after}".split())


def _names(node: Draft) -> set[str]:
    return {name_key(name) for name in (node.passport.title, *node.passport.aliases.split("; ")) if name} - {""}


def _by_author(documents: list[list[Draft]], problems: list[Problem]) -> Iterator[Link]:
    notes = [node for document in documents for node in document if node.markdown]
    by_path = {root.passport.document.casefold(): root.passport.id for root, *_ in documents}
    by_name = defaultdict(set)
    for root, *_ in documents if notes else ():
        for name in {name_key(posixpath.basename(root.passport.document)), *_names(root)}:
            by_name[name].add(root.passport.id)

    def resolve(target: str, folder: str) -> int | None:
        stem = posixpath.splitext(target)[0] if target.lower().endswith(READABLE) else target
        paths = (
            posixpath.normpath(posixpath.join(base, name)).lstrip("/")
            for name in (target, stem)
            for base in (folder, "")
        )
        namesakes = by_name.get(name_key(stem), set())
        only = next(iter(namesakes)) if len(namesakes) == 1 else None
        return next((by_path[path.casefold()] for path in paths if path.casefold() in by_path), only)

    menus = {root.passport.document: root.navigation for root, *_ in documents if root.navigation is not None}
    missing: dict[tuple[str, str], None] = {}
    for node in notes:
        body, document = node.body, node.passport.document
        written = find_links("\n".join(passage.text for passage in node.texts))
        for target in dict.fromkeys([*written, *node.front_matter.links]):
            if (number := resolve(target, posixpath.dirname(document))) is not None:
                at = body.find(target)
                yield Link(node.passport.id, number, "author", _around(body, at, at + len(target)) if at >= 0 else "")
            elif not _ATTACHMENT.search(target):
                missing[document, target] = None
    problems += _without_target(list(missing), menus)


def _without_target(links: list[tuple[str, str]], menus: dict[str, list[str]]) -> list[Problem]:
    """A site's menus lead to pages that were not saved. They are marked as menus, or repeated from page to page."""
    pages = Counter(target for document, target in links if document in menus)
    repeated = {target for target, count in pages.items() if count >= max(3, len(menus) / 2)}
    broken = [
        Problem(NO_TARGET, document, f"No one document is named {target}.")
        for document, target in links
        if document not in menus or not (target in repeated or target in menus[document])
    ]
    detail = f"{len(links) - len(broken)} links in the menus of web pages lead out of the corpus. They are not broken."
    return broken + [Problem("navigation links", "", detail)] * (len(broken) < len(links))


def _by_reference(document: list[Draft]) -> Iterator[Link]:
    """Where attachments reuse a number, the nearest section that has it is meant."""
    labelled = defaultdict(list)
    by_id = {node.passport.id: node.passport for node in document}
    for node in document[1:]:
        parent = by_id[node.passport.parent or 0].title.lower()
        for label in filter(None, map(parse_label, (node.passport.title, *node.key_items))):
            # "12. Debt" is Note 12 under a heading that speaks of notes, and otherwise Section 12.
            words = (
                [label.series]
                if label.rank < BARE
                else ["note"]
                if "notes" in parent
                else ["section", "clause", "chapter"]
            )
            for word in words:
                labelled[word, label.number].append(node.passport.id)
    for node in document:
        body = node.body
        for cited, span in references(body):
            if targets := labelled.get((cited.series, cited.number)):
                nearest = min(targets, key=lambda target: abs(target - node.passport.id))
                yield Link(node.passport.id, nearest, "reference", _around(body, *span))


def _by_mention(nodes: list[Draft], documents: list[list[Draft]]) -> Iterator[Link]:
    """A document may be mentioned anywhere, and a section within its own document."""
    everywhere = Names(
        (name, root.passport.id) for root, *_ in documents for name in _names(root) if _is_distinctive(name)
    )
    for document in documents:
        titles = ((_without_label(node.passport.title), node.passport.id) for node in document[1:] if node.named)
        searches = [(everywhere, MOST_NAMESAKES)]
        if len(document) > 1:
            searches.append((Names((name, number) for name, number in titles if " " in name), 1))
        for node in document:
            body = node.body
            for names, most in searches:
                for key, start, end in names.find(body):
                    targets = names.nodes[key]
                    if document[0].passport.id in targets:
                        continue  # its own name
                    if len(targets) <= most and _is_used_as_name(body, start, end, nodes[targets[0]].passport.title):
                        context = _around(body, start, end)
                        meant = _meant(body, key, [nodes[target] for target in targets])
                        yield from (Link(node.passport.id, each.passport.id, "mention", context) for each in meant)


def _meant(text: str, name: str, namesakes: list[Draft]) -> list[Draft]:
    """Those whose title and opening have most in common with the text. "Mercury (planet)" must have something."""
    if len(namesakes) == 1 and not namesakes[0].passport.title.endswith(")"):
        return namesakes
    words = set(_TELLING.findall(text.lower())) - set(name.split())
    shared = [len(words & {*_TELLING.findall(f"{x.passport.title} {x.material[:400]}".lower())}) for x in namesakes]
    best = [each for each, count in zip(namesakes, shared, strict=True) if count == max(shared)]
    return best if max(shared) else [each for each in best if name_key(each.passport.title) == name]


def _without_label(title: str) -> str:
    label = parse_label(title)
    return name_key(title[label.length :] if label else title)


def _is_distinctive(name: str) -> bool:
    return len(name) >= 4 and not name.replace(" ", "").isdigit()


def _is_used_as_name(text: str, start: int, end: int, title: str) -> bool:
    """ "The Mask" is a film and "the mask" is not; nor is "Paris" a mention in "Paris Hilton"."""
    written = text[start:end]
    if " " not in written and re.match(r" [A-Z][a-z]", text[end : end + 3]):
        return False
    if _OTHER_PLACE.search(text, max(0, start - 12), start):
        return False
    if re.match(r" (?:[IVX]{2,}\b|Jr\b)", text[end : end + 6]):
        return False
    last_word = written.rsplit(maxsplit=1)[-1]
    return not last_word.islower() or (written in title and len(written) > 6) or sum(map(str.isupper, written)) > 1
