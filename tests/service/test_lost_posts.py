"""Posts that the list does not pass on."""

import pytest

from tests.club import BOT, CLIMB, HOUR, LIST, OWNER, TELLER, compose

HEADERS = f"List-Id: <rust.lists.example.org>\r\nList-Post: <mailto:{LIST}>\r\n".encode()


def held_by_mailman(post):
    text = f"Your mail to the list, with the subject\n\n  {post.subject}\n\nis being held: it is too big."
    return compose(
        "rust-bounces@lists.example.org",
        BOT,
        "Your message awaits approval",
        text,
        Precedence="bulk",
        List_Id="<rust.lists.example.org>",
    )


def denied_by_mlmmj(post):
    mail = compose("rust+owner@lists.example.org", BOT, "Post denied", "The post below was denied: it is too big.")
    mail.add_attachment(post.mail)
    return mail


def bounced(post):
    text = f"Delivery failed: it is too big.\n\nMessage-ID: {post.mail['Message-ID']}"
    return compose("MAILER-DAEMON@example.org", BOT, "Undelivered Mail Returned to Sender", text)


@pytest.mark.parametrize("word", [held_by_mailman, denied_by_mlmmj, bounced])
def test_storytellers_and_owner_hear_why_and_repost_sends_it_again(club, word):
    club.play(oda=f"{CLIMB}, 2 AP")
    club.play(1)
    first = club.resolutions[0]
    notices = club.deliver(word(first))
    assert [(letter.to, "too big" in letter) for letter in notices] == [(TELLER, True), (OWNER, True)]
    assert club.deliver(word(first)) == []
    club.reply(notices[0], "repost")
    again = club.resolutions[-1]
    assert (again.text, club.sheet("Oda")["ap"]) == (first.text, 3)
    assert again.mail["Message-ID"] != first.mail["Message-ID"]


def test_a_list_that_never_echoes_is_not_waited_for(club):
    club.play()
    assert club.wait(2 * HOUR) == []


def test_a_list_that_stops_echoing_is_reported_once(club):
    for turn in range(2):
        club.play(turn)
        club.deliver(HEADERS + club.resolutions[-1].raw)
    assert club.wait(2 * HOUR) == []
    club.play(2)
    assert [(each.to, "has not sent this one" in each) for each in club.wait(2 * HOUR)] == [
        (TELLER, True),
        (OWNER, True),
    ]
    club.play(3)
    assert club.wait(2 * HOUR) == []
