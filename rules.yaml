# yaml-language-server: $schema=rules.schema.json
# Followup's rules for Apache MXNet. The grammar is in docs/rules.md.
version: 1

# Taking this label off ends a question, and a later one may set it again.
status_labels: [Pending Requester Info]

# Lines of MXNet's issue templates that people leave standing.
ignore:
  - Package used (Python/R/Scala/Julia)
  - Compiler (gcc/clang/mingw/visual studio)
  - For bugs or installation issues, please provide the following information.
  - If this is a feature request

facts:
  mxnet:
    title: MXNet version or commit
    version_of: [mxnet, mxnet-*]
    help: Run `pip show mxnet`, or `git rev-parse HEAD` in a source build.

conditions:
  crash:
    kind: issue
    state: open
    author: reporter
    contains: [Traceback (most recent, Segmentation fault, MXNetError, No MXNet installed]
    # diagnose.py finds no MXNet where another language's binding is in use.
    unless:
      contains: No MXNet installed
      all: {words: [Clojure, Scala, Julia, Perl], in: [title, prose]}

  other-binding:
    any:
      - {words: [C++, cpp, C API, Scala, Java, Julia, Clojure, Perl], in: [title, prose]}
      - {regex: ['(?-i)\bR\b', '(?-i)\bMXPred[A-Z]', '\.(cpp|scala|jl)\b'], in: [title, prose]}
      - contains: ["mxnet::cpp", mxnet-cpp, c_predict_api, MXPredCreate, org.apache.mxnet, ml.dmlc,
          library(mxnet)]
    unless: {contains: [Traceback (most recent, import mxnet, Python Info]}

  # A comment that says "me too" and nothing more: "+1", "Hi, I have the same problem."
  me-too:
    regex: >-
      (?s)\A(\W*(@\S+|hi|hello|\+1))*\W*((i|we)(.m| am)? (also )?(have|had|get|got|met|meet|see|hit|encounter|fac|hav|gett|see)\w* )?(exactly )?(the )?(same (here|issue|problem|error|bug)|me too)\b.{0,40}\z
    unless:
      - words: [not the same, if, closing, fixed, solved, work on]
      - regex: ['#\d', 'https?://']

  about-a-fault:
    - label: Bug
    - contains: [error, fail, crash, fault, hang, leak, cannot, "can't", unable, broken]
      in: title
    - {words: bug, in: title}

  not-a-bug:
    - label: [Feature request, RFC, Doc, Discussion]
    - {words: [feature request, RFC, roadmap, support for, add support], in: title}
    - in: title
      regex:
        - '^\W*(feature|proposal|discussion)\s*[]:)]'  # [Feature] …
        - '^(proposal (to|for)|(can|could|should) we)\b'

  solved:
    in: prose
    regex:
      - '\b(i|we)( have|''ve| finally| just)? (solved|fixed|resolved|figured)\b'
      - '\b(solved|fixed|resolved) (it|this|that|the (problem|issue|error)|by)\b'
      - '\b(problem|issue|error) (is |was |has been )?(solved|fixed|resolved|gone)\b'
      - '\b(works|working) (fine |well )?now\b'
      - '\bno (more|longer) (see|get|seg|crash|err)'
      - '\bturn(s|ed)? out\b'
    unless:  # "Has anyone solved this?"
      regex: '(not|n''t|never|anyone|anybody|someone|you|be)( yet| been| already)? (solved|fixed|resolved|working)'

  helps-others:
    - {regex: '\bif you (see|get|have|hit)\b', in: prose, unless: {author: reporter}}
    - {regex: '#\d+\W+(fixes|fixed|solves|resolves)\b', in: prose}  # "#123 fixes it"
    - {regex: ['\bbisect', '\b(these|following|those) commits\b'], in: prose}

  about-another-library:
    regex: '(import |site-packages.)(torch|tensorflow|cv2|caffe2?)\b'
    unless: {contains: mxnet, in: [title, prose, code]}

  about-our-ci:
    - contains: [jenkins.mxnet-ci, builds.apache.org, /work/mxnet/, runtime_functions.sh, ci/build.py]
      in: raw
    - {words: [flaky, CI, test failure], in: title}
    - label: Flaky

  # An answer to a known error is for someone who is stuck on it.
  not-stuck:
    - author: maintainer
    - is: [solved, helps-others, about-another-library, about-our-ci]

  found-the-cause:
    in: prose
    any:
      - words: [root cause, is caused by, was caused by, the fix is, quick fix, simple fix, easy fix,
          a fix would be, is wrong, is just wrong, is simply wrong, maybe use, should use,
          will be better, would be better, may be better, still working on, still investigating]
      - regex:
          - '/(blob|commit)/\S+#L\d|/pull/\d+'  # a link to a line or a pull request
          - '\b(after|since|by|in|from) (the |mxnet )?(PR )?#\d+'
          - '\bshould be [<>=]'
          - '\b(open|send|submit|create) an? (PR|pull request)\b'

  # A maintainer can run it on master, and needs no version.
  complete-program:
    # An import, and within 40 lines an assignment such as `x = mx.nd.ones(2)`.
    - regex: '^(>>> |\.\.\. )?(import mxnet|from mxnet\b.* import ).*\n((.*\n){0,40})(>>> )?[\w, ]+ = (mx|nd|np|gluon|nn)\.'
    # A snippet that makes its own data, and needs only the import.
    - regex: '^(>>> )?\w+ ?= ?mx\.(nd|np)\.(array|ones|zeros|arange|random\.\w+)\([(\[]*\d'
      in: code
    - {contains: static void main, in: [prose, code]}

  works-on-the-source:
    - {regex: '^\[(numpy|operator|op|test|large tensor|mxnet[ -]?\d)', in: title}  # [Numpy] …
    - contains: [MXNET_TEST_SEED, MXNET_MODULE_SEED]
    - regex: '(nosetests|pytest)\b.* tests/python'

  # With no working installation, there is no version to give.
  not-installed:
    - regex: 'version .(GLIBC|GLIBCXX|CXXABI|GOMP)_[\d.]+. not found'
    - {regex: ['(can.?t|cannot|unable to|fail\w* to) install', No module named], in: title}

  nothing-to-ask:
    - is: [complete-program, not-stuck, not-a-bug, found-the-cause, not-installed, works-on-the-source]
    - author: regular
    - replied: maintainer

  unanswered: {label: Pending Requester Info, state: open, missing: [mxnet, os, python]}

  in-other-hands:
    - author: maintainer  # who set the label for a question of their own, and follows it up
    - is: not-a-bug
    - replied: [reporter, maintainer, bystander]

rules:
  # Asking for the environment

  # Only a missing version causes a question. The system and Python are asked for along with it.
  - id: missing-environment
    when: {is: crash}
    unless: {is: nothing-to-ask}
    then:
      ask: {for: mxnet, also: os, label: Pending Requester Info}
    examples:
      fires:
        - text: Training ends in a segmentation fault after one epoch.
          missing: [mxnet, os]
        - text: I get an MXNetError from the first batch, on Ubuntu 18.04.
          missing: [mxnet]
        - "Segmentation fault. Caused by: java.lang.OutOfMemoryError. Is there a workaround?"
        - {text: "Segmentation fault. Has anyone solved this?", title: Crash in feature extraction}
      quiet:
        - Segmentation fault with mxnet-cu101 1.6.0.
        - "> Segmentation fault\n\nWhich batch size was that?"
        - {text: It should raise an MXNetError., title: "[Feature request] Check shapes early"}
        - {text: Segmentation fault, author: bystander}
        - {text: Segmentation fault, author: regular}
        - Thanks, no more segmentation fault!
        - Segmentation fault. The root cause is a missing check.

  - id: missing-python-environment
    when: {is: crash}
    unless: {is: [nothing-to-ask, other-binding]}
    then:
      ask: {for: mxnet, also: python, label: Pending Requester Info}
    examples:
      fires:
        - text: "Traceback (most recent call last):\n  File \"train.py\", line 3"
          missing: [mxnet, python]
      quiet:
        - Segmentation fault in my C++ program when it frees the executor.
        - Segmentation fault with MXNet 1.9.1.

  - id: same-here-environment
    on: comment
    once: author
    when:
      kind: issue
      state: open
      all: [{is: me-too}, {is: about-a-fault}, {missing: mxnet}, {missing: os}]
    unless:
      - is: nothing-to-ask
      - author: reporter
      # Once others have answered or confirmed, one more environment adds little.
      - replied: bystander
    then:
      ask: {for: mxnet, also: os}
    examples:
      fires:
        - {text: Same problem here., author: bystander, title: Import crashes}
      quiet:
        - {text: Same here on Windows 10., author: bystander, title: Import crashes}
        - {text: Me too!, author: bystander, title: "Feature request: fail early on bad shapes"}
        - {text: "Tested without MKL-DNN, and the same issue shows.", author: bystander, title: Import crashes}
        - {text: Same here., author: bystander, title: Import crashes, replied: maintainer}
        - {text: Same here., author: bystander, title: "How do I freeze a layer?"}

  # A maintainer writes `/ask`, or names the facts: `/ask cuda, gpu`.
  - id: ask-command
    on: comment
    when: {command: /ask, author: maintainer}
    then:
      ask: {for: '{{ args | default("mxnet, os, python") }}', label: Pending Requester Info}
    examples:
      fires:
        - {text: /ask, author: maintainer, missing: [mxnet, os, python]}
        - {text: "/ask cuda, GPU model", author: maintainer, missing: [cuda, gpu]}
      quiet: [/ask]

  - id: remind
    on: {label: Pending Requester Info}
    after: 7d
    when: {is: unanswered}
    unless: {is: in-other-hands}
    then:
      reply: >
        @{{ reporter }}, a gentle reminder: we are still waiting for the details asked for above.
        If the problem has gone away, please close this issue.
    examples:
      fires: [It crashes.]
      quiet:
        - {text: It crashes., state: closed}
        - {text: It crashes., labels: Feature request}
        - {text: It crashes., replied: maintainer}

  - id: no-answer
    mode: shadow
    on: {label: Pending Requester Info}
    after: 21d
    when: {is: unanswered}
    unless: {is: in-other-hands}
    then:
      reply: Closing for now, as we cannot go on without those details. Reply here and this reopens.
      close: not_planned
    examples:
      fires: [It crashes.]
      quiet: ["It crashes: mxnet 1.9.1, Python 3.8, Debian 11."]

  # MKL-DNN

  - id: mkldnn-cache-docs
    when:
      words: [MXNET_MKLDNN_CACHE_SIZE, MXNET_MKLDNN_CACHE_ENABLED]
    unless: {author: maintainer}
    then:
      reply: >
        @{{ author }} no release reads `{{ match.text }}`. It shipped in 1.4.0 as
        `MXNET_MKLDNN_CACHE_NUM`, which the 2.0 betas call `MXNET_ONEDNN_CACHE_NUM`
        ([docs](https://github.com/apache/mxnet/blob/1.9.1/docs/static_site/src/pages/api/faq/env_var.md?plain=1#L297)).
        It counts entries per operator cache, and the default of -1 means unlimited, not disabled.
        Set a limit only if varying input shapes make memory grow. `MXNET_MKLDNN_ENABLED=0`
        switches MKL-DNN off.
      label: MKLDNN
    examples:
      fires: [MXNET_MKLDNN_CACHE_SIZE=0 python train.py still leaks]
      quiet:
        - "> MXNET_MKLDNN_CACHE_SIZE\n\nThanks, that was it."
        - MXNET_MKLDNN_CACHE_NUM=100 helps.

  - id: mkldnn-unknown-format
    when: {contains: Unknown MKLDNN format for}
    unless: [{is: not-stuck}, {fact: {mxnet: ">=1.6"}}]
    then:
      reply: >
        `Unknown MKLDNN format` means that MKL-DNN chose a layout that is not in
        [MXNet's table](https://github.com/apache/mxnet/blob/1.5.1/src/operator/nn/mkldnn/mkldnn_base.cc#L372).
        That check is gone from 1.6.0 on, so use 1.6.0 or later.
    examples:
      fires: ["mxnet 1.4.1 says: Unknown MKLDNN format for 5 dimensions: 60"]
      quiet: ["On mxnet 1.7.0 I no longer see Unknown MKLDNN format for 4 dimensions"]

  - id: openmp-assertion
    when: {regex: 'Assertion failure at kmp_runtime\.cpp\(\d+\): __kmp_(thread|team)_pool'}
    unless: [{is: not-stuck}, {fact: {mxnet: ">=1.6"}}, {contains: [debug, RelWithDeb], in: [title, prose]}]
    then:
      reply: >
        The assertion in `kmp_runtime.cpp` comes from the OpenMP runtime. The
        [known case](https://github.com/apache/mxnet/issues/10856) is a debug CMake build with the
        bundled LLVM OpenMP, and [fixes](https://github.com/apache/mxnet/pull/17193) reached 1.6.0.
        Try 1.6.0 or later, or a release build.
    examples:
      fires: ["Assertion failure at kmp_runtime.cpp(6479): __kmp_thread_pool == __null."]
      quiet: ["mxnet 1.8.0: Assertion failure at kmp_runtime.cpp(6479): __kmp_thread_pool == __null."]

  # Environment variables

  # A maintainer writes `/docs MXNET_HOME`.
  - id: variable-docs
    # Each variable's line in env_var.md.
    each:
      MXNET_GPU_WORKER_NTHREADS: 50
      MXNET_CPU_WORKER_NTHREADS: 56
      MXNET_GPU_MEM_POOL_RESERVE: 88
      MXNET_GPU_MEM_POOL_TYPE: 93
      MXNET_ENGINE_TYPE: 112
      MXNET_EXEC_BULK_EXEC_TRAIN: 125
      MXNET_KVSTORE_BIGARRAY_BOUND: 157
      MXNET_ENABLE_GPU_P2P: 188
      MXNET_UPDATE_ON_KVSTORE: 193
      MXNET_BACKWARD_DO_MIRROR: 204
      MXNET_PROFILER_AUTOSTART: 216
      MXNET_CUDNN_AUTOTUNE_DEFAULT: 255
      MXNET_CUDA_ALLOW_TENSOR_CORE: 263
      MXNET_HOME: 288
      MXNET_MKLDNN_ENABLED: 292
      MXNET_MKLDNN_CACHE_NUM: 297
      MXNET_ENFORCE_DETERMINISM: 301
      MXNET_SUBGRAPH_BACKEND: 342
      MXNET_SAFE_ACCUMULATION: 348
      MXNET_USE_FUSION: 356
    on: comment
    when: {command: /docs, author: maintainer, words: "{{ key }}"}
    then:
      reply: >
        `{{ key }}`, its values and its default are described in
        [MXNet's list of environment variables](https://github.com/apache/mxnet/blob/1.9.1/docs/static_site/src/pages/api/faq/env_var.md?plain=1#L{{ value }}).
    examples:
      fires: [{text: "/docs {{ key }}", author: maintainer}]
      quiet: ["I set {{ key }}=1. Why does it still crash?"]

  # Libraries that do not load

  - id: cuda-runtime-missing
    when: {regex: '(?P<library>libcu(dart|blas|fft|rand|solver)\.so[.\d]*): cannot open shared object'}
    unless: {is: not-stuck}
    then:
      reply: >
        This build of MXNet needs `{{ match.library }}`, which is part of CUDA. Install the
        `mxnet-cuNNN` package that matches the CUDA you have (`nvcc --version`), and check that
        CUDA's `lib64` folder is in `LD_LIBRARY_PATH`
        ([earlier report](https://github.com/apache/mxnet/issues/3829)).
    examples:
      fires: ["OSError: libcudart.so.10.1: cannot open shared object file: No such file or directory"]
      quiet: ["I solved it: libcudart.so.9.0: cannot open shared object file came from an old path."]

  - id: nvidia-library-missing
    when: {regex: '(?P<library>lib(cudnn|nvrtc|nccl)\.so[.\d]*): cannot open shared object'}
    unless: {is: not-stuck}
    then:
      reply: >
        `{{ match.library }}` does not come with MXNet's package. It is one of NVIDIA's libraries and
        [must be installed separately](https://github.com/apache/mxnet/issues/20279), for your
        version of CUDA.
    examples:
      fires: ["OSError: libnccl.so.2: cannot open shared object file"]
      quiet: [I linked against libcudnn.so.8 and it loads.]

  - id: quadmath-missing
    when: {regex: 'libquadmath\.so[.\d]*: cannot open shared object'}
    unless: {is: not-stuck}
    then:
      reply: >
        MXNet's wheels need `libquadmath.so.0` from the system. Install `libquadmath0` on Debian
        and Ubuntu, or `libquadmath` on RHEL and CentOS
        ([docs](https://github.com/apache/mxnet/blob/1.9.1/tools/pip/doc/CPU_ADDITIONAL.md)).
    examples:
      fires: ["OSError: libquadmath.so.0: cannot open shared object file"]
      quiet: [ldd lists libquadmath.so.0 as found.]

  - id: windows-dll-missing
    when: {regex: '\[(Win)?Error 126\]'}
    unless: {is: not-stuck}
    then:
      reply: >
        Error 126 on import means that a DLL that `libmxnet.dll` depends on is not on `PATH`
        ([earlier report](https://github.com/apache/mxnet/issues/5623)). Find which one is missing,
        and add its folder to `PATH`.
    examples:
      fires: ["OSError: [WinError 126] The specified module could not be found"]
      quiet: ["PermissionError: [WinError 5] Access is denied", "import torch\n[WinError 126]"]

  - id: library-not-built
    when: {contains: Cannot find the MXNet library}
    unless: [{is: not-stuck}, {words: [pip, wheel], in: [title, prose]}]
    then:
      reply: >
        `Cannot find the MXNet library` means that the binding found no compiled `libmxnet`.
        Compile MXNet before you install the binding, or use a wheel with `pip install mxnet`
        ([earlier report](https://github.com/apache/mxnet/issues/15787)).
    examples:
      fires: ["RuntimeError: Cannot find the MXNet library."]
      quiet:
        - I cannot find the MXNet logo.
        - "After installing with pip: Cannot find the MXNet library."

  - id: binding-not-installed
    when:
      contains: No MXNet installed
      # The line also shows where the build itself failed, or under another interpreter.
      all:
        - regex: '\b(make -j|cmake|git clone|from source)'
        - regex: 'No module named .?mxnet\b|(can.?t|cannot|unable to) import mxnet'
    unless: {is: not-stuck}
    then:
      reply: >
        `diagnose.py` prints `No MXNet installed` whenever the import fails. After a source build,
        [install the binding](https://github.com/apache/mxnet/blob/1.9.1/docs/static_site/src/pages/get_started/build_from_source.md?plain=1#L236)
        and run the script again with the same interpreter.
    examples:
      fires: ["No MXNet installed.\n\nBuilt with make -j8, but I cannot import mxnet."]
      quiet: ["No MXNet installed.\n\ncmake stops with an error."]

  - id: numpy-bool
    when: {regex: 'module .numpy. has no attribute .bool\b'}
    unless: {is: not-stuck}
    then:
      reply: >
        MXNet uses `np.bool`, which newer NumPy has removed, and
        [no release mends that](https://github.com/apache/mxnet/issues/21165). Pin NumPy with
        `pip install "numpy<1.24"`; MXNet 1.9.1 imports with 1.23.5.
    examples:
      fires: ["AttributeError: module 'numpy' has no attribute 'bool'."]
      quiet: ["AttributeError: module 'numpy' has no attribute 'boolean_mask'"]

  - id: illegal-instruction
    when:
      words: Illegal instruction
      all: {regex: '\bimport(ing|ed)?\b'}
    unless:
      - is: not-stuck
      - {contains: illegal instruction was encountered}  # CUDA's, on the GPU
      - {words: [ARM, armv6, armv7, aarch64, Raspberry, Jetson, M1], in: [title, prose, code]}
    then:
      reply: >
        `Illegal instruction` on import usually means that the CPU lacks an instruction set that the
        wheel was built for: [AVX](https://github.com/apache/mxnet/issues/14664), or
        [AVX2 or F16C](https://github.com/apache/mxnet/issues/11911). `lscpu` lists yours. If one
        is missing, build MXNet from source on that machine.
    examples:
      fires: [">>> import mxnet\nIllegal instruction (core dumped)"]
      quiet: ["The import works. CUDA: an illegal instruction was encountered in epoch 3"]

  # GPUs

  - id: gpu-out-of-memory
    when: {regex: 'cudaMalloc (retry )?failed: out of memory'}
    unless:
      - is: not-stuck
      - {regex: 'batch.?size|leak|memory (keeps|increas|grow)|(several|multiple|many) (times|calls)|never (cleared|freed|released)|dynamic|varying', in: [title, prose]}
    then:
      reply: >
        `cudaMalloc` failed because the GPU's memory is full. The usual remedy is a
        [smaller batch size](https://github.com/apache/mxnet/issues/9713).
    examples:
      fires: ["MXNetError: cudaMalloc retry failed: out of memory"]
      quiet: ["Even with batch size 1 I get cudaMalloc failed: out of memory"]

  - id: gpu-architecture-missing
    when: {contains: no kernel image is available}
    unless: {is: not-stuck}
    then:
      reply: >
        `no kernel image is available` means that this binary
        [was not built for your GPU's architecture](https://github.com/apache/mxnet/issues/12142).
        Build from source with your GPU's compute capability in
        [`MXNET_CUDA_ARCH`](https://github.com/apache/mxnet/blob/1.9.1/config/linux_gpu.cmake#L54).
    examples:
      fires: ["CUDA: no kernel image is available for execution on the device"]
      quiet: [No kernel fits this image size.]

  - id: cpu-only-build
    when: {regex: 'Compile with USE_CUDA=1|(^|[^-] |[^- ])GPU support is disabled'}  # not CMake's "-- "
    unless: {is: not-stuck}
    then:
      reply: >
        That error means that a CPU-only build of MXNet was loaded. To use a GPU, install the
        [`mxnet-cuNNN` package](https://github.com/apache/mxnet/issues/8671) for your CUDA in its
        place, or [rebuild with `USE_CUDA=1`](https://github.com/apache/mxnet/issues/3739).
    examples:
      fires: ["MXNetError: Compile with USE_CUDA=1 to enable GPU usage"]
      quiet: [I built with make USE_CUDA=1., "```\n-- GPU support is disabled\n```"]

  # Building and testing

  - id: static-build-gfortran
    when:
      contains: staticbuild
      all: {regex: '(can.?t|cannot|not) find.{0,80}libgfortran\.so|libgfortran\.so.{0,20}No such file'}
    unless: {author: maintainer}
    then:
      reply: >
        The static build
        [looks for `libgfortran.so` under GCC 4.8](https://github.com/apache/mxnet/blob/1.6.0/tools/staticbuild/build_lib.sh#L53).
        It needs [gcc, g++ and gfortran of the same version](https://github.com/apache/mxnet/blob/1.6.0/tools/dependencies/README.md).
    examples:
      fires: ["tools/staticbuild/build.sh stops: cannot find libgfortran.so"]
      quiet: [ldd shows libgfortran.so.3]

  # Switched off: whoever pastes a failing test's seed knows what it is for.
  - id: replay-seed
    mode: off
    when:
      # Passing tests print seeds too, so take the one below the failure.
      regex:
        - '(?s-i)\b(FAIL|ERROR): \w*test.*?MXNET_TEST_SEED=(?P<seed>\d+) to reproduce'
        - 'Error seen with seeded test, use MXNET_TEST_SEED=(?P<seed>\d+)'
      all: {regex: '(?-i)\b(FAIL|ERROR): \w*test'}
    unless:
      - is: not-stuck
      - {words: [MXNET_TEST_COUNT, seed], in: prose}
    then:
      reply: >
        To replay that test with the same random numbers, set `MXNET_TEST_SEED={{ match.seed }}`.
        `MXNET_TEST_COUNT` repeats it, which shows whether it fails only now and then
        ([details](https://github.com/apache/mxnet/blob/1.9.1/tests/python/unittest/common.py)).
    examples:
      fires: ["```\nFAIL: test_ndarray.test_dot\nuse MXNET_TEST_SEED=4711 to reproduce.\n```"]
      quiet: ["```\nuse MXNET_TEST_SEED=4711 to reproduce.\nRan 1 test\nOK\n```"]

  # Labels

  - id: label-mkldnn
    when:
      - {words: [MKLDNN, MKL-DNN, oneDNN, DNNL], in: title}
      - words: [mkldnn_verbose, dnnl_verbose, onednn_verbose, Unknown MKLDNN format]
    then: {label: MKLDNN}
    examples:
      fires:
        - "```\ndnnl_verbose,exec,cpu,convolution,0.4\n```"
        - {on: open, title: Wrong sums with MKL-DNN}
      quiet: [I built with USE_MKLDNN=1.]

  - id: label-flaky
    when: {words: flaky, in: title}
    unless: {regex: 'flaky (network|connection|internet|wi-?fi)', in: title}
    then: {label: Flaky}
    examples:
      fires: [{text: It passes for me., title: Flaky test test_dot}]
      quiet: [My network connection is flaky.]

  - id: label-performance
    when:
      in: title
      regex: '\b(performance|perf|speed|throughput) (regress|degrad|drop)|\bslowdown\b|\b(much|\d+x|times) slower\b'
    then: {label: Performance}
    examples:
      fires: [{on: open, title: Performance regression in softmax}]
      quiet: [Running performance tests to find the best convolution algorithm]

  # With a language model, a new issue is pointed to the earlier one or the docs that answer it.
  - id: known-answer
    on: open
    when: {kind: [issue, discussion], state: open, answered_in: [threads, docs]}
    unless: {author: maintainer}
    then:
      reply: >
        @{{ author }}, this may already be covered in {{ answer.link }}.
        If your case is different, please say how.
    examples:
      fires: [{text: The export hangs., similar: Export never ends, choice: 2}]
      quiet: [{text: The export hangs., similar: Import is slow, choice: none}]

  # A maintainer writes `/similar`, or `/similar WORDS`, to see what the project already knows.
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
    examples:
      fires: [{text: /similar, author: maintainer}]
      quiet: [/similar]

  # The label bot's commands. A reply never names that bot, in case it is still listening.

  - id: label-add
    when: {command: "@mxnet-label-bot add"}
    then: {label: "{{ args }}"}
    examples:
      fires: ["@mxnet-label-bot add [Bug, Gluon]"]
      quiet: ["> @mxnet-label-bot add [Bug]", "Use `@mxnet-label-bot add [Bug]` for that."]

  - id: label-remove
    when: {command: "@mxnet-label-bot remove"}
    then: {unlabel: "{{ args }}"}
    examples:
      fires: [{text: "@mxnet-label-bot remove [Bug]", labels: Bug}]
      quiet: ["@mxnet-label-bot removed it already"]

  - id: label-update
    when: {command: "@mxnet-label-bot update", author: maintainer}
    then: {unlabel: "*", label: "{{ args }}"}
    examples:
      fires: [{text: "@mxnet-label-bot update [Bug]", author: maintainer}]
      quiet: ["@mxnet-label-bot update [Bug]"]
