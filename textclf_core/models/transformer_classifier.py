"""A transformer as a classifier: trained from nothing, or fine-tuned from published weights."""

from collections.abc import Callable, Iterable, Iterator
from inspect import signature
from math import ceil
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from sklearn.preprocessing import StandardScaler
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from tqdm.auto import tqdm

from textclf_core.arrays import Array
from textclf_core.models.batching import Batch, training_batches
from textclf_core.models.checkpoint import Subwords, check_architecture, load_encoder, load_subwords
from textclf_core.models.hub import fetch
from textclf_core.models.labels import encode_labels
from textclf_core.models.layers import WordDropout
from textclf_core.models.logistic_regression import LogisticRegression
from textclf_core.models.model_file import Saveable, State
from textclf_core.models.neural import Callback, NeuralClassifier
from textclf_core.models.quick_products import QuickProducts, cores_for, in_parts
from textclf_core.models.training import Losses, Network
from textclf_core.models.transformer import Encoder, mean_state
from textclf_core.settings import check_counts
from textclf_core.text.tokenizer import tokenize
from textclf_core.text.validation import as_texts

NEW_RATE, PRETRAINED_RATE = 1e-3, 5e-5  # for weights that start at random, and for those that don't
TOKENS_IN_A_STEP = 2048  # bounds the memory of training
HEAD_TEXTS = 256  # enough for a head that fine-tuning will improve, if there are also 20 for each class
NEW_ONLY = ("layers", "heads", "embedding_size", "dropout", "word_dropout", "max_words")


class TransformerNetwork(Network):
    """Tokens → the encoder → the mean of its states → a score for each class."""

    warm_up = 0.1

    def __init__(self, encoder: Encoder, classes: int, word_dropout: float = 0.0) -> None:
        super().__init__()
        self.word_dropout, self.encoder = WordDropout(word_dropout), encoder
        self.output = nn.Linear(encoder.words.embedding_dim, classes)

    def forward(self, tokens: Tensor) -> Tensor:
        return self.output(self.features(tokens))  # (texts, classes)

    def features(self, tokens: Tensor) -> Tensor:
        """Return a vector for each text, of shape (texts, size)."""
        return mean_state(self.encoder(self.word_dropout(tokens)), tokens)

    def loss(self, tokens: Tensor, labels: Tensor) -> Losses:
        return {"loss": cross_entropy(self(tokens), labels)}


class FineTunedNetwork(TransformerNetwork):
    """The same network round a pretrained encoder, of which only the top layers train."""

    def __init__(self, encoder: Encoder, classes: int, trained_layers: int) -> None:
        super().__init__(encoder, classes)
        encoder.requires_grad_(False)  # backpropagation stops where the frozen layers begin
        encoder.blocks[len(encoder.blocks) - trained_layers :].requires_grad_(True)

    def optimiser(self, learning_rate: float) -> torch.optim.Optimizer:
        """Return AdamW, with a small rate for the pretrained weights and a larger one for the head."""
        pretrained = {"params": self.encoder.parameters(), "lr": learning_rate}
        new = {"params": self.output.parameters(), "lr": NEW_RATE}
        return torch.optim.AdamW([pretrained, new], fused=True)

    def solve_head(self, features: Array, y: Array) -> None:
        """Set the head to logistic regression on standardised features, with the scaling folded in."""
        scaler, classes = StandardScaler().fit(features), self.output.out_features
        solved = LogisticRegression(C=classes / 200).fit(scaler.transform(features), y)
        W = solved.coef_ / scaler.scale_
        b = solved.intercept_ - W @ scaler.mean_
        if classes == 2:  # one score z stands for the pair -z/2 and z/2
            W, b = np.concatenate([-W, W]) / 2, np.concatenate([-b, b]) / 2
        self.output.load_state_dict({"weight": torch.tensor(W), "bias": torch.tensor(b)})

    def features(self, tokens: Tensor) -> Tensor:
        with QuickProducts(rounded=self.training):  # the same sums, in bfloat16 where that is quicker
            return super().features(tokens)


