# %% [markdown]
# # Homework 7 · One model, many customers
#
# A small company has trained one language model, and wants to rent it to many customers, each with texts of their own. It has one server. Its engineer's plan makes four claims:
#
# 1. *"With word pieces, a small vocabulary covers any customer's text, at no extra cost."*
# 2. *"With rotary positions only distances matter, so the model can read texts far longer than those it was trained on."*
# 3. *"A cache of keys and values gives exactly the same answers, for a fraction of the work."*
# 4. *"A low-rank adapter is as good as fine-tuning every weight, and once it is merged it costs nothing."*
#
# These four ideas are in most of today's large language models, or in the servers that run them. You will build each from plain Python or plain tensors, put them together into a tiny language model, and test the claims. Nothing is downloaded.
#
# **You need** lessons 13 to 16, and two to three hours. There are seven questions for code (85 points) and one for a short report (15 points). No answer needs an earlier one, so if you are stuck, move on.
#
# **How to work.** Replace each `raise NotImplementedError` with your code, keep the function's name, and run the `check` below it. Add cells and helper functions as you like. A question earns its points when it passes that check and a hidden one, which tries other inputs under the same rules. Before you hand in this file, save it, open a terminal (File → New → Terminal) and run `textclf check hw7`.
#
# The next cell imports `Case` and `described` for the hidden checks. Leave them there; you won't need to call them.

# %%
from copy import deepcopy

import torch
from IPython.display import display
from torch import nn, tensor

from textclf_core.teaching.checks import Case
from textclf_core.teaching.exercises.hw7 import check, described

# %% [markdown]
# ## Part 1: words into pieces
#
# Lesson 15 *learned* subwords by joining pairs. BERT's tokenizer, **WordPiece**, keeps no list of joins. It has only the finished vocabulary, and cuts a word greedily, from the left: take the longest piece that fits, and go on from where it ends. A piece that continues a word is spelt with `##` in front. So `fun` and `##fun` are different tokens, with different embeddings, and *unfunny* may become `un`, `##funny`.
#
# ### Question 1 · The longest match (15 points)
#
# `word` is a string with no spaces, and `vocabulary` is a set of pieces, of any length. Return the list of the word's pieces, as the vocabulary spells them.
#
# - The first piece has no `##`, and every later one has.
# - Never go back on a choice. If at some point no piece fits, the *whole* word is unknown: return `["[UNK]"]`, even if another cut would have worked.
# - The empty word has no pieces.


