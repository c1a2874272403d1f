"""Long batches: signals, closed pipes, full disks, resuming, sharding and memory."""

import itertools
import os
import resource
import select
import signal
import subprocess
import time

import pytest

TINY = ("-m", "tiny", "--quiet")


@pytest.fixture(scope="module")
def english():
    """Distinct lines, enough for several blocks."""
    beings = ["cat", "dog", "bird", "horse", "cow", "man", "woman", "boy", "girl", "friend"]
    colours = ["red", "blue", "green", "black", "white", "yellow", "grey"]
    things = ["door", "car", "book", "table", "chair", "apple", "flower", "key", "box", "bag"]
    verbs = ["buys", "sees", "likes", "finds", "opens", "sells", "wants"]
    words = itertools.product(beings, verbs, colours, things)
    return "".join("The {} {} a {} {}.\n".format(*choice) for choice in words).encode()


@pytest.fixture(scope="module")
def french(module_regard, english):
    return module_regard(*TINY, input=english)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_batch_spares_the_old_output_and_resumes(regard, tmp_path, english, french, stop):
    output = tmp_path / "out"
    output.write_text("earlier")
    call = ("-m", "tiny", "-o", "out", "--force")

    def as_from_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    # The open pipe keeps the batch from ending before the signal comes.
    with regard.start(*call, "--quiet", preexec_fn=as_from_a_terminal) as process:
        process.stdin.write(english)
        process.stdin.flush()
        while not any(path.stat().st_size > 1000 for path in tmp_path.glob(".*.resume")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait() == -stop
        assert (b"--resume" in process.stderr.read()) == (stop == signal.SIGINT)
    assert output.read_text() == "earlier"

    result = regard.run(*call, "--resume", input=english)
    assert "resuming out after" in result.stderr
    assert output.read_text() == french
    assert not list(tmp_path.glob(".*.resume"))


def test_a_closed_pipe_is_quiet(regard, tmp_path, english):
    (tmp_path / "in").write_bytes(english)
    with regard.start(*TINY, "-i", "in") as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_a_full_disk_is_one_line(regard):
    assert "No space left" in regard.error(*TINY, "The door is open.", "-o", "/dev/full")
    with open("/dev/full", "wb") as full:
        assert "No space left" in regard.error(*TINY, "The door is open.", stdout=full)


@pytest.mark.usefixtures("french")  # which leaves the model packed
@pytest.mark.parametrize("size", [1000, None])
def test_a_failed_write_leaves_nothing_behind(regard, tmp_path, english, size):
    (tmp_path / "out").write_text("earlier")

    def allow_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    (tmp_path / "in").write_bytes(english[:size])
    message = regard.error(*TINY, "-i", "in", "-o", "out", "--force", preexec_fn=allow_small_files)
    assert "cannot write out" in message
    assert sorted(os.listdir(tmp_path)) == ["in", "out"]
    assert (tmp_path / "out").read_text() == "earlier"


def test_an_input_that_is_cut_short_is_an_error(regard, tmp_path, english):
    (tmp_path / "in").write_bytes(english * 20)
    with regard.start(*TINY, "-i", "in") as process:
        assert process.stdout.readline()
        os.truncate(tmp_path / "in", len(english))
        errors = process.communicate()[1]
    assert process.returncode == 1 and b"in was cut short" in errors


def test_an_output_that_does_not_block_gets_everything(regard, tmp_path, english, french):
    (tmp_path / "in").write_bytes(english)
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with regard.start(*TINY, "-i", "in", stdout=writing) as process, open(reading, "rb") as pipe:
        while select.select([], [writing], [], 0)[1] and process.poll() is None:
            time.sleep(0.01)  # until the pipe is full
        os.close(writing)
        assert (pipe.read().decode(), process.wait()) == (french, 0)


def test_shards_give_the_same_bytes(binary, tmp_path, english, french):
    (tmp_path / "in").write_bytes(english)
    shards = ["parallel", "--pipepart", "-a", "in", "--block", "40k", "--keep-order"]
    command = [*shards, binary, *TINY, "--threads", "1"]
    assert subprocess.check_output(command, cwd=tmp_path).decode() == french


@pytest.mark.parametrize("kind", ["lines", "text"])
def test_memory_is_flat(regard, tmp_path, kind):
    def peak_megabytes(lines):
        with (tmp_path / "in").open("wb") as file:
            file.writelines(itertools.repeat(b"-" * 199 + b"\n", lines))
        options = {"env": {"ASAN_OPTIONS": "quarantine_size_mb=0"}}
        # With the input still open, the process can be asked what it has used.
        with regard.start(*TINY, "--format", kind, "-i", "in", "-i", "-", **options) as process:
            assert len(process.stdout.read(200 * lines)) == 200 * lines
            with open(f"/proc/{process.pid}/status") as status:
                return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 1000

    assert peak_megabytes(200_000) < peak_megabytes(50_000) + 10


def test_an_endless_line_is_refused(regard):
    with subprocess.Popen("yes word | tr -d '\\n'", shell=True, stdout=subprocess.PIPE) as endless:
        assert "line 1: longer than the limit" in regard.error(
            *TINY, stdin=endless.stdout, input=None
        )
