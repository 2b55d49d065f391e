"""A published causal language model, asked how probable some endings are after each of many prompts.

`transformers` runs the network. This file saves it work in four ways, none of which changes an answer: the
prompts' shared start is read once; all the endings are read in the same pass as their prompt; a batch holds
prompts of one length, and so no padding; and the vocabulary is scored only where an ending needs it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from tqdm.auto import tqdm

from textclf_core.arrays import Array
from textclf_core.models.hub import SMOLLM, fetch
from textclf_core.models.network_settings import choose_device
from textclf_core.models.quick_products import cores_for, has_bfloat16, pack_linear_layers

FAMILIES = ("llama", "gpt2", "gpt_neox", "qwen2", "qwen3")  # those that the tests hold equal to a plain pass
BATCH_TOKENS, CACHED_TOKENS = 512, 2048  # the most new tokens in a batch, and the most with the shared ones
Tokens = tuple[int, ...]
Cache = dict[str, Any]  # keys and values, under the name that this version of transformers uses


class CausalModel:
    """A tokenizer, and a network that gives P(next token | tokens so far).

    `load_causal_model` makes one.
    """

    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        self.network, self.tokenizer = network.eval().requires_grad_(False), tokenizer
        self.output = network.get_output_embeddings().weight.float()  # bfloat16 would round logits to 1/8
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a text that spells out <|endoftext|> stays text

    def encode(self, text: str) -> Tokens:
        """Return a text's token numbers."""
        return tuple(self.tokenizer.encode(text).ids)

    def pieces(self, tokens: Iterable[int]) -> list[str]:
        """Return each token as text, with the space that it may begin with."""
        return [self.tokenizer.decode([token], skip_special_tokens=False) for token in tokens]

    def cut(self, text: str, length: int) -> str:
        """Return as much of a text's start as makes `length` tokens."""
        text = text[: 50 * length]  # so that a huge text costs no more than a long one
        offsets = self.tokenizer.encode(text, add_special_tokens=False).offsets
        return text if len(offsets) <= length else text[: offsets[length][0]]

    def ending_tokens(self, prompt: str, ending: str) -> Tokens:
        """Return the tokens that an ending adds to a prompt."""
        before, after = self.encode(prompt), self.encode(prompt + ending)
        if after[: len(before)] != before or after == before:
            raise ValueError(
                f"{ending!r} adds no token of its own after {prompt[-20:]!r}. "
                "End the prompt with a word or a colon, and begin what follows with a space."
            )
        return after[len(before) :]

    def log_probabilities(
        self, prompts: Iterable[str], endings: Sequence[Tokens], shared: str = "", progress: bool = False
    ) -> Array:
        """Return log P(ending | prompt), of shape (prompts, endings). All prompts begin with `shared`."""
        split = max(len(self.encode(shared)) - 1, 0)  # its last token may join with what follows
        distinct: dict[str, int] = {}
        rows = [distinct.setdefault(prompt, len(distinct)) for prompt in prompts]
        groups: dict[Tokens, dict[int, dict[int, Tokens]]] = defaultdict(lambda: defaultdict(dict))
        for row, tokens in enumerate(map(self.encode, distinct)):
            self._check_length(len(tokens), max(map(len, endings)))
            groups[tokens[:split]][len(tokens)][row] = tokens[split:]  # by start, and then by length
        result, tree = np.empty((len(distinct), len(endings))), Tree(endings)
        hidden = None if progress else True  # None hides the bar only where output goes to a file
        with (
            cores_for(len(result)),
            tqdm(desc="Prompting", total=len(result), leave=False, delay=1, disable=hidden) as bar,
        ):
            for start, by_length in groups.items():
                cache = self._read(start, {})[1] if start else {}
                for places, batch in _batches(by_length.values(), len(start), len(tree.tokens)):
                    result[places] = self._score(cache, len(start), batch, tree)
                    bar.update(len(batch))
        return result[rows]

    def _read(self, tokens: Tokens, cache: Cache) -> tuple[Tensor, Cache]:
        """Read on from a cache. Return the last token's state, and the cache with these tokens added."""
        output = dict(self.network.base_model(self._tensor([tokens]), use_cache=True, **cache))
        return output.pop("last_hidden_state")[0, -1].float(), output

    def _score(self, cache: Cache, cached: int, prompts: list[Tokens], tree: "Tree") -> Array:
        """Score every ending after prompts of one length, which follow the `cached` tokens."""
        n, cache = len(prompts[0]), deepcopy(cache)  # reading adds to a cache
        for keys_and_values in cache.values():
            keys_and_values.batch_repeat_interleave(len(prompts))
        sees = np.tri(n + len(tree.tokens), cached + n + len(tree.tokens), cached, dtype=bool)
        sees[n:, cached + n :] = tree.sees
        states = self.network.base_model(
            self._tensor([prompt + tree.tokens for prompt in prompts]),
            attention_mask=self._tensor(sees).expand(len(prompts), 1, -1, -1),
            position_ids=self._tensor(sees.sum(axis=1) - 1).expand(len(prompts), -1),
            use_cache=bool(cache),
            **cache,
        ).last_hidden_state[:, n - 1 :]  # (prompts, 1 + tree tokens, hidden)
        logits = states.float().contiguous() @ self.output.T  # contiguous, so that it is a single product
        log_p = logits.log_softmax(dim=2)  # (prompts, 1 + tree tokens, vocabulary)
        scores = [log_p[:, places, tokens].double().sum(dim=1) for places, tokens in tree.paths]
        return torch.stack(scores, dim=1).cpu().numpy()

    def _tensor(self, values: Any) -> Tensor:
        return torch.tensor(values, device=self.output.device)

    def _check_length(self, prompt: int, ending: int) -> None:
        limit = self.network.config.max_position_embeddings
        if not prompt:
            raise ValueError("The prompt is empty. The model needs at least one token to continue.")
        if prompt + ending > limit:
            raise ValueError(
                f"A prompt needs {prompt + ending} tokens, and this model reads {limit} at most. "
                "Use fewer examples, or a smaller max_length."
            )