# %% nbgrader={"grade": false, "grade_id": "word_pieces", "locked": false, "schema_version": 3, "solution": true}
def word_pieces(word, vocabulary):
    ### BEGIN SOLUTION
    pieces, start = [], 0
    while start < len(word):
        mark = "##" if start else ""
        for end in range(len(word), start, -1):
            piece = mark + word[start:end]
            if piece in vocabulary:
                pieces.append(piece)
                start = end
                break
        else:
            return ["[UNK]"]
    return pieces
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_word_pieces", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(word_pieces)
### BEGIN HIDDEN TESTS
check.hidden(
    word_pieces,
    "the empty word, long and repeated pieces, other letters, and a greedy choice that leads nowhere",
    Case("", {"a"}, expect=[]),
    Case("abc", {"a", "ab", "##bc"}, expect=["[UNK]"]),
    Case("hahaha", {"h", "ha", "##h", "##ha", "##a"}, expect=["ha", "##ha", "##ha"]),
    Case("cinematographers", {"cinema", "cinematographer", "##s"}, expect=["cinematographer", "##s"]),
    Case("naïve", {"na", "##ï", "##ve", "##naïve"}, expect=["na", "##ï", "##ve"]),
    Case("s", {"##s"}, expect=["[UNK]"]),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - Keep an index `start`. For each piece, try the ends from `len(word)` down to `start + 1`, and stop at the first that fits.
# - A `for` loop may have an `else`, which runs only if the loop ended without `break`.

# %% [markdown]
# ## Part 2: positions and memory
#
# We will train through your answers to questions 2, 3 and 5, so write them with torch's operations, and not with NumPy's. Their checks also send a gradient back.
#
# Lesson 14 *added* a vector for each position to the embeddings. Lesson 16's model uses **rotary positions** instead: just before attention, it *turns* each query and each key by an angle that grows with its position. Take a vector of $D$ numbers as $D/2$ pairs of neighbours, each a point in a plane. (Lesson 16's model pairs entry $j$ with entry $j + D/2$, which works just as well.) At position $i$, pair $j$ (counted from 0) turns by the angle $i\,\omega_j$, in radians:
#
# $$\omega_j = \text{base}^{-2j/D} \qquad\qquad (a,\; b) \;\to\; \big(a \cos i\omega_j - b \sin i\omega_j,\;\; a \sin i\omega_j + b \cos i\omega_j\big)$$
#
# The pairs are like the hands of a clock: the first turns by one radian a token, and each later one more slowly. A dot product of two points depends only on their lengths and on the angle between them. If a query at position $i$ has turned by $i\,\omega$ and a key at $i'$ by $i'\omega$, that angle has changed by $(i - i')\,\omega$. So attention sees how far apart two tokens are, but not where they are.
#
# ### Question 2 · Rotary positions (15 points)
#
# `x` has the shape (…, positions, D), where D is even. The dots stand for any number of further dimensions, such as texts and heads, or for none. The first row stands at position `start`, the next at `start + 1`, and so on. The pairs are the entries (0, 1), (2, 3), …. Return the turned vectors, with the same shape, and with each pair where it was.


# %% nbgrader={"grade": false, "grade_id": "rotate_pairs", "locked": false, "schema_version": 3, "solution": true}
def rotate_pairs(x, start, base):
    ### BEGIN SOLUTION
    n, D = x.shape[-2:]
    positions, speeds = start + torch.arange(n), base ** (-torch.arange(0, D, 2) / D)
    angles = positions[:, None] * speeds
    a, b = x[..., 0::2], x[..., 1::2]
    turned = [a * angles.cos() - b * angles.sin(), a * angles.sin() + b * angles.cos()]
    return torch.stack(turned, dim=-1).flatten(-2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_rotate_pairs", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(rotate_pairs)
### BEGIN HIDDEN TESTS


def _by_complex_numbers(shape, start, base):
    torch.manual_seed(start)
    x, (n, D) = torch.randn(*shape), shape[-2:]
    turns = tensor([[1j * (start + i) / base ** (j / D) for j in range(0, D, 2)] for i in range(n)]).exp()
    expect = torch.view_as_real(torch.view_as_complex(x.unflatten(-1, (-1, 2))) * turns).flatten(-2)
    return Case(x, start, base, expect=expect)


check.hidden(
    rotate_pairs,
    "texts and heads in front, other sizes, another base and a later start",
    _by_complex_numbers((2, 3, 5, 6), 0, 10_000),
    _by_complex_numbers((4, 4, 4), 17, 50),
    _by_complex_numbers((1, 8), 2, 10_000),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - First make the table of angles, of shape (positions, D / 2). Broadcasting applies it to every text and head.
# - `x[..., 0::2]` holds the first entry of every pair, however many dimensions there are.
# - `torch.stack([first, second], dim=-1)` puts each pair's two entries side by side. Then join the last two dimensions.

# %% [markdown]
# In a causal language model, no token sees a later one. So reading on never changes the keys and values of the tokens before, and we can keep them in a **cache**. To read a few new tokens, we work out only *their* queries, keys and values, and let them attend to the cache and to each other. That is how a chat model writes, one token at a time, and how lesson 16 read a prompt's examples only once.
#
# A cache grows with the text. To bound it, we give attention a **window**: a token sees itself and at most `window - 1` tokens before it. Here are two cached tokens, three new ones and a window of 3:
#
# | | cached 1 | cached 2 | new 1 | new 2 | new 3 |
# |---|---|---|---|---|---|
# | **new 1** sees | ✓ | ✓ | ✓ | | |
# | **new 2** sees | | ✓ | ✓ | ✓ | |
# | **new 3** sees | | | ✓ | ✓ | ✓ |
#
# ### Question 3 · Attention with a cache (20 points)
#
# `q`, `k` and `v` belong to the new tokens, and have the shape (…, new, D). `old_k` and `old_v` belong to the tokens just before them, and have the shape (…, cached, D). There may be no cached tokens, or more than the window needs. The values' last dimension may differ from D. `window` is 1 or more. Return three tensors:
#
# 1. the new tokens' output: lesson 14's $\operatorname{softmax}(\mathbf{Q} \mathbf{K}^\top / \sqrt{d_k})\,\mathbf{V}$, with $d_k = D$, over the keys that each may see;
# 2. the keys to keep for the next call. Put the old keys and the new ones together, and keep the last `window - 1`. If there are fewer than that, keep them all;
# 3. the values of those same tokens.
#
# In the table above, with D = 4, `q`, `k` and `v` have the shape (3, 4), and `old_k` and `old_v` have (2, 4). The output has the shape (3, 4). The kept keys and values have (2, 4), and belong to new 2 and new 3.


# %% nbgrader={"grade": false, "grade_id": "attend_with_cache", "locked": false, "schema_version": 3, "solution": true}
def attend_with_cache(q, k, v, old_k, old_v, window):
    ### BEGIN SOLUTION
    keys, values = torch.cat([old_k, k], dim=-2), torch.cat([old_v, v], dim=-2)
    cached, total = old_k.shape[-2], keys.shape[-2]
    behind = torch.arange(cached, total)[:, None] - torch.arange(total)
    visible = (behind >= 0) & (behind < window)
    scores = q @ keys.transpose(-2, -1) / q.shape[-1] ** 0.5
    weights = scores.masked_fill(~visible, -torch.inf).softmax(dim=-1)
    first = max(total - (window - 1), 0)
    return weights @ values, keys[..., first:, :], values[..., first:, :]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_attend_with_cache", "locked": true, "points": 20, "schema_version": 3, "solution": false}
check(attend_with_cache)
### BEGIN HIDDEN TESTS


def _one_query_at_a_time(front, cached, new, window):
    torch.manual_seed(window)
    total = cached + new
    q, k, v = torch.randn(*front, new, 4), torch.randn(*front, total, 4), torch.randn(*front, total, 3)
    rows = []
    for i in range(new):
        seen = list(range(cached + i + 1))[-window:]
        parts = q[..., [i], :], k[..., seen, :], v[..., seen, :]
        rows.append(nn.functional.scaled_dot_product_attention(*parts))
    kept = [i for i in range(total) if total - i < window]
    old, fresh = (..., slice(cached), slice(None)), (..., slice(cached, None), slice(None))
    expect = torch.cat(rows, dim=-2), k[..., kept, :], v[..., kept, :]
    return Case(q, k[fresh].clone(), v[fresh].clone(), k[old].clone(), v[old].clone(), window, expect=expect)


check.hidden(
    attend_with_cache,
    "texts and heads in front, several new tokens after a cache, and windows of 1 and of more than the text",
    _one_query_at_a_time((2, 3), 2, 3, 3),
    _one_query_at_a_time((2,), 5, 2, 2),
    _one_query_at_a_time((), 1, 2, 1),
    _one_query_at_a_time((1, 2), 0, 4, 7),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - Join the old and the new along dimension `-2`. New token `i` is then number `cached + i` of the whole.
# - Make a (new, cached + new) table of how far each key lies behind each query. Two comparisons turn it into the mask.
# - With a window of 1 nothing is kept. Mind that `[-0:]` is the whole of a list.

# %% [markdown]
# ## Part 3: a small change for each customer
#
# Fine-tuning changes every weight, so each customer would need a whole copy of the model. **Low-rank adaptation (LoRA)** freezes a layer's weights $W$, of shape (inputs, outputs), and learns a correction that is the product of two thin matrices, called an **adapter**:
#
# $$y = xW + b + \frac{\alpha}{r}\,(xA)\,B$$
#
# $A$ has the shape (inputs, $r$) and $B$ the shape ($r$, outputs), where the **rank** $r$ is small. For a layer of 576 by 576 and $r = 4$, that is 4,608 weights in place of 331,776. The hyperparameter $\alpha$ sets the correction's size, and has nothing to do with smoothing.
#
# Training should begin from the pretrained model, so $AB$ must begin at zero. But $A$'s gradient has $B$ as a factor, and $B$'s gradient has $A$. If both began at zero, neither would ever move.
#
# ### Question 4 · A new adapter (5 points)
#
# Return the pair `A, B`, each an `nn.Parameter`. Draw the entries of $A$ from a normal distribution with mean 0 and standard deviation $1/\sqrt{\text{inputs}}$, and make $B$ all zeros. Since $A$ is random, the check shows a description of your pair.


# %% nbgrader={"grade": false, "grade_id": "new_adapter", "locked": false, "schema_version": 3, "solution": true}
def new_adapter(inputs, outputs, rank):
    ### BEGIN SOLUTION
    A, B = torch.randn(inputs, rank) / inputs**0.5, torch.zeros(rank, outputs)
    return nn.Parameter(A), nn.Parameter(B)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_new_adapter", "locked": true, "points": 5, "schema_version": 3, "solution": false}
check(new_adapter)
### BEGIN HIDDEN TESTS
check.hidden(
    new_adapter,
    "a layer with more outputs than inputs, and rank 1",
    Case(50, 300, 16, expect=described(50, 300, 16)),
    Case(900, 2, 1, expect=described(900, 2, 1)),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `torch.randn` draws with a standard deviation of 1.
# - Scale first, and wrap last. A parameter times a number is no longer a parameter.

# %% [markdown]
# ### Question 5 · The adapted layer (10 points)
#
# Return $y$ for inputs `x` of the shape (…, inputs). Read the rank from the shape of `A` or `B`. Don't build any new matrix of $W$'s size, such as $AB$: its gradient would be just as large, which is the cost that we came to avoid. The check notices.


# %% nbgrader={"grade": false, "grade_id": "adapted_linear", "locked": false, "schema_version": 3, "solution": true}
def adapted_linear(x, W, b, A, B, alpha):
    ### BEGIN SOLUTION
    scale = alpha / len(B)
    return x @ W + b + scale * ((x @ A) @ B)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_adapted_linear", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(adapted_linear)
### BEGIN HIDDEN TESTS


def _through_the_sum(front, inputs, outputs, rank, alpha):
    torch.manual_seed(rank)
    x, W, b = torch.randn(*front, inputs), torch.randn(inputs, outputs), torch.randn(outputs)
    A, B = torch.randn(inputs, rank), torch.randn(rank, outputs)
    expect = nn.functional.linear(x, W.addmm(A, B, alpha=alpha / rank).T, b)
    return Case(x, W, b, A, B, alpha, expect=expect)


check.hidden(
    adapted_linear,
    "texts and positions in front, a square layer, and an alpha below the rank",
    _through_the_sum((2, 4), 5, 7, 3, 1),
    _through_the_sum((3,), 6, 6, 2, 5),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `x @ (A @ B)` and `(x @ A) @ B` are equal. Write down the shape of each bracket.

# %% [markdown]
# While many customers share the server, each keeps an adapter beside the one $W$. A customer with a server of their own can have it **merged**. Since $xW + \frac{\alpha}{r}\,xAB = x\,\big(W + \frac{\alpha}{r}AB\big)$, one ordinary layer does the work of both.
#
# ### Question 6 · Merge it (10 points)
#
# `layer` is an `nn.Linear`, with or without a bias. Return a new `nn.Linear` that gives what the adapted layer gives, and leave `layer` as it was. Torch stores `layer.weight` with the shape (outputs, inputs), which is $W^\top$. The check shows a layer as the list `[weight, bias]`.


# %% nbgrader={"grade": false, "grade_id": "merge_adapter", "locked": false, "schema_version": 3, "solution": true}
def merge_adapter(layer, A, B, alpha):
    ### BEGIN SOLUTION
    merged = deepcopy(layer)
    with torch.no_grad():
        merged.weight += alpha / len(B) * (A @ B).T
    return merged
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_merge_adapter", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(merge_adapter)
### BEGIN HIDDEN TESTS


def _from_unit_inputs(inputs, outputs, rank, alpha, biases):
    torch.manual_seed(inputs)
    weight, bias = torch.randn(outputs, inputs), [torch.randn(outputs)] * biases
    A, B = torch.randn(inputs, rank), torch.randn(rank, outputs)
    columns = [weight @ x + alpha / rank * x @ A @ B for x in torch.eye(inputs)]
    adapter = A.requires_grad_(), B.requires_grad_()
    return Case([weight, *bias], *adapter, alpha, expect=[torch.stack(columns, dim=1), *bias])


check.hidden(
    merge_adapter,
    "other sizes and ranks, with and without a bias, and an adapter that needs gradients",
    _from_unit_inputs(3, 5, 2, 3, biases=1),
    _from_unit_inputs(4, 4, 3, 1, biases=0),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `deepcopy`, imported above, copies a layer with its weights.
# - Torch lets you change a parameter in place only inside `with torch.no_grad():`.

# %% [markdown]
# Suppose that a customer has already fine-tuned every weight, which changed $W$ by an **update** $\Delta$. Can we store that as an adapter? Lesson 13's singular value decomposition writes it as a sum, $\Delta_{tu} = \sum_j s_j\,U_{tj} Y_{uj}$. In matrices that is $\Delta = U \operatorname{diag}(s)\,Y^\top$, where $\operatorname{diag}(s)$ has the singular values $s_j$ on its diagonal, and 0 elsewhere. Keeping the $r$ largest, with their columns of $U$ and of $Y$, gives the matrix of rank $r$ that is nearest to $\Delta$, by the sum of squared differences.
#
# ### Question 7 · Compress an update (10 points)
#
# `update` has the shape (inputs, outputs), and `rank` is at most the smaller of the two. Return a pair `A, B`, of the shapes (inputs, rank) and (rank, outputs), for which $\frac{\alpha}{r}AB$ is that nearest matrix. So `A @ B` itself must be $r / \alpha$ times the nearest matrix. Many pairs have the same product, and the check accepts any of them. Use `torch.linalg.svd`.


# %% nbgrader={"grade": false, "grade_id": "compress_update", "locked": false, "schema_version": 3, "solution": true}
def compress_update(update, rank, alpha):
    ### BEGIN SOLUTION
    U, s, Yt = torch.linalg.svd(update, full_matrices=False)
    return U[:, :rank] * s[:rank], Yt[:rank] * rank / alpha
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_compress_update", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(compress_update)
### BEGIN HIDDEN TESTS


def _from_known_directions(inputs, outputs, sizes, rank, alpha):
    torch.manual_seed(inputs)
    left, right = (torch.linalg.qr(torch.randn(n, len(sizes))).Q.T for n in (inputs, outputs))
    terms = [size * torch.outer(u, v) for size, u, v in zip(sizes, left, right, strict=True)]
    return Case(sum(terms), rank, alpha, expect={"rank": rank, "A @ B": sum(terms[:rank]) * rank / alpha})


check.hidden(
    compress_update,
    "tall, wide and square updates, with entries of both signs",
    _from_known_directions(6, 3, [5, 2, 1], 2, 8),
    _from_known_directions(3, 5, [4, 1, 0.5], 1, 0.5),
    _from_known_directions(4, 4, [9, 5, 3, 1], 3, 3),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `U, s, Yt = torch.linalg.svd(update)` gives the singular values as a vector, largest first. Its third result is already $Y^\top$.
# - Multiplying a matrix by a vector with `*` scales each of its columns.

# %% [markdown]
# ## The experiment
#
# Now your code meets real text. There is nothing to write in these cells, and each waits until the answers that it needs pass their checks. Together they take about half a minute. The company's own text is film reviews, and its first customer is a newsroom. We measure on the validation (dev) set.
#
# ### The first claim: any text, at no extra cost
#
# Two vocabularies of 1,000 tokens are chosen from the reviews. One holds the commonest words. The other holds every character, the 600 commonest longer words, and common runs of letters from inside words.

# %% tags=["experiment"]
import time
from collections import Counter
from functools import cache

import pandas as pd
from tokenizers.models import WordPiece
from tqdm.auto import tqdm

from textclf_core import load_corpus, tokenize
from textclf_core.models.training import Network, train

words = {}
for name, corpus in [("reviews", "rotten"), ("news", "bbc-paragraphs")]:
    training, dev, _ = load_corpus(corpus).split(seed=0)
    words[name, "train"] = [word for text in training.texts[:6000] for word in tokenize(text)]
    words[name, "dev"] = [word for text in dev.texts[:400] for word in tokenize(text)]

counts = Counter(words["reviews", "train"])
common = [word for word, _ in counts.most_common()]
letters = sorted(set("".join(common)))
runs = Counter("##" + w[i : i + n] for w in common for n in (2, 3, 4) for i in range(1, len(w) - n + 1))
pieces = ["[UNK]", *letters, *("##" + letter for letter in letters), *[w for w in common if w[1:]][:600]]
pieces += [run for run, _ in runs.most_common(1000 - len(pieces))]
number = {piece: i for i, piece in enumerate(pieces)}

# %% tags=["experiment"]
if check.ready(word_pieces):
    vocabulary, whole, library = set(pieces), set(common[:1000]), WordPiece(number, unk_token="[UNK]")
    cut = cache(lambda word: word_pieces(word, vocabulary))
    table = {}
    for name in ("reviews", "news"):
        dev = pd.Series(words[name, "dev"])
        table[name] = {
            "unknown as whole words, %": 100 * (~dev.isin(whole)).mean(),
            "unknown as pieces, %": 100 * dev.map(lambda word: cut(word) == ["[UNK]"]).mean(),
            "pieces for each word": dev.map(cut).map(len).mean(),
            "words that Hugging Face's WordPiece cuts differently": sum(
                cut(word) != [token.value for token in library.tokenize(word)] for word in set(dev)
            ),
        }
    display(pd.DataFrame(table).round(2))
    for word in ("unwatchable", "parliament", "£5"):
        print(word, "→", *cut(word))

# %% [markdown]
# ### The model
#
# Here is a causal transformer with two blocks, made of your parts. It has no table of positions, and like most language models it normalises before each step, not after. We train it to predict the next piece of the reviews, in sequences of **32 pieces**. Every loss below is lesson 07's next-word loss, for each piece. Guessing evenly among 1,000 pieces would give 6.9.

# %% tags=["experiment"]
SIZE, HEADS, LENGTH = 48, 2, 32


class CausalBlock(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.join = nn.Linear(SIZE, 3 * SIZE), nn.Linear(SIZE, SIZE)
        self.expand, self.contract = nn.Linear(SIZE, 2 * SIZE), nn.Linear(2 * SIZE, SIZE)
        self.norm = nn.LayerNorm(SIZE, elementwise_affine=False)

    def forward(self, x, start, kept, window):
        # Each of the three has the shape (texts, heads, new, SIZE / heads).
        q, k, v = self.qkv(self.norm(x)).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        q, k = rotate_pairs(q, start, 10_000), rotate_pairs(k, start, 10_000)
        old_k, old_v = kept or (k[:, :, :0], v[:, :, :0])  # at the start of a text, the cache is empty
        gathered, *kept = attend_with_cache(q, k, v, old_k, old_v, window)
        x = x + self.join(gathered.transpose(1, 2).flatten(2))
        return x + self.contract(self.expand(self.norm(x)).relu()), kept


class TinyModel(Network):
    def __init__(self):
        super().__init__()
        self.embedding, self.output = nn.Embedding(len(pieces), SIZE), nn.Linear(SIZE, len(pieces))
        self.blocks = nn.ModuleList([CausalBlock(), CausalBlock()])

    def forward(self, tokens, start=0, caches=(None, None), window=10_000):
        x, caches = self.embedding(tokens), list(caches)
        for i, block in enumerate(self.blocks):
            x, caches[i] = block(x, start, caches[i], window)
        return self.output(x), caches  # the logits have the shape (texts, new, vocabulary)

    def losses(self, tokens, **how):  # (texts, positions - 1)
        log_p = self(tokens[:, :-1], **how)[0].log_softmax(dim=2)
        return -log_p.gather(2, tokens[:, 1:, None])[:, :, 0]

    def loss(self, tokens):
        return {"loss": self.losses(tokens).mean()}


# %% tags=["experiment"]
def sequences(name, part, length=LENGTH):
    return streams[name, part].unfold(0, length + 1, length)  # (sequences, length + 1)


def fit(model, name, steps):
    rows = sequences(name, "train")
    batches = ((rows[torch.randint(len(rows), (16,))],) for _ in range(steps))
    list(train(model, batches, steps, learning_rate=0.01, clip=1.0))
    return model.requires_grad_(False)


def dev_loss(model, name):
    return model.losses(sequences(name, "dev")[:200]).mean().item()


model_parts = word_pieces, rotate_pairs, attend_with_cache
if check.ready(*model_parts):
    streams = {key: tensor([number[p] for word in text for p in cut(word)]) for key, text in words.items()}
    torch.manual_seed(0)
    base = fit(TinyModel(), "reviews", steps=700)
    print(f"{sum(weights.numel() for weights in base.parameters()):,} weights.")
    print(f"Dev loss: {dev_loss(base, 'reviews'):.2f} on reviews, {dev_loss(base, 'news'):.2f} on news.")

# %% [markdown]
# ### The second claim: only distances matter, so any length will do
#
# First we move whole texts 500 places to the right. Then we give the model sequences of 256 pieces, eight times what it was trained on, and take the loss in each part of them.

# %% tags=["experiment"]
if check.ready(*model_parts):
    tokens = sequences("reviews", "dev")[:20]
    gap = (base(tokens)[0] - base(tokens, start=500)[0]).abs().max()
    print(f"Starting at position 500 changes no logit by more than {gap:.0e}.")
    long, table = sequences("reviews", "dev", 256), {}
    for name, window in [("sees everything before it", 256), ("window of 32", 32)]:
        losses = base.losses(long, window=window).mean(dim=0)
        table[name] = {f"{a + 1}–{b}": losses[a:b].mean().item() for a, b in [(0, 32), (32, 128), (128, 256)]}
    display(pd.DataFrame(table).T.rename_axis(columns="loss at positions").round(2))

# %% [markdown]
# ### The third claim: the same answers for less work
#
# A model that writes must give its logits after every new token. We do that for eight texts in two ways: by reading each from its start again, and with your cache.


# %% tags=["experiment"]
def from_the_start(tokens):
    return [base(tokens[:, : i + 1])[0][:, -1].clone() for i in range(tokens.shape[1])]


def with_the_cache(tokens):
    caches, logits = (None, None), []
    for i in range(tokens.shape[1]):
        z, caches = base(tokens[:, [i]], start=i, caches=caches)
        logits.append(z[:, -1])
    return logits


if check.ready(*model_parts):
    table = {}
    for n in (16, 64, 192):
        row, results = {"tokens read, from the start": n * (n + 1) // 2, "tokens read, cached": n}, []
        for name, way in [("from the start", from_the_start), ("cached", with_the_cache)]:
            began = time.process_time()
            results.append(torch.stack(way(long[:8, :n])))
            row[f"milliseconds, {name}"] = round(1000 * (time.process_time() - began))
        table[f"{n} tokens"] = row | {"largest gap": f"{(results[0] - results[1]).abs().max():.0e}"}
    display(pd.DataFrame(table))

# %% [markdown]
# ### The fourth claim: an adapter is as good as fine-tuning
#
# The newsroom's model gets 60 steps of training on news, from each of three seeds. Either every weight is trained, or the model is frozen and each linear layer gets an adapter. Of three learning rates that we tried on dev, 0.01 was as good as any for each way.


# %% tags=["experiment"]
class Adapted(nn.Module):
    def __init__(self, layer, rank):
        super().__init__()
        self.layer, self.alpha = layer, rank
        self.A, self.B = new_adapter(layer.in_features, layer.out_features, rank)

    def forward(self, x):
        return adapted_linear(x, self.layer.weight.T, self.layer.bias, self.A, self.B, self.alpha)


LAYERS = [name for name, module in TinyModel().named_modules() if isinstance(module, nn.Linear)]


def with_layers(make):  # a copy of the base model, in which make(name) replaces each linear layer
    model = deepcopy(base)
    for name in LAYERS:
        model.set_submodule(name, make(name))
    return model


def customise(rank, seed):
    torch.manual_seed(seed)
    if rank == "all":
        model = deepcopy(base).requires_grad_()
    else:
        model = with_layers(lambda name: Adapted(base.get_submodule(name), rank))
    stored = sum(weights.numel() for weights in model.parameters() if weights.requires_grad)
    return fit(model, "news", steps=60), stored


# %% tags=["experiment"]
adapter_parts = new_adapter, adapted_linear
if check.ready(*model_parts, *adapter_parts):
    tuned, table = {}, {}
    for rank, seed in tqdm([(rank, seed) for rank in (1, 8, "all") for seed in range(3)], leave=False):
        tuned[rank, seed], stored = customise(rank, seed)
        table[rank, seed] = {"weights trained": stored} | {
            f"loss on {name}": dev_loss(tuned[rank, seed], name) for name in ("news", "reviews")
        }
    display(pd.DataFrame(table.values(), pd.MultiIndex.from_tuples(table, names=["rank", "seed"])).round(2))

# %% [markdown]
# Last, we merge one of the adapters of rank 8. And we go the other way: we compress the updates that full fine-tuning made to the linear layers, and merge those into the base model, whose embeddings and biases stay as they were.


# %% tags=["experiment"]
def merged(name):
    part = tuned[8, 0].get_submodule(name)
    return merge_adapter(part.layer, part.A, part.B, part.alpha)


def compressed(rank):
    def make(name):
        before, after = base.get_submodule(name), tuned["all", 0].get_submodule(name)
        return merge_adapter(before, *compress_update((after.weight - before.weight).T, rank, 1), 1)

    return with_layers(make)


if check.ready(*model_parts, *adapter_parts, merge_adapter, compress_update):
    one = with_layers(merged)
    gap = (one(tokens)[0] - tuned[8, 0](tokens)[0]).abs().max()
    print(f"Merged: {sum(w.numel() for w in one.parameters()):,} weights, and a largest gap of {gap:.0e}.")
    for rank in (1, 8, SIZE):
        print(f"The full update, cut to rank {rank}: loss on news {dev_loss(compressed(rank), 'news'):.2f}")

# %% [markdown] tags=["rubric"]
# ### Question 8 · Your note to the engineer (15 points)
#
# In 200–350 words, say which of the four claims hold, and what you would change in the plan. Quote figures from your own run, and explain why they came out as they did.
#
# | Points | A full answer |
# |---|---|
# | 2 | **Pieces.** Says what they cover and what they cost, and why news needs more pieces for each word than reviews do. |
# | 4 | **Positions.** Judges the claim's two halves separately, explains the loss far into a long text, and says why the window changes it. |
# | 3 | **The cache.** Says why the answers agree, how the work grows with the length in each way, and why the time saved is less than the tokens saved. |
# | 4 | **Adapters.** Sets the losses beside the weights stored and the differences between seeds, compares training at a rank with cutting to it, and says what you can no longer do after merging. |
# | 2 | **Doubt.** Names one reason why a large model might behave differently, and how you would find out. |

# %% [markdown] nbgrader={"grade": true, "grade_id": "report", "locked": false, "points": 15, "schema_version": 3, "solution": true}
# ### BEGIN SOLUTION
# **Pieces: half true.** Unknown words in the news fall from 38% to 0.4%, such as those with £, which no review used. But a word costs 2.1 pieces in news and 1.85 in reviews, because the pieces were chosen from reviews. Every text is twice as long.
#
# **Positions: the first half is true.** A shift of 500 moves the logits by under 1e-4, which is rounding. But a long text holds *distances* that training never showed, and more keys to share the attention, so the loss climbs from 4.4 to 4.6. A window of 32 allows only known distances, and the loss stays near 4.3. So the model can go on for ever, but cannot use what lies far back.
#
# **The cache: true.** No token sees a later one, so old keys and values never change. The gap is about 1e-5. Reading again costs n(n + 1)/2 tokens against n, nearly a hundred times as many at 192. It took only about ten times as long, since each tiny call is mostly Python's overhead.
#
# **Adapters: cheaper, but not as good.** The news loss falls from 4.72 to 4.57 with 2,200 weights, 4.45 with 17,600, and 4.33 with all 134,536. Seeds differ by only 0.02. Adapters also forget less of the reviews (4.6 against 4.85). Training at rank 8 beats cutting a full update to it (4.53), since the SVD keeps what is large, not what lowers the loss. Merging is exact and adds no weights, but that customer then needs a whole model again. On one server I would not merge.
#
# **Doubt.** Our model knows so little that news needs much new learning. A large one may need only a nudge. I would repeat this on lesson 16's model.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Choose Kernel → Restart Kernel and Run All Cells, save, and run `textclf check hw7` in a terminal. Then hand in this `.ipynb` file. On Binder, download it first: Binder keeps nothing.
#
# **Further reading.** Song and others, *Fast WordPiece Tokenization* (2021), finds the same longest matches in linear time. Su and others, *RoFormer: Enhanced Transformer with Rotary Position Embedding* (2021), introduces rotary positions. Hu and others, *LoRA: Low-Rank Adaptation of Large Language Models* (2021), tests the fourth claim on models as large as GPT-3, over a million times the size of ours.
