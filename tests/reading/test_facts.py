import pytest

from tests.trying import rule, tried

RULES = rule(
    top="""
facts:
  net: {version_of: [netlib, netlib-*]}
  numpy: {version_of: numpy}
  browser: {regex: '(firefox|chrome) \\d+'}
  steps: {section: Steps to reproduce}
"""
)

DIAGNOSE = """```
----------Python Info----------
Version      : 3.7.4
Compiler     : GCC 7.3.0
Build        : ('default', 'Aug 13 2019')
------------Pip Info-----------
Version      : 19.2.3
----------Netlib Info-----------
{}
----------System Info----------
Platform     : Darwin-18.7.0-x86_64-i386-64bit
system       : Darwin
version      : Darwin Kernel Version 18.7.0
```"""
COLLECT_ENV = """Netlib version: 2.1.0+cu121
OS: Ubuntu 22.04.3 LTS (x86_64)
GCC version: (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0
Python version: 3.10.12 (main, Jun 11 2023) [GCC 9.1.0] (64-bit runtime)
CUDA runtime version: 12.1.105
GPU models and configuration:
GPU 0: NVIDIA GeForce RTX 3090
cuDNN version: Could not collect
"""
ENVINFO = """  System:
    OS: macOS 14.1
    CPU: (8) arm64 Apple M2
  Binaries:
    Node: 20.9.0 - /usr/local/bin/node
    Python: Not Found
  npmPackages:
    netlib: ^4.0.0 => 4.2.1
"""


