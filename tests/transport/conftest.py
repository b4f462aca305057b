import pytest

from mailbot.demo.servers import ImapServer


@pytest.fixture
def server():
    with ImapServer() as running:
        yield running
