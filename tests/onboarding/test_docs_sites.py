"""`init --from` fills in `docs`."""

import pytest

from bot.cli.configuration import DATA
from bot.model.hits import DocsRoot
from bot.onboarding.fitting import fit
from bot.rules import load_rules

FORM = "name: Bug\nbody: [{type: input, attributes: {label: Version}}]"
DOCUSAURUS = """
const config = {
  // url: 'https://old.example',
  url: 'https://net.example', baseUrl: "/net/",
  presets: [['classic', { docs: { %s }, blog: { path: 'news', routeBasePath: 'news' } }]],
};
"""


def fitted(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    text, notes = fit(root, (DATA / "starter.yaml").read_text())
    return load_rules(text), notes


@pytest.mark.parametrize(
    ("config", "text", "path", "url"),
    [
        (
            "mkdocs.yml",
            "site_url: https://net.example/v1/\nx: !!python/name:a.b",
            "docs",
            "v1/{{ page }}/",
        ),
        (
            "mkdocs.yaml",
            "site_url: https://net.example\ndocs_dir: ./manual/\nuse_directory_urls: false",
            "manual",
            "{{ page }}.html",
        ),
        (
            "docs/source/conf.py",
            "html_baseurl = 'https://net.example/en/'",
            "docs/source",
            "en/{{ page }}.html",
        ),
        ("website/docusaurus.config.js", DOCUSAURUS % "", "website/docs", "net/docs/{{ page }}"),
        (
            "website/docusaurus.config.ts",
            DOCUSAURUS % "path: '../docs', routeBasePath: '/'",
            "docs",
            "net/{{ page }}",
        ),
    ],
)
def test_a_sites_config_tells_the_folder_and_the_address(tmp_path, config, text, path, url):
    rules, _ = fitted(tmp_path, {config: text, f"{path}/a.md": "", "README.md": ""})
    published = DocsRoot(path, f"https://net.example/{url}#{{{{ anchor }}}}")
    assert rules.docs == (published, DocsRoot("README.md"))


@pytest.mark.parametrize(
    ("config", "text"),
    [
        ("doc/conf.py", "x = 1"),
        ("doc/conf.py", 'html_baseurl = "https://net.example/en/" + version'),
        ("mkdocs.yml", "a: ["),
        ("docusaurus.config.js", "{url: 'https://net.example', baseUrl: env.BASE || '/net/'}"),
    ],
)
def test_where_it_tells_no_address_the_links_go_to_github(tmp_path, config, text):
    rules, notes = fitted(tmp_path, {config: text, "doc/a.rst": "", "CHANGELOG.md": ""})
    assert rules.docs == (DocsRoot("doc"),)
    assert any(note.startswith(config) for note in notes.unused)


def test_rules_that_are_fitted_to_forms_get_the_docs_and_the_command(tmp_path):
    rules, _ = fitted(tmp_path, {".github/ISSUE_TEMPLATE/bug.yml": FORM, "FAQ.md": ""})
    assert rules.docs == (DocsRoot("FAQ.md"),)
    assert [rule.id for rule in rules.searching_rules(has_model=False)] == ["similar-command"]


@pytest.mark.parametrize(
    ("page", "text", "is_by_path"),
    [
        ("intro.md", "---\nid: intro\n---\n", True),
        ("intro.md", "---\nslug: /hello\n---\n", False),
        ("01-guide/a.md", "", False),
        ("api/api.md", "", False),
    ],
)
def test_docusaurus_pages_get_a_url_only_if_all_follow_their_paths(
    tmp_path, page, text, is_by_path
):
    config = "const link = {a: {url: 'https://chat.example'}};" + DOCUSAURUS % ""
    rules, _ = fitted(tmp_path, {"docusaurus.config.js": config, f"docs/{page}": text})
    assert rules.docs[0].url.startswith("https://net.example/net/docs/") == is_by_path
