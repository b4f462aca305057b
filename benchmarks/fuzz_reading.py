"""Feed damaged mail to the reader, and fail on any exception but a refusal or any input that takes over a second.

Usage: fuzz_reading.py SECONDS [--seed N] [MORE.eml ...]
"""

import argparse
import random
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

from mailbot.reading import MARKER, Refused, closing_block, flow, read_mail, read_subject

KEY = "mbkabcdefgh234567ab"
SUBJECT = "Re[2]: [EXT] [Tide 12] Renée - 03/04/21-10:00:05 - the pier"
TEXT = f"""CAUTION: This email came from outside the company.

She dives from the end of the pier and swims for the wreck, where the old bell
still hangs. [cid:map] \nAction: Wits\n>From here\n---\nBest regards,\nWren Ash | Diver\nT: +1 202 555 0100
I work part-time.

This email is confidential. If you have it in error, delete it.
Sent from my iPhone

On Thu, 4 Mar 2021 at 10:02, Bot <
bot@home.test> wrote:
> Old words

-----Original Message-----
From: Bot <bot@home.test>
Sent: 4 March 2021 10:02
Subject: [Tide] Draft ({KEY})

##- {MARKER} - {KEY} -##
"""
HTML = f"""<style>a{{}}</style><p class=x>One&nbsp;<i>two <b>th</b>ree</i><br></p><ol start=2><li><s>Gone</s>
<a href="https://a.test/b">a <u style="font-weight:700">map</u></a></ol><table><tr><td>1<td><img src="cid:map"></table>
<div id=Signature>Wren<img src="data:image/png;base64,QUJD"></div>
<pre>{TEXT}</pre><hr><blockquote type="cite">Old</blockquote>"""
# Pieces that mean something to some stage of the reader.
TOKENS = [
    *"\n\r\0\t<>\"'()[]:;,@=-_*#&\\/.1é\u200e：",
    *("=?", "?=", "=?utf-8?b?", "=?utf-16?q?a?=", "<!--", "<div>", "</p>", "<br>", "<pre>", "<style", "&#1", '="'),
    *(" ", "\n\n", "\n ", "\n> ", "\n-- \n", "\n--", "\n---", "Re: ", "[a]", "10:00 ", "1/1/", "a@b.c ", "above this "),
    *("\nFrom: a@b.c", "\nDate: 2021 10:00", "\nA wrote:", "\n>From ", "\nContent-Type: message/rfc822\n\n", KEY),
    *("; charset=utf-16", "; charset=hz-gb-2312", "; format=flowed", "\nContent-Transfer-Encoding: base64"),
    *("<b>", "<i>x", "</i>", "<p><b a=1>", "<li><dd>", "<td>", "<table>", "<svg>", "<a href=http://a>", " a=b", "<s>"),
    *("<div id=Signature>", "<div class=gmail_quote>", "<img src=cid:map>", "<div id=divRplyFwdMsg>", "&#xd800;"),
    *('\n"Fair winds"', "\nPlease note ", ", cell 07700 900123", "\nMIME-Version: 1.0", "\nIda Marsh\n", " - Tom"),
    *("Recall: ", "[EXT]", "\nBest,", "\n555 0100", " www.", "this email ", "\n" + "word " * 14, "\u2063", "\u200b"),
]
LISTS = [
    {},
    {"List-Id": "<tide.lists.test>", "X-Mailman-Version": "3.3", "Reply-To": "a@b.test"},
    {"List-Post": "<mailto:tide@lists.test>", "X-Mailman-Version": "2.1", "Cc": "Wren <a@b.test>, c@d.test"},
    {"List-Id": "<tide.lists.test>", "X-Google-Group-Id": "1", "X-Original-From": "a@b.test", "Return-Path": "<>"},
    {"List-Id": "<tide.lists.test>", "X-Sequence": "1", "X-Original-From": "a@b.test"},
]


def seeds() -> list[bytes]:
    mails = []
    for headers in LISTS:
        for shape in ("8bit", "base64", "quoted-printable", "html", "alternative", "picture", "wrapped"):
            mail = EmailMessage()
            for name, value in ({"From": "Wren via Tide <tide@lists.test>", "Subject": SUBJECT} | headers).items():
                mail[name] = value
            fill(mail, shape)
            for number, part in enumerate(mail.walk()):
                if part.get_content_maintype() == "multipart":
                    part.set_boundary(f"cut{number}")
            mails.append(bytes(mail))
    return mails


def fill(mail: EmailMessage, shape: str) -> None:
    if shape == "html":
        mail.set_content(HTML, subtype="html", cte="8bit")
    elif shape == "alternative":
        mail.set_content(TEXT)
        mail.add_alternative(HTML, subtype="html")
    elif shape == "picture":
        fill(mail, "alternative")
        mail.add_attachment(b"PNG", "image", "png", cid="<map>", filename="carte du port é.png")
    elif shape == "wrapped":
        fill(inner := EmailMessage(), "alternative")
        mail.add_attachment(inner)
    else:
        mail.set_content(TEXT, cte=shape)


def mutate(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 5)):
        at = chance.randint(0, len(data))
        end = at + chance.choice((0, 0, 1, 5, 40))
        piece = chance.choice(
            ("".join(chance.choices(TOKENS, k=chance.randint(1, 3))).encode(), chance.randbytes(2), data[at:end], b"")
        )
        # Long runs are what expose a pattern that takes quadratic time.
        repeats = chance.choices((1, 30, 3000, 60_000), weights=(200, 20, 4, 1))[0]
        data = data[:at] + piece * repeats + data[end:]
    return data


def read(data: bytes, as_subject: bool) -> None:
    if as_subject:
        read_subject(data.decode(errors="surrogateescape")).line.encode()
        return
    texts = None
    with suppress(Refused):
        mail = read_mail(data)
        texts = mail.text + mail.whole + mail.subject.line
    if texts is not None:
        assert b"\0" not in (texts + mail.top + mail.uncut + mail.left_out + mail.top_left_out).encode()
        assert b"\0" not in (mail.guessed + mail.unguessed).encode()
        "".join([mail.below_top, *mail.below_marker, flow(mail.top), mail.unreadable, str(mail.reaction)]).encode()
        assert all(each.name.isprintable() and "/" not in each.name for each in mail.attachments)
        assert (closing_block(mail.top) or 0) <= len(mail.top)


def fail(data: bytes, why: str) -> None:
    with tempfile.NamedTemporaryFile(prefix="fuzz-", suffix=".eml", delete=False) as file:
        file.write(data)
    sys.exit(f"{why}\nThe input is in {file.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float)
    parser.add_argument("files", nargs="*", type=Path, help="more mail to start from")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, mails = random.Random(options.seed), seeds() + [path.read_bytes() for path in options.files]
    count, slowest, deadline = 0, 0.0, time.monotonic() + options.seconds
    while time.monotonic() < deadline:
        count += 1
        as_subject = count % 4 == 0
        data = mutate(SUBJECT.encode() if as_subject else chance.choice(mails), chance)
        began = time.process_time()
        try:
            read(data, as_subject)
        except Exception:
            fail(data, traceback.format_exc())
        slowest = max(slowest, time.process_time() - began)
        if slowest > 1:
            fail(data, f"One input took {slowest:.1f} s.")
    print(f"{count:,} inputs, no exception; the slowest took {slowest * 1000:.0f} ms")


if __name__ == "__main__":
    main()
