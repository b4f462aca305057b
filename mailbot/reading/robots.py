"""Mail that no person wrote: bounces, automatic replies and digests. `Precedence: list` or `bulk` is no sign of it."""

import re

from mailbot.reading.message import Message
from mailbot.reading.patterns import lazy
from mailbot.reading.subject import Subject

# Headers that only robots write, with the values that say so; None stands for any.
_TELLTALES: dict[str, tuple[str, ...] | None] = {
    "auto-submitted": None,
    "x-autoreply": None,
    "x-autoreply-from": None,
    "x-autorespond": None,
    "x-auto-reply": None,
    "x-mail-autoreply": None,
    "x-vacation": None,
    "x-failed-recipients": None,
    "x-ms-embedded-report": None,
    "x-ms-exchange-message-is-ndr": None,
    "x-amz-sns-message-id": None,
    "x-list-administrivia": ("yes",),
    "x-apple-action": ("vacation",),
    "x-post-messageclass": ("9",),
    "x-fc-machinegenerated": ("true",),
    "precedence": ("auto_reply", "auto-reply"),
    "x-precedence": ("auto_reply", "auto-reply"),
}
_DAEMON = re.compile(r"(?:mail(?:er)?[-_.]?daemon|mdaemon|post_?master)(?:[-+][^@]*)?@")
_DAEMON_NAME = lazy(r"<> | mail(?:er)?[-_.\ ]?daemon | ^\W*postmaster\W*$ | mail\ delivery\ (?:sub)?s(?:ystem|ervice)")
_SERVICES = ("-bounces", "-request", "-admin", "-owner", "+owner", "+help", "noreply", "no-reply", "sympa", "staff")
_REPORTS = ("multipart/report", "message/delivery-status", "message/feedback-report")
_AWAY = lazy(
    r"""(?: auto(?:matic|mated)?[-\ ]?(?:reply|respons?e?) | auto | out\ of\ (?:the\ )?office (?:\ (?:auto-?)?reply)?
      | automatische?\ antwo+r[td] | abwesenheits?(?:notiz|nachricht) | abwesend | afwezig | réponse\ automatique
      | respuesta\ automática | resposta\ automática | risposta\ automatica | fuori\ sede | automatiskt?\ svar
      | autosvar | automaattinen\ vastaus | odpowiedź\ automatyczna | automatyczna\ odpowiedź | automatická\ odpověď
      | automatikus\ válasz | otomatik\ yanıt | автоматический\ ответ | автоответ | αυτόματη\ απάντηση
      | 自動応答 | 自動返信 | 自动回复 | 自动答复 | 自動回覆 | 자동\ ?(?:회신|응답) ) (?:\ re)? \ ?:"""
)
_FAILED = lazy(
    r"""undeliver(?:able|ed) | returned\ mail | failure\ notice | (?:e?mail\ |message\ )?delivery\ (?:has\ )?fail\w*
      | delivery\ status\ notification | non-?delivery | mail\ system\ error | complaint\ about\ message
      | (?:mail|message)\ (?:could\ )?not\ (?:be\ )?delivered | unzustellbar | non\ remis | no\ se\ puede\ entregar
      | non\ recapitabile | onbestelbaar | não\ é\ possível\ entregar | не\ удается\ доставить
      | メールエラー | 配信不能 | 系统退信"""
)
_DELAYED = lazy(r"delay | warning: | still\ being\ retried | not\ yet\ been\ delivered")
_DIGEST = lazy(
    r"""digest,\ vol\ \d+,\ issue\ \d | ^digest\ (?:for|of)\ \S+@ | ^digest\ (?:\#|number\ )\d
      | \ digest\ \d+\ \w+\ \d{4} | ^abridged\ summary\ of\ \S+@ | nachrichtensammlung,\ band\ \d
      | ,\ vol\ \d+,\ (?:parution|envío)\ \d"""
)


def is_automatic(message: Message, subject: Subject, sender: str | None) -> bool:
    return (
        _has_telltale(message)
        or _has_null_sender(message)
        or _is_daemon(message, sender)
        or _is_report(message)
        or _is_robots_subject(message, subject, sender)
    )


def _has_telltale(message: Message) -> bool:
    for name in _TELLTALES.keys() & message.headers.keys():
        value, telling = message.headers.first(name).partition(";")[0].strip().lower(), _TELLTALES[name]
        if value in telling if telling else value.partition(" ")[0] not in ("no", "false"):
            return True
    return False


def _is_report(message: Message) -> bool:
    """A report deeper down is one that a person forwarded."""
    root = message.root
    return root.content_type in _REPORTS or any(part.content_type in _REPORTS for part in root.children)


def _is_robots_subject(message: Message, subject: Subject, sender: str | None) -> bool:
    """A list replaces the null sender and may drop the headers, so the subject can be the only sign.

    A person may write "Delivery failed?" too, so the words count only before a colon or from an unattended address.
    """
    if _is_unattended(sender):
        # fml marks its own notices and the posts that it passes on with the same header.
        return "x-mlserver" in message.headers or bool(_FAILED().match(subject.rest) or _AWAY().match(subject.rest))
    words, colon, _ = subject.rest.partition(":")
    if subject.reply or not colon or words[-1:].isdigit():
        return False
    return bool(_AWAY().match(subject.rest) or _FAILED().fullmatch(words.rstrip()))


def _is_unattended(sender: str | None) -> bool:
    return not sender or sender.partition("@")[0].endswith(_SERVICES)


def _is_daemon(message: Message, sender: str | None) -> bool:
    if sender and _DAEMON.match(sender):
        return True
    written = message.headers.first("from").lower()
    return (not sender or "deliver" in written or "daemon" in written) and bool(_DAEMON_NAME().search(written[:300]))


def _has_null_sender(message: Message) -> bool:
    if "return-path" not in message.headers:
        return False
    path = message.headers.first("return-path").strip("<> ").lower()
    return not path or path.startswith("mailer-daemon")


def is_bounce(message: Message, subject: Subject, sender: str | None) -> bool:
    """Whether an automatic mail says that delivery has failed for good."""
    for part in message.parts:
        if part.content_type in ("message/delivery-status", "message/global-delivery-status"):
            report = (message.content(part) or b"")[:100_000].lower().replace(b" ", b"")
            if b"action:" in report:
                return b"action:fail" in report
        elif part.content_type in ("message/disposition-notification", "message/feedback-report"):
            return False
    if _AWAY().match(subject.rest) or _DELAYED().search(subject.line.partition("[")[0]):
        return False
    if _is_unattended(sender) and "auto-submitted" not in message.headers:
        return True
    failed = "x-failed-recipients" in message.headers or _FAILED().match(subject.rest)
    return bool(failed) or _is_daemon(message, sender)


def is_digest(message: Message, subject: Subject) -> bool:
    """A reply to a digest keeps its subject, but a person wrote it."""
    if subject.reply:
        return False
    if any(part.content_type == "multipart/digest" for part in message.parts):
        return True
    return not subject.character and not subject.stamp and bool(_DIGEST().search(subject.rest))