def facts(text, **example):
    return {fact.id: found.value for fact, found in tried(RULES, text, **example).facts}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on win10 with py3.8", {"os": "Windows 10", "python": "3.8"}),
        ("It crashes on my Mac under Python 2.7.", {"os": "macOS", "python": "2.7"}),
        ("我在ubuntu18.04上用netlib1.5.1", {"os": "Ubuntu 18.04", "net": "1.5.1"}),
        ("### Python version\n\n3.11\n\n### OS\n\nHaiku R1", {"python": "3.11", "os": "Haiku R1"}),
        ("- **Netlib version (use pip show)**: v2.3", {"net": "2.3"}),
        ("- Netlib => 4.5.5\n- Operating System => Debian", {"net": "4.5.5", "os": "Debian"}),
        ("| OS | Python |\n|--|--|\n| Fedora 39 | 3.12 |", {"os": "Fedora 39", "python": "3.12"}),
        ("| netlib | 1.2.0 |\n| numpy | 1.19.5 |", {"net": "1.2.0", "numpy": "1.19.5"}),
        ("```\nnetlib-cu101     1.6.0    pypi_0\n```", {"net": "1.6.0"}),
        ("```\nName: netlib\nVersion: 1.8.0\n```", {"net": "1.8.0"}),
        ("`pip install netlib==1.7.0.post1`", {"net": "1.7.0.post1"}),
        ("```\n>>> netlib.__version__\n'1.4.1'\n```", {"net": "1.4.1"}),
        ("I have version 1.3.1 of netlib", {"net": "1.3.1"}),
        ("Since v1.6 it hangs", {"net": "1.6"}),
        ("Built from commit 9f2c4ab7", {"net": "9f2c4ab7"}),
        ("I'm on 1.6.0, on a windows laptop", {"net": "1.6.0", "os": "Windows"}),
        ("Happens on master too", {"net": "master"}),
        ("/opt/env/lib/python3.6/site-packages/x.py", {"python": "3.6"}),
        (r"C:\Users\me\Python39\x.py", {"os": "Windows", "python": "3.9"}),
        ("### CUDA/cuDNN version\n\n11.2/8.1", {"cuda": "11.2", "cudnn": "8.1"}),
        ("CUDA 11, cudnn v8, a Tesla V100", {"cuda": "11", "cudnn": "8", "gpu": "Tesla V100"}),
        ("With clang 15 on an i7-9700K", {"compiler": "clang 15", "cpu": "i7-9700K"}),
        ("go version go1.22.3 linux/amd64", {"go": "1.22.3", "os": "Linux"}),
        ("<pre>\nGOOS='darwin'\nGOVERSION='go1.21.0'\n</pre>", {"go": "1.21.0", "os": "macOS"}),
        ("```\nset GOOS=windows\n```", {"os": "Windows"}),
        ("with node v18.17.0 and Firefox 128", {"node": "18.17.0", "browser": "Firefox"}),
        ("### Steps to reproduce\n\nRun it twice.", {"steps": "Run it twice."}),
        ("The netlib version I'm using is 1.5.0", {"net": "1.5.0"}),
        ("netlib的版本是1.5.0，Ｐｙｔｈｏｎ３.８", {"net": "1.5.0", "python": "3.8"}),
        ("```\n>>> nl.__version__\n'1.4.1'\n```", {"net": "1.4.1"}),
        ("pip install https://example.com/a/netlib-2.0.0b20-py3-none-any.whl", {"net": "2.0.0b20"}),
        ("Some inputs, e.g. an empty one, crash netlib 1.6", {"net": "1.6"}),
        ("## Example\nf()\n## Setup\nnetlib 1.6 on Ubuntu(18.04)", {"net": "1.6", "os": "Ubuntu"}),
        ('File "/Users/me/env/x.py", line 3', {"os": "macOS"}),
        (r"D:\Anaconda3\lib\x.py", {"os": "Windows"}),
        ("```\n$ uname -a\nDarwin box.local 17.7.0\n```", {"os": "macOS"}),
        ("```\nnetlib-model-server 1.0.8\nnetlib-cu101 1.6.0\n```", {"net": "1.6.0"}),
        ("I upgraded from netlib 1.5 to 1.6", {"net": "1.6"}),
        ("Platform: Windows-10-10.0.19041-SP0", {"os": "Windows 10"}),
        ("It stops with `SIGSEGV` Version: v2.1.0", {"net": "2.1.0"}),
        ("It worked with netlib 2.1 but fails with netlib 2.4", {"net": "2.4"}),
        ("### Steps to reproduce the bug\n\nRun it twice.", {"steps": "Run it twice."}),
        ("Google Colab", {"os": "Colab"}),
        ("Arch", {"os": "Arch Linux"}),
        ("I upgraded to 1.5.1", {"net": "1.5.1"}),
        ("~~netlib 1.5~~ netlib 1.6", {"net": "1.6"}),
        ("netlib 1.5.0\n\nEDIT: actually netlib 1.7.0", {"net": "1.7.0"}),
        ("Will this be fixed in netlib 2.0? I have netlib 1.4.1", {"net": "1.4.1"}),
        ("I'm not on Windows, I use Ubuntu", {"os": "Ubuntu"}),
        # What the commands that the checklist recommends print.
        ("```\n$ git rev-parse HEAD\n6eec9da55c50\n```", {"net": "6eec9da55c50"}),
        ("$ node --version\nv18.17.0", {"node": "18.17.0"}),
        ("#define CUDNN_MAJOR 8\n#define CUDNN_MINOR 9", {"cudnn": "8.9"}),
        ("CUDA Version: 12.2\nCuda compilation tools, release 10.1, V10.1.243", {"cuda": "10.1"}),
        (
            "cc (Debian 12.2.0-14) 12.2.0",
            {"compiler": "cc (Debian 12.2.0-14) 12.2.0", "os": "Debian"},
        ),
        # The checklist, copied or quoted.
        (
            "- [ ] **Operating system**: Debian\n- [ ] **Python version**. 3.7",
            {"os": "Debian", "python": "3.7"},
        ),
        ("- [x] **Python version**. Run `python --version`. 3.7", {"python": "3.7"}),
        (
            "> - [ ] **net version**.\n\n1.6.0\n\n> Python version?\n\n3.9",
            {"net": "1.6.0", "python": "3.9"},
        ),
        (ENVINFO, {"os": "macOS 14.1", "cpu": "Apple M2", "node": "20.9.0", "net": "4.2.1"}),
        (COLLECT_ENV, {"net": "2.1.0", "os": "Ubuntu 22.04.3", "python": "3.10.12"}),
        (COLLECT_ENV, {"cuda": "12.1.105", "gpu": "GeForce RTX 3090"}),
    ],
)
def test_a_fact_is_found_in_each_way_that_people_give_it(text, expected):
    assert facts(text).items() >= expected.items()


