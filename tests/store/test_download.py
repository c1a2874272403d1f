"""Getting models from the hub, and keeping them, against a hub that the tests start."""

import json
import math
import os
import shutil
import socket
import subprocess
import time

import pytest
from local_hub import COMMIT, Fault
from model_fixtures import disk_full_at, files_under

REPOSITORY = "someone/small"
SNAPSHOT = f"models--someone--small/snapshots/{COMMIT}"
WEIGHTS = "pytorch_model.bin"


@pytest.fixture
def published(hub, marian):
    return hub.publish(REPOSITORY, marian("odd-width"))


@pytest.fixture
def pull(regard, hub, published):
    """Pulls the model, checks that every file arrived whole, and returns what was said."""

    def run(**env):
        said = regard.run("models", "pull", REPOSITORY, env=hub.env | env).stderr
        files = files_under(hub.cache / "downloads" / SNAPSHOT)
        assert {path.name: content for path, content in files.items()} == published
        return said

    return run


@pytest.fixture
def failure(regard, hub, published):
    """The error of a pull that must fail, and leave no weights behind."""

    def run(name=REPOSITORY, env=None, **options):
        message = regard.error("models", "pull", name, env=hub.env | (env or {}), **options)
        assert not list(hub.cache.rglob(WEIGHTS))
        return message

    return run


def ranges_asked(hub):
    return [request.range for request in hub.requests if request.server == "cdn"]


def put_in_hugging_face_cache(hub, files):
    snapshot = hub.hugging_face / "hub" / SNAPSHOT
    repository = snapshot.parents[1]
    for folder in [snapshot, repository / "blobs", repository / "refs"]:
        folder.mkdir(parents=True)
    (repository / "refs" / "main").write_text(COMMIT)
    for number, (name, content) in enumerate(files.items()):
        (repository / "blobs" / str(number)).write_bytes(content)
        (snapshot / name).symlink_to(f"../../blobs/{number}")


@pytest.mark.parametrize("is_mirror", [False, True])
def test_download_is_announced_and_happens_once(hub, published, pull, is_mirror):
    hub.is_mirror = is_mirror
    kilobytes = math.ceil(sum(map(len, published.values())) / 1000)
    assert f"Downloading {REPOSITORY} ({kilobytes} kB)" in pull()
    assert {request.revision for request in hub.requests[2:]} == {COMMIT}
    hub.requests.clear()
    assert "Downloading" not in pull()
    assert hub.requests == []


def test_catalogue_model_is_held_to_its_pinned_revision_and_checksum(regard, hub, root):
    models = json.loads((root / "models/catalogue.json").read_text())["models"]
    entry = next(model for model in models if model["name"] == "t5-base")
    hub.repositories[entry["repository"]] = {"config.json": b" " * entry["files"][0]["size"]}
    said = regard.run("Hello", env=hub.env | {"REGARD_MODEL": None}, status=1).stderr
    assert "t5-base (892 MB)" in said and "t5-small is smaller (243 MB)" in said
    assert "config.json" in said and "does not match its checksum" in said
    assert {request.revision for request in hub.requests} == {entry["revision"]}
    assert files_under(hub.cache / "downloads") == {}


def test_safetensors_is_preferred_and_nothing_needless_is_fetched(regard, hub, marian):
    files = hub.publish("Helsinki-NLP/opus-mt-en-xx", marian("sharded"))
    needed = set(files)
    files |= {WEIGHTS: b"old", "tf_model.h5": b"other"}
    regard("models", "pull", "opus-mt-en-xx", env=hub.env)
    assert {request.file for request in hub.requests if request.method == "GET"} == needed


def test_dropped_connections_resume_for_as_long_as_they_bring_something(hub, pull):
    hub.faults = [Fault(cut_after=1000)] * 8
    pull()
    assert ranges_asked(hub) == [None] + [f"bytes={n}000-" for n in range(1, 9)]


def test_server_that_cannot_resume_starts_again(hub, pull):
    hub.faults = [Fault(cut_after=1000), Fault(ignore_range=True)]
    pull()
    assert ranges_asked(hub) == [None, "bytes=1000-"]


