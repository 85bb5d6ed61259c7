# The built-in facts other than `os`. Patterns are in lower case and in verbose mode.
#
#   names     it is read like a package of these names
#   outputs   spellings that are surer than anything else
#   field     the name of a field that holds it, and what its answer must contain
#   traces    spellings that count only where nothing else does
#
# A spelling's value is its groups joined by dots, or else the whole match.

python:
  title: Python version
  help: Run `python --version`.
  names: [python, python3, cpython, pypy, py, питон, питона]
  traces: |
    python ([23]) \. (\d\d?) (?!\d)                        # lib/python3.8/
    | python (?:\.framework/versions)? / ([23]) \. (\d\d?)   # Python.framework/Versions/3.8
    | py ([23]) \. (\d\d?) (?!\d)                            # py3.5.egg
    | (?:python|py|cp|cpython-) (?: (2)([67]) | (3)([3-9]|1\d) )   # Python39, cp310, py27
      (?! \d | \.\d | [a-z]*\d*:\d | [a-z]{3} )                    # but not flags: python383:301
  field: ['^python version', '^(?:python ?)?[23]\b']

cuda:
  title: CUDA version
  help: Run `nvcc --version`.
  names: [cuda, cudatoolkit]
  outputs: 'cuda\ compilation\ tools,\ release\ (\d+) \. (\d)'
  traces: |
    cu (1\d|[789]) (\d) (?!\d)                         # mxnet-cu101
    | libcudart\.so\. (\d\d?) \. (\d) (?![\d.]*:)      # but not as a library that failed to load
    | cuda (\d\d?) \b (?![.:])
    | NO_GPU

cudnn:
  title: cuDNN version
  help: See `CUDNN_MAJOR` in `cudnn_version.h` or `cudnn.h`.
  names: [cudnn]
  outputs: |
    cudnn_major\ (\d+) (?: \s+ \#define\ cudnn_minor\ (\d+) )?
    | cudnn- [\d.]+ -\w+ -x64-v (\d+) \. (\d+)         # cudnn-10.1-linux-x64-v7.6
  traces: 'cudnn (\d) \b (?![.:]) | NO_GPU'

gpu:
  title: GPU model
  help: Run `nvidia-smi -L`.
  outputs: |
    (?:geforce\ |quadro\ |nvidia\ )? (?:[gr]tx|gt(?=\ )|mx(?=\d{3}\b)) \ ?a?\d{3,4} (?:\ ?ti|\ super)?
    | (?:tesla|quadro|nvidia)\ [a-z]{1,3}\d{1,4}[a-z]?\b         # Tesla V100, NVIDIA A10
    | titan\ ?(?:xp?|v|rtx)\b
    | (?:[vpah]100 | [kp][48]0 | a10g? | l40s? | [1-5]0[5-9]0\ ?ti)\b
    | t4(?=\ gpu)
    | (?:(?<=\ba\ )|(?<=\ban\ )|(?<=\bmy\ ))                     # "a 3090", "my T4"
      (?:[1-5]0[6-9]0(?!\ ?(?:x|by)\b) | t4 | a[2-6]000)\b (?!\.\d)
    | radeon (?:\ [a-z]{2,4})? \ ?\d{2,4}\w{0,3}
    | jetson\ (?:nano|tx\d|xavier|orin|agx)
    | apple\ m\d (?:\ pro|\ max|\ ultra)?\b
  field: ['^(?:gpus?|graphics(?: card)?)(?: models?| type| name|$)', '[a-z]{2}.*\d|\d.*[a-z]|^[a-z]\d']
  traces: NO_GPU

cpu:
  title: CPU model
  help: Run `lscpu`, or see the system's About page.
  outputs: |
    (?:xeon|core) (?:\((?:r|tm)\))? (?:\ cpu|\ gold|\ silver|\ platinum)?   # Xeon(R) Gold 6148
      \ (?:[ie]\d-?|w-)? \d{4,5}[a-z]{0,2} (?:\ v\d)?
    | i[3579][-\ ]\d{4,5}[a-z]{0,2}\b                                       # i7-9700K
    | (?:ryzen|epyc|threadripper) (?:\ \d)? (?:\ pro)? \ \d\w{2,5}
    | cortex-a\d\d | graviton\ ?\d?
    | apple\ m\d (?:\ pro|\ max|\ ultra)?\b | m[1-4]\ (?:pro|max|ultra|mac\w*|chip)\b
  field: ['^(?:cpu|processor)(?: model| type| name)?$|^model name$', 'intel|amd |arm|apple|xeon']

compiler:
  title: Compiler and its version
  help: Run `cc --version`.
  outputs: |
    (?:gcc | cc(?=\ \() | g\+\+ | clang(?:\+\+)? | llvm | icc | mingw(?:-w64)? | msvc | xcode)
      (?:\ \([^()\n]{1,50}\))? (?:\ version)? [\ :=-]{0,3}       # gcc (Debian 12.2.0-14) 12.2.0
      v?\d{1,2}(?:\.\d+){0,2} (?![\d.]*\w)
    | (?:visual\ studio | msvc | (?<!\d\ )vs) \ ?20[012]\d\b
    | compiler\ identification\ is\ \w+\ [\d.]+                  # CMake
  field: ['compiler version|^compiler$', '^(?!not ).*(?:\d|gcc|clang|msvc)']

node:
  title: Node.js version
  help: Run `node --version`.
  names: [node.js, nodejs, node]
  traces: 'node (?:/v|:) (\d\d)\b'

go:
  title: Go version
  help: Run `go version`.
  names: [golang, go]
  traces: 'go (1) \. (\d\d?) (?:\.(\d\d?))?'

# Stands for NO_GPU above. Someone without a GPU has answered every question about one.
no_gpu: |
  no\ cuda\b(?![-_]) | cpu[-\ ]only\b | no\ gpu\b(?!\ (?:mem|us|util)) | without\ (?:a\ )?gpu\b
