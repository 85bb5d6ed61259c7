# What the reader knows about ecosystems and languages. All of it is in lower case.
# A list holds regular expressions, unless its comment says that it holds words.

# Words: what may be joined to a package's name without making it another package.
package_prefixes: [incubator, apache, python, python3, py, lib, node, ruby, php]
package_variants: [gpu, cpu, 'cu\d{2,3}(?:mkl)?', mkl, nightly, headless, contrib, python, macos, lite,
  base, qt, sdk, cli, bin, git, desktop, app, weekly, release, dev, insiders, canary,
  '(?<=_)2\.1[0-3]']  # the last is the Scala version in an artifact's name

# Words: those of them that name a part, whose version counts only if the whole has none.
package_parts: [cli]

# Words: other names of a package. A fact that has the first name gets the others too.
aliases:
  mxnet: [mx]
  numpy: [np]
  pandas: [pd]
  tensorflow: [tf]
  opencv: [cv2]
  matplotlib: [mpl]
  scikit-learn: [sklearn]
  pytorch: [torch]
  kubernetes: [k8s]

# Words: things that reports give versions of. Their versions are never taken for a project's.
other_products: [os, operating system, system, kernel, distro, distribution, platform, device, firmware,
  driver, browser, chrome, chromium, firefox, safari, edge, opera, brave, vivaldi, electron, navegador, navigateur,
  terraform, opentofu, webpack, vite, python, pip, conda, anaconda, node, node.js,
  nodejs, npm, npx, yarn, pnpm, bun, deno, typescript, react native, java, jdk, jvm, jre, openjdk, kotlin,
  scala, gradle, maven, spark, ruby, php, perl, go, golang, rust, rustc, cargo, dart, flutter, swift,
  xcode, .net, dotnet, msbuild, visual studio, vs code, vscode, ide, editor, unity, compiler, gcc, g++,
  clang, llvm, msvc, cmake, bazel, glibc, openssl, qt, cuda, cudnn, nccl, tensorrt, tensorflow, tf, keras,
  pytorch, torch, numpy, scipy, pandas, pyarrow, docker, compose, kubernetes, kubectl, helm, database,
  mysql, postgres, postgresql, redis, nginx, homebrew, shell, terminal, api, protocol, schema, uname,
  操作系统, 系统, 浏览器, ос]

# Versions that only Chromium and Windows have.
foreign_versions: '\d{2,3}\.0\.\d{4}\.\d|10\.0\.\d{5}'

# Words: a key whose value tells what a "version" on one of the next lines is a version of.
subject_keys: [name, binary, browser, navegador, navigateur, chart, git, image, module, repo, repository,
  source, url]

# Words: keys of config files and manifests. A "version" beside one is that file's own.
file_keys: [apiversion, authors, compileroptions, configurations, dependencies, devdependencies,
  disable_existing_loggers, edition, formatters, jobs, kind, license, lockfileversion, main, networks,
  orbs, private, scripts, services, tasks, updates, volumes, workflows]

# Words: what stands between a name and its version in the name of a download.
download_words: [linux, win, win32, win64, windows, mac, darwin, osx, android, freebsd, static, setup,
  installer, portable, gnu, musl, msvc, gcc, universal]

# How the versions of some of them start.
version_shapes:
  python: '2\.(?:[67]|x)\b|3\.(?:\d\d?|x)(?!\d)'
  node: '\d+\.|[12]\d\b'
  go: '1\.\d'

# Words that make a field a question about a version.
version_words: [version, versions, ver, release, commit, revision, rev, sha, hash, branch, tag, -v,
  版本号, 版本, バージョン, 버전, версия, версии, версию, versión, versão, versione, wersja]

# Other names of such fields.
build_fields: '(?:app )?build(?: number| id)?'

