from contextlib import ExitStack

import pytest

from tests.club import BOT, Club, chronicle, compose, reply_to, stamp

OWN_LIST, GUEST = "bot+rust@example.org", "guest@example.net"


def hosted(**settings):
    return {key: value for key, value in chronicle(**settings).items() if key != "list" or "list" in settings}


def to_list(club, sender, body, subject="[Rust] a question", hold=False, **headers):
    return club.deliver(compose(sender, OWN_LIST, subject, body, **headers), hold)


def act(club, name, body, turn=0, **headers):
    return to_list(club, f"{name.lower()}@example.org", body, f"[Rust] {name} - {stamp(turn)}", **headers)


def answer_post(club, letter, text, to=OWN_LIST):
    """As a mail app replies to a relay or a resolution."""
    mail = reply_to(letter, text, References=f"{letter.mail['References'] or ''} {letter.mail['Message-ID']}")
    mail.replace_header("To", to)
    return club.deliver(mail)


def bounce(club, letter):
    text = f"Delivery to {letter.to} failed: no such user.\n\nMessage-ID: {letter.mail['Message-ID']}"
    return club.deliver(compose("mailer-daemon@example.org", BOT, "Undelivered Mail Returned to Sender", text))


def kinds(letters):
    return sorted((letter.to.partition("@")[0], letter.kind) for letter in letters)


@pytest.fixture
def new_club(tmp_path, office, database):
    with ExitStack() as clubs:

        def start(*chronicles, limit=100_000):
            club = Club(tmp_path, office, database, list(chronicles))
            club.settings["smtp"]["daily_limit"] = limit
            return clubs.enter_context(club)

        yield start


@pytest.fixture
def host(new_club):
    """A club whose list is the bot."""
    return new_club(hosted())
