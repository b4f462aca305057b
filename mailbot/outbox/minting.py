"""Keys and Message-IDs are derived from a secret in the database, so that they outlive a restore from a backup.

A key is `mbk`, 40 random bits, 40 that show whose it is, and 40 that show what its letter was about. One that is in
the database is simply looked up. One that is not can be tested against its sender and against letters to them.
"""

import hmac
import secrets
from base64 import b32encode

from mailbot.letters.slips import Context
from mailbot.letters.views import Kind
from mailbot.play.cast import Person

_PART = 8  # characters


def topic_of(kind: str, context: Context) -> str:
    """What a letter is about, in terms that come out the same when the mailbox is played again."""
    if not context.is_about_anything:
        return ""
    cause = "" if kind == Kind.DRAFT and context.digest else context.cause or context.scene
    return f"{kind} {context.digest} {bool(context.turn and context.turn.retcon)} {cause}"


class Mint:
    """For one person's keys in one chronicle."""

    def __init__(self, secret: bytes, chronicle: str, person: Person) -> None:
        self._secret = hmac.digest(secret, f"{chronicle}\0{person.id}\0{person.generation}".encode(), "sha256")

    def key(self, topic: str) -> str:
        nonce = _spell(secrets.token_bytes(5))
        return f"mbk{nonce}{self._sign(nonce)}{self._sign(f'{nonce} about {topic}')}"

    def made(self, key: str) -> bool:
        return hmac.compare_digest(key[3 + _PART : 3 + 2 * _PART], self._sign(key[3 : 3 + _PART]))

    def made_for(self, key: str, topic: str) -> bool:
        return hmac.compare_digest(key[3 + 2 * _PART :], self._sign(f"{key[3 : 3 + _PART]} about {topic}"))

    def _sign(self, text: str) -> str:
        return _spell(hmac.digest(self._secret, text.encode(), "sha256")[:5])


def post_id(secret: bytes, token: str) -> str:
    """What a post has in its Message-ID in the place of a key. `token` says which mail caused it, if one did."""
    return "post." + (hmac.digest(secret, token.encode(), "sha256") if token else secrets.token_bytes(12)).hex()[:24]


def copy_id(secret: bytes, post: str, member: int) -> str:
    """That of one member's copy. No other member can work it out, and so none can forge its bounce."""
    return f"{post}.{hmac.digest(secret, f'{post} for {member}'.encode(), 'sha256').hex()[:8]}"


def _spell(bits: bytes) -> str:
    return b32encode(bits).decode().lower()
