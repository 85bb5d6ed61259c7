"""The built-in facts, and the ways to define one."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.reading.document import Scope
from bot.reading.facts.sheet import Finding, Sheet, answer
from bot.reading.facts.systems import operating_system
from bot.reading.facts.versions import VersionOf

Finder = Callable[[Sheet], Finding | None]


@dataclass(frozen=True, slots=True)
class Fact:
    id: str
    title: str
    help: str
    find: Finder
    is_version: bool = False  # then a bare "1.2.3" can answer a question about it


def in_section(headings: Sequence[str]) -> Finder:
    """Whatever is written under one of these headings, or after it as a `Heading:` label."""
    scope = Scope(headings=tuple(headings))
    label = re.compile("|".join(f"^{re.escape(heading.lower())}$" for heading in headings))

    def find(sheet: Sheet) -> Finding | None:
        answers = [answer(view.text) for view in sheet.document.views(scope)]
        answers += [value for _, value in sheet.fields(label)]
        return next((Finding(text, text) for text in answers if text), None)

    return find


def _first(*finders: Finder) -> Finder:
    return lambda sheet: next(filter(None, (find(sheet) for find in finders)), None)


def _spelt(pattern: str) -> Finder:
    """The first mention of a lower-case pattern."""
    compiled = re.compile(pattern)
    return lambda sheet: sheet.first(compiled)


def _field(key: str, value: str = "") -> Finder:
    """The answer in a field, if it looks like `value`."""
    name, shape = re.compile(key), re.compile(value, re.IGNORECASE)

    def find(sheet: Sheet) -> Finding | None:
        fields = sheet.fields(name)
        return next((Finding(v, f"{k}: {v}") for k, v in fields if shape.search(v)), None)

    return find


def _fitting(finder: Finder, value: str) -> Finder:
    shape = re.compile(value)
    return lambda sheet: found if (found := finder(sheet)) and shape.match(found.value) else None


_python = _first(
    _fitting(VersionOf(["python", "python3", "cpython", "pypy", "py"]), r"[23]\.(?:\d\d?\b|x)"),
    _spelt(r"(?:python|(?<![a-z][-_])python[ v]{1,2})([23])\.(\d\d?)(?!\d)"),
    _spelt(r"(?:python|py|cp|cpython-)([23])(\d\d?)(?![\d.]\d|\d)"),
    _spelt(r"python(?:\.framework/versions)?/([23])\.(\d\d?)"),
    _field(r"^python version", r"^(?:python ?)?[23]\b"),
)
_no_gpu = _spelt(
    r"no cuda\b(?![-_])|cpu[- ]only\b|no gpu\b(?! (?:mem|us|util))|without (?:a )?gpu\b"
)
_cuda = _first(
    _spelt(r"cuda compilation tools, release (\d+)\.(\d)"),
    VersionOf(["cuda", "cudatoolkit"], whole_numbers=True),
    _spelt(r"cu(1\d|[789])(\d)(?!\d)|libcudart\.so\.(\d\d?)\.(\d)(?![\d.]*:)"),
    _no_gpu,
)
_gpu = _first(
    _spelt(
        r"(?:geforce |quadro |nvidia )?(?:[gr]tx|gt(?= )|mx(?=\d{3}\b)) ?a?\d{3,4}(?: ?ti| super)?"
        r"|(?:tesla|quadro|nvidia) [a-z]{1,3}\d{1,4}[a-z]?\b|titan ?(?:xp?|v|rtx)\b"
        r"|(?:[vpah]100|[kp][48]0|a10g|l40s?|[1-5]0[5-9]0 ?ti)\b|t4(?= gpu)"
        r"|(?:(?<=\ba )|(?<=\ban )|(?<=\bmy ))"
        r"(?:[1-5]0[6-9]0(?! ?(?:x|by)\b)|t4|a[2-6]000)\b(?!\.\d)"
        r"|radeon(?: [a-z]{2,4})? ?\d{2,4}\w{0,3}|jetson (?:nano|tx\d|xavier|orin|agx)"
        r"|apple m\d(?: pro| max| ultra)?\b"
    ),
    _field(r"^(?:gpus?|graphics(?: card)?)(?: models?| type| name|$)", r"[a-z]{2}.*\d|\d.*[a-z]"),
    _no_gpu,
)
_cpu = _first(
    _spelt(
        r"(?:xeon|core)(?:\((?:r|tm)\))?(?: cpu| gold| silver| platinum)? "
        r"(?:[ie]\d-?|w-)?\d{4,5}[a-z]{0,2}(?: v\d)?|i[3579][- ]\d{4,5}[a-z]{0,2}\b"
        r"|(?:ryzen|epyc|threadripper)(?: \d)?(?: pro)? \d\w{2,5}|cortex-a\d\d|graviton ?\d?"
        r"|apple m\d(?: pro| max| ultra)?\b|m[1-4] (?:pro|max|ultra|mac\w*|chip)\b"
    ),
    _field(r"^(?:cpu|processor)(?: model| type| name)?$|^model name$", "intel|amd |arm|apple|xeon"),
)
_compiler = _first(
    _spelt(
        r"(?:gcc|cc(?= \()|g\+\+|clang(?:\+\+)?|llvm|icc|mingw(?:-w64)?|msvc|xcode)"
        r"(?: \([^()\n]{1,50}\))?(?: version)?[ :=-]{0,3}v?\d{1,2}(?:\.\d+){0,2}"
        r"(?![\d.]*\w)"
        r"|(?:visual studio|msvc|(?<!\d )vs) ?20[012]\d\b|compiler identification is \w+ [\d.]+"
    ),
    _field(r"compiler version|^compiler$", r"^(?!not ).*(?:\d|gcc|clang|msvc)"),
)

_cudnn = _first(
    _spelt(r"cudnn_major (\d+)(?:\s+#define cudnn_minor (\d+))?"),
    _spelt(r"cudnn-[\d.]+-\w+-x64-v(\d+)\.(\d+)"),
    VersionOf(["cudnn", "libcudnn"], whole_numbers=True),
    _no_gpu,
)
_node = _first(
    _fitting(VersionOf(["node.js", "nodejs", "node"]), r"\d+\."),
    _spelt(r"node(?:\.?js ?v?| v|:|@|/v| (?=[12]\d\b(?! ?(?:of|in|is|has))))(\d\d)\b"),
    _field(r"^node(?:\.?js)? version", r"^v?\d\d\b"),
)
_go = _first(
    _fitting(VersionOf(["golang", "go"]), r"1\.\d"), _spelt(r"go(1)\.(\d\d?)(?:\.(\d\d?))?")
)


def _version(fact_id: str, name: str, how: str, find: Finder) -> Fact:
    return Fact(fact_id, f"{name} version", how, find, is_version=True)


BUILT_IN = {
    fact.id: fact
    for fact in (
        Fact("os", "Operating system", "Its name and release will do.", operating_system),
        _version("python", "Python", "Run `python --version`.", _python),
        _version("cuda", "CUDA", "Run `nvcc --version`.", _cuda),
        _version("cudnn", "cuDNN", "See `CUDNN_MAJOR` in `cudnn_version.h` or `cudnn.h`.", _cudnn),
        Fact("gpu", "GPU model", "Run `nvidia-smi -L`.", _gpu),
        Fact("cpu", "CPU model", "Run `lscpu`, or see the system's About page.", _cpu),
        Fact("compiler", "Compiler and its version", "Run `cc --version`.", _compiler),
        _version("node", "Node.js", "Run `node --version`.", _node),
        _version("go", "Go", "Run `go version`.", _go),
    )
}
