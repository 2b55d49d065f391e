# %% [markdown] tags=["slide"]
# # 08 · Reading in both directions
#
# **Are two directions better than one?**
#
# By the end of this lesson you will be able to
#
# - build a bidirectional network, and take the right states from it;
# - pool states in three ways, and catch padding bugs with one test;
# - put a claim about an architecture to a fair trial.

# %% [markdown]
# You need the LSTM, padding and the end-to-end classifier of lesson 07. Today's idea takes one line: read the text backwards too. That line needs care, since the wrong versions run without complaint. Then we shall ask whether it was worth it.

# %%
from itertools import product

import pandas as pd
import torch
from sklearn.pipeline import make_pipeline
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence
from tqdm.auto import tqdm

from textclf_core import BagOfWords, NaiveBayes, RNNClassifier, load_corpus, tokenize
from textclf_core.explore import bidirectional_rnn as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.layers import pool, reverse
from textclf_core.models.rnn import RecurrentNetwork
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.bidirectional_rnn import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Which kind of match?
#
# How far apart are an LSTM's states, as it reads these two sentences?

# %% tags=["same-slide"]
pair = [tokenize("the match ended in penalties"), tokenize("the match lit a candle")]
torch.manual_seed(0)
embedding = {word: torch.randn(3) for word in sorted({*pair[0], *pair[1]})}
sport, fire = (torch.stack([embedding[word] for word in words]) for words in pair)  # (positions, 3)

one_way = nn.LSTM(input_size=3, hidden_size=4).requires_grad_(False)
distance = (one_way(sport)[0] - one_way(fire)[0]).norm(dim=1)
pd.DataFrame([*pair, distance.double().round(decimals=2).tolist()], ["sport", "fire", "distance"])

# %% [markdown]
# At *match* the distance is exactly 0. This network is untrained, and `requires_grad_(False)` freezes it, but no training could change that 0. The state $h_i$ is made from $t_1, \dots, t_i$, and the words that tell a game from a flame come later.
#
# An encoder that goes one way has a second weakness. We classify from its last state, so the first word has to survive every step, while the last word has only just arrived. Yet a news story often names its subject at the very start.
#
# A language model has no choice in this, since it must not see the words that it is to predict. A classifier is handed the whole text. It may read it in any order that it likes.

# %% [markdown] tags=["slide"]
# ## Two encoders, one from each end
#
# A **bidirectional** network runs two cells over the same embeddings, one from each end.

# %% tags=["same-slide"]
figures.draw_two_directions()

# %% [markdown] tags=["slide"]
# Each has its own weights, and starts from a state of zeros:
#
# $$\overrightarrow{h}_i = \overrightarrow{f}(x_i, \overrightarrow{h}_{i-1}) \qquad\qquad \overleftarrow{h}_i = \overleftarrow{f}(x_i, \overleftarrow{h}_{i+1})$$
#
# The forward state $\overrightarrow{h}_i$ has read tokens $1$ to $i$. The backward state $\overleftarrow{h}_i$ has read tokens $n$ down to $i$. For the whole document, take each encoder where it **finishes**:
#
# $$\phi(d) = [\,\overrightarrow{h}_n \,;\, \overleftarrow{h}_1\,]$$

# %% [markdown]
# As before, $x_i$ is the embedding of token $i$, the text has $n$ tokens, and a state has $H$ numbers. The brackets $[a \,;\, b]$ mean **concatenation**: one vector written after the other, which makes $2H$ numbers. The index always names a position in the *text*, and not a step in the reading. So $\overleftarrow{h}_1$ is the last state that the backward encoder computes. With LSTM cells, the network is called a **BiLSTM**.
#
# Try it by hand, with a toy cell that halves its state and adds the input, $h \leftarrow h/2 + x$, in both directions.
#
# | Position $i$ | 1 | 2 | 3 |
# |---|---|---|---|
# | $x_i$ | 8 | 0 | 4 |
# | forward, left to right | 8 | 4 | **6** |
# | backward, right to left | **9** | 2 | 4 |
#
# So $\phi(d) = [6 \,;\, 9]$. The first input gives only 2 of the forward encoder's 6, but 8 of the backward encoder's 9. Each remembers best what the other has most forgotten.

