"""Find the writer's operating system."""

import re
from collections.abc import Iterator
from itertools import islice

from bot.reading.facts.sheet import MAX_MENTIONS, Finding, Sheet, is_disowned, lower_ascii

# Name, family, spellings.
_SYSTEMS = (
    ("Ubuntu", "Linux", r"[klx]?ubuntu|unbuntu|ubunut"),
    ("Debian", "Linux", r"debian"),
    ("CentOS", "Linux", r"cent ?os(?: linux)?"),
    ("RHEL", "Linux", r"rhel|red ?hat(?: enterprise linux)?"),
    ("Fedora", "Linux", r"fedora"),
    ("Amazon Linux", "Linux", r"amazon ?linux"),
    (
        "Arch Linux",
        "Linux",
        r"arch ?linux|(?<=os: |use )arch(?![-=:_])|^\W*arch\W*$",
    ),
    ("Manjaro", "Linux", r"manjaro"),
    ("Linux Mint", "Linux", r"linux ?mint|mint(?= [12]\d\b)"),
    ("Rocky Linux", "Linux", r"rocky(?: linux|(?= \d))"),
    ("AlmaLinux", "Linux", r"alma ?linux"),
    ("Alpine", "Linux", r"alpine"),
    ("Gentoo", "Linux", r"gentoo"),
    ("NixOS", "Linux", r"nixos"),
    ("SUSE", "Linux", r"(?:open)?suse|sles"),
    ("Pop!_OS", "Linux", r"pop!?[_ ]?os"),
    ("Raspberry Pi OS", "Linux", r"raspbian|raspberry ?pi os"),
    ("WSL", "Linux", r"wsl2?"),
    ("Linux", "Linux", r"linux"),
    ("macOS", "macOS", r"mac ?os ?x|mac ?os|os ?x|macbook|imac|mac(?! addr| count| op)|darwin"),
    ("macOS", "macOS", r"high sierra|mojave|catalina|big sur|monterey|ventura|sonoma|sequoia"),
    ("Windows", "Windows", r"windows(?:_nt| server)?|win(?= ?(?:7|8|10|11|32|64|xp)(?![\d%]))"),
    ("Android", "Android", r"android"),
    ("iOS", "iOS", r"ios|ipados"),
    ("FreeBSD", "BSD", r"freebsd"),
    ("OpenBSD", "BSD", r"openbsd"),
    ("NetBSD", "BSD", r"netbsd"),
)
_ANY = "|".join(f"({spellings})" for _, _, spellings in _SYSTEMS)
_SYSTEM = re.compile(
    rf"(?:{_ANY})(?:[ _-]?v?(?P<release>(?!32|64|86)\d{{1,4}}(?:\.\d{{1,5}}){{0,2}}(?!\d)))?"
    r"(?:32|64)?(?![a-z]{3}|[a-wyz])"
)
_WORD_START = re.compile(rf"(?<![a-z0-9])(?=(?:{'|'.join(s for _, _, s in _SYSTEMS)}))")
_KEY = re.compile(
    r"^(?:host |target |what |which |your )?(?:os\b(?!\.)|operating system|distro|distribution$)"
)
_PLATFORM_KEY = re.compile(r"platform|system|^host$|^goos$|^set goos$|^description$|environment")
_FLATTENED_KEY = re.compile(
    r"\b(?:(?:os|system|platform|goos|under) *+'? ?[:=][ ,'\"]*+|platform )$"
)
_IN_A_NAME = re.compile(r"[\\._@=-]$|(?:^|\s)\S*/\S*/$|(?:^|\s)[.~]?/$")
_NAME_GOES_ON = re.compile(r"[\\_@]|\((?!\d)|\.\w|::|/\S*[/.]\w|-(?:gnu|x|amd|arm|aarch|cpu|gpu)")
_WINDOWS_THE_SYSTEM = re.compile(
    r"(?:on|under|for|in|my|use|using|runs?|with|ms|microsoft|and|or|,|:) $|^$"
)
_PANES = (" of ", " size", " with size")
_REVISION = re.compile(r"-\d")
_HOSTED = re.compile(r"(?:\A|\b(?:on|using|use) )(?:google )?(colab|kaggle)\b", re.IGNORECASE)
_UNAME = re.compile(r"(?:linux|darwin) [\w.-]+ \d+\.\d+\.\d")
_A_SENTENCE = re.compile(r"[:=(]|^(?:it|i|the|this|when|latest)\b", re.IGNORECASE)
_MACHINES = (" laptop", " machine", " pc", " box", " instance", " system", " user", " build")
_PATHS = (
    ("Windows", re.compile(r"\b[c-h]:(?:\\{1,2}\w[\w .-]{2,40}+\\|/(?:users|program))|win_amd64")),
    ("macOS", re.compile(r"/library/frameworks/|/opt/homebrew/|/usr/local/cellar/|apple-darwin")),
    ("macOS", re.compile(r"(?<=file \")/users/|\.dylib\b|-macosx_\d")),
    ("Linux", re.compile(r"(?:86_64|aarch64)-linux-gnu")),
)


