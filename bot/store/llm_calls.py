"""Keep the calls to the language model within their limits, across replicas and restarts."""

from sqlalchemy import Connection, func, select

from bot.model import DAY
from bot.store.counters import locked_row, update_row
from bot.store.schema import llm_calls

PER_PERSON = 20  # calls a day

_EVERYONE = 0


def why_not_now(connection: Connection, account: int, limit: int, now: float) -> str:
    """Blank if this account may cause a call. 0 is nobody in particular."""
    if _calls(connection, _EVERYONE, now) >= limit:
        return f"today's {limit} calls are used up; see FOLLOWUP_LLM_LIMIT"
    if account and _calls(connection, account, now) >= PER_PERSON:
        return f"this person has had today's {PER_PERSON} calls"
    if (connection.scalar(select(func.max(llm_calls.c.paused_until))) or 0) > now:
        return "its endpoint has asked for a pause"
    return ""


def take_call(connection: Connection, account: int, limit: int, now: float) -> str:
    """Count a call, or say why it may not be made."""
    if why := why_not_now(connection, account, limit, now):
        return why
    for each in {_EVERYONE, account}:
        calls = _calls(connection, each, now) + 1
        update_row(connection, llm_calls, _key(each, now), {"calls": calls})
    return ""


def pause(connection: Connection, until: float, now: float) -> None:
    key = _key(_EVERYONE, now)
    if until > locked_row(connection, llm_calls, key)["paused_until"]:
        update_row(connection, llm_calls, key, {"paused_until": until})


def _key(account: int, now: float) -> dict[str, int]:
    return {"day": int(now // DAY), "account": account}


def _calls(connection: Connection, account: int, now: float) -> int:
    return int(locked_row(connection, llm_calls, _key(account, now))["calls"])
