"""dessant/lock-threads: lock what is closed and idle."""

from bot.model import HOUR
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import NOUNS, Translation, exact, scope_of
from bot.onboarding.workflows import Step
from bot.onboarding.writing import Yaml, duration, literal, one_or_many, without_empty

USES = "dessant/lock-threads"

_WORDS = {"issue": "issue", "pull_request": "pr", "discussion": "discussion"}
_DATES = [
    f"{event}-{when}" for event in ("created", "closed") for when in ("before", "after", "between")
]


def translate(step: Step, result: Translation) -> None:
    processed = [name.rstrip("s") for name in step.inputs.names("process-only")]
    for kind, word in _WORDS.items():
        is_unknown = kind == "discussion" and step.major is not None and step.major < 5
        if (word in processed or not processed) and not is_unknown:
            with result.trying(step.file, f"`{step.name}`, for {NOUNS[kind]}", scope_of([kind])):
                step.check_scheduled()
                step.check_may_write(kind)
                result.add(step.file, "lock-threads", _rule(step, kind, word))
                result.statuses(*step.inputs.names(f"add-{word}-labels"))
                is_named = "discussion" in str(step.inputs.values)
                if kind == "discussion" and step.is_unknown_commit and not is_named:
                    why = "up to version 4, it leaves discussions alone"
                    result.hold_back(result.drafts[-1], f"{step.unknown_version}; {why}")


def _rule(step: Step, kind: str, word: str) -> Yaml:
    """Where an input has two names, the second is from before version 3."""
    inputs = step.inputs
    for name in (*(f"exclude-{word}-{date}" for date in _DATES), f"{word}-exclude-created-before"):
        if inputs.text(name):
            raise Unusable(f"no condition stands for `{name}`")

    def labels(*names: str) -> list[str]:
        return [exact(label) for label in inputs.names(*names)]

    wait = inputs.days(f"{word}-inactive-days", f"{word}-lock-inactive-days", default=365)
    needed = [{"label": label} for label in labels(f"include-all-{word}-labels")]
    any_of = None if needed else one_or_many(labels(f"include-any-{word}-labels"))  # as it does
    exempt = one_or_many(labels(f"exclude-any-{word}-labels", f"{word}-exclude-labels"))
    when = {"kind": kind, "state": "closed", "label": any_of, "all": needed}
    reason = inputs.text(f"{word}-lock-reason") if inputs.has(f"{word}-lock-reason") else "resolved"
    then = {
        "reply": literal(inputs.text(f"{word}-comment", f"{word}-lock-comment")),
        "label": list(map(literal, labels(f"add-{word}-labels", f"{word}-lock-labels"))),
        "unlabel": list(map(literal, labels(f"remove-{word}-labels"))),
        "lock": (kind != "discussion" and reason) or "yes",
    }
    return {
        "id": f"lock-{word}",
        "on": {"idle": duration(wait or HOUR)},
        "when": without_empty(when),
        "unless": exempt and {"label": exempt},
        "then": without_empty(then),
    }
