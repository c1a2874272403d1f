"""What a build says on a system that is too old."""

import os
import subprocess


def test_cmake_names_a_library_that_is_too_old(root, tmp_path):
    (tmp_path / "sentencepiece.pc").write_text("Name: s\nDescription: s\nVersion: 0.1.96\n")
    result = subprocess.run(
        ["cmake", "-S", root, "-B", tmp_path / "build"],
        env=os.environ | {"PKG_CONFIG_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    said = " ".join(result.stderr.split())
    assert result.returncode != 0
    assert "needs sentencepiece 0.1.97 or later, and found 0.1.96" in said
