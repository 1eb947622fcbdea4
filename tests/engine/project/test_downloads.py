"""Every limit of a download, against a real server."""

import gzip
import queue
import shutil
import socket
import ssl
import subprocess
import time

import pytest
from loopback import HOST, PATIENCE, Site, held, redirect

from bonescope.engine.project.downloads import Download, Downloads, Failure, Limits, NotAgreed, Pending
from bonescope.engine.project.downloads.addresses import host_of, shown, without_secrets
from bonescope.engine.project.downloads.transfer import Transfer

MIB = 2**20


@pytest.fixture
def site():
    with Site() as site:
        site.pages |= {"/a": "aaaa", "/b": "bbbb", "/c": "cccc"}
        yield site


@pytest.fixture
def downloads():
    """`downloads(**limits)` has agreed to the site. Its clock stands at `now[0]`."""
    made = []

    def make(waits=True, agreed=True, now=(0.0,), **limits):
        made.append(it := Downloads(waits=waits, limits=Limits(**limits), clock=lambda: now[0]))
        it.agree([HOST] if agreed else [])
        return it

    yield make
    for it in made:
        it.close()


def test_the_limits_are_the_clients():
    assert Downloads().limits == Limits(
        largest=32 * MIB,
        at_once=2,
        redirects=5,
        connecting=5,
        reading=10,
        overall=30,
        retry_after=30,
        cached=128 * MIB,
    )


def test_nothing_is_asked_before_the_host_is_agreed(site, downloads):
    it = downloads(agreed=False)
    it.start(f"{site.address}/a")
    assert (it.get(f"{site.address}/a"), it.wanted_hosts, site.asked) == (NotAgreed(HOST), [HOST], [])
    it.agree([HOST])
    assert (it.get(f"{site.address}/a").content, it.wanted_hosts) == (b"aaaa", [])


def test_each_redirect_needs_consent(site):
    site.pages["/moved"], answers = redirect("/a"), iter((True, False))
    transfer = Transfer(Limits(), lambda host: next(answers), lambda: 0.0)
    assert (transfer.run(f"{site.address}/moved"), site.asked) == (NotAgreed(HOST), ["/moved"])


def test_the_query_is_sent_but_no_password_or_cookie(site, downloads):
    site.pages["/in"] = lambda request: request.answer(302, Location="/a?token=x%2F1", Set_Cookie="id=1")
    downloads().get(site.address.replace("//", "//me:pw@") + "/in?v=水#part")
    assert site.asked == ["/in?v=%E6%B0%B4", "/a?token=x%2F1"]
    assert not [name for it in site.headers for name in ("Cookie", "Authorization") if name in it]


@pytest.mark.parametrize("declared", [True, False])
def test_32_mib_is_the_most(site, downloads, declared):
    headers = {} if declared else {"Content_Length": None}
    site.pages["/fits"] = lambda request: request.answer(200, bytes(32 * MIB), **headers)
    site.pages["/over"] = lambda request: request.answer(200, bytes(32 * MIB + 1), **headers)
    assert len(downloads().get(f"{site.address}/fits").content) == 32 * MIB
    assert downloads().get(f"{site.address}/over") == Failure("it is larger than 32 MiB")


def test_the_size_counts_after_decompression(site, downloads):
    site.pages["/z"] = lambda request: request.answer(
        200, gzip.compress(bytes(2 * MIB)), Content_Encoding="gzip"
    )
    assert downloads(largest=MIB).get(f"{site.address}/z") == Failure("it is larger than 1 MiB")


def test_two_at_a_time(site, downloads):
    site.pages |= {f"/{number}": held("x") for number in range(4)}
    it = downloads(waits=False)
    it.on_change = (changes := queue.Queue()).put
    assert [it.get(f"{site.address}/{number}") for number in range(4)] == [Pending()] * 4
    site.wait_for_requests(2)
    downloads().get(f"{site.address}/a")  # time enough for a third to have come
    assert sorted(site.asked) == ["/0", "/1", "/a"]
    site.released.set()
    while it.unfinished:
        changes.get(timeout=PATIENCE)
    assert [it.get(f"{site.address}/{number}").content for number in range(4)] == [b"x"] * 4


def test_five_redirects_are_followed_but_not_six(site, downloads):
    statuses = (301, 302, 303, 307, 308, 302)
    site.pages |= {f"/{at + 1}": redirect(f"/{at or 'a'}", status) for at, status in enumerate(statuses)}
    assert downloads().get(f"{site.address}/5") == Download(b"aaaa", f"{site.address}/a")
    assert downloads().get(f"{site.address}/6") == Failure("it redirects more than 5 times")


def test_a_redirect_to_a_file_is_refused(site, downloads, tmp_path):
    (tmp_path / "mine").write_text("mine")
    site.pages["/out"] = redirect((tmp_path / "mine").as_uri())
    assert "other than an HTTP or HTTPS" in downloads().get(f"{site.address}/out").reason


def test_a_port_that_does_not_listen(downloads):
    with socket.socket() as closed:
        closed.bind((HOST, 0))
        assert "connect" in downloads().get(f"http://{HOST}:{closed.getsockname()[1]}/").reason


