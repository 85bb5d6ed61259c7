# Followup's rules. After a change, run `followup check`, and `followup backtest OWNER/REPO` to see
# what they would have said in your past issues.
version: 1

# This label comes and goes: taking it off ends a question, and a later one may set it again.
status_labels: [needs-info]

facts:
  version:
    title: Version of this project
    version_of: [my-package]  # your package's names; `my-package-*` takes in its variants
    help: The release number, or the commit if you built from source.

# Conditions that several rules share.
x-shared:
  - &not-a-bug
    - label: [enhancement, feature*, question, documentation]
    - {words: [feature request, proposal, RFC, tracking issue], in: title}
    - {regex: '^(add|allow|improve|make|provide|support|(can|could|should) we) ', in: title}
    - {regex: '(would|''d) be (a )?(nice|great|helpful|useful)|heads.up', in: prose}
    - regex: '^#* *\**(feature request|is your feature request|proposal|motivation)\b'
  - &needs-no-question
    - *not-a-bug
    # They have found the cause, or the problem is over.
    - {regex: '/blob/\S+#L\d', in: prose}
    - in: prose
      words: [root cause, the fix is, a fix would be, open a PR, send a PR, submit a PR, is gone,
        caused by, quick fix, no more, works now, I fixed, I solved, nevermind, workaround]
    # The fault is in their own files or installation, whatever the version.
    - regex: '^\W*(SyntaxError|IndentationError|PermissionError|FileNotFoundError): '
      unless: {regex: 'https?://', in: prose}
    - {regex: '\bI.?(a?m) (new|a (beginner|newbie))\b', in: prose}
    # Anyone can run their example, on any version.
    - {words: [playground, playpen, minimal example, minimal reproduction], in: prose}
    - {regex: '\b(fn|func|int|void) main ?\(|#\[test\]', in: code}
    # Whoever runs the project's own tests has its source at hand.
    - regex: '^test .+ \.\.\. FAILED|^test result: FAILED|^FAILED tests/'
    # The log of their CI job tells the version.
    - {regex: '/actions/runs/\d|travis-ci\.\w+/\S+/(jobs|builds)/', in: prose}
    # People have the thread in hand.
    - replied: [maintainer, bystander]
    # They know what the project needs to be told.
    - {author: reporter, all: {author: [maintainer, regular]}}

rules:
  # Only a missing version causes a question. The system is asked for along with it.
  - id: missing-environment
    when:
      kind: issue
      state: open
      author: reporter
      any:
        - contains: [Traceback (most recent call last), Segmentation fault, Exception in thread]
        - regex: '^panic: |panicked at |^\s*(\t|  )at .+\.[a-z]+:\d+:\d+\)?$'
    unless: *needs-no-question
    then: &ask-for-version
      ask: {for: version, also: os, label: needs-info}
    examples:
      fires:
        - text: It stops with "Segmentation fault" on Ubuntu 24.04.
          missing: [version]
      quiet:
        - Segmentation fault with version 2.1.0.
        - "> Segmentation fault\n\nThat one is fixed now."
        - Thanks, the segmentation fault is gone.
        - {text: Segmentation fault, author: regular}
        - {text: Segmentation fault, replied: maintainer}

  # Most bugs do not crash. Put your own label for them here.
  - id: bug-without-version
    on: [open, {label: bug}]
    when: {kind: issue, state: open, label: bug, missing: version}
    unless: [*needs-no-question, {label: needs-info}]
    then: *ask-for-version
    examples:
      fires: [{text: The export is empty., labels: bug}]
      quiet: [The export is empty., {text: The export is empty in v2.1.0., labels: bug}]

  # A maintainer writes `/ask`, or names the facts: `/ask os, python`.
  - id: ask-command
    on: comment
    when: {command: /ask, author: maintainer}
    then:
      ask: {for: '{{ args | default("version, os") }}', label: needs-info}
    examples:
      fires:
        - {text: /ask, author: maintainer, missing: [version, os]}
        - {text: /ask python, author: maintainer, missing: python}
      quiet: [/ask]

  # If you do not need the answer after all, remove the label: that ends the ask and its clocks.
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: &waiting {label: needs-info, state: open, missing: [version, os]}
    unless: &not-ours
      - author: maintainer  # who set the label for a question of their own
      - replied: [reporter, maintainer, bystander]
      - *not-a-bug
    then:
      reply: "@{{ reporter }}, could you add the details asked for above?"
    examples:
      fires: [It crashes.]
      quiet:
        - {text: It crashes., author: maintainer}
        - {text: It crashes., replied: bystander}

  # In shadow mode a rule is decided and recorded, but nothing is sent. Remove the `mode` line
  # once the console shows that it would close the right issues.
  - id: no-answer
    mode: shadow
    on: {label: needs-info}
    after: 21d
    when: *waiting
    unless: *not-ours
    then:
      reply: Closing for now, as we cannot go on without those details. Reply here and this reopens.
      close: not_planned
