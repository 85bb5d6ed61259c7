"""Combine conditions, each of which is true, false or not known yet."""

from functools import partial

from bot.rules.conditions import Condition
from bot.rules.verdicts import EventView, NoAnswer, NotFetched, Unknown, Verdict


class All(Condition):
    def __init__(self, parts: list[Condition], *, is_negated: bool = False) -> None:
        self._parts = sorted(parts, key=lambda part: part.cost)
        self._must_hold = not is_negated
        self.gate = min((p.gate for p in parts if p.gate is not None), key=len, default=None)
        self.has_command = any(part.has_command for part in parts)
        self.outcomes_without_model = _outcomes_without_model(False, parts)

    def times_passed(self, key: str) -> set[int]:
        totals = {0}
        for part in self._parts:
            more = part.times_passed(key)
            totals = {min(total + times, 2) for total in totals for times in more}
        return totals

    def check(self, view: EventView) -> Verdict:
        verdicts = _check_until(False, self._parts, view, needs_all=self._must_hold)
        if verdicts and not verdicts[-1].holds:
            return verdicts[-1]
        return Verdict(
            True,
            "; ".join(verdict.why for verdict in verdicts if verdict.why),
            tuple(hit for verdict in verdicts for hit in verdict.hits),
            tuple(argument for verdict in verdicts for argument in verdict.args),
            any(verdict.is_command for verdict in verdicts),
            picks=tuple(pick for verdict in verdicts for pick in verdict.picks),
        )


class AnyOf(Condition):
    cost = 1

    def __init__(self, parts: list[Condition], place: str, *, is_negated: bool = False) -> None:
        self._place = place
        self._must_fail = is_negated
        self.outcomes_without_model = _outcomes_without_model(True, parts)
        self._commands = [part for part in parts if part.has_command]
        self._others = [part for part in parts if not part.has_command]
        self.has_command = bool(self._commands)
        if all(part.gate is not None for part in parts):
            self.gate = frozenset(pattern for part in parts for pattern in part.gate or ())

    def times_passed(self, key: str) -> set[int]:
        return {n for part in self._commands + self._others for n in part.times_passed(key)}

    def check(self, view: EventView) -> Verdict:
        """Commands come first: a text that holds one is a command, whatever else it matches."""
        verdicts: list[Verdict] = []
        for parts in (self._commands, self._others):
            verdicts += _check_until(True, parts, view, needs_all=self._must_fail)
            if verdicts and verdicts[-1].holds:
                return verdicts[-1]
        not_found = tuple(pattern for verdict in verdicts for pattern in verdict.not_found)
        why = ", and ".join(verdict.why for verdict in verdicts)
        if len(verdicts) > 2:
            why = f"none of {len(verdicts)} alternatives holds ({self._place})"
        return Verdict(False, why, not_found=not_found)


class Unless(Condition):
    cost = 3

    def __init__(self, exception: Condition) -> None:
        self._exception = exception
        self.outcomes_without_model = frozenset(not o for o in exception.outcomes_without_model)

    def check(self, view: EventView) -> Verdict:
        verdict = self._exception.check(view)
        if not verdict.holds:
            return Verdict(True, "")
        why = f"an exception under `unless` applies: {verdict.why or 'none of its own does'}"
        return Verdict(False, why, verdict.hits, is_exception=True)


def _outcomes_without_model(decisive: bool, parts: list[Condition]) -> frozenset[bool]:
    """One part is enough for the decisive value. The other takes them all."""
    possible = {
        decisive: any(decisive in part.outcomes_without_model for part in parts),
        not decisive: all((not decisive) in part.outcomes_without_model for part in parts),
    }
    return frozenset(outcome for outcome in possible if possible[outcome])


def _check_until(
    decisive: bool, parts: list[Condition], view: EventView, *, needs_all: bool
) -> list[Verdict]:
    """Check the parts until one gives the decisive value.

    A part that is unknown matters only if no other decides. So a rule that cannot fire anyway
    costs no lookup. With `needs_all`, the rule gains only if every part gives the other value.
    """
    verdicts: list[Verdict] = []
    unknown: Unknown | None = None
    for part in parts:
        try:
            verdicts.append(part.check(view))
        except Unknown as error:
            unknown = min(unknown or error, error, key=partial(_urgency, needs_all=needs_all))
            continue
        if verdicts[-1].holds == decisive:
            return verdicts
    if unknown:
        raise unknown
    return verdicts


def _urgency(unknown: Unknown, *, needs_all: bool) -> int:
    """Which unknown to settle first: the cheapest lookup, as the others may then not be needed.

    Where all parts are needed and one has no answer, no costly lookup can make the rule fire.
    """
    if isinstance(unknown, NotFetched):
        return 3 if unknown.query.is_for_model else 2 if unknown.query.is_costly else 0
    if isinstance(unknown, NoAnswer):
        return 1 if needs_all else 4
    return 5
