#!/usr/bin/env python3
"""Time the server and the Python package against the command line, and check that all agree.

Each round starts new processes, so no translation is answered from a cache. With --soak, it runs
mixed load for that many seconds instead, and reports wrong answers and the server's memory.
"""

import argparse
import asyncio
import collections
import contextlib
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[2] / "build"
sys.path.insert(0, str(BUILD / "python"))

Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Timed = tuple[list[str], list[float]]  # translations, and the seconds that each took


@contextlib.contextmanager
def running(model: str, *arguments: str) -> Iterator[Any]:
    pipe = subprocess.PIPE
    command = [str(BUILD / "regard"), *arguments, "-m", model]
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def port_of(server: Any) -> int:
    return next(int(line.rsplit(":", 1)[1]) for line in server.stderr if "listening" in line)


def request(body: bytes, path: str = "/translate", kind: str = "application/json") -> bytes:
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def request_for(q: str | list[str], **more: object) -> bytes:
    return request(json.dumps({"q": q, "source": "en", "target": "fr", **more}).encode())


async def exchange(connection: Connection, data: bytes) -> tuple[int, bytes]:
    reader, writer = connection
    writer.write(data)
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(head.split(b"Content-Length: ")[1].split()[0])
    return int(head.split()[1]), await reader.readexactly(length)


async def through_server(port: int, lines: list[str], clients: int) -> Timed:
    results, seconds = [""] * len(lines), [0.0] * len(lines)
    queue = iter(enumerate(lines))

    async def client() -> None:
        connection = await asyncio.open_connection("127.0.0.1", port)
        for index, line in queue:
            start = time.perf_counter()
            _, body = await exchange(connection, request_for(line))
            results[index] = json.loads(body)["translatedText"]
            seconds[index] = time.perf_counter() - start
        connection[1].close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return results, seconds


def through_pipe(process: Any, lines: list[str]) -> list[str]:
    process.stdin.write("".join(line + "\n" for line in lines))
    process.stdin.flush()
    return [process.stdout.readline().removesuffix("\n") for _ in lines]


