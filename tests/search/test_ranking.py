"""What the index finds, and in which order."""

import sqlite3
from contextlib import suppress

import pytest

from bot.model import DAY
from bot.model.hits import DocsRoot, Search
from bot.search.docs_search import similar_sections
from bot.search.index import Answer, IndexedThread
from bot.search.index_file import IndexLost, opened
from bot.search.thread_search import similar_threads

URL = "https://github.com/acme/net"
SITE = (DocsRoot("docs", "https://net.example/{{ page }}/#{{ anchor }}"),)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "index.db"


@pytest.fixture
def index(path):
    with opened(path) as index:
        index.set_note("url", URL)
        yield index


def add(index, title, body="", *answers):
    number = index.count("threads") + 1
    index.put_thread(IndexedThread(number, title, body, number * DAY))
    for position, text in enumerate(answers):
        index.put_answer(Answer(100 * number + position, number, text))
    return number


def found(index, title, body="", number=999):
    return [hit.number for hit in similar_threads(index, Search(title, body, number, number * DAY))]


def sections(index, title, docs=()):
    return similar_sections(index, Search(title, "", 999, 999 * DAY, docs))


@pytest.mark.parametrize(
    ("written", "searched"),
    [
        ("Installing fails behind proxies", "install proxy"),
        ("训练时显存不足", "显存"),
        ("インストールできません", "インストール"),
        ("메모리가 부족합니다", "메모리"),
        ("Échec de la sélection", "echec"),
        ("Echec", "E\u0301CHEC"),
        ("Ошибка установки", "ошибка"),
        ("ＧＰＵ fails", "gpu"),
        ("NEAR and OR", 'NEAR( "OR" * : ^ - title:x'),
    ],
)
def test_a_thread_is_found_by_its_words_in_any_script_and_form(index, written, searched):
    add(index, "Something else")
    number = add(index, written)
    assert found(index, searched) == [number]


@pytest.mark.parametrize("title", ["", "?!", "Zebra", "Why is it so?"])
def test_without_a_shared_word_that_means_something_there_is_no_hit(index, title):
    add(index, "Why is it so slow?", "It is slow.")
    assert found(index, title) == []


def test_a_title_counts_more_than_a_body_and_a_template_counts_for_nothing(index):
    in_title = add(index, "Proxy ignored", "Nothing more.")
    in_body = add(index, "It is ignored", "I use a proxy.")
    add(index, "Other", "### Do you use a proxy?\n\n- [x] no proxy\n<!-- proxy -->")
    assert found(index, "proxy") == [in_title, in_body]


def test_an_answer_is_searched_but_not_its_commands_and_quotes(index):
    answered = add(index, "It hangs", "", "That is the firewall.")
    add(index, "It crashes", "", "/similar firewall", "> firewall\n\nNo.")
    assert found(index, "firewall") == [answered]


@pytest.mark.parametrize(
    ("answer", "teaches"),
    [
        ("See #1.", True),
        ("/duplicate #1", True),
        (f"Tracked in {URL}/issues/1#issuecomment-5", True),
        ("Acme/Net#1", True),
        ("other/net#1", False),
        (f"{URL}work/issues/1", False),
        ("> See #1\n\nNo.", False),
        ("```\n#1 0x0 in main\n```", False),
        ("https:// is no address", False),
    ],
)
def test_a_maintainers_link_leads_alike_threads_to_its_target(index, answer, teaches):
    target = add(index, "Support system certificates")
    add(index, "Handshake fails at work", "", answer)
    assert (target in found(index, "handshake fails")) == teaches


def test_a_catch_all_thread_does_not_top_a_list_that_it_has_no_words_for(index):
    catch_all = add(index, "Before posting")
    for topic in ("proxy", "cache", "lockfile") * 20:
        add(index, f"Trouble with the {topic}", "", "Please read #1.")
    hits = found(index, "proxy")
    assert (hits[0] != catch_all, catch_all in hits, len(hits)) == (True, True, 10)


def test_a_thread_finds_neither_itself_nor_later_ones(index):
    add(index, "Proxy", "", "Continued in #3")
    for _ in range(2):
        add(index, "Proxy")
    assert found(index, "proxy", number=2) == [1]


def test_an_edit_replaces_a_threads_words_and_an_answers_links(index):
    add(index, "Target")
    add(index, "Proxy", "", "See #1")
    index.put_thread(IndexedThread(2, "Firewall", "", 2 * DAY))
    index.put_answer(Answer(200, 2, "Never mind"))
    assert (found(index, "proxy"), found(index, "firewall")) == ([], [2])


def test_what_is_erased_leaves_no_word_in_the_file(path):
    with opened(path) as index:
        add(index, "Leaked hunter2", "swordfish", "xyzzy")
        add(index, "Stays", "", "plugh")
    with opened(path) as index:
        index.erase([1], comments=[200])
    content = path.read_bytes()
    assert [w for w in (b"hunter2", b"swordfish", b"xyzz", b"plugh") if w in content] == []
    assert b"Stays" in content


@pytest.mark.parametrize("damage", ["PRAGMA user_version = 999", "DROP TABLE words", "bytes"])
def test_a_file_that_cannot_be_used_starts_anew(path, damage):
    with opened(path) as index:
        add(index, "Proxy")
    if damage == "bytes":
        path.write_bytes(b"not a database" * 100)
    else:
        (connection := sqlite3.connect(path)).execute(damage)
        connection.close()
    with suppress(IndexLost), opened(path) as index:
        found(index, "proxy")
    with opened(path) as index:
        assert found(index, "proxy") == []


GUIDE = b"# Caching\n\nHello.\n\n## Size limits\n\nSet the quota.\n\n## Pruning\n\nIt is weekly.\n"


def test_a_section_is_found_by_its_text_and_links_to_its_heading(index):
    index.put_file("docs/cache.md", "", GUIDE)
    [on_github], [on_site] = sections(index, "quota"), sections(index, "quota", SITE)
    assert (on_github.name, on_github.title) == ("docs/cache.md#size-limits", "Size limits")
    assert on_github.url == f"{URL}/blob/HEAD/docs/cache.md#size-limits"
    assert on_site.url == "https://net.example/cache/#size-limits"


@pytest.mark.parametrize(
    "link",
    [
        "https://net.example/cache/#pruning",
        "[here](https://net.example/en/v2/cache.html?x=1#pruning)",
        "https://net.example/former-name/#pruning.",
        f"{URL}/blob/main/docs/cache.md#pruning",
    ],
)
def test_a_maintainers_link_leads_alike_threads_to_that_section(index, link):
    index.put_file("docs/cache.md", "", GUIDE)
    add(index, "Disk is full", "", f"See {link}")
    assert [hit.title for hit in sections(index, "disk full", SITE)] == ["Pruning"]
