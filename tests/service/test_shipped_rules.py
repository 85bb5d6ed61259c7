"""Comments in the shapes that MXNet's users write, with their line breaks flattened."""

import pytest

from bot.model import DAY
from tests.world import SHIPPED

CACHE = (
    "Tried it without the cache. $ MXNET_MKLDNN_CACHE_SIZE=-1 python score.py "
    "/opt/lib/python3.6/site-packages/h5py/__init__.py:36: FutureWarning: deprecated "
    "[10:00:01] mkldnn_base.cc:74: Allocate 4096 bytes with malloc directly"
)
PASSING_RUN = (
    "Cannot reproduce with `make USE_MKLDNN=1` on a P100: > [INFO] use MXNET_TEST_SEED=7 to "
    "reproduce. (setting env variable MXNET_CUDNN_AUTOTUNE_DEFAULT to 0 to disable) Ran 1 test OK"
)
REGRESSION = "Same speed for me on both branches, though one run gave MXNetError: bad shape."
VERBOSE = "I see it too. ``` mkldnn_verbose,exec,convolution,jit:avx2,forward,**19.5** ```"
DUMP = (
    "## Environment info ``` ----------Python Info---------- Version : 3.6.9 Compiler : GCC 8.4.0 "
    "Build : ('default') ------------Pip Info----------- Version : 20.1 ----------MXNet Info------"
    "----- No MXNet installed. ----------System Info---------- system : Linux release : 5.4.0 ```"
)


async def comment_on(world, title, author, text, **kwargs):
    await world.start("rules: []")
    issue = await world.open(title=title, **kwargs)
    await world.start(SHIPPED)
    await world.say(issue, author, text)
    return issue


@pytest.mark.parametrize("files", [None, {}], ids=["issue", "pull request"])
async def test_the_cache_variable_gets_the_docs(world, files):
    issue = await comment_on(world, "Add a cache", "ben", CACHE, files=files)
    [reply] = world.replies(issue)
    for part in ("MXNET_MKLDNN_CACHE_SIZE", "CACHE_NUM", "unlimited, not disabled", "env_var.md"):
        assert part in reply
    assert issue.labels == ["MKLDNN"]


@pytest.mark.parametrize(
    ("title", "author", "text", "labels"),
    [
        ("Flaky test: test_dot", "ben", PASSING_RUN, ["Flaky"]),
        ("Performance regression with MKLDNN", "ben", REGRESSION, ["MKLDNN", "Performance"]),
        ("Inference on CPU takes long", "mae", VERBOSE, ["MKLDNN"]),
    ],
)
async def test_some_comments_earn_only_labels(world, title, author, text, labels):
    issue = await comment_on(world, title, author, text)
    assert (issue.labels, world.replies(issue)) == (labels, [])


async def test_a_dump_without_mxnet_is_asked_for_that_alone(world):
    [reply] = world.replies(await comment_on(world, "Export fails", "ada", DUMP))
    [item] = [line for line in reply.splitlines() if line.startswith("- [")]
    assert item.startswith("- [ ] **MXNet version")


async def test_one_reminder_after_a_week_and_the_close_only_in_shadow(world):
    await world.start(SHIPPED)
    issue = await world.open("Segmentation fault")
    await world.wait(6 * DAY)
    assert len(world.replies(issue)) == 1
    await world.wait(40 * DAY, step=2 * DAY)
    assert "reminder" in world.replies(issue)[-1]
    assert (len(world.replies(issue)), issue.state) == (2, "open")
    [shadow] = await world.events(rule="no-answer")
    assert shadow.report.shadow_actions == ["comment", "close not_planned"]


async def test_a_maintainers_own_question_starts_no_reminder(world):
    await world.start(SHIPPED)
    issue = await world.open("Is this expected?")
    await world.do("label", issue, "Pending Requester Info", "mae")
    commanded = await world.open("@mxnet-label-bot add [Pending Requester Info]")
    await world.wait(8 * DAY)
    assert (world.replies(issue), world.replies(commanded)) == ([], [])
    assert commanded.labels == issue.labels
