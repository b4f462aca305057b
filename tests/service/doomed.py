"""`python -m tests.service.doomed STEP LIVES WORDS...` runs `mailbot WORDS...` LIVES times, killing it at STEP.

It exits with 0 if every run died there. Each run is a fork, which spares it the imports.
"""

import os
import signal
import sys

from mailbot.cli import main
from mailbot.intake.inbox import Intake
from mailbot.intake.screening import Screen
from mailbot.outbox.sealing import Sealer
from mailbot.service.bot import Bot
from mailbot.store.inbox import Inbox
from mailbot.store.records import Records
from mailbot.transport.smtp import Courier

POISON = "deadly nightshade"


def always(*_):
    return True


# Each step is the end of a call, if its arguments pass the test.
STEPS = {
    "while storing": (Inbox, "bookmark", always),
    "after storing": (Inbox, "waiting", always),
    "after the begun mark": (Intake, "_mark", always),
    "in the transaction": (Records, "flush", lambda records: records.slips.count()),
    "after the commit": (Intake, "_commit", always),
    "while sealing": (Sealer, "seal_all", always),
    "after sealing": (Bot, "keep_time", always),
    "after SMTP took the resolution": (Courier, "send", lambda _, to, raw, step: b"Letter: resolution" in raw),
    "while writing poison": (Sealer, "_render", lambda _, slip, token: POISON in str(slip.letter)),
    "on poison": (Screen, "handle", lambda _, arrival, raw, mail: POISON in mail.text),
}


def die_after(owner, name, test):
    original = getattr(owner, name)

    def doomed(*arguments, **options):
        result = original(*arguments, **options)
        if test(*arguments):
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    setattr(owner, name, doomed)


if __name__ == "__main__":
    step, lives, *words = sys.argv[1:]
    die_after(*STEPS[step])
    for life in range(int(lives)):
        if not os.fork():
            main(words)
        if os.waitstatus_to_exitcode(os.wait()[1]) != -signal.SIGKILL:
            sys.exit(f"Run {life + 1} did not die.")
