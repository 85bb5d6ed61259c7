"""Reply and label templates: a small part of Jinja, in which nothing can grow without bound.

MiniJinja's fuel stops loops but not `"x" * 10**9`, and running out of memory there aborts the
process. So a template may hold only the tokens and filters listed here.
"""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from minijinja import Environment, TemplateError

from bot.model.named_threads import NamedThreads
from bot.rules import hit_values
from bot.rules.faults import Invalid, Position, unknown
from bot.rules.nodes import Node, Scalar
from bot.rules.quoting import as_prose, one_line, parts_of

MAX_LENGTH = 10_000
VARIABLES = (
    "author",
    "reporter",
    "repo",
    "number",
    "title",
    "match",
    "args",
    "facts",
    "label",
    "assignees",
    "latest",
    "answer",
    "about",
    *hit_values.FIELDS,
)
THREADS = "named_threads"  # among the variables, but hidden from templates: a `NamedThreads`
_FROM_GITHUB = ("author", "reporter", "repo", "number")  # no user chooses what these say
_NOT_FROM_USERS = (*_FROM_GITHUB, "about")
_FUEL = 3_000
_MAX_TAGS = 100
_MAX_TOKENS = 60
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
_SLICE = r"\[ *(?:-?\d{1,4} *)?: *(?:-?\d{1,4} *)?\]"
_TAG = re.compile(
    rf"""
    \{{\# .*? \#\}}                             # a comment
    | \{{ (?P<kind>[{{%]) [-+]?                 # the start of a value or a statement,
      (?P<inside> (?:{_STRING} | [^"'{{}}])*? )  # its content, in which strings may hold braces,
      [-+]? [%}}] \}}                           # and its end
    | (?P<unclosed> \{{ [{{%\#] )
    """,
    re.DOTALL | re.VERBOSE,
)
_TOKEN = re.compile(
    rf"{_STRING}|{_SLICE}|[A-Za-z_]\w*|\d{{1,4}}(?!\w)|[=!<>]=|[.|()\[\],<>]|(\S)", re.DOTALL
)
_STATEMENTS = ("if", "elif", "else", "endif", "for", "endfor")
_OPERATORS = ("and", "or", "not", "if", "elif", "else", "in")
_LOOP = re.compile(
    rf"""
    \s* for \s+ (?P<item> \w+ ) \s+ in \s+
    (?P<list> args | facts | assignees | similar | similar_docs )
    (?-x:{_SLICE})? \s*  # for hit in similar[:5]
    """,
    re.VERBOSE,
)
_SLOT = re.compile("\x01(\\d+)\x02")


def _text(value: object) -> str:
    if isinstance(value, str | int) or value is None:
        return one_line("" if value is None else str(value))
    return one_line(", ".join(map(str, value)) if isinstance(value, Collection) else str(value))


_FILTERS: dict[str, Callable[..., object]] = {
    "default": lambda value, other="", *_: value or other,
    "first": lambda items: items[0] if items else "",
    "join": lambda items, between="": one_line(str(between).join(map(_text, items))),
    "last": lambda items: items[-1] if items else "",
    "length": len,
    "lower": lambda value: _text(value).lower(),
    "replace": lambda value, old, new: one_line(_text(value).replace(str(old), str(new)[:200])),
    "thread": _text,  # `_environment` supplies it
    "title": lambda value: _text(value).title(),
    "trim": _text,
    "upper": lambda value: _text(value).upper(),
}


class RenderError(Exception):
    """A template failed on the values of one event."""


def _environment(
    variables: Mapping[str, Any], finalizer: Callable[[Any], str] = _text
) -> Environment:
    def thread(value: object) -> str:
        return f"#{variables[THREADS].add_first_in(_text(value))}"

    return Environment(
        filters=_FILTERS | {"thread": thread},
        finalizer=finalizer,
        fuel=_FUEL,
        pycompat=False,
        undefined_behavior="strict",
        trim_blocks=True,
        lstrip_blocks=True,
    )


