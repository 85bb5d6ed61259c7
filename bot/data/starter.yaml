# Followup's rules. Try each change with `followup check` and `followup backtest OWNER/REPO`.
version: 1

status_labels: [needs-info]  # taking it off ends a question and its reminders

facts:
  version:
    title: Version of this project
    version_of: [my-package]  # your package's names; `my-package-*` takes in its variants
    help: The release number, or the commit if you built from source.

conditions:
  bug-form: {any: [{label: bug}, {type: Bug}], contains: "### Version"}  # it asks for the version
  needs-no-help: [{author: [maintainer, regular]}, {replied: maintainer}]
  unanswered: {label: needs-info, state: open, missing: [version, os]}
  in-other-hands: [{author: maintainer}, {replied: [reporter, maintainer, bystander]}]

rules:
  # A language model picks the earlier thread, or the section of the docs, that answers a new one.
  - id: known-answer
    on: open
    when: {kind: [issue, discussion], state: open, answered_in: [threads, docs]}
    unless: {author: maintainer}
    then:
      reply: >
        @{{ author }}, this may already be covered in {{ answer.link }}.
        If your case is different, please say how.

  # A maintainer writes `/similar`, or `/similar WORDS`.
  - id: similar-command
    on: comment
    when: {command: /similar, author: maintainer, kind: [issue, pull_request, discussion]}
    then:
      reply: |
        {{ "These look similar:" if similar or similar_docs else "I found nothing similar." }}
        {% for hit in similar[:5] %}
        - {{ hit.link }} (`{{ hit.number }}`, {{ hit.state }})
        {% endfor %}
        {% for hit in similar_docs[:3] %}
        - {{ hit.link }} (docs)
        {% endfor %}
    examples: {fires: {text: /similar, author: maintainer}}

  # A maintainer writes `/duplicate 12`.
  - id: duplicate-command
    on: comment
    when: {command: /duplicate, author: maintainer, kind: [issue, discussion], state: open}
    then:
      reply: "This is tracked in {{ args | first | thread }}."
      close: duplicate
      duplicate_of: "{{ args | first }}"

  # A maintainer writes `/ask`, or names the facts: `/ask os, python`.
  - id: ask-command
    on: comment
    when: {command: /ask, author: maintainer}
    then:
      ask: {for: '{{ args | default("version, os") }}', label: needs-info}
    examples: {fires: {text: /ask, author: maintainer}}

  # The form's version was left empty, or is "N/A" or the like.
  - id: bug-without-version
    mode: shadow  # often needless: backtest it, and remove this line if you like what it asks
    on: open
    when: {kind: issue, state: open, is: bug-form}
    unless: {is: needs-no-help}
    then: {ask: {for: version, also: os, label: needs-info}}
    examples: {fires: {text: "### Version\n\nN/A", labels: bug}}

  # This one needs a language model. It sets no label, so no reminder follows.
  - id: missing-environment
    mode: shadow  # often needless: backtest it, and remove this line if you like what it asks
    on: open
    when:
      kind: issue
      state: open
      about: >
        It reports a fault in this project. It gives no version of the project, no way to reproduce
        the fault and no cause, so a maintainer's first question would be for the version.
    unless: {is: [needs-no-help, bug-form]}
    then: {ask: {for: version, also: os}}

  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {is: unanswered}
    unless: {is: in-other-hands}
    then: {reply: "@{{ reporter }}, could you add the details asked for above?"}

  - id: no-answer
    mode: shadow  # decided and recorded, but not sent; remove this line once you trust it
    on: {label: needs-info}
    after: 21d
    when: {is: unanswered}
    unless: {is: in-other-hands}
    then:
      reply: Closing for now, as we cannot go on without those details. Reply here and this reopens.
      close: not_planned
