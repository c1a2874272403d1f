"""Who may call the server, its limits, and how it stops."""

import http.client
import json
import select
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import serve

DOOR, PORTE = "The door is open.", "La porte est ouverte."


def long_text(lines, mark=""):
    return "\n".join(
        f"The {mark} train number {n} left the station before dawn." for n in range(lines)
    )


def request_for(text):
    body = json.dumps({"q": text, "source": "en", "target": "fr"}).encode()
    head = "POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def answer_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture(scope="module")
def server(module_regard):
    with serve(
        module_regard, "--allow-host", "Mt.example", "--allow-origin", "https://app.example"
    ) as serving:
        yield serving


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:5000"}, 200),
        ({"Host": "mt.example", "Origin": "https://mt.example"}, 200),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Host": "127.0.0.1.other.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Host": "localhost/x"}, 400),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "https://app.example"}, 200),
    ],
)
def test_hosts_and_origins(server, headers, status):
    response = server.ask(DOOR, headers)
    assert response.status_code == status
    allowed = headers.get("Origin") if status == 200 else None
    assert response.headers.get("Access-Control-Allow-Origin") == allowed


def test_another_address_needs_a_key(regard):
    assert "needs a key" in regard.error("serve", "--host", "0.0.0.0", status=2)
    (regard.folder / "key").write_text("\n")
    assert "must hold the key" in regard.error("serve", "--api-key-file", "key", status=2)


def test_the_key(regard):
    (regard.folder / "key").write_bytes(b"\xef\xbb\xbfs3cret\r\n")
    with serve(regard, "-m", "tiny", "--api-key-file", "key") as server:
        for wrong in [None, "", "s3cre", "s3cret!"]:
            assert server.ask(DOOR, api_key=wrong).status_code == 403
        for path in ["/detect", "/attention", "/translate_file"]:
            assert server.post(path, data={"q": DOOR}).status_code == 403
        assert server.translate(DOOR, api_key="s3cret")["translatedText"] == PORTE
        assert server.ask(DOOR, {"Authorization": "Bearer s3cret"}).status_code == 200
        assert server.get("/frontend/settings").json()["keyRequired"]


def test_a_port_that_is_taken(server, regard):
    assert "already in use" in regard.error("serve", "--port", server.port)


POST = b"POST /translate HTTP/1.1\r\nHost: localhost\r\n"
CHUNK = b"10000\r\n" + b"a" * 0x10000 + b"\r\n"


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"\x16\x03\x01 not HTTP\r\n\r\n", 400),
        (b"GET /health HTTP/1.1\r\n\r\n", 400),
        (b"GET /../etc/passwd HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        (b"GET /download_file/ HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        (b"GET /download_file/../x HTTP/1.1\r\nHost: localhost\r\n\r\n", 404),
        (b"GET /translate HTTP/1.1\r\nHost: localhost\r\n\r\n", 405),
        (POST + b"A: b\r\n" * 30_000 + b"\r\n", 431),
        (POST + b"Content-Length: 99999999999999\r\n\r\n", 413),
        (POST + b"Transfer-Encoding: chunked\r\n\r\n" + CHUNK * 17, 413),
        (POST + b"Content-Length: 5\r\n\r\nq=%FF", 400),
        (
            POST
            + b"Content-Type: application/json\r\nContent-Length: 60000\r\n\r\n"
            + b"[" * 60000,
            400,
        ),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_malformed_and_oversized_requests(server, data, status):
    with server.send(data) as connection:
        assert answer_on(connection)[0] == status
    assert server.translate(DOOR)["translatedText"] == PORTE


def test_chunks_and_pipelined_requests(server):
    body = iter([b"source=en&target=fr&q=The+do", b"or+is+open."])
    assert server.post("/translate", data=body).json()["translatedText"] == PORTE
    last = b"GET /health HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    with server.send(request_for("The cat sleeps. " * 60) * 2 + last) as connection:
        assert connection.makefile("rb").read().count(b"HTTP/1.1 200") == 3


def test_long_work_neither_blocks_a_sentence_nor_outlives_its_client(server):
    def is_full():
        return server.upload("a.txt", DOOR).status_code == 429

    # Each would take minutes.
    long = [server.send(request_for(long_text(4500, f"x{n} slow old " * 9))) for n in range(4)]
    time.sleep(0.2)  # or the probe might take one of the four places
    wait_until(is_full)
    assert server.translate("The cat is black.")["translatedText"] == "Le chat est noir."
    assert select.select(long, [], [], 0)[0] == []
    for connection in long:
        connection.close()
    wait_until(lambda: not is_full())


def test_overload_is_refused_and_the_rest_are_right(server):
    clients = [
        server.send(request_for(f"I have {n} cats. " * 3 + long_text(20, n))) for n in range(2, 202)
    ]
    assert server.get("/health").status_code == 200
    refused = []
    wait_until(lambda: refused.extend(select.select(clients[128:], [], [], 0)[0]) or refused)
    assert answer_on(refused[0])[0] == 429
    for connection in clients[3:]:
        connection.close()
    for n, connection in enumerate(clients[:3], 2):
        with connection:
            assert f" {n} chats" in answer_on(connection)[1]["translatedText"]


def test_what_is_small_in_bytes_cannot_be_large_in_memory(server):
    nested = b'{"a":' + b"[" * (2 << 20)
    assert server.post("/translate_file", data=nested).status_code == 413
    lists = [
        server.send(request_for([f"{n} cats" for n in range(5000)][::way]))
        for way in (1, -1, 1, -1, 1)
    ]
    assert answer_on(select.select(lists, [], [], 30)[0][0])[0] == 429
    for connection in lists:
        connection.close()


def test_sigterm_finishes_what_is_running_and_nothing_is_logged(regard):
    with serve(regard) as server, ThreadPoolExecutor() as pool, server.send():  # an idle client
        server.ask("secret words", target="xx")
        with server.send(request_for(long_text(300, "secret"))) as running:
            upload = pool.submit(server.upload, "secret.txt", long_text(300).replace("\n", "\n\n"))
            time.sleep(0.3)
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: server.ask(DOOR).status_code == 503)
            status, answer = answer_on(running)
        assert status == 200 and answer["translatedText"].count("\n") == 299
        assert "299" in server.session.get(upload.result().json()["translatedFileUrl"]).text
        assert server.process.communicate(timeout=30) == (b"", b"")
        assert server.process.returncode == 0
    assert list(regard.folder.iterdir()) == []


def test_a_second_signal_cancels(regard):
    with serve(regard) as server, server.send(request_for(long_text(1000))) as running:
        stalled = server.send(request_for("a" * 100_000)[:-1])
        time.sleep(0.2)
        server.process.send_signal(signal.SIGINT)
        wait_until(lambda: server.get("/health").status_code == 503)
        server.process.send_signal(signal.SIGINT)
        assert answer_on(running)[0] == 503
        assert server.process.wait(4) == 0
        stalled.close()