@pytest.mark.parametrize(
    "text",
    [
        "### Python version\n\n_No response_\n\n### OS\n\nN/A\n\n### Steps to reproduce\n\nNone",
        "Netlib version:\nPython version:\nOperating System:\n1. First step",
        "- OS (e.g., Linux Ubuntu 16.04):\n- Python version [e.g. 3.8]:",
        "OS (Windows/Linux/macOS):",
        "- [ ] Windows\n- [ ] Linux",
        "<!-- Example: netlib 1.5.0 on Ubuntu -->",
        "> I use netlib 1.5.0 on Ubuntu",
        "With pandas 1.5.3, keras-netlib 2.2.4 and scipy version 1.2",
        "It requires netlib>=1.4",
        "### Does it happen with netlib nightly?\n\nNo\n\nNightly tests fail.",
        "Please try the latest master. It takes jax to version 0.3.25.",
        "```\nworker=linux-1\n```",
        "The sliding windows overlap. See /home/ubuntu/run.py and ubuntu@box.",
        "python train.py --lr 0.1 makes netlib 2.5x slower",
        "See https://example.com/netlib/1.5.0/ubuntu_setup.html",
        "I let it go 2 times on node 3 of the cluster.",
        "### Steps to reproduce\n(Paste the commands you ran.)\n\n1.\n2.\n",
        "I have not tried netlib 1.6 yet, and haven't tried Windows. Is it fixed in v1.7?",
        "Connecting with 192.168.1.5 fails on the master machine only.",
        'I use opencv-python 3.4.2 on device("cuda:0"), and there is no GPU memory left.',
        "OS: see above\nFor windows of size 3 it is a win 10% of the time, 2019 vs 2020.",
        "> - [ ] **net version**.\n> - [ ] **Python version**.\n\n2.0",
        "> - [x] **Python version**: 3.7\n\nThanks.",
        "| Name | Version |\n|---|---|\n| pandas | 1.26.0 |\n\nI do not have a Windows machine.",
        "cuDNN version: Could not collect\nNode: Not Found",
    ],
)
def test_placeholders_examples_and_other_peoples_words_are_no_answer(text):
    assert facts(text) == {}


@pytest.mark.parametrize("flatten", [False, True])
@pytest.mark.parametrize(
    ("line", "net"),
    [
        ("No Netlib installed.", None),
        ("Version : 1.5", "1.5"),
        ("x.py:3: Warning: old\nVersion : 1.5", "1.5"),
    ],
)
def test_a_version_in_a_dump_belongs_to_its_section(line, net, flatten):
    text = DIAGNOSE.format(line)
    found = facts(" ".join(text.split()) if flatten else text)
    assert found == {"python": "3.7.4", "os": "macOS"} | ({"net": net} if net else {})


def test_python_2_prints_the_dump_as_tuples():
    text = "----Python Info----\n('Version      :', '2.7.12')\n('system       :', 'Linux')"
    assert facts(text) == {"python": "2.7.12", "os": "Linux"}


def test_the_title_counts():
    assert facts("See above.", title="Crash in netlib 1.9 on CentOS 7") == {
        "net": "1.9",
        "os": "CentOS 7",
    }


def test_only_the_first_package_is_meant_by_a_bare_version():
    assert facts("It broke in version 1.6.0") == {"net": "1.6.0"}
