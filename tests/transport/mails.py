"""Mail for the transport to carry, and a reader that keeps its place as the bot does."""

LARGEST = 1_000_000


def mail(number, body="The gate creaks."):
    return f"From: jimmy@example.org\r\nSubject: Post {number}\r\n\r\n{body}\r\n".encode()


def batches(mailbox, bookmarks, largest=LARGEST):
    for folder in mailbox.folders():
        yield from mailbox.new_mail(folder, bookmarks, largest)


def read(mailbox, bookmarks, largest=LARGEST):
    """The bytes of the new mail. Moves the bookmarks on."""
    mails = []
    for batch in batches(mailbox, bookmarks, largest):
        mails += [fetched.raw for fetched in batch.mails]
        bookmarks[batch.folder] = batch.bookmark
    return mails
