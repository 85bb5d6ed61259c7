# The conversations of `followup demo`. The first post of each opens the issue.
- title: Memory grows with every new input size
  shows: A variable that never shipped gets one answer. Quoting it does not set the rule off again.
  posts:
    - reporter: Our image service uses more memory for each new input size that it sees.
    - bystander: |
        I turned the cache off and it makes no difference:

        ```
        $ MXNET_MKLDNN_CACHE_SIZE=-1 python serve.py
        [09:14:02] src/operator/nn/mkldnn/mkldnn_base.cc:74: Allocate 65536 bytes with malloc directly
        ```
    - reporter: |
        > MXNET_MKLDNN_CACHE_SIZE=-1 python serve.py

        Thanks, the right name with a limit of 256 keeps it flat.

- title: Export fails for a hybridized network
  shows: One checklist asks only for what is missing, and follows the answers in place.
  posts:
    - reporter: |
        Exporting stops with this:

        ```
        Traceback (most recent call last):
          File "/opt/env/lib/python3.8/site-packages/mxnet/gluon/block.py", line 1077, in export
        RuntimeError: the graph has no outputs
        ```
    - bystander: It works for me with mxnet 1.9.1 on macOS.
    - reporter: I'm on win10.
    - reporter: "`pip list` says mxnet-cu102 1.7.0"

- title: Tutorial link is out of date
  shows: Commands set only labels that exist, and a user's text pings nobody.
  posts:
    - reporter: The second link in the quick start leads to an old page.
    - maintainer: "@mxnet-label-bot add [bug, @everyone]"
    - reporter: /followup mute

- title: Service runs out of memory when input sizes vary
  shows: A maintainer asks what the project already knows, and gets an earlier issue and the docs.
  files:
    docs/serving.md: |
      # Serving a model

      ## Choosing a device

      Pass a context to choose between the CPU and a GPU.

      ## Memory with varying input sizes

      Operators are cached for each input size. Pad your inputs to a few sizes, or limit the cache.
  posts:
    - reporter: After a day of requests with many different image sizes, memory is full.
    - maintainer: /similar

- title: How do I keep memory flat when input sizes vary?
  shows: This is a discussion. The reply goes into the sub-thread of the comment that it answers.
  category: Q&A
  posts:
    - reporter: Our requests have many different image sizes. Is there a limit that I can set?
    - maintainer: /similar

- title: RAM keeps growing when each request has another image size
  shows: A language model picks among the search's hits, or none. The words are the rule's.
  needs_model: true
  reporter: newcomer
  posts:
    - reporter: With one fixed size the memory is flat. With many sizes it never stops growing.
