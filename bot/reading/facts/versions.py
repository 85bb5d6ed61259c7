"""Find which version of a named thing the writer has."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter

from bot.reading.facts.sheet import MAX_MENTIONS, Finding, Sheet, is_disowned

RELEASE = (
    r"\d{1,4}(?:\.(?:\d{1,8}|x\b)){1,3}+"
    r"(?:[.-]?(?:a|b|rc|dev|post|alpha|beta|pre)\.?\d{0,10}+(?![a-z]))?"
)
_NOT_A_MEASURE = r"(?! ?(?:%|[kmg]i?b\b|ms\b|s\b|x\b|times\b|sec|[gm]hz))"
COMMIT = r"(?=[0-9a-f]{0,39}\d)(?=[0-9a-f]{0,39}[a-f])[0-9a-f]{7,40}+(?![\w-])"
BRANCH = (
    r"(?:master(?! (?:machine|node|host|server|proc))|nightly(?! (?:tests?|ci|jobs?))"
    r"|trunk|(?:main|develop|dev)(?= branch)|(?<=latest )main)"
    r"(?![\w/?-]|\.\w)"
)
_DATED_BUILD = r"20[12]\d[01]\d[0-3]\d\b"

# What may stand between a name and its version: "MXNet version (use pip show): v1.6".
_FILLER = (
    "versions?|ver|is|was|are|release|library|lib|package|installed|runtime|toolkit|framework"
    "|build|built|compiled|binary|from|source|commit|hash|id|sha|tag|branch|git|at|the|latest"
    "|current|stable|all|i|am|use|used|using|to|or|info|core|gui|cli|app|sdk|gpu|cpu|pip|vcs"
    "|and distribution|s|m|have|newest|版本号?|的|为|是|バージョン|は|버전"
)
_GLUE = (
    rf"(?:[ \t`*_'\"|@\[\]\0-]++|\n(?=\(?'?version *:)|[:：,(]"
    rf"|(?:[~^][\d.]{{1,12}}+ )?=>|(?<=-)>|={{1,3}}+"
    rf"|(?:{_FILLER})(?![a-z])(?:[ *]{{0,3}}\([^()\d]{{1,100}}+\))?){{0,20}}?"
)
_FLAVOUR = (
    r"(?:[-_](?:gpu|cpu|cu\d{2,3}(?:mkl)?|mkl|native|nightly|headless|contrib|python|macos|lite"
    r"|base|core|qt)(?![a-z])){0,3}"
)
_OTHER_PACKAGE = re.compile(r"(?<!incubator)(?<!apache)(?<!python)(?<!python3)(?<=[a-z0-9])[-_]$")
_CORRECTION = re.compile(r"\b(?:edit|update|actually|now|(?:up|down)graded to)\b[^.\n\d]{0,20}$")
_WORKED = re.compile(r"(?<!not )(?<!n't )\bwork(?:s|ed)(?: fine| well| ok)? (?:with|in|on|under) $")
_IN_FIELD = re.compile(
    rf"(?<![\d.])({RELEASE}){_NOT_A_MEASURE}|\b({COMMIT}|{BRANCH}|{_DATED_BUILD}|main$|head$)"
)
_WHOLE_NUMBER = re.compile(r"v?(\d{1,4})(?![\w.])")

# Only the project itself goes without saying: "since v1.6", "on master", "commit: 5d2a451".
_LEAD = (
    r"(?:^[ *>-]{0,4}|[.,;(\[\0] ?|\b(?:in|on|with|using|use|used|since|as of|from|at|the|my"
    r"|is|and|running|run|tried|tested|built|build|compiled|installed|latest|current|stable"
    r"|checkout|official|(?:up|down)graded to) )"
)
_UNNAMED = re.compile(
    rf"{_LEAD}(?:(?:version|release|tag)[ :*=`]{{1,6}}(?:is )?v?|v\.?)({RELEASE}){_NOT_A_MEASURE}"
    rf"|\b(?:the|in|on|with|using|latest) ({RELEASE}) (?:release|version|branch)"
    rf"|\b(?:on|with|using|use|running|since|as of|introduced in|(?:up|down)graded to) "
    rf"(?=\d+\.\d+\.\d++(?!\.\d))({RELEASE})(?![.:]\d)"
    rf"|(?:^[ *>-]{{0,4}}|\b(?:on|at|with|using|from|latest|git|current) )"
    rf"(?:commit|revision|sha-?1?)(?: hash| id)?[ :*`\[(]{{1,6}}({COMMIT})"
    rf"|\b(?:on|with|using|from|in|latest|current|built|build is|tested|against) "
    rf"(?:the )?({BRANCH})"
    rf"|\b({BRANCH})(?:(?<!nightly) branch|(?: at | ?[@(] ?){COMMIT})",
    re.MULTILINE,
)
_UNNAMED_CUE = re.compile(
    r"v\.?\d| \d+\.\d+\.|version|release|tag|commit|revision|sha|master|nightly|branch"
)
_OF_SOMETHING_ELSE = re.compile(r"(?: branch| build| version)? of (?:the )?[a-z]|\s(?:node|proc)")
_LISTING = re.compile(r"-{3}\w+ info-{3}|\bname ?: \S+\s+version ?:")
_REV_PARSE = re.compile(rf"git rev-parse (?:--short )?head[\W_]{{1,12}}+({COMMIT})")
_BARE_FIELD = re.compile(
    r"^(?:(?:package|library|app|git|software|affected) )?(?:versions?|commit(?: hash| id)?)$"
    r"|^(?:what|which) version (?:are|did|do) you"
)


def _name_pattern(name: str) -> str:
    pattern = "[-_ ]".join(map(re.escape, re.split(r"[-_ ]", name.lower())))
    return pattern.replace(r"\*", r"(?:[a-z][a-z0-9]{0,30}(?:[-_][a-z][a-z0-9]{0,30}){0,3})?")


class VersionOf:
    """Reads "name 1.2" in all its spellings: prose, fields, tables, package lists and paths.

    For `the_project`, a version that names nothing counts too. With `whole_numbers`, so does
    "CUDA 11".
    """

    def __init__(
        self, names: Sequence[str], *, the_project: bool = False, whole_numbers: bool = False
    ) -> None:
        name = "|".join(sorted(map(_name_pattern, names), key=len, reverse=True))
        number = r"|(?<![-_(\[,:])[1-9]\d?(?![\w]|\.\d)" if whole_numbers else ""
        value = (
            rf"(?:v\.?|r)?(?<![a-z]_)(?P<value>(?:{RELEASE}{number}){_NOT_A_MEASURE}"
            rf"|(?<![a-z0-9_-])(?:{COMMIT}|{BRANCH}|{_DATED_BUILD}))"
        )
        self._the_project = the_project
        self._name = re.compile(name)
        asked = r"(?:(?:\.__version__| --version| -v(?=\n))\W{1,8})?"
        self._named = re.compile(rf"(?:{name}){_FLAVOUR}{asked}{_GLUE}{value}")
        self._replaced = re.compile(rf"(?: to | ?-+> ?| ?→ ?)(?:(?:{name}) ?)?v?({RELEASE})")
        plain = "|".join(_name_pattern(name) for name in names if "*" not in name)
        self._itself = re.compile(rf"(?:{plain}){_FLAVOUR}(?![-_][a-z])")
        # Python's habit: `mx` for mxnet, `np` for numpy.
        initial, letters = re.escape(names[0][0].lower()), re.escape(names[0].lower())
        self._alias = re.compile(rf"{initial}[{letters}]\.__version__\W{{1,8}}({RELEASE})")
        self._reversed = re.compile(
            rf"({RELEASE}|{BRANCH}|{COMMIT})`?(?: (?:version|release|branch|build))? of $"
            rf"|(?:latest|the|on|using|with) ({BRANCH}) $"
        )
        # A dump's section, where warnings from the import may come before the version.
        self._dumped = re.compile(
            rf"(?:{name}) info-{{3,}}+(?:[^-]|-(?!--)){{0,2000}}?"
            rf"(?:version|commit hash) *+:[ ',]*+({RELEASE}|{COMMIT})"
        )
        whole = rf"(?<![a-z0-9-])(?:{name}){_FLAVOUR}(?![a-z0-9-])"
        self._key = re.compile(
            rf"^{whole}$|{whole}(?: library| core| python| runtime|/\w+)? (?:version|commit|build)"
            rf"|version of {whole}"
        )

    def __call__(self, sheet: Sheet) -> Finding | None:
        found = next(self._in_fields(sheet, self._key), None) or self._by_name(sheet)
        found = found or sheet.first(self._alias)
        if found or not self._the_project:
            return found
        if found := sheet.first(_REV_PARSE):
            return found
        if _LISTING.search(sheet.low):  # there a bare "Version" belongs to the entry above it
            return next(self._unnamed(sheet.prose.lower(), fields=False), None)
        found = next(self._in_fields(sheet, _BARE_FIELD, bare=True), None)
        return found or next(self._unnamed(sheet.prose.lower(), fields=True), None)

    def _in_fields(
        self, sheet: Sheet, key: re.Pattern[str], *, bare: bool = False
    ) -> Iterator[Finding]:
        for name, value in sheet.fields(key):
            low = value.lower()
            if "/" in name and not self._name.match(name):  # "CUDA/cuDNN version: 11.2/8.1"
                low = "".join(re.split(r"[/,]| and |(?<=\d) ", low, maxsplit=1)[1:])
            if named := self._named.search(low):
                yield Finding(named["value"], f"{name}: {value}")
            elif bare or not re.search("version|commit|build", name):
                if found := _IN_FIELD.match(low.removeprefix("v")):
                    yield Finding(found[1] or found[2], f"{name}: {value}")
            elif found := _IN_FIELD.search(low[:60]) or _WHOLE_NUMBER.match(
                self._name.sub("", low).strip()
            ):
                yield Finding(found[found.lastindex or 0], f"{name}: {value}")

    def _by_name(self, sheet: Sheet) -> Finding | None:
        """A release beats a commit, the package its siblings, and what fails what worked."""
        best: tuple[tuple[bool, ...], Finding | None] = ((), None)
        for mention in sheet.mentions(self._name):
            before = sheet.low[max(0, mention.start() - 70) : mention.start()]
            if not _OTHER_PACKAGE.search(before[-12:]) and (
                found := self._at(sheet, mention, before)
            ):
                itself = self._itself.match(sheet.low, mention.start())
                corrected, worked = _CORRECTION.search(before), _WORKED.search(before)
                rank = ("." in found.value, bool(itself), bool(corrected), not worked)
                best = max(best, (rank, found), key=itemgetter(0))
        return best[1]

    def _at(self, sheet: Sheet, mention: re.Match[str], before: str) -> Finding | None:
        start = mention.start()
        if found := self._named.match(sheet.low, start, start + 300):
            later = self._replaced.match(sheet.low, found.end())
            value = later[1] if later else found["value"]
            return Finding(value, sheet.excerpt(start, (later or found).end()))
        if found := self._dumped.match(sheet.low, start):
            return Finding(found[1], sheet.excerpt(found.start(1) - 15, found.end()))
        if found := self._reversed.search(before):
            return Finding(
                found[1] or found[2], sheet.excerpt(start - len(found[0]), mention.end())
            )
        return None

    @staticmethod
    def _unnamed(prose: str, *, fields: bool) -> Iterator[Finding]:
        for cue in islice(_UNNAMED_CUE.finditer(prose), MAX_MENTIONS):
            near = _UNNAMED.search(prose, max(0, cue.start() - 24), cue.end() + 50)
            if not (found := near and _UNNAMED.match(prose, near.start())):
                continue
            before = prose[max(0, found.start() - 24) : found.start()]
            disowned = is_disowned(prose, found.start()) or is_disowned(prose, cue.start())
            if not (disowned or _OF_SOMETHING_ELSE.match(prose, found.end())):
                value = found[found.lastindex or 0]
                aside = found[0][0] in "(,[" and before.rstrip()[-1:].isalnum()
                if not aside and (fields or ":" not in found[0] or "." not in value):
                    yield Finding(value, found[0].strip(" .,;*>-(["))
