"""Read what `explain` needs to judge a post as its thread was at the time."""

from dataclasses import dataclass, replace

from bot.cli.remote import reading
from bot.cli.terminal import err
from bot.github.discussions import Discussions
from bot.github.reads import Reads
from bot.github.renamed_labels import with_current_names
from bot.model import Access, Person, Thread
from bot.model.errors import PermanentError
from bot.model.queries import REGULAR_AFTER
from bot.replay.explain import PastThread
from bot.replay.history import History
from bot.replay.regulars import Regulars
from bot.rules import RuleSet

_MOST_ROLES = 30  # lookups


@dataclass(frozen=True, slots=True)
class Address:
    repository: str
    number: int
    is_discussion: bool
    comment_id: int  # 0 for the opening post


async def fetch(address: Address, rules: RuleSet) -> PastThread:
    async with reading(address.repository) as reads:
        history = await _history(reads, address)
        reporter = history.thread.reporter
        writer = next((c.author for c in history.comments if c.id == address.comment_id), reporter)
        regulars = Regulars()
        for person in dict.fromkeys([writer, reporter]):
            if rules.reads_regulars and person.login:
                for earlier in await reads.first_threads_by(person.login, REGULAR_AFTER):
                    regulars.add(Thread(earlier, reporter=person))
        people = [writer, reporter, *(comment.author for comment in history.comments)]
        people += [change.actor for change in history.timeline]
        return PastThread(history, writer, await _roles(reads, people), regulars)


async def _history(reads: Reads, address: Address) -> History:
    number = address.number
    if address.is_discussion:
        discussions = Discussions(reads.api, address.repository)
        discussion, comments = await discussions.get(number), await discussions.comments(number)
        return History.of(discussion.as_rest(), [comment.as_rest() for comment in comments])
    history = History.of(await reads.issue(number), [c async for c in reads.comments(number)])
    changes = [change async for entry in reads.timeline(number) for change in entry.changes()]
    changes.sort(key=lambda change: change.at)
    return replace(history, timeline=with_current_names(changes, history.thread))


async def _roles(reads: Reads, people: list[Person]) -> dict[str, Access]:
    logins = list(dict.fromkeys(each.login for each in people if each.login and not each.bot))
    try:
        return {login: await reads.role(login) for login in logins[:_MOST_ROLES]}
    except PermanentError:
        err.print(
            "GITHUB_TOKEN may not read people's roles, so maintainers are guessed from their "
            "posts. That misses private members; --role gives the role of this post's author."
        )
        return {}
