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
    --exclude "$corpus"/{mt,align,markup}/*.en "$corpus"/files/{json/*.en.json,po/*.po} \
    "$root"/tests/quality/{sentences.tsv,held_out.txt}
}

[ -f "$output/first/adapter_config.json" ] || train -m google-t5/t5-base -o "$output/first" \
  "$written"/{applications,chat,commands,exchanges,films,formulas,idioms,labels,letters}.tsv \
  "$written"/{messages,names,negations,recipes,replay,replies,senses,sounds,speech,technical}.tsv \
  "$written"/{guides,news,prose,reference}.tsv:300 \
  "$public"/everyday-{tatoeba.tsv,short.tsv:32000} \
  "$public"/interface-{mozilla.tsv,libreoffice.tsv:6000,django.tsv} \
  "$public"/{web-mozilla.tsv:600,docs-python.tsv:600}

# Short, fixed phrases are named more than once: the model must learn them by heart.
train -m "$output/first" -o "$output" --seed 1 --halfway \
  "$written"/{scenes,vocabulary,manuals,films,idioms,speech,exchanges,replay}.tsv \
  "$written"/{replies,replies,sounds,sounds,sounds,formulas,formulas,names,applications}.tsv \
  "$written"/{labels.tsv:1200,messages.tsv:400,commands.tsv:600,negations.tsv,senses.tsv:400} \
  "$written"/{chat.tsv:400,letters.tsv:400,recipes.tsv:200,technical.tsv:300} \
  "$public"/everyday-{tatoeba.tsv:5000,short.tsv:8000} \
  "$public"/interface-{mozilla.tsv:4500,libreoffice.tsv:1500}