# Words that may stand in the name of such a field without saying whose version it is.
neutral_words: [a, about, affected, affects, an, and, any, app, application, are, binary, bug, build, channel,
  cli, client, core, current, currently, date, details, did, do, does, encounter, engine, env,
  environment, exact, experiencing, find, for, found, framework, from, full, git, happen, has, have, i,
  id, if, in, include, info, information, installed, is, issue, it, library, my, name, "no", number, occur,
  of, "on", or, output, package, please, plugin, problem, product, program, project, provide,
  relevant, reproduce, reproducible, run, running, runtime, s, sdk, see, seeing, server, short, software,
  source, specify, tested, that, the, this, to, tool, use, used, using, was, were, what, where, which,
  with, you, your, 软件, 应用, 程序, 项目, 当前, 使用, 信息, 环境, 你, 您, 的, の, アプリ, ソフトウェア, 使用中, 情報,
  программы, приложения, пакета, библиотеки, de, la, da, do, del, der, des, du, di, aplicación, aplicação, aplicativo,
  anwendung, programa, qual, qué, welche, usada, utilizada, instalada, verwendete, installierte,
  verwendest, verwenden, nutzt, nutzen, benutzt, benutzen, sie, estás, está, usas, usa, utilizas, usando, você]

# Words that may stand between a name and its version in a sentence.
linking_words: ['versions?', ver, is, was, are, release, library, lib, package, installed, runtime, toolkit,
  framework, build, built, compiled, binary, from, source, commit, hash, id, sha, tag, branch, git, at,
  the, latest, current, stable, beta, channel, all, i, am, use, used, using, to, or, info, core, gui, cli,
  app, sdk, gpu, cpu, pip, vcs, appimage, python library, and distribution, s, m, have, newest, engine,
  'versi[oó]n', versão, versione, la, en, na, der, es, é, ist,
  '\.{2,}+', '\.git', exact, rev, ref, '\s+git_tag', '~>', '%', '/v\d\d?(?= )',
  '版本号?', 的, 为, 是, の, バージョン, は, 버전, 'верси[яию]']

# Words that are followed by a number without being the name of what it is a version of.
function_words: [a, about, affects, after, against, also, an, and, are, as, at, be, been, before, between,
  both, but, by, current, currently, downgraded, for, from, have, i, in, installed, into, is, it, latest,
  like, m, meant, my, new, not, now, of, official, old, "on", only, or, our, released, run, running, runs, since,
  stable, still, tested, testing, than, that, the, this, through, to, tried, try, under, until, upgraded,
  use, used, uses, using, vs, was, when, while, with,
  al, con, de, del, desde, el, en, es, hasta, la, pero, una, uso, usando, utilizo, utilizando, tengo, estoy, "y",
  até, com, da, do, é, e, em, estou, mas, na, "no", o, para, tenho,
  aber, ab, auf, bei, bis, das, der, die, habe, ich, ist, mit, nutze, benutze, verwende, seit, und, unter, von, zu,
  à, avec, depuis, est, le, mais, sur, vers, utilise, alla, dalla, ho]

# Words that may come before a number in a reply without naming what it is a version of.
reply_words: [ah, apologies, believe, build, checked, exactly, forgot, found, get, got, guess, had, here,
  hello, hey, hi, hm, its, just, maybe, me, mine, oh, ok, okay, one, oops, ours, out, please, plain, read,
  said, saw, say, see, so, sorry, sure, thanks, that, think, well, yeah, yep, "yes", you, dice, diz, mía,
  minha, muestra, mostra, meine, sagt, steht, zeigt]

# They end as verbs do, but the number after one is its value: "playback speed 1.5".
nouns_like_verbs: [speed, seed, feed, ceiling, encoding, padding, rating, sampling, scaling, setting,
  smoothing, spacing, string, timing]

# Words that make the number after them a version.
prepositions: ["on", in, with, using, use, running, since, as of, from, to, at, against, latest, current,
  tested, tried, built, both, '(?:stable|beta) (?:and|or)', con, en, desde, usando, uso, tengo, com, na, em,
  tenho, mit, seit, von, unter, nutze, verwende, avec, depuis]

# What stands between a version and the one that replaced it.
replacing_words: [to, до, a, a la, al, para, para a, para o, auf, zu, nach, à, à la, vers, alla]

# Words: branches and channels that stand for a version.
channels: [master, main, trunk, develop, dev, head, nightly, 'snapshots?', canary, 'insiders?', next, edge,
  unstable, beta, weekly, daily, online]
# Words: those of them that mean nothing else in a sentence.
distinct_channels: ['master(?! (?:machine|node|host|server|proc|pod|and (?:slave|worker)))', trunk,
  'nightly(?! (?:tests?|ci|jobs?))', 'snapshots?(?! (?:test|of|file|is tak))', insiders]

