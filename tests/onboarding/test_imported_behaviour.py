"""Each format's translation, played through the service, does what its source documents."""

import pytest

from bot.model import DAY
from tests.onboarding.checkout import imported, workflow


@pytest.fixture
def switch_on(world):
    async def switch_on(files):
        text, skipped = imported(world.folder, files)
        await world.start(text)
        return skipped

    return switch_on


def said(world, issue):
    return [reply.partition("\n\n<sub>")[0] for reply in world.replies(issue)]


async def test_label_actions(world, switch_on):
    config = """
    support:
      comment: ["@{issue-author}, try {{ this }} first.", Then the forum.]
      label: elsewhere
      issues: {close: true, close-reason: not planned}
      prs: {comment: false}
    -support: {reopen: true, unlabel: elsewhere}
    -spam: {unlock: true}
    """
    step = workflow("dessant/label-actions@v4", "{config-path: .github/own.yml}", "[issues]")
    assert "cannot unlock" in (await switch_on({"workflows/a.yml": step, "own.yml": config}))[0]
    issue = await world.open()
    for round_ in (1, 2):
        await world.do("label", issue, "support", "mae")
        assert said(world, issue) == ["@ada, try {{ this }} first.\n\nThen the forum."] * round_
        assert (issue.state_reason, issue.labels) == ("not_planned", ["support", "elsewhere"])
        await world.do("unlabel", issue, "support", "mae")
        assert (issue.state, issue.labels) == ("open", [])


async def test_issue_labeler(world, switch_on):
    inputs = "{configuration-path: .github/l.yml, include-title: 1, sync-labels: 1}"
    step = workflow("github/issue-labeler@v3.4", inputs, "{issues: {types: [opened, edited]}}")
    config = "gpu: CUDA\nwin-crash: ['/windows/i', 'segfault']\n"
    await switch_on({"workflows/a.yml": step, "l.yml": config})
    issue = await world.open("cuda <!-- segfault -->", title="On WINDOWS")
    await world.say(issue, "ada", "CUDA")
    assert issue.labels == ["win-crash"]
    await world.do("edit", issue, "It is CUDA.")
    assert issue.labels == ["gpu"]


@pytest.mark.parametrize(
    "files",
    [
        {"no-response.yml": "daysUntilClose: 10\nresponseRequiredLabel: info\ncloseComment: Bye"},
        {
            "workflows/a.yml": workflow(
                "lee-dohm/no-response@v0.5.0",
                "{daysUntilClose: 10.9, responseRequiredLabel: info, closeComment: Bye}",
                "[issue_comment, schedule]",
            )
        },
    ],
    ids=["App", "Action"],
)
async def test_no_response(world, switch_on, files):
    await switch_on(files)
    issue = await world.open()
    for round_ in (1, 2):
        await world.do("label", issue, "info", "mae")
        await world.wait(9 * DAY)
        await world.say(issue, "ben", "This restarts nothing.")
        assert issue.state == "open"
        await world.wait(1.1 * DAY)
        assert (issue.state, said(world, issue)) == ("closed", ["Bye"] * round_)
        await world.say(issue, "ada", "Here it is.")
        assert (issue.state, issue.labels) == ("open", [])


async def test_stale(world, switch_on):
    inputs = (
        "{days-before-stale: 30, days-before-close: 5, days-before-pr-stale: -1, "
        "stale-issue-message: 'Still?', close-issue-message: Bye, "
        "exempt-issue-labels: 'a, pinned', "
        "exempt-all-assignees: true}"
    )
    await switch_on({"workflows/a.yml": workflow("actions/stale@v9", inputs)})
    quiet, active, assigned = [await world.open() for _ in range(3)]
    others = [assigned, await world.open(labels=["pinned"]), await world.open(files={})]
    assigned.assignees = ["mae"]
    await world.wait(31 * DAY)
    assert quiet.labels == active.labels == ["Stale"]
    await world.say(active, "ben", "Yes.")
    await world.wait(6 * DAY)
    assert (quiet.state_reason, said(world, quiet)) == ("not_planned", ["Still?", "Bye"])
    assert (active.state, active.labels) == ("open", [])
    await world.wait(30 * DAY)
    assert said(world, active) == ["Still?", "Still?"]
    assert [issue.comments for issue in others] == [[], [], []]


async def test_stale_that_only_closes_what_a_person_labelled(world, switch_on):
    inputs = "{days-before-stale: -1, stale-issue-label: info, remove-stale-when-updated: false}"
    await switch_on({"workflows/a.yml": workflow("actions/stale@v5", inputs)})
    unlabelled, silent, answered = [await world.open() for _ in range(3)]
    for issue in (silent, answered):
        await world.do("label", issue, "info", "mae")
    await world.say(answered, "ben", "I see this too.")
    await world.wait(100 * DAY)
    assert [i.state_reason for i in (unlabelled, silent, answered)] == [None, "completed", None]