def test_silent_connection_is_given_up(hub, pull):
    hub.faults = [Fault(cut_after=0, hang=True)]
    assert "trying again in 1 s" in pull(HF_HUB_DOWNLOAD_TIMEOUT=1)


def test_passing_errors_are_retried_five_times(hub, pull, failure):
    hub.faults = [Fault(status) for status in [408, 429, 500, 502, 503, 504]]
    assert "HTTP 504" in failure()
    hub.faults = [Fault(504)] * 5
    assert pull().count("trying again in 0 s") == 5


@pytest.mark.parametrize(
    "fault, cause",
    [
        (Fault(corrupt=True), "does not match its checksum"),
        (Fault(surplus=b"more"), "sent more of"),
        (Fault(403), "HTTP 403"),
        (Fault(429, retry_after=86400), "run again later"),
    ],
)
def test_bad_download_is_refused_at_once_and_the_next_works(hub, pull, failure, fault, cause):
    hub.faults = [fault]
    assert cause in failure()
    assert len(ranges_asked(hub)) == 1
    pull()


@pytest.mark.parametrize("damage", [b"", b"left by a power cut"])
def test_killed_download_goes_on_from_where_it_was(regard, hub, pull, damage):
    hub.faults = [Fault(cut_after=100_000, hang=True)]
    part = hub.cache / "downloads" / SNAPSHOT / f"{WEIGHTS}.part"
    with regard.start("models", "pull", REPOSITORY, env=hub.env) as process:
        while process.poll() is None and not (part.exists() and part.stat().st_size == 100_000):
            time.sleep(0.002)
        process.kill()
    with part.open("r+b") as file:
        file.write(damage)
    pull()
    assert ranges_asked(hub) == [None, "bytes=100000-"] + [None] * bool(damage)


def test_eight_first_runs_at_once_download_once(regard, hub, published):
    runs = [regard.start("-m", REPOSITORY, "--raw", "Hello", env=hub.env) for _ in range(8)]
    outputs = {run.communicate()[0] for run in runs}
    assert [run.returncode for run in runs] == [0] * 8
    assert len(outputs) == 1 and outputs.pop().strip()
    assert ranges_asked(hub) == [None]


def test_full_disk_leaves_no_half_file(hub, pull, failure):
    assert "cannot write" in failure(preexec_fn=disk_full_at(100_000))
    assert not list(hub.cache.rglob("*.part"))
    pull()


def test_model_too_large_for_the_disk_is_not_begun(hub, failure):
    hub.overrides = {"X-Linked-Size": 10**17}
    assert "free some space" in failure()
    assert ranges_asked(hub) == []


def test_cache_that_cannot_be_written_names_the_way_out(tmp_path, failure):
    (tmp_path / "file").touch()  # file modes would not stop root
    assert "REGARD_CACHE" in failure(env={"REGARD_CACHE": tmp_path / "file" / "cache"})


def test_no_network(hub, failure):
    assert "HF_HUB_OFFLINE" in failure(env={"HF_HUB_OFFLINE": "True"})
    assert hub.requests == []
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        assert "check the network" in failure(env={"HF_ENDPOINT": endpoint})


@pytest.mark.parametrize("in_file", [False, True])
def test_token_goes_to_the_hub_alone(hub, pull, failure, in_file):
    hub.authorization = "Bearer made-up"
    assert "HF_TOKEN" in failure()
    hub.requests.clear()
    hub.hugging_face.mkdir()
    (hub.hugging_face / "token").write_text("made-up\r\n" if in_file else "overruled")
    pull(HF_TOKEN=None if in_file else "made-up")
    sent = {(request.server, request.authorization) for request in hub.requests}
    assert sent == {("hub", "Bearer made-up"), ("cdn", None)}


def test_expired_token_does_not_block_a_public_model(pull):
    pull(HF_TOKEN="expired")


def test_refusals_are_explained(hub, failure):
    assert "no such model" in failure("someone/else")
    hub.refusal = 403, {"X-Error-Code": "GatedRepo"}
    assert "accept its terms" in failure()
    hub.refusal = 404, {}
    assert "has no config.json" in failure()
    hub.refusal = 302, {"Location": f"/{REPOSITORY}/resolve/main/config.json"}
    assert "redirects without end" in failure()


