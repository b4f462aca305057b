"""Secret actions, hidden NPCs and private words."""

from tests.club import CLIMB, DAY, HOUR, LIST, ODA, PIM, TELLER, stamp


def readers_of(club, word):
    return {letter.to for letter in club.sent if word in letter}


def test_a_secret_action_reaches_its_player_and_the_storyteller_alone(club):
    (confirm,) = club.write(ODA, f"She palms the vellum.\n{CLIMB} - vellum", f"[Rust] Oda - {stamp()}")
    assert club.actions == []
    club.reply(confirm, "confirm")
    assert "Waiting for: Oda and Pim" in club.say(PIM, "status")
    club.play()
    for person in (ODA, PIM):
        club.say(person, f"history\nhistory {stamp()}\nsheet Oda\nstatus")
    assert readers_of(club, "vellum") == {ODA, TELLER}
    assert "vellum" not in club.shell("export", "Rust") + club.shell("export", "Rust", "--reader", PIM)
    assert "vellum" in club.shell("export", "Rust", "--reader", ODA)
    assert "vellum" not in club.shell("log") + club.shell("status")


def test_the_draft_points_out_a_secret_that_bears_on_the_public_and_reveal_posts_it(club):
    club.whisper("Oda", f"She palms the vellum.\n{CLIMB}")
    club.play(ruling=None)
    assert "reveal Oda" in club.draft
    club.rule("reveal Oda\napprove anyway")
    assert "vellum" in club.resolutions[0]


def test_a_hidden_npc_reads_exactly_as_an_unknown_name(club):
    club.say(TELLER, "add Wraith: Strength 5\nhide Wraith\nas Wraith: Attack: Pim with Strength")

    def asked_about(name):
        start = len(club.sent)
        club.post("Pim", f"Attack: {name} with Strength\nContest: {name[:-1]} with Strength")
        club.post("Pim", "Pass", subject=f"[Rust] {name} - {stamp()}")
        club.say(PIM, f"sheet {name}\nwithdraw {name}\nadd {name}: Wits 1\nstanding: Attack: {name} with Brawl")
        club.say(PIM, "withdraw")
        texts = [letter.text.replace(letter.key, "") for letter in club.sent[start:] if letter.to == PIM]
        return [text.replace(name, "X").replace(name[:-1], "Y") for text in texts]

    assert asked_about("Wraith") == asked_about("Zombie")


def test_a_hidden_npc_wounds_without_being_named(club):
    club.say(TELLER, "add Wraith: Strength 5\nhide Wraith\nscene The Crypt: Oda, Pim, Wraith")
    club.post("Pim", "Pass")
    club.say(TELLER, "as Wraith: Attack: Pim with Strength\nas Oda: She feels the Wraith.\nAttack: Wraith with Dex")
    assert "show Wraith" not in club.draft  # No public outcome depends on it.
    club.rule("approve")
    club.say(ODA, "status\nhistory")
    assert readers_of(club, "Wraith") == {TELLER}
    assert "Wounds 0 (Unhurt) → 2 (Hurt)" in club.last(PIM, "result")
    assert "Wraith" not in club.shell("export", "Rust", "--reader", ODA)


def test_a_hidden_npc_that_is_removed_is_still_a_secret(club):
    club.say(TELLER, "add Wraith: Wits 2\nhide Wraith\nas Pim: He nods to Wraith.\nremove Wraith\ndraft")
    club.say(PIM, "status")
    assert readers_of(club, "Wraith") == {TELLER}
    assert "He nods to »Wraith«." in club.draft


def test_a_secret_attack_sends_no_notice(open_club):
    club = open_club("five-elements")
    club.whisper("Pim", "Attack: Oda with Fire\nStakes: vellum")
    club.post("Oda", "Pass")
    assert "Oda was not told of" in club.draft
    club.rule("approve")
    assert readers_of(club, "vellum") == {PIM, TELLER}


def test_ask_and_tell_are_private(club):
    club.say(ODA, "ask Is the vellum\nstill in the desk?\n\nShe would know.")
    assert "Is the vellum still in the desk? She would know." in club.last(TELLER)
    club.reply(club.last(TELLER), "tell Oda: The vellum is gone.\ntel Pim: You have the garnet.")
    assert readers_of(club, "vellum") == {ODA, TELLER}
    assert readers_of(club, "garnet") == {TELLER}


