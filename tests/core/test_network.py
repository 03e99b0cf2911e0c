import gzip
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from explorer.core import progress
from explorer.core.errors import InputError
from explorer.core.text import catalogue, formats, network
from explorer.core.text.sources import read_text

PLAIN = {"Content-Type": "text/plain"}
ANSWERS = {
    "/a%20book.txt": (200, PLAIN | {"Content-Length": "9"}, "café \r\n\n".encode()),
    "/page": (200, {"Content-Type": "text/html; charset=utf-8"}, b"<nav>Menu</nav><p>Some <b>words</b>"),
    "/moved": (302, {"Location": "/a%20book.txt"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/missing": (404, {}, b""),
    "/broken": (503, {}, b""),
    "/cut": (200, {"Content-Length": "50"}, b"half"),
    "/stall": (200, {"Content-Length": "8"}, b"half"),
    "/huge": (200, {"Content-Length": "200000000"}, b""),
    "/unstated": (200, PLAIN, b"a" * 2000),
    "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 2000)),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, body = ANSWERS[self.path]
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body)
            if self.path == "/stall":
                self.rfile.read(1)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.root = [], f"http://127.0.0.1:{server.server_port}"
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_an_address_gives_a_file_or_a_pages_words_and_redirects_are_followed(server):
    text = read_text(f"{server.root}/a%20book.txt")
    assert (text.name, text.content) == ("a book.txt", "café")
    assert read_text(f"{server.root}/moved").content == "café"
    assert read_text(f"{server.root}/page").content == "Some words"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/missing", "404 Not Found. Check the address"),
        ("/broken", "503.*Try again later"),
        ("/loop", "redirects without end"),
        ("/cut", "Cannot download"),
        ("/huge", "limit"),
        ("/unstated", "limit"),
        ("/packed", "limit"),
    ],
)
def test_a_failed_download_names_its_cause(server, monkeypatch, path, cause):
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match=cause):
        read_text(server.root + path)


@pytest.mark.parametrize("address", ["http://", "http://127.0.0.1:port/", "http://127.0.0.1:99999/"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(InputError, match="does not lead to a web address"):
        read_text(address)


def test_a_stalled_download_times_out(server, monkeypatch):
    monkeypatch.setattr(network, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(InputError, match="stalled"):
        read_text(f"{server.root}/stall")


def test_a_stalled_download_shows_its_progress_and_can_be_cancelled(server):
    class CancelledError(Exception):
        pass

    def cancel_halfway(stage, fraction):
        if (stage, fraction) == ("Downloading", 0.5):
            raise CancelledError

    with progress.watching(cancel_halfway), pytest.raises(CancelledError):
        read_text(f"{server.root}/stall")


def test_a_github_page_stands_for_its_file():
    page = "https://github.com/who/what/blob/main/data/a.txt?plain=1#L3"
    assert network.file_address(page) == "https://raw.githubusercontent.com/who/what/main/data/a.txt"
    assert network.file_address("https://github.com/who/what") == "https://github.com/who/what"


def test_a_catalogue_book_is_downloaded_once_but_a_sign_in_page_is_not_kept(server, monkeypatch, tmp_path):
    books = [catalogue.Book("A Book", "Someone", server.root + path) for path in ("/a%20book.txt", "/page")]
    monkeypatch.setattr(catalogue, "CATALOGUE", books)
    monkeypatch.setenv("MARKOV_EXPLORER_CACHE", str(tmp_path))
    texts = [read_text(book.address) for book in books * 2]
    assert (texts[2].name, texts[2].content) == ("A Book", "café")
    assert server.asked == ["/a%20book.txt", "/page", "/page"]
