"""A model hub on this machine, which keeps the real one's contract and fails when told to."""

import hashlib
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee" + "0" * 34
LARGE = (".bin", ".safetensors")  # kept on a CDN, and named by SHA-256


@dataclass
class Request:
    server: str  # "hub" or "cdn"
    method: str
    revision: str
    file: str
    range: str | None
    authorization: str | None


@dataclass
class Fault:
    """What goes wrong with one GET of the weights."""

    status: int | None = None
    retry_after: int | None = 0
    rate_limit: str | None = None
    cut_after: int | None = None  # bytes
    hang: bool = False  # at the cut, stay silent instead of closing
    ignore_range: bool = False
    corrupt: bool = False
    surplus: bytes = b""


def checksum(file, content):
    if file.endswith(LARGE):
        return hashlib.sha256(content).hexdigest()
    return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def reply(self, status, headers=(), body=b"", cut_after=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:cut_after])

    def do_GET(self):
        hub, role = self.server.hub, self.server.role
        repository, _, rest = self.path.removeprefix("/api")[1:].partition("/resolve/")
        revision, file = rest.split("/")
        headers = self.headers["Range"], self.headers["Authorization"]
        hub.requests.append(Request(role, self.command, revision, file, *headers))
        content = hub.repositories.get(repository, {}).get(file)

        if role == "cdn":
            self.send_content(file, content, {"ETag": f'"{"f" * 64}"'})
        elif hub.refusal:
            self.reply(*hub.refusal)
        elif (
            self.headers["Authorization"] != hub.authorization or repository not in hub.repositories
        ):
            self.reply(401)
        elif content is None:
            self.reply(404, {"X-Error-Code": None if hub.is_mirror else "EntryNotFound"})
        else:
            self.send_or_redirect(file, content)

    do_HEAD = do_GET

    def send_or_redirect(self, file, content):
        hub = self.server.hub
        tag = f'"{checksum(file, content)}"' if self.command == "HEAD" else None
        own = {"X-Repo-Commit": COMMIT}
        if hub.is_mirror or self.path.startswith("/api"):
            self.send_content(file, content, own | {"ETag": tag} | hub.overrides)
        elif file.endswith(LARGE):
            linked = {"X-Linked-Etag": tag, "X-Linked-Size": len(content)}
            self.reply(302, own | linked | {"Location": hub.cdn_url + self.path} | hub.overrides)
        else:
            self.reply(307, own | {"X-Linked-Etag": tag, "Location": "/api" + self.path})

    def send_content(self, file, content, headers):
        hub = self.server.hub
        is_faulty = hub.faults and self.command == "GET" and file.endswith(LARGE)
        fault = hub.faults.pop(0) if is_faulty else Fault()
        if fault.status:
            waits = {"Retry-After": fault.retry_after, "RateLimit": fault.rate_limit}
            return self.reply(fault.status, waits, b"Try later.")
        if fault.corrupt:
            content = content[:-1] + bytes([content[-1] ^ 1])
        status = 200
        if self.headers["Range"] and not fault.ignore_range:
            first = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            headers["Content-Range"] = f"bytes {first}-{len(content) - 1}/{len(content)}"
            status, content = 206, content[first:]
        self.reply(status, headers, content + fault.surplus, fault.cut_after)
        self.close_connection = fault.cut_after is not None
        if fault.hang:
            hub.closing.wait()


class LocalHub:
    def __init__(self, folder):
        self.repositories = {}  # ORG/REPO -> file name -> content
        self.requests = []
        self.faults = []
        self.overrides = {}  # for the headers that describe a file
        self.refusal = None  # a status and headers for every request
        self.authorization = None  # the only one that is accepted
        self.is_mirror = False  # answers directly, with no redirects and no error codes
        self.closing = threading.Event()
        self.servers = []
        self.url, self.cdn_url = self.start("hub"), self.start("cdn")
        self.cache, self.hugging_face = folder / "cache", folder / "huggingface"
        unset = ["HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_CACHE", "HF_HUB_OFFLINE"]
        unset += ["HUGGINGFACE_HUB_CACHE", "TRANSFORMERS_OFFLINE"]
        self.env = dict.fromkeys(unset) | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": self.hugging_face,
            "REGARD_CACHE": self.cache,
            "no_proxy": "127.0.0.1",
        }

    def start(self, role):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.hub, server.role = self, role
        server.handle_error = lambda *_: None  # clients that are killed, or hang up
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        self.servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    def publish(self, repository, folder):
        self.repositories[repository] = {file.name: file.read_bytes() for file in folder.iterdir()}
        return self.repositories[repository]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.closing.set()
        for server in self.servers:
            server.shutdown()
            server.server_close()