# %% [markdown] tags=["slide"]
# ### From plain tensors
#
# The backward encoder is lesson 07's loop. Flip the text, read it, and flip the states back.


# %% tags=["same-slide"]
def plain_lstm(x, W, U, b):  # x: (positions, embedding)
    h, m, states = torch.zeros(len(U)), torch.zeros(len(U)), []
    for x_i in x:
        input_, forget, new, output = (x_i @ W + h @ U + b).chunk(4)
        m = forget.sigmoid() * m + input_.sigmoid() * new.tanh()
        h = output.sigmoid() * m.tanh()
        states.append(h)
    return torch.stack(states)  # (positions, hidden)


# %% tags=["slide"]
def weights_of(layer, direction=0):  # torch keeps four tensors for each direction
    W, U, b_W, b_U = layer.all_weights[direction]
    return W.T, U.T, b_W + b_U


def plain_bilstm(x, forward_weights, backward_weights):
    forwards = plain_lstm(x, *forward_weights)  # (positions, hidden)
    backwards = plain_lstm(x.flip(0), *backward_weights).flip(0)  # (positions, hidden)
    return torch.cat([forwards, backwards], dim=1)  # (positions, 2 × hidden)


two_way = nn.LSTM(3, 4, bidirectional=True, batch_first=True).requires_grad_(False)
ours = plain_bilstm(sport, weights_of(two_way, 0), weights_of(two_way, 1))
ours.shape, torch.allclose(ours, two_way(sport)[0], atol=1e-5)

# %% [markdown]
# That is all that `bidirectional=True` does. Row $i$ of its output is $[\overrightarrow{h}_i \,;\, \overleftarrow{h}_i]$, and between them those two states have read every token. So each row describes one word *in the light of the whole text*. The two matches can now be told apart:

# %%
difference = two_way(sport)[0] - two_way(fire)[0]  # (positions, 2 × hidden)
distances = [half.norm(dim=1).tolist() for half in difference.chunk(2, dim=1)]
pd.DataFrame(distances, ["forward distance", "backward distance"], pair[0]).round(2)

# %% [markdown]
# ### Exercise 1 · Both ends
#
# `output` is such a layer's output for one text without padding, with the shape (positions, $2H$). Return $\phi(d)$.


# %%
def both_ends(output):
    ### BEGIN SOLUTION
    H = output.shape[1] // 2
    return torch.cat([output[-1, :H], output[0, H:]])
    ### END SOLUTION


# %%
check(both_ends)

# %% [markdown] tags=["hints"]
# - The first $H$ columns are the forward encoder's. In which row does each encoder finish?
# - `torch.cat([a, b])` concatenates two vectors.

# %% [markdown] tags=["slide"]
# ## Why `output[-1]` is wrong twice
#
# It is tempting to take the output's last position, and call it the final state.
#
# 1. **The backward half has barely begun.** At the last position it has read one token.
# 2. **In a batch, the last position is padding**, for every text but the longest.

# %% [markdown]
# With `batch_first=True` the same mistake is spelt `output[:, -1]`. Neither fault raises an error, and the shapes are right. The network even learns, since the forward half still carries something.
#
# The explorer makes a vector in four ways. To find out what each half has read, it asks the autograd which inputs have a gradient other than zero.

# %% [markdown] tags=["slide"]
# **Predict first.** Each half should read the four words and nothing else. Is it enough to take each direction's end?

# %% tags=["same-slide"]
figures.explore_ends()

