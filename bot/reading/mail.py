"""Find what a mail program or GitHub appended to a reply sent by e-mail."""

import re
from collections.abc import Callable, Iterator

from bot.reading.scanning import scan
from bot.reading.vocabulary import VOCABULARY, any_of

# "On <date>, <someone> wrote:" is found by its verb, then checked backwards for the date.
_WROTE = re.compile(
    r"(?:wrote|écrit|escribió|escreveu|ha scritto|napisał(?:\(a\))?|napsal(?:\(a\))?|kirjoitti"
    r"|yazdı|написал(?:\(а\)|а)?|пишет|写道|寫道|のメール|のメッセージ|님이 작성|đã viết) ?[:：]"
    r"|(?:schrieb|schreef|skrev)\s[^:]{0,160}+:"
    r"|@[\w.*-]{1,60}+>\s?[:：]|wrote ---+"
)
_OPENING = re.compile(
    r"(?:\b(?:On|Le|El|Em|Am|Op|Il|Den|Dne|W dniu|Vào)\s|在|于)[^\n]{0,40}?\d"
    r"|^[^\n]{0,80}?(?:\d{4}\s?[年년/-]|\d\d? \w+\.? \d{4}|\d\d?\.\d\d?\.\d{4})",
    re.MULTILINE,
)
_MAIL_DETAIL = re.compile(r"\d\d?:\d\d|@[\w.*-]+>|\*\*\*@|\d, \d{4}|\d\d?/\d\d?/\d\d")
_QUOTED_MAIL = re.compile(r"\s*+(?:>[^\n]*+\n?(?:[^\n>][^\n]*+\n(?=>))?\s*?(?=\S|\Z))++")
_SURELY_MAIL = re.compile(r"@|\b20\d\d\b")
_RECIPIENT = r"(?:To|Cc|Subject|An|Betreff|À|A|Para|Aan|Till|Do|Кому|收件人|收件者|宛先|받는 사람)"
_HEADER = re.compile(
    r"(?:From|Von|De|Da|Van|Från|Od|От|发件人|寄件者|差出人|보낸 사람)\*{0,2} ?[:：]"
    rf"[^\n]{{1,160}}?(?:\n\W{{0,2}}{_RECIPIENT}[^\n]{{1,200}}+){{0,2}}"
    r"\s\*{0,2}(?:Sent|Date|Gesendet|Datum|Envoyé|Enviad[oa](?: el| em)?|Inviato"
    r"|Verzonden|Skickat|Wysłano|Отправлено|发送时间|发送日期|寄件日期|送信日時|보낸 날짜)"
    r"\*{0,2} ?[:：]"
)
_ADDRESSED = re.compile(rf"@|\b{_RECIPIENT}\*{{0,2}} ?[:：]")
_TO_THE_END = re.compile(
    r"-- ?(?:Original [Mm]essage|Replied Message|Ursprüngliche Nachricht|Message d'origine"
    r"|Mensaje original|原始邮件|回复的原邮件) ?--"
    r"|You are receiving this because you|Reply to this email directly"
)
_SIGNATURE = re.compile(rf"^{any_of(VOCABULARY.mail_signatures)}[^\n,]{{0,100}}$", re.MULTILINE)
_REACH = 240  # the longest attribution
_MAX_ATTRIBUTIONS = 200

IsAt = Callable[[int], bool]


def mail_tails(text: str, is_prose: IsAt, is_indented: IsAt) -> Iterator[tuple[int, int]]:
    """The ranges that the writer did not type. An answer below the quoted mail is theirs."""
    headers = (h for h in scan(_HEADER, text) if _ADDRESSED.search(text, h.start(), h.end() + 99))
    for candidates in (headers, _TO_THE_END.finditer(text)):
        if found := next((found for found in candidates if is_prose(found.start())), None):
            yield found.start(), len(text)
    for found in _SIGNATURE.finditer(text):
        if is_prose(found.start()):
            yield found.span()
    position = 0
    for _ in range(_MAX_ATTRIBUTIONS):
        if not (verb := _WROTE.search(text, position)):
            break
        start = _attribution_start(text, position, verb)
        position = verb.end()
        # Some mail programs indent this line, which makes it code in Markdown.
        if start is not None and (is_prose(start) or is_indented(start)):
            quoted = _QUOTED_MAIL.match(text, position)
            if quoted or _SURELY_MAIL.search(text, start, position):
                position = quoted.end() if quoted else len(text)
                yield start, position


def _attribution_start(text: str, floor: int, verb: re.Match[str]) -> int | None:
    floor = max(floor, verb.start() - _REACH)
    floor = max(floor, text.rfind("\n\n", floor, verb.start()))
    openings = _OPENING.finditer(text, floor, verb.end())
    starts = [o.start() for o in openings if _MAIL_DETAIL.search(text, o.start(), verb.end())]
    return starts[-1] if starts else None
