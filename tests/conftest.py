"""Fixtures for the end-to-end tests, which drive build/regard (or $REGARD_BINARY)."""

import os
import subprocess
from pathlib import Path

import pytest
from browsing import browser  # noqa: F401
from huggingface_hub import constants
from model_fixtures import hub, marian  # noqa: F401

ROOT = Path(__file__).resolve().parents[1]
BINARY = Path(os.environ.get("REGARD_BINARY", ROOT / "build" / "regard")).resolve()


class Regard:
    """Runs the program in a folder of the test's own, with t5-small unless -m says otherwise.

    `env` adds to the environment, and a value of None removes a variable.
    """

    def __init__(self, folder):
        self.folder = folder

    def start(self, *arguments, env=None, **options):
        """Starts it, with a pipe on each stream unless `options` (those of Popen) say otherwise."""
        variables = {**os.environ, "REGARD_MODEL": "t5-small", **(env or {})}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        return subprocess.Popen(
            [BINARY, *map(str, arguments)],
            env={name: str(value) for name, value in variables.items() if value is not None},
            **{"cwd": self.folder, **pipes, **options},
        )

    def run(self, *arguments, input=b"", status=0, timeout=600, **options):
        """Runs it to the end and checks its exit status, unless that is None.

        The result's stdout and stderr are text, with line ends as they were written.
        """
        with self.start(*arguments, **options) as process:
            try:
                data = input.encode() if isinstance(input, str) else input
                streams = process.communicate(data, timeout)
            finally:
                process.kill()
        stdout, stderr = ((stream or b"").decode() for stream in streams)
        assert status in (None, process.returncode), f"exit {process.returncode}: {stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def __call__(self, *arguments, **options):
        """The standard output of a run that must succeed."""
        return self.run(*arguments, **options).stdout

    def error(self, *arguments, status=1, **options):
        """The message of a run that must fail with exactly one line."""
        stderr = self.run("--quiet", *arguments, status=status, **options).stderr
        assert stderr.startswith("regard: ") and stderr.count("\n") == 1, stderr
        return stderr


@pytest.fixture
def regard(tmp_path):
    return Regard(tmp_path)


@pytest.fixture(scope="module")
def module_regard(tmp_path_factory):
    """For a run whose result several tests share."""
    return Regard(tmp_path_factory.mktemp("regard"))


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def binary():
    return BINARY


@pytest.fixture
def t5_folder(regard):
    """The folder that holds a T5's download."""

    def folder_of(name):
        regard("models", "pull", name)
        home = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
        ours = Path(os.environ.get("REGARD_CACHE", home / "regard"), "downloads")
        pattern = f"models--google-t5--{name}/snapshots/*/model.safetensors"
        return [*ours.glob(pattern), *Path(constants.HF_HUB_CACHE).glob(pattern)][0].parent

    return folder_of
