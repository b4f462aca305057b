"""A games club for tests: real mail goes into the real bot, and real letters come back by SMTP. Only time is ours."""

import email
import email.policy
import json
import re
import shutil
from contextlib import ExitStack
from email.message import EmailMessage
from email.utils import make_msgid

from click.testing import CliRunner

from mailbot.cli import main
from mailbot.config import load_config
from mailbot.reading import KEY
from mailbot.service.once import opened, run_once

BOT, OWNER, LIST, TELLER = "bot@example.org", "owner@example.org", "rust@lists.example.org", "teller@example.org"
ODA, PIM = "oda@example.org", "pim@example.org"
CASTS = {
    "rpbpr": [
        {
            "name": "Oda",
            "player": ODA,
            "traits": {"Strength": 2, "Dexterity": 4, "Stamina": 2, "Athletics": 2, "Willpower": 3},
        },
        {
            "name": "Pim",
            "player": PIM,
            "traits": {"Strength": 4, "Dexterity": 2, "Stamina": 3, "Brawl": 3, "Willpower": 2},
        },
    ],
    "five-elements": [
        {
            "name": "Oda",
            "player": ODA,
            "traits": {"Air": 3, "Water": 4, "Fire": 1, "Earth": 2},
            "aspects": {"Quick": 2},
        },
        {
            "name": "Pim",
            "player": PIM,
            "traits": {"Air": 1, "Water": 1, "Fire": 4, "Earth": 3},
            "aspects": {"Stubborn": 2},
        },
    ],
}
CLIMB = "Action: Dexterity + Athletics"  # A pool of 6 for Oda.
MINUTE, HOUR, DAY = 60, 3600, 86400


def stamp(turn=0):
    return f"03/14/15-09:{turn // 12:02}:{turn % 12 * 5:02}"


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def chronicle(rules="rpbpr", **settings):
    """The settings of the chronicle Rust, with any of them changed."""
    table = {"title": "Rust", "list": LIST, "rules": rules, "storytellers": [TELLER], "start": "03/14/2015-09:00"}
    return table | {"turn": "5s", "settle": "0s", "character": json.loads(json.dumps(CASTS[rules]))} | settings


def compose(sender, to, subject, body, **headers):
    mail = EmailMessage(email.policy.SMTP.clone(max_line_length=998))
    fields = {"From": sender, "To": to, "Subject": subject, "Message_ID": make_msgid(domain="example.org")} | headers
    for name, value in fields.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(body)
    return mail


def post_by(name, body, turn=0, subject=None, sender=None, **headers):
    """As the list passes it on."""
    subject, sender = subject or f"[Rust] {name} - {stamp(turn)}", sender or f"{name.lower()}@example.org"
    headers = {"List_Id": "<rust.lists.example.org>", "List_Post": f"<mailto:{LIST}>"} | headers
    return compose(sender, LIST, subject, body, **headers)


def reply_to(letter, text, sender=None, quote=True, **headers):
    if quote:
        text += f"\n\nOn 2 Jan 2027 at 10:00, <{BOT}> wrote:\n" + re.sub(r"(?m)^", "> ", letter.text)
    headers = {"In_Reply_To": letter.mail["Message-ID"]} | headers
    return compose(sender or letter.to, BOT, f"Re: {letter.subject}", text, **headers)


class Letter:
    """`"words" in letter` looks at the subject and both parts, however they are wrapped."""

    def __init__(self, to, raw):
        self.to, self.raw = to, raw
        self.mail = email.message_from_bytes(raw, policy=email.policy.default)
        self.kind, self.subject = self.mail["X-Mailbot-Letter"], str(self.mail["Subject"])
        self.text, self.html = (
            self.mail.get_body((form,)).get_content().replace("\r\n", "\n") for form in ("plain", "html")
        )

    @property
    def key(self):
        return KEY.search(self.subject)[0]

    @property
    def links(self):
        return {
            label: href.replace("&amp;", "&") for href, label in re.findall(r'href="([^"]*)"[^>]*>(.*?)<', self.html)
        }

    def __contains__(self, words):
        return words in " ".join(f"{self.subject} {self.text} {self.html}".split())

    def __repr__(self):
        return f"<{self.kind} for {self.to}: {self.subject}\n{self.text}>"


