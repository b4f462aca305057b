"""What went wrong when people played as they really type: wrapped orders, sign-offs, mends, and needless letters."""

import pytest

from tests.club import CLIMB, HOUR, LIST, ODA, PIM, TELLER, chronicle, stamp


@pytest.fixture
def elements(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "scene aspect Fog 2")
    return club


def kinds(letters, to):
    return [each.kind for each in letters if each.to == to]


@pytest.mark.parametrize(
    ("order", "tail"),
    [
        ("Attack: Pim with Water, exploit fog and", "stubborn"),
        ("Attack: Pim with Water, exploit fog and", "Stubborn"),
        ("Attack: Pim with Water + Quick,", "exploit fog and stubborn"),
        ("Counterattack: Pim with stealth + Quick, 3 AP, exploit the fog", "and stubborn"),
    ],
)
def test_the_wrapped_end_of_an_order_is_played_and_not_told(elements, order, tail):
    elements.play(oda=f"Oda lunges.\n{order}\n{tail}\nStakes: he yields", pim="Defend: Earth", ruling=None)
    assert "exploited Stubborn 2" in elements.draft
    elements.rule("approve")
    assert "stubborn" not in elements.resolutions[-1].text.lower()


def test_a_description_wrapped_at_sixty_columns_is_whole(club):
    (receipt,) = club.post("Oda", "Action: Dexterity + Athletics, 1 AP - climb the wall and hop\nover the old gate")
    assert "climb the wall and hop over the old gate" in receipt


def test_a_line_that_may_be_an_orders_end_is_pointed_out(club):
    (receipt,) = club.post("Oda", "Action: Dexterity + Athletics - climb the wall to see Captain\nBao")
    assert '"Bao" stays in the story' in receipt


def test_a_retcon_leaves_no_consequence_of_zero(elements):
    elements.play(oda="Pass", pim="Attack: Oda with Fire + Stubborn\nConsequence: Poisoned")
    elements.say(TELLER, "set Oda Poisoned -1")
    assert elements.sheet("Oda")["consequences"] == {"Poisoned": 1}
    elements.say(TELLER, "retcon 03/14/15-09:00:00\nresult Pim failure")
    elements.rule("approve")
    assert elements.sheet("Oda")["consequences"] == {}


@pytest.mark.parametrize(
    ("lines", "posted"), [("show Heron\nas Heron: He bows.", 1), ("as Heron: He bows.\nshow Heron", 0)]
)
def test_show_holds_an_approval_only_if_it_lays_open_what_was_secret(club, lines, posted):
    club.say(TELLER, "add Heron: Dexterity 3\nhide Heron")
    club.play(ruling=f"{lines}\napprove anyway")
    assert len(club.resolutions) == posted


def test_the_blow_is_told_before_the_one_whom_it_felled(club):
    club.say(TELLER, "add Docker: Dexterity 1\nas Docker: Attack: Pim with Strength + Brawl")
    blow = "Attack: Docker with Strength + Brawl, 5 AP\nDefend: Dexterity + Dodge"
    club.play(oda="Pass", pim=blow, ruling="damage Pim/1 7\napprove anyway")
    text = club.resolutions[-1].text
    assert text.index("Docker is Incapacitated") < text.index("Gets no chance to act")


def test_a_mend_may_have_a_greeting_and_a_sign_off(club):
    (receipt,) = club.post("Oda", "Oda climbs.\nAction: Dex + Athletcs")
    assert kinds(club.reply(receipt, f"Oops sorry\n\n{CLIMB}\n\nCy"), ODA) == ["receipt"]
    assert club.actions == [("Oda", f"Oda climbs.\n{CLIMB}")]


