"""Mail that no person wrote: bounces, automatic replies and digests. `Precedence: list` or `bulk` is no sign of it."""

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
_DAEMONS = ("mailer-daemon", "mailer_daemon", "mailerdaemon", "mail-daemon", "postmaster", "post_master", "mdaemon")
_SERVICES = ("-bounces", "-request", "-admin", "-owner", "+owner", "+help", "noreply", "no-reply", "sympa")
_AWAY = lazy(
    r"""(?: auto(?:matic|mated)?[-\ ]?(?:reply|respons?e?) | auto | out\ of\ (?:the\ )?office (?:\ auto-?reply|\ reply)?
      | automatische?\ antwo+r[td] | abwesenheits?(?:notiz|nachricht) | abwesend | afwezig | réponse\ automatique
      | respuesta\ automática | resposta\ automática | risposta\ automatica | fuori\ sede | automatiskt?\ svar | autosvar
      | automaattinen\ vastaus | odpowiedź\ automatyczna | automatyczna\ odpowiedź | automatická\ odpověď
      | automatikus\ válasz | otomatik\ yanıt | автоматический\ ответ | автоответ | αυτόματη\ απάντηση
      | 自動応答 | 自動返信 | 自动回复 | 自动答复 | 自動回覆 | 자동\ ?(?:회신|응답) ) \ ?:"""
)
_FAILED = lazy(
    r"""undeliver(?:able|ed) | returned\ mail | failure\ notice | (?:e?mail\ |message\ )?delivery\ (?:has\ )?fail
      | delivery\ status\ notification | non-?delivery | mail\ system\ error | (?:mail|message)\ (?:could\ )?not\ (?:be\ )?deliv
      | unzustellbar | non\ remis | no\ se\ puede\ entregar | non\ recapitabile | onbestelbaar | não\ é\ possível\ entregar
      | не\ удается\ доставить | メールエラー | 配信不能 | 系统退信"""
)
_DELAYED = lazy(r"delay | warning: | still\ being\ retried | not\ yet\ been\ delivered")
_DIGEST = lazy(
    r"""digest,\ vol\ \d+,\ issue\ \d | ^digest\ (?:for|of)\ \S+@ | ^digest\ (?:\#|number\ )\d | \ digest\ \d+\ \w+\ \d{4}
      | ^abridged\ summary\ of\ \S+@ | nachrichtensammlung,\ band\ \d | ,\ vol\ \d+,\ (?:parution|envío)\ \d"""
)


def is_automatic(message: Message, subject: Subject, sender: str | None) -> bool:
    headers = message.headers
    for name in _TELLTALES.keys() & headers.keys():
        value, telling = headers.first(name).partition(";")[0].strip().lower(), _TELLTALES[name]
        if value in telling if telling else value.partition(" ")[0] not in ("no", "false"):
            return True
    if message.root.content_type == "multipart/report" or _is_daemon(message, sender) or _has_null_sender(message):
        return True
    if sender and sender.partition("@")[0].endswith(_SERVICES) and "x-mlserver" in headers:
        return True
    # A list replaces the null sender, and may drop the headers too. A player's own post begins with the name instead.
    if ":" in subject.rest[:40] and _AWAY().match(subject.rest):
        return True
    return not subject.reply and not subject.tags and _says_failed(subject, sender)


def _says_failed(subject: Subject, sender: str | None) -> bool:
    """A person may write "Delivery failed?" too, so the words count before a colon or from an unattended address."""
    unattended = not sender or sender.partition("@")[0].endswith(_SERVICES)
    return (unattended or ":" in subject.rest) and bool(_FAILED().match(subject.rest))


def _is_daemon(message: Message, sender: str | None) -> bool:
    if sender:
        return sender.startswith(_DAEMONS)
    written = message.headers.first("from").lower()
    return "<>" in written or any(daemon in written for daemon in _DAEMONS)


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
    return (
        "x-failed-recipients" in message.headers or _is_daemon(message, sender) or bool(_FAILED().match(subject.rest))
    )


def is_digest(message: Message, subject: Subject) -> bool:
    """A reply to a digest keeps its subject, but a person wrote it."""
    if subject.reply:
        return False
    if any(part.content_type == "multipart/digest" for part in message.parts):
        return True
    return not subject.character and not subject.stamp and bool(_DIGEST().search(subject.rest))
