"""Every command: its form, who may use it, its line of help, and what runs it. The first row that fits a line wins."""

from engine.names import find
from mailbot.commands import approval, asking, casting, confirming, looking, pacing, past, playing, rulings, secrets
from mailbot.commands.call import Call
from mailbot.commands.command import Command, Trait, Who
from mailbot.letters.views import Card

ANYONE, PLAYERS, TELLERS = Who.ANYONE, Who.PLAYERS, Who.STORYTELLERS
READS, REPLIES, SLOTTED, PUBLISHES = Trait.READS, Trait.REPLIES, Trait.SLOTTED, Trait.PUBLISHES
MOVES, PARAGRAPH, PROSE, STORY, LOOSE = Trait.MOVES, Trait.PARAGRAPH, Trait.PROSE, Trait.STORY, Trait.LOOSE
ORDERS = Trait.ORDERS

_NAME = r"(?P<name>[^:]{1,130}?)"
_NUMBER = r"(?::? ?= ?|:? (?:to )?)(?P<number>\d{1,6})"
_TEXT = r" ?: ?(?P<text>.*)"
_ADDRESS = r"(?P<address>[^\s:]+@\S+?)"
_SPAN = r"\d[\w. ]{0,40}?"
_STAMP = r"(?P<stamp>\d[^\n]{0,60}?)"


def show_help(call: Call, topic: str | None) -> str:
    topic = find(topic or "", [command.verb for command in COMMANDS if command.is_for(call.person)])
    for title, commands in CHAPTERS.items():
        facts = {each.usage: each.help for each in commands if each.is_for(call.person) and topic in (None, each.verb)}
        if facts:
            call.cards.append(Card(title, facts=facts))
    call.cards.append(looking.how_to_post(call))
    return "Write commands one to a line, at the top of a reply to any of my letters."


