"""How `daily_limit` is shared out."""

import pytest

from mailbot.letters.views import Kind
from mailbot.store.rows import Outgoing
from tests.club import BOT, DAY, LIST, ODA, OWNER, PIM, TELLER, compose


def limit_to(site, letters):
    site.settings["smtp"]["daily_limit"] = letters
    site.save()


def queue(site, count, to, kind, unproven=False):
    mail = compose(BOT, to, "A letter", "Words.", X_Mailbot_Letter=str(kind))
    mail.add_alternative("Words.", subtype="html")
    with site.opened() as bot, bot.database.writing() as records:
        for _ in range(count):
            records.outbox.put(Outgoing(0, "", to, kind, "", bot.clock(), unproven=unproven), bytes(mail))


def kinds(letters):
    return [letter.kind for letter in letters]


def test_drafts_and_resolutions_go_first_and_the_rest_next_day(site):
    limit_to(site, 5)
    site.play(ruling=None)
    assert [(letter.to, letter.kind) for letter in site.run()] == [(TELLER, "draft"), (OWNER, "notice")]
    site.reply(site.draft, "approve")
    assert [(letter.to, letter.kind) for letter in site.run()] == [(LIST, "resolution")]
    assert site.wait(DAY - 600) == []
    assert "receipt" in kinds(letter for letter in site.wait(1200) if letter.to == ODA)


def test_each_sort_keeps_to_its_share_and_the_notice_fits_in_the_limit(site):
    limit_to(site, 40)
    queue(site, 10, ODA, Kind.HINT, unproven=True)
    assert kinds(site.run()) == ["hint"] * 4 + ["notice"]
    assert "`daily_limit` is 40" in site.last(OWNER).text
    queue(site, 40, ODA, Kind.ANSWER)
    assert kinds(site.run()) == ["answer"] * 22
    queue(site, 12, TELLER, Kind.DRAFT)
    assert kinds(site.run()) == ["draft"] * 10
    assert len(site.sent) == 40


def test_a_deferred_unproven_letter_holds_up_no_proven_one(site):
    site.office.replies[ODA] = ["451 Later"]
    queue(site, 2, ODA, Kind.HINT, unproven=True)
    queue(site, 1, ODA, Kind.ANSWER)
    assert kinds(site.run()) == ["answer"]


@pytest.mark.parametrize("limit", [1, 2, 3, 9])
def test_under_a_tiny_limit_every_sort_leaves_and_the_owner_hears_once_a_day(site, limit):
    limit_to(site, limit)
    queue(site, 3, PIM, Kind.HINT, unproven=True)
    for _ in range(2):
        assert kinds(site.wait(DAY + 60)) == ["hint", "notice"]
        assert site.wait(60) == []


def test_letters_sent_while_the_clock_was_ahead_mute_nobody(site):
    limit_to(site, 8)
    queue(site, 7, PIM, Kind.ANSWER)
    assert kinds(site.wait(365 * DAY)) == ["answer"] * 6 + ["notice"]
    assert kinds(site.wait(-365 * DAY)) == ["answer"]
