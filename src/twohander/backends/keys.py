"""Where a backend's calls go, which key goes with them, and how it stays out of messages."""

import base64
import ipaddress
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from twohander.backends.contract import Connection
from twohander.core.errors import BadInput, MissingSetup

HIDDEN = "[hidden]"
# Services quote a wrong key with its middle starred out, which still shows both ends.
_PARTLY_STARRED = re.compile(r"[\w-]{2,40}\*{3,}[\w-]{2,}")


@dataclass(frozen=True)
class Service:
    """A provider's own address, and the variables that usually hold its key."""

    url: str
    key_envs: tuple[str, ...] = ()


OPENAI = Service("https://api.openai.com/v1", ("OPENAI_API_KEY",))
ANTHROPIC = Service("https://api.anthropic.com", ("ANTHROPIC_API_KEY",))
GEMINI = Service("https://generativelanguage.googleapis.com", ("GEMINI_API_KEY", "GOOGLE_API_KEY"))
ELEVENLABS = Service("https://api.elevenlabs.io", ("ELEVENLABS_API_KEY",))
XAI = Service("https://api.x.ai/v1", ("XAI_API_KEY",))
GROQ = Service("https://api.groq.com/openai/v1", ("GROQ_API_KEY",))
TOGETHER = Service("https://api.together.ai/v1", ("TOGETHER_API_KEY",))
OLLAMA = Service("http://localhost:11434/v1")


@dataclass(frozen=True)
class Address:
    """Hand `url` and `key` to a client yourself: an SDK left to look would read the environment."""

    url: str = field(repr=False)
    """With no slash at the end."""
    key: str | None = field(default=None, repr=False)
    key_env: str | None = None
    """The variable that the key comes from, or should; None where no key is sent."""

    @property
    def shown(self) -> str:
        """The address without its credentials, fit for messages and fingerprints."""
        return without_credentials(self.url)

    @property
    def own_server(self) -> bool:
        """A server that is told nothing about who calls has nobody to bill."""
        return self.key_env is None and self.url == self.shown

    @property
    def on_this_machine(self) -> bool:
        """Calls to it must not go through the environment's HTTP proxy."""
        host = urlsplit(self.url).hostname or ""
        try:
            number = ipaddress.ip_address(host)
        except ValueError:
            return host == "localhost"
        return number.is_loopback or number.is_unspecified

    def require_key(self, name: str) -> None:
        """For `prepare`. Work that is already recorded needs no key, so finding one never fails."""
        if self.key_env and not self.key:
            if not self.key_env.isupper():
                # It may be the key itself, pasted in the wrong place.
                raise MissingSetup(
                    f"{name} has no key: the variable that key_env names is not set. key_env takes"
                    " a name such as MY_KEY; the key itself goes in the show's .env."
                )
            raise MissingSetup(
                f"{name} needs a key. Set {self.key_env} in the show's .env or in the environment."
            )
        if self.key and not re.fullmatch(r"[!-~]+", self.key):
            raise MissingSetup(
                f"The key in {self.key_env} has a space or a stray character in it. Copy it again."
            )

    def redact(self, text: str, shortest: int = 12) -> str:
        """For replies. Local servers are given keys such as `ollama`, which may also be words."""
        parts = urlsplit(self.url)
        user, password = unquote(parts.username or ""), unquote(parts.password or "")
        secrets = [
            self.key or "",
            password or user,
            *(value for _, value in parse_qsl(parts.query)),
        ]
        if user or password:
            secrets.append(base64.b64encode(f"{user}:{password}".encode()).decode())
        text = text.replace(self.url, self.shown)
        for secret in sorted(secrets, key=len, reverse=True):
            if len(secret) >= shortest:
                for form in (secret, quote(secret, safe=""), secret.replace("/", "\\/")):
                    text = text.replace(form, HIDDEN)
        return text

    def redact_error(self, text: str) -> str:
        """Pass every complaint of a server or a client library through this."""
        return _PARTLY_STARRED.sub(HIDDEN, self.redact(text, shortest=4))


def find_address(connection: Connection, service: Service) -> Address:
    """The provider's usual key goes only to its own address; `key_env` sends one anywhere."""
    url = (connection.base_url or service.url).rstrip("/")
    at_home = _origin(url) == _origin(service.url)
    names = (connection.key_env,) if connection.key_env else service.key_envs if at_home else ()
    for name in names:
        if key := connection.environment.get(name):
            return Address(url, key, name)
    return Address(url, None, names[0] if names else None)


def without_credentials(url: str) -> str:
    scheme, _, rest = re.split(r"[?#]", url)[0].partition("://")
    return f"{scheme}://{rest.rpartition('@')[2]}"


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.scheme in ("http", "https"):
            return parts.scheme, parts.hostname, parts.port or (80, 443)[parts.scheme == "https"]
    except ValueError:
        pass
    # A password may itself hold a mark that ends an address.
    shown = without_credentials(re.sub(r"(?<=//).*@", "", url))
    raise BadInput(f"{shown} is not an address. Write it like http://127.0.0.1:8080/v1.")