@pytest.mark.parametrize("text", [f"{CLIMB}\nask Is it wet?", f"ask Is it wet?\n{CLIMB}"])
def test_a_mend_and_a_question_share_a_mail(club, text):
    (receipt,) = club.post("Oda", "Oda climbs.\nAction: Dex + Athletcs")
    assert kinds(club.reply(receipt, text), ODA) == ["receipt"]
    assert club.actions == [("Oda", f"Oda climbs.\n{CLIMB}")]
    assert "Is it wet?" in club.last(TELLER)
    assert "Athletics" not in club.last(TELLER)


def test_a_post_is_confirmed_and_mended_in_one_mail(club):
    (request,) = club.write(ODA, "Oda climbs.\nAction: Dex + Athletcs", "[Rust] Oda - 03/14/15-09:00:00")
    (receipt,) = club.reply(request, f"Confirm\n{CLIMB}")
    assert "in secret" in receipt
    assert "Oda climbs." in receipt
    assert "Dexterity 4 + Athletics 2" in receipt


def test_a_mend_beside_a_wrong_command_is_not_taken_and_says_so(club):
    (receipt,) = club.post("Oda", "Oda climbs.")
    (answer,) = club.reply(receipt, f"{CLIMB}\nquiet\nsheet Nobody")
    assert "Your order was not taken either" in answer
    assert club.actions == [("Oda", "Oda climbs.")]


def test_an_attack_is_answered_in_one_reply(elements):
    elements.post("Pim", "Attack: Oda with Fire\nStakes: she yields")
    assert "confirm public" in (challenge := elements.last(ODA))
    assert kinds(elements.reply(challenge, "confirm public\nOda ducks.\nDefend: Water"), ODA) == ["receipt"]
    elements.rule("approve")
    assert "Oda ducks." in elements.resolutions[-1]


@pytest.mark.parametrize("ending", ["Thanks,\nAnn", "Cheers, Tom", "-ann", "Ann", "Thanks all,"])
def test_a_sign_off_is_left_out_until_confirm_puts_it_back(open_club, ending):
    table = chronicle()
    table["character"][0]["player"] = "ann.lee@example.org"
    club = open_club(character=table["character"])
    (receipt,) = club.post("Oda", f"Oda waits.\n\n{ending}", sender="ann.lee@example.org")
    assert club.actions == [("Oda", "Oda waits.")]
    assert " ".join(ending.split()) in receipt
    club.reply(receipt, "confirm")
    assert club.actions == [("Oda", f"Oda waits.\n\n{ending}")]


@pytest.mark.parametrize(
    "text",
    [
        "Meet me at dusk.\n\nRegards,\nOda",
        "She nods.\nThanks, Pim",
        "The note reads:\nRun.\nRegards,\nA Friend",
        "Go.\n-Oda",
    ],
)
def test_fiction_keeps_its_sign_off(club, text):
    club.post("Oda", text)
    assert club.actions == [("Oda", text)]


def test_a_known_signature_is_not_asked_about(club):
    assert '"Cheers, Tom".' in club.say(ODA, "signature: Cheers, Tom\n\nCheers,\nTom")
    for body in ("Oda waits.\n\nCheers,\nTom", "Oda waits.\n\n-- \nTom Lee\nLeeds"):
        (receipt,) = club.post("Oda", body)
        assert "Left out" in receipt
        assert "part of your story" not in receipt


def test_a_storytellers_own_name_holds_nothing_up(open_club):
    club = open_club(storytellers=["sam@example.org"])
    answer = club.say("sam@example.org", "announce:\nRain falls.\n\nThanks all,\nSam")
    (post,) = (each for each in club.sent if each.kind == "announcement")
    assert '"Sam"' in answer
    assert "Rain falls." in post
    assert "Thanks" not in post
    assert "Sam" not in post.text


def test_a_private_word_goes_with_the_result_and_stays_guarded(club):
    word = "The ferryman keeps a silver ledger underneath the floorboards."
    club.play(oda=f"{CLIMB}, 1 AP", ruling=None)
    letters = club.reply(club.draft, f"approve\nset Oda AP 5\ntell Oda: {word}")
    assert kinds(letters, ODA) == ["result"]
    assert word in club.last(ODA)
    assert "as it is now" in club.last(ODA)
    assert club.say(TELLER, f"announce:\n{word}").kind == "draft"