# Answers that give a version without naming one.
vague_versions:
  - '\b(?:latest|newest|most recent|current|last) (?:stable |official |docker )?(?:version|release|build|commit|code|source|stable)s?\b'
  - '\b(?:latest|newest) released\b'
  - '\b(?:on|using|with|to|running|from) (?:the )?latest\b(?! [a-z])'
  - '\b(?:updat|upgrad)\w+ to (?:the )?(?:latest|newest)\b'
  - '\bversions? (?:is|are) (?:here|whatever|in the|attached)\b'
  - '\b(?:on|in|with) (?:stable|beta)(?=[,.:)\n]| and | or | but )|\bchannel: ?(?:stable|beta|nightly)\b|\Anightly [a-z]+s\b'
  - '最新的?版|最新の?バージョン|последн\w+ верси'

# What follows a number that is a quantity.
units: ['%', '[kmgt]i?b\b', '[mnµu]?s\b', 'x\b', 'times\b', 'sec', 'min\b', 'minutes', 'hours?\b', 'days?\b',
  '[gmk]hz', 'px\b', 'fps\b', '[kmb]\b', 'mm\b', 'cm\b', 'inch', 'e[-+]?\d', '倍', '秒']

# What the words just before a version or a system say about it.
before:
  mentioned:
    - '\b(?:requires?|required|needs?|support for|supports|such as|at least|unlike|instead of|rather than)'
    - '\b(?:will be \w+|deprecated|removed|(?<!not )fixed) (?:in|on)(?: the)?(?: latest)?'
    - '(?:^|please |you |could |should |to |will |''ll )try(?: the)?(?: latest)?'
    - '(?:\bnot|n''t|\bnever) (?:yet )?(?:tried|tested|using|have)(?: it| this)?(?: on| with| an?)?'
    - '(?:''m|\bam) not on|(?:,|\band|\bbut|^) ?not(?: on| in| with| under)?'
    - '\bwhether(?: to)?(?: \w+)?|\bif (?:you(?:''re| are)? )?(?:on|using|use|running)'
    - '\b(?:generated (?:by|with)|(?:added|available|stabili[sz]ed|documented|changed) (?:in|since)|msrv(?: is)?|reported (?:against|for)|(?:colleague|friend|coworker)\b[^.]{0,20})'
    - '^(?:does|will|would|could|can) (?:this|it|that|you)\b[^.]{0,50}\b(?:on|in|with)'
    - '(?:\bwill|''ll|\bgoing to|\bgonna|\b(?:plan|want|intend|hop|about|need)\w* to|\b(?:should|shall|can|could) (?:i|we)|\blet me)(?: \w+)? (?:(?:up|down)grad|updat|install|test|check|switch|mov|try|use|get)\w*(?: (?:it|again|to|with|on))*|\bwait\w* for'
    - '\b(?:voy a|vou|werde|je vais) (?:\w+ ){1,3}?(?:a|para|auf|mit|con|com|à|la)'
    - '\b(?:no (?:lo |la )?(?:he|hemos) probado|no (?:lo |la )?probé|não (?:\w+ )?(?:test|experiment|tent)(?:ei|amos))(?: \w+)??(?: (?:con|en|com|n[ao]|em))?'
    - '\b(?:docs|documentation|manual|guide|changelog|release notes) (?:for|of)|\bto (?:update|upgrade),? run\b[^\n]{0,40}'
    - '#\d+ (?:reported|describe[sd]|mention(?:s|ed)|was)\b[^.]{0,40}\b(?:for|in|on|with|against)'
  # An update notice.
  offered:
    - '\b(?:update|upgrade|version|release)\b[^\n]{0,40}?\b(?<!not )(?:available|exists|is out|found)[!:,]?(?: at)?|\b(?:a|there is an?) (?:newer|new) (?:version|release)(?: of)?|\bplease (?:upgrade|update) to'
  last_good:
    - '^\W*(?:working|works|good)\b(?:\W+[\w./-]+/)?'
    - '\b(?:downgrad|revert|roll\w* ?back|went back|go\w* back|stay|stick|stuck)\w*(?: \w+)? (?:to|on|at|with)'
    - '(?<!no )(?<!não )\b(?:funciona(?:ba|va|ndo)?|funktionierte|ging|lief)(?: (?:bien|bem|es|noch|alles|perfectamente))* (?:con|en|com|na|em|mit|in|unter|bis|hasta|até)'
    - '\b(?:volv|volt|regres)\w+ (?:a|para)|\bzurück (?:auf|zu)|\bdowngrade (?:auf|a|para)'
    - '(?<!not )(?<!n''t )(?<!nt )(?<!longer )(?<!never )(?<!stopped )(?<!stops )(?<!to )\b(?:work(?:s|ed|ing)|used to work|pass(?:es|ed))(?: (?:just )?(?:fine|well|ok|okay|correctly|perfectly|great|as expected|for me|back))* (?:with|in|on|under|until|up to|up until|before)'
    - '\b(?:fine|ok|okay|no (?:such )?(?:problems?|issues?|errors?)) (?:with|in|on|under)'
    - '(?:\bnot|n''t) (?:happen|occur|appear|reproduce|reproducible|present|see (?:it|this)|the case|an issue)\w* (?:with|in|on|under)'
    - '\blast (?:known )?(?:good|working)(?: version| release)?(?: is| was)?|\bprevious(?:ly)?(?: on| used| version| was)*'
    - '\b(?:(?:up|down)grad|updat|migrat|mov|switch|bump)\w+(?: \S+){0,3} from|\b(?:regression from|compared (?:to|with)|prior to|back to|workaround\b[^.]{0,30})'
    - '\b(?:was|were) (?:on|using|running)|\b(?:expected|good|before)(?: version)?(?=[ ]?[:(])|found existing installation|uninstall(?:ing|ed)|✅|✔️?'
  first_bad:
    - '\b(?:since|as of|introduced (?:in|by|with)|start(?:ed|ing) (?:with|in|from)|first (?:saw|seen|noticed)(?: this| it)? (?:in|on|with)|regressed in|(?:newer|later|greater|higher) than)'
  # The writer says that this is the one they have.
  claimed:
    - '\b(?:i|we)(?:''m|''re| am| are)?(?: currently| now| still)? (?:on|using|use|running|run|have)|\bmy (?:\w+ )?is'
    - '\b(?:upgrad|updat)(?:ed|ing) to|\bstill \w+ (?:on|in|with)'
  corrected:
    - '\b(?:edit|update|actually|correction|sorry|i meant?)\b[^.\n\d]{0,20}'

