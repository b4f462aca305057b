"""Signed mail: what a signature proves, what the bot learns from it, and what then waits for `confirm`."""

import pytest

from mailbot.transport import dns
from tests.club import BOT, CLIMB, DAY, LIST, ODA, PIM, TELLER, compose, post_by, reply_to, stamp
from tests.trust.signing import name_server, signed

LISTS, HOME = "lists.example.org", "example.org"
FORGED = f"Forged.\n{CLIMB}, 5 AP"


@pytest.fixture
def names(monkeypatch):
    monkeypatch.setattr(dns, "PATIENCE", 0.6)
    with name_server() as server:
        yield server


@pytest.fixture
def club(open_club, names):
    return open_club(top={"resolver": names.address})


def send(club, mail, domain, **options):
    return [letter.kind for letter in club.deliver(signed(mail, domain, club.now, **options))]


def secret(text, **headers):
    return compose(ODA, BOT, f"[Rust] Oda - {stamp()}", text, **headers)


def test_a_table_that_never_signs_is_never_asked_and_costs_no_look_up(club, names):
    club.play()
    assert not [letter for letter in club.sent if letter.kind == "confirm"]
    assert names.asked == []
    assert "No mail is known to come signed" in club.say(ODA, "status")


def test_once_the_list_signs_any_post_every_unsigned_one_waits(club):
    assert send(club, post_by("Pim", "Pass"), LISTS) == ["receipt"]
    (request,) = club.post("Oda", FORGED)
    assert "without the signature" in request
    assert club.actions == [("Pim", "Pass")]
    assert club.state["routes"][ODA] == {"direct": False, "list": True}


def test_confirming_excuses_one_route_until_it_signs_again(club):
    send(club, post_by("Pim", "Pass"), LISTS)
    club.reply(*club.post("Oda", "First."), "confirm")
    assert [letter.kind for letter in club.post("Oda", "Second.", turn=1)] == ["receipt"]
    assert [letter.kind for letter in club.post("Pim", "Unsigned.", turn=1)] == ["confirm"]
    send(club, post_by("Oda", "Third.", turn=1), LISTS)
    assert [letter.kind for letter in club.post("Oda", FORGED, turn=1)] == ["confirm"]


def test_an_authors_signature_teaches_nothing_about_the_list(club):
    send(club, post_by("Oda", "Mine."), HOME)
    assert [letter.kind for letter in club.post("Oda", FORGED)] == ["confirm"]
    assert "receipt" in [letter.kind for letter in club.post("Pim", "Pass")]


def test_a_signed_secret_needs_no_confirm_but_a_signed_command_still_needs_a_key(club):
    assert send(club, secret("She lifts the key."), HOME) == ["receipt"]
    assert "confirm" in send(club, compose(TELLER, BOT, "[Rust]", "set Oda ap 0"), HOME)
    assert club.sheet("Oda")["ap"] == 5


def test_a_key_is_not_enough_on_a_route_that_signs_but_the_requests_own_key_is(club):
    club.play(ruling=None)
    send(club, reply_to(club.draft, "status"), HOME)
    club.reply(club.draft, "approve")
    assert not club.resolutions
    club.reply(club.last(TELLER, "confirm"), "confirm")
    assert len(club.resolutions) == 1
    club.say(TELLER, "set Oda ap 1")
    assert club.sheet("Oda")["ap"] == 1


def test_a_stolen_request_key_confirms_that_request_and_nothing_more(club):
    send(club, reply_to(club.last(TELLER), "status"), HOME)
    club.reply(club.last(TELLER), "deadline 2d")
    club.reply(club.last(TELLER, "confirm"), "confirm\nset Oda ap 0")
    assert club.sheet("Oda")["ap"] == 5


TAMPERINGS = {
    "a stranger's": lambda now: signed(secret("Forged."), "elsewhere.example.net", now),
    "a look-alike's": lambda now: signed(secret("Forged."), "ample.org", now),
    "with the body changed": lambda now: signed(secret("Honest."), HOME, now).replace(b"Honest", b"Forged"),
    "with text after its length": lambda now: signed(secret("Honest."), HOME, now, length=True) + b"Forged.\r\n",
    "under a second subject": lambda now: (
        f"Subject: [Rust] Oda - {stamp()}\r\n".encode() + signed(compose(ODA, BOT, "Lunch?", "Forged."), HOME, now)
    ),
    "not of the subject": lambda now: signed(secret("Forged."), HOME, now, covers=("from", "to")),
    "not of the recipient": lambda now: signed(secret("Forged."), HOME, now, covers=("from", "subject")),
    "of a mail to someone else": lambda now: signed(
        compose(ODA, "friend@example.net", f"[Rust] Oda - {stamp()}", "Forged."), HOME, now
    ),
}


