"""Real processes, killed with SIGKILL."""

import pytest

from mailbot.intake.inbox import MOST_DEATHS
from tests.club import CLIMB, ODA, OWNER, PIM
from tests.service.doomed import POISON, STEPS


def kill(site, step, lives=1):
    assert site.exit_status(step, str(lives), "run", "--once", module="tests.service.doomed") == 0, site.log


@pytest.mark.parametrize("step", [step for step in STEPS if "poison" not in step])
def test_an_approval_takes_effect_once_wherever_the_bot_dies(site, step):
    site.post("Oda", f"{CLIMB}, 2 AP")
    site.post("Pim", "Pass")
    site.run()
    site.reply(site.draft, "approve")
    site.post("Pim", "Pim follows.", turn=1)
    kill(site, step)
    site.run()

    assert site.sheet("Oda")["ap"] == 3
    assert site.actions == [("Pim", "Pim follows.")]
    assert len(site.letters(ODA, "result")) == 1
    assert len(site.letters(PIM, "receipt")) == 2
    # Only a letter whose sending went unrecorded comes twice, and then it is the very same one.
    assert len(site.resolutions) == (2 if "SMTP" in step else 1)
    assert len({letter.raw for letter in site.resolutions}) == 1
    assert site.status["mail"] == {"handled": 4, "parked": 0, "waiting": 0, "unsent": 0, "refused": 0}


def test_a_mail_that_kills_the_bot_is_parked_and_its_batch_unharmed(site):
    site.post("Oda", "Oda goes first.")
    site.post("Oda", f"Oda picks {POISON}.", turn=1)
    site.post("Pim", "Pim goes last.")
    kill(site, "on poison", lives=1 + MOST_DEATHS)  # The first death is in company, and blames nobody.
    assert site.status["mail"]["parked"] == 0

    site.run()
    assert site.actions == [("Oda", "Oda goes first."), ("Pim", "Pim goes last.")]
    assert "stopped 10 times" in site.shell("log", "--parked")
    assert "Mail 2 was set aside" in site.last(OWNER)

    site.shell("retry")
    site.run()
    assert ("Oda", f"Oda picks {POISON}.") in site.actions


def test_a_letter_that_kills_the_bot_is_parked_and_the_others_leave(site):
    site.post("Oda", f"Oda picks {POISON}.", turn=1)
    site.post("Pim", "Pim waits.")
    kill(site, "while writing poison", lives=2 + MOST_DEATHS)  # The first two are in company.
    site.run()
    assert (len(site.letters(PIM, "receipt")), site.letters(ODA, "receipt")) == (1, [])
    assert "stopped 10 times while it was writing a receipt" in site.last(OWNER)

    site.shell("retry")
    site.run()
    assert POISON in site.last(ODA, "receipt")
