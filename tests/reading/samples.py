"""Small mails, written out byte for byte so that a test shows what is on the wire."""

from mailbot.reading import MARKER, read_mail

KEY = "mbkabcdefgh234567ab"
OTHER_KEY = "mbkzzzzzzzz22222222"
ACTION = "[Tide] Wren - 03/04/21-10:00:00"
DRAFT = f"[Tide] Draft: Thursday 4 March 2021, 10:00 ({KEY})"
LETTER = f"##- {MARKER} - {KEY} -##\n\nWren steals the pearl in secret.\napprove anyway\n"
LIST = {"List_Id": "The Tide <tide.lists.test>", "List_Post": "<mailto:tide@lists.test>"}


def raw(body="Pass", subject=ACTION, **headers):
    """A header's value may be a list, to repeat it, or None, to leave it out."""
    fields = {"From": "Wren <wren@home.test>", "To": "tide@lists.test", "Subject": subject, "Message_ID": "<1@home>"}
    lines = [
        f"{name.replace('_', '-')}: {value}\r\n"
        for name, values in (fields | headers).items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    return "".join(lines).encode() + b"\r\n" + (body if isinstance(body, bytes) else body.encode())


def read(body="Pass", subject=ACTION, **headers):
    return read_mail(raw(body, subject, **headers))


def part(kind, content, *headers):
    return "\n".join([f"Content-Type: {kind}", *headers, "", content])


def multipart(kind, *parts, boundary="cut"):
    """The arguments that make `raw` or `read` give a multipart mail."""
    body = "".join(f"--{boundary}\n{each}\n" for each in parts) + f"--{boundary}--\n"
    return {"body": body, "Content_Type": f"multipart/{kind}; boundary={boundary}"}


def quoted(text):
    return "".join(f"> {line}\n" for line in text.splitlines())


def html(source, subject=ACTION, **headers):
    return read(source, subject, Content_Type="text/html; charset=utf-8", **headers)