def test_unusable_repository_is_refused_before_its_weights(hub, published, failure):
    del published["target.spm"]
    assert "has no target.spm" in failure()
    published["config.json"] = b'{"model_type": "bert"}'
    assert 'unknown architecture (model_type "bert")' in failure()
    assert ranges_asked(hub) == []


def test_names_from_the_server_never_become_paths(hub, published, failure):
    index = {"weight_map": {"w": "../outside.safetensors"}}
    published["model.safetensors.index.json"] = json.dumps(index).encode()
    assert "not a file beside it" in failure()
    hub.is_mirror, hub.overrides = True, {"X-Repo-Commit": "../" * 13 + "x"}
    assert "no valid commit" in failure()
    assert not (hub.cache / "downloads").exists()


def test_hugging_face_cache_is_used_and_never_changed(regard, hub, published):
    put_in_hugging_face_cache(hub, published)
    before = files_under(hub.hugging_face)
    assert regard("-m", REPOSITORY, "--raw", "Hello", env=hub.env).strip()
    assert REPOSITORY in regard("models", "list", env=hub.env)
    regard("models", "remove", REPOSITORY, env=hub.env)
    assert hub.requests == []
    assert files_under(hub.hugging_face) == before
    assert files_under(hub.cache / "derived") == {}


def test_only_what_the_hugging_face_cache_lacks_is_fetched(regard, hub, published, pull):
    put_in_hugging_face_cache(hub, {WEIGHTS: published[WEIGHTS]})
    before = files_under(hub.hugging_face)
    pull()
    regard("models", "remove", REPOSITORY, env=hub.env)
    assert ranges_asked(hub) == []
    assert files_under(hub.hugging_face) == before
    pull()
    shutil.rmtree(hub.hugging_face)
    pull()
    assert ranges_asked(hub) == [None]


def test_remove_frees_the_download_and_the_packed_weights(regard, hub, published):
    regard("-m", REPOSITORY, "--raw", "Hello", env=hub.env)
    assert REPOSITORY in regard("models", "list", env=hub.env)
    regard("models", "remove", REPOSITORY, env=hub.env)
    assert REPOSITORY not in regard("models", "list", env=hub.env)
    assert not any(files_under(hub.cache).values())


def test_list_names_each_model_once(regard, hub):
    folder = hub.cache / "downloads" / "models--google-t5--t5-small"
    folder.mkdir(parents=True)
    (folder / "model.safetensors.part").write_text("begun")
    rows = [row for row in regard("models", "list", env=hub.env).splitlines() if "t5-small" in row]
    assert [row.split()[0] for row in rows] == ["t5-small", "flan-t5-small"]
    assert "partly downloaded" in rows[0] and "not downloaded" in rows[1]


def test_rate_limit_is_waited_out(hub, pull):
    hub.faults = [Fault(status=429, retry_after=None, rate_limit='"resolvers";r=0;t=2')]
    assert "HTTP 429; trying again in 2 s" in pull()


def test_older_names_of_the_variables_are_honoured(regard, hub, published, failure):
    assert "TRANSFORMERS_OFFLINE is set" in failure(env={"TRANSFORMERS_OFFLINE": "1"})
    put_in_hugging_face_cache(hub, published)
    moved = {"HF_HOME": hub.cache / "none", "HUGGINGFACE_HUB_CACHE": hub.hugging_face / "hub"}
    regard("models", "pull", REPOSITORY, env=hub.env | moved)
    assert hub.requests == []


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="a sanitizer must be loaded first")
def test_a_file_system_without_locks_serves_several_processes(regard, hub, pull, tmp_path):
    source = '#include <cerrno>\nextern "C" int flock(int, int) { errno = ENOLCK; return -1; }'
    library = tmp_path / "no_locks.so"
    command = ["c++", "-xc++", "-shared", "-fPIC", "-o", library, "-"]
    subprocess.run(command, input=source, text=True, check=True)
    env = hub.env | {"LD_PRELOAD": library}
    for process in [regard.start("models", "pull", REPOSITORY, env=env) for _ in range(4)]:
        said = process.communicate()[1]
        assert process.returncode == 0, said
    assert "Downloading" not in pull()
