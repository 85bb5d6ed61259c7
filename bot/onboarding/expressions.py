"""Work out a workflow's `if:` for an event, where that can be told from the event's kind alone."""

import ast
import re
from collections.abc import Mapping

Value = str | bool | None
"""`None` if it cannot be told."""

_TOKEN = re.compile(r"'(?:[^']|'')*'|[A-Za-z_][\w.*-]*|&&|\|\||!=|!")
_OPERATORS = {"&&": " and ", "||": " or ", "!": " not ", "!=": "!="}
_ALWAYS: dict[str, Value] = {
    "true": True,
    "false": False,
    "always": True,
    "success": True,
    "cancelled": False,
    "github.event.repository.fork": False,
}
_THIS_REPOSITORY = re.compile(r"github\.(event\.)?repository(_owner|_id|\.full_name|\.name)?")
_ACTOR = re.compile(r"github\.(actor|event\.sender\.login)")


def holds(expression: str, context: Mapping[str, Value]) -> bool | None:
    """`context` has the values of paths such as `github.event_name`."""
    text = expression.strip().removeprefix("${{").removesuffix("}}")
    try:
        tree = ast.parse(f"({_TOKEN.sub(_as_python, text)})", mode="eval")
        value = _value(tree.body, {**_ALWAYS, **context})
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return None if value is None else bool(value)


def _as_python(token: re.Match[str]) -> str:
    """A path becomes a string in braces, which Python reads as a set. Nothing is executed."""
    if token[0].startswith("'"):
        return repr(token[0][1:-1].replace("''", "'"))
    return _OPERATORS.get(token[0]) or f"{{{token[0].lower()!r}}}"


def _path(node: ast.expr) -> str:
    match node:
        case ast.Set(elts=[ast.Constant(value=str(path))]):
            return path
    return ""


def _value(node: ast.expr, context: Mapping[str, Value]) -> Value:
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Set():
            return context.get(_path(node))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            value = _value(operand, context)
            return None if value is None else not value
        case ast.BoolOp(op=operator, values=operands):
            decisive = isinstance(operator, ast.Or)
            values = [_value(operand, context) for operand in operands]
            if any(value is not None and bool(value) == decisive for value in values):
                return decisive
            return None if None in values else not decisive
        case ast.Compare(left=left, ops=[ast.Eq() | ast.NotEq() as sign], comparators=[right]):
            equal = _is_equal(left, right, context)
            return None if equal is None else equal == isinstance(sign, ast.Eq)
        case ast.Call(func=function, args=arguments):
            return _call(_path(function), [_value(each, context) for each in arguments], context)
    return None


def _is_equal(left: ast.expr, right: ast.expr, context: Mapping[str, Value]) -> bool | None:
    one, other = _value(left, context), _value(right, context)
    if _THIS_REPOSITORY.fullmatch(_path(left) or _path(right)):  # it only keeps forks out
        return True
    if _ACTOR.fullmatch(_path(left)) and str(other).endswith("[bot]"):  # rules ignore bots
        return False
    return None if one is None or other is None else str(one).lower() == str(other).lower()


def _call(name: str, arguments: list[Value], context: Mapping[str, Value]) -> Value:
    match arguments:
        case []:
            return context.get(name)
        case [str(text), str(part)]:
            text, part = text.lower(), part.lower()
            if name == "contains":  # a list's items are given on lines of their own
                return part in (text.splitlines() if "\n" in text else text)
            return {"startswith": text.startswith(part), "endswith": text.endswith(part)}.get(name)
    return None
