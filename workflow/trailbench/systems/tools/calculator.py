"""Arithmetic for agents. Only the operators and functions listed here are ever evaluated."""

import ast
import math
import operator
import re
from collections.abc import Callable
from functools import partial

from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError
from trailbench.text.languages import Language, has_decimal_comma
from trailbench.text.numbers import parse_number

LONGEST_EXPRESSION = 1000
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "max": max,
    "min": min,
    "round": lambda value, digits=0: round(value, int(digits)),
    "sqrt": math.sqrt,
}
# A figure with commas between its thousands: "1,234,567".
_THOUSANDS_COMMAS = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)")
# A figure as languages with a decimal comma write it: "1.234,5" or "1.234.567".
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(?:\d+(?:\.\d{3})*,\d+|\d{1,3}(?:\.\d{3}){2,})")
_PERCENTAGE = re.compile(r"([\d.]+)\s*%")
_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "$": "", "€": "", "£": "", "\n": " "})


def calculator(language: Language = "english") -> Tool:
    """Return the `calculate` tool, which reads figures as the language writes them."""
    decimal_comma = has_decimal_comma(language)

    def run(text: str, *_: object) -> Observation:
        if decimal_comma:
            # A figure with no comma is read with a decimal point in any language, as a model would write it.
            text = _DECIMAL_COMMA.sub(partial(_plain_figure, decimal_comma=True), text)
        return Observation(f"{calculate(text):.15g}")

    description = prompt("tool_calculate_comma") if decimal_comma else prompt("tool_calculate")
    return Tool("calculate", description, run)


def calculate(expression: str) -> float:
    """Evaluate an expression. Its figures may have currency signs, thousands commas and per cent signs."""
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolError(f"an expression may have at most {LONGEST_EXPRESSION} characters.")
    if re.search("min|max", expression) and _THOUSANDS_COMMAS.search(expression):
        raise ToolError("with min or max, leave thousands commas out, and put a space after each other comma.")
    text = expression.replace("R$", "").translate(_SIGNS)
    text = _THOUSANDS_COMMAS.sub(_plain_figure, text)
    text = _PERCENTAGE.sub(r"(\1/100)", text)
    text = text.strip().removesuffix("=")
    try:
        value = _evaluate(ast.parse(text, mode="eval").body)
    except ZeroDivisionError:
        raise ToolError("that divides by zero.") from None
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        value = math.nan
    if not math.isfinite(value):
        raise ToolError(f"give one expression of numbers, + - * / ^, brackets and {', '.join(_FUNCTIONS)}.")
    return value


def _plain_figure(match: re.Match[str], decimal_comma: bool = False) -> str:
    """Rewrite a matched figure as Python reads numbers, or leave it as it is if it cannot be parsed."""
    figure = match.group()
    value = parse_number(figure, decimal_comma)
    return figure if value is None else f"{value:f}"


def _evaluate(node: ast.expr) -> float:
    """Return the value of a syntax tree, or raise `ValueError` if it holds anything but arithmetic."""
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_evaluate(left), _evaluate(right))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_evaluate(operand))
        case ast.Call(ast.Name(name), arguments, []) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*map(_evaluate, arguments))
    raise ValueError("not arithmetic")
