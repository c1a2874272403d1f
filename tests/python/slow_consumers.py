"""The installed package in the hands of BertViz and Dask. scripts/slow_checks.sh runs this."""

import re
import subprocess
import sys
from pathlib import Path

import bertviz
import pandas as pd
import pytest
import torch

import regard

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("view", [bertviz.head_view, bertviz.model_view])
def test_bertviz_takes_the_arrays_as_it_takes_tensors(view):
    (attention,) = regard.Translator("t5-small").attention("She bought a red car.")
    arguments = attention.for_bertviz
    tensors = {
        name: [torch.tensor(layer) for layer in value] if "attention" in name else value
        for name, value in arguments.items()
    }
    ours, theirs = (view(**given, html_action="return").data for given in (arguments, tensors))
    pages = {re.sub(r"bertviz-\w+", "", page) for page in (ours, theirs)}  # less a random id
    assert len(pages) == 1 and '"attn": [[[[0.' in ours


def test_the_dask_job(tmp_path):
    texts = [None if n % 7 == 0 else f"I have {n} cats." for n in range(300)]
    pd.DataFrame({"text": texts}).to_parquet(tmp_path / "in.parquet", row_group_size=50)
    job = [ROOT / "examples/dask/translate_column.py", "in.parquet", "text", "out"]
    subprocess.run([sys.executable, *job, "--model=t5-small"], cwd=tmp_path, check=True)
    table = pd.read_parquet(tmp_path / "out")
    assert len(table) == 300 and table.text_fr.isna().equals(table.text.isna())
    expected = regard.Translator("t5-small").translate(table.text.dropna())
    assert list(table.text_fr.dropna()) == [one.text for one in expected]
