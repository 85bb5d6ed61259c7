version: 1
status_labels: [needs-info, waiting, stale]
rules:
  - id: hint
    when: {words: cache}
    then: {reply: "@{{ author }} see the docs.", label: docs}
  - id: ask
    when: {words: crash}
    then: {ask: {for: [os, python], label: needs-info}}
  - id: remind
    on: {label: needs-info}
    after: 7d
    when: {state: open}
    then: {reply: "Any news?"}
  - id: no-answer
    mode: shadow
    on: {label: needs-info}
    after: 21d
    then: {reply: Closing., close: not_planned}
  - id: finish
    on: comment
    when: {words: finish}
    then:
      reply: Bye.
      unlabel: Bug
      label: [done, docs]
      assign: mae
      react: eyes
      close: not_planned
      lock: resolved
  - {id: shut, when: {words: shut}, then: {close: yes}}
  - {id: back, when: {words: back}, then: {reopen: yes}}
  - id: ask-command
    when: {command: /ask, author: maintainer}
    then: {ask: {for: "{{ args }}", label: needs-info}}
  - {id: untag, when: {command: /untag}, then: {unlabel: "{{ args }}"}}
  - {id: slow, once: event, when: {words: slow}, then: {label: docs}}
  - {id: welcome, once: author, when: {words: hello}, then: {reply: Welcome.}}
  - {id: give-up, on: {label: waiting}, after: 3d, then: {reply: Giving up., close: not_planned}}
  - {id: expire, on: {label: wontfix}, after: 1h, then: {close: not_planned}}
  - {id: nudge, on: {idle: 2d}, when: {label: watched}, then: {reply: "Still there?"}}
  - {id: close-stale, on: {idle: 1h}, when: {label: stale}, then: {close: not_planned}}
