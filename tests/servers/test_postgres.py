"""A PostgreSQL URL, as an owner writes it, leads to a database."""

from pathlib import Path

import pytest
import sqlalchemy

from mailbot.config import values

pytestmark = pytest.mark.servers


def test_a_plain_url_connects(postgres_url):
    url = values.database(Path(), postgres_url.replace("+psycopg", ""))
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as connection:
        assert sqlalchemy.inspect(connection).get_table_names() == []
