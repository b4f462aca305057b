"""Mail under an action's subject that holds no action. It replaces nothing."""

from mailbot.games import Game
from mailbot.letters import notices
from mailbot.letters.views import Kind
from mailbot.play.cast import Person
from mailbot.play.phrases import say
from mailbot.reading import Mail


def answer(game: Game, person: Person, mail: Mail) -> str | None:
    """Returns the mail's fate, if it is such a one."""
    if mail.recall:
        game.send(person, notices.plain(say("recall_subject"), say("recall"), kind=Kind.ANSWER))
        return "A recall. Its sender is told how to withdraw."
    if mail.unreadable:
        text = say("unreadable", what=mail.unreadable)
        game.send(person, notices.plain(say("not_read_subject"), text, kind=Kind.ANSWER))
        return "Its body could not be read. Its sender is told."
    return None
