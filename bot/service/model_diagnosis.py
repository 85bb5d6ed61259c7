"""Whether the language model answers, and whether it can be trusted."""

from contextlib import suppress
from time import monotonic

from bot.endpoint import Endpoint
from bot.github.session import open_session
from bot.llm import patience
from bot.llm.easy_questions import EASY_QUESTIONS
from bot.llm.exchange import CallFailed, Client, Unusable
from bot.replay.review import idle_notice
from bot.replay.saved_choices import PATIENCE
from bot.rules import RuleSet
from bot.service.check_result import CheckResult


async def diagnose_model(endpoint: Endpoint | None, rules: RuleSet) -> CheckResult:
    if not endpoint:
        idle = rules.idle_without_model
        return CheckResult("ok", idle_notice(idle) if idle else "no rule needs a language model")
    name = f"the language model {endpoint.model}"
    try:
        right, slowest = await _examine(endpoint)
    except CallFailed as error:
        fix = "correct the FOLLOWUP_LLM_ variables, or unset them; the other rules work without"
        return CheckResult("FAULT", f"{name} gave no answer: {error}", fix)
    score = f"got {right} of {len(EASY_QUESTIONS)} easy questions right"
    if right < len(EASY_QUESTIONS):
        text = f"{name} {score}, so it is too weak to trust"
        return CheckResult("warning", text, "name a larger model in FOLLOWUP_LLM_MODEL")
    if slowest > patience.AT_LEAST:
        text = f"{name} {score}, but took {slowest:.0f} s for one; events may not wait that long"
        return CheckResult("warning", text, "use a faster model or machine")
    return CheckResult("ok", f"{name} {score}")


async def _examine(endpoint: Endpoint) -> tuple[int, float]:
    """How many it gets right, and the seconds that the slowest took."""
    right, slowest = 0, 0.0
    async with open_session(endpoint.url) as session:
        for question, expected in EASY_QUESTIONS.items():
            began = monotonic()
            with suppress(Unusable):
                right += await Client(session, endpoint).ask(question, PATIENCE) == expected
            slowest = max(slowest, monotonic() - began)
    return right, slowest
