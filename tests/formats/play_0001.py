"""How `0001.db.gz` was made: two chronicles, played by release 0.1.0 and left with one of everything unfinished.

It runs only in a checkout of that release (56c3248): python -m tests.formats.play_0001
"""

import gzip
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from mailbot.demo.servers import PostOffice
from tests.club import CLIMB, ODA, PIM, TELLER, Club, chronicle, compose, stamp
from tests.conftest import NoMailbox

SALT, VEX, SECOND = "salt@lists.example.org", "vex@example.org", "second@example.org"
CHRONICLES = [
    chronicle(storytellers=[TELLER, SECOND]),
    chronicle("five-elements", title="Salt", list=SALT, turn="free", storytellers=["salter@example.org"]),
]


def post_to_salt(club, name, text, time="09:00"):
    sender = "salter@example.org" if not name else f"{name.lower()}@example.org"
    return club.deliver(compose(sender, SALT, f"[Salt] {name + ' - ' if name else ''}03/14/15-{time}", text))


def rust(club):
    def say(person, text):
        club.reply(next(each for each in club.letters(person, "welcome") if "[Rust]" in each.subject), text)

    say(TELLER, f"add Vex for {VEX}: Wits 3\nadd Thug: Stamina 1\nadd Ghost: Wits 1\nhide Ghost\nremove Ghost")
    say(TELLER, "add Wraith: Wits 4\nhide Wraith\nscene The Docks: Oda, Pim, Vex, Wraith\nannounce:\nThe tide is out.")
    say(VEX, "standing: Defend: Wits\naway")
    club.write(ODA, "She palms the vellum.", f"[Rust] Oda - {stamp()} - {club.letters(ODA)[0].key}")
    club.play(0, pim="Task: Strength - mend the net", ruling="task Pim 4h\napprove anyway\nnarration:\nA gull screams.")
    club.play(1, pim="He swings.\nAttack: Thug with Strength + Brawl, 1 AP", ruling="approve\nnarration:\nIt lands.")
    say(TELLER, "remove Thug")
    say(ODA, "request Oda bought rope last week")
    say(TELLER, "allow 1")

    # Requests of each kind, and a retcon that awaits approval.
    say(PIM, "request Pim owns the mill")
    say(PIM, "add Ferret: Dexterity 5")
    club.post("Oda", f"She was quicker than that.\n{CLIMB}, 1 AP", turn=1)
    say(TELLER, f"retcon {stamp()}\ndc Oda 9")

    # Mail that waits for a word, an action for a later turn, and a parked mail.
    club.write(PIM, "He hides the garnet.", f"[Rust] Pim - {stamp(3)}")
    club.post("Vex", "Action: Wits - listen", subject=f"Re: [Rust] {stamp(1)}")
    club.write(TELLER, "set Vex ap 2\ntell Vex: You hear oars.")
    club.post("Pim", "From the office.", turn=4, sender="pim@work.example.org")
    club.post("Oda", "She will row home.", turn=5)
    club.post("Oda", "\n".join([CLIMB] * 51))

    # The open turn, drafted with a ruling, a story and a hidden NPC's action.
    club.post("Oda", "First thoughts.", turn=2)
    club.play(2, oda=f"She climbs the mast.\n{CLIMB}, 2 AP", ruling=None)
    club.rule("dc Oda 6\nas Wraith: It drifts below.\nnarration:\nThe mast sways.")
    club.reply(club.letters(SECOND)[0], "status", Cc=PIM)


def salt(club):
    post_to_salt(club, "Pim", "Attack: Oda with Fire + Stubborn\nStakes: the key\nConsequence: Singed")
    post_to_salt(club, "Oda", "Defend: Earth", "09:05")
    club.reply(club.last("salter@example.org", "draft"), "scene aspect Fog 2")
    club.reply(club.last("salter@example.org", "draft"), "approve")
    post_to_salt(club, "Oda", "Raise\nAttack: Pim with Water\nStakes: the key again", "09:06")
    post_to_salt(club, "", "They circle in the fog.", "09:06")
    club.reply(club.last("salter@example.org", "welcome"), "pause")


def unsent(club):
    """Letters that are written and not sealed, and mail that is stored and not read."""
    post = compose(ODA, SALT, "[Salt] Oda - 03/14/15-09:00", "A late word.")
    for mail in (post, compose(PIM, "bot@example.org", "[Salt]", "sheet")):
        club.deliver(mail, hold=True)
    club.post("Pim", "He will bail.", turn=6, hold=True)
    club.bot.clerk.handle_batch()
    club.post("Vex", "She will steer.", turn=6, hold=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, PostOffice(NoMailbox()) as office:
        with Club(Path(folder), office, f"sqlite:///{folder}/mailbot.db", CHRONICLES) as club:
            for part in (rust, salt, unsent):
                part(club)
            assert not (wrong := [letter for letter in club.sent if "NOT DONE" in letter]), wrong
            Path(__file__).with_name("0001.status.json").write_text(club.shell("status", "--json"))
        with closing(sqlite3.connect(f"{folder}/mailbot.db")) as database:
            database.execute(f"VACUUM INTO '{folder}/copy.db'")
        Path(__file__).with_name("0001.db.gz").write_bytes(gzip.compress(Path(folder, "copy.db").read_bytes()))