# %% [markdown]
# <details><summary>What happened</summary>
#
# **The last column** is wrong in both halves. The backward one has read a single `<pad>`, so it is the same for every padded text. **The last real token** fixes the forward half only.
#
# **Each direction's end** is your answer to exercise 1, and it is right when the padding is 0. With padding, the backward encoder reads the pads *before* it meets a word. Lesson 07's rule, that padding cannot change a real token's state, holds only when the padding comes last. Now every backward state is wrong, and no choice of row can repair that. The encoder has to start in the right place.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Start each text at its own end
#
# **Packing** tells torch each text's length, so that it never reads the padding. Here "the match ended" shares a batch with a longer text.

# %% tags=["same-slide"]
x = torch.stack([sport, fire])  # (texts, positions, embedding)
x[0, 3:], lengths = 0, torch.tensor([3, 5])  # cut the first text short, and pad it

alone = two_way(sport[:3])[0][0, 4:]  # its backward state at the first token
unpacked = two_way(x)[0][0, 0, 4:]
_, (final, _) = two_way(pack_padded_sequence(x, lengths, batch_first=True, enforce_sorted=False))

states = {"alone": alone, "padded": unpacked, "packed": final[1, 0]}  # final[direction, text]
pd.DataFrame({name: state.tolist() for name, state in states.items()}).T.round(4)

# %% [markdown]
# The packed row equals the text's own state, and the padded row doesn't. Beside its output, an LSTM returns the final states and the final memories. With packing, those are taken where each encoder really finishes.
#
# There is another way, which needs nothing new from torch. Reverse each text *within its own length*, so that "not bad `<pad>`" becomes "bad not `<pad>`", and give that to an ordinary forward layer. The padding comes last again, where it is harmless.
#
# ### Exercise 2 · Reverse, but not the padding
#
# `tokens` has the shape (texts, positions), with 0 for padding, and `lengths` holds the texts' lengths. Return a tensor in which each text is reversed and its padding stays at the end. A loop is fine.


# %%
def reverse_texts(tokens, lengths):
    ### BEGIN SOLUTION
    result = tokens.clone()
    for row, n in enumerate(lengths):
        result[row, :n] = tokens[row, :n].flip(0)
    return result
    ### END SOLUTION


# %%
check(reverse_texts)

# %% [markdown] tags=["hints"]
# - Start from a copy, `tokens.clone()`, and change only the first `n` entries of each row.
# - Torch has no `[::-1]`. Use `.flip(0)` on the slice.

# %% [markdown] tags=["slide"]
# ### The package reverses every text at once

# %% tags=["same-slide"]
show_source(reverse)

# %% tags=["same-slide"]
backwards = torch.stack([plain_lstm(text, *weights_of(two_way, 1)) for text in reverse(x, lengths)])
torch.allclose(backwards[[0, 1], lengths - 1], final[1], atol=1e-5)  # the same as packing?

# %% [markdown]
# For a text of length 3 in 5 columns, `mirror` is 2, 1, 0, −1, −2. Where it is negative we keep the position itself, so `source` is 2, 1, 0, 3, 4. Then `gather` fetches those positions from each row. The result is the same as packing, and on a CPU it is usually quicker, because torch has faster code for plain rectangles.

# %% [markdown] tags=["slide"]
# ## Pooling: use every state
#
# The ends are far from the middle of a text, in either direction. So why use only the ends? With $h_i = [\overrightarrow{h}_i \,;\, \overleftarrow{h}_i]$, feature $j$ can be
#
# $$\text{mean: } \phi_j = \frac{1}{n} \sum_{i=1}^{n} h_{ij} \qquad\qquad \text{max: } \phi_j = \max_{1 \le i \le n} h_{ij}$$
#
# The mean asks *how much* of the text shows something. The maximum asks whether it shows *anywhere*.

# %% [markdown]
# In our toy table, the forward states 8, 4, 6 and the backward states 9, 2, 4 give the mean $[6 \,;\, 5]$ and the maximum $[8 \,;\, 9]$. The maximum is taken for each feature separately, so different features may come from different words.
#
# Pooling also changes how the gradient travels. From a final state, it reaches a word $k$ places away only through $k$ steps of the cell. The mean hands $1/n$ of it straight to every position. The maximum hands all of a feature's gradient straight to the position that won. Either way, a clue can be learned without being remembered for long.
#
# Both formulas stop at $n$, the text's own length. The package counts the final states as a third pooling, `"last"`, but today "pooling" means these two.
#
# ### Exercise 3 · Max pooling
#
# `states` has the shape (texts, positions, size), and every length is at least 1. Return each feature's maximum over the real tokens, with the shape (texts, size). Remember that an LSTM's states can be negative.


