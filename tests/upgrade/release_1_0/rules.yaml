version: 1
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