# What the words just after one say about it.
after:
  mentioned:
    - '(?:support|tutorial|docs|documentation|guide)\b'
    - '(?:systems? )?(?:administrator|admin|engineer|consultant|specialist)\b(?=,|\n|$| at | \|)'  # a job
    - '(?:\w+ ){0,4}nicht (?:getestet|(?:aus)?probiert|versucht)|no (?:lo |la )?(?:he probado|probé)|(?:\w+ )?não testei'
  offered:
    - '(?:is |has been )?(?:now )?(?:available|released|out)(?=[.!,)\n]|$| at | now| for )'
    - 'to (?:update|upgrade)(?=[.!]?[ │|]*(?:\n|$))'
  last_good:
    - ',? ?(?:where|which|and|as|since|because) (?:\w+ ){0,3}?(?:works(?! not)|worked|is fine|went away|goes away|is gone|disappeared|(?:does|did)(?: not|n''t) (?:happen|occur|crash|fail))'
    - '(?:\w+ )?(?<!no )(?<!não )(?:funcionaba|funcionava|funciona bien|funciona bem|fonctionnait|funzionava)|(?:ging|lief|funktionierte|klappte)\b(?! (?:\w+ )?nicht)'
    - '(?:sí |si )?funciona(?: (?:bien|bem|normalmente))?(?=[.!,]|\n|$)|(?:funktioniert|geht|läuft) (?:es|alles)(?=[.!,]|\n|$)'
    - '(?:still |also )?(?:works|worked|(?:is|was) (?:fine|ok|okay|working|unaffected|not affected))\b(?! (?:not|incorrectly|badly|slow|only|differently))'
    - '(?:ok|fine|good|pass(?:es|ed)?)(?=[ ]*(?:[|,.)\n]|$))|✅|✔'
    - '[^\n,.]{0,6}(?:(?<!不)正常|是好的|没有?(?:这个|此)?问题)|では(?:動|問題な)|[^\n,.]{0,12}(?<!не )работал'
    - '(?:does|did)(?: not|n''t) have (?:this|the|that)|ha[sd] no (?:such )?(?:problem|issue)|fixe[sd] (?:it|this)'
  first_bad: ['\+(?![\w.])', '(?:and|or) (?:later|newer|above|up|higher)\b', 'onwards?\b', '以上|之后|以后']

