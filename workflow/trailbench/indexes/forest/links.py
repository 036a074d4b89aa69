"""Links that need no model. Each joins two nodes that exist; a target that cannot be found is reported instead."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, groupby

from trailbench.documents.markdown import find_links
from trailbench.documents.readers.registry import READABLE
from trailbench.indexes.forest.mentions import Names, name_key, name_keys
from trailbench.indexes.forest.nodes import Draft
from trailbench.indexes.tree.labels import BARE, parse_label, references
from trailbench.records.forests import NO_TARGET, Link, Passport, Problem

# A link's context has up to this many characters before the link, and half as many after it.
CONTEXT = 90
# A missing target is part of a menu if this many web pages link to it, and at least half of them do.
FEWEST_MENU_PAGES = 3
# Namesakes are told apart by their titles, and by this many characters of their openings.
OPENING_CHARACTERS = 400
SHORTEST_NAME = 4
# A name that ends in lower case counts as a mention only if it is this long, and written as in the title.
SHORTEST_LOWER_CASE_NAME = 7
# A name that so many nodes share points at none of them.
MOST_NAMESAKES = 3
# A full stop or semicolon, except after an initial as in "J. Smith", or a blank line.
_SENTENCE_END = re.compile(r"[.;](?<![A-Z]\.)\s|\n\n")
# Words that are more than grammar, and years.
_TELLING = re.compile(r"(?!with|from|that|this|were|also|have|been)\b[^\W\d_]{4,}|\d{4}")
# West Virginia is not Virginia.
_OTHER_PLACE = re.compile(r"\b(?:New|North|South|East|West|Upper|Lower) $")
# Paris Hilton is not Paris.
_NEXT_NAME = re.compile(r" [A-Z][a-z]")
# Henry Ford II is not Henry Ford.
_GENERATION = re.compile(r" (?:[IVX]{2,}\b|Jr\b)")
_ATTACHMENT = re.compile(r"\.(png|jpe?g|gif|svg|webp|mp[34]|zip)$", re.IGNORECASE)


def find_all_links(nodes: list[Draft], problems: list[Problem]) -> list[Link]:
    """Return one link for each pair of nodes, of the surest kind that joins them. Add broken ones to `problems`."""
    documents = [list(group) for name, group in groupby(nodes, key=lambda node: node.passport.document) if name]
    surest_first = _by_author(documents, problems)
    for document in documents:
        if len(document) > 1:
            surest_first += _by_reference(document)
    surest_first += _by_mention(nodes, documents)

    links: dict[tuple[int, int], Link] = {}
    for link in surest_first:
        if not are_nested(nodes[link.source].passport, nodes[link.target].passport):
            links.setdefault((link.source, link.target), link)
    return list(links.values())


def are_nested(first: Passport, second: Passport) -> bool:
    """Say whether two nodes are the same, or one lies below the other."""
    return first.id <= second.id <= first.last or second.id <= first.id <= second.last


def _around(text: str, start: int, end: int) -> str:
    """Return a span of the text with the words near it, within its sentence."""
    before = _SENTENCE_END.split(text[max(0, start - CONTEXT) : start])[-1]
    after = _SENTENCE_END.split(text[end : end + CONTEXT // 2], maxsplit=1)[0]
    return " ".join(f"{before}{text[start:end]}{after}".split())


class _Targets:
    """The documents that an author's link may lead to, by path and by name."""

    def __init__(self, roots: list[Passport]) -> None:
        self._by_path = {root.document.casefold(): root.id for root in roots}
        self._by_name: defaultdict[str, set[int]] = defaultdict(set)
        for root in roots:
            names = name_keys(root) - {""}
            names.add(name_key(posixpath.basename(root.document)))
            for name in names:
                self._by_name[name].add(root.id)

    def resolve(self, target: str, folder: str) -> int | None:
        """Return the node of the document at this path, from the folder or the root, or else the only one so named."""
        stem = target
        if target.lower().endswith(READABLE):
            stem, _ = posixpath.splitext(target)
        for name in (target, stem):
            for base in (folder, ""):
                path = posixpath.normpath(posixpath.join(base, name)).lstrip("/").casefold()
                if path in self._by_path:
                    return self._by_path[path]
        namesakes = self._by_name.get(name_key(stem), set())
        return next(iter(namesakes)) if len(namesakes) == 1 else None


def _by_author(documents: list[list[Draft]], problems: list[Problem]) -> list[Link]:
    """Return the links that authors wrote in Markdown, and add those that lead nowhere to `problems`."""
    notes = [node for node in chain.from_iterable(documents) if node.markdown]
    if not notes:
        return []
    roots = [document[0] for document in documents]
    targets = _Targets([root.passport for root in roots])
    links = []
    missing: list[tuple[str, str]] = []
    for node in notes:
        body = node.body
        document = node.passport.document
        written = find_links("\n".join(passage.text for passage in node.texts))
        for target in dict.fromkeys([*written, *node.front_matter.links]):
            number = targets.resolve(target, posixpath.dirname(document))
            if number is not None:
                start = body.find(target)
                context = _around(body, start, start + len(target)) if start >= 0 else ""
                links.append(Link(node.passport.id, number, "author", context))
            elif not _ATTACHMENT.search(target):
                missing.append((document, target))
    menus = {root.passport.document: root.navigation for root in roots if root.navigation is not None}
    problems += _without_target(list(dict.fromkeys(missing)), menus)
    return links