def test_connecting_has_its_own_time_limit(downloads):
    """The handshake is part of connecting, and this server never answers it."""
    with socket.create_server((HOST, 0)) as mute:
        failure = downloads(connecting=0.05).get(f"https://{HOST}:{mute.getsockname()[1]}/")
    assert failure == Failure("its host does not connect within 0.05 s")


def test_a_silent_server_times_out(site, downloads):
    site.pages["/slow"] = held("x")
    assert downloads(reading=0.05).get(f"{site.address}/slow") == Failure(
        "the server sent nothing for 0.05 s"
    )


def test_the_whole_download_has_a_time_limit(site, downloads):
    now = [0.0]

    def late(request):
        now[0] += 31
        request.answer(200, "x")

    site.pages |= {"/late": late, "/slow": held("x")}
    assert downloads(now=now).get(f"{site.address}/late") == Failure("it took more than 30 s")
    assert downloads(overall=0.05).get(f"{site.address}/slow") == Failure("it took more than 0.05 s")


@pytest.mark.parametrize(
    ("page", "says"),
    [
        (lambda request: request.answer(401), "login"),
        (lambda request: request.answer(403), "token may have expired"),
        (lambda request: request.answer(500), "answers 500"),
        (lambda request: request.answer(200, "x", Content_Length=9), "cut off"),
        (lambda request: request.wfile.write(b"hello\r\n"), "not HTTP"),
    ],
)
def test_a_bad_answer_is_explained(site, downloads, page, says):
    site.pages["/x"] = page
    assert says in downloads().get(f"{site.address}/x").reason


def test_a_failure_is_tried_again_after_30_seconds(site, downloads):
    it = downloads(now=(now := [0.0]))
    assert "404" in it.get(f"{site.address}/new").reason
    site.pages["/new"], now[0] = "here", 29.9
    assert (type(it.get(f"{site.address}/new")), len(site.asked)) == (Failure, 1)
    now[0] = 30
    assert it.get(f"{site.address}/new").content == b"here"


def test_one_address_is_shared_and_another_version_is_not(site, downloads):
    it = downloads()
    for tail in ("/a", "/a", "/a#part", "/a?v=2"):
        it.get(site.address + tail)
    assert site.asked == ["/a", "/a?v=2"]


def test_a_full_cache_drops_what_was_used_longest_ago(site, downloads):
    it = downloads(cached=8)
    for name in "abacab":
        assert it.get(f"{site.address}/{name}").content == name.encode() * 4
    assert site.asked == ["/a", "/b", "/c", "/b"]


def test_a_successor_starts_empty_and_a_late_answer_is_dropped(site, downloads):
    site.pages["/slow"], it = held("x"), downloads(waits=False)
    it.start(f"{site.address}/slow")
    site.wait_for_requests(1)
    it.on_change = (changes := []).append
    it.stop()
    site.released.set()
    it.close()
    assert (changes, it.get(f"{site.address}/slow")) == ([], NotAgreed(HOST))
    assert [it.successor(keeps).is_agreed(HOST) for keeps in (True, False)] == [True, False]


@pytest.fixture
def tls(tmp_path):
    """Its certificate is valid once `SSL_CERT_FILE` names certificate.pem."""
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:{HOST}"
    (settings := tmp_path / "openssl.cnf").touch()  # an openssl for Windows may come with none
    files = ("-config", settings, "-keyout", key, "-out", certificate)
    subprocess.run([*making.split(), *files], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    return tls


@pytest.mark.parametrize("is_https", [False, True])
def test_a_stop_does_not_wait_for_a_silent_server(tls, tmp_path, monkeypatch, is_https):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
    transfer, in_time = Transfer(Limits(reading=600, overall=600), bool, time.monotonic), []

    def silent(request):
        transfer.stop()
        in_time.append(request.server.released.wait(PATIENCE))

    with Site(tls if is_https else None) as site:
        site.pages["/a"] = silent
        assert isinstance(transfer.run(f"{site.address}/a"), Failure)
    assert in_time == [True]


def test_https_needs_a_valid_certificate(downloads, tls, tmp_path, monkeypatch):
    with Site(tls) as site:
        site.pages["/a"] = "safe"
        assert downloads().get(f"{site.address}/a") == Failure("its HTTPS certificate is not valid")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate.pem"))
        assert downloads().get(f"{site.address}/a").content == b"safe"


@pytest.mark.parametrize(
    "address", ["http://", f"http://{HOST}:x/", f"http://{HOST}:0/", "http://[", f"ftp://{HOST}/"]
)
def test_a_malformed_address_has_no_host(address):
    assert host_of(address) is None


@pytest.mark.parametrize(
    "tail", ["/a.png?token=SECRET", "/a.png#SECRET", "/SECRET0123456789abcdefghijk/a.png", "/a.png;id=SECRET"]
)
def test_a_shown_address_has_no_secret(tail):
    for address in (
        f"http://{HOST}{tail}",
        f"http://me:SECRET@{HOST}{tail}",
        f"http://me:SECRET@{HOST}:x{tail}",
    ):
        assert "SECRET" not in shown(address) + without_secrets(f"see '{address}' now")
    assert "/a.png" in shown(f"http://{HOST}{tail}")