# Words in a field's name that make its answer the last good version.
last_good_fields: '\b(?:last (?:known )?(?:good|work)|work(?:ed|ing)\b|previous|earlier|older|regress)'
# Fields that ask for a version other than the one in use.
other_version_fields: '\b(?:expected|target|fix(?:ed)?|minimum|required|desired|wanted|proposed|milestone)\b'

# A template's own words. Whatever they hold was not said by the writer.
hints:
  # [e.g. iOS]   (for example, 1.2)   [z. B. Windows]   (например, Ubuntu)
  - '[(\[（](?:e\.?g\b|for (?:example|instance)|example:|such as|i\.e\.|fill in\b|(?:p\. ?)?e[jxs][.:]|p[ao]r (?:ex\b|exempl[eo]|ejemplo)|e[jx]empl[eo]:|z\. ?b\b|zum beispiel|bspw|ad es|np\.|bijv|например|напр\.|例如|比如|如[:： ]|例[:：)え]|예[:)시])[^()\[\]）\n]{0,160}+[)\]）]'
  # [Linux or Windows?]   Which platform (Linux or Windows)?
  - '\[[^\[\]\n?]{1,160}+\?\](?!\()|\([^()\n]{1,80} or [^()\n]{1,40}\)\?'
  # (Paste the output of `git rev-parse HEAD` here.)
  - '\((?:paste|please|replace|a clear and concise) [^()\n]{0,200}+\)'
  # OS: e.g. Ubuntu
  - '(?:(?<=\n)|(?<=: ))(?:e\.g\b|z\. ?b\.|p\. ?e[jx]\.|p[ao]r (?:ex\.|exempl[eo]|ejemplo))[^\n]{0,80}+'
  # inputs, e.g. an empty one, crash
  - '\be\.g\b\.?,?(?:[^\n.,):]|\.(?=\S)){0,80}+'
  - '(?:请(?:填写|提供|您|输入|描述)|例如|пожалуйста,? укажите)[^\n]{0,80}+'
  # OS (Windows/Linux/macOS):   Platform (iOS, Android or both?):
  - '\((?:[a-z+` ]{1,16}+[/|,]){1,8}+[a-z+.`? ]{1,24}+\)(?=[* ]{0,3}:)'
  # OS: [Windows/macOS/Linux]
  - '(?<=: )[\[<](?:[a-z ]{1,16}+[/|]){2,8}+[a-z. ]{1,16}+[\]>](?!\()'
  # An unticked box, unless something was filled in after it.
  - '[-*] \[ \] (?![^\n]{1,120}?(?:\*\*[.:]|: \S))[^\n]{0,200}+'
  # A ticked box that confirms something: "[x] I have tried the latest version", "[x] If on Linux, …"
  - '[-*] \[x\] [*_]{0,2}(?:i|i''ve|i''m|if|it|this|my|the|yes)\b(?![^\n]{1,120}?: \S)[^\n]{0,300}+'
  # A commented example, with the lines under it.
  - '(?://|(?<!#)#) example(?::|(?=\n))[^\n]{0,80}+(?:\n(?!#|```)[^\n]{1,120}+){0,8}+'
  # No release has this number.
  - '(?<![\d.])0\.0\.0(?![\w.-])'
  # A user agent names the system that its own is like.
  - 'linux; (?=(?:u; )?android)|like mac os x'
  # Struck out.
  - '~~(?<!~~~)[^~\n]{1,120}+~~'
  # Python's banner and MXNet's diagnose.py name the compiler that built Python, not the writer's.
  - '\[(?:gcc|clang) [^\]\n]{1,80}+(?=\])|compiler {3,}+:[^\n:]{1,80}+|compiler : [^\n:]{1,80}? (?=build :)'
  # `flutter doctor` lists what the tools can build for.
  - '(?:android toolchain|android studio|develop for (?:android|ios|windows|linux))[^\n]{0,120}+'

