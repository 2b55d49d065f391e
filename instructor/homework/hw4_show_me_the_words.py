# %% [markdown]
# # Homework 4 · Show me the words
#
# The editor of a review website will use a classifier only if it can highlight the words behind each verdict. A colleague proposes a bidirectional GRU with **attention pooling**, in which the network itself gives each word a weight. The proposal makes three claims:
#
# 1. *"A GRU is a few lines. We can write our own, and get exactly what torch gets."*
# 2. *"Attention is more accurate than a plain mean of the states."*
# 3. *"The word with the most attention is the reason for the verdict. So the highlights come free."*
#
# You will build the encoder and the pooling from plain tensors, and then a tool that tests an explanation by deleting the words that it points to.
#
# **You need** lessons 07 and 08, and two to three hours. There are six questions for code (85 points) and one for a short report (15 points). No answer needs an earlier one, so if you are stuck, move on.
#
# **How to work.** Replace each `raise NotImplementedError` with your code, keep the function's name, and run the `check` below it. Add cells and helper functions as you like. A question earns its points when it passes that check and a hidden one, which tries other inputs under the same rules. Before you hand in this file, save it, open a terminal (File → New → Terminal) and run `textclf check hw4`.

# %%
from math import log

import torch
from IPython.display import display
from torch import nn, tensor

from textclf_core.teaching.checks import Case
from textclf_core.teaching.exercises.hw4 import check

# %% [markdown]
# We will train through your answers to questions 1 to 4, so write them with torch's operations, and not with NumPy's. Their checks also send a gradient back, and tell you if it is missing or holds NaN.
#
# ## Part 1: the encoder
#
# Lesson 07 gave the GRU's formulas. Here they are in full, for an embedding $x$ of $D$ numbers and an old state $h$ of $H$ numbers. First come two products, each with a bias of its own. Each result has $3H$ entries, which we cut into three equal parts:
#
# $$[\,s_{\text{reset}} \;;\; s_{\text{update}} \;;\; s_{\text{new}}\,] = xW + b \qquad\qquad [\,s'_{\text{reset}} \;;\; s'_{\text{update}} \;;\; s'_{\text{new}}\,] = hU + b'$$
#
# $$\text{reset} = \sigma(s_{\text{reset}} + s'_{\text{reset}}) \qquad \text{update} = \sigma(s_{\text{update}} + s'_{\text{update}}) \qquad \text{new} = \tanh(s_{\text{new}} + \text{reset} \odot s'_{\text{new}})$$
#
# The next state is $\text{update} \odot h + (1 - \text{update}) \odot \text{new}$. This is torch's form. Some books swap the two shares, or apply the reset gate before $U$, so don't work from memory.
#
# ### Question 1 · A GRU cell (20 points)
#
# `x` has the shape (texts, D) and `h` the shape (texts, H). `W` is (D, 3H), `U` is (H, 3H), and the biases `b` and `b2` ($b'$ above) are (3H,). Return the next state, with the shape (texts, H). Don't use torch's `GRU` or `GRUCell`. The check notices.


# %% nbgrader={"grade": false, "grade_id": "gru_cell_step", "locked": false, "schema_version": 3, "solution": true}
def gru_cell_step(x, h, W, U, b, b2):
    ### BEGIN SOLUTION
    x_reset, x_update, x_new = (x @ W + b).chunk(3, dim=1)
    h_reset, h_update, h_new = (h @ U + b2).chunk(3, dim=1)
    reset = torch.sigmoid(x_reset + h_reset)
    update = torch.sigmoid(x_update + h_update)
    new = torch.tanh(x_new + reset * h_new)
    return update * h + (1 - update) * new
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_gru_cell_step", "locked": true, "points": 20, "schema_version": 3, "solution": false}
check(gru_cell_step)
### BEGIN HIDDEN TESTS


def _from_torchs_cell(texts, D, H):
    torch.manual_seed(H)
    cell, x, h = nn.GRUCell(D, H).requires_grad_(False), torch.randn(texts, D), torch.randn(texts, H)
    weights = cell.weight_ih.T, cell.weight_hh.T, cell.bias_ih.data, cell.bias_hh.data
    return Case(x, h, *weights, expect=cell(x, h))


