"""Made-up posts of each kind that a real backlog holds."""

import base64
import binascii
import random
import time
from datetime import datetime, timedelta

from benchmarks.rig import NAMES
from engine.gametime import write_stamp
from mailbot.config import values
from tests.club import BOT
from tests.trust import signing

_SENTENCE = "the tide comes in under a grey façade, and she says “not yet” while he counts lamps along its old quay"
WORDS = _SENTENCE.split()
ORDERS = {
    "rpbpr": ["Action: Dexterity + Athletics, 1 AP - {deed}", "((attack: {foe} with str + brawl))\nDamage: Strength"],
    "five-elements": ["Action: Water + Quick - {deed}", "Attack: {foe} with Fire\nStakes: {deed}\nDefend: Earth"],
}
_RELAYS = "".join(
    f"Received: from relay{n}.example.org by relay{n + 1}.example.org with ESMTPS id {'7F' * 30}\r\n" for n in range(12)
)


def stamp(turn):
    return write_stamp(datetime(2015, 3, 14, 9) + timedelta(seconds=5 * turn))


def prose(chance, lines):
    return "\n".join(" ".join(chance.choices(WORDS, k=12)) for _ in range(lines))


def _part(subtype, text):
    body = binascii.b2a_qp(text.replace("\n", "\r\n").encode()).decode()
    return (
        f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{body}\r\n"
    )


def _html(text):
    return _part("html", "".join(f'<div dir="ltr"><span>{line}</span></div>' for line in text.splitlines()))


def _multipart(subtype, *parts):
    inside = "".join(f"--=_part\r\n{part}" for part in parts)
    return f'Content-Type: multipart/{subtype}; boundary="=_part"\r\n\r\n{inside}--=_part--\r\n'


def _with_thread(chance, text):
    thread = "\n".join(f"{'> ' * (1 + at // 40)}{line}" for at, line in enumerate(prose(chance, 200).splitlines()))
    return _part("plain", f"{text}\n\nOn 14 March 2015 at 09:00, <someone@example.org> wrote:\n{thread}")


def _with_picture(chance, text):
    picture = base64.encodebytes(chance.randbytes(75_000)).decode().replace("\n", "\r\n")
    head = "Content-Type: image/jpeg\r\nContent-Disposition: attachment\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    return _multipart("mixed", _part("plain", text), head + picture)


BODIES = {
    "text and HTML": lambda chance, text: _multipart("alternative", _part("plain", text), _html(text)),
    "HTML only": lambda chance, text: _html(text),
    "long quoted threads": _with_thread,
    "100 KB attachments": _with_picture,
}


def post(chance, tale, name, turn, rules="rpbpr", body="text and HTML", own_list=False, signed=False):
    foe, deed = chance.choice([other for other in NAMES if other != name]), " ".join(chance.choices(WORDS[:4], k=4))
    text = f"{prose(chance, chance.randint(5, 25))}\n\n{chance.choice(ORDERS[rules]).format(foe=foe, deed=deed)}"
    headers = {
        "From": f"{name} <{name.lower()}{tale}@example.org>",
        "To": f"tale{tale}@lists.example.org",
        "Subject": f"[Tale{tale}] {name} - {stamp(turn)}",
        "Message-ID": f"<{chance.getrandbits(96):x}@example.org>",
        "MIME-Version": "1.0",
    }
    if own_list:
        headers["To"] = values.own_list(BOT, f"Tale{tale}")
    else:
        headers |= {"List-Id": f"<tale{tale}.lists.example.org>", "List-Post": f"<mailto:{headers['To']}>"}
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    raw = (_RELAYS + head + BODIES[body](chance, text)).encode()
    return signing.signed(raw, "example.org", time.time()) if signed else raw


def backlog(count, tales, **kind):
    """Every character posts, and then posts again, for one turn after another."""
    chance = random.Random(count + tales)
    for number in range(count):
        rounds, seat = divmod(number, tales * len(NAMES))
        yield post(chance, seat // len(NAMES), NAMES[seat % len(NAMES)], rounds // 2, **kind)
