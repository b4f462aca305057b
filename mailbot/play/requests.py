"""What players ask of the storytellers, numbered so that it can be answered in a word."""

from collections.abc import Callable
from datetime import datetime

from mailbot.play.actions import Action, Request, RequestKind
from mailbot.play.cast import Person
from mailbot.play.chronicle import Chronicle
from mailbot.play.events import RequestAnswered, RequestOpened
from mailbot.play.phrases import Refusal

MOST_SHOWN = 20


def waiting(chronicle: Chronicle) -> list[Request]:
    return chronicle.archive.requests.waiting(chronicle.id)


def newest(chronicle: Chronicle) -> list[Request]:
    """As many as a letter shows."""
    return chronicle.archive.requests.newest(chronicle.id, MOST_SHOWN)


def late_between(chronicle: Chronicle, start: datetime, end: datetime) -> list[tuple[Request, Action]]:
    """The requests to let in an action stamped from `start` up to `end`, oldest first."""
    late = [request for request in waiting(chronicle) if request.action]
    actions = chronicle.archive.actions.each(request.action or 0 for request in late)
    return [(request, action) for request, action in zip(late, actions, strict=True) if start <= action.stamp < end]


def numbered(chronicle: Chronicle, number: int) -> Request:
    requests = waiting(chronicle)
    for request in requests:
        if request.number == number:
            return request
    if not requests:
        raise Refusal("no_requests", number=number)
    raise Refusal("no_such_request", number=number, numbers=[each.number for each in requests[-MOST_SHOWN:]])


def open_request(
    chronicle: Chronicle, asker: Person, kind: RequestKind, text: str, action: int | None = None, npc: str = ""
) -> None:
    chronicle.present.last_request += 1
    request = Request(0, chronicle.id, chronicle.present.last_request, kind, asker.id, text, action, npc)
    chronicle.emit(RequestOpened(chronicle.cast.storytellers(), chronicle.archive.requests.add(request)))


def answer(chronicle: Chronicle, request: Request, allowed: bool, tell: bool = True) -> None:
    chronicle.archive.requests.change(request, open=False)
    if tell:
        chronicle.emit(RequestAnswered((chronicle.cast.people[request.asker],), request, allowed))


def close(chronicle: Chronicle, settled: Callable[[Request], bool]) -> list[Request]:
    """Close requests that need no answer any more."""
    closed = list(filter(settled, waiting(chronicle)))
    for request in closed:
        chronicle.archive.requests.change(request, open=False)
    return closed