def test_a_challenge_goes_with_the_result(elements):
    elements.say(TELLER, "add Wu: Fire 3")
    elements.play(oda="Action: Water + Quick", ruling="dc Oda 3")
    letters = elements.reply(elements.draft, "approve\nscene Yard\nas Wu: Attack: Oda with Fire")
    assert kinds(letters, ODA) == ["result"]
    assert "Wu attacks Oda" in elements.last(ODA)


def test_no_result_repeats_what_its_reader_knows(club):
    club.play(oda=CLIMB, pim="Action: Strength + Brawl, 1 AP")
    club.say(TELLER, "retcon 03/14/15-09:00:00\nnarration:\nRain falls.")
    club.rule("approve")
    assert len(club.resolutions) == 2
    assert [len(club.letters(each, "result")) for each in (ODA, PIM)] == [0, 1]


def test_an_exchange_is_told_and_offered_once(elements):
    elements.say(TELLER, "add Wu: Fire 1")
    elements.post("Pim", "Attack: Wu with Fire\nConsequence: Winded")
    elements.say(TELLER, "draft")
    assert "as Wu: Defend" in elements.draft
    assert "as Wu: Action" not in elements.draft
    elements.rule("as Wu: Defend: Fire\napprove anyway")
    assert elements.resolutions[-1].text.count("is left with: Winded") == 1


def test_only_a_vain_exploit_is_warned_of(elements):
    assert "no opponent" not in elements.post("Oda", "Action: Water, exploit fog")[0]
    assert '"rain" is none' in elements.post("Oda", "Action: Water, exploit rain")[0]


def test_receipts_warn_of_what_will_do_nothing(club):
    club.play(oda="Rest")
    (receipt,) = club.post("Oda", "Rest\nask Do I know these marks?", 1)
    assert "Rest refills nothing" in receipt
    assert "was not run" in receipt


def test_refusals_point_the_way(club):
    assert 'write "request set Oda Occult 5"' in club.say(ODA, "note a: b\nset Oda Occult 5")
    answer = club.say(ODA, "status\nCould we play on Friday instead?")
    assert "fix 2: ask Could we play on Friday instead?" in answer
    club.reply(answer, "fix 2: ask Could we play on Friday instead?")
    assert "Friday" in club.last(TELLER)
    ruling = "approve\nadd Docker x2: Brawl 2\nturn 3s\nas Docker 1: Pass"
    assert 'You added this character below "approve"' in club.play(ruling=ruling)


def test_look_ups_are_labelled(club):
    club.play(oda="Oda finds a ledger.")
    answer = club.say(PIM, "search ledger\ncast\nrecap")
    assert all(f"\n{each}\n--" in answer.text for each in ("Search: ledger", "Who is who", "Recap"))
    assert "reply: quiet" in club.last(PIM, "welcome")


def test_a_question_below_a_long_order_is_never_its_wrapped_end(club):
    order = "Contest: Pim with Dexterity + Athletics, 1 AP - talk her way inside"
    (receipt,) = club.post("Oda", f"She rings.\n{order}")
    club.reply(receipt, f"{order}\nask does he look like a ghoul? Vienna will want to know")
    assert ("ghoul" in club.last(TELLER, "notice"), "ghoul" in str(club.actions)) == (True, False)


def test_an_order_that_breaks_off_at_a_small_word_goes_on_however_narrow(club):
    (receipt,) = club.post("Oda", f"{CLIMB} - force the\nrusted gate")
    assert "force the rusted gate" in receipt.text


def test_a_standing_order_in_a_post_is_pointed_out(club):
    assert "was not run" in club.post("Oda", "She waits.\nstanding: Defend: Dexterity")[0]


