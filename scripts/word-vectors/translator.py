"""A multilingual model, which tells what a Chinese word means in English. It has no ONNX form to hand, so NumPy runs it."""

import re
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import erf, softmax

from teacher import Model, download

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
LAYERS = 12
HEADS = 12


class Translator(Model):
    def __init__(self, cache: Path):
        super().__init__(cache, (REPOSITORY, "tokenizer.json", REVISION), REVISION)
        self.weights = load_file(download(REPOSITORY, "model.safetensors", REVISION))

    def chinese_words(self) -> list[str]:
        """Its words of two characters, commonest first. The index matches Chinese by such pairs."""
        numbers = self.tokenizer.get_vocab()
        return [word for word in sorted(numbers, key=numbers.get) if re.fullmatch("[\u4e00-\u9fff]{2}", word)]

    def forward(self, ids: np.ndarray) -> np.ndarray:
        """BERT's encoder, for texts of one length."""
        texts, length = ids.shape
        words, places, kinds = (
            self.weights[f"embeddings.{name}_embeddings.weight"] for name in ("word", "position", "token_type")
        )
        state = self._norm((words[ids] + places[:length] + kinds[0]).reshape(ids.size, -1), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            query, key, value = (
                self._dense(state, f"{layer}.attention.self.{name}").reshape(texts, length, HEADS, -1).swapaxes(1, 2)
                for name in ("query", "key", "value")
            )
            attention = softmax(query @ key.swapaxes(2, 3) / query.shape[-1] ** 0.5, axis=-1)
            attended = (attention @ value).swapaxes(1, 2).reshape(state.shape)
            state = self._add(state, attended, f"{layer}.attention.output")
            wide = self._dense(state, f"{layer}.intermediate.dense")
            state = self._add(state, wide * (1 + erf(wide / 2**0.5)) / 2, f"{layer}.output")
        return state.reshape(texts, length, -1)

    def _add(self, state: np.ndarray, rows: np.ndarray, name: str) -> np.ndarray:
        return self._norm(state + self._dense(rows, f"{name}.dense"), name)

    def _dense(self, rows: np.ndarray, name: str) -> np.ndarray:
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, rows: np.ndarray, name: str) -> np.ndarray:
        standard = (rows - rows.mean(axis=1, keepdims=True)) / rows.std(axis=1, keepdims=True)
        return standard * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]
