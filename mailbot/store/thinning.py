"""What is kept of a letter's bytes once it has left.

Of a private letter, the words that may be others' secrets, so that a reply can be checked for unmarked quotes of them.
Of a post, all, for as long as `repost` may be asked for it.
"""

import sqlalchemy as sa

from mailbot.letters.envelope import only_words
from mailbot.letters.views import POSTS, Kind
from mailbot.store.rows import Outgoing
from mailbot.store.schema import keys, outbox, outbox_bytes, seats

# The fate of a post that the list has passed on.
CAME_BACK = "It came back from the list."
# A list that sends no posts back may refuse one days later, so this many are kept beside the newest.
POSTS_IN_DOUBT = 30
# A shorter line may be part of a private sentence, and saves little.
_PROSE = 60

CONTENTS = sa.select(outbox_bytes.c.raw).where(outbox_bytes.c.id == sa.bindparam("which"))
_INSERT = outbox_bytes.insert()
_DROP = outbox_bytes.delete().where(outbox_bytes.c.id.in_(sa.bindparam("ids")))
# A context's JSON names only the fields that are set. Asking in SQL saves a query for every receipt.
_REVEALING = sa.type_coerce(keys.c.context, sa.Text).like('%"revealing"%')
_DROP_UNLESS_REVEALING = outbox_bytes.delete().where(
    outbox_bytes.c.id == sa.bindparam("which"), ~sa.exists().where(keys.c.key == sa.bindparam("token"), _REVEALING)
)
_MEMBERS = sa.select(seats.c.address).filter_by(chronicle=sa.bindparam("chronicle"))
# Only the last are looked at, so that the cost does not grow with the story.
_EARLIER_POSTS = (
    sa.select(outbox)
    .filter_by(recipient=sa.bindparam("recipient"), chronicle=sa.bindparam("chronicle"))
    .where(outbox.c.kind.in_(POSTS), outbox.c.id < sa.bindparam("which"))
    .order_by(outbox.c.written.desc(), outbox.c.id.desc())
    .limit(POSTS_IN_DOUBT + 10)
)
_DRAFTS = sa.select(outbox_bytes).where(
    outbox.c.id == outbox_bytes.c.id,
    outbox.c.recipient.in_(sa.bindparam("readers")),
    outbox.c.written >= sa.bindparam("since"),
    outbox.c.chronicle == sa.bindparam("chronicle"),
    outbox.c.kind == Kind.DRAFT.value,
    # Asked by its state, SQLite would go through every letter that has ever left.
    outbox.c.sent.is_not(None),
)


def keep_only_words(connection: sa.Connection, letter: Outgoing) -> None:
    """For a letter that is no post, and will not be sent again."""
    if letter.kind == Kind.DRAFT and letter.sent:
        return  # It is cut down when the resolution leaves, and once is enough.
    which = {"which": letter.id, "token": letter.token}
    if letter.kind not in (Kind.DRAFT, Kind.NOTICE) and connection.execute(_DROP_UNLESS_REVEALING, which).rowcount:
        return
    if raw := connection.scalar(CONTENTS, which):
        _replace(connection, letter.id, only_words(raw))


def thin_behind(connection: sa.Connection, post: Outgoing) -> None:
    """A post has left, so earlier posts and its own drafts may take less room."""
    place = {"chronicle": post.chronicle, "recipient": post.recipient, "which": post.id}
    members, earlier = list(connection.scalars(_MEMBERS, place)), connection.execute(_EARLIER_POSTS, place).all()
    # Where the bot is the list, a member's copy is never reported as lost.
    is_copy = post.recipient in members
    spare = [
        each.id
        for age, each in enumerate(earlier)
        if each.sent and not each.reported and (is_copy or each.fate == CAME_BACK or age >= POSTS_IN_DOUBT)
    ]
    connection.execute(_DROP, {"ids": spare})
    if post.kind == Kind.RESOLUTION:
        since = next((each.written for each in earlier if each.kind == post.kind), 0)
        _cut_from_drafts(connection, post, [post.recipient] if is_copy else members, since)


def _cut_from_drafts(connection: sa.Connection, post: Outgoing, readers: list[str], since: float) -> None:
    """Most of a draft is the players' prose. What has now been published is no secret."""
    drafts = connection.execute(_DRAFTS, {"chronicle": post.chronicle, "readers": readers, "since": since}).all()
    if drafts and (posted := connection.scalar(CONTENTS, {"which": post.id})):
        public = {line for line in only_words(posted).partition(b"\r\n\r\n")[2].split(b"\r\n") if len(line) >= _PROSE}
        for id, raw in drafts:
            private = b"\r\n".join(line for line in only_words(raw).split(b"\r\n") if line not in public)
            _replace(connection, id, private)


def _replace(connection: sa.Connection, id: int, raw: bytes) -> None:
    """SQLite would leave a row that is made smaller on a page that is mostly empty."""
    connection.execute(_DROP, {"ids": [id]})
    connection.execute(_INSERT, {"id": id, "raw": raw})
