"""Deadlines, absence, and the clock."""

from tests.club import CLIMB, DAY, HOUR, LIST, ODA, OWNER, PIM, TELLER, stamp


def kinds(letters):
    return [(letter.to, letter.kind) for letter in letters]


def test_one_reminder_then_the_standing_order_plays(club):
    club.say(PIM, "standing: Action: Strength + Brawl, 1 AP")
    club.wait(5 * DAY)  # No deadline runs before the first action.
    club.post("Oda", CLIMB)
    assert club.wait(53 * HOUR) == []
    assert kinds(club.wait(HOUR)) == [(PIM, "reminder")]
    assert club.wait(17 * HOUR) == []
    assert kinds(club.wait(HOUR)) == [(TELLER, "draft")]
    assert club.outcome("Pim") == [8, 5, "success"]


def test_a_slow_storyteller_is_reminded_twice_and_nothing_publishes_itself(club):
    club.play(ruling=None)
    assert kinds(letter for _ in range(30) for letter in club.wait(DAY)) == [
        *[(TELLER, "reminder")] * 2,
        (OWNER, "notice"),
    ]


def test_an_empty_turn_is_drafted_only_when_asked(club):
    club.say(TELLER, "announce:\nBegin.")
    assert kinds(club.wait(9 * DAY)) == [(TELLER, "notice")]
    club.say(TELLER, "draft")
    club.rule("approve\nnarration:\nNothing stirs.")
    assert club.state["clock"] == stamp(1)


def test_an_empty_turn_is_skipped_once_everyone_has_posted_later(club):
    club.post("Oda", CLIMB, turn=3)
    assert club.state["clock"] == stamp(0)
    club.post("Pim", "Pass", turn=3)
    assert club.state["drafts"][0]["slot"] == stamp(3)


def test_an_empty_turn_is_skipped_at_its_deadline(club):
    club.post("Oda", CLIMB, turn=2)
    club.wait(3 * DAY)
    assert club.state["drafts"][0]["slot"] == stamp(2)


def test_actions_for_later_turns_wait_and_then_play(club):
    club.post("Oda", f"{CLIMB}, 1 AP", turn=1)
    club.play()
    club.post("Pim", "Pass", turn=1)
    assert club.outcome("Oda")[0] == 7


def test_a_free_turn_takes_every_stamp_and_ends_after_the_latest(open_club):
    club = open_club(turn="free")
    club.post("Oda", CLIMB, subject="[Rust] Oda - 03/14/15-09:20:30")
    receipt, draft = club.post("Pim", "Pass", subject="[Rust] Pim - 03/15/15-09:10")
    assert "ahead of the clock" in receipt
    assert "ahead of the clock" in draft
    club.rule("approve")
    assert (club.resolutions[0].subject, club.state["clock"]) == (f"[Rust] {stamp()}", "03/15/15-09:11:00")


def test_nobody_waits_for_the_absent_until_they_post_or_their_time_is_up(club):
    club.say(PIM, "away 2d")
    assert kinds(club.post("Oda", CLIMB)) == [(ODA, "receipt"), (TELLER, "draft")]
    club.rule("approve")
    club.wait(2 * DAY)
    assert "Waiting for: Oda and Pim" in club.say(ODA, "status")
    club.say(PIM, "away")
    club.play(1)
    assert club.state["awaited"] == ["Oda", "Pim"]


def test_pause_freezes_the_deadline(club):
    club.post("Oda", CLIMB)
    club.wait(DAY)
    club.say(TELLER, "pause")
    assert club.wait(30 * DAY) == []
    club.say(TELLER, "resume")
    assert len(club.letters(LIST, "announcement")) == 2
    assert kinds(club.wait(47 * HOUR)) == [(PIM, "reminder")]
    assert kinds(club.wait(HOUR)) == [(TELLER, "draft")]


def test_a_shorter_deadline_counts_from_the_same_start(club):
    club.post("Oda", CLIMB)
    club.wait(2 * HOUR)
    club.say(TELLER, "deadline 1h")
    assert club.state["drafts"]


def test_withdrawing_makes_the_table_wait_again(club):
    club.play(ruling=None)
    club.say(ODA, "withdraw")
    assert (club.actions, club.state["drafts"]) == ([("Pim", "Pass")], [])


