"""Compare a pointer with what the maintainers linked in its thread."""

from bot.model.hits import Hit
from bot.replay.history import History
from bot.search.references import plain_address, references_in


def maintainers_linked(history: History, hit: Hit) -> tuple[bool, bool]:
    """Whether they linked anything earlier or any page, and whether they linked this hit."""
    answers = (c.body for c in history.comments if c.author.login in history.maintainers)
    given = [references_in(text, history.repository_url) for text in answers]
    threads = {n for each in given for n in each.threads if n < history.thread.number}
    pages = {_page_and_anchor(address) for each in given for address in each.addresses}
    page, anchor = _page_and_anchor(plain_address(hit.url))
    is_same = hit.number in threads if hit.number else bool({(page, anchor), (page, "")} & pages)
    return bool(threads or pages), is_same


def _page_and_anchor(address: str) -> tuple[str, str]:
    """In a link to a file on GitHub, the branch does not count."""
    page, _, anchor = address.partition("#")
    repository, is_file, rest = page.partition("/blob/")
    return f"{repository}/{rest.partition('/')[2]}" if is_file else page.rstrip("/"), anchor
