"""Which names in a `Host` header the server answers to.

A page from any site can point a name of its own at 127.0.0.1, and the browser then lets it read
our answers. That name is in the header, so a server on loopback takes only those that it knows.
"""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass

from fleetrules import InputError
from fleetrules.wording import shorten

_ANY = "*"
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?", re.IGNORECASE)

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address


def _host(text: str) -> str | _Address | None:
    """An address, or a name as browsers send it, without its port. None if it is neither."""
    # A bare IPv6 address, as an option may have it.
    found = _AUTHORITY.fullmatch(text) or _AUTHORITY.fullmatch(f"[{text}]")
    if not found:
        return None
    host = found[1] or found[2]
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        pass
    try:
        return host.lower().encode("idna").decode()
    except UnicodeError:
        return None


@dataclass(frozen=True)
class Hosts:
    """The hosts that a server answers to: loopback's addresses and `names`, or any if None."""

    names: frozenset[str | _Address | None] | None
    any_address: bool

    @classmethod
    def of(cls, asked: str, bound: str, allowed: Iterable[str]) -> "Hosts":
        """For a server that was asked to listen on a host, and is bound to an address."""
        allowed, is_local = set(allowed), ipaddress.ip_address(bound).is_loopback
        for name in allowed - {_ANY}:
            if _host(name) is None:
                raise InputError(
                    f"--allow-host takes a name such as games.example.org, not `{shorten(name)}`"
                )
        # Others reach a server on the network by names that it cannot know, unless it is told.
        if _ANY in allowed or not (is_local or allowed):
            return cls(None, any_address=True)
        return cls(frozenset(map(_host, ["localhost", asked, *allowed])), not is_local)

    def admit(self, header: str) -> bool:
        if self.names is None:
            return True
        host = _host(header)
        if isinstance(host, _Address) and (host.is_loopback or self.any_address):
            return True
        return host is not None and host in self.names
