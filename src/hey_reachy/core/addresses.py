"""Network addresses, as users write them in settings."""

import ipaddress
import socket
from dataclasses import dataclass, field, replace
from urllib.parse import unquote, urlsplit

THIS_MACHINE = ("localhost", "127.0.0.1", "0.0.0.0", "::1")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int
    path: str = ""
    user: str | None = None
    password: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, text: str, ports: dict[str, int]) -> "Address":
        """Read `[scheme://][user:password@]host[:port][/path]`.

        `ports` gives each allowed scheme its usual port. The first is the default scheme.
        """
        form = f"should look like {next(iter(ports))}://host:port"
        # The library's own messages quote the text, which may hold a password.
        try:
            url = urlsplit(text if "://" in text else f"{next(iter(ports))}://{text}")
            port = url.port
        except ValueError:
            raise ValueError(form) from None
        if url.scheme not in ports:
            raise ValueError("should start with " + " or ".join(f"{s}://" for s in ports))
        if not url.hostname or " " in url.hostname:
            raise ValueError(form)
        return cls(
            url.scheme,
            url.hostname,
            port or ports[url.scheme],
            url.path.rstrip("/"),
            unquote(url.username) if url.username else None,
            unquote(url.password) if url.password else None,
        )

    @property
    def is_local(self) -> bool:
        return self.host in THIS_MACHINE

    @property
    def login(self) -> tuple[str, str] | None:
        return (self.user, self.password or "") if self.user else None

    @property
    def url(self) -> str:
        """The address without user or password, so it is safe to log."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}:{self.port}{self.path}"


def as_ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def as_daemon_host(address: Address) -> Address:
    """The robot daemon refuses any name but `localhost` and `*.local`, so look the others up."""
    if address.is_local or as_ip_address(address.host) or address.host.endswith(".local"):
        return address
    return replace(address, host=socket.gethostbyname(address.host))


def names_this_machine(host_header: str, bound_to: str) -> bool:
    """For a server's `Host`. A stranger's domain can be pointed at us. An address cannot."""
    try:
        name = urlsplit(f"//{host_header}").hostname or ""
    except ValueError:
        return False
    own = socket.gethostname().lower()
    names = {"localhost", bound_to.lower(), own, f"{own.partition('.')[0]}.local"}
    return "@" not in host_header and (name in names or as_ip_address(name) is not None)
