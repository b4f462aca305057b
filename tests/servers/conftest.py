"""The real servers as fixtures. A test module that uses them sets `pytestmark = pytest.mark.servers`."""

import pytest

from mailbot.demo.servers import PostOffice
from tests.servers.dovecot import Dovecot
from tests.servers.mailman import Mailman
from tests.servers.mlmmj import Mlmmj
from tests.servers.postgres import Postgres

MEMBERS = [f"{name}@example.org" for name in ("bot", "teller", "jimmy", "mara")]


@pytest.fixture
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database for this test alone."""
    return postgres.new_database()


@pytest.fixture
def post_office(dovecot):
    """Takes SMTP, keeps every letter, and puts the bot's into Dovecot."""
    with PostOffice(dovecot) as office:
        yield office


@pytest.fixture
def mailman(post_office):
    """The list rust@lists.example.org, which delivers to the post office."""
    with Mailman(post_office.port, MEMBERS) as server:
        yield server


@pytest.fixture
def mlmmj(post_office):
    """The same list, run by mlmmj."""
    with Mlmmj(post_office.port, MEMBERS) as server:
        yield server