# %%
def max_pool(states, lengths):
    ### BEGIN SOLUTION
    padding = torch.arange(states.shape[1]) >= lengths[:, None]  # (texts, positions)
    return states.masked_fill(padding[:, :, None], -torch.inf).amax(dim=1)
    ### END SOLUTION


# %%
check(max_pool)

# %% [markdown] tags=["hints"]
# - `torch.arange(positions) >= lengths[:, None]` is True in the padding. Indexing with `None` adds a dimension of size 1, for broadcasting.
# - `states.masked_fill(mask, value)` replaces entries, and `.amax(dim=1)` takes maxima. Which value can never win?

# %% [markdown] tags=["slide"]
# ## Lab: find the bugs
#
# This should return the mean of each text's states, in both directions. `read` is a one-way layer. There are **three** bugs.


# %% tags=["same-slide"]
def suspect(read, x, lengths):  # x: (texts, positions, embedding), with zeros for padding
    forwards = read(x)  # (texts, positions, hidden)
    backwards = read(x.flip(1)).flip(1)  # (texts, positions, hidden)
    states = torch.cat([forwards, backwards], dim=2)  # (texts, positions, 2 × hidden)
    return states.sum(dim=1) / states.shape[1]  # (texts, 2 × hidden)


# %% [markdown]
# To keep it short, both directions share one layer. That is not a bug. On a single text the function is right, which is how such code gets past its author.


# %% tags=["slide"]
def read(x):
    return torch.stack([one_way(text)[0] for text in x])


vectors = {"alone": suspect(read, x[:1, :3], lengths[:1]), "in a batch": suspect(read, x, lengths)}
pd.DataFrame({name: vector[0].tolist() for name, vector in vectors.items()}).T.round(3)

# %% [markdown] tags=["same-slide"]
# **A text's vector must not depend on its neighbours in the batch.** If it does, your accuracy changes with the batch size, and a review gets one verdict in testing and another in use.

# %% [markdown]
# ### Exercise 4 · Write the test first
#
# `encode(x, lengths)` turns a padded batch into vectors. You are given a batch `x` of one text with no padding, of the shape (1, positions, size). Add three positions of zeros, and return whether the text's vector stays the same, to within `1e-5`.


# %%
def ignores_padding(encode, x):
    ### BEGIN SOLUTION
    lengths = torch.tensor([x.shape[1]])
    padded = torch.cat([x, torch.zeros(1, 3, x.shape[2])], dim=1)
    return torch.allclose(encode(x, lengths), encode(padded, lengths), atol=1e-5)
    ### END SOLUTION


# %%
check(ignores_padding)

# %% [markdown] tags=["hints"]
# - Call `encode` twice. `lengths` is a tensor of one number, and is the same both times.
# - `torch.cat([x, zeros], dim=1)` pads, and `torch.allclose(a, b, atol=1e-5)` compares.

# %% [markdown]
# ### Exercise 5 · Fix all three (harder)
#
# Copy the body of `suspect`, and repair it. You may use the package's `reverse`, but not its `pool`. Every length is at least 1. The check uses an encoder that you can run by hand, $h \leftarrow h/2 + x + 1$, and tells you how many bugs you have fixed.


# %%
def repaired(read, x, lengths):
    ### BEGIN SOLUTION
    forwards = read(x)
    backwards = reverse(read(reverse(x, lengths)), lengths)  # 1: the padding stays last
    states = torch.cat([forwards, backwards], dim=2)
    real = torch.arange(x.shape[1]) < lengths[:, None]
    total = (states * real[:, :, None]).sum(dim=1)  # 2: leave out the padding's states
    return total / lengths[:, None]  # 3: divide by the text's own length
    ### END SOLUTION