def _without_target(links: list[tuple[str, str]], menus: dict[str, list[str]]) -> list[Problem]:
    """Return a problem for each pair of a document and its missing target, but only one for all those in menus.

    A site's menus lead to pages that were not saved. They are marked as menus, or repeated from page to page.
    """
    linking_pages = Counter(target for document, target in links if document in menus)
    fewest_pages = max(FEWEST_MENU_PAGES, len(menus) / 2)
    problems = []
    in_menus = 0
    for document, target in links:
        if document in menus and (linking_pages[target] >= fewest_pages or target in menus[document]):
            in_menus += 1
        else:
            problems.append(Problem(NO_TARGET, document, f"No one document is named {target}."))
    if in_menus:
        detail = f"{in_menus} links in the menus of web pages lead out of the corpus. They are not broken."
        problems.append(Problem("navigation links", "", detail))
    return problems


def _by_reference(document: list[Draft]) -> Iterator[Link]:
    """Yield a link for each reference such as "see Note 12".

    Where attachments reuse a number, the nearest section that has it is meant.
    """
    sections = _sections_by_label(document)
    for node in document:
        body = node.body
        for cited, span in references(body):
            targets = sections.get((cited.series, cited.number))
            if targets:
                nearest = min(targets, key=lambda target: abs(target - node.passport.id))
                yield Link(node.passport.id, nearest, "reference", _around(body, *span))


def _sections_by_label(document: list[Draft]) -> dict[tuple[str, tuple[int, ...]], list[int]]:
    """Return a document's sections under each series and number by which they may be cited."""
    sections: defaultdict[tuple[str, tuple[int, ...]], list[int]] = defaultdict(list)
    titles = {node.passport.id: node.passport.title for node in document}
    for node in document[1:]:
        parent_title = titles[node.passport.parent or 0].lower()
        for title in (node.passport.title, *node.key_items):
            label = parse_label(title)
            if not label:
                continue
            # "12. Debt" is Note 12 under a heading that speaks of notes, and otherwise Section 12.
            if label.rank < BARE:
                possible_series = [label.series]
            elif "notes" in parent_title:
                possible_series = ["note"]
            else:
                possible_series = ["section", "clause", "chapter"]
            for series in possible_series:
                sections[series, label.number].append(node.passport.id)
    return sections


def _by_mention(nodes: list[Draft], documents: list[list[Draft]]) -> Iterator[Link]:
    """Yield a link for each mention of a title. A document may be mentioned anywhere, and a section within its own."""
    document_names = Names(_document_names(documents))
    for document in documents:
        searches = [(document_names, MOST_NAMESAKES)]
        if len(document) > 1:
            searches.append((Names(_section_names(document)), 1))
        root = document[0].passport.id
        for node in document:
            body = node.body
            for names, most_namesakes in searches:
                for key, start, end in names.find(body):
                    targets = names.nodes[key]
                    is_own_name = root in targets
                    if is_own_name or len(targets) > most_namesakes:
                        continue
                    if not _is_used_as_name(body, start, end, nodes[targets[0]].passport.title):
                        continue
                    context = _around(body, start, end)
                    for meant in _meant(body, key, [nodes[target] for target in targets]):
                        yield Link(node.passport.id, meant.passport.id, "mention", context)


def _document_names(documents: list[list[Draft]]) -> Iterator[tuple[str, int]]:
    """Yield the key and node of each distinctive title or alias of a document."""
    for document in documents:
        root = document[0].passport
        for name in name_keys(root):
            if _is_distinctive(name):
                yield name, root.id


def _section_names(document: list[Draft]) -> Iterator[tuple[str, int]]:
    """Yield the key and node of each section's title that has several words besides its label."""
    for node in document[1:]:
        if node.named:
            name = _without_label(node.passport.title)
            if " " in name:
                yield name, node.passport.id


def _meant(text: str, name: str, namesakes: list[Draft]) -> list[Draft]:
    """Return the namesakes whose title and opening have most words in common with the text.

    One with a qualifier, such as "Mercury (planet)", is meant only if it has some word in common.
    """
    if len(namesakes) == 1 and not namesakes[0].passport.title.endswith(")"):
        return namesakes
    words = set(_TELLING.findall(text.lower())) - set(name.split())
    shared_counts = []
    for node in namesakes:
        description = f"{node.passport.title} {node.material[:OPENING_CHARACTERS]}".lower()
        shared_counts.append(len(words.intersection(_TELLING.findall(description))))
    most_shared = max(shared_counts)
    if not most_shared:
        return [node for node in namesakes if name_key(node.passport.title) == name]
    return [node for node, count in zip(namesakes, shared_counts, strict=True) if count == most_shared]


def _without_label(title: str) -> str:
    """Return the key of a title, without a label such as "Note 12"."""
    label = parse_label(title)
    return name_key(title[label.length :] if label else title)


def _is_distinctive(name: str) -> bool:
    return len(name) >= SHORTEST_NAME and not name.replace(" ", "").isdigit()


def _is_used_as_name(text: str, start: int, end: int, title: str) -> bool:
    """Say whether a span of the text that matches a title is really a mention of it.

    "The Mask" is a film and "the mask" is not; nor is "Paris" a mention in "Paris Hilton".
    """
    written = text[start:end]
    following = text[end : end + 6]
    if " " not in written and _NEXT_NAME.match(following):
        return False
    if _OTHER_PLACE.search(text, max(0, start - 12), start) or _GENERATION.match(following):
        return False
    last_word = written.rsplit(maxsplit=1)[-1]
    if not last_word.islower():
        return True
    if written in title and len(written) >= SHORTEST_LOWER_CASE_NAME:
        return True
    capitals = [character for character in written if character.isupper()]
    return len(capitals) > 1
