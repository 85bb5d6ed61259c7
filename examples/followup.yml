# Runs Followup on the rules in .github/followup.yaml. When you change those, `followup doctor`
# tells whether they need more of this file.
name: Followup

on:
  issues:
    types: [opened, edited, closed, reopened, labeled, unlabeled, typed]
  issue_comment:
    types: [created, edited]
  discussion:
    types: [created, edited, labeled, unlabeled]
  discussion_comment:
    types: [created, edited]
  # Rules see a pull request's comments without this, but not its opening, its labels or its close.
  # GitHub blocks this event in public repositories. To use it, first allow all of this file's events
  # under Settings, Actions, Policies. It is safe here, because nothing is checked out.
  # pull_request_target:
  #   types: [opened, edited, closed, reopened, labeled, unlabeled, synchronize]
  # This ends waits, and caches the installation and the search index.
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  contents: read
  discussions: write
  issues: write
  pull-requests: write

# A thread's events run one at a time. Without `queue: max`, a third would cancel the second.
concurrency:
  group: followup-${{ github.event.issue.number || github.event.pull_request.number || github.event.discussion.number || 'sweep' }}
  queue: max

jobs:
  followup:
    # Bots are not answered. Only the labels of an App under `labels_from` need a run.
    if: >-
      github.event_name == 'schedule'
      || github.event.sender.type != 'Bot'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # Name the repository that holds Followup, and a commit of it.
      - uses: OWNER/followup@COMMIT
        # To send nothing at first, and only see each job's summary:
        # with: {dry-run: true}
