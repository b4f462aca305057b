"""Mail that the IMAP server listed, and would not hand over."""

from msgspec import Struct

from mailbot.store.repository import Repository
from mailbot.store.rows import MailState
from mailbot.store.schema import unfetched


class Unfetched(Struct):
    id: int
    account: str
    folder: str
    validity: int
    uid: int
    tries: int = 1
    state: str = MailState.NEW
    fate: str = ""


class UnfetchedMail(Repository[Unfetched]):
    table, row = unfetched, Unfetched

    def in_state(self, state: MailState) -> list[Unfetched]:
        return self._find(self._where(state=state).order_by(unfetched.c.id))

    def to_retry(self, account: str, folder: str) -> list[Unfetched]:
        return self._find(self._where(state=MailState.NEW, account=account, folder=folder).order_by(unfetched.c.id))

    def unpark(self) -> int:
        again = unfetched.update().filter_by(state=MailState.PARKED).values(state=MailState.NEW, tries=0)
        return self.connection.execute(again).rowcount
