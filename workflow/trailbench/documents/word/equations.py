"""Writes an Office equation on one line, as one would type it."""

import re

from trailbench.documents.word.markup import Element

M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_FORMS = {
    "f": "{num}/{den}",
    "sSup": "{e}^{sup}",
    "sSub": "{e}_{sub}",
    "sSubSup": "{e}_{sub}^{sup}",
    "rad": "{e}^(1/{deg})",
    "func": "{fName} {e}",
    "limLow": "{e}_{lim}",
    "limUpp": "{e}^{lim}",
    "nary": "{sign}_{sub}^{sup} {e}",
}
# What stands between the rows of an array or a matrix, and between the cells of a matrix's row.
_SEPARATORS = {"eqArr": "; ", "m": "; ", "mr": ", "}
_ONE_TERM = re.compile(r"[\w.,]*|\([^()]*\)")


def linear(element: Element) -> str:
    """Return an element of an equation as one line of text, such as `(a+b)/2`."""
    name = str(element.tag).removeprefix(M)
    if name == "t":
        return str(element.text or "")
    if name == "d":
        inner = _sign(element, "sepChr", "|").join(map(linear, element.findall(M + "e")))
        return _sign(element, "begChr", "(") + inner + _sign(element, "endChr", ")")
    if name in _FORMS:
        operands = {key: _operand(element.find(M + key)) for key in re.findall(r"{(\w+)}", _FORMS[name])}
        form = "√{e}" if name == "rad" and not operands["deg"] else _FORMS[name]
        operands["sign"] = _sign(element, "chr", "∫")
        # A sum or an integral without limits would be left with a bare `_` or `^`.
        text = re.sub(r"[_^](?=[ ^])", "", form.format(**operands))
        return f" {text} "
    children = [linear(child) for child in element]
    return _SEPARATORS.get(name, "").join(filter(None, children))


def _operand(element: Element | None) -> str:
    """Return an operand's text, in brackets if it is more than one term."""
    text = "" if element is None else linear(element).strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _sign(element: Element, name: str, default: str) -> str:
    """Return the character that an element's properties give under a name, or else the default."""
    given = element.find(f"{element.tag}Pr/{M}{name}")
    return default if given is None else str(given.get(M + "val", ""))
