"""A running `regard serve`, on a free port of loopback."""

import contextlib
import socket

import requests


class Serving:
    def __init__(self, process):
        self.process = process
        self.log = ""
        while "listening on" not in self.log:
            line = process.stderr.readline().decode()
            assert line, self.log
            self.log += line
        self.port = int(self.log.rsplit(":", 1)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.session = requests.Session()
        self.session.trust_env = False

    def get(self, path, **options):
        return self.session.get(self.url + path, timeout=120, **options)

    def post(self, path, **options):
        return self.session.post(self.url + path, timeout=120, **options)

    def ask(self, q, headers=None, **fields):
        fields = {"q": q, "source": "en", "target": "fr", **fields}
        return self.post("/translate", json=fields, headers=headers)

    def translate(self, q, **fields):
        response = self.ask(q, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def upload(self, name, content, **fields):
        fields = {"source": "en", "target": "fr", **fields}
        return self.post("/translate_file", data=fields, files={"file": (name, content)})

    def send(self, data=b""):
        """A connection on which these bytes have been sent."""
        connection = socket.create_connection(("127.0.0.1", self.port), timeout=120)
        connection.sendall(data)
        return connection


@contextlib.contextmanager
def serve(regard, *arguments, **options):
    with regard.start("serve", "--port", "0", *arguments, **options) as process:
        try:
            yield Serving(process)
        finally:
            process.kill()