def percentiles(seconds: list[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100)
    return ", ".join(f"p{p} {cuts[p - 1] * 1000:.1f} ms" for p in (50, 90, 99))


def time_batches(model: str, lines: list[str]) -> tuple[float, float]:
    import regard

    # Loading is not timed: the command line's is measured with one short line, and taken off.
    def run(text: str) -> tuple[list[str], float]:
        start = time.perf_counter()
        with running(model, "--quiet", "--draft=none") as process:
            return process.communicate(text)[0].splitlines(), time.perf_counter() - start

    loading = run("1\n")[1]
    expected, batch = run("".join(line + "\n" for line in lines))
    batch -= loading
    with running(model, "serve", "--port=0") as server:
        port, start = port_of(server), time.perf_counter()
        served, seconds = asyncio.run(through_server(port, lines, 64))
        server_share = batch / (time.perf_counter() - start)
    translator, start = regard.Translator(model), time.perf_counter()
    listed = [one.text for one in translator.translate(lines)]
    python_share = batch / (time.perf_counter() - start)
    assert served == expected == listed
    print(
        f"batch {len(lines) / batch:.0f} lines/s; Python {python_share:.0%}; "
        f"64 clients {server_share:.0%} ({percentiles(seconds)})"
    )
    return python_share, server_share


def time_one_client(model: str, lines: list[str]) -> None:
    """The two take turns at each sentence, so that the machine's drift is the same for both."""

    async def compare(pipe: Any, port: int) -> None:
        connection = await asyncio.open_connection("127.0.0.1", port)
        through_pipe(pipe, ["It is 1 m long."])
        piped, served = [], []
        for line in lines:
            start = time.perf_counter()
            (expected,) = through_pipe(pipe, [line])
            piped.append(time.perf_counter() - start)
            time.sleep(0.01)  # until the other's threads sleep
            start = time.perf_counter()
            _, body = await exchange(connection, request_for(line))
            served.append(time.perf_counter() - start)
            time.sleep(0.01)
            assert json.loads(body)["translatedText"] == expected
        extra = statistics.median(a - b for a, b in zip(served, piped, strict=True))
        print(f"pipe: {percentiles(piped)}\none client: {percentiles(served)}")
        print(f"the median sentence waits {extra * 1000:.2f} ms more")

    with running(model, "--quiet") as pipe, running(model, "serve", "--port=0") as server:
        asyncio.run(compare(pipe, port_of(server)))


async def soak(server: Any, expected: dict[str, str], seconds: float) -> None:
    port, end, lines = port_of(server), time.monotonic() + seconds, list(expected)
    counts: collections.Counter[str] = collections.Counter()

    async def act(rng: random.Random, connection: Connection, kind: str) -> str:
        some = rng.sample(lines, 1 if kind == "sentence" else rng.choice([3, 30]))
        wanted = [expected[line] for line in some]
        if kind == "malformed":
            data = bytearray(request_for(some))
            for _ in range(rng.randrange(1, 9)):
                data[rng.randrange(len(data))] = rng.randrange(256)
            connection[1].write(data)
        elif kind == "abandoned":
            data = bytearray(
                request_for(rng.sample(lines, rng.choice([1, 40, 800])), alternatives=1)
            )
            connection[1].write(data[: rng.choice([len(data), rng.randrange(len(data))])])
        elif kind == "oversized":
            status, _ = await exchange(connection, request(b"a" * (2 << 20)))
            return "refused" if status == 413 else "WRONG"
        elif kind == "file":
            head = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
            form = (head + "\n".join(some) + "\r\n--b--").encode()
            path = "/translate_file?source=en&target=fr"
            status, body = await exchange(
                connection, request(form, path, "multipart/form-data; boundary=b")
            )
            if status != 200:
                return "busy" if status == 429 else "WRONG"
            path = json.loads(body)["translatedFileUrl"].removeprefix("http://localhost")
            _, body = await exchange(
                connection, f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
            )
            return "right" if body.decode().split("\n") == wanted else "WRONG"
        else:
            status, body = await exchange(
                connection, request_for(some, alignment=rng.random() < 0.3)
            )
            if status != 200:
                return "busy" if status == 429 else "WRONG"
            return "right" if json.loads(body)["translatedText"] == wanted else "WRONG"
        await asyncio.sleep(rng.random() / 5)
        return "sent"

    async def client(rng: random.Random) -> None:
        kinds = ["sentence"] * 12 + ["list", "file", "oversized"] + ["malformed", "abandoned"] * 2
        while time.monotonic() < end:
            connection, kind = await asyncio.open_connection("127.0.0.1", port), rng.choice(kinds)
            counts[f"{kind} {await act(rng, connection, kind)}"] += 1
            connection[1].close()

    async def watch() -> None:
        while time.monotonic() < end:
            await asyncio.sleep(seconds / 10)
            status = Path(f"/proc/{server.pid}/status").read_text()
            print(
                "private memory:",
                int(status.split("RssAnon:")[1].split()[0]) >> 10,
                "MiB",
                flush=True,
            )

    await asyncio.gather(watch(), *(client(random.Random(seed)) for seed in range(48)))
    print(dict(sorted(counts.items())))
    server.terminate()
    assert server.wait() == 0 and not any("WRONG" in outcome for outcome in counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sentences", type=Path, help="a file of one sentence a line")
    parser.add_argument("--lines", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--model", default="regard-en-fr")
    parser.add_argument("--soak", type=float, metavar="SECONDS")
    options = parser.parse_args()
    text = options.sentences.read_text(encoding="utf-8")
    lines = list(dict.fromkeys(filter(None, text.splitlines())))[: options.lines]

    if options.soak:
        with running(options.model, "--quiet") as process:
            translations = process.communicate("\n".join(lines))[0].split("\n")
        with running(options.model, "serve", "--port=0") as server:
            asyncio.run(soak(server, dict(zip(lines, translations, strict=True)), options.soak))
        return
    rounds = [time_batches(options.model, lines) for _ in range(options.rounds)]
    python, served = map(statistics.median, zip(*rounds, strict=True))
    print(f"medians: Python {python:.0%}, 64 clients {served:.0%} of batch speed")
    time_one_client(options.model, lines[:200])


if __name__ == "__main__":
    main()
