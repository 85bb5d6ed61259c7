# The inputs of the tools that `followup import` knows, from the action.yml of each release.
# `inputs` are grouped by the major versions that have them; `{a,b}` stands for both spellings.
# `no_effect` are those that Followup does not translate, and that spare no thread.

actions/stale:
  no_effect: [operations-per-run, ascending, sort-by, enable-statistics]
  inputs:
    - since: 1
      until: 1
      names: ["exempt-{issue,pr}-label"]
    - since: 1
      names: [repo-token, "stale-{issue,pr}-{message,label}", "days-before-{stale,close}", operations-per-run]
    - since: 2
      names: ["exempt-{issue,pr}-labels", only-labels, debug-only]
    - since: 3
      until: 3
      names: ["skip-stale-{issue,pr}-message"]
    - since: 3
      names:
        - "close-{issue,pr}-{message,label}"
        - "days-before-{issue,pr}-{stale,close}"
        - "exempt-{,all-}{,issue-,pr-}{milestones,assignees}"
        - "any-of-{,issue-,pr-}labels"
        - "only-{issue,pr}-labels"
        - "remove-{,issue-,pr-}stale-when-updated"
        - "{ascending,delete-branch,start-date,enable-statistics}"
    - since: 4
      names: [exempt-draft-pr, "labels-to-{add,remove}-when-unstale", "ignore-{,issue-,pr-}updates"]
    - since: 5
      names: [close-issue-reason, include-only-assigned]
    - since: 8
      names: [labels-to-remove-when-stale]
    - since: 10
      names: [sort-by, "{only,exempt}-issue-types"]  # the second is in no release yet

dessant/lock-threads:
  no_effect: [log-output]
  inputs:
    - since: 1
      until: 2
      names: ["{issue,pr}-{lock-inactive-days,exclude-created-before,exclude-labels,lock-labels,lock-comment}"]
    - since: 1
      names: [github-token, "{issue,pr}-lock-reason", process-only]
    - since: 3
      names:
        - log-output
        - "{issue,pr}-{inactive-days,comment}"
        - "exclude-{issue,pr}-{created,closed}-{before,after,between}"
        - "{include-any,include-all,exclude-any,add,remove}-{issue,pr}-labels"
    - since: 5
      names:
        - "discussion-{inactive-days,comment}"
        - "exclude-discussion-{created,closed}-{before,after,between}"
        - "{include-any,include-all,exclude-any,add,remove}-discussion-labels"

dessant/label-actions:
  inputs:
    - names: [github-token, config-path, process-only]

github/issue-labeler:
  no_effect: [versioned-regex, body-missing-regex-label, issue-number]
  inputs:
    - names: [repo-token, configuration-path]
    - since: 2
      names: ["{,enable-}versioned-regex", not-before, body-missing-regex-label, include-title]
    - since: 3
      names: [sync-labels, include-body, issue-number]

lee-dohm/no-response:
  no_effect: [responserequiredcolor]
  inputs:
    - names: [token, closecomment, daysuntilclose, "responserequired{color,label}"]
