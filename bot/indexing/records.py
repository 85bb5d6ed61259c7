"""Put what GitHub lists into an index."""

from collections import Counter
from collections.abc import Iterable, Mapping

from bot.github import wire
from bot.github.graphql_wire import Discussion
from bot.github.listings import ListedComment
from bot.search.index import ANSWERS_INDEXED, Answer, Index, IndexedThread
from bot.search.references import references_in

_ROLES_PER_PAGE = 2


def put_issues(index: Index, issues: Iterable[wire.Issue]) -> None:
    for issue in issues:
        thread = issue.thread()
        if url := wire.repository_url(thread.url):
            index.set_note("url", url)
        if thread.kind != "pull_request":
            closed = wire.seconds(issue.closed_at) if thread.state == "closed" else None
            by_maintainer = wire.looks_like_maintainer(issue.author_association)
            post = thread.number, thread.title, thread.body, thread.created
            is_discussion = thread.kind == "discussion"
            index.put_thread(
                IndexedThread(*post, closed, issue.comments, by_maintainer, is_discussion)
            )


def put_comments(index: Index, comments: Iterable[ListedComment]) -> None:
    """Only maintainers teach it anything. The App's own replies are a bot's."""
    known = index.known_people()
    for comment in filter(_is_by_person_in_issue, comments):
        if is_by_maintainer(comment, known):
            index.put_answer(Answer(comment.id, comment.issue_number, wire.text(comment.body)))


def put_discussions(index: Index, discussions: Iterable[Discussion]) -> None:
    """Their comments' ids are stored as negative, as an issue's comment may have the same one."""
    known = index.known_people()
    for discussion in discussions:
        put_issues(index, [discussion.as_rest()])
        answers = [
            Answer(-comment.id, discussion.number, wire.text(comment.body))
            for comment in answers_in(discussion, known)
        ]
        index.replace_answers(discussion.number, answers)


def answers_in(discussion: Discussion, known: Mapping[str, bool]) -> list[wire.Comment]:
    """Maintainers' first comments, and last the accepted answer, whichever person wrote that."""
    accepted = [discussion.answer.as_rest()] if discussion.answer else []
    accepted = [comment for comment in accepted if not wire.person(comment.user).bot]
    comments = (each.as_rest() for each in discussion.comments.items if not each.deleted_at)
    others = [c for c in comments if is_by_maintainer(c, known) and c not in accepted]
    return others[: ANSWERS_INDEXED - 1] + accepted


def is_by_maintainer(comment: wire.Comment, known: Mapping[str, bool]) -> bool:
    author = wire.person(comment.user)
    is_member = wire.looks_like_maintainer(comment.author_association)
    return not author.bot and (is_member or known.get(author.login, False))


def possible_maintainers(index: Index, comments: Iterable[ListedComment]) -> list[str]:
    """Whose role is worth a request. An organisation's private members look like anyone else.

    The likeliest have contributed, and give links.
    """
    known, links, contributors = index.known_people(), Counter[str](), set()
    for comment in filter(_is_by_person_in_issue, comments):
        login = wire.person(comment.user).login
        if login in known or wire.looks_like_maintainer(comment.author_association):
            continue
        if comment.author_association == "CONTRIBUTOR":
            contributors.add(login)
        found = references_in(wire.text(comment.body), index.repository_url)
        if found.threads or found.addresses:
            links[login] += 1
    likeliest = sorted(
        contributors | links.keys(),
        key=lambda login: (login not in contributors, -links[login], login),
    )
    return likeliest[:_ROLES_PER_PAGE]


def _is_by_person_in_issue(comment: ListedComment) -> bool:
    author = wire.person(comment.user)
    return bool(comment.issue_number and author.login) and not author.bot
