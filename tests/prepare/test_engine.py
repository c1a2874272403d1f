"""The packed cache, kernel sets, threads and language pairs, as a user meets them."""

import json
import os
import random
import resource
import time
from pathlib import Path

import pytest

DOOR = "The door is open."
PORTE = "La porte est ouverte.\n"


@pytest.mark.parametrize("damage", ["cut", "empty", "header", "directory", "longer"])
def test_a_damaged_packed_model_is_rebuilt(regard, tmp_path, damage):
    env = {"REGARD_CACHE": tmp_path / "cache"}
    assert regard("-m", "tiny", DOOR, env=env) == PORTE
    (packed,) = tmp_path.glob("cache/**/int8-*.pack")
    sound = packed.read_bytes()
    packed.write_bytes(
        {
            "cut": sound[: len(sound) // 2],
            "empty": b"",
            "header": b"x" + sound[1:],
            "directory": sound[:100] + b"\xff" * 8 + sound[108:],
            "longer": sound + b"x",
        }[damage]
    )
    assert regard("-m", "tiny", DOOR, "--threads", 1, env=env) == PORTE
    assert packed.read_bytes() == sound


def test_damage_anywhere_in_a_packed_model_is_found(regard, tmp_path):
    env = {"REGARD_CACHE": tmp_path / "cache"}
    regard("-m", "tiny", DOOR, env=env)
    (packed,) = tmp_path.glob("cache/**/int8-*.pack")
    sound = packed.read_bytes()
    chance = random.Random(2)
    for at in chance.sample(range(16384, len(sound) - 4096), 12):
        packed.write_bytes(sound[:at] + chance.randbytes(4096) + sound[at + 4096 :])
        result = regard.run("-m", "tiny", DOOR, env=env)
        assert result.stdout == PORTE and "is damaged" in result.stderr
        assert packed.read_bytes() == sound


def test_each_kernel_set_has_its_own_packed_model(regard, tmp_path):
    for isa in [None, "portable"]:
        regard("-m", "tiny", DOOR, env={"REGARD_CACHE": tmp_path, "REGARD_ISA": isa})
    assert len(list(tmp_path.glob("**/*.pack"))) == 2


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="a sanitizer reserves terabytes")
def test_many_threads_under_a_memory_cap_do_not_abort(regard):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    result = regard.run("-m", "tiny", "--threads=1024", DOOR, preexec_fn=cap, status=None)
    assert result.stdout == PORTE or result.returncode == 1 and "regard: " in result.stderr


def test_a_packed_model_is_reused_until_its_source_changes(regard, tmp_path, root):
    env = {"REGARD_CACHE": tmp_path / "cache"}
    weights = json.loads((root / "models" / "tiny.json").read_text())
    (tmp_path / "model.json").write_text(json.dumps(weights))
    assert regard("-m", "model.json", DOOR, env=env) == PORTE
    (packed,) = tmp_path.glob("cache/**/int8-*.pack")
    first = packed.stat().st_ino
    assert regard("-m", "model.json", DOOR, env=env) == PORTE
    assert packed.stat().st_ino == first

    weights["config"]["max_length"] = 3
    (tmp_path / "model.json").write_text(json.dumps(weights))
    assert regard("-m", "model.json", "--raw", DOOR, env=env) == "La porte\n"


def test_every_kernel_set_translates(regard):
    message = regard.error(DOOR, env={"REGARD_ISA": "abacus"}, status=2)
    sets = message.strip().rpartition(": ")[2].split(", ")
    assert "portable" in sets
    for name in sets:
        assert regard(DOOR, env={"REGARD_ISA": name}) == PORTE


@pytest.mark.parametrize("beam", [1, 4])
def test_a_line_depends_on_neither_batch_nor_position_nor_threads(regard, root, beam):
    sample = (root / "data" / "sample.en").read_text().splitlines()
    lines = [f"On day {day}, {line}\n" for day in range(5) for line in sample]
    options = ["--raw", "--jsonl", "--beam", beam]
    together = regard(*options, "--threads", 2, input="".join(lines)).splitlines()
    backwards = regard(*options, "--threads", 1, input="".join(reversed(lines))).splitlines()
    assert together == backwards[::-1]
    assert regard(*options, "--threads", 3, input=lines[7]).splitlines() == [together[7]]


def test_threads_sleep_while_there_is_no_input(regard):
    def thread_states(pid):
        threads = list(Path(f"/proc/{pid}/task").iterdir())
        return [(thread / "stat").read_text().rpartition(")")[2].split()[0] for thread in threads]

    with regard.start("--threads", 3) as process:
        os.write(process.stdin.fileno(), f"{DOOR}\n".encode())
        assert process.stdout.readline().decode() == PORTE
        for _ in range(500):
            if set(states := thread_states(process.pid)) == {"S"}:
                break
            time.sleep(0.01)
        assert len(states) >= 3 and set(states) == {"S"}


def test_other_target_languages(regard):
    assert regard("--to", "de", DOOR) == "Die Tür ist offen.\n"
    assert regard("--from", "EN", "--to", "ron", "The house is big.").startswith("Casa este")


def test_a_missing_pair_lists_the_pairs_and_names_a_model(regard):
    message = regard.error("--to", "es", DOOR, status=2)
    assert "en to fr, en to de, en to ro" in message and "-m opus-mt-en-es" in message
    assert "-m opus-mt-de-en" in regard.error("--from", "de", "--to", "en", DOOR, status=2)
