"""Regular expressions that are compiled when first used: most runs never meet the mail that needs them."""

import re
from collections.abc import Callable
from functools import cache


def lazy(pattern: str, flags: int = re.IGNORECASE | re.VERBOSE) -> Callable[[], re.Pattern[str]]:
    return cache(lambda: re.compile(pattern, flags))
