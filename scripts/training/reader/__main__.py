"""Fits the reader. docs/understanding.md has the command and the credits."""

import argparse
import pickle
import random
from functools import cache
from pathlib import Path

from huggingface_hub import snapshot_download

from hey_reachy.pipeline.models.encoder import ENCODER_NAME
from hey_reachy.words.locale import locale_file
from hey_reachy.words.reader import Tokenizer
from hey_reachy.words.sentence_encoder import SentenceEncoder
from scripts.training.reader.encoding import Encoding
from scripts.training.reader.endings import fit_endings
from scripts.training.reader.export import export
from scripts.training.reader.mixing import mixed
from scripts.training.reader.network import train
from tests.support.product import test_models

STAGES = ("prepare", "train", "export", "endings")


def prepare(data, folder):
    """Writes the labels, the examples for reading, and the pairs of a clause and a tool."""
    files = ["model.safetensors", "vocab.txt"]
    repository = f"sentence-transformers/{ENCODER_NAME}"
    snapshot_download(repository, allow_patterns=files, local_dir=folder)
    random.seed(0)
    examples, pairs = mixed(data, cache(SentenceEncoder(test_models() / ENCODER_NAME).vector))
    vocabulary = (folder / "vocab.txt").read_text(encoding="utf-8").splitlines()
    encoding = Encoding(Tokenizer(vocabulary), examples)
    kinds = [
        list(filter(None, map(encoding.of_example, examples))),
        list(filter(None, (encoding.of_pair(*each) for each in pairs))),
    ]
    for rows in kinds:
        print(f"{len(rows)} examples, with {sum(len(row['ids']) for row in rows)} tokens")
    (folder / "examples.pickle").write_bytes(pickle.dumps([encoding.labels, *kinds]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with corpora/ and text/")
    parser.add_argument("folder", type=Path, help="for the work, and its checkpoints")
    parser.add_argument("--only", choices=STAGES)
    chosen = parser.parse_args()
    stages, folder = [chosen.only] if chosen.only else STAGES, chosen.folder
    if "prepare" in stages:
        prepare(chosen.data, folder)
    if "train" in stages:
        train(folder)
    if "export" in stages:
        labels = pickle.loads((folder / "examples.pickle").read_bytes())[0]
        export(folder, labels, Path(str(locale_file("reader.onnx"))))
    if "endings" in stages:
        fit_endings(chosen.data)


if __name__ == "__main__":
    main()
