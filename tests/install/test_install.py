"""What `cmake --install` and `cpack` deliver, used from outside the checkout."""

import os
import re
import shutil
import subprocess

import pytest

DOOR = ["tiny", "The door is open."]


def run(*command, **options):
    result = subprocess.run(command, text=True, capture_output=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def prefix(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", binary.parent, "--prefix", folder)
    return folder


def test_the_program_translates(prefix):
    assert run(prefix / "bin/regard", "-m", *DOOR, cwd=prefix) == "La porte est ouverte.\n"


def test_the_example_builds_against_the_library(prefix, root, tmp_path):
    assert os.listdir(prefix / "include") == ["regard"]
    run("cmake", "-S", root / "examples/translate", "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    output = run(tmp_path / "translate", *DOOR, cwd=tmp_path)
    assert output.startswith("La porte est ouverte.\n") and "door -> porte" in output
    assert output.endswith("<p>Elle a acheté une voiture <b>rouge</b>.</p>\n")


def test_a_program_for_the_first_release_still_builds_and_runs(prefix, root, tmp_path):
    shutil.copy(root / "examples/translate/CMakeLists.txt", tmp_path)
    shutil.copy(root / "tests/install/first_interface.cpp", tmp_path / "main.cpp")
    run("cmake", "-S", tmp_path, "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path / "build")
    lines = run(tmp_path / "build/translate", cwd=tmp_path).splitlines()
    assert lines == ["La porte est ouverte. 1 0 1 1", "{0} 1", "She Elle 6", "refused"]


def test_the_headers_need_only_each_other_and_the_standard_library(prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/regard").iterdir())
    included = set(re.findall(r"^#include (.+)", headers, re.M))
    assert '"regard/document.h"' in included
    for name in included:
        assert re.fullmatch(r"<[a-z_]+>", name) or (prefix / "include" / name.strip('"')).exists()


def test_the_manual_page_renders_without_complaint(prefix):
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/regard.1"]
    page = subprocess.run(command, text=True, capture_output=True, check=True)
    assert page.stderr == ""
    for words in ["regard models pull MODEL", "--target-file", "REGARD_CACHE", "'*.json'"]:
        assert words in page.stdout


def test_the_service_starts_the_installed_program(prefix):
    unit = (prefix / "lib/systemd/system/regard.service").read_text()
    assert f"\nExecStart={prefix}/bin/regard serve\n" in unit


def bash_offers(share, line):
    script = """source "$0"; read -ra COMP_WORDS <<<"$1"; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _regard regard "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    return run("bash", "-c", script, share / "bash-completion/completions/regard", line, cwd=share)


def fish_offers(share, line):
    script = f"source fish/vendor_completions.d/regard.fish; complete -C '{line}' | cut -f1"
    return run("fish", "--no-config", "-c", script, cwd=share)


def zsh_offers(share, line):
    """zsh completes only at a terminal: this presses Tab, and has the line's last word printed."""
    script = r"""zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath=($PWD/zsh/*(/) $fpath); autoload compinit; compinit -Du'
        zpty -w shell 'regard() { print "<<$@[-1]>>"; exit }'
        zpty -w shell "$0"$'\t'; zpty -r shell output '*<<[^$]##>>*'
        print -- ${${output##*<<}%%>>*}"""
    return run("zsh", "-f", "-o", "extendedglob", "-c", script, line, cwd=share, timeout=60)


@pytest.mark.parametrize("offers", [bash_offers, fish_offers, zsh_offers])
def test_completions(prefix, offers):
    for line, word in [
        ("regard atte", "attention"),
        ("regard --glos", "--glossary"),
        ("regard --format mark", "markdown"),
        ("regard models pull t5-s", "t5-small"),
        ("regard -q attention --kind cr", "cross"),
        ("regard -i do", "doc"),
    ]:
        assert offers(prefix / "share", line).strip().rstrip("/") == word


def test_the_package_translates_and_names_what_it_needs(binary, tmp_path):
    run("cpack", "--config", binary.parent / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (package,) = tmp_path.glob("regard_*.deb")
    assert "libc6" in run("dpkg-deb", "--field", package, "Depends")
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    assert run(tmp_path / "root/usr/bin/regard", "-m", *DOOR, cwd="/") == "La porte est ouverte.\n"
    assert (
        "=/usr/bin/regard serve"
        in (tmp_path / "root/usr/lib/systemd/system/regard.service").read_text()
    )
    assert (tmp_path / "root/usr/share/man/man1/regard.1").exists()
