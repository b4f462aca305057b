"""With MAILBOT_TEST_DATABASE set to a PostgreSQL URL, every test that opens a club runs on that server."""

import os
import uuid
from contextlib import ExitStack, contextmanager

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, settings

from mailbot.demo.servers import PostOffice
from tests.club import Club, chronicle

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


class NoMailbox:
    user = "nobody"


@pytest.fixture(scope="session")
def office():
    """An SMTP server that keeps every letter."""
    with PostOffice(NoMailbox()) as server:
        yield server


@contextmanager
def new_database(folder):
    """The URL of an empty database."""
    if not (server := os.environ.get("MAILBOT_TEST_DATABASE")):
        yield f"sqlite:///{folder}/mailbot.db"
        return
    name, engine = f"test_{uuid.uuid4().hex}", sa.create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        try:
            yield engine.url.set(database=name).render_as_string(hide_password=False)
        finally:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def database(tmp_path):
    with new_database(tmp_path) as url:
        yield url


@pytest.fixture
def open_club(tmp_path, office, database):
    """Starts a club: `open_club("five-elements", deadline="1d")`, or `open_club(others=[...])` for more chronicles."""
    with ExitStack() as clubs:

        def start(rules="rpbpr", others=(), top=None, **changes):
            chronicles = [chronicle(rules, **changes), *others]
            return clubs.enter_context(Club(tmp_path, office, database, chronicles, **top or {}))

        yield start


@pytest.fixture
def club(open_club):
    return open_club()
