"""Running an asyncio server in a thread, beside a program that is not asynchronous."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def serving(host: str, port: int, conversation: Callable[[], asyncio.BaseProtocol]) -> Iterator[int]:
    """Serve until the block ends, and give the port: 0 asks for a free one.

    The port is bound before the thread starts, so one that is in use raises OSError here and at once.
    """
    loop, closing_time = asyncio.new_event_loop(), asyncio.Event()
    try:
        server = loop.run_until_complete(loop.create_server(conversation, host, port))
    except OSError:
        loop.close()
        raise

    def serve() -> None:
        with asyncio.Runner(loop_factory=lambda: loop) as runner:  # On leaving, it ends open conversations.
            runner.run(closing_time.wait())
            server.close()

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        loop.call_soon_threadsafe(closing_time.set)
        thread.join()