class Club:
    """Each mail is handled at once, unless `hold=True` leaves it for the next pass."""

    def __init__(self, folder, office, database, chronicles, **settings):
        self.office, self.path, self.now = office, folder / "config.toml", 1_800_000_000.0
        smtp = {"host": "127.0.0.1", "port": office.port, "security": "none", "daily_limit": 100_000}
        self.settings = {"address": BOT, "owner": OWNER, "database": database, "listen": {}, "smtp": smtp}
        self.settings |= {"chronicle": chronicles} | settings
        self.sent, self._start, self._open = [], len(office.delivered), ExitStack()
        # All that has been delivered, with the time of each.
        self.mailbox = []

    def __enter__(self):
        self.restart()
        return self

    def __exit__(self, *_):
        self._open.close()

    def restart(self):
        """Write the settings as they now are, and start the bot on them."""
        self._open.close()
        self.path.write_text("".join(f"{key} = {as_toml(value)}\n" for key, value in self.settings.items()), "utf-8")
        self.bot = self._open.enter_context(opened(load_config(self.path), lambda: self.now))
        self.run()

    def restore(self, backup):
        """Put an SQLite backup back, and let the bot read its mailbox again. Returns the letters that it sends."""
        self._open.close()
        for file in self.path.parent.glob("mailbot.db-*"):
            file.unlink()
        shutil.copy(backup, self.path.with_name("mailbot.db"))
        self.bot = self._open.enter_context(opened(load_config(self.path), lambda: self.now))
        with self.bot.database.writing() as records:
            records.inbox.receive(self.mailbox)
        return self.run()

    def run(self):
        """One pass of the bot. Returns the letters that it sent."""
        run_once(self.bot)
        new = [Letter(*each) for each in self.office.delivered[self._start + len(self.sent) :]]
        self.sent += new
        return new

    def wait(self, seconds):
        self.now += seconds
        return self.run()

    def deliver(self, mail, hold=False):
        self.mailbox.append((bytes(mail), self.now, False))
        self.bot.receive(bytes(mail))
        return [] if hold else self.run()

    def post(self, name, body, turn=0, subject=None, sender=None, hold=False, **headers):
        return self.deliver(post_by(name, body, turn, subject, sender, **headers), hold)

    def write(self, sender, body, subject="[Rust]", hold=False, **headers):
        """A new mail to the bot, with no key."""
        return self.deliver(compose(sender, BOT, subject, body, **headers), hold)

    def whisper(self, name, body, turn=0):
        """A secret action, sent with a key as the button would."""
        sender = f"{name.lower()}@example.org"
        return self.write(sender, body, f"[Rust] {name} - {stamp(turn)} - {self.last(sender).key}")

    def reply(self, letter, text, sender=None, hold=False, quote=True, **headers):
        return self.deliver(reply_to(letter, text, sender, quote, **headers), hold)

    def say(self, person, text):
        """Proven commands, in reply to the welcome. Returns the answer."""
        return self.answer(self.reply(self.last(person, "welcome"), text))

    def rule(self, text):
        """The storyteller's reply to their newest draft. Returns the answer."""
        return self.answer(self.reply(self.draft, text))

    def play(self, turn=0, oda=CLIMB, pim="Pass", ruling="approve"):
        self.post("Oda", oda, turn, hold=True)
        self.post("Pim", pim, turn)
        return self.rule(ruling) if ruling else None

    @staticmethod
    def answer(letters):
        """It may ride on top of a draft or a receipt."""
        (answer,) = [letter for letter in letters if letter.kind == "answer" or letter.mail["In-Reply-To"]]
        return answer

    def letters(self, to, kind=None):
        return [letter for letter in self.sent if letter.to == to and kind in (None, letter.kind)]

    def last(self, to, kind=None):
        return self.letters(to, kind)[-1]

    @property
    def draft(self):
        return self.last(TELLER, "draft")

    @property
    def resolutions(self):
        return self.letters(LIST, "resolution")

    def shell(self, *words, status=0):
        result = CliRunner().invoke(main, [*words, "--config", str(self.path)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    @property
    def status(self):
        return json.loads(self.shell("status", "--json"))

    @property
    def state(self):
        return self.status["chronicles"]["Rust"]

    @property
    def actions(self):
        return [(action["character"], action["text"]) for action in self.state["actions"]]

    def sheet(self, name):
        return self.state["characters"][name]

    def outcome(self, name, order=1):
        """[score, against, verdict] in the first draft that awaits approval."""
        outcomes = self.state["drafts"][0]["outcomes"]
        (found,) = [each for each in outcomes if (each["character"], each["order"]) == (name, order)]
        return [found["score"], found["against"], found["verdict"]]
