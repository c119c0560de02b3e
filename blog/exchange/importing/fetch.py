"""Downloads a file that an imported post points to. The export is not trusted to say where."""

import http.client
import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cache
from ipaddress import IPv6Address, ip_address, ip_network
from time import monotonic
from urllib.parse import quote, urljoin, urlsplit

from blog.content.media.library import MAX_BYTES
from blog.errors import Invalid, TooLarge, Unavailable

# For one file, redirects included: enough for the largest at 2 MB a second.
SECONDS = 60.0
CONNECT_SECONDS = 10.0
MAX_REDIRECTS = 5

# IPv6 addresses whose last 32 bits are an IPv4 address: mapped, compatible and NAT64.
_CARRY_IPV4 = [ip_network(net) for net in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]
_LOCAL_NAT64 = ip_network("64:ff9b:1::/48")


def is_public(address: str) -> bool:
    """False for loopback, private, link-local and reserved addresses, however they are written."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local or ip in _LOCAL_NAT64:
            return False
        if any(ip in network for network in _CARRY_IPV4):
            ip = ip_address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
    return ip.is_global and not ip.is_multicast


def fetch(
    url: str,
    allowed: Callable[[str], bool] = is_public,
    *,
    max_bytes: int = MAX_BYTES,
    seconds: float = SECONDS,
) -> bytes:
    """Download a file. Raises Unavailable if the host is silent, and Invalid for other faults."""
    deadline = monotonic() + seconds
    try:
        for _ in range(MAX_REDIRECTS + 1):
            data, location = _get(url, allowed, max_bytes, deadline)
            if location is None:
                return data
            url = urljoin(url, location)
    except (OSError, http.client.HTTPException) as error:
        late = monotonic() >= deadline or isinstance(error, TimeoutError)
        raise Unavailable(
            "The host was too slow." if late else "The host gave no answer."
        ) from error
    except ValueError:
        raise Invalid("The address is not valid.") from None
    raise Invalid("There were too many redirects.")


def _get(
    url: str, allowed: Callable[[str], bool], max_bytes: int, deadline: float
) -> tuple[bytes, str | None]:
    """The body, or else where the answer redirects to."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise Invalid("Only http and https addresses are fetched.")
    secure = parts.scheme == "https"
    port = parts.port or (443 if secure else 80)
    target = quote(
        parts._replace(scheme="", netloc="", fragment="").geturl(), safe="%/?=&:;@+,~!$'()*"
    )
    with closing(http.client.HTTPConnection(parts.hostname, port)) as connection:
        connection.default_port = 443 if secure else 80
        connection.sock = _connect(parts.hostname, port, allowed)
        if secure:
            connection.sock = _tls().wrap_socket(connection.sock, server_hostname=parts.hostname)
        # A socket's timeout starts again with each byte, so a host could drip them for ever.
        watch = threading.Timer(deadline - monotonic(), _hang_up, [connection.sock])
        watch.start()
        try:
            connection.request("GET", target or "/", headers={"User-Agent": "Kindred importer"})
            with connection.getresponse() as response:
                answer = _read(response, max_bytes)
        finally:
            watch.cancel()
    if monotonic() >= deadline:
        raise TimeoutError
    return answer


def _connect(host: str, port: int, allowed: Callable[[str], bool]) -> socket.socket:
    """Connects to the very address that was checked, so a second look-up cannot swap it."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    *others, last = addresses = [str(entry[4][0]) for entry in found]
    if not all(map(allowed, addresses)):
        raise Invalid("It is on a private address, which needs --allow-private-hosts.")
    for address in others:
        with suppress(OSError):
            return socket.create_connection((address, port), CONNECT_SECONDS)
    return socket.create_connection((last, port), CONNECT_SECONDS)


def _read(response: http.client.HTTPResponse, max_bytes: int) -> tuple[bytes, str | None]:
    if response.status in (301, 302, 303, 307, 308) and response.getheader("Location"):
        return b"", response.getheader("Location")
    if response.status != 200:
        raise Invalid(f"The host answered with status {response.status}.")
    if (response.length or 0) > max_bytes or len(data := response.read(max_bytes + 1)) > max_bytes:
        raise TooLarge(f"It is larger than {max_bytes >> 20} MB.")
    if response.length:
        raise http.client.IncompleteRead(data)
    return data, None


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
