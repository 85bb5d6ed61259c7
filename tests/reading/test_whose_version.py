"""Whose a number is. Where that is in doubt, the fact is unsure, as a rule may close on a value."""

import pytest

from bot.reading.document import Document
from bot.reading.facts import Sheet
from bot.reading.facts.answers import bare_versions
from bot.replay.explain import explain_example
from bot.rules import Example, Trigger, load_rules

RULES = load_rules("""
facts:
  app: {version_of: [glide, glide-*]}
  steps: {section: Steps to reproduce}
rules: []
""")


def read(text, fact="app", on="open"):
    readings = explain_example(RULES, Example(text, Trigger(on))).readings
    found = next((reading.finding for each, reading in readings if each.id == fact), None)
    return "absent" if not found else found.value if found.sure else "unsure"


def code(text, language=""):
    return f"```{language}\n{text}\n```"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (code("version: '2.1'\nvolumes:\n  data:"), "absent"),
        ("My file:\n\nversion: '3'\nservices:\n  db:", "absent"),
        (code('[package]\nname = "mine"\nversion = "0.3.0"', "toml"), "absent"),
        (code('[[package]]\nname = "glide"\nversion = "2.4.1"', "toml"), "2.4.1"),
        (code('{\n  "version": "1.0.0",\n  "scripts": {}\n}'), "absent"),
        (code("version: 1.2\nrules: none"), "unsure"),
        (code("version: 2.4.1\nplatform: linux"), "2.4.1"),
        (code("Version: 2.4.1\nLicense: MIT"), "2.4.1"),
        ("Version 131.0.6778.86 (Official Build)", "absent"),
        ("- Browser Firefox\n- Version 128.0", "unsure"),
        ("- CLI Version: 1.9.0", "unsure"),
        ("- CLI Version: 1.9.0\n- Glide Version: 2.4.1", "2.4.1"),
        ("Glide CLI: 1.9.0\nGlide: 2.4.1", "2.4.1"),
        ("We rolled back to glide 2.2.0.", "unsure"),
        ("I pinned glide 2.2.0 and the crash is gone.", "unsure"),
        ("I downgraded from glide 2.4.1 to 2.2.0.", "2.4.1"),
        (code("A new release of glide is available: 2.4.1 -> 3.0.0\nglide 2.4.1"), "2.4.1"),
        (code("glide 2.4.1\nglide 3.0.0 is available!"), "2.4.1"),
        (code("Update available: glide 2.4.1 -> 3.0.0"), "2.4.1"),
    ],
)
def test_anothers_number_is_not_taken_for_the_projects(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (code("Glide 'Red Robin' v2.4.1 starting"), "unsure"),
        (code("12:00:01 [INFO] Version: 2.4.1"), "unsure"),
        ("I took glide_windows_amd64_2.4.1.zip", "2.4.1"),
        ("From https://example.com/files/glide-2.4.1.tar.gz", "2.4.1"),
        (code("GIT_REPOSITORY https://example.com/acme/glide.git\n  GIT_TAG v2.4.1"), "2.4.1"),
        (code('source = "acme/glide"\nversion = "2.4.1"'), "2.4.1"),
        (code("gem 'glide', '~> 2.4.1'"), "2.4.1"),
        (code('"org.acme" %% "glide" % "2.4.1"'), "2.4.1"),
        (code("require example.com/acme/glide/v2 v2.4.1"), "2.4.1"),
        (code("other attached packages:\n[1] glide_2.4.1 dplyr_1.1.4"), "2.4.1"),
        (code(">>> metadata.version('glide')\n'2.4.1'"), "2.4.1"),
        (code("glide   2.4.1   py311h0a1b2c3_0   conda-forge"), "2.4.1"),
        (code("Version .......... 2.4.1"), "2.4.1"),
        ("Tengo instalada la versión 2.4.1 y no abre.", "2.4.1"),
        ("Actualicé glide de la 2.3.0 a la 2.4.1 y falla.", "2.4.1"),
        ("Funcionava com o glide 2.3.0, mas na versão 2.4.1 trava.", "2.4.1"),
        ("Ich nutze Version 2.4.1 und es stürzt ab.", "2.4.1"),
        ("Bis Glide 2.3.0 lief alles, seit 2.4.1 nicht.", "2.4.1"),
    ],
)
def test_the_projects_own_is_not_asked_for(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "fact", "expected"),
    [
        ("Sistema operativo: [p. ej. Windows 11]", "os", "absent"),
        ("Betriebssystem: z.B. Ubuntu", "os", "absent"),
        ("OS: <your system>", "os", "absent"),
        ("OS: <Windows>", "os", "Windows"),
        ("Version: <glide-version>", "app", "absent"),
        ("[note]: <> (Say if it is macOS)\n\nIt fails.", "os", "absent"),
        ("## Steps to reproduce\n\n### Before\n\n### After\n", "steps", "absent"),
        ("Mozilla/5.0 (iPhone; CPU iPhone OS 17_1 like Mac OS X)", "os", "iOS"),
        ("Noch immer.\n\nVon meinem Samsung Android gesendet", "os", "absent"),
        ("Toujours.\n\nEnvoyé depuis mon iPhone", "os", "absent"),
        (code("[GCC 4.8.4] on linux2"), "os", "Linux"),
    ],
)
def test_a_templates_or_a_programs_words_are_no_answer(text, fact, expected):
    assert read(text, fact, "comment") == expected


