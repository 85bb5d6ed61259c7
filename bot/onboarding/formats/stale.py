"""actions/stale: mark what is idle, take the mark off on activity, and close what stays idle."""

from dataclasses import dataclass

from bot.model import HOUR, MINUTE
from bot.onboarding.foreign_yaml import Unusable
from bot.onboarding.translation import KINDS, NOUNS, Translation, exact
from bot.onboarding.workflows import Step
from bot.onboarding.writing import Yaml, duration, literal, one_or_many, without_empty

USES = "actions/stale"

_AT_ONCE = HOUR  # for zero days. A shorter wait would only make the sweeps more frequent


def translate(step: Step, result: Translation) -> None:
    for kind in KINDS:
        with result.trying(step.file, f"`{step.name}`, for {NOUNS[kind]}", kind):
            _Stale(step, kind, result).translate()


@dataclass(frozen=True, slots=True)
class _Stale:
    step: Step
    kind: str
    result: Translation

    def _either(self, template: str) -> tuple[str, str]:
        """An input's name for this kind, and the general one that it overrides."""
        return self._own(template), template.replace("{}-", "")

    def _own(self, template: str) -> str:
        return template.format("issue" if self.kind == "issue" else "pr")

    @property
    def _label(self) -> str:
        return exact(self.step.inputs.text(self._own("stale-{}-label"), default="Stale"))

    def translate(self) -> None:
        step, inputs = self.step, self.step.inputs
        until_stale = inputs.days(*self._either("days-before-{}-stale"), default=60)
        until_close = inputs.days(*self._either("days-before-{}-close"), default=7)
        message = inputs.text(self._own("stale-{}-message"))
        is_left_out = step.major is not None and step.major <= 3 and not message
        if is_left_out or max(until_stale, until_close) < 0:
            return
        step.check_scheduled()
        step.check_may_write(self.kind)
        self._check_filters()
        self.result.statuses(self._label)
        required = [label.casefold() for label in inputs.names(*self._either("only-{}-labels"))]
        if until_stale >= 0 and self._label.casefold() not in required:
            self._mark(
                until_stale, "" if inputs.flag(self._own("skip-stale-{}-message")) else message
            )
        unmarks = inputs.flag(*self._either("remove-{}-stale-when-updated"), default=True)
        if unmarks:
            self._unmark()
        if until_close >= 0:
            self._close(until_close, unmarks)
            if step.is_unknown_commit and not message:
                why = "up to version 3, it leaves alone what has no stale message"
                self.result.hold_back(self.result.drafts[-1], f"{step.unknown_version}; {why}")

    def _check_filters(self) -> None:
        for name in ["start-date"] if self.kind == "issue" else ["start-date", "exempt-draft-pr"]:
            if self.step.inputs.text(name) not in ("", "false"):
                raise Unusable(f"no condition stands for `{name}`")

    def _add(
        self, name: str, rule: Yaml, *, is_stale: bool, unless: list[Yaml] | None = None
    ) -> None:
        inputs = self.step.inputs
        needed = inputs.names(*self._either("only-{}-labels"))
        if is_stale:
            needed.append(self._label)
        parts: list[Yaml] = [{"label": exact(label)} for label in dict.fromkeys(needed)]
        if any_of := inputs.names(*self._either("any-of-{}-labels")):
            parts.append({"label": one_or_many([exact(label) for label in any_of])})
        when: Yaml = {"kind": self.kind, "state": "open"}
        when |= {"all": parts} if len(parts) > 1 else next(iter(parts), {})
        if inputs.flag("include-only-assigned"):
            when["assignee"] = "*"
        if self.kind == "issue" and (types := inputs.names("only-issue-types")):
            when["type"] = one_or_many(types)
        then = without_empty(rule.pop("then"))
        head = {"id": self._own(name), "mode": "shadow" if inputs.flag("debug-only") else ""}
        exceptions = one_or_many(self._exemptions(is_stale) + (unless or []))
        whole = head | rule | {"when": when, "unless": exceptions, "then": then}
        self.result.add(self.step.file, f"actions/stale, step `{self.step.name}`", whole)

    def _exemptions(self, is_stale: bool) -> list[Yaml]:
        inputs = self.step.inputs
        labels = [] if is_stale else [self._label]
        labels += inputs.names(self._own("exempt-{}-labels"))
        labels += filter(None, [inputs.text(self._own("exempt-{}-label"))])
        exempt = {"label": [exact(label) for label in labels]}
        for key in ("assignee", "milestone"):
            all_are = inputs.flag(*self._either(f"exempt-all-{{}}-{key}s"))
            exempt[key] = ["*"] if all_are else inputs.names(*self._either(f"exempt-{{}}-{key}s"))
        exempt["type"] = inputs.names("exempt-issue-types") if self.kind == "issue" else []
        return [{key: one_or_many(names)} for key, names in exempt.items() if names]

    def _labels(self, name: str) -> list[str]:
        return [literal(exact(label)) for label in self.step.inputs.names(name)]

    def _mark(self, wait: float, message: str) -> None:
        trigger: Yaml = {"on": {"idle": duration(wait or _AT_ONCE)}}
        if self.step.inputs.flag(*self._either("ignore-{}-updates")):
            trigger = {"on": "open", "after": duration(wait or MINUTE)}
        then = {
            "reply": literal(message),
            "label": literal(self._label),
            "unlabel": self._labels("labels-to-remove-when-stale"),
        }
        self._add("stale-{}", trigger | {"then": then}, is_stale=False)

    def _unmark(self) -> None:
        removed = [literal(self._label), *self._labels("labels-to-remove-when-unstale")]
        added = self._labels("labels-to-add-when-unstale")
        self.result.statuses(*self.step.inputs.names("labels-to-add-when-unstale"))
        self.result.differs(
            "A person's activity takes a stale label off at once. After a bot's, or where no event "
            "tells of it, the label comes off when the thread would have been closed."
        )
        then = {"unlabel": one_or_many(removed), "label": added}
        rule = {"on": "activity", "once": "event", "then": then}
        self._add("active-{}", rule, is_stale=True)

    def _close(self, wait: float, unmarks: bool) -> None:
        step, inputs = self.step, self.step.inputs
        usual = "completed" if step.major is not None and step.major < 6 else "not_planned"
        reason = inputs.text("close-issue-reason", default=usual) if self.kind == "issue" else "yes"
        then = {
            "reply": literal(inputs.text(self._own("close-{}-message"))),
            "label": literal(inputs.text(self._own("close-{}-label"))),
            "close": reason,
        }
        if self.kind == "pull_request" and inputs.flag("delete-branch"):
            self.result.skip(
                step.file, "`delete-branch`", "Followup deletes no branch", "pull_request"
            )
        if label := inputs.text(self._own("close-{}-label")):
            self._take_off_when_reopened(exact(label))
        if not wait:
            on = [{"label": self._label}, {"idle": duration(_AT_ONCE)}]
            self._add("close-stale-{}", {"on": on, "then": then}, is_stale=True)
        elif unmarks:
            self._add(
                "close-stale-{}", {"on": {"idle": duration(wait)}, "then": then}, is_stale=True
            )
        else:  # there, any comment after the label keeps the thread open, and any update delays
            on = [{"label": self._label}, {"idle": duration(wait)}]
            rule = {"on": on, "after": duration(wait), "then": then}
            anyone: Yaml = {"replied": ["reporter", "maintainer", "bystander"]}
            self._add("close-stale-{}", rule, is_stale=True, unless=[anyone])

    def _take_off_when_reopened(self, label: str) -> None:
        self.result.statuses(label)
        rule = {"id": self._own("reopened-{}"), "on": "reopen", "once": "event"}
        rule |= {"mode": "shadow"} if self.step.inputs.flag("debug-only") else {}
        when, then = {"kind": self.kind, "label": label}, {"unlabel": literal(label)}
        source = f"actions/stale, step `{self.step.name}`"
        self.result.add(self.step.file, source, rule | {"when": when, "then": then})
