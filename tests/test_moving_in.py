"""`mailbot import`: archives as people really keep them, and the past that they become."""

import gzip
import io
import json
import mailbox
import zipfile
from email.utils import formatdate

import pytest
from click.testing import CliRunner
from PIL import Image

from mailbot.cli import main
from tests.club import BOT, DAY, LIST, ODA, PIM, TELLER, chronicle, compose

FIRST, SECOND, THIRD = "01/02/13-10:00:00", "01/03/13-11:00:00", "01/04/13-12:00:00"
PIPERMAIL = f"""From oda at example.org  Mon Jan  7 10:00:00 2013
From: oda at example.org (=?ISO-8859-1?Q?Od=E1?=)
Date: Mon, 7 Jan 2013 10:00:00 +0000
Subject: [Rust] Oda -
\t{FIRST}
Message-ID: <1@example.org>

She finds the cobalt key in the café.

From dusk until 10:30 she waits.
Action: Wits, 3 AP
-------------- next part --------------
An HTML attachment was scrubbed...
URL: <http://lists.example.org/pipermail/rust/attachments/1.html>

From teller at example.org  Tue Jan  8 10:00:00 2013
From: teller at example.org (Tess)
Date: Tue, 8 Jan 2013 10:00:00 +0000
Subject: [Rust] {FIRST}
Message-ID: <2@example.org>

The lock gives.

From bot at example.org  Wed Jan  9 10:00:00 2013
From: bot at example.org (Rust)
Date: Wed, 9 Jan 2013 10:00:00 +0000
Subject: [Rust] {SECOND}

A robot wrote this.
"""


def old(sender, subject, body, day=1, to=LIST, **headers):
    subject = subject if "[" in subject else f"[Rust] {subject}"
    return compose(sender, to, subject, body, Date=formatdate(1_357_000_000 + day * DAY), **headers)


def two_turns():
    return [
        old(ODA, f"Oda - {FIRST}", "She finds the cobalt key.\nAction: Wits, 3 AP", 2),
        old(TELLER, FIRST, "The lock gives.", 3),
        old("gone@example.net", f"Old Tom - {SECOND}", "He runs for the ferry.", 4),
    ]


def move_in(club, mails, *options, status=0):
    path = club.path.with_name("old.mbox")
    path.unlink(missing_ok=True)
    box = mailbox.mbox(path)
    for mail in mails:
        box.add(mail)
    box.close()
    return club.shell("import", "Rust", str(path), *options, status=status)


def book(club, form="md"):
    return club.shell("export", "Rust", "--format", form)


def in_order(text, *pieces):
    return [text.index(piece) for piece in pieces] == sorted(text.index(piece) for piece in pieces)


def test_the_past_moves_in_and_nothing_is_played_or_sent(club):
    before = club.status
    report = move_in(club, two_turns())
    assert "Added 2 posts and 1 resolution" in report
    assert (club.run(), club.status) == ([], before)
    for form in ("md", "html", "json"):
        assert in_order(book(club, form), "cobalt key", "Old Tom", "runs for the ferry")
        assert "The lock gives" in book(club, form)


def test_a_dry_run_and_a_second_run_change_nothing(club):
    empty = json.loads(book(club, "json"))
    assert "Would add 2 posts and 1 resolution" in move_in(club, two_turns(), "--dry-run")
    assert json.loads(book(club, "json")) == empty
    move_in(club, two_turns())
    once = json.loads(book(club, "json"))
    assert "Added 0 posts and 0 resolutions" in move_in(club, two_turns())
    assert json.loads(book(club, "json")) == once


