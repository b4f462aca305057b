"""However a game has gone, forgetting a player leaves none of her secrets, the same sheets, and a game to play on."""

import os

import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.club import ODA, OWNER, TELLER, stamp
from tests.play.test_random_games import ORDERS, check_ledger, random_game
from tests.service.test_forgetting import forget, traces, unlist


@pytest.mark.parametrize("rules", ORDERS)
def test_forgetting_after_a_random_game(office, rules):
    class Game(random_game(office, rules)):
        def teardown(self):
            with self.open:
                club, sheets = self.club, self.club.state["characters"]
                unlist(club)
                forget(club)
                assert (traces(club, ODA, "odasecret"), club.state["characters"]) == ({}, sheets)
                club.restart()
                club.say(TELLER, f"retcon {stamp()}\ndc Oda 9")
                self.approve()
                self.post("Pim", 0, 0)
                self.approve()
                check_ledger(club)
                assert (club.letters(OWNER), traces(club, ODA, "odasecret")) == ([], {})

    most = int(os.environ.get("MAILBOT_TEST_GAMES", 3))
    run_state_machine_as_test(
        Game, settings=settings(max_examples=most, stateful_step_count=30, phases=[Phase.generate])
    )
