"""Secret actions, hidden NPCs and private words."""

from tests.club import CLIMB, LIST, ODA, PIM, TELLER, stamp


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