# fmt: off
CHAPTERS = {
    "Looking around": (
        Command("help [COMMAND]", r"help(?: (?P<topic>[a-z]+))?", ANYONE, "this list", show_help, READS | LOOSE),
        Command("status", r"status", ANYONE, "the clock, the deadline and who is awaited", looking.status, READS),
        Command("sheet [NAME]", rf"sheets?(?::? {_NAME})?", ANYONE, "a character's sheet", looking.sheet, READS),
        Command("history [STAMP]", rf"history(?::? {_STAMP})?", ANYONE, "the last turns, or one of them",
                looking.history, READS),
    ),
    "Playing": (
        Command("confirm", rf"confirm(?:ed)?(?: {_NAME})?", ANYONE, "accept what the letter describes",
                confirming.confirm, REPLIES),
        Command("not me", r"not ?me(?: (?P<number>\d{1,3}))?", ANYONE, "void what the letter describes",
                confirming.not_me, REPLIES),
        Command("withdraw [NAME] [secret]", rf"withdraw(?::? {_NAME})??(?: (?P<which>secret|public))?", ANYONE,
                "take back the open turn's action", playing.withdraw, SLOTTED),
        Command("standing [NAME]: ORDER", rf"standing(?: orders?)?(?: (?:for )?{_NAME})?{_TEXT}", ANYONE,
                "what to do when nobody posts; none ends it", playing.standing, PARAGRAPH | ORDERS),
        Command("away [DURATION]", rf"away(?::? (?:for )?(?P<span>{_SPAN}))?", ANYONE, "do not wait for me",
                playing.away),
        Command("back", r"back", ANYONE, "wait for me again", playing.back),
        Command("ask TEXT", r"ask(?: ?: ?| |$)(?P<text>.*)", ANYONE, "a private question to the storytellers",
                asking.ask, PROSE | LOOSE),
        Command("request TEXT", r"request(?: ?: ?| |$)(?P<text>.*)", ANYONE, "ask for something to have been so",
                asking.request, PROSE | LOOSE),
        Command("add NAME: Trait 3, ...", rf"add {_NAME}{_TEXT}", PLAYERS, "ask to bring in an NPC of your own",
                asking.request_npc, PARAGRAPH),
    ),
    "Publishing": (
        Command("approve", r"approved?", TELLERS, "publish the draft that you reply to",
                approval.approve, PUBLISHES | REPLIES),
        Command("approve anyway", r"approved?,? anyway", TELLERS, "publish with this mail's rulings, unseen",
                approval.approve_anyway, PUBLISHES | REPLIES),
        Command("narration:", r"narrat(?:ion|e)(?: ?: ?|$)(?P<text>.*)", TELLERS,
                "the text below is this turn's story; none removes it", approval.narrate, STORY | SLOTTED),
        Command("announce:", r"announce(?:ment)?(?: ?: ?|$)(?P<text>.*)", TELLERS, "post the text below to the list",
                approval.announce, STORY | PUBLISHES),
        Command("draft", r"draft", TELLERS, "stop waiting, and send the draft", approval.draft, SLOTTED),
        Command("discard", r"discard", TELLERS, "drop the draft, its rulings and its story", approval.discard, SLOTTED),
    ),
    "Ruling (NAME/2 is a second order)": (
        Command("dc NAME difficulty 7 threshold 2",
                rf"dc:? {_NAME} diff(?:iculty)? (?P<difficulty>\d{{1,6}})(?:,? threshold (?P<threshold>\d{{1,6}}))?",
                TELLERS, "convert a difficulty from the books", rulings.convert_dc, SLOTTED),
        Command("dc NAME 7", rf"dc:? {_NAME}{_NUMBER}", TELLERS, "set the base difficulty", rulings.dc, SLOTTED),
        Command("bonus NAME -1 REASON", r"bonus:? (?P<name>.{1,130}? ?[-+]?\d.*)", TELLERS, "adjust one score",
                rulings.bonus, SLOTTED),
        Command("result NAME success", rf"result:? {_NAME}:? (?P<verdict>partial success|[a-z]+)", TELLERS,
                "or partial, draw, failure, cancelled", rulings.result, SLOTTED),
        Command("damage NAME 3", rf"damage {_NAME}{_NUMBER}", TELLERS, "the wounds that NAME's attack deals",
                rulings.damage, SLOTTED),
        Command("carry NAME", rf"carry:? {_NAME}", TELLERS, "carry the attack's margin into its damage",
                rulings.carry, SLOTTED),
        Command("task NAME 4h [rush 1h dc 7]",
                rf"task {_NAME} (?P<usual>\d[\d.]* ?[a-z][\w. ]{{0,40}}?)"
                rf"(?:,? rush (?P<rushed>{_SPAN}),? dc ?(?P<dc>\d{{1,3}}))?",
                TELLERS, "time an extended action", rulings.task, SLOTTED),
        Command("as NAME: ORDER", rf"as {_NAME}{_TEXT}", TELLERS, "act for an NPC or a silent player",
                playing.act_as, PARAGRAPH | ORDERS | SLOTTED),
        Command("set NAME wounds 2", rf"set:? (?P<name>\S+ .{{1,130}}?){_NUMBER}", TELLERS,
                "change a sheet now: ap, a trait, an aspect ...", casting.set_sheet),
    ),
    "The cast": (
        Command("add NAME [for ADDRESS]: Trait 3, ...", rf"add {_NAME}(?: for {_ADDRESS})?{_TEXT}", TELLERS,
                "an NPC, or a new player's character", casting.add, PARAGRAPH),
        Command("remove NAME", rf"remove:? {_NAME}", TELLERS, "take a character out", casting.remove),
        Command("give NAME to ADDRESS", rf"give {_NAME} to (?P<address>\S+@\S+|me)", TELLERS,
                "change a character's player", casting.give),
        Command("hide NAME", rf"hide:? {_NAME}", TELLERS, "keep an NPC from the players", casting.hide),
        Command("show NAME", rf"show:? {_NAME}", TELLERS, "let them know of it", casting.show),
        Command("address NAME ADDRESS", rf"address {_NAME}:? {_ADDRESS}", TELLERS,
                "one more address for NAME's player, or for me", casting.address),
    ),
    "Pace": (
        Command("scene aspect NAME 2", rf"scene aspect:? (?P<aspect>[^:]{{1,130}}?){_NUMBER}", TELLERS,
                "an aspect of the surroundings; 0 removes it", pacing.scene_aspect),
        Command("scene ap 3", rf"scene ap{_NUMBER}", TELLERS, "give everyone this scene's points", pacing.scene_ap),
        Command("scene TITLE [at STAMP][: NAME, NAME]", r"scene:? (?!(?:ap|aspect)\b)(?P<line>.+)", TELLERS,
                "start the next scene, with who is in it", pacing.scene, PUBLISHES | MOVES | LOOSE),
        Command("turn 5s", rf"turn:? (?P<span>free|{_SPAN})", TELLERS, "the length of a turn, or free", pacing.turn,
                PUBLISHES),
        Command("next STAMP", rf"next:? {_STAMP}", TELLERS, "move the clock", pacing.next_slot, PUBLISHES | MOVES),
        Command("pause", r"pause", TELLERS, "freeze the deadline", pacing.pause, PUBLISHES),
        Command("resume", r"resume", TELLERS, "let it run again", pacing.resume, PUBLISHES),
        Command("deadline 24h", rf"deadline:? (?P<span>{_SPAN})", TELLERS, "how long to wait for players",
                pacing.deadline),
    ),
    "Secrets and the past": (
        Command("tell NAME: TEXT", rf"tell {_NAME}{_TEXT}", TELLERS, "a private word to a player", secrets.tell,
                PARAGRAPH),
        Command("reveal NAME", rf"reveal:? {_NAME}", TELLERS, "make a secret action public", secrets.reveal, SLOTTED),
        Command("retcon STAMP", rf"retcon:? {_STAMP}", TELLERS, "reopen a past turn for the rulings below",
                past.retcon),
        Command("admit NAME", rf"admit:? {_NAME}", TELLERS, "let a late action in", past.admit),
        Command("allow 3", r"allow (?:request )?#?(?P<number>\d{1,9})", TELLERS, "grant a numbered request",
                past.allow),
        Command("deny 3", r"deny (?:request )?#?(?P<number>\d{1,9})", TELLERS, "refuse it", past.deny),
    ),
}
# fmt: on
COMMANDS = tuple(command for commands in CHAPTERS.values() for command in commands)
