"""The prompt and the progress bar, on a pseudo-terminal."""

import os
import pty
import re
import select
import termios
import time

import pytest

ENVIRONMENT = {"TERM": "xterm", "LC_ALL": "C"}


class Screen:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self.unread = b""

    def expect(self, pattern):
        while not (found := re.search(pattern.encode(), self.unread)):
            assert select.select([self.ours], [], [], 60)[0], (pattern, self.unread)
            self.unread += os.read(self.ours, 4096)
        self.unread = self.unread[found.end() :]

    def type_at_prompt(self, keys):
        self.expect("en>fr ")
        while termios.tcgetattr(self.theirs)[3] & termios.ICANON:
            time.sleep(0.001)
        os.write(self.ours, keys.encode())


@pytest.fixture
def screen():
    screen = Screen()
    yield screen
    os.close(screen.ours)
    os.close(screen.theirs)


def test_the_prompt_edits_and_remembers_in_memory(regard, screen, tmp_path):
    home_key, up_key, backspace = "\x01", "\x1b[A", "\x7f"
    env = ENVIRONMENT | {"HOME": tmp_path, "REGARD_CACHE": tmp_path / "cache"}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], screen.theirs)
    process = regard.start("-m", "tiny", "--jsonl", env=env, **streams)
    try:
        screen.type_at_prompt(f"door is open.{home_key}The \n")
        screen.expect('"La porte est ouverte."')
        screen.type_at_prompt(f"{up_key}{backspace * 5}closed.\n")
        screen.expect('"La porte est fermée."')
        screen.type_at_prompt("café\n")
        screen.expect('"source":"café"')
        screen.type_at_prompt("\x04")
        assert process.wait(60) == 0
    finally:
        process.kill()
    assert os.listdir(tmp_path) == ["cache"]


def test_a_long_batch_shows_rate_and_time_left(regard, screen, tmp_path):
    (tmp_path / "in").write_text("".join(f"The door {n} is open.\n" for n in range(100_000)))
    with regard.start("-i", "in", "-o", "out", stderr=screen.theirs, env=ENVIRONMENT) as process:
        try:
            screen.expect(r"Translating \[=*> *\] +\d+%  \d+ lines, \d+ lines/s, [\d:]+ left")
        finally:
            process.kill()