def test_approve_anyway_does_not_rob_a_player_of_their_defence(open_club):
    club = open_club("five-elements")
    club.say(TELLER, "add Heron: Fire 3")
    club.play(oda="She looks about.", ruling="as Heron: Attack: Oda with Fire\napprove anyway")
    assert (club.resolutions, "Heron attacks Oda" in club.last(ODA)) == ([], True)
    club.rule("approve")
    assert len(club.resolutions) == 1


def test_an_attack_on_an_npc_cuts_nobodys_turn_short(elements):
    elements.say(TELLER, "add Heron: Fire 3")
    elements.post("Oda", "Attack: Heron with Water")
    elements.wait(HOUR)
    assert (elements.letters(TELLER, "draft"), elements.state["scenes"][0]["awaited"]) == ([], ["Pim"])


def test_a_sign_off_is_left_out_under_a_mistyped_name_too(open_club):
    club = open_club(character=[{"name": "Goro", "player": "priya@example.org"}])
    (hint,) = club.post("Gorro", "Goro eats four bowls.\nPriya", sender="priya@example.org")
    club.reply(hint, "confirm")
    assert club.actions == [("Goro", "Goro eats four bowls.")]


@pytest.mark.parametrize("talk", ["ooc: away on Saturday", "OOC sorry, new kitten!!", "((brb))", "[OOC] Ha."])
def test_talk_that_is_marked_as_such_gets_no_hint(club, talk):
    assert club.post("Oda", talk, subject=f"Re: [Rust] {stamp()}") == []
    assert club.post("Oda", f"{talk}\n{CLIMB}", subject=f"Re: [Rust] {stamp()}")[0].kind == "hint"


def test_a_draft_forgets_an_unconfirmed_action_that_was_sent_again(club):
    club.post("Oda", CLIMB, subject=f"Re: [Rust] {stamp()}")
    club.post("Pim", "Action: Strength", subject=f"Re: [Rust] {stamp()}")
    club.play(oda=f"She climbs.\n{CLIMB}", ruling="draft")
    assert [line.split()[1] for line in club.draft.text.splitlines() if "confirm" in line] == ["Pim"]


def test_a_command_below_a_long_line_of_addresses_is_run(club):
    answer = club.say(TELLER, "invite josh.park@example.com, priya@example.net, dave@example.com\nstatus")
    assert ("NOT DONE" in answer, len(club.letters("dave@example.com"))) == (False, 1)


@pytest.mark.parametrize(("pool", "typed"), [("Flares", "flare"), ("Torches", "torch"), ("Arrow", "arrows")])
def test_a_pool_is_spent_in_the_singular_or_the_plural(club, pool, typed):
    club.say(TELLER, f"set Oda {pool} 2/2")
    club.play(oda=f"Spend: 1 {typed}")
    assert club.sheet("Oda")["pools"][pool] == [1, 2]


def test_approve_anyway_tells_what_came_of_it_in_secret(club):
    club.say(TELLER, "add hidden Eel: Strength 9, Brawl 5")
    club.play(ruling="as Eel: Attack: Oda with Strength + Brawl\napprove anyway")
    assert "attacks Oda: success" in club.last(TELLER)
    assert "Eel" not in club.resolutions[0]


def test_a_retcon_says_that_a_later_blow_would_now_fell_someone(club):
    club.play(pim="Attack: Oda with Strength + Brawl", ruling="damage Pim 1\napprove anyway")
    club.play(1, pim="Attack: Oda with Strength + Brawl", ruling="damage Pim 2\napprove anyway")
    club.say(TELLER, f"retcon {stamp()}\ndamage Pim 5")
    assert "Oda would be out of action after it" in club.draft


def test_a_new_scene_does_not_list_those_who_split_off_in_the_same_mail(club):
    club.say(TELLER, "scene The Harbour\nsplit The Vestry: Pim")
    assert "The Harbour. In it: Oda." in club.last(LIST)


