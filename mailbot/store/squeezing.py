"""Columns that are kept compressed. Each value is one Zstandard frame, which `zstd -d` can read."""

import threading
from typing import Any

import sqlalchemy as sa
import zstandard

from mailbot.store.trouble import Damaged


class _Codec(threading.local):
    """Making one costs more than using it on a post, and threads may not share one."""

    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


class Squeezed(sa.TypeDecorator[Any]):
    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else _codec.compress(value)

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        try:
            return None if value is None else _codec.decompress(value)
        except (zstandard.ZstdError, TypeError, MemoryError) as error:
            raise Damaged(f"The database holds a record that cannot be unpacked: {error}.") from None


class SqueezedText(sa.TypeDecorator[str]):
    """SQL cannot look inside it."""

    impl = Squeezed
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> Any:
        return None if value is None else value.encode()

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> str | None:
        return None if value is None else value.decode()
