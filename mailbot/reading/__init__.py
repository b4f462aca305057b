"""Bytes in, values out: what a mail says and who it claims to be from. No database, settings or network."""

from mailbot.reading.attachments import Attachment
from mailbot.reading.contacts import closing_block
from mailbot.reading.flowing import flow
from mailbot.reading.keys import KEY, MARKER
from mailbot.reading.limits import LARGEST_MAIL, Refused
from mailbot.reading.lists import is_list_made
from mailbot.reading.mail import MESSAGE_ID, Mail, read_for_another, read_mail
from mailbot.reading.subject import Subject, read_subject

__all__ = [
    "KEY",
    "LARGEST_MAIL",
    "MARKER",
    "MESSAGE_ID",
    "Attachment",
    "Mail",
    "Refused",
    "Subject",
    "closing_block",
    "flow",
    "is_list_made",
    "read_for_another",
    "read_mail",
    "read_subject",
]
