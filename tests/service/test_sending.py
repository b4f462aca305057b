"""An SMTP server that defers, refuses, hangs up or rations."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from mailbot.service.fates import FEWEST_TRIES, FIRST_RETRY
from mailbot.service.once import run_once
from mailbot.service.sending import Sender
from mailbot.transport import smtp
from mailbot.transport.trouble import ServerTrouble
from tests.club import BOT, DAY, ODA, OWNER, PIM, TELLER, compose
from tests.servers.processes import eventually, free_port
from tests.service.premises import HANG_UP, STALL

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
    site.office.replies = {ODA: ["550 5.1.1 Who?"], OWNER: ["550 5.1.1 Who?"] * 5}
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


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(smtp, "PATIENCE", 0.2)


@pytest.mark.parametrize(("verdict", "to", "kind"), [([], ODA, "answer"), (["550 5.1.1 Who?"], OWNER, "notice")])
def test_a_slow_answer_is_awaited_while_other_letters_leave(site, hasty, verdict, to, kind):
    site.office.replies[ODA] = [STALL, *verdict]
    site.write(ODA, "sheet")
    with site.serving():
        eventually(lambda: tries_for(site, ODA))
        site.write(PIM, "sheet")
        site.expect(PIM, "answer")
        site.office.go_on = True
        site.expect(to, kind)
        eventually(lambda: site.status["mail"]["unsent"] == 0)
    assert len(tries_for(site, ODA)) == 1


def test_a_single_pass_stays_for_a_slow_answer(site, hasty):
    site.office.replies[ODA] = [STALL]
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    with ThreadPoolExecutor() as aside:
        running = aside.submit(site.run)
        try:
            eventually(lambda: tries_for(site, PIM))
        finally:
            site.office.go_on = True
        assert {letter.to for letter in running.result()} == {ODA, PIM}
    assert site.status["mail"]["unsent"] == 0


@pytest.mark.parametrize("silence", [HANG_UP, STALL])
def test_a_letter_of_unknown_fate_is_sent_three_times_at_most(site, hasty, monkeypatch, silence):
    site.office.replies[ODA] = [silence, LATER, "421 Closing", silence, silence, silence]
    monkeypatch.setattr(smtp, "LONGEST_ANSWER", 0.5)
    site.write(ODA, "sheet")
    (notice,) = [letter for _ in range(6) for letter in site.run()]
    assert (notice.to, "handed over 3 times" in notice) == (OWNER, True)
    assert len(tries_for(site, ODA)) == 5

    site.shell("retry")
    assert site.run() == []
    assert [letter.to for letter in site.run()] == [ODA]


@pytest.mark.parametrize("readers", [[ODA], [ODA, PIM], [ODA, PIM, TELLER]])
@pytest.mark.parametrize("refusal", ["554 5.7.0 Konto gesperrt", "550 Suspended, try again later", "550 5.4.5 Enough"])
def test_a_refusal_of_the_whole_account_parks_nothing_however_it_is_worded(site, readers, refusal):
    site.office.refusal = refusal
    for reader in readers:
        site.write(reader, "sheet")
    with site.opened() as bot:
        for _ in range(FEWEST_TRIES + 2):
            with suppress(ServerTrouble):
                run_once(bot)
            site.ahead += DAY
            assert site.status["mail"]["refused"] == 0
    assert site.status["mail"]["unsent"] <= len(readers) + 1

    site.office.refusal = None
    assert {letter.to for letter in site.run() if letter.kind == "answer"} == set(readers)


def test_refused_letters_are_parked_once_the_owners_notice_is_taken(site):
    site.office.replies = {ODA: ["550 No"], PIM: ["550 No"]}
    site.write(ODA, "sheet")
    site.write(PIM, "sheet")
    assert [letter.to for letter in site.run()] == [OWNER, OWNER]
    assert site.status["mail"]["refused"] == 2


def test_a_pause_set_by_a_clock_that_was_ahead_mutes_nobody(site):
    site.office.replies[ODA] = [LATER]
    site.write(ODA, "sheet")
    site.run()
    site.office.replies[ODA] = [LATER]
    with site.opened() as bot:
        sender, site.ahead = Sender(bot, lambda: False), 365 * DAY
        sender.send_all()
        site.ahead = 0
        sender.send_all()
    assert [letter.to for letter in site.collect()] == [ODA]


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
