# Copy this to .github/workflows/followup.yml, and put your rules in .github/followup.yaml.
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
  # This event can write to a fork's pull request. That is safe because nothing is checked out.
  # If no rule is for pull requests, remove it, and `pull-requests` below.
  pull_request_target:
    types: [opened, edited, closed, reopened, labeled, unlabeled]
  # For rules with `after` or `idle`. GitHub drops more scheduled runs on the hour.
  schedule:
    - cron: "23 * * * *"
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
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      # Name the repository that holds Followup, and a commit of it.
      - uses: OWNER/followup@COMMIT
        # To send nothing at first, and only see each job's summary:
        # with: {dry-run: true}
