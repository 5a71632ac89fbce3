"""The pretrained model whose embeddings the table imitates."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TOKENIZER = ("sentence-transformers/all-MiniLM-L6-v2", "tokenizer.json", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
WEIGHTS = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", "751bff37182d3f1213fa05d7196b954e230abad9")
WIDTH = 384
TEXTS_PER_FILE = 5000
TOKENS_PER_BATCH = 512


def download(repository: str, file: str, revision: str) -> str:
    return hf_hub_download(repository, file, revision=revision)


class Model(ABC):
    def __init__(self, cache: Path, tokenizer: tuple[str, str, str], identity: object):
        self.cache = cache
        self.identity = identity
        self.tokenizer = Tokenizer.from_file(download(*tokenizer))
        self.tokenizer.no_padding()

    @abstractmethod
    def forward(self, ids: np.ndarray) -> np.ndarray:
        """A vector for each token of each text."""

    def embed(self, texts: list[str]) -> np.ndarray:
        """A row for each text. Rows are kept on disk, since they take most of the script's time."""
        parts = []
        for start in range(0, len(texts), TEXTS_PER_FILE):
            part = texts[start : start + TEXTS_PER_FILE]
            path = self.cache / f"{hashlib.sha256(repr((self.identity, part)).encode()).hexdigest()}.npy"
            if not path.exists():
                np.save(path, self._run(part))
                print(f"Embedded {start + len(part)} of {len(texts)}", flush=True)
            parts.append(np.load(path))
        return np.concatenate(parts)

    def _run(self, texts: list[str]) -> np.ndarray:
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch(texts)]
        # Texts of one length need no padding.
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        embeddings = np.zeros((len(texts), WIDTH), np.float32)
        for length, rows in by_length.items():
            size = TOKENS_PER_BATCH // length
            for start in range(0, len(rows), size):
                batch = rows[start : start + size]
                embeddings[batch] = self.forward(np.array([tokens[row] for row in batch])).mean(axis=1)
        return embeddings


class Teacher(Model):
    def __init__(self, cache: Path):
        super().__init__(cache, TOKENIZER, WEIGHTS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(download(*WEIGHTS), options)

    def whole_words(self) -> list[str]:
        """The words that are one token each, commonest first."""
        numbers = self.tokenizer.get_vocab()
        return [word for word in sorted(numbers, key=numbers.get) if re.fullmatch("[a-z]+", word)]

    def forward(self, ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self.session.run(None, inputs)[0]