# %%
check(repaired)

# %% [markdown] tags=["hints"]
# - The function never uses `lengths`. It should, in three places.
# - What does the backward encoder meet first? Are the states in the padding zero, just because the inputs are?
# - The last line holds two of the bugs.

# %% [markdown] tags=["slide"]
# ## The package's network

# %% tags=["same-slide"]
show_source(pool)

# %% [markdown]
# The last line deals with a case that we have avoided. An empty text has no last state, its mean is 0/0, and its maximum is $-\infty$. It gets a vector of zeros.

# %% tags=["slide"]
show_source(RecurrentNetwork.read, RecurrentNetwork.features)

# %% [markdown]
# `is_word` is the mask of real tokens, so its sum is a text's length. `read` leaves the backward states in the order of reading. That makes `"last"` right for both directions, and a mean or a maximum doesn't care about order. The head and the training loop are those of lesson 07.

# %% tags=["slide"]
draw_pipeline(
    "A bidirectional network changes only the features",
    text='"not bad at all"',
    features="$[\\overrightarrow{h}_i \\,;\\, \\overleftarrow{h}_i]$, pooled by\nends, mean or max",
    score="MLP head\n$z = \\mathrm{MLP}(\\phi(d))$",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %% [markdown] tags=["slide"]
# ## Are two directions more robust?
#
# It is often said so. A fair trial needs
#
# - **equal size**, or we only learn that bigger is better;
# - **several seeds**, or we may only learn who was lucky;
# - **a meaning for "robust"**. We try two: doing well whatever the seed, and doing well when words that say nothing, *filler*, surround the text.

# %% [markdown]
# A second direction doubles the recurrent weights. But those grow faster than $H$ does, since $U$ is $H \times H$, so one encoder with $H = 64$ would be too large a rival for two with $H = 32$. With embeddings of size $D = 32$, a direction has $4H(D + H + 2)$ weights, counting torch's two biases. Two of size 32 have 16,896, and one of size 49 has 16,268. Its slightly wider head makes up most of the rest.
#
# The task is the topic of a news paragraph, from its first 30 tokens. For the second kind of robustness we put a sentence that says nothing at each end of every text of the validation (dev) set. The networks never meet that in training.

# %%
train, dev, _ = load_corpus("bbc-paragraphs").split(seed=0)
texts, dev_texts = ([" ".join(tokenize(text)[:30]) for text in part.texts] for part in (train, dev))

filler = "that is all we know for now , and there will be more on this later in the day ."
wrapped = [f"{filler} {text} {filler}" for text in dev_texts]

shapes = {1: {"bidirectional": False, "hidden_size": 49}, 2: {"bidirectional": True, "hidden_size": 32}}
recipe = {"cell": "lstm", "embedding_size": 32, "max_words": 5000, "steps": 400, "learning_rate": 0.01}

# %% [markdown] tags=["slide"]
# ### Eighteen networks
#
# Topics of news paragraphs: three poolings, one or two directions, three seeds.

# %% tags=["same-slide"]
trials, rows = list(product(["last", "mean", "max"], [1, 2], range(3))), []
for pooling, directions, seed in tqdm(trials, leave=False):
    model = RNNClassifier(pooling=pooling, random_state=seed, **shapes[directions], **recipe)
    model.fit(texts, train.labels)
    scores = model.score(dev_texts, dev.labels), model.score(wrapped, dev.labels)
    rows.append([pooling, directions, seed, model.n_parameters_, *scores])

runs = pd.DataFrame(rows, columns=["pooling", "directions", "seed", "weights", "plain", "wrapped"])
runs.groupby("directions")[["weights"]].first()

# %% tags=["slide"]
figures.plot_runs(runs, "plain", "A second direction helps the final state; pooling helps more")

# %% [markdown]
# With final states, the claim looks good. Two directions are more accurate on average, and their seeds lie closer together. One direction can do as well with a lucky seed, so a single run could have told either story. The backward encoder gives the start of the paragraph a short way to the head.
#
# But mean and max pooling give *every* word a short way, and they gain more. Once we pool, the second direction adds nothing that we can tell from the luck of the seed. Now for the filler words.

# %% tags=["slide"]
figures.plot_runs(runs, "wrapped", "With filler words at both ends, pooling stays far ahead")

# %% tags=["slide"]
means = runs.groupby(["pooling", "directions"], sort=False)[["plain", "wrapped"]].mean()
means.assign(lost=means["plain"] - means["wrapped"]).round(3)

# %% [markdown] tags=["same-slide"]
# Here two directions are **not** reliably more robust. With final states, they lose the most.

# %% [markdown]
# A likely reason is the very thing that helped before. Two encoders can do well by relying on whatever each has read last, which is the two ends of the text. Put filler there, and they fail. A single encoder had to learn to remember a clue. The networks that pool lose some accuracy too, but they stay far ahead, and among them neither one direction nor two leads steadily.
#
# This is one corpus, one kind of noise, three seeds and a short training. A validation set of about a thousand texts also leaves each accuracy uncertain by two or three points. It shows that "more robust" is not a law, and that you should try pooling before you add a direction.

# %% [markdown] tags=["slide"]
# ### And on reviews?

# %% tags=["same-slide"]
reviews, dev_reviews, _ = load_corpus("rotten").split(seed=0)
settings = recipe | {"pooling": "max", "max_words": 8000, "learning_rate": 0.005}

critics, scores = {}, {}
for directions, seed in tqdm(list(product([1, 2], range(2))), leave=False):
    critic = RNNClassifier(random_state=seed, **shapes[directions], **settings)
    critics[directions, seed] = critic.fit(reviews.texts, reviews.labels)
    scores[directions, seed] = critic.score(dev_reviews.texts, dev_reviews.labels)
pd.Series(scores).rename_axis(["directions", "seed"]).unstack().round(3)

# %% [markdown]
# With max pooling, and two seeds this time, it is a draw again. Is this the network that we built? Our plain loops get a short review on its own, and the package gets it in a batch beside a long one.

# %%
critic, review = critics[2, 0], "a moving film"
network = critic.network_
with torch.no_grad():
    embedded = network.embedding.weight[critic.encode([review])[0]]  # (positions, embedding)
    h = plain_bilstm(embedded, weights_of(network.forwards), weights_of(network.backwards))
    ours = network.head(h.amax(dim=0)).softmax(dim=0)  # (classes,)

print("plain tensors, alone:   ", ours.numpy().round(5))
print("the package, in a batch:", critic.predict_proba([review, "dull " * 200])[0].round(5))

# %% [markdown]
# ## What has each direction gathered?
#
# Stop the forward encoder at token $i$, and take the maximum of its states so far. That is just what it would report for a text that ended there. Do the same for the backward encoder, coming from the right.
#
# Each report is 32 numbers, which we cannot read. So the explorer fits a logistic regression to each direction's half of $\phi(d)$, on 1,500 training reviews, and shows its verdict on the report. This is route one of lesson 07, used as a measuring instrument, and is known as a **probing classifier**.

# %% [markdown] tags=["slide"]
# **Predict first.** At the word *but*, what does each encoder believe? Where should the two agree?

# %% tags=["same-slide"]
figures.explore_directions(critic, reviews[:1500])

# %% [markdown]
# <details><summary>What happened</summary>
#
# Read the upper row from the left, and the lower row from the right. At *but*, the forward encoder has met only positive words and the backward encoder only negative ones, so they disagree completely. The network's state at that word holds both views.
#
# Only two boxes have seen the whole review: the top right and the bottom left. On this mixed review they may still differ, and the head has to weigh them. On a plain one, such as "a dull and silly film", they agree. Both encoders react to much the same informative words, which may be why the second adds so little here.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **Every word is seen in its whole context.** Does that bring negation?

# %% tags=["same-slide"]
counter = make_pipeline(BagOfWords(), NaiveBayes()).fit(reviews.texts, reviews.labels)
print(f"Naive Bayes on the validation reviews: {counter.score(dev_reviews.texts, dev_reviews.labels):.3f}")

models = {"Naive Bayes": counter, "one way": critics[1, 0], "two ways": critics[2, 0]}
answers = {name: model.predict_proba(PROBES)[:, -1] for name, model in models.items()}  # the last class
pd.DataFrame(answers, PROBES).rename_axis(columns=f"P({counter.classes_[-1]})").round(2)

# %% [markdown]
# Both networks tell the last two probes apart, as no bag of words can. But "not bad at all" is still negative to them, and Naive Bayes is still ahead on the validation reviews. A better view of the text does not make up for having few examples.

# %% [markdown] tags=["slide"]
# **It is at its best when each token needs an answer**, as in marking names in a text. The two kinds of *match* need the words on their right.
#
# **It must wait for the end.** A new word changes every backward state, so there is no running verdict.
#
# **It cannot be a language model as it stands.** The backward encoder has seen the next word.
#
# **It is two loops**, and easy to get silently wrong.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Two encoders finish at opposite ends: $\phi(d) = [\overrightarrow{h}_n \,;\, \overleftarrow{h}_1]$.
# - `output[-1]` takes a backward state that has barely begun, and takes it from the padding.
# - Pack, or reverse each text within its length. Mask before you pool.
# - Test it: a text alone and in a batch must get the same answer.
# - At equal size, pooling mattered more than a second direction.

# %% [markdown]
# ## Questions
#
# **1.** Why not put the padding *before* each text, so that `output[-1]` is a real token?
#
# <details><summary>Answer</summary>
#
# That moves the trouble. Now the forward encoder reads the padding first, so its states depend on the batch. And the backward half of `output[-1]` has still read just one token.
#
# </details>
#
# **2. On paper.** Padding's embedding is all zeros, and so is the first state. Prove that a plain cell stays at zero through any number of pads if $b = 0$, and only then.
#
# <details><summary>Answer</summary>
#
# If the state is 0, a pad takes it to $\tanh(0\,W + 0\,U + b) = \tanh(b)$. With $b = 0$ that is 0 again, and so on by induction. Otherwise the first pad already moves it, since tanh is 0 only at 0. A trained bias is not 0.
#
# </details>
#
# **3.** A friend pools without a mask, but trains and tests in random batches of 64, and the accuracy is good. Is there any harm?
#
# <details><summary>Answer</summary>
#
# The network has learned to expect plenty of padding. In use it may be given one review at a time, with none: a kind of input that it has hardly met, and on which it was never tested.
#
# </details>
#
# **4.** You add the same filler sentence to the end of a review a hundred times. What happens under mean pooling? And under max pooling, in each direction?
#
# <details><summary>Answer</summary>
#
# The review's own states become a tiny part of the mean, so its evidence fades away. The forward states of the review don't change, so the forward maxima can only rise. But the backward encoder reads the filler *first*, which changes its states at the review's own words. Its maxima can rise or fall.
#
# </details>
#
# ## Further reading
#
# - Schuster and Paliwal, "Bidirectional Recurrent Neural Networks" (1997), is the origin of the idea.
# - Graves and Schmidhuber, "Framewise phoneme classification with bidirectional LSTM and other neural network architectures" (2005), joins it to the LSTM.
# - Conneau, Kiela, Schwenk, Barrault and Bordes, "Supervised Learning of Universal Sentence Representations from Natural Language Inference Data" (2017), compares ways to pool, and chooses a BiLSTM with max pooling.
# - Maini, Kolluru, Pruthi and Mausam, "Why and when should you pool? Analyzing Pooling in Recurrent Architectures" (2020), hides the informative words among filler, much as we did.

# %% [markdown] tags=["slide"]
# **Next:** [09 · Two losses, one network](09_dual_loss.ipynb)
