import pytest

from mailbot.demo.servers import ImapServer
from mailbot.service import persisting, serving
from tests.service.premises import FickleOffice, Site


@pytest.fixture(autouse=True)
def brisk(monkeypatch):
    """Shortens the waits of a service that runs in this process."""
    monkeypatch.setattr(serving, "GLANCE", 0.02)
    monkeypatch.setattr(persisting, "FIRST_PAUSE", 0.02)
    monkeypatch.setattr(persisting, "LONGEST_PAUSE", 0.2)


@pytest.fixture
def new_site(tmp_path, database):
    """One whose bot has never run."""
    with ImapServer() as mailbox, FickleOffice(mailbox) as office:
        yield Site(tmp_path, mailbox, office, database)


@pytest.fixture
def site(new_site):
    """One whose welcomes have gone out."""
    new_site.run()
    return new_site


@pytest.fixture
def sqlite_site(tmp_path):
    """For tests of SQLite itself, whichever database the others use."""
    with ImapServer() as mailbox, FickleOffice(mailbox) as office:
        site = Site(tmp_path, mailbox, office, "sqlite:///mailbot.db")
        site.run()
        yield site