async def test_lock_threads(world, switch_on):
    inputs = "{issue-inactive-days: 30, exclude-any-issue-labels: keep, issue-comment: Locked.}"
    await switch_on({"workflows/a.yml": workflow("dessant/lock-threads@v5", inputs)})
    still_open, closed = await world.open(), await world.open()
    kept, pull = await world.open(labels=["keep"]), await world.open(files={})
    for issue in (closed, kept, pull):
        await world.do("close", issue, "mae")
    await world.wait(31 * DAY)
    assert [i.lock_reason for i in (still_open, closed, kept, pull)] == [
        None,
        "resolved",
        None,
        None,
    ]
    await world.wait(340 * DAY)
    assert (said(world, closed), pull.locked) == (["Locked."], True)


POLICY = r"""
configuration:
  resourceManagementConfiguration:
    scheduledSearches:
    - frequencies: [{daily: {time: 12:0}}]
      filters: [isIssue, isOpen, {hasLabel: {label: waiting}}, {noActivitySince: {days: 7}}]
      actions: [{addLabel: {label: idle}}]
    eventResponderTasks:
    - if: [{payloadType: Issues}, {labelAdded: {label: idle}}]
      then: [{addReply: {reply: "Hello @${issueAuthor}"}}]
      triggerOnOwnActions: true
    - if:
      - or: [{payloadType: Issues}, {payloadType: Issue_Comment}]
      - not: {isAction: {action: Closed}}
      - hasLabel: {label: idle}
      then: [{removeLabel: {label: idle}}]
    - if:
      - payloadType: Issue_Comment
      - or:
        - activitySenderHasPermission: {permission: Write}
        - activitySenderHasPermission: {permission: Admin}
      then:
      - if: [{commentContains: {pattern: '(?in)\[Policy\]\s+wait(?=;)', isRegex: True}}]
        then: [{addLabel: {label: waiting}}]
      - if: [{commentContains: {pattern: '/?', isRegex: False}}, isFrobnicated]
        then: [closeIssue]
"""


async def test_policy_service(world, switch_on):
    world.repo.roles["wes"] = "write"
    assert await switch_on({"policies/a.yml": POLICY}) == [
        "`on: edit` cannot tell the opening post from a comment",
        "no condition stands for `isFrobnicated`",
    ]
    issue = await world.open()
    for author, text, labels in [
        ("mae", "[Policy] wait;", []),
        ("wes", "[policy] WAIT; /?", ["waiting"]),
    ]:
        await world.say(issue, author, text)
        assert (issue.labels, issue.state) == (labels, "open")
    await world.wait(8 * DAY)
    assert (issue.labels, said(world, issue)) == (["waiting", "idle"], ["Hello @ada"])
    await world.say(issue, "ben", "Hello")
    assert issue.labels == ["waiting"]


async def test_a_search_keeps_each_kinds_own_condition_and_lists_what_it_drops(world, switch_on):
    policy = """
    configuration:
      resourceManagementConfiguration:
        scheduledSearches:
        - filters: [{or: [isIssue, {hasLabel: {label: left}}]}, {noActivitySince: {days: 7}}]
          actions: [closeIssue, {lockIssue: {reason: spam}}]
        eventResponderTasks:
        - {if: [{payloadType: Issues}], then: [{addLabel: {label: a}}], else: [closeIssue]}
    """
    skipped = await switch_on({"policies/a.yml": policy})
    assert ("`reason` under `lockIssue`" in skipped[0], "`else`" in skipped[1]) == (True, True)
    issue = await world.open()
    pull, left = [await world.open(labels=labels, files={}) for labels in ([], ["left"])]
    await world.wait(8 * DAY)
    assert (issue.state, pull.state, left.state) == ("closed", "open", "closed")


async def test_the_discussion_rules_of_label_actions_and_lock_threads(world, switch_on):
    config = "old: {comment: Old., discussions: {close: true, close-reason: outdated}}"
    files = {
        "workflows/a.yml": workflow("dessant/label-actions@v4", on="[issues, discussion]"),
        "workflows/b.yml": workflow("dessant/lock-threads@v5", "{discussion-inactive-days: 2}"),
        "label-actions.yml": config,
    }
    await switch_on(files)
    issue, discussion = await world.open(), await world.open(category="Q&A")
    await world.say(discussion, "ada", "/followup mute")
    for thread in (issue, discussion):
        await world.do("label", thread, "old", "mae")
        assert said(world, thread) == ["Old."]
    await world.wait(3 * DAY)
    assert (issue.state, discussion.state_reason, discussion.locked) == ("open", "outdated", True)


@pytest.mark.parametrize(
    "step", [("dessant/lock-threads@v4",), ("dessant/label-actions@v4", "{}", "[issues]")]
)
def test_a_step_that_left_discussions_alone_still_does(tmp_path, step):
    files = {"workflows/a.yml": workflow(*step), "label-actions.yml": "old: {close: true}"}
    assert "discussion" not in imported(tmp_path, files)[0]


