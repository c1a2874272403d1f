#!/usr/bin/env bash
# The recipe of the default model's adapter; models/regard-en-fr/README.md describes it.
#   scripts/train/train_regard_en_fr.sh CORPUS FOLDER
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
corpus=${1:?give the folder of the corpus}
output=${2:?give the folder to write}
written=$root/data/pairs
public=$corpus/train

train() {
  "$root/scripts/train/train_adapter.py" "$@" --threads 2 \
    --exclude "$corpus"/{mt,align,markup}/*.en "$corpus"/files/json/*.en.json \
    "$root"/tests/quality/{sentences.tsv,held_out.txt}
}

[ -f "$output/first/adapter_config.json" ] || train -m google-t5/t5-base -o "$output/first" \
  "$written"/{chat,guides,labels,letters,messages,negations,news}.tsv \
  "$written"/{prose,recipes,reference,senses,speech,technical}.tsv \
  "$public"/everyday-{tatoeba.tsv,short.tsv:10000} \
  "$public"/interface-{mozilla.tsv:4500,libreoffice.tsv:2500,django.tsv} \
  "$public"/{web-mozilla.tsv:400,docs-python.tsv:400,prose-tico19.tsv:200}

train -m "$output/first" -o "$output" --seed 1 \
  "$written"/{commands.tsv,exchanges.tsv,labels.tsv:500,messages.tsv:300,negations.tsv:300} \
  "$written"/{chat.tsv:250,letters.tsv:150,speech.tsv:500,news.tsv:200,reference.tsv:200,guides.tsv:200} \
  "$public"/{everyday-short.tsv:3500,everyday-tatoeba.tsv:700,interface-mozilla.tsv:1200}
