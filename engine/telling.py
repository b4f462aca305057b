"""The order in which a turn's posts are told: by stamp, then by initiative, and no answer before its attack."""

from collections.abc import Callable, Sequence

from engine.hands import Hand
from engine.keywords import ANSWER, BLOW, Target
from engine.outcomes import Outcome, Verdict
from engine.slots import Declaration

Initiative = Callable[[Hand], tuple[int, ...]]


def in_telling_order(hands: dict[str, Hand], initiative: Initiative, outcomes: Sequence[Outcome]) -> list[int]:
    def place(hand: Hand, post: Declaration) -> tuple[object, ...]:
        # Talk between equals goes in the order that it came.
        is_talk = post.free and not any(move.declaration is post for move in hand.moves)
        return post.moment, initiative(hand), post.id * is_talk, hand.name.casefold(), hand.name, post.position

    places = {post.id: (place(hand, post), post) for hand in hands.values() for post in hand.declarations}
    waiting = [post for _, post in sorted(places.values(), key=lambda each: each[0])]
    cancelled = [each for each in outcomes if each.verdict is Verdict.CANCELLED and each.declaration in places]
    blows = _blows(hands)
    attacks = _answers(hands, blows)
    # Whoever gets no chance to act is told after the blows that may have seen to that.
    for each in cancelled:
        struck = (post for name in (each.character, each.target) for post in blows.get(name, ()))
        for post in (post for post in struck if places[post.id][0] < places[each.declaration][0]):
            attacks.setdefault(each.declaration, []).append(post)
            attacks[post.id] = [attack for attack in attacks.get(post.id, ()) if attack.id != each.declaration]
    told: dict[int, None] = {}

    def is_ready(post: Declaration) -> bool:
        return all(attack.id in told for attack in attacks.get(post.id, ()))

    while waiting:
        # An answer is passed over as far as its attack. In a ring of blows and parries, the first goes first.
        until = max(each.moment for each in (waiting[0], *attacks.get(waiting[0].id, ())))
        ready = (at for at, post in enumerate(waiting) if post.moment <= until and is_ready(post))
        told[waiting.pop(next(ready, 0)).id] = None
    return list(told)


def _blows(hands: dict[str, Hand]) -> dict[str | None, list[Declaration]]:
    """The attacks, by target. A covert one moves nothing: that would tell of it."""
    blows: dict[str | None, list[Declaration]] = {}
    for hand in hands.values():
        for move in hand.moves:
            if move.order.keyword.once == BLOW and not (move.declaration.private or hand.figure.hidden):
                blows.setdefault(move.order.target, []).append(move.declaration)
    return blows


def _answers(hands: dict[str, Hand], blows: dict[str | None, list[Declaration]]) -> dict[int, list[Declaration]]:
    """Each post with a defence, and the attacks that it answers."""
    answers: dict[int, list[Declaration]] = {}
    for hand in hands.values():
        for move in (move for move in hand.moves if move.order.keyword.once == ANSWER):
            # A defence that must name someone protects them, and not its writer.
            post, ward = move.declaration, move.order.target if move.order.keyword.target is Target.MUST else hand.name
            # A defence that was both stamped and sent before an attack is a stance, and keeps its place.
            answered = [x for x in blows.get(ward, ()) if post.standing or post.id > x.id or post.minute >= x.minute]
            answers.setdefault(post.id, []).extend(x for x in answered if x is not post)
    return answers