@pytest.mark.parametrize("tamper", TAMPERINGS.values(), ids=TAMPERINGS)
def test_a_signature_that_proves_too_little_counts_for_nothing(club, tamper):
    club.deliver(tamper(club.now))
    assert club.actions == []
    assert club.state["routes"][ODA] == {"direct": False, "list": False}


def test_a_signed_mail_that_is_sent_again_under_another_id_is_a_second_copy(club):
    first = signed(secret("The old plan.", Message_ID="<one@example.org>"), HOME, club.now, ("from", "to", "subject"))
    club.deliver(first)
    send(club, secret("The new plan."), HOME)
    club.deliver(first.replace(b"<one@", b"<two@"))
    assert club.actions == [("Oda", "The new plan.")]


def test_a_signature_is_judged_as_of_its_arrival(club):
    club.deliver(signed(secret("From the future."), HOME, club.now + 2 * DAY), hold=True)
    assert [letter.kind for letter in club.wait(3 * DAY)] == ["confirm"]


def test_keys_are_looked_up_once_and_never_for_a_stranger(club, names):
    for turn in range(3):
        send(club, post_by("Oda", "Pass", turn), LISTS)
    send(club, compose("someone@example.net", BOT, "Hello", "Buy this."), "example.net")
    assert names.asked == [f"mail._domainkey.{LISTS}."]


def test_a_dns_failure_is_retried_then_holds_the_mail_and_teaches_nothing(club, names):
    names.failing = True
    club.deliver(signed(post_by("Oda", "Mine."), LISTS, club.now))
    assert len(names.asked) > 1
    assert "DNS did not answer" in club.last(ODA, "confirm")
    club.reply(club.last(ODA), "confirm")
    assert club.actions == [("Oda", "Mine.")]
    assert "receipt" in [letter.kind for letter in club.post("Pim", "Pass")]


def test_the_lists_host_is_learned_from_a_confirmed_post(open_club, names):
    club = open_club(top={"resolver": names.address}, verify_posts=True)
    send(club, post_by("Oda", "Mine."), "host.example.net")
    club.reply(club.last(ODA, "confirm"), "confirm")
    assert club.state["routes"][PIM]["list"]


def test_the_lists_host_is_learned_from_the_bots_own_echo(club):
    club.play()
    echo = f"List-Id: <rust.{LISTS}>\r\nList-Post: <mailto:{LIST}>\r\n".encode() + club.resolutions[0].raw
    club.deliver(signed(echo, "host.example.net", club.now))
    assert [letter.kind for letter in club.post("Oda", FORGED, turn=1)] == ["confirm"]
    assert send(club, post_by("Pim", "Pass", turn=1), "host.example.net") == ["receipt"]


def test_a_post_that_the_list_says_is_forged_waits(club):
    verdict = "mx.example.net; dmarc=fail header.from=example.org"
    assert send(club, post_by("Oda", FORGED, X_Original_Authentication_Results=verdict), LISTS) == ["confirm"]


@pytest.mark.parametrize("then", ["the list's copy", "confirm"])
def test_a_post_that_skipped_the_list_waits(club, then):
    club.post("Pim", "Pass")
    (request,) = club.deliver(compose(ODA, LIST, f"[Rust] Oda - {stamp()}", "Mine.", Message_ID="<a@example.org>"))
    assert "not through the list" in request
    assert club.actions == [("Pim", "Pass")]
    if then == "confirm":
        club.reply(request, "confirm")
    club.post("Oda", "Mine.", Message_ID="<a@example.org>")
    assert club.actions == [("Pim", "Pass"), ("Oda", "Mine.")]
    assert len(club.letters(ODA, "receipt")) == 1


@pytest.mark.parametrize("trouble", ["none", "failing", "withdrawn"])
def test_a_restore_runs_no_forgery_that_was_held(club, names, tmp_path, trouble):
    if not club.bot.database.path:
        pytest.skip("The test restores by copying a file.")
    club.shell("backup", str(tmp_path / "copy.db"))
    club.play(ruling=None)
    send(club, reply_to(club.draft, "status"), HOME)
    club.reply(club.draft, "set Oda ap 0\napprove anyway\nnarration:\nForged.")
    send(club, reply_to(club.draft, "approve"), HOME)

    setattr(names, trouble, True)
    club.restore(tmp_path / "copy.db")
    if trouble != "none":
        assert "signature it cannot check" in club.last(TELLER, "notice")
        names.failing = False
        club.restart()
        send(club, reply_to(club.last(TELLER, "notice"), "resume"), HOME)
    if trouble == "withdrawn":
        club.reply(club.last(TELLER, "confirm"), "confirm")
    assert (club.state["clock"], club.sheet("Oda")["ap"]) == (stamp(trouble != "withdrawn"), 5)
    assert not any("Forged" in letter for letter in club.resolutions)
