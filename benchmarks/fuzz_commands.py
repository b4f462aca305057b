"""Send made-up commands into a running game. Fails on a fault in the bot, or a mail that takes over a second.

Usage: python -m benchmarks.fuzz_commands SECONDS [SEED]
"""

import itertools
import random
import sys
import tempfile
import time
from pathlib import Path

from mailbot.commands.catalogue import COMMANDS
from mailbot.demo.servers import PostOffice
from tests.club import CASTS, HOUR, ODA, OWNER, PIM, TELLER, Club, chronicle, stamp
from tests.conftest import NoMailbox

NAMES = ["Oda", "Pim", "pim/2", "Imp", "Guard 2", "me", "Ødå", "none", "[scene]"]
NUMBERS = ["0", "1", "3", "-1", "+2", "999", "999999", "٣", "²", "9" * 5000]
BLANKS = {
    "NAME": NAMES,
    "ORDER": ["Action: Fire", "Attack: Pim with Strength, 9 AP", "Attack: Oda with Air", "Task: Wits - dig", "Rest"],
    "STAMP": [*map(stamp, range(4)), "12/31/9999-23:59:59", "01/01/0001 0:00", "02/29/00-12am"],
    "ADDRESS": [ODA, TELLER, "NEW@example.org", "@"],
    "DURATION": ["0s", "2d", "36500d", "0.000001s"],
    "Trait 3, ...": ["Strength 3", "Fire 5, Sly 2", ""],
}
SCRAPS = [*":/,-+ \n\t\"'()[]<>@\\{}\0\u202e\u0130", "\n\n", " with ", " at ", "approve", "=?utf-8?q?", "\U0001f3b2"]


def line(chance):
    text = chance.choice(COMMANDS).usage
    while "[" in text:
        start, end = text.index("["), text.index("]")
        text = text[:start] + text[start + 1 : end] * chance.randrange(2) + text[end + 1 :]
    for blank, fillings in BLANKS.items():
        text = text.replace(blank, chance.choice(fillings))
    words = [chance.choice(NUMBERS) if word.isdigit() and chance.random() < 0.4 else word for word in text.split(" ")]
    text = " ".join(words)
    while chance.random() < 0.25:
        at, scrap = chance.randint(0, len(text)), chance.choice([*SCRAPS, *NAMES, *NUMBERS[:-1]])
        times = chance.choices([1, 50, 20_000], [30, 3, 1])[0]
        text = text[:at] + scrap * times + text[at + chance.randrange(3) :]
    return text


def play(club, chance):
    """Yields each mail's text and how long it took."""
    for _ in range(150):
        club.now += HOUR
        if chance.random() < 0.2:
            name = chance.choice(["Oda", "Pim"])
            club.post(name, chance.choice(BLANKS["ORDER"]), subject=f"[Rust] {name} - {club.state['clock']}")
        person = chance.choice([TELLER, TELLER, TELLER, ODA, PIM])
        letter = chance.choice([club.last(person), *club.letters(person, "draft")[-1:]])
        text = "\n".join(line(chance) for _ in range(chance.choice([1, 1, 2, 4])))
        began = time.process_time()
        club.write(person, text, "[Rust]" if chance.random() < 0.1 else f"Re: {letter.subject}")
        yield text, time.process_time() - began


def main(seconds, seed=0):
    end, count, slowest = time.monotonic() + seconds, 0, 0
    for game in itertools.count(seed):
        chance = random.Random(game)
        with tempfile.TemporaryDirectory() as folder, PostOffice(NoMailbox()) as office:
            settings = [chronicle(chance.choice(list(CASTS)))]
            with Club(Path(folder), office, f"sqlite:///{folder}/mailbot.db", settings) as club:
                for text, took in play(club, chance):
                    count, slowest = count + 1, max(slowest, took)
                    faults = [letter.text for letter in club.letters(OWNER) if "A fault in the bot" in letter]
                    if faults or took > 1:
                        sys.exit(f"Seed {game}, {took:.2f} s, {len(text)} characters: {text[:300]!r}\n{faults}")
        if time.monotonic() > end:
            print(f"{count:,} mails, no fault; the slowest took {slowest:.2f} s")
            return


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
