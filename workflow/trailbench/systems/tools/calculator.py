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

LONGEST = 1000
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
_GROUPED = re.compile(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?!\d)")
_WITH_COMMA = re.compile(r"(?<![\d.])(?:\d+(?:\.\d{3})*,\d+|\d{1,3}(?:\.\d{3}){2,})")
_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "$": "", "€": "", "£": "", "\n": " "})


def calculator(language: Language = "english") -> Tool:
    def run(text: str, *_: object) -> Observation:
        # A figure with no comma is read with a decimal point in any language, as a model would write it.
        text = _WITH_COMMA.sub(partial(_plain, comma=True), text) if comma else text
        return Observation(f"{calculate(text):.15g}")

    comma = has_decimal_comma(language)
    return Tool("calculate", prompt("tool_calculate_comma") if comma else prompt("tool_calculate"), run)


def calculate(expression: str) -> float:
    """Takes figures as documents print them: with currency signs, thousands commas and per cent signs."""
    if len(expression) > LONGEST:
        raise ToolError(f"an expression may have at most {LONGEST} characters.")
    if re.search("min|max", expression) and _GROUPED.search(expression):
        raise ToolError("with min or max, leave thousands commas out, and put a space after each other comma.")
    text = _GROUPED.sub(_plain, expression.replace("R$", "").translate(_SIGNS))
    text = re.sub(r"([\d.]+)\s*%", r"(\1/100)", text).strip().removesuffix("=")
    try:
        value = _evaluate(ast.parse(text, mode="eval").body)
    except ZeroDivisionError:
        raise ToolError("that divides by zero.") from None
    except (SyntaxError, ValueError, TypeError, OverflowError, RecursionError, MemoryError):
        value = math.nan
    if not math.isfinite(value):
        raise ToolError(f"give one expression of numbers, + - * / ^, brackets and {', '.join(_FUNCTIONS)}.")
    return value


def _plain(match: re.Match[str], comma: bool = False) -> str:
    return match[0] if (value := parse_number(match[0], comma)) is None else f"{value:f}"


def _evaluate(node: ast.expr) -> float:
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