class Template:
    def __init__(
        self,
        node: Node,
        groups: Collection[str],
        facts: Collection[str],
        variables: Collection[str] = VARIABLES,
    ) -> None:
        self.at = node.at
        self.source = node.text().strip()
        self.facts: set[str] = set()  # those it shows: reading them may need the thread's history
        self.shows_latest = False  # which is a lookup
        self.hits: set[str] = set()  # the variables that it shows and that need a search
        self.picks: set[str] = set()  # those that the language model chooses
        self.from_user = False  # whether a user can choose any of its output
        self._node = node
        self._variables = variables
        if len(self.source) > MAX_LENGTH:
            raise node.invalid(f"longer than the limit of {MAX_LENGTH:,} characters")
        tags = list(_TAG.finditer(self.source))
        self._plain = not tags
        if len(tags) > _MAX_TAGS:
            raise node.invalid(f"more than the limit of {_MAX_TAGS} template tags")
        for tag in tags:
            if problem := _problem(tag):
                raise self._invalid(tag.start(), problem)
        if tags:
            members = {"match": ["text", *groups], "facts": list(facts)}
            members["answer"] = list(hit_values.ANSWER_FIELDS)
            self._check_names(members)
            self._check_fields_of_hits(tags)
            self._check_filters(members)

    def render(self, variables: Mapping[str, Any]) -> str:
        """Markdown in which a user's text is only text."""
        values: list[str] = []
        hits = [hit for name in self.hits for hit in variables[name]]
        hits += [variables["answer"]] if "answer" in self.picks else []
        links = {hit["link"] for hit in hits}  # Markdown, in which the title is quoted already
        addresses = {str(hit[key]) for hit in hits for key in ("url", "number") if key in hit}

        def slot(value: object) -> str:
            is_whole = isinstance(value, str) and (value in links or value in addresses)
            values.append(str(value) if is_whole else _text(value))
            return f"\x01{len(values) - 1}\x02"

        if self._plain:
            return self.source
        frame = self._run(variables, slot)[: 2 * MAX_LENGTH]
        quotes = {n: quote for part, quote in parts_of(frame) for n in _SLOT.findall(part)}
        trusted = {str(variables[name]) for name in _FROM_GITHUB} | set(variables["assignees"])
        trusted |= {f"#{number}" for number in variables[THREADS].numbers}

        def fill(found: re.Match[str]) -> str:
            value = values[int(found[1])] if int(found[1]) < len(values) else ""
            quote = quotes.get(found[1], as_prose)
            is_safe = value in trusted | addresses or (value in links and quote is as_prose)
            return value if is_safe else quote(value, frame[: found.start()])

        return _SLOT.sub(fill, frame)[:MAX_LENGTH].strip()

    def render_unquoted(self, variables: Mapping[str, Any]) -> str:
        """For values that no user has chosen."""
        return self.source if self._plain else self._run(variables, str)[:MAX_LENGTH].strip()

    def names(self, variables: Mapping[str, Any]) -> list[str]:
        """Labels or logins. `{{ args }}` gives one for each argument."""
        if self._plain:
            return [self.source]
        if (bare := "".join(self.source.split())) in ("{{args}}", "{{assignees}}"):
            return list(variables[bare.strip("{}")])
        return [name] if (name := one_line(self._run(variables, _text))) else []

    def _run(self, variables: Mapping[str, object], finalizer: Callable[[Any], str]) -> str:
        try:
            return _environment(variables, finalizer).render_str(
                self.source, "template", **variables
            )
        except TemplateError as error:
            raise RenderError(f"the template at {self.at} failed: {error.kind}") from None
        except (TypeError, LookupError):
            raise RenderError(f"the template at {self.at} gave a filter wrong values") from None

    def _check_names(self, members: dict[str, list[str]]) -> None:
        environment = _environment({})
        # MiniJinja does not report a variable that is sliced.
        unsliced = re.sub(_SLICE, lambda found: " " * len(found[0]), self.source)
        try:
            environment.add_template("template", unsliced)
        except TemplateError as error:
            offset = error.range[0] if error.range else 0
            raise self._invalid(offset, f"the template does not parse: {error.detail}") from None
        for path in sorted(environment.undeclared_variables_in_template("template", nested=True)):
            name, _, member = path.partition(".")
            where = re.search(rf"\{{[{{%][^}}]*?\b({re.escape(path)})", self.source)
            offset = where.start(1) if where else 0
            if name not in self._variables:
                raise self._invalid(offset, unknown("template variable", name, self._variables))
            if member and member not in members.get(name, ()):
                choices = [f"{name}.{known}" for known in members.get(name, ())] or [name]
                raise self._invalid(offset, unknown("template variable", path, choices))
            if path == "answer":
                raise self._invalid(offset, "name a field of the hit, as in {{ answer.link }}")
            if name == "facts":
                self.facts.update([member] if member else members["facts"])
            self.hits |= {name} & hit_values.FIELDS.keys()
            self.shows_latest |= name == "latest"
            self.from_user |= name not in _NOT_FROM_USERS
            self.picks |= {name} & {"answer", "about"}

    def _check_fields_of_hits(self, tags: list[re.Match[str]]) -> None:
        """A hit is named by a loop's variable, or as in `similar[0]`."""
        lists = {name: name for name in hit_values.FIELDS}
        for tag in tags:
            if loop := _LOOP.fullmatch(tag["inside"] or ""):
                lists[loop["item"]] = loop["list"]
            code = re.sub(_STRING, "", tag["inside"] or "")
            for name, field in re.findall(r"(\w+)(?:\[\d+\])?\.(\w+)", code):
                fields = hit_values.FIELDS.get(lists.get(name, ""))
                if self.hits and fields and field not in fields:
                    raise self._invalid(tag.start(), unknown("field of a hit", field, fields))

    def _check_filters(self, members: dict[str, list[str]]) -> None:
        """A filter's arguments are checked only when it runs, so run it once."""
        sample: dict[str, Any] = dict.fromkeys(self._variables, "x") | {
            "number": 1,
            "count": 1,
            "args": ["x"],
            "assignees": ["x"],
        }
        if self._variables is VARIABLES:
            sample[THREADS] = NamedThreads("")
        sample |= {name: dict.fromkeys(known, "x") for name, known in members.items()}
        sample |= {name: hit_values.values_of(name, hit_values.SAMPLES) for name in self.hits}
        try:
            with suppress(TemplateError):  # such as `args[1]`, which another event may have
                _environment(sample).render_str(self.source, **sample)
        except (TypeError, LookupError):
            raise self._invalid(0, "a filter here is given the wrong arguments") from None

    def _invalid(self, offset: int, message: str) -> Invalid:
        at = self.at
        if isinstance(self._node, Scalar) and self._node.block:
            at = Position(at.file, at.line + 1 + self.source.count("\n", 0, offset), at.column)
        return Invalid(at, message)