class TypedPrompt:
    """A prompt that someone is typing. It is read again only from the first token that has changed."""

    def __init__(self, model: CausalModel) -> None:
        self.model = model
        self._last: tuple[Tokens, Cache] = (), {}

    @torch.inference_mode()
    def logits(self, prompt: str, among: list[int] | slice = slice(None)) -> Array:
        """Return the logits for the token that follows a prompt: those of all tokens, or only of some."""
        tokens, (before, cache) = self.model.encode(prompt), self._last
        self.model._check_length(len(tokens), 0)
        self._last = (), {}  # an interrupt would leave the cache half changed
        kept = sum(takewhile(bool, map(eq, tokens[:-1], before)))  # the last is read anyway, for its state
        for keys_and_values in cache.values() if 0 < kept < len(before) else ():
            keys_and_values.crop(kept - len(before))
        state, cache = self.model._read(tokens[kept:], cache if kept else {})
        self._last = tokens, cache
        return (self.model.output[among] @ state).cpu().numpy()


class Tree:
    """Endings laid out in one row, where those that begin alike share their first tokens.

    Attributes:
        tokens: The row. No ending's last token is in it, since nothing is predicted from that.
        sees: Whether token i of the row may attend to token j: to itself and its ending's earlier ones.
        paths: For each ending, the places that predict its tokens (0 is the prompt's end), and those tokens.
    """

    def __init__(self, endings: Sequence[Tokens]) -> None:
        stems = sorted({ending[:i] for ending in endings for i in range(len(ending))})  # the first is ()
        place = {stem: i for i, stem in enumerate(stems)}
        self.tokens = tuple(stem[-1] for stem in stems[1:])
        self.sees = np.zeros((len(self.tokens), len(self.tokens)), dtype=bool)
        for row, stem in enumerate(stems[1:]):
            self.sees[row, [place[stem[: i + 1]] - 1 for i in range(len(stem))]] = True
        self.paths = [([place[ending[:i]] for i in range(len(ending))], list(ending)) for ending in endings]


def _batches(
    groups: Iterable[dict[int, Tokens]], cached: int, extra: int
) -> Iterator[tuple[list[int], list[Tokens]]]:
    """Cut each group of equally long prompts into batches, and yield their rows and tokens."""
    for group in groups:
        rows, prompts = list(group), list(group.values())
        length = len(prompts[0]) + extra
        size = max(min(BATCH_TOKENS // length, CACHED_TOKENS // (cached + length)), 1)
        for first in range(0, len(rows), size):
            yield rows[first : first + size], prompts[first : first + size]


def load_causal_model(name: str = SMOLLM, device: str = "auto", precision: str = "auto") -> CausalModel:
    """Return a model from a folder, or from the Hugging Face hub on its first use.

    A `precision` of "auto" is "bfloat16" on a processor with instructions for it, and otherwise "float32".
    """
    device = choose_device(device)
    if precision == "auto":
        precision = "bfloat16" if device == "cpu" and has_bfloat16() else "float32"
    return _load(str(name), device, precision)


@lru_cache(maxsize=1)  # every classifier shares the one copy in memory
def _load(name: str, device: str, precision: str) -> CausalModel:
    kind = json.loads((fetch(name, weights=False) / "config.json").read_bytes()).get("model_type")
    if kind not in FAMILIES:
        raise ValueError(
            f"{name} is a model of the type {kind!r}. Prompting needs a causal language model such as "
            f"{SMOLLM!r}, of one of these types: {', '.join(FAMILIES)}."
        )
    from transformers import AutoModelForCausalLM, logging  # here, since the import takes seconds

    folder, bars = fetch(name), logging.is_progress_bar_enabled()
    logging.disable_progress_bar()  # loading takes a moment, and its bar would stay on the page
    try:
        network = AutoModelForCausalLM.from_pretrained(
            folder, dtype=getattr(torch, precision), attn_implementation="sdpa", use_safetensors=True
        )
    finally:
        if bars:
            logging.enable_progress_bar()
    pack_linear_layers(network.to(device).base_model)
    return CausalModel(network, Tokenizer.from_file(str(folder / "tokenizer.json")))
