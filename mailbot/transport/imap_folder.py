"""Getting mail out of an open folder, and telling one mail's trouble from the server's."""

from typing import NamedTuple

from mailbot.config import Imap
from mailbot.transport import access
from mailbot.transport.imap_session import FAILURES, Listed, Session

_LONGEST_HEADER = 4_000_000


class Fetched(NamedTuple):
    raw: bytes  # only the header, if oversize
    arrived: float
    oversize: bool


class Haul(NamedTuple):
    """A mail that was deleted meanwhile is in neither part."""

    mails: list[Fetched]
    withheld: dict[int, str]  # why, by UID


class Folder:
    """Servers refuse a mail that they cannot read, answer NIL for it, or hang up. The others are fetched regardless."""

    def __init__(self, settings: Imap, session: Session, name: str, validity: int, largest: int) -> None:
        self._settings, self._session, self._largest = settings, session, largest
        self._name, self._validity = name, validity

    def listing(self, uids: str) -> list[Listed]:
        try:
            return self._session.listing(uids)
        except FAILURES as failure:
            self._reopen(failure)
            return self._session.listing(uids, sizes=False)

    def fetch(self, run: list[Listed]) -> Haul:
        """All at once, and then one by one whatever that did not bring."""
        try:
            found = self._contents(run)
        except FAILURES as failure:
            self._reopen(failure)
            found = {}
        haul = Haul([], {})
        for mail in run:
            mails, withheld = Haul([found[mail.uid]], {}) if mail.uid in found else self.fetch_alone(mail.uid)
            haul.mails.extend(mails)
            haul.withheld.update(withheld)
        return haul

    def fetch_alone(self, uid: int) -> Haul:
        try:
            if found := self._contents([mail for mail in self._session.listing(str(uid)) if mail.uid == uid]):
                return Haul([found[uid]], {})
            reason, count = "It came back empty.", self._reopen()
        except FAILURES as failure:
            reason, count = f"The server failed to give it ({str(failure)[:200]}).", self._reopen(failure)
        if not count or all(mail.uid != uid for mail in self._session.listing(str(uid), sizes=False)):
            return Haul([], {})
        # A server that gives no other mail either is itself at fault.
        others = set(self._session.uids_at({1, (count + 1) // 2, count})) - {uid}
        if others and not any(map(self._gives, sorted(others, reverse=True))):
            raise access.trouble(self._settings, f'It lists the mail in "{self._name}", but gives none. {reason}')
        return Haul([], {uid: reason})

    def _contents(self, run: list[Listed]) -> dict[int, Fetched]:
        if not run or run[0].size is None:
            return {}
        oversize = run[0].size > self._largest
        section = f"[HEADER]<0.{min(self._largest, _LONGEST_HEADER)}>" if oversize else "[]"
        contents = self._session.contents(f"{run[0].uid}:{run[-1].uid}", section)
        return {uid: Fetched(raw, arrived, oversize) for uid, (raw, arrived) in contents.items()}

    def _gives(self, uid: int) -> bool:
        try:
            return uid in self._session.contents(str(uid), "[]<0.1024>")
        except FAILURES as failure:
            self._reopen(failure)
            return False

    def _reopen(self, failure: Exception | None = None) -> int:
        """Gives how many mails the folder now holds. If the server is down, this is what raises."""
        if failure:
            self._session.recover(failure)
        validity, newest = self._session.examine(self._name)
        if validity != self._validity:
            raise access.trouble(self._settings, f'The folder "{self._name}" was renumbered while it was being read.')
        return newest.position if newest else 0
