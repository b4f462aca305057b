"""An SMTP server that defers, refuses, hangs up or rations."""

import pytest

from mailbot.service.sending import FEWEST_TRIES, FIRST_RETRY, Sender
from mailbot.transport.trouble import ServerTrouble
from tests.club import BOT, DAY, LIST, ODA, OWNER, PIM, TELLER, compose
from tests.servers.processes import free_port
from tests.service.premises import HANG_UP

LATER = "451 4.3.0 Try later"


def tries_for(site, recipient):
    return [letter for letter in site.office.offered if letter.to == recipient and letter.kind != "welcome"]


@pytest.mark.parametrize("reply", [LATER, "421 4.4.2 Closing", HANG_UP])
def test_a_deferred_letter_comes_again_unchanged_and_holds_back_only_its_readers(site, reply):
    site.office.replies[ODA] = [reply]
    site.post("Oda", "Pass")
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    assert [letter.to for letter in site.run()] == [PIM]
    assert site.status["mail"]["unsent"] == 2
    assert f"unsent   to {ODA}" in site.shell("log")

    receipt, answer = site.run()
    assert (receipt.kind, answer.kind) == ("receipt", "answer")
    assert [letter.raw for letter in tries_for(site, ODA)] == [receipt.raw, receipt.raw, answer.raw]


def test_the_pause_before_each_retry_doubles(site):
    site.office.replies[ODA] = [LATER] * 3
    site.post("Oda", "Pass")
    site.run()
    with site.opened() as bot:
        now, sender = bot.clock(), Sender(bot, lambda: False)
        bot.clock = lambda: now
        for tries, pause in ((2, 2 * FIRST_RETRY), (3, 4 * FIRST_RETRY)):
            assert sender.send_all() == now + pause
            now += pause - 1
            retry = sender.send_all()
            assert len(tries_for(site, ODA)) == tries
            now = retry
        assert sender.send_all() is None
    assert len(site.collect()) == 1


def test_a_letter_deferred_for_days_is_given_up_and_reported(site):
    site.office.replies[ODA] = [LATER] * 100
    site.write(ODA, "sheet")
    for _ in range(FEWEST_TRIES + 1):
        assert site.run() == []
    (notice,) = site.wait(6 * DAY)
    assert (notice.to, LATER in notice) == (OWNER, True)


def test_a_refused_letter_is_parked_and_reported_without_its_key(site, caplog):
    site.office.replies[ODA] = ["550 5.7.1 No thanks to {subject}"]
    site.post("Oda", "Pass")
    site.write(ODA, "sheet")
    answer, notice = site.run()
    refused = tries_for(site, ODA)[0]
    assert (answer.to, notice.to) == (ODA, OWNER)
    for report in (notice.text, caplog.text, site.shell("log", "--parked")):
        assert "550 5.7.1 No thanks" in " ".join(report.split())
        assert refused.key not in report
    assert site.run() == []

    assert "0 in, 1 out" in site.shell("retry")
    assert [letter.raw for letter in site.run()] == [refused.raw]


def test_a_refused_notice_brings_no_further_notice(site):
    site.office.replies = {ODA: ["550 No"], OWNER: ["550 No"] * 5}
    site.write(ODA, "sheet")
    assert site.run() == []
    assert site.status["mail"]["refused"] == 2


def test_a_refusal_that_sounds_like_the_accounts_does_not_block_the_outbox_for_ever(site):
    site.office.replies[ODA] = ["554 5.7.1 Relay access denied"] * 2
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    for reached in ([], [PIM]):
        with pytest.raises(ServerTrouble, match="takes no mail from the bot"):
            site.run()
        assert [letter.to for letter in site.collect()] == reached
    assert [letter.to for letter in site.run()] == [ODA]


def test_once_fails_for_a_server_out_of_reach_and_not_for_a_letter_that_waits(site):
    site.office.replies = {ODA: [HANG_UP], PIM: [LATER], TELLER: ["550 No"]}
    site.play(ruling=None)
    assert site.exit_status("run", "--once") == 0

    site.settings["smtp"]["port"] = free_port()
    site.save()
    assert site.exit_status("run", "--once") == 1
    assert "Error: SMTP at" in site.log
    assert "Traceback" not in site.log
    assert site.status["mail"]["unsent"] == 2


def test_at_the_daily_limit_drafts_and_resolutions_go_first_and_the_rest_next_day(site):
    def allow(letters):
        site.settings["smtp"]["daily_limit"] = len(site.sent) + letters
        site.save()
        return [(letter.to, letter.kind) for letter in site.run()]

    site.play(ruling=None)
    assert allow(1) == [(TELLER, "draft")]
    site.reply(site.draft, "approve")
    assert allow(1) == [(LIST, "resolution")]
    assert site.wait(DAY - 600) == []
    assert [letter.kind for letter in site.wait(1200) if letter.to == ODA] == ["receipt", "result"]


def test_a_bounce_is_reported_once_and_never_answered(site):
    letter = site.last(ODA)
    for attempt in ("first", "second"):
        text = f"The {attempt} try failed.\n\nMessage-ID: {letter.mail['Message-ID']}\nSubject: {letter.subject}"
        site.deliver(compose("MAILER-DAEMON@example.org", BOT, "Undelivered Mail", text, Return_Path="<>"))
        site.run()
    (notice,) = site.sent[3:]
    assert notice.to == OWNER
    assert f"A letter to {ODA} has come back" in notice
    assert letter.key not in notice
