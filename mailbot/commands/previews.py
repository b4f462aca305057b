"""An announcement that may hold something private is shown to its writer before the list gets it."""

from typing import NamedTuple

from mailbot.commands import approval
from mailbot.commands.call import Call
from mailbot.commands.command import Trait
from mailbot.commands.steps import Step
from mailbot.letters import bulletins, drafts
from mailbot.letters.views import Letter
from mailbot.play import visibility
from mailbot.play.events import Announcement
from mailbot.play.proposal import digest_of


class Preview(NamedTuple):
    letter: Letter
    digest: str


def preview_of(call: Call, steps: list[Step], last_page: int) -> Preview | None:
    """None if the mail's announcement may be posted. `last_page` is the id of the last page from before the mail."""
    chronicle, origin = call.chronicle, call.origin
    if not (news := [event for event in call.game.events if isinstance(event, Announcement)]):
        return None
    post = bulletins.announcement(chronicle, call.game.mail, news)
    text = "\n".join([post.page.narration, *(each.name for each in post.page.pictures)]) if post.page else ""
    found = [*call.quoted, *visibility.doubts_in(chronicle, [text], written_after=last_page)]
    doubts = {doubt.words: doubt for doubt in found}
    digest = digest_of(text, call.left_out, sorted(doubts))
    if not origin.must_preview and (digest == origin.previewed or not (doubts or call.left_out)):
        return None
    others = [step.line.text for step in steps if not step.calls(approval.announce) and not step.has(Trait.READS)]
    return Preview(drafts.preview(post, list(doubts.values()), call.left_out, others), digest)
