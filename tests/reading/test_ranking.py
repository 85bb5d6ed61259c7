"""Given, unsure or absent; and which of several values counts."""

import pytest

from tests.trying import rule, tried

TOP = """
facts:
  app: {version_of: [glide, glidectl]}
  ruby: {version_of: ruby}
"""


def read(text, top=TOP, fact="app"):
    """The value, "unsure" or "absent"."""
    explained = tried(rule(top=top), text, "open").as_json()
    return explained["facts"].get(fact, "unsure" if fact in explained["unsure"] else "absent")


def fits(text, wanted, fact="app", top=TOP):
    when = f"{{fact: {{{fact}: '{wanted}'}}}}"
    return bool(tried(rule(when, top=top), text, "open").plan.fired)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("### App version\n\n2.7.1", "2.7.1"),
        ("### Version or commit\n\n9be41c0d", "9be41c0d"),
        ("**Version Used**:\n\n17.4", "17.4"),
        ("### Which release are you running?\n\nv5", "5"),
        ("### Output of `glide -v`\n\n```\n3.0.2\n```", "3.0.2"),
        ("```\n$ glidectl version\nClient Version: v1.9.4\nPlugin API Version: v7.1\n```", "1.9.4"),
        (
            "```\nTools:\n  glide:\n    installed: 4.4.0\n  other:\n    installed: 9.9.9\n```",
            "4.4.0",
        ),
        ("[✓] Glide (Channel stable, 6.1.3, on Linux)", "6.1.3"),
        ("It fails with Glide 12 on my laptop.", "12"),
        ("### Version\n\nInsiders", "insiders"),
        ("- Version: online", "online"),
        ("Using a glide snapshot from today", "snapshot"),
        ("image: acme/glide:20250311", "20250311"),
        ("Glide build 48211 hangs", "48211"),
        ("I installed `glide@main`", "main"),
        ('```\n"glide": "^8.2.0"\n```', "8.2.0"),
        ("```\n<artifactId>glide</artifactId>\n<version>1.4.2</version>\n```", "1.4.2"),
        ("### 软件版本\n\n1.8.0", "1.8.0"),
        ("### アプリのバージョン\n\n1.8.0", "1.8.0"),
        ("Версия приложения: 1.8.0", "1.8.0"),
        ("Broken since 4.18, I am on 4.23.", "4.23"),
        ("glide 2.0 works, glide 2.2 crashes", "2.2"),
        ("### Last working version\n\n1.1.0\n\n### Version\n\n1.4.0", "1.4.0"),
        ("### Python and Glide versions\n\n3.12.1 (main, Jan 1) [GCC 13.2.0]\n1.26.4", "1.26.4"),
        ("Worked in glide 2.1, broken in 2.4.", "2.4"),
        ("I upgraded my app from Glide 3.2 to Glide 5.1", "5.1"),
        ("Glide 4.2: works\nGlide 5.0: fails", "5.0"),
        ("Glide 4.1 (sorry, I meant 5.1)", "5.1"),
        ("从glide2.4升级到2.6.1之后报错", "2.6.1"),
        ("## Versions\n\nnumpy              : 1.26.0\nglide              : 0.25.1", "0.25.1"),
        ("```\ncom.acme:glide_2.12:4.1.0\n```", "4.1.0"),
        ("Glide Python version: 4.8", "4.8"),
        ("Glide commit hash:\n(Paste the output here.)\n9cf918cbcff3", "9cf918cbcff3"),
        ("glide-core 0.1.7 with glide 0.2.3", "0.2.3"),
    ],
)
def test_a_version_is_given(text, value):
    assert read(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "### Version\n\nwhatever the store installs",
        "I have the latest version.",
        "It worked in glide 2.1.",
        "It happens on stable and beta.",
        "The log and the version are here: https://example.com/log",
        "```\ncommit 0b9edc77c57c\nAuthor: someone\n```",
        "- Browser: Chrome\n- Version: 120.0",
        "### Last known good version\n\n2.1.0",
        "### Glider Pro version\n\n2.1.0",
        "The build stopped, 2.1.4 if that matters.",
    ],
)
def test_an_answer_without_a_certain_value_is_unsure_and_neither_missing_nor_in_range(text):
    assert read(text) == "unsure"
    assert not tried(rule("{missing: app}", top=TOP), text, "open").plan.fired
    assert not fits(text, ">=0")


@pytest.mark.parametrize(
    "text",
    [
        "```\nName: requests\nVersion: 2.31.0\n```",
        "Name: requests\nVersion: 2.31.0",
        "```\nServer: Podman Engine\n Version: 4.9.3\n```",
        "```\n$ terraform version\nVersion: 1.7.0\n```",
        "### Browser version\n\n126.0.1\n\n### Node.js version\n\n20.1.0",
        "### Glide version\n\n_No response_\n\n### Game version\n\n1.20.1",
        "I use glide-native 0.72.4 and super-glide 1.0.2",
        "I updated pandas to 2.2.1",
        "I downgraded the dill version from 0.3.6 to 0.2.8",
        "glide>=2.10.0",
        "Will this be fixed in glide 3.0?",
        "- [x] I have checked that this happens on the latest version of glide.",
        "Version:\nDescription follows",
        "```\n# set this if you use glide 1.2\nFLAG = 0\n```",
        "glide 2 workers died",
        '```\n"@types/glide": "17.0.2"\n```',
        "With lazy.glide 10.20.3",
        "Extension: Lens\nVersion: 0.15.2",
        '```\n[package]\nname = "my_game"\nversion = "0.1.0"\n```',
        "Output of `kubectl version`:\n\nClient Version: v1.29.0",
        "I followed a Glide 3.2 tutorial",
    ],
)
def test_a_version_is_absent(text):
    assert read(text) == "absent"


