"""The language model, for the commands that try rules."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from bot.cli import Failure
from bot.cli.configuration import endpoint_in_use, environment
from bot.cli.export_file import progress_bar, with_progress
from bot.cli.terminal import err, plain
from bot.endpoint import Endpoint
from bot.github.session import open_session
from bot.llm.exchange import Client
from bot.model.questions import NO_MODEL, Choice, Picker, Question
from bot.replay.history import History
from bot.replay.replays import Replays
from bot.replay.review import counted
from bot.replay.saved_choices import PATIENCE, SavedChoices
from bot.rules import RuleSet


class _AskedAtOnce(Picker):
    """A replay runs outside any event loop, so each call gets one of its own."""

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint

    async def pick(self, question: Question) -> Choice:
        return asyncio.run(self._ask(question))

    async def _ask(self, question: Question) -> Choice:
        async with open_session(self._endpoint.url) as session:
            return await Client(session, self._endpoint).ask(question, PATIENCE)


def direct_picker() -> Picker:
    return _AskedAtOnce(endpoint) if (endpoint := endpoint_in_use()) else NO_MODEL


def picker_with_answers(
    endpoint: Endpoint, replays: Replays, compared: Sequence[RuleSet], most_calls: int
) -> Picker:
    """Replay the threads until none has a new question. An answer can lead to another."""
    saved = SavedChoices(endpoint, environment().cache)

    def has_new_question(history: History) -> bool:
        before = len(saved.unasked)
        for rules in compared:
            replays.backtest_of(rules).add(history, replays.advisers(history, saved))
        if saved.unasked and saved.calls + len(saved.unasked) > most_calls:
            raise Failure(
                f"This takes more than {most_calls:,} new calls to the language model. "
                "Replay fewer threads with --last N, or allow more with --max-calls N."
            )
        return len(saved.unasked) > before

    histories: Iterable[History] = with_progress(replays.in_order(), "Preparing", replays.count)
    while histories := list(filter(has_new_question, histories)):
        with progress_bar() as progress:
            task = progress.add_task(f"Asking {endpoint.model}", total=len(saved.unasked))
            if progress.disable:
                err.print(
                    plain(f"Asking {endpoint.model} {counted(len(saved.unasked), 'question')}.")
                )
            asyncio.run(_ask_all(saved, endpoint, partial(progress.advance, task)))
    kinds = ", ".join(f"{n:,} {kind}" for kind, n in Counter(saved.outcomes.values()).most_common())
    err.print(f"The language model got {counted(saved.calls, 'new call')}. Answers: {kinds or 0}.")
    for problem, count in Counter(saved.failures.values()).items():
        err.print(plain(f"It gave no answer to {counted(count, 'question')}: {problem}."))
    return saved


async def _ask_all(saved: SavedChoices, endpoint: Endpoint, advance: Callable[[], None]) -> None:
    async with open_session(endpoint.url) as session:
        await saved.ask_all(Client(session, endpoint), advance)
