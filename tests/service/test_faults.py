"""Faults in the bot or in its templates, each of which must hold up nothing else."""

import pytest

from mailbot.intake import parking
from mailbot.intake.screening import Screen
from mailbot.play import pace
from mailbot.reading.limits import SUBJECT
from mailbot.store.rows import Arrival
from tests.club import HOUR, ODA, OWNER, PIM, TELLER, chronicle, compose, stamp


def raise_on_poison(screen, mail):
    raise ValueError(mail.text)


def write_what_the_database_refuses(screen, mail):
    """Nothing is raised until the whole batch is written."""
    screen.games.records.inbox.add(Arrival(0, None, 0, 0, False, False))


@pytest.mark.parametrize("fault", [raise_on_poison, write_what_the_database_refuses])
def test_a_mail_that_raises_is_undone_and_parked_and_the_rest_go_on(club, monkeypatch, caplog, fault):
    handle = Screen.handle

    def faulty(screen, arrival, raw, mail):
        handle(screen, arrival, raw, mail)
        if "hemlock" in mail.text:
            fault(screen, mail)

    with monkeypatch.context() as patch:
        patch.setattr(Screen, "handle", faulty)
        for turn, text in enumerate(["One.", "hemlock", "Three.", "Four.", "More hemlock"]):
            club.post("Oda", text, turn, hold=True)
        club.run()
    assert [text for _, text in club.actions] == ["One.", "Three.", "Four."]
    assert [line.split()[0] for line in club.shell("log", "--parked").splitlines()] == ["2", "5"]
    notices = club.letters(OWNER)
    assert len(notices) == 2
    assert "hemlock" not in f"{notices} {caplog.text} {club.shell('log')} {club.letters(ODA)}"

    assert "2 in, 0 out" in club.shell("retry")
    club.run()
    assert len(club.actions) == 5
    assert "Nothing is parked" in club.shell("retry")


def test_a_refused_mail_is_parked_even_if_its_sender_cannot_be_told(club, monkeypatch):
    monkeypatch.setattr(parking, "explain_refusal", lambda *_: 1 / 0)
    club.post("Oda", "Pass", subject="x " * SUBJECT.most, hold=True)
    club.post("Pim", "Pass")
    assert "over the limit" in club.shell("log", "--parked")
    assert club.actions == [("Pim", "Pass")]


def test_a_stuck_chronicle_is_reported_once_and_stops_no_other(open_club, monkeypatch):
    club = open_club(others=[chronicle(title="Moss", list="moss@lists.example.org")])
    attend = pace.attend
    with monkeypatch.context() as patch:
        patch.setattr(pace, "attend", lambda game, *times: 1 / 0 if game.id == "moss" else attend(game, *times))
        for name in ("Oda", "Pim"):
            club.deliver(
                compose(f"{name.lower()}@example.org", "moss@lists.example.org", f"[Moss] {name} - {stamp()}", "Pass")
            )
        club.play(ruling=None)
        club.wait(2 * HOUR)
    (notice,) = club.letters(OWNER)
    assert "Moss could not be drafted" in notice
    assert [letter.subject[:6] for letter in club.letters(TELLER, "draft")] == ["[Rust]"]
    club.wait(HOUR)
    assert club.draft.subject.startswith("[Moss]")


@pytest.mark.parametrize("source", ["{% if %}", "{{ letter.no_such_thing }}"])
def test_a_broken_template_gives_way_to_the_built_in_one(open_club, tmp_path, source):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/receipt.txt").write_text(source)
    club = open_club(templates="own")
    club.play()
    assert "Dexterity 4" in club.last(ODA, "receipt")
    assert club.letters(PIM, "receipt")
    (notice,) = club.letters(OWNER)
    assert "receipt.txt, line 1" in notice
    assert club.status["mail"]["parked"] == 0