# A whole answer that says nothing.
non_answers: [no response, none, 'n/?a', 'n\.a', nil, 'null', 'no', unknown, 'tb[da]', todo, idk,
  'not (?:found|sure|applicable|relevant|installed|available)', could not collect, 'see (?:above|below)',
  '(?:i )?do(?:n''?t| not) know', ':\w+:', 'x+(?:\.[xyz]+)*', '(?:\(.*\))?(?: ?\d\.(?!\d)[ .…]*)*', '!\[uploading [^\]]*\]\(',
  '(?:please|paste|enter|insert|your|replace|fill (?:in|me|this|out)|put|add|type|write)\b.*\b(?:here|below|me)',
  '(?:please|paste|enter|insert|your|replace) .*', 'fill(?: in| me| this)*', 'output goes here',
  无, 没有, 不知道, なし, 不明, нет, не знаю]

# The line that a mail program adds. Unlike all else here, it is in the case that they write.
mail_signatures: ['Sent (?:from|with|via) (?:my (?:iP|phone|mobile|[A-Z])|(?:Yahoo |Proton ?)?Mail\b|Outlook|Gmail|the Samsung)',
  '(?:Get|Obtener|Obter o?|Obtenha o|Baixe o|Obtenir|Télécharger|Téléchargez|Ottieni|Scarica|获取) ?Outlook',
  'Outlook (?:für|voor) \w+ (?:beziehen|herunterladen|downloaden)', 'Gesendet (?:von|mit) (?:Mail|Outlook|meinem|der)',
  'Von meinem [\w/ ]{1,30} gesendet', 'Envoyé (?:de|depuis|à partir de) (?:mon|Outlook|Yahoo|Courrier)',
  'Enviado (?:desde|des? de|de|do|a partir do|pelo) (?:m[ie]u?\b|Outlook|Yahoo|Correo|Email)', 'Inviato da (?:i[Pl]|Outlook|smart)',
  'Ver(?:zonden|stuurd) (?:vanaf|met) (?:mijn|Outlook)', 'Skickat från min', 'Wysłane z (?:iP|mojego)',
  'Отправлено (?:с|из) (?:iP|мо|устройства)', '从 ?\w+ ?版?邮件', '[发来]自我的', '\w+から送信', '나의 \w+에서 보냄']

# Output that lists versions. A bare "Version:" in it belongs to `owner`, or to the group of that name.
dumps:
  - start: '-{3}(?P<owner>\w+) info-{3}'  # MXNet's diagnose.py
    spans_paragraphs: true
  - start: '\bname ?: (?P<owner>\S+)(?=\s+version ?:)'  # pip show
  - start: '^\W{0,4}(?:package|extension|plugin|module|add-?on)(?: name)?\W{0,2}: (?P<owner>[^\n]{1,60})(?=\n\W{0,4}version)'
  - start: '\boutput of `(?P<owner>[\w.-]+) (?:-{0,2}version|-{0,2}info|env)\b[^\n]{0,30}\s*(?:```\w*)?'
  - start: '^ *[$>%#] ?(?:sudo )?(?P<owner>[\w.-]+) (?:-{0,2}version|-{0,2}info|env)\b[^\n]{0,30}$'
  - {start: '^installed versions\n-+', owner: pandas}
  - {start: '^homebrew_version:', owner: homebrew}
  - {start: '^client:(?: docker engine|\n (?:cloud integration|version: +\S+\n +api version))', owner: docker, spans_paragraphs: true}
  - {start: '^\.net (?:core )?sdk\b[^\n]{0,40}:$', owner: dotnet, spans_paragraphs: true}

# Headings that issue templates have. Any other heading right under an empty one is the writer's own.
template_headings: [actual, additional, alternative, anything else, 'behaviou?r', browser, checklist, checks,
  code of conduct, component, config, context, current, describe, description, details, device, environment,
  error, expect, impact, info, 'logs?\b', minim, motivation, 'notes?\b', operating, os\b, other, output, platform,
  possible, priority, problem, propos, related, relevant, repro, result, screenshot, severity, solution,
  stack, steps to, suggest, summary, system, use case, validation, version, what, which, why, workaround,
  would you, are you, 期望, 预期, 实际, 环境, 版本, 期待, 環境, バージョン, ожида, верси]