def test_the_latest_by_date_stands_in_any_order_of_mails_and_imports(club):
    first, mended = old(ODA, f"Oda - {FIRST}", "Her first thought.", 1), old(ODA, f"oda - {FIRST}", "Her last word.", 9)
    assert "1  replaced by a later version" in move_in(club, [*two_turns(), first])
    report = move_in(club, [mended, *two_turns(), old(PIM, f"Pim - {FIRST}", "He whistles.", 2)])
    assert "Added 1 post and 0 resolutions" in report
    assert "replaced an imported one: 1" in report
    move_in(club, [first])
    assert in_order(book(club), "He whistles", "Her last word", "The lock gives")
    assert [words for words in ("first thought", "cobalt") if words in book(club)] == []
    assert "cobalt key" not in club.say(PIM, "search cobalt")


def test_nobody_else_replaces_a_players_own_post(club):
    report = move_in(club, [*two_turns(), old(PIM, f"Oda - {FIRST}", "She falls over.", 9)])
    assert "whose own player" in report
    assert "falls over" not in book(club)


def test_no_secret_talk_or_key_gets_in(club):
    club.play()
    letter, subject = club.last(ODA, "welcome"), f"Oda - {FIRST}"
    by_bcc = old(ODA, subject, "Quartz by Bcc.", Delivered_To=TELLER)
    del by_bcc["To"]
    bare = old(ODA, subject, "Quartz as sent.")
    del bare["To"]
    report = move_in(
        club,
        [
            *(old(ODA, subject, "Quartz.", 9, to) for to in (TELLER, BOT, "undisclosed-recipients:;")),
            old(ODA, subject, "Quartz for one who has left.", 9, "former@example.net"),
            old("former@example.net", SECOND, "Quartz in answer.", 9, ODA),
            by_bcc,
            bare,
            old(ODA, f"{subject} ({letter.key})", "Quartz with a key."),
            old(ODA, subject, f"Quartz above a letter.\n\n{letter.text}"),
            old(ODA, subject, "Quartz in a draft.", X_Gmail_Labels="Opened,Drafts"),
            old(PIM, f"Re: [Rust] {subject}", "Quartz talk."),
            old(PIM, "Who is free on 01/02/13 19:00?", "Quartz evening."),
            old(PIM, FIRST, "Quartz by no storyteller."),
            old(ODA, "Oda - 03/14/15-09:00", "Quartz at the start."),
            *(each.raw for each in club.sent),
        ],
    )
    assert "Added 0 posts and 0 resolutions" in report
    assert "quartz" not in (book(club, "json") + report).lower()
    assert "--list ADDRESS" in report
    assert "former@example.net" not in report


@pytest.mark.parametrize("address", [BOT, TELLER, "former@example.net"])
def test_a_person_cannot_be_named_as_the_list(club, address):
    mails = [old(ODA, f"Oda - {FIRST}", "Quartz.", to=address), old("former@example.net", SECOND, "Rain.")]
    assert "mail to it is secret" in move_in(club, mails, "--list", address, status=1)
    assert "Quartz" not in book(club, "json")


def test_the_report_says_how_to_get_in_a_former_list_title_and_storyteller(open_club):
    settings = chronicle(title="Tin", formerly=["Zinc"], list="tin@example.org", relay=True)
    club = open_club(others=[settings])
    was, path = "old@lists.example.net", club.path.with_name("old.mbox")
    mails = [
        old(ODA, f"[Zinc] Oda - {FIRST}", "She digs.", to=was),
        old("former@example.net", f"[Zinc] {FIRST}", "It caves in.", to=was),
        old(ODA, f"[Lead] Oda - {SECOND}", "Another game.", to=was),
    ]
    move_in(club, mails, "--dry-run")
    assert f"--list {was}" in club.shell("import", "Tin", str(path))
    report = club.shell("import", "Tin", str(path), "--list", was.upper())
    assert in_order(report, "Added 1 post", "`formerly`", "[Lead]", "--storyteller", "former@example.net")
    club.shell("import", "Tin", str(path), "--list", was, "--storyteller", "former@example.net")
    story = club.shell("export", "Tin")
    assert in_order(story, "She digs", "It caves in")
    assert "Another game" not in story
    assert "She digs" not in book(club)


