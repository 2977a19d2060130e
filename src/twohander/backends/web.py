"""Fetching one web address, within limits of size, time and reach."""

import asyncio
import ipaddress
import re
import socket
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit, urlunsplit

from twohander.core.errors import BadInput, ServiceFailure
from twohander.core.files import MEGABYTE

if TYPE_CHECKING:
    import httpx2

MAX_BYTES = 50 * MEGABYTE
MAX_SECONDS = 60.0
MAX_REDIRECTS = 10

_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; twohander)", "Accept-Encoding": "gzip"}
_SECRET_FIELD = re.compile(
    r"(?:[\w-]*(?:token|key|secret|passw(?:or)?d|auth|sig|signature|credential|session)(?:_?id)?"
    r"|pwd|pass|code|jwt|sid)=",
    re.IGNORECASE,
)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


@dataclass(frozen=True)
class Download:
    url: str
    """Where the redirects ended, without any password or token."""
    content: bytes
    media_type: str
    charset: str | None
    private: bool
    """It came from this machine or its network, or from behind a password or token."""


async def fetch(
    url: str,
    *,
    typed: bool = False,
    allowed_hosts: Collection[str] = (),
    max_bytes: int = MAX_BYTES,
    max_seconds: float = MAX_SECONDS,
) -> Download:
    """Private and loopback addresses are refused, at every redirect, except on `allowed_hosts`.

    `typed` says that the user gave this very URL, which allows its own host.
    """
    import httpx2

    name = "An address"
    try:
        name = without_login(url)
        target = httpx2.URL(url)
        allowed = {host.lower().strip("[]") for host in allowed_hosts}
        if typed:
            allowed.add(target.host)
        async with asyncio.timeout(max_seconds):
            return await _follow(target, name, allowed, max_bytes)
    except (httpx2.InvalidURL, ValueError) as error:
        raise BadInput(f"{name} is not a valid URL, or leads to one that isn't.") from error
    except TimeoutError as error:
        raise ServiceFailure(
            f"{name} took over {max_seconds:g} s. Try again, or save it and give the file.",
            passing=True,
        ) from error
    except (httpx2.HTTPError, OSError, zlib.error) as error:
        raise ServiceFailure(
            f"Cannot fetch {name} ({str(error) or type(error).__name__})."
            " Check the address and the connection.",
            passing=True,
        ) from error


def without_login(url: str) -> str:
    """Fit to show: no user name, password, access token or signature."""
    parts = urlsplit(url)
    query, fragment = (
        "&".join(pair for pair in fields.split("&") if not _SECRET_FIELD.match(pair))
        for fields in (parts.query, parts.fragment)
    )
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, query, fragment))


def is_public(address: str) -> bool:
    """An IPv4 address wrapped in an IPv6 one is judged as itself."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        translated = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


async def _follow(url: "httpx2.URL", name: str, allowed: set[str], max_bytes: int) -> Download:
    import httpx2

    fields = f"{url.query.decode()}&{url.fragment}".split("&")
    private = bool(url.userinfo) or any(map(_SECRET_FIELD.match, fields))
    # Some publishers redirect until their cookie comes back.
    cookies = httpx2.Cookies()
    for _ in range(MAX_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
            raise BadInput(f"{name} is not an http or https address, or leads to one that isn't.")
        addresses = await _resolve(url.raw_host.decode())
        if not all(map(is_public, addresses)):
            if url.host not in allowed:
                raise BadInput(
                    f"{name} leads to {url.host}, a private address that you have not allowed."
                    " To read it, give that address yourself as a source, or for a news feed add"
                    " its host to allowed_hosts under [news]."
                )
            private = True
        async with _client(url, addresses) as client:
            request = client.build_request("GET", url, cookies=cookies)
            response = await _open(client, request, addresses)
            response.request = request
            cookies.extract_cookies(response)
            if response.has_redirect_location:
                url = url.join(response.headers["location"])
                continue
            _check_status(response.status_code, name)
            return Download(
                without_login(str(url)),
                await _body(response, name, max_bytes),
                response.headers.get("content-type", "").partition(";")[0].strip().lower(),
                response.charset_encoding,
                private,
            )
    raise BadInput(f"{name} redirects over {MAX_REDIRECTS} times. Save it and give the file.")


async def _resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


def _proxy(url: "httpx2.URL", addresses: list[str]) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    if not all(map(is_public, addresses)) or proxy_bypass(url.host):
        return None
    return getproxies().get(url.scheme)


def _client(url: "httpx2.URL", addresses: list[str]) -> "httpx2.AsyncClient":
    import httpx2

    return httpx2.AsyncClient(
        headers=_HEADERS,
        timeout=httpx2.Timeout(None, connect=10),
        transport=httpx2.AsyncHTTPTransport(proxy=_proxy(url, addresses)),
    )


async def _open(
    client: "httpx2.AsyncClient", request: "httpx2.Request", addresses: list[str]
) -> "httpx2.Response":
    """Connects to the addresses that were checked: a second look-up might give others."""
    import httpx2

    url = request.url
    if _proxy(url, addresses):
        return await client.send(request, stream=True)
    pinned = client.build_request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers=request.headers,
        extensions={"sni_hostname": url.raw_host.decode()},
    )
    try:
        return await client.send(pinned, stream=True)
    except (httpx2.ConnectError, httpx2.ConnectTimeout):
        if len(addresses) == 1:
            raise
        return await _open(client, request, addresses[1:])


def _check_status(status: int, name: str) -> None:
    if status >= 500 or status in (408, 429):
        raise ServiceFailure(f"{name} answered HTTP {status}. Try again later.", passing=True)
    if status >= 300:
        raise BadInput(
            f"{name} answered HTTP {status}."
            " Check the address, or save the page from a browser and give the file."
        )


async def _body(response: "httpx2.Response", name: str, limit: int) -> bytes:
    """Unpacks here, because the client would expand a small download without bound."""
    too_big = BadInput(f"{name} is over the limit of {limit / MEGABYTE:g} MB.")
    if int(response.headers.get("content-length", 0)) > limit:
        raise too_big
    packed = response.headers.get("content-encoding", "").lower() == "gzip"
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += unpacker.decompress(chunk, limit + 1 - len(body)) if packed else chunk
        if len(body) > limit:
            raise too_big
        if unpacker.eof:
            break
    if packed and not unpacker.eof:
        raise zlib.error("the download was cut short")
    return bytes(body)
