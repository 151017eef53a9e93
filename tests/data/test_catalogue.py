import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest
import requests

from pxgl_core.data import download
from pxgl_core.data.catalogue import catalogue, search
from pxgl_core.data.loading import load
from pxgl_core.errors import InputError

KKI = {"KKI/KKI_A.txt": "1, 2\n", "KKI/KKI_graph_indicator.txt": "1\n1\n2\n"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PXGL_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PXGL_DATA", "")
    return tmp_path / "home" / "datasets"


@pytest.fixture
def server(cache, write, monkeypatch):
    """A loopback server in the place of the collection's, with an answer that tests change."""
    body = write("served/KKI.zip", KKI).read_bytes()
    answer = SimpleNamespace(status=200, body=body, length=len(body), paths=[])

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            answer.paths.append(self.path)
            self.send_response(answer.status)
            self.send_header("Content-Length", str(answer.length))
            self.end_headers()
            self.wfile.write(answer.body)

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "ADDRESS", f"http://127.0.0.1:{http.server_port}")
        yield answer
        http.shutdown()


def test_the_catalogue_lists_and_finds_sets(cache):
    table = catalogue().set_index("name")
    assert len(table) == 136
    mutag = ["Small molecules", 188, 2, 17.93, 19.79, "classification", False]
    assert table.loc["MUTAG"].tolist() == mutag
    assert table.loc["QM9", "task"] == "regression"
    assert search("social IMDB")["name"].tolist() == ["IMDB-BINARY", "IMDB-MULTI"]
    assert len(search("")) == 136


def test_a_set_is_downloaded_once_with_progress(server, cache):
    steps = []
    assert len(load("kki", progress=lambda *step: steps.append(step))) == 2
    assert len(load("KKI")) == 2
    assert server.paths == ["/KKI.zip"]
    assert ("Downloading KKI", 1.0) in steps
    assert [path.name for path in cache.iterdir()] == ["KKI.zip"]
    assert catalogue().query("on_disk")["name"].tolist() == ["KKI"]


def test_listed_folders_come_before_a_download(server, write, monkeypatch):
    monkeypatch.setenv("PXGL_DATA", str(write("mine/kki.zip", KKI).parent))
    assert len(load("KKI")) == 2
    assert server.paths == []


def test_a_damaged_download_in_the_cache_is_fetched_again(server, cache):
    cache.mkdir(parents=True)
    (cache / "KKI.zip").write_bytes(server.body[:50])
    assert len(load("KKI")) == 2
    assert (cache / "KKI.zip").read_bytes() == server.body


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"length": 10_000}, "cut short"),
        ({"status": 404}, "answered 404"),
        ({"body": b"<html>Log in</html>", "length": 19}, "not a whole zip"),
    ],
)
def test_a_failed_download_offers_upload_and_caches_nothing(server, cache, answer, cause):
    vars(server).update(answer)
    with pytest.raises(InputError, match=f"{cause}.*upload"):
        load("KKI")
    assert list(cache.iterdir()) == []


def test_a_cancelled_download_caches_nothing(server, cache):
    def cancel(stage, fraction):
        if fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load("KKI", progress=cancel)
    assert list(cache.iterdir()) == []


def test_no_network_offers_upload(server, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(download, "ADDRESS", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(InputError, match=r"cannot be reached.*upload"):
            load("KKI")


def test_an_untrusted_certificate_is_refused_and_never_waived(server, cache, monkeypatch):
    verified = []

    def send(adapter, request, *, verify, **options):
        verified.append(bool(verify))
        raise requests.exceptions.SSLError(ssl.SSLCertVerificationError())

    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", send)
    with pytest.raises(InputError, match=r"certificate is not trusted.*upload"):
        load("KKI")
    assert verified == [True]
    assert list(cache.iterdir()) == []