def test_a_list_that_rewrites_from_and_adds_a_footer(club):
    headers = {"List_Post": f"<mailto:{LIST}>", "X_Mailman_Version": "2.1.29", "Reply_To": f"Tess <{TELLER}>"}
    body = (
        f"The lock gives.\n\nOn 2 Jan 2013, Oda <{ODA}> wrote:\n> She knocks.\n\n{'_' * 47}\nRust mailing list\n{LIST}"
    )
    move_in(club, [old(f"Tess via Rust <{LIST}>", FIRST, body, In_Reply_To="<1@example.org>", **headers)])
    assert book(club).rstrip().endswith("The lock gives.")


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: gzip.compress(text.encode()),
        lambda text: gzip.compress(gzip.compress(text.encode())),
    ],
    ids=["plain", "latin-1", "notepad", "gzip", "gzip twice"],
)
def test_pipermails_monthly_files(club, tmp_path, saved):
    (folder := tmp_path / "archive").mkdir()
    (folder / "2013-January.txt").write_bytes(saved(PIPERMAIL))
    (folder / "2013-February.txt").write_bytes(saved(PIPERMAIL.replace(FIRST, THIRD)))
    assert "Added 2 posts and 2 resolutions" in club.shell("import", "Rust", str(folder))
    story = book(club)
    assert in_order(story, "key in the café", "From dusk until 10:30 she waits", "Wits, 3 AP", "The lock gives")
    assert [words for words in ("scrubbed", "next part", "robot") if words in story] == []


def test_a_maildir_with_folders(club, tmp_path):
    box, (post, resolution, other) = mailbox.Maildir(tmp_path / "Maildir"), two_turns()
    box.add(post)
    box.add_folder("Games.2013").add(resolution)
    box.add_folder("Drafts").add(other)
    box.add(f"From: {ODA}\nSubject: [Rust] Oda - {THIRD}\n\nAddressed to nobody.")
    (tmp_path / "Maildir/tmp/1").write_bytes(bytes(other))
    assert "Added 1 post and 1 resolution" in club.shell("import", "Rust", str(tmp_path / "Maildir"))


def test_the_mail_that_the_first_run_set_aside(club):
    assert "set no mail aside" in club.shell("import", "Rust", status=1)
    with club.bot.database.writing() as records:
        mails = [*two_turns(), old(ODA, f"Oda - {THIRD}", "Quartz.", to=BOT)]
        records.inbox.receive((bytes(mail), club.now - 30 * DAY, False) for mail in mails)
    assert "mailbot import" in club.run()[0]
    assert "Added 2 posts and 1 resolution" in club.shell("import", "Rust")
    assert "Quartz" not in book(club, "json")


def test_bad_mail_is_named_and_the_rest_gets_in(club):
    huge, sealed = "word " * 500_000, "-----BEGIN PGP MESSAGE-----\nabc"
    mails = [old(PIM, f"Pim - {FIRST}", body) for body in (huge, sealed, "")]
    report = move_in(club, [*mails, old(PIM, "Pim - 13/13/13-10:00", "When?"), *two_turns()])
    assert in_order(report, "Added 2 posts", "mail 4: There is no month 13", "mail 3", "mail 1: The mail is over")
    assert "mail 2: The mail is encrypted" in report


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (b"PK\3\4", "Unpack it"),
        (PIPERMAIL.encode("utf-16"), "UTF-16"),
        (gzip.compress(PIPERMAIL.encode())[:60], "cut short"),
        (b"<html>", "not an mbox"),
        (b"", "No mail was found"),
    ],
    ids=["zip", "utf-16", "cut gzip", "html", "empty"],
)
def test_a_file_that_is_no_archive(club, tmp_path, contents, cause):
    (tmp_path / "old").write_bytes(contents)
    assert cause in club.shell("import", "Rust", str(tmp_path / "old"), status=1)


