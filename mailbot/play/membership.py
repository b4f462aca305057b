"""People coming to the table and going from it, apart from any character."""

from mailbot.play import casting
from mailbot.play.cast import Character, Person, Role
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import Invited, Notice, OwnerNeeded
from mailbot.play.phrases import Phrase, Refusal, say
from mailbot.play.scene import Scene

DAY, FOR_EVER = 86400.0, 1e11
MOST_INVITATIONS = 20  # in a day
MOST_MISSED = 3
# So many bounces within so long. A reader never writes, so those of other years must not add up.
MOST_BOUNCES, _BOUNCES_COUNT_FOR = 3, 30 * DAY


def invite(chronicle: Chronicle, address: str, by: Person) -> None:
    cast = chronicle.cast
    today = tuple(each for each in cast.invitations if chronicle.now - DAY < each <= chronicle.now)
    if len(today) >= MOST_INVITATIONS:
        raise Refusal("too_many_invitations", most=MOST_INVITATIONS)
    guest = cast.seat(address)
    guest.role, cast.invitations = Role.GUEST, (*today, chronicle.now)
    chronicle.emit(Invited((guest,), by))


def make_storyteller(person: Person) -> None:
    """Their welcome is their briefing, so a player gets another."""
    person.storyteller, person.role, person.welcomed = True, Role.PLAYING, False


def leave(chronicle: Chronicle, person: Person) -> list[Character]:
    """Returns their characters, which stay as NPCs."""
    cast, told_the_story = chronicle.cast, person.storyteller
    person.storyteller, person.role = False, Role.LEAVING
    for character in (theirs := cast.played_by(person)):
        character.player, character.npc, character.standing = None, True, None
    if told_the_story and not cast.storytellers():
        chronicle.emit(OwnerNeeded(say("no_storyteller_is_left", address=person.address)))
    return theirs


def tell_storytellers(chronicle: Chronicle, subject: Phrase, text: Phrase, but: Person | None = None) -> None:
    chronicle.emit(Notice(tuple(each for each in chronicle.cast.storytellers() if each is not but), subject, text))


def miss_deadline(chronicle: Chronicle, scene: Scene, player: Person) -> None:
    player.missed = tuple(dict.fromkeys([*player.missed, scene.since or 0]))
    if len(player.missed) >= MOST_MISSED:
        player.missed, player.away_until, who = (), FOR_EVER, chronicle.cast.title_of(player)
        chronicle.emit(Notice((player,), say("not_awaited_subject"), say("you_are_not_awaited", count=MOST_MISSED)))
        text = say("is_not_awaited", who=who, count=MOST_MISSED)
        tell_storytellers(chronicle, say("is_not_awaited_subject", who=who), text, but=player)


def count_bounce(chronicle: Chronicle, person: Person) -> None:
    now, address = chronicle.now, person.address
    person.bounced = (*(each for each in person.bounced[-MOST_BOUNCES:] if now - each < _BOUNCES_COUNT_FOR), now)
    if person.role == Role.GUEST:
        tell_storytellers(chronicle, say("invitation_bounced_subject"), say("invitation_bounced", address=address))
        person.role = Role.LEAVING
        casting.dismiss_if_idle(chronicle, person)
    elif len(person.bounced) >= MOST_BOUNCES and not person.suspended:
        person.suspended = True
        tell_storytellers(chronicle, say("suspended_subject"), say("suspended", address=address), but=person)


def hear_from(chronicle: Chronicle, person: Person) -> None:
    """Their mailbox works after all."""
    if person.suspended:
        chronicle.emit(Notice((person,), say("unsuspended_subject"), say("unsuspended")))
    person.bounced, person.suspended = (), False
