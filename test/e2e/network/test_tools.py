"""Real clients find the proxy, and trust its authority, by themselves."""

import io
import subprocess
import zipfile

import pytest

from support.web import Origin, proxied

WHEEL = "hello-1-py3-none-any.whl"


def shell(command):
    run = f"subprocess.run(f{command!r}, shell=True, cwd=tempfile.mkdtemp())"
    return "python", f"import subprocess, sys, tempfile\n_ = {run}"


# Each prints "greetings" if it has fetched it from `url`.
TOOLS = {
    "curl": shell("curl -fsS {url}/page"),
    "git": shell("git clone -q {url}/repository.git clone && cat clone/page"),
    "pip": shell(
        "{sys.executable} -m pip install -q --disable-pip-version-check --no-cache-dir --retries 0"
        " --timeout 100 --index-url {url}/simple --target . hello && cat hello.py"
    ),
    "urllib": ("python", "import urllib.request\nurllib.request.urlopen(url + '/page').read()"),
    "requests": ("python", "import requests\nrequests.get(url + '/page').text"),
    "httpx": ("python", "import httpx\nhttpx.get(url + '/page', timeout=None).text"),
    "download.file": (
        "r",
        "to <- tempfile(); download.file(paste0(url, '/page'), to, quiet = TRUE); readLines(to)",
    ),
    # Older versions heed no variable, so the stand-in for a public authority goes in by hand.
    "R curl": (
        "r",
        "roots <- Sys.getenv('TEST_ROOTS')\n"
        "handle <- if (nzchar(roots)) curl::new_handle(cainfo = roots) else curl::new_handle()\n"
        "rawToChar(curl::curl_fetch_memory(paste0(url, '/page'), handle)$content)",
    ),
}


def make_wheel():
    wheel = io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as files:
        files.writestr("hello.py", "# greetings\n")
        files.writestr(
            "hello-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: hello\nVersion: 1\n"
        )
        files.writestr("hello-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        files.writestr("hello-1.dist-info/RECORD", "")
    return wheel.getvalue()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Answers for a page, a package index and a Git repository."""
    root = tmp_path_factory.mktemp("site")
    (root / "page").write_text("greetings\n")
    (root / WHEEL).write_bytes(make_wheel())
    (root / "index").write_text(f'<!DOCTYPE html><a href="/{WHEEL}">{WHEEL}</a>')
    script = (
        "git init -q && git add page && git -c user.name=t -c user.email=t@test commit -qm page"
        " && git update-server-info && mv .git repository.git"
    )
    environment = {"HOME": str(root), "PATH": "/usr/local/bin:/usr/bin:/bin"}
    subprocess.run(script, shell=True, cwd=root, env=environment, check=True)

    def answer(request):
        path = request.path.partition("?")[0]
        if path == "/simple/hello/":
            request.answer((root / "index").read_bytes(), Content_Type="text/html")
        elif (file := root / path.lstrip("/")).is_file():
            request.answer(file.read_bytes())
        else:
            request.answer(b"", 404)

    return answer


def fetch(client, tool, url):
    language, code = TOOLS[tool]
    return getattr(client, language)(f"url = {url!r}\n{code}")


@pytest.mark.parametrize("rules", [[], [{"host": "127.0.0.1"}]], ids=["tunnelled", "inspected"])
@pytest.mark.parametrize("tool", TOOLS)
def test_a_tool_reaches_an_allowed_host_and_no_other(
    machine, authority, origin, tls_origin, site, tool, rules
):
    if not rules:
        # A tunnel shows the server's own certificate, so the test's authority stands in for a
        # public one. With rules, only the sandbox's set-up can make the tools trust the proxy.
        for name in ("CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE", "TEST_ROOTS"):
            machine.env[name] = str(authority.path)
    # The allow list names localhost so that tools take it to the proxy, where the denial wins.
    settings = proxied(["127.0.0.1", "localhost"], ["localhost"], http_rules=rules)
    client = machine.serve(sandbox=settings)
    for server in (origin, tls_origin):
        server.fallback = site
        fetch(client, tool, server.url).has("greetings").lacks("[sandbox")
        assert server.seen

    for tls in (None, authority.server_context()):
        other = machine.enter_context(Origin(tls=tls))
        other.fallback = site
        reply = fetch(client, tool, other.url.replace("127.0.0.1", "localhost"))
        assert "localhost" in reply.lacks("greetings").notice("[sandbox")
        assert other.connections == 0
