"""Every command: its form, who may use it, and what runs it. The first row that fits a line wins.

Each one's line of help is in `letters/phrases/`, under its usage.
"""

from engine.names import find
from mailbot.commands import (
    approval,
    asking,
    casting,
    confirming,
    looking,
    pacing,
    past,
    people,
    playing,
    remembering,
    reposting,
    rulings,
    secrets,
    signatures,
    upkeep,
)
from mailbot.commands.call import Call
from mailbot.commands.command import Command, Said, Trait, Who
from mailbot.letters import status, subjects
from mailbot.play.cast import Role
from mailbot.play.phrases import say

ANYONE, PLAYERS, TELLERS = Who.ANYONE, Who.PLAYERS, Who.STORYTELLERS
READS, REPLIES, PROTECTS, RULING, MOVES = Trait.READS, Trait.REPLIES, Trait.PROTECTS, Trait.RULING, Trait.MOVES
PARAGRAPH, PROSE, STORY, ORDERS = Trait.PARAGRAPH, Trait.PROSE, Trait.STORY, Trait.ORDERS
LOOSE, JARGON, VERBATIM, PICTURES = Trait.LOOSE, Trait.JARGON, Trait.VERBATIM, Trait.PICTURES
SHEET, SOME_RULES = Trait.SHEET | PARAGRAPH, Trait.SOME_RULES
FOR_TURN = Trait.FOR_TURN | RULING


def _name(group: str = "name") -> str:
    """The group says what kind of name it is, and so how sure it is that a line among prose is a command."""
    return rf"(?P<{group}>[^:]{{1,130}}?)"


_NAME, _ORDER, _PLACE = _name(), _name("order"), _name("place")
_NUMBER = r"(?::? ?= ?|:? (?:to )?)(?P<number>\d{1,6})"
_TEXT, _RATINGS = r" ?: ?(?P<text>.*)", r" ?: ?(?P<ratings>.*)"
_BELOW, _ITEM = r" ?:(?P<text>)", r" ?: ?(?P<item>.+)"
_WHOSE_WHAT = r"(?P<name_and_rest>\S+ .{1,1300}?)"
_ADDRESS = r"(?P<address>[^\s:]+@\S+?)"
_SPAN = r"\d[\w. ]{0,40}?"
_NUMBERS = r"(?:requests? )?(?P<numbers>#?\d{1,9}(?:(?:,? and |, ?| & | )#?\d{1,9}){0,50})"
_OF_SCENE = r"(?: (?:-|in) (?P<of_scene>\D.*))?"
_STAMP = r"(?P<stamp>\d[^\n]{0,60}?)"


def show_help(call: Call, topic: str | None) -> Said:
    chronicle, mail, person = call.chronicle, call.game.mail, call.person
    usable = [command for command in COMMANDS if command.is_for(person) and command.is_in(chronicle.rules)]
    verb, wanted = find(topic or "", [command.verb for command in usable]), find(topic or "", CHAPTERS)
    if not (verb or wanted):
        usages = {command.name: command.usage for command in usable}
        call.answer.cards.append(status.help_card("now", [usages[name] for name in _needed_now(call)]))
    for chapter, commands in CHAPTERS.items():
        chosen = [
            x.usage for x in commands if x in usable and (x.verb == verb or chapter == wanted or not (verb or wanted))
        ]
        call.answer.cards += [status.help_card(chapter, chosen)] * bool(chosen)
    call.answer.cards.append(status.how_to_post(chronicle, mail, person))
    call.answer.buttons += subjects.action_buttons(chronicle, mail, chronicle.cast.played_by(person))
    yield say("help")


def _needed_now(call: Call) -> tuple[str, ...]:
    if call.person.role in (Role.GUEST, Role.READER):
        return "join", "watch", "recap", "book", "ask", "leave"
    if not call.person.storyteller:
        return (
            "status",
            "sheet",
            "recap",
            "ask",
            "withdraw",
            "back" if call.person.away_until > call.game.now else "away",
        )
    if any(turn.draft for turn in call.chronicle.turns()):
        return "approve", "narration", "dc", "as", "tell", "approve anyway"
    return "announce", "status", "draft", "add", "scene", "tell" if len(call.chronicle.cast.people) > 1 else "invite"


