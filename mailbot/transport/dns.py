"""Looking up the keys that domains sign their mail with."""

import time
from functools import cached_property
from typing import TYPE_CHECKING

from mailbot.reading.dkim import LookupFailed

if TYPE_CHECKING:
    from dns.resolver import Resolver

# A look-up is tried again and again for this long. One that fails is not tried afresh for a while, so that a backlog
# waits once for a domain and not once for each mail.
PATIENCE, _PAUSE, _FAILURE_IS_KEPT = 3.0, 0.5, 30.0
_MOST_KEPT = 5000


class KeyFinder:
    """`server` is `HOST:PORT`, or None for the system's own. Answers are kept for as long as DNS allows."""

    def __init__(self, server: str | None) -> None:
        self.server = server
        self._failed: dict[str, float] = {}

    def __call__(self, domain: str, selector: str) -> bytes | None:
        import dns.exception
        import dns.name
        import dns.resolver

        began = time.monotonic()
        self._failed = {each: when for each, when in self._failed.items() if began - when < _FAILURE_IS_KEPT}
        name = f"{selector}._domainkey.{domain}."
        while not {domain, name} & self._failed.keys():
            try:
                answer = self._resolver.resolve(name, "TXT", lifetime=PATIENCE, search=False)
                return b"".join(answer[0].strings)
            except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer, dns.exception.SyntaxError, dns.name.NameTooLong):
                return None
            except (dns.exception.DNSException, OSError) as failure:
                if time.monotonic() - began + _PAUSE < PATIENCE:
                    time.sleep(_PAUSE)
                else:  # Silence is the whole domain's, but a refusal may be this name's alone.
                    self._failed[domain if isinstance(failure, dns.exception.Timeout) else name] = time.monotonic()
        raise LookupFailed

    @cached_property
    def _resolver(self) -> "Resolver":
        import dns.resolver

        resolver = dns.resolver.Resolver(configure=self.server is None)
        if self.server:
            host, _, port = self.server.rpartition(":")
            resolver.nameservers, resolver.port = [host.strip("[]")], int(port)
        resolver.cache, resolver.timeout = dns.resolver.LRUCache(_MOST_KEPT), PATIENCE / 3
        return resolver