@pytest.mark.parametrize(
    ("text", "is_old"),
    [
        ("### Version\n\n1.2.0", True),
        ("### Version\n\n1.2.0 (a1b2c3d4)", True),
        ("### Version\n\n1.2.0, 1.9.1", True),
        ("### Version\n\n1.2.0 and 2.1.0", False),
        ("### Version\n\n1.2.0\n\n### Details\n\nIt also happens with 2.1.", False),
        ("glide 1.2 crashes, and it is the same on master", False),
        ("Broken since glide 1.2", False),
        ("Affects glide 1.2 through 2.5.", False),
        ("Reproduced on glide 1.2 and main.", False),
        ("I was on glide 1.2. After updating to latest it crashes.", False),
        ("glide 1.2 or later crashes", False),
        ("I went from glide 2.4 to 1.2", False),
    ],
)
def test_a_range_must_hold_for_every_version_in_use(text, is_old):
    assert fits(text, "<2") == is_old


@pytest.mark.parametrize(
    ("text", "fact", "value"),
    [
        ("Rails on Ruby 3 fails", "ruby", "3"),
        ("### Python and Glide versions\n\n1.26.4\n3.12.1", "python", "3.12.1"),
        ("go version devel +4c1d9ab Tue Mar 3 21:32:46 2026 +0000 linux/amd64", "go", "unsure"),
        ("```\n/site-packages/thing-1.0-py3.5.egg/x.py\n```", "python", "3.5"),
        ("```\npython397ab:30100002\npy27xk1:30100009\n```", "python", "absent"),
        ("```\n# whether use CuDNN R4 library\nUSE_CUDNN = 0\n```", "cudnn", "absent"),
        ("```\ntarget: armv7-unknown-linux-gnueabihf\n```", "os", "Linux"),
        ("```\nbuilt for windows/arm64\n```", "os", "Windows"),
        ("It happens on Linux and not Windows", "os", "Linux"),
        ("Works on macOS, fails on Fedora 41", "os", "Fedora 41"),
        ("I ran it in Google Colab.", "os", "Colab"),
        ("在安卓上崩溃", "os", "Android"),
        ("### Операционная система\n\nAstra", "os", "Astra"),
        ("OS:\nAny help is welcome", "os", "absent"),
        ("OS:\nUbuntu 24.04", "os", "Ubuntu 24.04"),
        ("- [x] If on Linux, I have installed the libraries", "os", "absent"),
        ("- Platform (macOS or Windows, or both?): FILL ME IN", "os", "absent"),
        ("操作系统（例如 Windows 10）：", "os", "absent"),
    ],
)
def test_other_facts(text, fact, value):
    assert read(text, fact=fact) == value


@pytest.mark.parametrize(
    ("text", "systems"),
    [
        ("### Platforms\n\nWindows, Ubuntu", {"windows", "linux"}),
        ("### OS\n\n- [x] macOS\n- [ ] Windows\n- [x] Linux", {"macos", "linux"}),
        ("It hangs on Windows and on macOS, but not on Linux", {"windows", "macos"}),
        ("OS: Debian\n\nA friend has Windows.", {"linux"}),
    ],
)
def test_every_system_in_use_fits(text, systems):
    assert {name for name in ("linux", "macos", "windows") if fits(text, name, "os")} == systems


@pytest.mark.parametrize(("wanted", "fit"), [("A10", False), ("A100", True), ("A1*", True)])
def test_a_name_does_not_fit_a_part_of_a_number(wanted, fit):
    assert fits("On an NVIDIA A100", wanted, "gpu") == fit


FIELDS = "facts: {app: {version_of: glide, field: [Edition, Your copy]}, os: {field: Where}}"


def test_any_real_answer_in_a_facts_field_is_given():
    assert read("### Your copy\n\nThe boxed one from 2019", FIELDS) != "absent"
    assert read("### Edition\n\nthe blue one", FIELDS) == "the blue one"
    assert read("### Edition\n\nN/A", FIELDS) == "absent"
    assert read("### Where\n\nOn my toaster, as usual", FIELDS, "os") == "On my toaster, as usual"


def test_a_facts_field_is_compared_only_if_it_holds_a_version():
    assert fits("Edition: 1.4", "<2", top=FIELDS)
    assert not fits("### Edition\n\nthe blue one", "<2", top=FIELDS)
    assert fits("### Where\n\nCentOS", "linux", "os", FIELDS)


def test_each_loser_has_its_reason():
    text = (
        "Worked in glide 1.0.\n\nWe have glide-ui 7.0. Will it be fixed in glide 3.0?\n\nglide: 2.0"
    )
    readings = {fact.id: found for fact, found in tried(rule(top=TOP), text).readings}
    assert readings["app"].finding.value == "2.0"
    assert {loser.value: loser.why for loser in readings["app"].losers} == {
        "1.0": "it is the last good one",
        "7.0": "it belongs to glide-ui",
        "3.0": "it is merely mentioned",
    }


def test_a_build_stamp_in_a_log_leaves_the_version_unsure_only_if_it_may_be_the_projects():
    log = "```\nstarting\n{} 1.7.0-nightly (4ce1dafd1 2015-12-23)\n```"
    assert read(log.format("glidedoc")) == "unsure"
    assert read(log.format("cargo")) == "absent"
