#!/usr/bin/env bash
# The recipe of the default model's adapter; models/regard-en-fr/README.md describes CORPUS.
#   scripts/train/train_regard_en_fr.sh CORPUS -o FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
corpus=${1:?give the folder of the corpus}
export LC_ALL=C # the order of the files decides what is drawn

exec "$root/scripts/train/train_adapter.py" --model google-t5/t5-base "${@:2}" \
  "$root"/data/pairs/*.tsv \
  "$corpus/train/everyday-tatoeba.tsv" \
  "$corpus/train/everyday-short.tsv:10000" \
  "$corpus/train/interface-mozilla.tsv:4500" \
  "$corpus/train/interface-libreoffice.tsv:2500" \
  "$corpus/train/interface-django.tsv" \
  "$corpus/train/web-mozilla.tsv:400" \
  "$corpus/train/docs-python.tsv:400" \
  "$corpus/train/prose-tico19.tsv:200" \
  --exclude "$corpus"/{mt,align,markup}/*.en "$corpus"/files/json/*.en.json \
  "$root"/tests/quality/{sentences.tsv,held_out.txt}
