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
        - regex: '^panic: |panicked at |^\s+at .+:\d+:\d+\)?$'
    unless:
      - author: maintainer
      - label: [enhancement, feature*]
      - {words: [feature request, proposal, RFC], in: title}
    then:
      ask: {for: [version, os], label: needs-info}
    examples:
      fires:
        - text: It stops with "Segmentation fault" on Ubuntu 24.04.
          missing: [version]
      quiet:
        - Segmentation fault with version 2.1.0 on Ubuntu 24.04.
        - "> Segmentation fault\n\nThat one is fixed now."

  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {label: needs-info, state: open, missing: [version, os]}
    then:
      reply: "@{{ reporter }}, could you tell us your version and operating system?"

  # In shadow mode a rule is decided and recorded, but nothing is sent. Remove the `mode` line
  # once the console shows that it would close the right issues.
  - id: no-answer
    mode: shadow
    on: {label: needs-info}
    after: 21d
    when: {label: needs-info, state: open, missing: [version, os]}
    unless: {author: maintainer}  # who set the label by hand, for a question of their own
    then:
      reply: Closing for now, as we cannot go on without those details. Add them and this reopens.
      close: not_planned