@pytest.mark.parametrize(
    ("typed", "known"),
    [("hidden Eel", False), ("a hidden NPC Eel x2", False), ("Eel (Hidden)", False), ("Secret Agent Eel", True)],
)
def test_an_npc_can_be_added_as_hidden(club, typed, known):
    assert "NOT DONE" not in club.say(TELLER, f"add {typed}: Strength 2")
    assert ("Eel" in club.say(ODA, "cast")) == known


LONG_NOTE = "note debts: I owe the blacksmith four pounds and the widow Garrity two"


@pytest.mark.parametrize("below", ["ask would anyone notice the poor box being light?", "leave"])
def test_a_command_below_a_long_note_is_asked_about(club, below):
    assert "may be a command" in club.say(ODA, f"{LONG_NOTE}\n{below}")
    assert "NOT DONE" not in club.say(ODA, f"{LONG_NOTE} and\n{below}")


def test_lore_is_worded_anew_in_reply_to_its_preview_and_the_rest_of_the_mail_runs(club):
    club.say(TELLER, "note Verger: He drowned the last bell-ringer and wants the silver clapper.")
    club.say(TELLER, "set Oda XP 3\nlore Verger: He drowned the last bell-ringer and wants the silver clapper.")
    club.rule("lore verger: Nobody has seen his face.")
    seen = club.say(ODA, "cast\nsheet")
    assert ("his face" in seen, "clapper" in seen, "XP: 3" in seen) == (True, False, True)


def test_an_announcement_that_is_worded_anew_is_named_as_dropped(club):
    club.say(TELLER, "add hidden Eel: Strength 2")
    club.say(TELLER, "announce:\nMist closes behind the Eel.")
    club.rule("approve\nannounce:\nThe beam groans.")
    assert 'never run: "announce: Mist closes' in club.last(TELLER)


@pytest.mark.parametrize("gap", ["\n", ": "])
def test_an_aspect_may_be_any_phrase(elements, gap):
    aspects = ["Afraid of deep water 2", "Never backs down 3", "I never miss 1"]
    sheet = f"Eel catcher, 24\nFire 3\nAspects{gap}{(gap if gap.isspace() else ', ').join(aspects)}"
    answer = elements.say(TELLER, f"add Ames:\n{sheet}")
    assert (f"Aspects: {', '.join(aspects)}" in answer, "Notes: Eel catcher, 24" in answer) == (True, True)


def test_a_silent_defender_reads_what_befell_them_and_all_read_the_scenes_aspects(elements):
    elements.post("Pim", "Attack: Oda with Fire")
    elements.say(TELLER, "draft")
    elements.rule("approve")
    assert "Attacks Oda: success" in elements.last(ODA, "result")
    assert "The scene's aspects: Fog 2." in elements.resolutions[0]


def test_a_new_storyteller_hears_of_no_draft_that_they_never_had(club):
    club.play(ruling="approve\nstoryteller jules@example.org")
    assert [each.kind for each in club.letters("jules@example.org")] == ["welcome"]


def test_a_rush_may_shorten_the_name_of_its_task(club):
    club.play(oda="Task: Dexterity - clear the intake grille", ruling="task Oda 4h rush 1h dc 2\napprove anyway")
    club.play(1, oda="Task: Dexterity, rush - clear the intake")
    assert "Tasks: clear the intake grille, until 03/14/15-10:00:00\n" in club.say(ODA, "sheet").text


@pytest.mark.parametrize(
    ("last", "kept"), [("God bless, Dot", ""), ("cheers dot", ""), ("Come in, Ames", "\nCome in, Ames")]
)
def test_any_closing_with_the_writers_own_name_is_a_sign_off(open_club, last, kept):
    club = open_club(character=[{"name": "Ames", "player": "dot@example.org"}])
    club.post("Ames", f"She wades in.\n{last}", sender="dot@example.org")
    assert club.actions == [("Ames", f"She wades in.{kept}")]


