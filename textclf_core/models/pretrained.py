"""Frozen features from a pretrained transformer."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator, TransformerMixin
from torch.nn.functional import normalize
from tqdm.auto import tqdm

from textclf_core.arrays import Array
from textclf_core.models.batching import prediction_batches
from textclf_core.models.checkpoint import load_encoder, load_subwords
from textclf_core.models.hub import E5, MINILM, MULTILINGUAL
from textclf_core.models.network_settings import choose_device
from textclf_core.models.quick_products import QuickProducts, cores_for, in_parts
from textclf_core.models.transformer import mean_state
from textclf_core.text.validation import TakesTexts, as_texts

# As each publisher sets it: how many subwords the model reads, and whether its vectors get length 1.
RECIPES = {E5: (512, True), MINILM: (256, True), MULTILINGUAL: (128, False)}


class SentenceEncoder(torch.nn.Module):
    """One of the course's own pretrained models, which gives a vector for each text."""

    def __init__(self, name: str) -> None:
        super().__init__()
        max_length, self.unit_length = RECIPES[name]
        self.encoder, self.subwords = load_encoder(name), load_subwords(name, max_length)

    @torch.no_grad()
    def encode(self, texts: list[str], show_progress_bar: bool) -> Array:
        """Return each text's mean state, as sentence-transformers' method of this name does."""
        device = choose_device("auto")
        vectors = torch.empty(len(texts), self.to(device).encoder.words.embedding_dim)
        bar = tqdm(desc="Reading", total=len(texts), leave=False, disable=not show_progress_bar)
        with bar, QuickProducts():
            for rows, tokens in prediction_batches(self.subwords.encode(texts)):
                means = in_parts(lambda part: mean_state(self.encoder(part), part), tokens.to(device))
                vectors[rows] = means.cpu()
                bar.update(len(rows))
        return (normalize(vectors) if self.unit_length else vectors).numpy()


@cache
def load_sentence_encoder(name: str) -> Any:
    """Return a model from `RECIPES` in the course's own encoder, or else sentence-transformers' own."""
    if name in RECIPES:
        return SentenceEncoder(name)
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise ImportError(
            f'{name} needs an optional extra. In the course\'s folder, run: pip install ".[pretrained]"'
        ) from error
    try:
        return SentenceTransformer(name)
    except OSError as error:
        raise OSError(
            f"Could not load {name}. Its first use needs a connection to huggingface.co. "
            "Without one, give the path of a folder that holds the model."
        ) from error


class PretrainedFeatures(TakesTexts, TransformerMixin, BaseEstimator):
    """Turns texts into a dense (texts, features) matrix, with a network that `fit` leaves as it is.

    Args:
        name: A sentence-transformers model, or its folder. The default is a 90 MB download, is meant for
            English, gives 384 features, and reads only the first 256 subwords of a text. The models in
            `RECIPES` need nothing more. Any other needs the `pretrained` extra.
        progress: Whether to show a progress bar for many texts.
    """

    def __init__(self, name: str = MINILM, progress: bool = True) -> None:
        self.name = name
        self.progress = progress

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        """Load the network. It learns nothing from the texts."""
        self.encoder_ = load_sentence_encoder(self.name)
        return self

    def transform(self, texts: Iterable[str]) -> Array:
        """Return a row for each text."""
        texts = as_texts(texts)
        show = self.progress and len(texts) > 200
        with cores_for(len(texts)):
            vectors = load_sentence_encoder(self.name).encode(texts or [""], show_progress_bar=show)
        return np.asarray(vectors[: len(texts)], dtype=float)