@pytest.mark.parametrize(
    ("reply", "versions"),
    [
        ("The dialog reads 2.4.1, thanks", ["2.4.1"]),
        ("1.2 on Ubuntu 22.04", ["1.2"]),
        ("@followup v2.4.1 I believe", ["2.4.1"]),
        ("Sorry, forgot that: `2.4.1`", ["2.4.1"]),
        ("Es la 2.4.1", ["2.4.1"]),
        ("I have Python 3.12.1", []),
        ("lodash 4.17.21 is installed", []),
        ("It is 2.1.0 of the plugin", []),
        ("I will upgrade to 2.5.0 tomorrow", []),
        ("Should I install 2.5.0?", []),
        ("It hangs for 1.5 seconds", []),
        ("It happens at playback speed 1.5", []),
        ("Only with display scaling 1.25", []),
        ("It says 2.4.1 here and shows 2.2.0 there", []),
    ],
)
def test_the_one_version_in_a_reply_is_its_answer(reply, versions):
    assert bare_versions(Sheet(Document(reply))) == versions


@pytest.mark.parametrize(
    ("text", "fact", "expected"),
    [
        (code('services:\n  a:\n    image: acme/glide:2.4.1\nversion: "3.8"'), "app", "2.4.1"),
        (code("name: my_app\nversion: 1.0.0+1"), "app", "absent"),
        (code("glide 2.4.1\nRun npm i -g glide@2.5.0 to update"), "app", "2.4.1"),
        (code("glide 2.4.1\nTo update, run: pip install glide==2.5.0"), "app", "2.4.1"),
        ("No he probado la versión 2.5.0.", "app", "absent"),
        ("Ainda não testei a versão 2.5.0.", "app", "absent"),
        ("Ich habe Version 2.5.0 noch nicht getestet.", "app", "absent"),
        ("The docs for glide 3.0 name this option", "app", "absent"),
        ("Falla en Linux. En Windows no lo he probado.", "os", "Linux"),
        ("Fehler unter Linux. Unter Windows habe ich es nicht getestet.", "os", "Linux"),
        ("Falha no Linux. No Windows funciona.", "os", "Linux"),
        ("En Windows no funciona.", "os", "Windows"),
        ("OS: [Windows/macOS/Linux]", "os", "absent"),
        ("Still broken.\n\nKim\nSenior Linux Administrator, Acme", "os", "absent"),
        ("Platform: x86_64-pc-linux-gnu\nRunning under: Ubuntu 22.04.3", "os", "Ubuntu 22.04.3"),
    ],
)
def test_what_is_only_offered_named_or_untried_is_not_in_use(text, fact, expected):
    assert read(text, fact) == expected