@pytest.mark.parametrize(
    ("above", "shown"), [("On 14 March 2015, <pim@example.org> wrote:", False), ("It reads:", True)]
)
def test_only_a_quote_with_no_attribution_may_be_story(club, above, shown):
    (receipt,) = club.post("Oda", f"She opens it.\n\n{above}\n> Come at once.")
    assert ("Come at once." in receipt) == shown


def test_a_story_below_scenes_that_the_mail_begins_is_the_approved_turns(elements):
    lines = "scene The Customs House\nsplit The Belfry: Pim\nscene aspect Dark 2\nin Customs\nscene aspect Barrels 1"
    elements.play(oda="She goes.", ruling=f"approve\n{lines}\nnarration:\nThey part at the pump.")
    assert "They part at the pump." in elements.resolutions[0]
    assert "Dark 2 in The Belfry; Barrels 1 in The Customs House" in elements.last(LIST)


@pytest.mark.parametrize("with_result", [False, True])
def test_a_late_answer_to_an_attack_is_not_played_in_the_next_turn(elements, with_result):
    elements.say(TELLER, "add Heron: Fire 3")
    attack = "as Heron: Attack: Oda with Fire"
    if with_result:
        elements.play(oda="Action: Water + Quick", ruling=f"dc Oda 3\napprove anyway\nnext {stamp(1)}\n{attack}")
    else:
        elements.say(TELLER, attack)
    news = elements.last(ODA)
    elements.say(TELLER, "draft")
    elements.rule("approve")
    elements.reply(news, "confirm public\nShe ducks.\nDefend: Air")
    assert (elements.actions, "the storyteller has it as a request" in elements.last(ODA)) == ([], True)


def test_a_command_of_two_words_below_a_long_list_of_names_is_run(club):
    club.say(TELLER, "scene Dawn in the Belfry of the Drowned Saints at 04/10/21-05:00: Oda, Pim\nturn free")
    assert "Turns are free now" in club.last(LIST)


def test_a_guest_may_greet_on_the_line_that_joins(club):
    club.say(TELLER, "invite noor@example.net")
    club.reply(club.last("noor@example.net"), f"Hi all! Join Anwen:\nWits 3\nNotes: {'word ' * 12}and\nso on")
    answer = club.last("noor@example.net")
    assert ("let you play Anwen" in answer, f"\nNotes: {'word ' * 12}and so on" in answer.text) == (True, True)


def test_an_npcs_secret_row_is_previewed_like_a_players(club):
    club.say(TELLER, "add Pip:\nWits 2\nSecret: paid by the Underwriters to steal the logbook")
    club.play(ruling="approve\nnarration:\nShe was paid by the Underwriters to steal the logbook.")
    assert (club.resolutions, "»paid by the Underwriters" in club.draft) == ([], True)


def test_a_request_to_confirm_divides_the_pool_as_the_turn_will(club):
    club.post("Oda", "Defend: Dexterity")
    (asked,) = club.write(ODA, CLIMB, f"[Rust] Oda - {stamp()}")
    assert "Dexterity 4 + Athletics 2, halved = 3" in asked


@pytest.mark.parametrize(("lines", "posted"), [("show Crane", 1), ("show Crane\nhide Crane", 0), ("show Eel", 0)])
def test_a_story_may_name_someone_whom_its_mail_shows(club, lines, posted):
    club.say(TELLER, "add hidden Crane: Wits 2\nadd hidden Eel: Wits 2")
    club.play(ruling=f"approve\n{lines}\nnarration:\nCrane steps out.")
    assert len(club.resolutions) == posted


@pytest.mark.parametrize("choice", ["public", "secret"])
def test_commands_below_a_post_in_a_private_reply_are_run_and_are_no_story(club, choice):
    post, commands = f"She folds her arms.\n{CLIMB}", "search rope\nnote Pim: a liar\n\nask can my boy get there?"
    club.say(ODA, f"confirm {choice}\n{post}\n\n{commands}")
    assert club.actions == [("Oda", post)]
    assert ("my boy" in club.last(TELLER), "a liar" in club.say(ODA, "notes")) == (True, True)