class TransformerClassifier(NeuralClassifier, Saveable):
    """A transformer encoder, the mean of its states, and a linear layer. docs/transformers.md has more.

    Args:
        pretrained: The name or the folder of a BERT-shaped model to start from, such as
            "intfloat/e5-small-v2". With None, the encoder starts from random weights.
        trained_layers: How many of a pretrained model's layers to train, from the top. None is half of them.
            With 0, the head is logistic regression on the frozen features.
        layers: The number of blocks. This and the next five settings are for `pretrained=None`.
        heads: The number of attention heads in each block.
        embedding_size: The length of a token's vector. It must be a multiple of `heads`.
        dropout: The share of each step's results that are zeroed in training.
        word_dropout: The share of words that are hidden in training.
        max_words: The vocabulary keeps this many of the commonest tokens, or all with None.
        max_length: The model reads this many tokens from the start of a text. A pretrained model counts
            subwords and its two special tokens, and never reads more than its own limit.
        learning_rate: The encoder's rate. None is 0.001, or 0.00005 for a pretrained one. It rises over the
            first tenth of training, and falls to zero over the second half.
    """

    tokenizer = staticmethod(tokenize)
    lexicon_: Any

    def __init__(
        self,
        pretrained: str | Path | None = None,
        trained_layers: int | None = None,
        *,
        layers: int = 2,
        heads: int = 4,
        embedding_size: int = 64,
        dropout: float = 0.1,
        word_dropout: float = 0.1,
        max_words: int | None = 20_000,
        max_length: int = 256,
        epochs: float | None = None,
        steps: int | None = None,
        batch_size: int = 32,
        learning_rate: float | None = None,
        clip: float = 1.0,
        device: str = "auto",
        progress: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.pretrained, self.trained_layers = pretrained, trained_layers
        self.layers, self.heads, self.embedding_size = layers, heads, embedding_size
        self.dropout, self.word_dropout = dropout, word_dropout
        self.max_words, self.max_length = max_words, max_length
        self.epochs, self.steps, self.batch_size = epochs, steps, batch_size
        self.learning_rate, self.clip = learning_rate, clip  # type: ignore[assignment]
        self.device, self.progress, self.random_state = device, progress, random_state

    def fit(self, texts: Iterable[str], labels: Any, callback: Callback | None = None) -> Self:
        """Train on labelled texts.

        `callback(model)` runs after every step. It may call `predict`, or raise StopIteration to end the fit.
        """
        if self.pretrained is None:
            return super().fit(texts, labels, callback)
        texts = as_texts(texts)
        classes, y = encode_labels(labels, len(texts))
        numbers = self._learn_words(texts)
        self.classes_ = classes
        self._batch_size = min(self.batch_size, ceil(TOKENS_IN_A_STEP / max(map(len, numbers))))

        def batches(random: np.random.Generator) -> Iterator[Batch]:
            self._start_head(texts, y, random)  # before the first step, once the network is on its device
            for batch in training_batches(numbers, self._batch_size, random, y):
                self.network_.zero_grad()  # free the last gradients before the forward pass fills the memory
                yield batch

        with cores_for(len(texts)):
            return self._train(lambda: self._build(numbers, y), batches, len(texts), callback)

    def attention(self, text: str) -> tuple[list[str], Array]:
        """Return a text's tokens and their attention weights, of shape (layers, heads, queries, keys)."""
        tokens = self.encode([text])
        with torch.no_grad():
            maps = self.network_.eval().encoder.attention_maps(tokens)[0].cpu().numpy()
        words = self.lexicon_.decode(tokens[0].tolist())
        return words, maps[:, :, : len(words), : len(words)]

    def _settings(self) -> dict[str, Any]:
        usual = NEW_RATE if self.pretrained is None else PRETRAINED_RATE
        return super()._settings() | ({"learning_rate": usual} if self.learning_rate is None else {})

    def _new_lexicon(self) -> Any:
        """Check the settings that only this model has, before anything that was learnt is replaced."""
        if self.pretrained is None:
            check_counts(layers=self.layers, heads=self.heads)
            if self.embedding_size % self.heads:
                raise ValueError(f"embedding_size must be a multiple of heads, which is {self.heads}.")
            if self.trained_layers is not None:
                raise ValueError("trained_layers is for a pretrained model. Name one, or set layers.")
            return super()._new_lexicon()
        for name in NEW_ONLY:
            if getattr(self, name) != signature(TransformerClassifier).parameters[name].default:
                raise ValueError(f"{name} is for pretrained=None. Did you mean trained_layers?")
        layers = check_architecture(self.pretrained)["layers"]
        if self.trained_layers not in (None, *range(layers + 1)):
            raise ValueError(f"trained_layers must be from 0 to {layers}, not {self.trained_layers!r}.")
        check_counts(least=3, max_length=self.max_length)
        fetch(self.pretrained)
        return load_subwords(self.pretrained, self.max_length)

    def _build(self, texts: list[Array], y: Array) -> TransformerNetwork:
        if self.pretrained is None:
            sizes = {"size": self.embedding_size, "heads": self.heads, "layers": self.layers}
            self.shape_ = {"words": len(self.lexicon_), "positions": self.max_length} | sizes
            return self._with_head(Encoder(**self.shape_, dropout=self.dropout))
        self.shape_ = check_architecture(self.pretrained)
        return self._with_head(load_encoder(self.pretrained))

    def _with_head(self, encoder: Encoder) -> TransformerNetwork:
        if self.pretrained is None:
            return TransformerNetwork(encoder, len(self.classes_), self.word_dropout)
        top = ceil(len(encoder.blocks) / 2) if self.trained_layers is None else int(self.trained_layers)
        return FineTunedNetwork(encoder, len(self.classes_), top)

    def _plan_steps(self, examples: int) -> int:
        if self.pretrained is None:
            return super()._plan_steps(examples)
        if self.trained_layers == 0:
            return 0
        epochs = 1 if self.epochs is None else self.epochs
        return ceil(epochs * ceil(examples / self._batch_size)) if self.steps is None else self.steps

    def _start_head(self, texts: list[str], y: Array, random: np.random.Generator) -> None:
        """Solve for the head on frozen features. Before fine-tuning, a sample with every class will do."""
        rows = random.permutation(len(y))
        if self.steps_:
            _, one_of_each = np.unique(y, return_index=True)
            rows = np.union1d(rows[: max(HEAD_TEXTS, 20 * len(one_of_each))], one_of_each)
        features = self._apply(
            lambda network, tokens: network.train().features(tokens), [texts[i] for i in rows]
        )
        self.network_.solve_head(features, y[rows])

    def _apply(self, function: Callable[[Any, Tensor], Tensor], texts: Iterable[str]) -> Array:
        """Show progress and use any idle cores, since a pretrained model takes milliseconds for each text."""
        texts, hidden = as_texts(texts), None if self.progress else True
        cores = cores_for(0 if self.pretrained is None else len(texts))
        with cores, tqdm(desc="Reading", total=len(texts), leave=False, delay=1, disable=hidden) as bar:

            def counted(network: Any, tokens: Tensor) -> Tensor:
                result = in_parts(lambda part: function(network, part), tokens)
                bar.update(min(len(tokens), len(texts) - bar.n))
                return result

            return super()._apply(counted, texts)

    def _state(self) -> State:
        weights = {name: w.cpu().numpy() for name, w in self.network_.state_dict().items()}
        words = (
            self.lexicon_.vocabulary.tokens if self.pretrained is None else self.lexicon_.tokenizer.to_str()
        )
        return weights | {"shape": self.shape_, "words": words, "max_length": self.lexicon_.max_length}

    def _restore(self, state: State) -> None:
        if self.pretrained is None:
            self.lexicon_ = super()._new_lexicon()
            vocabulary = self.lexicon_.vocabulary
            vocabulary.tokens, vocabulary.index = state["words"], {t: i for i, t in enumerate(state["words"])}
            self.lexicon_.adopt(vocabulary, [])
        else:
            self.lexicon_ = Subwords(state["words"], state["max_length"])
        self.shape_, self.status_ = state["shape"], "finished"
        self.network_ = self._with_head(Encoder(**self.shape_)).eval()
        self.network_.load_state_dict(
            {name: torch.tensor(state[name]) for name in self.network_.state_dict()}
        )