# fmt: off
CHAPTERS = {
    "looking": (
        Command("help [COMMAND]", r"help(?: (?P<topic>[a-z]+))?", ANYONE, show_help, READS | LOOSE),
        Command("status", r"status", ANYONE, looking.show_status, READS),
        Command("sheet [NAME]", rf"sheets?(?::? {_NAME})?", ANYONE, looking.sheet, READS),
        Command("history [STAMP]", rf"history(?::? {_STAMP})?", ANYONE, looking.history, READS),
    ),
    "memory": (
        Command("recap", r"recap", ANYONE, remembering.recap, READS),
        Command("search WORDS", r"search:? (?:for )?(?P<words>.{1,200})", ANYONE, remembering.search, READS | LOOSE),
        Command("cast", r"cast", ANYONE, remembering.cast, READS),
        Command("book", r"book", ANYONE, remembering.book, READS),
        Command("note TOPIC: TEXT", rf"notes? (?:on |about )?{_name('topic')}{_TEXT}", ANYONE, remembering.note,
                PARAGRAPH),
        Command("notes [TOPIC]", rf"notes(?::? (?:on |about )?{_name('topic')})?", ANYONE, remembering.notes, READS),
        Command("lore TOPIC: TEXT", rf"lore {_name('entry')}{_TEXT}", TELLERS, remembering.lore, PARAGRAPH),
    ),
    "playing": (
        Command("confirm", rf"confirm(?:ed)?(?: {_NAME})?", ANYONE, confirming.confirm, REPLIES | PROTECTS | FOR_TURN),
        Command("not me", r"not ?me(?: (?P<number>\d{1,3}))?", ANYONE, confirming.not_me, REPLIES | PROTECTS),
        Command("fix 3: LINE", rf"fix:? ?(?:line )?#?(?P<number>\d{{1,3}}){_TEXT}", ANYONE, approval.fix,
                REPLIES | FOR_TURN | JARGON),
        Command("revoke", r"revoke(?: (?:all|my)?(?: ?keys)?)?", ANYONE, confirming.revoke, PROTECTS),
        Command("signature[: TEXT]", r"signature(?:(?P<colon> ?: ?)|$)(?P<text>.*)", ANYONE, signatures.signature,
                FOR_TURN | PROSE | VERBATIM),
        Command("withdraw [NAME] [STAMP] [secret]",
                rf"withdraw(?::? {_NAME})??(?: (?:at )?(?P<when>\d+[-/.:]\d[^\n]{{0,40}}?))?"
                r"(?: (?P<which>secret|public))?",
                ANYONE, playing.withdraw, PROTECTS | RULING),
        Command("end sheet", r"end (?:of )?sheet", ANYONE, confirming.end_sheet, REPLIES),
        Command("keep both", r"keep both", ANYONE, playing.keep_both, REPLIES | PROTECTS),
        Command("standing [NAME]: ORDER", rf"standing(?: orders?)?(?: (?:for )?{_NAME})?{_TEXT}", ANYONE,
                playing.standing, RULING | PARAGRAPH | ORDERS),
        Command("away [DURATION]", rf"away(?::? (?:for )?(?P<span>{_SPAN}))?", ANYONE, playing.away),
        Command("back", r"back", ANYONE, playing.back),
        Command("quiet", r"quiet", ANYONE, playing.quiet),
        Command("loud", r"loud", ANYONE, playing.loud),
        Command("ask TEXT", r"ask(?: ?: ?| |$)(?P<text>.*)", ANYONE, asking.ask, PROSE | LOOSE),
        Command("request TEXT", r"request(?: ?: ?| |$)(?P<text>.*)", ANYONE, asking.request, PROSE | LOOSE),
        Command("add NAME: (a sheet below)", rf"add {_name('newcomer')}{_BELOW}", PLAYERS, asking.request_sheet, SHEET),
        Command("set NAME: (your sheet below)", rf"set {_NAME}{_BELOW}", PLAYERS, asking.request_sheet, SHEET),
        Command("add NAME: Trait 3, ...", rf"add {_name('newcomer')}{_RATINGS}", PLAYERS, asking.request_npc,
                PARAGRAPH),
    ),
    "people": (
        Command("invite ADDRESS, ...", r"invite:? ?(?P<addresses>[^:]*@[^:]*|)(?P<text>)", TELLERS, people.invite,
                PARAGRAPH),
        Command("join NAME: (your sheet below)", rf"join:? (?:as )?{_name('newcomer')} ?:(?P<text>.*)", PLAYERS,
                people.join, SHEET | PROTECTS),
        Command("join NAME", rf"join:? (?:as )?{_name('newcomer')}(?P<text>)", PLAYERS, people.join, SHEET | LOOSE),
        Command("watch", r"watch", PLAYERS, people.watch, PROTECTS),
        Command("leave[: TEXT]", r"leave(?: (?:the )?(?:game|list))?(?: ?: ?|$)(?P<text>.*)",
                ANYONE, people.leave, PROSE | PROTECTS),
        Command("unsubscribe", r"unsubscribe(?: me)?(?P<text>)", ANYONE, people.leave, PROTECTS),
        Command("address NEW", rf"address:? {_ADDRESS}", ANYONE, people.move),
        Command("storyteller ADDRESS", rf"storyteller:? {_ADDRESS}", TELLERS, people.share_the_chair),
        Command("remove ADDRESS", rf"remove:? {_ADDRESS}", TELLERS, people.remove),
    ),
    "publishing": (
        Command("approve", r"approved?", TELLERS, approval.approve, REPLIES | JARGON),
        Command("approve anyway", r"approved?,? anyway", TELLERS, approval.approve_anyway, REPLIES | JARGON),
        Command("narration:", r"narrat(?:ion|e)(?: ?: ?|$)(?P<text>.*)", TELLERS, approval.narrate,
                FOR_TURN | STORY | PICTURES),
        Command("announce:", r"announce(?:ment)?(?: ?: ?|$)(?P<text>.*)", TELLERS, approval.announce,
                STORY | PICTURES),
        Command("picture FILE for NAME", r"picture:? (?P<file>.{1,130}?) (?:is )?for (?P<readers>.{1,130})", TELLERS,
                secrets.picture),
        Command("draft", r"draft", TELLERS, approval.draft),
        Command("discard", r"discard", TELLERS, approval.discard),
        Command("repost", r"re-?post", TELLERS, reposting.repost),
    ),
    "ruling": (
        Command("dc NAME difficulty 7 threshold 2",
                rf"dc:? {_ORDER} diff(?:iculty)? (?P<difficulty>\d{{1,6}})(?:,? threshold (?P<threshold>\d{{1,6}}))?",
                TELLERS, rulings.convert_dc, FOR_TURN | JARGON | SOME_RULES),
        Command("dc NAME 7", rf"dc:? {_ORDER}{_NUMBER}", TELLERS, rulings.dc, FOR_TURN | JARGON),
        Command("bonus NAME -1 REASON", r"bonus:? (?P<name_and_rest>.{1,130}? ?[-+]?\d.*)", TELLERS, rulings.bonus,
                FOR_TURN),
        Command("result NAME success", rf"result:? {_ORDER}:? (?P<verdict>partial success|[a-z]+)", TELLERS,
                rulings.result, FOR_TURN),
        Command("damage NAME 3", rf"damage {_ORDER}{_NUMBER}", TELLERS, rulings.damage, FOR_TURN | SOME_RULES),
        Command("carry NAME", rf"carry:? {_NAME}", TELLERS, rulings.carry, FOR_TURN | SOME_RULES),
        Command("task NAME 4h [rush 1h dc 7]",
                rf"task {_NAME} (?P<usual>\d[\d.]* ?[a-z][\w. ]{{0,40}}?)"
                rf"(?:,? rush (?P<rushed>{_SPAN}),? dc ?(?P<dc>\d{{1,3}}))?",
                TELLERS, rulings.task, FOR_TURN | SOME_RULES),
        Command("as NAME: ORDER", rf"as {_name('actor')}{_TEXT}", TELLERS, playing.act_as,
                FOR_TURN | PARAGRAPH | ORDERS),
        Command("resist NAME: Trait + Trait", rf"resist {_NAME}{_ITEM}", TELLERS, rulings.resist,
                FOR_TURN | SOME_RULES),
        Command("undivided NAME", rf"undivided:? {_NAME}", TELLERS, rulings.undivided, FOR_TURN | SOME_RULES),
    ),
    "sheets": (
        Command("set NAME: (a sheet below)", rf"set {_NAME}{_BELOW}", TELLERS, upkeep.paste, RULING | SHEET),
        Command("set NAME XP +3", rf"set:? {_WHOSE_WHAT}:? ?(?P<by>(?:\+|(?<= )-) ?\d{{1,6}})", TELLERS, upkeep.adjust,
                RULING),
        Command("set NAME Blood 7/10", rf"set:? {_WHOSE_WHAT}{_NUMBER} ?/ ?(?P<most>\d{{1,6}})", TELLERS,
                upkeep.set_pool, RULING),
        Command("set NAME wounds 2", rf"set:? {_WHOSE_WHAT}{_NUMBER}", TELLERS, upkeep.set_sheet, RULING),
        Command("rest NAME", rf"rest:? {_NAME}", TELLERS, upkeep.rest, RULING | SOME_RULES),
        Command("heal NAME 2", rf"heal:? {_NAME}{_NUMBER}", TELLERS, upkeep.heal, RULING | SOME_RULES),
        Command("gear NAME: tire iron, Strength + 2", rf"gear {_NAME}{_ITEM}", TELLERS, upkeep.gear,
                RULING | SOME_RULES),
    ),
    "cast": (
        Command("add NAME [for ADDRESS]: (a sheet below)", rf"add {_name('newcomer')}(?: for {_ADDRESS})?{_BELOW}",
                TELLERS, casting.add_pasted, RULING | SHEET),
        Command("add NAME [for ADDRESS]: Trait 3, ...", rf"add {_name('newcomer')}(?: for {_ADDRESS})?{_RATINGS}",
                TELLERS, casting.add, RULING | PARAGRAPH),
        Command("alias NAME: OTHER", rf"alias {_NAME} ?: ?(?P<other>.+)", TELLERS, casting.alias),
        Command("rename NAME to NEW", rf"rename {_NAME} (?:to|as) (?P<other>[^:]+)", TELLERS, casting.rename),
        Command("remove NAME", rf"remove:? {_NAME}", TELLERS, casting.remove),
        Command("give NAME to ADDRESS", rf"give {_NAME} to (?P<address>\S+@\S+|me)", TELLERS, casting.give),
        Command("hide NAME", rf"hide:? {_NAME}", TELLERS, casting.hide, RULING),
        Command("show NAME", rf"show:? {_NAME}", TELLERS, casting.show),
        Command("address NAME ADDRESS", rf"address {_NAME}:? {_ADDRESS}", TELLERS, casting.address),
    ),
    "pace": (
        Command("scene aspect NAME 2", rf"scene aspect:? (?P<aspect>[^:]{{1,130}}?){_NUMBER}", TELLERS,
                pacing.scene_aspect, RULING | SOME_RULES),
        Command("scene ap 3", rf"scene ap{_NUMBER}", TELLERS, pacing.scene_ap, RULING | SOME_RULES),
        Command("scene TITLE [at STAMP][: NAME, NAME]", r"scene:? (?!(?:ap|aspect)\b)(?P<heading>.+)", TELLERS,
                pacing.scene, MOVES | LOOSE),
        Command("split TITLE: NAME, NAME", r"split:? (?P<title>[^:]{1,200}?) ?: ?(?P<names>.*)", TELLERS, pacing.split,
                MOVES),
        Command("in TITLE", rf"in:? {_PLACE}:?", TELLERS, pacing.turn_to, LOOSE),
        Command("move NAME to TITLE", rf"move {_name('names')} (?:in)?to {_PLACE}", TELLERS, pacing.move, MOVES),
        Command("merge TITLE into TITLE", rf"merge {_name('origin')} (?:into|with) {_PLACE}", TELLERS, pacing.merge,
                MOVES),
        Command("turn 5s", rf"turn:? (?P<length>free|{_SPAN})", TELLERS, pacing.turn),
        Command("next STAMP", rf"next:? {_STAMP}{_OF_SCENE}", TELLERS, pacing.next_turn, MOVES),
        Command("pause", r"pause", TELLERS, pacing.pause),
        Command("resume", r"resume", TELLERS, pacing.resume),
        Command("deadline 24h", rf"deadline:? (?P<span>{_SPAN})", TELLERS, pacing.deadline),
    ),
    "secrets": (
        Command("tell NAME: TEXT", rf"tell {_name('addressee')}{_TEXT}", TELLERS, secrets.tell, PARAGRAPH | PICTURES),
        Command("reveal NAME", rf"reveal:? {_NAME}", TELLERS, secrets.reveal, FOR_TURN),
        Command("retcon STAMP", rf"retcon:? {_STAMP}{_OF_SCENE}", TELLERS, past.retcon, RULING | JARGON),
        Command("admit NAME", rf"admit:? {_NAME}", TELLERS, past.admit, RULING),
        Command("allow 3", rf"allow {_NUMBERS}", TELLERS, past.allow, RULING),
        Command("deny 3", rf"deny {_NUMBERS}", TELLERS, past.deny),
    ),
}
# fmt: on
COMMANDS = tuple(command for commands in CHAPTERS.values() for command in commands)
