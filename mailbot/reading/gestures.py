"""Mail that a button sent, with no words of the author's: a reaction, and Outlook's recall."""

from engine.names import plain
from mailbot.reading.attachments import GMAIL_REACTION, leaves
from mailbot.reading.body import Body
from mailbot.reading.message import Message, disposition_of
from mailbot.reading.orders import has_orders
from mailbot.reading.patterns import lazy
from mailbot.reading.subject import Subject, read_subject

_REACTED = lazy(
    r"""(?:\[\w+\]\s*)? [^\n.!?"“:]{0,80}? (?:\.\ [^\n.!?"“:]{1,40}?)? \s*
        (?: reacted\ to\ your\ message | hat\ auf\ ihre\ nachricht\ reagiert | a\ réagi\ à\ votre\ message
          | (?:reaccionó|ha\ reaccionado)\ a\ [st]u\ mensaje | reagiu\ à\ sua\ mensagem
          | ha\ reagito\ al\ tuo\ messaggio | heeft\ gereageerd\ op\ (?:uw|je)\ bericht )
        \ ?: [\s_]*"""
)
_RECALL = lazy(
    r"""(?P<tags> (?:\[[^\[\]]*+\]\ ?)*+ )
        (?P<word> recall | rückruf | rappel | recuperar | recuperación | richiama | richiamo | intrekken | återkalla
          | tilbagekald | tilbakekall | peruuta | peruutus | odwołaj | odwołanie | odvolat | odvolání | visszahívás
          | cancelar | revogar | geri\ çek | отозвать | отзыв
          | 撤回 | 回收 | 取り消し | 회수 ) \ ?[:：]\ ? (?P<rest> .+ )"""
)
_LONGEST = 600


def is_reaction(message: Message, body: Body, text: str) -> bool:
    for part in leaves(message.root):
        # RFC 9078 lets a reaction come with words, and those are read as usual.
        if part.content_type == GMAIL_REACTION or (not text and disposition_of(part) == "reaction"):
            return True
    if len(text) > 200:
        return False
    has_icon = any("/assets/reaction/" in each.source and not each.ignored for each in body.pictures)
    return has_icon or (text.rstrip("*_ \n").endswith(":") and bool(_REACTED().fullmatch(text.replace("*", ""))))


def recalled_subject(subject: Subject, text: str) -> Subject | None:
    """The subject of the mail that this one would take back, if it is a recall."""
    # Most subjects have no colon but those of the stamp, and are spared the pattern.
    opening = subject.line.replace(subject.stamp, "") if subject.stamp else subject.line
    if subject.reply or len(text) > _LONGEST or not (":" in opening or "：" in opening):
        return None
    if not (found := _RECALL().fullmatch(subject.line)):
        return None
    recalled = read_subject(found["tags"] + found["rest"])
    # In other languages the word also means "reminder" or "cancel", but Outlook repeats the subject in the body.
    repeated = recalled.rest in " ".join(plain(text).split()) and any(mark in text for mark in '"“„«「')
    is_name = recalled.stamp and not recalled.character
    is_plain = found["word"].lower() == "recall" and not has_orders(text)
    return recalled if not is_name and (repeated or is_plain) else None
