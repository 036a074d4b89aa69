"""Grading against a gold answer that is a name, a list, or several parts separated by `;`."""

import re

from trailbench.judging.rules.case import Case, Ruling
from trailbench.judging.rules.comparing import Match, compare, gold_figure
from trailbench.judging.rules.figures import Figure, find_figures
from trailbench.judging.rules.words import Words, tokens

# With more parts than this, another order may pair them wrongly: two projects, each with its leader.
FREE_ORDER = 3
_ITEM = re.compile(r""" ?(?:'([^']*)'|"([^"]*)") ?(?:,|$)""")
_SEPARATOR = re.compile(r"[;\n]|(?<!\d),|,(?!\d{3}(?!\d))|(?<=\d{4}),")
_SEPARATOR_BY_DECIMAL_COMMAS = re.compile(r"[;\n]|(?<!\d),|,(?!\d)")
_AFTER_DECIMALS = re.compile(r"(\.\d+),")


def is_list(text: str) -> bool:
    return text.startswith("[") and text.rstrip(".").endswith("]")


def items(text: str, words: Words) -> list[str]:
    """The items of a list, with or without its brackets."""
    body = text.rstrip(".")[1:-1].strip() if is_list(text) else text
    quoted, position = [], 0
    while found := _ITEM.match(body, position):
        quoted.append(found[1] or found[2] or "")
        position = found.end()
    if quoted and position == len(body):
        return [item.strip() for item in quoted]
    if words.decimal_comma:
        pieces = _SEPARATOR_BY_DECIMAL_COMMAS.split(body)
    else:
        pieces = _SEPARATOR.split(_AFTER_DECIMALS.sub(r"\1;", body))
    return [piece.strip() for piece in pieces if piece.strip()]


def plain(text: str, words: Words) -> str:
    """The words alone, without a leading article."""
    found = tokens(text.replace("&", " and "))
    # "A" may be a name by itself, and so may "A 320".
    article = len(found) > 1 and words["article"].fullmatch(found[0]) and found[1].isalpha() and len(found[1]) > 2
    return " ".join(found[1:] if article else found)


def grade_parts(case: Case) -> Ruling | None:
    """A name that differs may be another name for the same thing, so only an omission or a figure makes it wrong."""
    words = case.words
    parts = items(case.gold, words) if is_list(case.gold) else [one for one in case.gold.split(";") if tokens(one)]
    figures = [gold_figure(part.strip(), case) for part in parts]
    names = [plain(part, words) for part, figure in zip(parts, figures, strict=True) if figure is None]
    wanted = [figure for figure in figures if figure]
    if not parts or not all(names) or (not case.strict and any(find_figures(name, words) for name in names)):
        return None

    rest, places = "; ".join(items(case.answer, words)) if is_list(case.answer) else case.answer, {}
    for name in sorted(names, key=len, reverse=True):
        pattern = r"(?<![\w-])(?<!\d[.,])" + r"\W{1,4}".join(map(re.escape, name.split())) + r"(?![\w+#'-]|[.,]\d)"
        if found := re.search(pattern, rest):
            places[name] = found.start()
            rest = f"{rest[: found.start()]}{';' * len(found[0])}{rest[found.end() :]}"
    asked = set(tokens(case.question))
    given = (
        [one for one in find_figures(rest, words) if not (one.like_a_year and one.digits in asked)] if wanted else []
    )
    edges = [0, *(edge for figure in given for edge in (figure.start, figure.end)), len(rest)]
    extra = tokens(" ".join(rest[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    # The question's words may frame an answer, unless the question names the candidates.
    framing = set() if any(set(name.split()) <= asked for name in names) else asked
    if not all(word in framing or words["filler"].fullmatch(word) for word in extra):
        return None
    if "?" in rest or words.has(" ".join(extra), "or", "guess", "negation", "bound") or re.search(r"\S[-/'(]", rest):
        return None

    if len(places) < len(set(names)) or len(given) < len(wanted):
        only_parts = all(words["and"].fullmatch(word) for word in extra) and len(given) <= len(wanted)
        return (
            Ruling("incorrect", "The answer leaves out a part.")
            if only_parts and (places or given) and len(parts) > 1
            else None
        )
    if len(given) > len(wanted):
        return None
    if wanted and (match := _compare_all(wanted, given, case)) is not Match.RIGHT:
        return match.ruling()
    order = [places[name] for name in names]
    if order != sorted(order) and (
        words.has(case.question, "asks_order") or (len(parts) > FREE_ORDER and not is_list(case.gold))
    ):
        return None
    return Ruling("correct", "The answer gives what the gold answer gives, and nothing else.")


def _compare_all(wanted: list[Figure], given: list[Figure], case: Case) -> Match:
    for gold, figure in zip(wanted, given, strict=True):
        if (match := compare(gold, figure, case)) not in (Match.RIGHT, Match.NEAR):
            # In another order, or in brackets that may be no sign.
            return match if len(wanted) == 1 and match is not Match.SIGN else Match.DOUBTFUL
    return Match.RIGHT
