"""An Office equation on one line, as one would type it."""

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
_ONE_TERM = re.compile(r"[\w.,]*|\([^()]*\)")


def linear(element: Element) -> str:
    name = str(element.tag).removeprefix(M)
    if name == "t":
        return str(element.text or "")
    if name == "d":
        inner = _sign(element, "sepChr", "|").join(map(linear, element.findall(M + "e")))
        return _sign(element, "begChr", "(") + inner + _sign(element, "endChr", ")")
    if name in _FORMS:
        operands = {key: _operand(element.find(M + key)) for key in re.findall(r"{(\w+)}", _FORMS[name])}
        form = "√{e}" if name == "rad" and not operands["deg"] else _FORMS[name]
        text = form.format(**operands | {"sign": _sign(element, "chr", "∫")})
        return f" {re.sub(r'[_^](?=[ ^])', '', text)} "
    return {"eqArr": "; ", "m": "; ", "mr": ", "}.get(name, "").join(filter(None, map(linear, element)))


def _operand(element: Element | None) -> str:
    text = "" if element is None else linear(element).strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"


def _sign(element: Element, name: str, usual: str) -> str:
    given = element.find(f"{element.tag}Pr/{M}{name}")
    return usual if given is None else str(given.get(M + "val", ""))