def test_a_new_player_inherits_the_sheet_and_no_secrets(club):
    club.whisper("Oda", "She palms the vellum.")
    club.play(oda=f"{CLIMB}, 2 AP")
    club.whisper("Oda", "She burns the vellum.", turn=1)
    old = club.last(ODA)
    club.say(TELLER, "give Oda to heir@example.org")
    assert "AP: 3" in club.last("heir@example.org", "welcome")
    assert (club.actions, club.reply(old, "sheet")) == ([], [])
    club.say(TELLER, f"retcon {stamp()}\ndc Oda 9")
    club.rule("approve")
    club.say("heir@example.org", "history\nstatus\nsheet")
    assert readers_of(club, "vellum") == {ODA, TELLER}


def test_an_allowed_request_is_a_fact_for_the_one_who_asked(club):
    club.say(ODA, "request Oda bought vellum last week")
    club.say(PIM, "request Pim owns the mill")
    club.say(TELLER, "allow 1\ndeny 2")
    assert "denied" in club.last(PIM)
    assert "bought vellum" in club.say(ODA, "history")
    assert "owns the mill" not in club.say(PIM, "history")
    assert readers_of(club, "vellum") == {ODA, TELLER}
    assert club.letters(LIST) == []


def test_a_secret_neither_moves_the_clock_nor_starts_it_nor_ends_an_absence(open_club):
    club = open_club(turn="free")
    club.say(ODA, "away")
    before = club.say(PIM, "status")
    club.write(ODA, "She robs him.", f"[Rust] Oda - 03/14/15-23:47 - {club.last(ODA).key}")
    assert club.say(PIM, "status").text.split("\n", 1)[1].count("Oda (away)") == before.text.count("Oda (away)") == 1
    assert club.state["deadline"] is None
    club.play()
    assert club.state["clock"] == "03/14/15-09:01:00"


def test_a_secret_for_a_later_turn_draws_no_clock_after_it(club):
    club.say(TELLER, "announce:\nBegin.")
    club.whisper("Oda", "She waits for dark.", turn=2)
    club.wait(4 * DAY)
    assert club.state["clock"] == stamp()
    club.play(4, ruling=None)
    assert club.state["clock"] == stamp(4)
    assert "waits for dark" in club.last(TELLER, "notice")


def test_a_secret_attack_cuts_no_bystanders_turn_short(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Vex for vex@example.org: Wood 3")
    club.post("Oda", "Pass")
    club.whisper("Pim", "Attack: Oda with Fire")
    assert (club.state["drafts"], club.state["awaited"]) == ([], ["Pim", "Vex"])
    assert [letter.to for letter in club.wait(60 * HOUR)] == ["vex@example.org"]


def test_no_receipt_names_a_secret_attacker(open_club):
    club = open_club("five-elements")
    club.whisper("Pim", "Attack: Oda with Fire")
    club.play(oda="Pass")
    assert "lost to" not in club.post("Oda", "Attack: Pim with Air", turn=1)[0]


def test_a_secret_alone_in_the_open_turn_does_not_hold_the_clock(club):
    club.whisper("Oda", "She picks the lock.")
    club.play(1, ruling=None)
    assert club.state["drafts"][0]["slot"] == stamp(1)


def test_hiding_an_npc_cancels_no_attack_that_was_posted_before(club):
    club.say(TELLER, "add Guard: Stamina 1")
    club.post("Pim", "He swings.\nAttack: Guard with Strength + Brawl")
    club.say(TELLER, "hide Guard")
    assert "nobody else here" in club.post("Oda", "Attack: Guard with Dexterity")[0]
    club.rule("approve")
    assert ("He swings." in club.resolutions[0], club.sheet("Guard")["wounds"]) == (True, 3)


def test_the_player_of_a_hidden_npc_is_not_sent_to_the_list_with_it(club):
    club.say(ODA, "add Ferret: Dexterity 5")
    club.say(TELLER, "allow 1\nhide Ferret")
    assert "Ferret is hidden, so send its actions to bot@example.org alone" in club.last(ODA)
    assert "the list has read it" in club.post("Ferret", "It bites.", sender=ODA)[0]


def test_an_order_that_comes_alive_when_its_target_is_shown_gets_a_true_receipt(club):
    club.say(TELLER, "add Vesper: Wits 2\nhide Vesper")
    (receipt,) = club.post("Pim", "Attack: Vesper with Strength + Brawl")
    assert "does nothing" in receipt
    club.say(TELLER, "show Vesper")
    assert "Damage, if it hits" in club.last(PIM, "receipt")