def test_before_the_first_run_it_says_what_to_do(club, tmp_path):
    (fresh := tmp_path / "fresh.toml").write_text(
        club.path.read_text().replace(club.settings["database"], f"sqlite:///{tmp_path}/fresh.db")
    )
    result = CliRunner().invoke(main, ["import", "Rust", "old.mbox", "--config", str(fresh)])
    assert (result.exit_code, "Run `mailbot run --once` first" in result.output) == (1, True)


def test_a_two_digit_year_is_read_by_the_start_of_the_game(open_club):
    club = open_club(start="03/14/1901-09:00")
    move_in(club, [old(ODA, "Oda - 12/31/99-23:00", "She waits for midnight.")])
    assert "31 December 1899" in book(club)


def test_pictures_come_along(club):
    mail, picture = old(TELLER, FIRST, "The map."), io.BytesIO()
    Image.new("RGB", (40, 30), "red").save(picture, "PNG")
    mail.add_attachment(picture.getvalue(), "image", "png", filename="map.png")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="rules.pdf")
    assert "only pictures go in the book: 1" in move_in(club, [mail])
    assert "In the story already: 1" in move_in(club, [mail])
    assert "data:image/png" in book(club, "html")


def test_the_past_comes_first_though_it_was_imported_after_play_began(club, tmp_path):
    club.play(oda="She climbs to the ferry.\nAction: Dexterity + Athletics")
    move_in(club, two_turns()[2:])
    move_in(club, two_turns())
    story = "The lock gives", "runs for the ferry", "climbs to the ferry"
    club.shell("export", "Rust", "-o", str(tmp_path / "book.epub"))
    with zipfile.ZipFile(tmp_path / "book.epub") as epub:
        assert in_order("".join(epub.read(name).decode() for name in epub.namelist()), *story)
    for text in (book(club), book(club, "html"), club.say(PIM, "history").text, club.say(PIM, "recap").text):
        assert in_order(text, *story)
    assert in_order(club.say(PIM, "search ferry").text, "climbs to the ferry", "Old Tom", "runs for the ferry")
    assert [page["kind"] for page in json.loads(book(club, "json"))["pages"]] == ["turn", "imported", "imported"]
    club.say(TELLER, "add Quill for quill@example.org: Wits 2")
    assert in_order(club.last("quill@example.org", "welcome").text, *story[1:])
    assert "The lock gives" in club.last("quill@example.org", "welcome")


def test_an_import_is_no_news_to_one_who_has_posted_since(club):
    club.play()
    club.play(1, oda="She rests.")
    move_in(club, two_turns())
    recap = club.say(PIM, "recap")
    assert ("She rests" in recap, "ferry" in recap) == (True, False)


def test_the_past_can_be_read_but_not_reopened(club):
    move_in(club, two_turns())
    for stamp in (FIRST, "01/02/13-18:00"):
        answer = club.say(PIM, f"history {stamp}")
        assert ("The lock gives" in answer, "ferry" in answer) == (True, False)
    assert "No finished turn" in club.say(PIM, "history 01/01/13-10:00")
    assert "cannot be reopened" in club.say(TELLER, f"retcon {FIRST}")
    club.post("Oda", "She goes back.", subject=f"[Rust] Oda - {FIRST}")
    assert "in the imported past" in club.last(ODA)
    club.say(TELLER, "allow 1")
    assert club.actions == [("Oda", "She goes back.")]
    assert "She goes back" not in book(club)


def test_resolutions_of_two_scenes_both_stay_and_a_correction_replaces(club):
    endings = {" - The Docks": "Gulls.", " - The Tower": "Bels.", " - The Tower (corrected)": "Bells."}
    move_in(club, [old(TELLER, FIRST + end, text, day) for day, (end, text) in enumerate(endings.items())])
    assert [word in book(club) for word in endings.values()] == [True, False, True]


def test_another_archives_copy_of_a_mail_changes_nothing(club):
    move_in(club, [old(ODA, f"Oda - {FIRST}", "The note reads:\n> Come at *midnight*.")])
    assert "already: 1" in move_in(club, [old(ODA, f"Oda - {FIRST}", "The note reads:")])
    assert "midnight" in book(club)
