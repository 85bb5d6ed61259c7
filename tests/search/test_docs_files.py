"""Which files are docs, how they are cut into sections, and their addresses."""

import pytest

from bot.model.hits import DocsRoot
from bot.search.docs_site import Site
from bot.search.headings import sections_of


@pytest.mark.parametrize(
    ("path", "text", "headings"),
    [
        ("a.md", "# Use `uv`, *now*!\n", [("Use uv, now!", "use-uv-now")]),
        ("a.md", "Title\r\n===\r\n\r\n```sh\r\n# a comment\r\n```\r\n", [("Title", "title")]),
        ("a.md", "## Notes\n## Notes\n", [("Notes", "notes"), ("Notes", "notes-1")]),
        ("a.md", "## Limits {#cache-limits}\n", [("Limits", "cache-limits")]),
        ("a.md", '<h3 name="why">\nWhy &amp; how?\n</h3>\n', [("Why & how?", "why")]),
        ("a.mdx", "---\ntitle: 'Setup'\n---\nFirst.\n", [("Setup", "")]),
        ("a.md", "## 安装 指南\n", [("安装 指南", "安装-指南")]),
        (
            "a.rst",
            "=====\nUsage\n=====\n\n2. The ``x_y``\n--------------\n",
            [("Usage", "usage"), ("2. The x_y", "the-x-y")],
        ),
        ("a.md", "", []),
    ],
)
def test_each_heading_starts_a_section_with_its_anchor(path, text, headings):
    assert [(each.heading, each.anchor) for each in sections_of(path, text)] == headings


def test_by_default_the_readme_and_a_docs_folder_are_the_docs():
    wanted = ["README.md", "readme.rst", "docs/a/b.md", "doc/c.rst"]
    others = ["CHANGELOG.md", "docs/logo.png", "src/docs/a.md", "docsify/a.md"]
    assert list(filter(Site(()).includes, wanted + others)) == wanted


@pytest.mark.parametrize(
    ("root", "url", "path", "anchor", "expected"),
    [
        ("docs", "{{ page }}/#{{ anchor }}", "docs/a/b.md", "c", "a/b/#c"),
        ("docs", "{{ page }}/#{{ anchor }}", "docs/a/index.md", "", "a/"),
        ("docs", "{{page}}/#{{anchor}}", "docs/index.md", "c", "#c"),
        ("docs", "{{ page }}.html#{{ anchor }}", "docs/index.rst", "c", "index.html#c"),
        ("docs", "{{ page }}.html#{{ anchor }}", "docs/a/index.rst", "c", "a/index.html#c"),
        ("docs", "{{ page }}", "docs/a (b).md", "c", "a%20%28b%29"),
        ("FAQ.md", "{{ page }}#{{ anchor }}", "FAQ.md", "c", "FAQ#c"),
    ],
)
def test_a_sections_address(root, url, path, anchor, expected):
    site = Site([DocsRoot(root, f"https://net.example/{url}")])
    assert site.url(path, anchor) == f"https://net.example/{expected}"