# Fields that ask for the operating system, and fields that may name it among other things.
system_fields: '^(?:(?:the|host|target|what|which|your|client|server|desktop) )?(?:os\b(?!\.)|distro|distribution$)|^running under$|^[\w ]{0,20}operating system|betriebssystem|sistema opera|système d.exploitation|uname|操作系统|系统环境|系统版本|^osの|операционн|\bос$'
platform_fields: 'platform|system|^host$|goos$|^description$|environment|^machine$|^rid$|\bdevice|系统|平台|环境|環境'

# Name, family, spellings.
systems:
  - [Ubuntu, Linux, '[klx]?ubuntu|unbuntu|ubunut|убунт[уае]']
  - [Debian, Linux, debian]
  - [CentOS, Linux, 'cent ?os(?: linux)?']
  - [RHEL, Linux, 'rhel|red ?hat(?: enterprise linux)?']
  - [Fedora, Linux, fedora]
  - [Amazon Linux, Linux, 'amazon ?linux']
  - [Arch Linux, Linux, 'arch ?linux|(?<=os: |use )arch(?![-=:_])|(?<=on )arch(?![-=:_])|^arch\W{0,4}$']
  - [Manjaro, Linux, manjaro]
  - [EndeavourOS, Linux, 'endeavour ?os']
  - [CachyOS, Linux, 'cachy ?os']
  - [SteamOS, Linux, 'steam ?os|steam deck']
  - [Linux Mint, Linux, 'linux ?mint|mint(?= [12]\d\b)']
  - [Rocky Linux, Linux, 'rocky(?: linux|(?= \d))']
  - [AlmaLinux, Linux, 'alma ?linux']
  - [Alpine, Linux, alpine]
  - [Gentoo, Linux, gentoo]
  - [NixOS, Linux, nixos]
  - [SUSE, Linux, '(?:open)?suse|sles']
  - [Pop!_OS, Linux, 'pop!?[_ ]?os']
  - [Raspberry Pi OS, Linux, 'raspbian|raspberry ?pi os']
  - [ChromeOS, Linux, 'chrome ?os|chromebook']
  - [Unraid, Linux, unraid]
  - [TrueNAS, Linux, 'truenas(?: scale)?']
  - [Proxmox, Linux, 'proxmox(?: ve)?']
  - [Synology DSM, Linux, 'synology(?: dsm)?']
  - [OpenWrt, Linux, openwrt]
  - [Home Assistant OS, Linux, 'home assistant os|haos']
  - [Void Linux, Linux, void linux]
  - [Kali, Linux, 'kali(?: linux)?']
  - [WSL, Linux, 'wsl2?']
  - [Linux, Linux, 'linux|линукс']
  - [macOS, macOS, 'mac ?os ?x|mac ?os|os ?x|macbook|imac|mac(?! addr| count| op)|darwin']
  - [macOS, macOS, 'el capitan|high sierra|mojave|catalina|big sur|monterey|ventura|sonoma|sequoia']
  - [Windows, Windows, 'windows(?:_nt| server)?|win(?=[ -]?(?:7|8|10|11|32|64|xp|arm64)(?![\d%]))|виндо?[уву]с']
  - [Android, Android, 'android|安卓|андроид|lineage ?os|graphene ?os']
  - [iOS, iOS, 'ios|ipados|tvos|watchos|iphone|ipad']
  - [HarmonyOS, HarmonyOS, 'harmony ?os|鸿蒙']
  - [FreeBSD, BSD, freebsd]
  - [OpenBSD, BSD, openbsd]
  - [NetBSD, BSD, netbsd]

# Paths and file names that exist on only one family of systems.
system_paths:
  Windows: '\b[c-h]:(?:\\{1,2}\w[\w .-]{2,40}+\\|/(?:users|program))|win_amd64'
  macOS: '/library/frameworks/|/opt/homebrew/|/usr/local/cellar/|(?<=file ")/users/|\.dylib\b|-macosx_\d'
  Linux: '(?:86_64|aarch64)-linux-gnu'

# Words: processor architectures, as they stand in platform triples.
architectures: [x86_64, x86-64, amd64, x64, x86, 'i[36]86', '386', aarch64, arm64, 'arm(?:v\d\w{0,2})?', riscv64\w*,
  'ppc64(?:le)?', s390x]

# Words: hosted notebooks. Someone who works in one has said all that they know of their system.
hosted_notebooks: ['colab(?:oratory)?', kaggle, sagemaker, databricks, binder, deepnote, codespaces]
