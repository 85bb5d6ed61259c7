"""A candidate: something in a text that may be a fact's value."""

from dataclasses import dataclass
from enum import Enum, IntEnum

MAX_MENTIONS = 300
"""How many mentions of one thing are examined. It bounds the time spent on any text."""


class Extractor(Enum):
    """Where a candidate was found. The surest come first."""

    TOOL_OUTPUT = "known spelling"
    FORM_FIELD = "form field"
    KEY_VALUE = "key: value line"
    TABLE = "table"
    COMMAND = "command with its output"
    NESTED_DUMP = "nested dump"
    PACKAGE_LIST = "package list"
    PROSE = "prose"
    LOG = "log"
    PLATFORM_TRIPLE = "platform triple"
    PATH = "path or file name"


class Role(Enum):
    """What the writer says about the value."""

    IN_USE = "in use"
    FIRST_BAD = "where the problem began"
    LAST_GOOD = "the last good one"
    MENTIONED = "merely mentioned"
    OFFERED = "offered as an update"
    HINT = "a template's hint"


class Naming(IntEnum):
    """How the text names the candidate's subject."""

    OTHER = 0  # as something else
    UNNAMED = 1  # not at all, which can only mean the project itself
    WILDCARD = 2  # by a name that fits a `*`
    EXACT = 3


class Precision(IntEnum):
    WORDS = 0  # an answer in which no value can be told
    BUILD = 1  # a branch, a commit or a date; or just "Linux"
    SERIES = 2  # a major version, such as 17 or 1.x; or a system without its release
    RELEASE = 3


class Emphasis(IntEnum):
    NONE = 0
    CLAIMED = 1  # "I am on 4.23"
    CORRECTED = 2  # "EDIT: actually 4.23"


@dataclass(frozen=True, slots=True)
class Candidate:
    extractor: Extractor
    value: str
    span: tuple[int, int]  # of the evidence, in the sheet's text
    role: Role = Role.IN_USE
    subject: str = ""  # what the text says this is a value of
    naming: Naming = Naming.EXACT
    precision: Precision = Precision.RELEASE
    emphasis: Emphasis = Emphasis.NONE
    sure: bool = True  # if not, it makes the fact unsure rather than given
    family: str = ""  # a wider name that also fits, as "Linux" does for Ubuntu