def operating_system(sheet: Sheet) -> Finding | None:
    """A field is surer than a sentence, a sentence than a log, and a log than a path."""
    for source in (_in_fields, _in_prose, _in_logs, _in_paths, _hosted):
        if found := next(source(sheet), None):
            return found
    return None


def _named(text: str) -> Iterator[re.Match[str]]:
    for start in islice(_WORD_START.finditer(text), 10 * MAX_MENTIONS):
        if found := _SYSTEM.match(text, start.start()):
            yield found


def _finding(found: re.Match[str], evidence: str) -> Finding:
    name, family, _ = next(s for s, text in zip(_SYSTEMS, found.groups(), strict=False) if text)
    # Darwin's number is a kernel's, and one with a revision is a kernel's or a compiler's.
    revised = family == "Linux" and _REVISION.match(found.string, found.end())
    foreign = found[0].startswith("darwin") or revised
    release = "" if foreign else found["release"] or ""
    return Finding(f"{name} {release}".strip(), " ".join(evidence.split()), family)


def _most_exact(matches: list[re.Match[str]]) -> re.Match[str]:
    """ "Linux Ubuntu 20.04" is Ubuntu."""
    return next((found for found in matches if not found[0].startswith("linux")), matches[0])


def _in_fields(sheet: Sheet) -> Iterator[Finding]:
    for key in (_KEY, _PLATFORM_KEY):
        for name, value in sheet.fields(key):
            low = value.lower()[:120]
            if matches := [m for m in _named(low) if not _is_path(low, m) or m.start() < 40]:
                if key is _KEY or matches[0].start() < 12:
                    yield _finding(_most_exact(matches), f"{name}: {value}")
            elif key is _KEY and len(value.split()) <= 4 and not _A_SENTENCE.search(value):
                yield Finding(value, f"{name}: {value}")


def _is_path(text: str, found: re.Match[str]) -> bool:
    before = text[max(0, found.start() - 40) : found.start()]
    return bool(_IN_A_NAME.search(before) or _NAME_GOES_ON.match(text, found.end()))


def _in_prose(sheet: Sheet) -> Iterator[Finding]:
    prose = sheet.prose
    low = lower_ascii(prose)
    matches = []
    for found in islice(_named(low), MAX_MENTIONS):
        before = low[max(0, found.start() - 12) : found.start()]
        could_be_panes = prose[found.start() : found.end()] == "windows"
        could_be_panes &= not low.startswith(_MACHINES, found.end())
        cued = _WINDOWS_THE_SYSTEM.search(before) and not low.startswith(_PANES, found.end())
        if _is_path(low, found) or is_disowned(low, found.start()):
            continue
        if cued or not could_be_panes:
            matches.append(found)
    if matches:
        best = next((found for found in matches if found["release"]), _most_exact(matches))
        yield _finding(best, prose[best.start() : best.end()])


def _in_logs(sheet: Sheet) -> Iterator[Finding]:
    """Code mentions systems for many reasons, so it needs a release or a key."""
    for found in islice(_named(sheet.low), MAX_MENTIONS):
        before = sheet.low[max(0, found.start() - 30) : found.start()]
        banner = before.endswith(("] on ", "go version ")) or _UNAME.match(sheet.low, found.start())
        a_host_name = "-" in found[0] and "." not in found[0]
        released = found["release"] and not (a_host_name or before.endswith(("/", "\\", "_")))
        if released or banner or _FLATTENED_KEY.search(before):
            yield _finding(found, sheet.excerpt(*found.span()))


def _in_paths(sheet: Sheet) -> Iterator[Finding]:
    for name, path in _PATHS:
        if found := path.search(sheet.low):
            yield Finding(name, sheet.excerpt(*found.span()), name)


def _hosted(sheet: Sheet) -> Iterator[Finding]:
    """Someone who works in a hosted notebook has said all that they know."""
    if found := _HOSTED.search(sheet.prose):
        yield Finding(found[1].title(), found[0].strip(), "Linux")