check.hidden(
    gru_cell_step,
    "torch's own cell, with several texts, other sizes and every weight in use",
    _from_torchs_cell(3, 2, 4),
    _from_torchs_cell(1, 5, 3),
    _from_torchs_cell(6, 2, 2),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `chunk(3, dim=1)` cuts a tensor into three along its columns.
# - Lesson 07 added the LSTM's two biases together. Here you can't: find the one place where $b'$ is treated differently from $b$.
# - To follow the check by hand, use $\sigma(0) = 1/2$ and $\sigma(\log 3) = 3/4$. The 1.0986 that it shows is $\log 3$.

# %% [markdown]
# Lesson 08 read a padded batch backwards by reversing each text. There is another way, which moves nothing. Go through the columns from the last to the first, and **leave a text's state alone wherever it has padding**. A short text then waits at zeros until its own last token comes.
#
# ### Question 2 · Read in either direction (15 points)
#
# `step(x, h)` is any cell: it takes one column of embeddings, (texts, D), and the states, (texts, H), and returns the next states. `x` has the shape (texts, positions, D), with at least one position. Text $j$ has `lengths[j]` real tokens, perhaps none, and its padding may hold any finite numbers.
#
# Start from states of zeros. Read each text from its first token, or from its last if `backwards` is True. Return the states with the shape (texts, positions, H), *in the order of the text*: entry $i$ is the state just after reading token $i$. In the padding, return zeros. Don't use torch's packed sequences.


# %% nbgrader={"grade": false, "grade_id": "read_padded", "locked": false, "schema_version": 3, "solution": true}
def read_padded(step, x, lengths, H, backwards):
    ### BEGIN SOLUTION
    h, states, columns = x.new_zeros(len(x), H), {}, x.unbind(dim=1)
    for i in sorted(range(len(columns)), reverse=backwards):
        real = (i < lengths)[:, None]
        h = torch.where(real, step(columns[i], h), h)
        states[i] = h * real
    return torch.stack([states[i] for i in sorted(states)], dim=1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_read_padded", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(read_padded)
### BEGIN HIDDEN TESTS


def _sum_and_count(x, h):
    return h + torch.cat([x, torch.ones_like(x)], dim=1)


_batch = tensor([[[1.0], [2], [4]], [[0], [8], [9]], [[5], [5], [5]]]), tensor([3, 2, 0])
check.hidden(
    read_padded,
    "an empty text, a real token whose embedding is zeros, and a state longer than an embedding",
    Case(
        *(_sum_and_count, *_batch, 2, False),
        expect=[[[1, 1], [3, 2], [7, 3]], [[0, 1], [8, 2], [0, 0]], [[0, 0]] * 3],
    ),
    Case(
        *(_sum_and_count, *_batch, 2, True),
        expect=[[[7, 3], [6, 2], [4, 1]], [[8, 2], [8, 1], [0, 0]], [[0, 0]] * 3],
    ),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - Loop over the positions, never over the texts. At position `i`, `(i < lengths)[:, None]` marks the texts that have a real token there.
# - `torch.where(condition, new, old)` chooses row by row. Collect the states in a list, and `torch.stack` them at the end.
# - The check's cell is `2 * h + x`, which you can follow by hand.

# %% [markdown]
# ## Part 2: attention
#
# Mean pooling gives each of a text's $n$ states the weight $1/n$, be it *the* or *masterpiece*. Attention lets the network choose the weights. A small MLP gives each state a score $e_i$, a softmax over the text turns the scores into weights $a_i$, and the text's vector is the weighted mean:
#
# $$e_i = w \cdot \tanh(h_i A) \qquad\qquad a_i = \frac{\exp e_i}{\sum_{j=1}^{n} \exp e_j} \qquad\qquad \phi(d) = \sum_{i=1}^{n} a_i\, h_i$$
#
# The matrix $A$ and the vector $w$ are learned with everything else. Think of $w$ as a question that is put to every word: "do you carry an opinion?" If all the scores are equal, this is mean pooling again.
#
# The trouble, as ever, is padding. The softmax must run over the real tokens only. The usual method is to give the padding the score $-\infty$, but an empty text then gets $0/0$, and a single NaN spreads through the gradient to every weight of the network.
#
# ### Question 3 · A masked softmax (20 points)
#
# `scores` has the shape (texts, positions), and `lengths` holds each text's number of real tokens. Return the weights, with the same shape.
#
# - A text's weights sum to 1 over its real tokens, and are 0 in its padding. An empty text gets all zeros.
# - Any score, real or padding, may be as large as $10^{12}$ or as low as $-10^{12}$.
# - Neither the result nor its gradient may hold NaN.
#
# Don't use a library's `softmax`, `log_softmax` or `logsumexp`.


# %% nbgrader={"grade": false, "grade_id": "attention_weights", "locked": false, "schema_version": 3, "solution": true}
def attention_weights(scores, lengths):
    ### BEGIN SOLUTION
    real = torch.arange(scores.shape[1]) < lengths[:, None]
    largest = scores.masked_fill(~real, -torch.inf).amax(dim=1, keepdim=True)
    shifted = torch.where(real, scores - largest.detach(), 0)
    exponentials = shifted.exp() * real
    totals = exponentials.sum(dim=1, keepdim=True)
    return exponentials / totals.clamp(min=1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_attention_weights", "locked": true, "points": 20, "schema_version": 3, "solution": false}
check(attention_weights)
### BEGIN HIDDEN TESTS
check.hidden(
    attention_weights,
    "extreme scores in the text and in the padding, and a batch of empty texts",
    Case(tensor([[-1e12, -1e12, 1e12], [1e12, 0, 5]]), tensor([2, 3]), expect=[[0.5, 0.5, 0], [1, 0, 0]]),
    Case(tensor([[log(2), 0, 0, 500]]), tensor([3]), expect=[[0.5, 0.25, 0.25, 0]]),
    Case(tensor([[1e12], [-3]]), tensor([0, 0]), expect=[[0], [0]]),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - As in lesson 04, subtract the largest score before `exp`. It must be the largest *real* score of *that* text.
# - Fixing a NaN afterwards, with `torch.where` or `nan_to_num`, hides it from the result but often not from the gradient, since $0 \times \text{NaN}$ is NaN. Make the input of `exp` and of the division safe beforehand.
# - After the shift, the sum for a text with any token is at least 1. So what could `clamp` do for the empty ones?

# %% [markdown]
# ### Question 4 · Pool (10 points)
#
# `states` has the shape (texts, positions, H), `A` is (H, M) and the vector $w$, called `v` here, is (M,), where $M$ is the size of the MLP's hidden layer. `weigh(scores)` does the work of question 3 for you: it takes scores of the shape (texts, positions), and returns their weights. Return $\phi(d)$ for every text, with the shape (texts, H).
#
# So that you can follow it by hand, the check's `weigh` is simpler than a softmax. Call the one that you are given.


# %% nbgrader={"grade": false, "grade_id": "attention_pool", "locked": false, "schema_version": 3, "solution": true}
def attention_pool(states, A, v, weigh):
    ### BEGIN SOLUTION
    weights = weigh(torch.tanh(states @ A) @ v)
    return (weights[:, :, None] * states).sum(dim=1)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_attention_pool", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(attention_pool)
### BEGIN HIDDEN TESTS


def _one_word_at_a_time(texts, positions, H, M):
    torch.manual_seed(M)
    states, A, v = torch.randn(texts, positions, H), torch.randn(H, M), torch.randn(M)
    expect = [sum(torch.sigmoid(v.dot(torch.tanh(h @ A))) * h for h in text) for text in states]
    return Case(states, A, v, torch.sigmoid, expect=torch.stack(expect))


check.hidden(
    attention_pool,
    "another `weigh`, several texts, a single position, and sizes that are equal",
    _one_word_at_a_time(3, 3, 3, 3),
    _one_word_at_a_time(2, 1, 4, 2),
    _one_word_at_a_time(1, 5, 2, 1),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `@` works on the last dimension of a tensor of any shape. Write down the shape after each step.
# - Give the weights a third dimension, with `[:, :, None]`, before you multiply.

# %% [markdown]
# ## Part 3: is it an explanation?
#
# Highlights are of use only if they pick out a few words. To measure that, borrow perplexity from lesson 07:
#
# $$\text{spread} = \exp\Big(-\sum_i a_i \log a_i\Big)$$
#
# Weight shared evenly among $k$ words has the spread $k$. So this is the number of words that the network in effect looks at.
#
# ### Question 5 · How many words does it look at? (5 points)
#
# `weights` has the shape (texts, positions), as question 3 returns it. Return each text's spread. A weight of 0 adds nothing to the sum, and an empty text has the spread 0.


# %% nbgrader={"grade": false, "grade_id": "attention_spread", "locked": false, "schema_version": 3, "solution": true}
def attention_spread(weights):
    ### BEGIN SOLUTION
    terms = torch.where(weights > 0, weights * weights.log(), 0)
    return torch.exp(-terms.sum(dim=1)) * (weights.sum(dim=1) > 0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_attention_spread", "locked": true, "points": 5, "schema_version": 3, "solution": false}
check(attention_spread)
### BEGIN HIDDEN TESTS
check.hidden(
    attention_spread,
    "uneven weights, and zeros between them",
    Case(tensor([[0.25, 0, 0.5, 0.25], [0.25, 0.25, 0.25, 0.25]]), expect=[8**0.5, 4]),
    Case(tensor([[0.0], [1], [0]]), expect=[0, 1, 0]),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - In torch, `0 * log(0)` is NaN. No gradient is needed here, so you may fix it afterwards.
# - What does the formula give for a row of zeros?

# %% [markdown]
# A highlight can look convincing and still have nothing to do with the verdict. There is a direct test: delete the highlighted words, and see whether the verdict changes more than when we delete others.
#
# ### Question 6 · Delete the highlights (15 points)
#
# `tokens` and `importance` both have the shape (texts, positions), and `lengths` holds each text's number of real tokens. From each text, delete the `count` real tokens with the greatest importance, or all of them if it has fewer. Close the gaps, keep the other tokens in their order, and fill the end with 0, the number of the special token `<pad>`.
#
# Return a pair: the new tokens, with the same shape and type as the old, and the new lengths. Between equal importances, delete the earlier token. Importances may be negative, and those in the padding mean nothing. `count` may be 0. Don't change the tensors that you are given. A loop over the texts is fine.


# %% nbgrader={"grade": false, "grade_id": "delete_highlights", "locked": false, "schema_version": 3, "solution": true}
def delete_highlights(tokens, importance, lengths, count):
    ### BEGIN SOLUTION
    result = torch.zeros_like(tokens)
    for j, n in enumerate(lengths.tolist()):
        ranked = importance[j, :n].argsort(descending=True, stable=True)
        kept = ranked[count:].sort().values
        result[j, : len(kept)] = tokens[j, kept]
    return result, (lengths - count).clamp(min=0)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_delete_highlights", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(delete_highlights)
### BEGIN HIDDEN TESTS
_batch = tensor([[7, 8, 7, 9], [5, 6, 0, 0], [0, 0, 0, 0]]), tensor([[1.0, 3, 1, 1], [-2, -1, 0, 0], [1] * 4])
check.hidden(
    delete_highlights,
    "equal and negative importances, a repeated token, an empty text, and counts of 0 and of more than fit",
    Case(*_batch, tensor([4, 2, 0]), 1, expect=([[7, 7, 9, 0], [5, 0, 0, 0], [0] * 4], [3, 1, 0])),
    Case(*_batch, tensor([4, 2, 0]), 2, expect=([[7, 9, 0, 0], [0] * 4, [0] * 4], [2, 0, 0])),
    Case(*_batch, tensor([4, 2, 0]), 0, expect=(_batch[0], [4, 2, 0])),
    Case(*_batch, tensor([4, 2, 0]), 9, expect=([[0] * 4] * 3, [0, 0, 0])),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - Cut each row to its real length first. Then the padding can't be chosen.
# - `argsort(descending=True, stable=True)` ranks the positions, and keeps equal ones in their order. Which part of the ranking survives, and how do you put it back in order?

# %% [markdown]
# ## The experiment
#
# Now your code meets real text. There is nothing to write in these cells, and each waits until the answers that it needs pass their checks. We are choosing between designs, so we score on the validation (dev) set and leave the test set alone.
#
# Here is the proposed network, made of your parts. It borrows the weights of an `nn.GRU`, but never calls it. For mean pooling, it sets every score to 0. To keep training short, it reads a review's first 30 tokens, and so does the Naive Bayes that it must beat.

# %% tags=["experiment"]
import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import BagOfWords, NaiveBayes, load_corpus, tokenize
from textclf_core.models.batching import UNK, Lexicon, is_word, pad, training_batches
from textclf_core.models.layers import WordEmbedding
from textclf_core.models.training import Network, train

reviews, dev, _ = load_corpus("rotten").split(seed=0)
lexicon = Lexicon(tokenize, max_words=8000, max_length=30, end=False)
numbers, dev_tokens = lexicon.learn(reviews.texts), pad(lexicon.encode(dev.texts))
dev_lengths = is_word(dev_tokens).sum(dim=1)
y, dev_y = ((part.labels == "positive").astype(np.int64) for part in (reviews, dev))

bag = BagOfWords(tokenizer=lambda text: tokenize(text)[:30])
bayes = make_pipeline(bag, NaiveBayes()).fit(reviews.texts, y)
print(f"Naive Bayes has a dev accuracy of {bayes.score(dev.texts, dev_y):.1%}.")
print(f"A dev review has {dev_lengths.float().mean():.1f} tokens on average.")


# %% tags=["experiment"]
class Highlighter(Network):
    def __init__(self, attend, K=16, H=16):
        super().__init__()
        self.attend, self.H = attend, H
        self.embedding = WordEmbedding(len(lexicon), K, word_dropout=0.2)
        self.gru, self.output = nn.GRU(K, H, batch_first=True, bidirectional=True), nn.Linear(2 * H, 2)
        self.A, self.v = nn.Parameter(torch.randn(2 * H, H) / H**0.5), nn.Parameter(torch.randn(H) / H**0.5)

    def read(self, x, lengths, backwards):
        W, U, b, b2 = self.gru.all_weights[backwards]
        W, U = W.T, U.T
        return read_padded(lambda x, h: gru_cell_step(x, h, W, U, b, b2), x, lengths, self.H, backwards)

    def states(self, tokens):  # (texts, positions, 2H)
        x, lengths = self.embedding(tokens), is_word(tokens).sum(dim=1)
        return torch.cat([self.read(x, lengths, False), self.read(x, lengths, True)], dim=2)

    def forward(self, tokens):
        def weigh(scores):  # keeps the weights, for us to look at
            self.weights = attention_weights(scores * self.attend, is_word(tokens).sum(dim=1))
            return self.weights

        return self.output(attention_pool(self.states(tokens), self.A, self.v, weigh))

    def loss(self, tokens, labels):
        return {"loss": nn.functional.cross_entropy(self(tokens), labels)}


# %% [markdown]
# ### The first claim: equal to torch's GRU
#
# We give 64 real reviews to your encoder, and to torch's layer in two ways: packed, as in lesson 08, and simply padded.

# %% tags=["experiment"]
if check.ready(gru_cell_step, read_padded):
    torch.manual_seed(0)
    network, tokens, lengths = Highlighter(attend=True).eval(), dev_tokens[:64], dev_lengths[:64]
    ours, x = network.states(tokens), network.embedding(tokens)
    packed = nn.utils.rnn.pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False)
    theirs = {
        "packed": nn.utils.rnn.pad_packed_sequence(network.gru(packed)[0], True, total_length=30)[0],
        "padded": network.gru(x)[0],
    }
    for name, states in theirs.items():
        gaps = (ours - states)[is_word(tokens)].abs().chunk(2, dim=1)
        print(f"{name}: the largest gap is {gaps[0].max():.0e} forwards and {gaps[1].max():.0e} backwards")

# %% [markdown]
# ### The second claim: attention is more accurate
#
# Each design trains for two epochs, from three seeds.


# %% tags=["experiment"]
def fit(attend, seed):
    torch.manual_seed(seed)
    network, batches = Highlighter(attend), training_batches(numbers, 200, np.random.default_rng(seed), y)
    list(train(network, batches, steps=60, learning_rate=0.03, clip=1.0))
    return network.eval().requires_grad_(False)


model_parts = gru_cell_step, read_padded, attention_weights, attention_pool
if check.ready(*model_parts, attention_spread):
    runs = [(pooling, seed) for pooling in ("mean", "attention") for seed in range(3)]
    networks = {
        (pooling, seed): fit(pooling == "attention", seed) for pooling, seed in tqdm(runs, leave=False)
    }
    results = {}
    for run, network in networks.items():
        accuracy = 100 * np.mean(network(dev_tokens).argmax(dim=1).numpy() == dev_y)
        results[run] = {"dev, %": accuracy, "mean spread": attention_spread(network.weights).mean().item()}
    display(pd.DataFrame(results).rename_axis(columns=["pooling", "seed"]).round(1))

# %% [markdown]
# ### The third claim: the highlight is the reason
#
# First a look. Each line shows one seed's verdict, and its favourite word in capitals.

# %% tags=["experiment"]
if check.ready(*model_parts, attention_spread):
    attentive = [networks["attention", seed] for seed in range(3)]
    verdicts = [network(dev_tokens).argmax(dim=1) for network in attentive]
    attention = [network.weights for network in attentive]
    favourites = torch.stack(attention).argmax(dim=2)  # (seeds, texts)
    readable = (dev_lengths >= 8) & (dev_lengths <= 12) & (dev_tokens != UNK).all(dim=1)
    for j in torch.nonzero(readable)[:3, 0]:
        for seed in range(3):
            words = lexicon.decode(dev_tokens[j])
            words[favourites[seed, j]] = f"[{words[favourites[seed, j]].upper()}]"
            print("+" if verdicts[seed][j] else "−", *words)
        print()
    agreed = (favourites == favourites[0]).all(dim=0)
    print(f"All three seeds choose the same word in {agreed.float().mean():.0%} of the reviews.")

# %% [markdown]
# Now the test. We delete one word from each dev review, and count how often the network's verdict changes. The word is chosen at random, or by attention, or by a much cheaper explanation: it is the word whose Naive Bayes evidence most favours the network's verdict.

# %% tags=["experiment"]
if check.ready(*model_parts, attention_spread, delete_highlights):
    of_word = dict(zip(bag.get_feature_names_out(), bayes[-1].evidence(), strict=True))
    evidence = tensor([of_word.get(token, 0.0) for token in lexicon.tokens])[dev_tokens]  # for "positive"
    torch.manual_seed(0)
    changed = {}
    for seed, (network, verdict) in enumerate(zip(attentive, verdicts, strict=True)):
        choices = {
            "at random": torch.rand(dev_tokens.shape),
            "by attention": attention[seed],
            "by Naive Bayes": evidence * (2 * verdict[:, None] - 1),
        }
        for name, importance in choices.items():
            shorter, _ = delete_highlights(dev_tokens, importance, dev_lengths, 1)
            changed[name, seed] = 100 * (network(shorter).argmax(dim=1) != verdict).float().mean().item()
    display(pd.Series(changed).rename_axis(["verdicts changed, %", "seed"]).unstack().round(1))

# %% [markdown] tags=["rubric"]
# ### Question 7 · Your note to the editor (15 points)
#
# In 150–250 words, say which of the three claims hold, and what the website should use. Quote figures from your own run, and explain why they came out as they did.
#
# | Points | A full answer |
# |---|---|
# | 3 | **The encoder.** Says which of torch's two results yours equals, and explains the one large gap. |
# | 4 | **Accuracy.** Sets the difference between the poolings beside the differences between seeds and beside Naive Bayes, and uses the spread to say what attention did. |
# | 6 | **Highlights.** Compares the three ways of deleting, uses the agreement between seeds, and gives a reason why the state with the most weight need not belong to the word that matters. |
# | 2 | **Doubt.** Names one weakness of the deletion test or of this experiment, and how you would fix it. |

# %% [markdown] nbgrader={"grade": true, "grade_id": "report", "locked": false, "points": 15, "schema_version": 3, "solution": true}
# ### BEGIN SOLUTION
# **The encoder: true.** Ours equals torch's packed GRU to about 1e-7, which is rounding. Against the padded one, the forward states agree but the backward states are out by 0.2, because that direction goes through the padding before it meets a word.
#
# **Accuracy: not shown.** Attention scores 72–75% and the mean 73–74%. It leads by under a point on average, and loses with one seed, while its own seeds differ by nearly three. Naive Bayes beats both, with 77%. The spread says why they are so alike: attention looks at 17–19 of a review's 21 tokens, so it is nearly a mean.
#
# **Highlights: only partly.** Deleting the favourite word changes about 17% of the verdicts, against 5% for a random word, so attention tells us something. But the word that Naive Bayes picks changes 28% of the *network's* verdicts, and the three seeds agree on their favourite in only a tenth of the reviews. Attention weighs states, not words. The state at *strange* has also read *delightfully*, and a heavy state may even vote against the verdict. The website should use Naive Bayes, whose highlights add up to its score exactly.
#
# **Doubt.** The contest is not quite fair: we told Naive Bayes which verdict to explain, and attention has no sign. I would rank words by attention times their state's vote. Longer training might sharpen the weights too.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Choose Kernel → Restart Kernel and Run All Cells, save, and run `textclf check hw4` in a terminal. Then hand in this `.ipynb` file. On Binder, download it first: Binder keeps nothing.
#
# **Further reading.** Cho and others, *Learning Phrase Representations using RNN Encoder–Decoder for Statistical Machine Translation* (EMNLP 2014), introduces the GRU. Yang and others, *Hierarchical Attention Networks for Document Classification* (NAACL 2016), pools much as you did. Serrano and Smith, *Is Attention Interpretable?* (ACL 2019), and Jain and Wallace, *Attention is not Explanation* (NAACL 2019), test the third claim.