async def test_stale_for_some_issue_types(world, switch_on):
    inputs = "{only-issue-types: 'bug, task', days-before-stale: 1}"
    await switch_on({"workflows/a.yml": workflow("actions/stale@v10", inputs)})
    issues = [await world.open(issue_type=name) for name in ("Bug", "Feature", "")]
    await world.wait(2 * DAY)
    assert [issue.labels for issue in issues] == [["Stale"], [], []]


STALE = "{days-before-stale: 5, stale-pr-message: Old., stale-issue-message: Old., %s}"


async def start(form, uses, inputs, **files):
    text, _ = imported(form.world.folder, {"workflows/a.yml": workflow(uses, inputs), **files})
    await form.start(text)
    return text


@pytest.mark.parametrize("is_missed", [False, True])
@pytest.mark.parametrize("deed", [("push_to", "ada"), ("review", "mae"), ("label", "docs", "mae")])
async def test_a_pull_request_that_is_worked_on_is_not_closed(form, deed, is_missed):
    await start(form, "actions/stale@v9", STALE % "")
    busy, quiet = await form.open(files={}), await form.open(files={})
    await form.wait(6 * DAY)
    form.world.clock.now += DAY
    form.act(deed[0], busy, *deed[1:])
    if is_missed:
        form.miss("comment", busy, "ci[bot]", "All checks pass.")
    await form.settle()
    assert ("Stale" in busy.labels) == is_missed
    await form.wait(8 * DAY)
    assert (busy.state, quiet.state) == ("open", "closed")
    assert not (is_missed and busy.labels.count("Stale"))


async def test_a_stale_label_that_a_person_sets_is_no_activity(form):
    await start(form, "actions/stale@v9", STALE % "close-issue-label: rotten")
    issue = await form.open()
    for _ in range(2):
        await form.do("label", issue, "Stale", "mae")
        await form.wait(8 * DAY)
        assert (issue.state, issue.labels) == ("closed", ["Stale", "rotten"])
        await form.do("reopen", issue, "mae")
        assert issue.labels == []


async def test_the_first_stales_exempt_label(form):
    await start(form, "actions/stale@v1", STALE % "exempt-issue-label: docs")
    exempt, other = await form.open(labels=["docs"]), await form.open()
    await form.wait(6 * DAY)
    assert (exempt.labels, other.labels) == (["docs"], ["Stale"])


async def test_lock_threads_ignores_any_of_beside_all_of(form):
    inputs = "{include-all-issue-labels: docs, include-any-issue-labels: Bug}"
    await start(form, "dessant/lock-threads@v5", inputs)
    issues = [await form.open(labels=[label]) for label in ("docs", "Bug")]
    for issue in issues:
        await form.do("close", issue, "mae")
    await form.wait(366 * DAY)
    assert [issue.locked for issue in issues] == [True, False]


@pytest.mark.parametrize(("version", "labels"), [("v2.5", []), ("v3.4", ["docs"])])
async def test_the_older_labeler_removes_what_no_longer_matches(world, switch_on, version, labels):
    step = workflow(f"github/issue-labeler@{version}", "{configuration-path: l.yml}", "[issues]")
    await switch_on({"workflows/a.yml": step, "/l.yml": "docs: [manual]"})
    issue = await world.open("The manual")
    await world.do("edit", issue, "Something else")
    assert issue.labels == labels


@pytest.mark.parametrize(
    ("action", "labels", "skipped"),
    [("removeLabel: {label: docs}", [], 0), ("addReply: {reply: Hi}", ["docs"], 1)],
)
async def test_a_policy_for_any_issue_event_sees_edits_or_says_so(
    world, switch_on, action, labels, skipped
):
    policy = f"""
    configuration:
      resourceManagementConfiguration:
        eventResponderTasks:
          - if: [{{payloadType: Issues}}, {{not: {{isAction: {{action: Closed}}}}}}]
            then: [{{{action}}}]
    """
    world.github.hooks.held = True
    issue = world.github.open_issue(world.repo, "ada", "A report", labels=["docs"])
    world.github.hooks.take()
    world.github.hooks.held = False
    assert len(await switch_on({"policies/p.yml": policy})) == skipped
    await world.do("edit", issue, "More")
    assert (issue.labels, said(world, issue)) == (labels, [])


async def test_a_stale_label_that_stays_on_closes_only_what_is_idle_and_has_no_comment(form):
    await start(form, "actions/stale@v9", STALE % "remove-stale-when-updated: false")
    edited, answered = await form.open(), await form.open()
    await form.wait(6 * DAY)
    await form.say(answered, "ada", "Still happens")
    await form.wait(6 * DAY)
    for issue in (edited, answered):
        await form.do("edit", issue, "With a reproduction")
    await form.wait(2 * DAY)
    assert edited.state == "open"
    await form.wait(6 * DAY)
    assert (edited.state, answered.state, answered.labels) == ("closed", "open", ["Stale"])
