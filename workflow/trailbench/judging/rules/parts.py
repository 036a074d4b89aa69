"""Grading against a gold answer that is a name, a list, or several parts separated by `;`."""

import re

from trailbench.judging.rules.case import GradingCase, Ruling
from trailbench.judging.rules.comparing import Match, compare, gold_figure
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import RuleVocabulary, tokens

# With more parts than this, another order may pair them wrongly: two projects, each with its leader.
MOST_PARTS_IN_ANY_ORDER = 3
# An item in quotation marks, with the comma after it: 'porto', or "porto",
_QUOTED_ITEM = re.compile(r""" ?(?:'([^']*)'|"([^"]*)") ?(?:,|$)""")
# A comma separates items unless it separates thousands: "1,200" is one item, and "1,20" and "2021,200" are two.
_SEPARATOR = re.compile(r"[;\n]|(?<!\d),|,(?!\d{3}(?!\d))|(?<=\d{4}),")
_SEPARATOR_BY_DECIMAL_COMMAS = re.compile(r"[;\n]|(?<!\d),|,(?!\d)")
_COMMA_AFTER_DECIMALS = re.compile(r"(\.\d+),")


def is_list(text: str) -> bool:
    """Say whether a text is a list in square brackets."""
    return text.startswith("[") and text.rstrip(".").endswith("]")


def items(text: str, words: RuleVocabulary) -> list[str]:
    """Split a list into its items, with or without its brackets."""
    body = text.rstrip(".")[1:-1].strip() if is_list(text) else text
    quoted = _quoted_items(body)
    if quoted:
        return quoted
    if words.decimal_comma:
        pieces = _SEPARATOR_BY_DECIMAL_COMMAS.split(body)
    else:
        pieces = _SEPARATOR.split(_COMMA_AFTER_DECIMALS.sub(r"\1;", body))
    return [piece.strip() for piece in pieces if piece.strip()]


def _quoted_items(body: str) -> list[str]:
    """Return the items of a list if all of them are in quotation marks, and else nothing."""
    quoted = []
    position = 0
    while position < len(body):
        match = _QUOTED_ITEM.match(body, position)
        if not match:
            return []
        item = match[1] or match[2] or ""
        quoted.append(item.strip())
        position = match.end()
    return quoted


def plain(text: str, words: RuleVocabulary) -> str:
    """Return the words of a text, without punctuation or a leading article."""
    kept = tokens(text.replace("&", " and "))
    # "A" may be a name by itself, and so may "A 320".
    if len(kept) > 1:
        first, second = kept[:2]
        if words["article"].fullmatch(first) and second.isalpha() and len(second) > 2:
            kept = kept[1:]
    return " ".join(kept)


def grade_parts(case: GradingCase) -> Ruling | None:
    """Grade an answer by whether it gives each name and figure of the gold answer, and nothing else.

    A name that differs may be another name for the same thing, so only an omission or a figure makes an answer wrong.
    """
    words = case.words
    names, wanted = _gold_names_and_figures(case)
    part_count = len(names) + len(wanted)
    if part_count == 0 or not all(names):
        return None
    if not case.strict and any(find_figures(name, words) for name in names):
        return None

    answer = "; ".join(items(case.answer, words)) if is_list(case.answer) else case.answer
    positions, rest = _take_out_names(answer, names)
    given = _given_figures(rest, case) if wanted else []
    extra = _words_between(given, rest)
    if _says_more(rest, extra, names, case) or len(given) > len(wanted):
        return None

    if len(positions) < len(set(names)) or len(given) < len(wanted):
        gives_some_part = bool(positions or given)
        gives_only_parts = all(words["and"].fullmatch(word) for word in extra)
        if gives_some_part and gives_only_parts and part_count > 1:
            return Ruling("incorrect", "The answer leaves out a part.")
        return None

    match = _compare_all(wanted, given, case)
    if match is not Match.RIGHT:
        return match.ruling()
    order = [positions[name] for name in names]
    if order != sorted(order) and _order_may_matter(part_count, case):
        return None
    return Ruling("correct", "The answer gives what the gold answer gives, and nothing else.")


def _gold_names_and_figures(case: GradingCase) -> tuple[list[str], list[Figure]]:
    """Split the gold answer into parts, and return those that are names and those that are figures."""
    if is_list(case.gold):
        parts = items(case.gold, case.words)
    else:
        parts = [part for part in case.gold.split(";") if tokens(part)]
    names = []
    figures = []
    for part in parts:
        figure = gold_figure(part.strip(), case)
        if figure is None:
            names.append(plain(part, case.words))
        else:
            figures.append(figure)
    return names, figures


def _take_out_names(answer: str, names: list[str]) -> tuple[dict[str, int], str]:
    """Return where the answer gives each name that it has, and the answer with semicolons written over those."""
    positions = {}
    # The longest goes first, since a short name may be part of a long one.
    for name in sorted(names, key=len, reverse=True):
        # The name's words with any punctuation between them, and not within a longer word or number.
        spelling = r"\W{1,4}".join(re.escape(word) for word in name.split())
        match = re.search(rf"(?<![\w-])(?<!\d[.,]){spelling}(?![\w+#'-]|[.,]\d)", answer)
        if match:
            start, end = match.span()
            positions[name] = start
            answer = answer[:start] + ";" * (end - start) + answer[end:]
    return positions, answer


def _given_figures(text: str, case: GradingCase) -> list[Figure]:
    """Return the figures of a text, without the years that it repeats from the question."""
    question_words = set(tokens(case.question))
    figures = find_figures(text, case.words)
    return [figure for figure in figures if not (figure.like_a_year and figure.digits in question_words)]


def _words_between(figures: list[Figure], text: str) -> list[str]:
    """Return the words of a text that are no part of these figures."""
    gaps = []
    start = 0
    for figure in figures:
        gaps.append(text[start : figure.start])
        start = figure.end
    gaps.append(text[start:])
    return tokens(" ".join(gaps))


def _says_more(rest: str, extra: list[str], names: list[str], case: GradingCase) -> bool:
    """Say whether an answer has anything that could change the meaning of its names and figures.

    `rest` is the answer without its names, and `extra` holds the words of `rest` that are no figures.
    """
    question_words = set(tokens(case.question))
    # The question's words may frame an answer, unless the question names the candidates.
    names_candidates = any(set(name.split()) <= question_words for name in names)
    framing = set() if names_candidates else question_words
    if not case.words.are_fillers(word for word in extra if word not in framing):
        return True
    if "?" in rest or case.words.has(" ".join(extra), "or", "guess", "negation", "bound"):
        return True
    # Something is joined on to a part, as in "porto/lisbon".
    return bool(re.search(r"\S[-/'(]", rest))


def _order_may_matter(part_count: int, case: GradingCase) -> bool:
    if case.words.has(case.question, "asks_order"):
        return True
    return part_count > MOST_PARTS_IN_ANY_ORDER and not is_list(case.gold)


def _compare_all(wanted: list[Figure], given: list[Figure], case: GradingCase) -> Match:
    """Compare the given figures with the gold figures, in order."""
    for gold, figure in zip(wanted, given, strict=True):
        match = compare(gold, figure, case)
        if match.is_correct:
            continue
        # Several figures may be right in another order, and brackets may be no sign.
        if len(wanted) > 1 or match is Match.SIGN:
            return Match.DOUBTFUL
        return match
    return Match.RIGHT
