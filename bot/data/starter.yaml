# Followup's rules. After a change, run `followup check`, and `followup backtest OWNER/REPO` to see
# what they would have said in your past issues.
version: 1

facts:
  version:
    title: Version of this project
    version_of: [my-package]  # your package's names; `my-package-*` takes in its variants
    help: The release number, or the commit if you built from source.

rules:
  - id: missing-environment
    when:
      kind: issue
      state: open
      author: reporter
      any:
        - contains: [Traceback (most recent call last), Segmentation fault, Exception in thread]
        - regex: '^panic: |panicked at |^\s+at .+\.[a-z]+:\d+:\d+\)?$'
    unless:
      - author: maintainer
      - label: [enhancement, feature*]
      - {words: [feature request, proposal, RFC], in: title}
      - {words: [is gone, no more, works now, I fixed, I solved], in: prose}
    then:
      ask: {for: [version, os], label: needs-info}
    examples:
      fires:
        - text: It stops with "Segmentation fault" on Ubuntu 24.04.
          missing: [version]
      quiet:
        - Segmentation fault with version 2.1.0 on Ubuntu 24.04.
        - "> Segmentation fault\n\nThat one is fixed now."
        - Thanks, the segmentation fault is gone.

  # If you do not need the answer after all, remove the label: that ends the ask and its clocks.
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: &waiting {label: needs-info, state: open, missing: [version, os]}
    unless: &not-ours
      - author: maintainer  # who set the label for a question of their own
      - label: [enhancement, feature*]
    then:
      reply: "@{{ reporter }}, could you add the details asked for above?"
    examples:
      fires: [It crashes.]
      quiet: [{text: Please add a dark mode., author: maintainer}]

  # In shadow mode a rule is decided and recorded, but nothing is sent. Remove the `mode` line
  # once the console shows that it would close the right issues.
  - id: no-answer
    mode: shadow
    on: {label: needs-info}
    after: 21d
    when: *waiting
    unless: *not-ours
    then:
      reply: Closing for now, as we cannot go on without those details. Add them and this reopens.
      close: not_planned
