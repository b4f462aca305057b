"""Mail that waits for someone's word."""

from mailbot.store.repository import Repository
from mailbot.store.rows import HeldPost, KeptMail, PostKind
from mailbot.store.schema import held_posts, kept_mail

# Of each kind from one sender. The oldest lapse, so that a flood of forgeries slows nothing.
MOST_HELD = 100


class HeldPosts(Repository[HeldPost]):
    table, row = held_posts, HeldPost

    def hold(self, post: HeldPost) -> list[HeldPost]:
        """Returns all of its kind from its sender."""
        held = [*self.waiting(post.chronicle, PostKind(post.kind), sender=post.sender), self.add(post)]
        self.close(*held[:-MOST_HELD])
        return held

    def waiting(self, chronicle: str, *kinds: PostKind, sender: str | None = None) -> list[HeldPost]:
        whose = {"sender": sender} if sender else {}
        held = (each for kind in kinds for each in self._with(chronicle=chronicle, open=True, kind=kind, **whose))
        return sorted(held, key=lambda each: each.id)

    def from_mail(self, mail: int) -> list[HeldPost]:
        return self._with(mail=mail)

    def close(self, *posts: HeldPost) -> None:
        for post in posts:
            self.change(post, open=False)


class KeptMails(Repository[KeptMail]):
    table, row = kept_mail, KeptMail

    def keep(self, mail: KeptMail) -> KeptMail:
        same = [each for each in self.waiting(mail.chronicle, mail.person) if each.reason == mail.reason]
        self.close(*same[: 1 - MOST_HELD])
        return self.add(mail)

    def waiting(self, chronicle: str, person: int) -> list[KeptMail]:
        return self._find(self._where(chronicle=chronicle, person=person, open=True).order_by(kept_mail.c.id))

    def from_mail(self, mail: int) -> list[KeptMail]:
        return self._find(self._where(mail=mail))

    def close(self, *mails: KeptMail) -> None:
        for mail in mails:
            self.change(mail, open=False)
