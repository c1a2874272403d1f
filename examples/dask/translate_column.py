#!/usr/bin/env python3
"""Translate one column of a Parquet table on a Dask cluster, with one translator in each worker."""

import argparse

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client, Worker, WorkerPlugin, get_worker

import regard


class LoadTranslator(WorkerPlugin):
    """Runs on every worker, including those that join later."""

    name = "regard"

    def __init__(self, model: str | None) -> None:
        self.model = model

    def setup(self, worker: Worker) -> None:
        self.translator = regard.Translator(self.model, threads=worker.state.nthreads)


def translate(column: pd.Series) -> pd.Series:
    texts = column.dropna()
    results = iter(get_worker().plugins["regard"].translator.translate(texts))
    french = [next(results).text if present else None for present in column.notna()]
    return pd.Series(french, index=column.index, dtype="string")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", help="a Parquet file, or a folder of them")
    parser.add_argument("column")
    parser.add_argument("output", help="a folder; the table gets the column COLUMN_fr")
    parser.add_argument("--scheduler", help="its address (default: a cluster on this machine)")
    parser.add_argument("--model")
    options = parser.parse_args()

    with Client(options.scheduler) as client:
        client.register_plugin(LoadTranslator(options.model))
        table = dd.read_parquet(options.input, split_row_groups=True)
        french = table[options.column].map_partitions(translate, meta=(None, "string"))
        table.assign(**{f"{options.column}_fr": french}).to_parquet(options.output)


if __name__ == "__main__":
    main()