def test_the_clock_moves_forward_but_never_over_an_action(club):
    club.post("Oda", CLIMB)
    assert "would skip Oda's action" in club.say(TELLER, "next 03/15/15-09:00")
    club.say(TELLER, "withdraw Oda\nnext 03/15/15 9am")
    assert "[Rust] Oda - 03/15/15-09:00:00" in club.last(LIST)


def test_a_change_of_pace_is_announced_and_strands_no_action(club):
    club.post("Oda", "Now.")
    club.post("Pim", "Later.", turn=6)
    club.say(TELLER, "turn 1m")
    assert "1 minute" in club.last(LIST)
    club.rule("approve")
    assert "Later." in club.resolutions[0]
    assert club.state["clock"] == "03/14/15-09:01:00"


def test_a_defender_is_told_at_once_and_only_they_are_awaited(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Vex for vex@example.org: Wood 3")
    club.post("Pim", "Attack: Oda with Fire + Stubborn\nStakes: she drops the key")
    notice = club.last(ODA)
    assert all(words in notice for words in ("6, with Fire", "she drops the key", f"[Rust] Oda - {stamp()}"))
    club.post("Oda", "Defend: Water + Quick")
    club.post("Pim", "Pass")
    assert "only the storyteller" in club.last(PIM, "receipt")
    assert club.outcome("Pim") == [6, 6, "draw"]
    club.rule("admit Pim")
    assert ("Pim", "Pass") in club.actions


def test_a_bystander_who_missed_the_exchange_acts_in_the_next(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Vex for vex@example.org: Wood 3")
    club.say(ODA, "standing: Defend: Water")
    club.post("Pim", "Attack: Oda with Fire\nStakes: she yields")
    club.rule("approve")
    club.post("Vex", "Action: Wood")
    assert club.state["actions"][0]["slot"] == stamp(1)


def test_an_action_for_a_skipped_turn_can_be_allowed_into_the_open_one(club):
    club.say(TELLER, f"next {stamp(5)}")
    club.post("Oda", CLIMB)
    club.reply(club.last(TELLER), "allow 1")
    assert club.state["actions"][0]["slot"] == stamp(5)


def test_a_story_sent_ahead_waits_for_the_next_turn_that_is_played(club):
    club.say(TELLER, "narration:\nFog.")
    club.play(2, ruling=None)
    assert "Fog." in club.draft


def test_a_hand_written_stamp_far_ahead_is_warned_of(open_club):
    club = open_club(turn="free")
    for letter in club.post("Teller", "A year passes.", subject="[Rust] 03/14/16-09:00:00"):
        assert "ahead of the clock" in letter


def test_a_defender_keeps_their_post_in_the_answer_and_hears_if_the_attack_is_off(open_club):
    club = open_club("five-elements")
    club.post("Oda", "She hums.")
    club.post("Pim", "Attack: Oda with Fire\nStakes: silence")
    assert "body=She%20hums.%0D%0ADefend" in club.last(ODA).links["Defend"]
    club.say(PIM, "withdraw")
    assert "no longer attacks" in club.last(ODA)


def test_a_bystanders_moved_post_replaces_nothing_proven(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Vex for vex@example.org: Wood 3")
    club.play(oda="Attack: Pim with Air", pim="Back down")
    club.say(TELLER, "as Vex: Pass")
    assert [letter.kind for letter in club.post("Vex", "Action: Wood")] == ["confirm"]


def test_the_receipt_warns_a_loser_who_attacks_without_raising(open_club):
    club = open_club("five-elements")
    club.play(oda="Pass", pim="Attack: Oda with Fire")
    assert "will be cancelled" in club.post("Oda", "Attack: Pim with Air", turn=1)[0]
    assert "will be cancelled" not in club.post("Oda", "Raise\nAttack: Pim with Air", turn=1)[0]


def test_a_wait_that_has_ended_does_not_begin_again_with_a_repost(club):
    club.post("Oda", CLIMB)
    club.wait(3 * DAY)
    club.say(TELLER, "announce:\nA new deadline starts here.")
    assert kinds(club.post("Oda", f"{CLIMB}, 1 AP")) == [(ODA, "receipt"), (TELLER, "draft")]


def test_coming_back_makes_the_table_wait_again(club):
    club.say(PIM, "away")
    club.post("Oda", CLIMB)
    club.say(PIM, "back")
    assert club.state["drafts"] == []
