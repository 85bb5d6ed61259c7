"""Three questions that any model worth trusting gets right, for `followup doctor`."""

from bot.model.hits import Hit
from bot.model.questions import NONE, Choice, Question, Statement

_HITS = (
    Hit("#4", "Add a dark theme", number=4, start="The white background is too bright at night."),
    Hit(
        "#7",
        "Export fails with 'invalid path' if the file's name has a space",
        number=7,
        start="Exporting to 'my report.csv' stops with 'invalid path'. 'report.csv' works.",
        answers=("Confirmed. Until it is fixed, leave the space out.",),
    ),
    Hit("#9", "Export is slow for large tables", number=9, start="A million rows take an hour."),
)
_KINDS = (
    Statement("bug", "It reports that something is broken"),
    Statement("thanks", "It only thanks the maintainers"),
    Statement("feature", "It asks for something new"),
)

EASY_QUESTIONS = {
    Question(
        "Cannot export: invalid path",
        "I get 'invalid path' when I export to 'sales 2024.csv'. Without the space it works.",
        _HITS,
    ): Choice("#7"),
    Question(
        "Login page shows the wrong year",
        "The footer of the login page still says 2019.",
        _HITS,
    ): Choice(NONE),
    Question(
        "Please add an export to PDF",
        "Everything works well. It would be useful to export to PDF too.",
        statements=_KINDS,
    ): Choice("feature"),
}