def test_a_correction_that_the_bot_offered_needs_no_confirming(elements):
    elements.say(TELLER, "add Parson Quill: Fire 2")
    (receipt,) = elements.post("Oda", "Attack: quil with Fire")
    assert "Attack: Parson Quill with Fire" in receipt
    elements.reply(receipt, "Attack: Parson Quill with Fire")
    assert elements.actions == [("Oda", "Attack: Parson Quill with Fire")]


def test_a_pool_is_spent_without_a_colon_or_a_capital(club):
    club.say(TELLER, "set Oda Essence 5/8")
    club.play(oda=f"{CLIMB}, 2 AP - hear who is knocking at the door\nspend 1 essence")
    assert (club.sheet("Oda")["pools"]["Essence"], "knocking at the door: " in club.resolutions[0]) == ([4, 8], True)


@pytest.mark.parametrize(("below", "is_story"), [("Oda Hale | Hale Plumbing | 555 0142", False), ("Dawn", True)])
def test_a_signature_below_two_bare_dashes_is_left_out(club, below, is_story):
    club.post("Oda", f"She says grace.\n\n--\n{below}")
    assert (below in club.actions[0][1]) == is_story


def test_a_resolution_gives_the_subjects_of_all_who_were_in_it(club):
    club.play(ruling="approve\nsplit The Vestry: Pim")
    assert all(f"[Rust] {name} - " in club.resolutions[0] for name in ("Oda", "Pim"))


@pytest.mark.parametrize("below", ["Noor H.\nMoth Studio | 555-0142", "Noor H.\nMoth Studio"])
def test_a_signature_below_bare_orders_does_not_take_the_place_of_the_story(club, below):
    club.post("Oda", "She watches the shadows.")
    club.say(ODA, f"confirm public\nDefend: Dexterity\n\n{below}")
    assert club.actions == [("Oda", "She watches the shadows.\n\nDefend: Dexterity")]


def test_a_local_number_beside_a_firms_name_is_a_signature(club):
    club.post("Oda", "She goes down at dawn.\n\nDev Rao\nRao Accounting | 555-0177")
    assert club.actions == [("Oda", "She goes down at dawn.")]


def test_search_marks_a_secret_action(club):
    club.whisper("Oda", "She pockets the tooth.")
    club.play()
    assert "Oda (secret)" in club.say(ODA, "search tooth")


def test_quiet_does_not_hide_that_a_secret_order_has_halved_a_public_one(club):
    club.say(ODA, "quiet\nstatus")
    club.post("Oda", CLIMB)
    assert "halved" in club.whisper("Oda", "Action: Dexterity")[0]


def test_a_question_in_reply_to_a_question_is_offered_to_the_storyteller(club):
    (asked,) = club.reply(club.last(ODA), CLIMB)
    (offer,) = club.reply(asked, "hey my attack didnt happen?? can you fix it\n\nThanks, Noor")
    club.reply(offer, "confirm")
    assert "can you fix it" in club.last(TELLER)


def test_saying_which_of_several_alike_was_meant_needs_no_confirming(elements):
    elements.say(TELLER, "add Eelman x2: Fire 2")
    (receipt,) = elements.post("Oda", "Attack: Eelman with Fire")
    elements.reply(receipt, "Attack: Eelman 2 with Fire")
    assert elements.actions == [("Oda", "Attack: Eelman 2 with Fire")]


def test_the_end_of_narrowly_wrapped_stakes_is_pointed_out(elements):
    wrapped = "Attack: Pim with Fire\nstakes: knock him out the window and down\ninto the street below"
    assert '"into the street below" stays in the story' in elements.post("Oda", wrapped)[0]
