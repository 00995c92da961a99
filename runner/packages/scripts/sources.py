"""Where packages come from. The server has turned pip's and uv's settings into variables."""

from __future__ import annotations

import base64
import http.client
import os
import re
import ssl
import urllib.request
from pathlib import Path
from urllib.parse import unquote, urlsplit

from cache import Cache, Failure

DEFAULT_INDEX = "https://pypi.org/simple"
TIMEOUT_SECONDS = 60


class Sources:
    def __init__(self, cache: Cache) -> None:
        named = filter(None, map(os.getenv, ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL")))
        self.index = re.sub(r"^[\w.-]+=", "", next(named, DEFAULT_INDEX))  # uv allows "name=URL".
        self.no_index = os.getenv("PIP_NO_INDEX", "").lower() in {"1", "true", "yes", "on"}
        self._certificates = _certificate_bundle(cache)
        self._client_certificate = os.getenv("SSL_CLIENT_CERT")
        # What to add to uv's environment.
        self.variables = {"SSL_CERT_FILE": self._certificates} if self._certificates else {}

    def identity(self) -> object:
        """Changes when the same requirement could come to mean another package."""
        file = os.getenv("UV_CONFIG_FILE")
        others = [os.getenv(name) for name in ("UV_INDEX", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS")]
        return [self.index, self.no_index, others, file and Path(file).read_bytes()]

    def fetch(self, url: str) -> tuple[bytes, str]:
        """Returns the content, and the address that it came from after any redirects."""
        parts = urlsplit(url)
        bare = parts._replace(netloc=parts.netloc.rpartition("@")[2], fragment="").geturl()
        request = urllib.request.Request(bare, headers={"User-Agent": "sandcell"})
        index = urlsplit(self.index)
        is_index = parts[:1] == index[:1] and parts.netloc == index.netloc.rpartition("@")[2]
        login = index if is_index else parts
        if login.username:
            secret = f"{unquote(login.username)}:{unquote(login.password or '')}".encode()
            request.add_unredirected_header(
                "Authorization", f"Basic {base64.b64encode(secret).decode()}"
            )
        try:
            context = ssl.create_default_context(cafile=self._certificates)
            if self._client_certificate:
                context.load_cert_chain(self._client_certificate)
            with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS, context=context) as reply:
                return reply.read(), reply.url
        except (OSError, http.client.HTTPException) as error:
            raise Failure(f"Could not fetch {bare}: {error}") from error


def _certificate_bundle(cache: Cache) -> str | None:
    """uv reads one file, so those of the several tools are joined."""
    named = map(os.getenv, ("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"))
    files = sorted({file for file in named if file and os.path.isfile(file)})
    if len(files) < 2:
        return files[0] if files else ssl.get_default_verify_paths().cafile
    bundle = cache.draft() / "certificates.pem"
    bundle.write_bytes(b"\n".join(Path(file).read_bytes() for file in files))
    return str(bundle)