def _problem(tag: re.Match[str]) -> str | None:
    if tag["unclosed"]:
        return f"this {tag[0]} is never closed; to show it, write " + '{{ "' + tag[0] + '" }}'
    if not tag["kind"]:
        return None
    tokens = list(_TOKEN.finditer(tag["inside"]))
    words = [token[0] for token in tokens]
    if len(tokens) > _MAX_TOKENS:
        return "this expression is too long"
    if tag["kind"] == "%" and words and words[0] not in _STATEMENTS:
        return unknown("template statement", words[0], _STATEMENTS)
    if tag["kind"] == "%" and words[:1] == ["for"] and not _LOOP.fullmatch(tag["inside"]):
        lists = "`args`, `assignees`, `facts`, `similar` or `similar_docs`"
        return f"a loop goes over {lists}, as in {{% for name in args %}}"
    for earlier, before, token in zip(["", "", *words], ["", *words], tokens, strict=False):
        if token[1] == "-" and earlier == ".":
            return 'a name with a hyphen goes in brackets, as in facts["my-lib"]'
        if token[1]:
            return f"{token[0]!r} is not available in templates"
        if before == "|" and token[0] not in _FILTERS:
            return unknown("filter", token[0], _FILTERS)
        grouping = before in (*_OPERATORS, "", "(", ",") and earlier != "."
        if token[0] == "(" and not (grouping or earlier == "|"):
            return f"templates cannot call functions; the filters are: {', '.join(_FILTERS)}"
    return None
