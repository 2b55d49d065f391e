# %% [markdown] tags=["slide"]
# # 11 · Convolutional networks
#
# **Must a model read a text from start to end, or is it enough to spot a few telling phrases?**
#
# By the end of this lesson you will be able to
#
# - build a phrase detector by hand, and a convolutional network from plain tensors;
# - read what each of its filters has learned;
# - measure how much word order a model uses;
# - say what a convolution gains over an RNN, and what it can never see.

# %% [markdown]
# You need n-grams from lesson 03, the ReLU neuron from lesson 06, and embeddings, padding and pooling from lessons 07 and 08. Their encoders read a text in order. Today's only looks for phrases.

# %%
import time
from itertools import product

import numpy as np
import pandas as pd
import torch
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from torch import nn
from tqdm.auto import tqdm

from textclf_core import BagOfWords, CNNClassifier, NaiveBayes, RNNClassifier, load_corpus, tokenize
from textclf_core.explore import convolutional_networks as explorers
from textclf_core.explore import convolutional_networks_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.cnn import ConvolutionalNetwork
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.convolutional_networks import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Most phrases are new
#
# "Waste of time" decides a review, wherever it stands. A bag of n-grams can learn that, but only for phrases that it has met in training.

# %% tags=["same-slide"]
train, dev, _ = load_corpus("rotten").split(seed=0)


def ngrams(texts, size):
    return [tuple(t[i : i + size]) for t in map(tokenize, texts) for i in range(len(t) - size + 1)]


for size in [1, 2, 3, 4]:
    seen = set(ngrams(train.texts, size))
    new = [ngram not in seen for ngram in ngrams(dev.texts, size)]
    print(f"{np.mean(new):.0%} of the validation (dev) set's {size}-grams are new")

# %% [markdown]
# By three words, the bag has no column for most of what it meets. And its columns are unrelated: a hundred examples of "not bad" teach it nothing about "never boring". What we want is a detector for a *kind* of phrase, "a negation, then a negative word", that fires on every member of the family. Similar words can have similar embeddings, so let's look for patterns in those.

# %% [markdown] tags=["slide"]
# ## A filter is an n-gram detector
#
# Start with embeddings that we can read. Each has $D = 3$ entries: is the word a negation, positive or negative? Any other word is all zeros.

# %% tags=["same-slide"]
negation, positive, negative, neutral = [1.0, 0, 0], [0, 1.0, 0], [0, 0, 1.0], [0.0, 0, 0]
meaning = {"not": negation, "never": negation, "good": positive, "funny": positive}
meaning |= {"bad": negative, "boring": negative}


def embed(text):
    return torch.tensor([meaning.get(token, neutral) for token in tokenize(text)])  # (tokens, D)


x = embed("not bad at all")
x

# %% [markdown] tags=["slide"]
# A **filter** holds one vector for each place of the phrase that it seeks. This one seeks a negation, then a negative word.

# %% tags=["same-slide"]
F, beta = torch.tensor([negation, negative]), -1.0
figures.draw_window(
    tokenize("not bad at all"), x.numpy(), ["negation", "positive", "negative"], F.numpy(), beta, end=2
)

# %% [markdown] tags=["slide"]
# ### The formula
#
# A filter of **width** $s$ has weights $F_1, \dots, F_s$, each a vector of $D$ numbers, and a bias $\beta$. A **window** is $s$ tokens in a row. The filter's **match** with the window that ends at token $i$ is
#
# $$a_i = \beta + F_1 \cdot x_{i-s+1} + \dots + F_s \cdot x_i = \beta + \sum_{j=1}^{s} F_j \cdot x_{i-s+j}$$
#
# Its **activation** is $\text{ReLU}(a_i) = \max(0, a_i)$. Computing $a_i$ at every $i$, with the same weights, is a **convolution**, and the row of results is a **feature map**.

# %% [markdown]
# Here $x_i$ is the embedding of token $i$, as in lesson 07. We write the filter's bias as $\beta$, to keep $b$ for the classifier's. Slide our filter along "not bad at all":
#
# | Window | $F_1 \cdot x_{i-1}$ | $F_2 \cdot x_i$ | $a_i$, with $\beta = -1$ | $\text{ReLU}(a_i)$ |
# |---|---|---|---|---|
# | not bad | 1 | 1 | 1 | **1** |
# | bad at | 0 | 0 | −1 | 0 |
# | at all | 0 | 0 | −1 | 0 |
#
# Half a match, such as "not at" or "very bad", would give $1 - 1 = 0$. So the bias is a threshold, and together with the ReLU it makes an *and*: the filter fires only when both places match. It fires on "never boring" just as strongly, and never on "bad not".
#
# A filter is simply lesson 06's neuron, with one window's $sD$ numbers for its input. What is new is that the one neuron serves every position. This is **weight sharing**: what it learns at the start of one review, it knows at the end of another. (Strictly, our formula is a **cross-correlation**. A true convolution reverses the filter first, which makes no difference when its weights are learned.)
#
# ### Exercise 1 · Design a filter
#
# Let the embeddings be one-hot: token number `t` is a vector of `size` zeros with a 1 in place `t`. `pattern` is a list of token numbers, in which `None` means "any token". Return a pair `(F, beta)`, with `F` of shape (width, size), whose activation is 1 on every window that fits the pattern and 0 on all others. The check slides your filter over a text, which it lists as a third input.


# %%
def ngram_filter(pattern, size):
    ### BEGIN SOLUTION
    F = torch.zeros(len(pattern), size)
    for place, token in enumerate(pattern):
        if token is not None:
            F[place, token] = 1
    return F, 1 - F.sum()
    ### END SOLUTION


# %%
check(ngram_filter)

# %% [markdown] tags=["hints"]
# - Start from `torch.zeros(len(pattern), size)`. Make each place of the pattern add 1 when its token is there.
# - What does a full match then add up to? Choose the bias that leaves 1 of it.

# %% [markdown]
# So a filter can detect any n-gram, even one with holes. But the text "good" is shorter than our filter, so it has no window at all. And in a longer text the first word would only ever meet $F_1$. We therefore put $s - 1$ vectors of zeros at each end of the text, and let windows hang over the edge. Now every token meets every place of the filter.
#
# ### Exercise 2 · Count the windows
#
# A text has `n` tokens, and gets `padding` vectors of zeros at each end. How many windows of this `width` fit? One line is enough.


# %%
def count_windows(n, width, padding):
    ### BEGIN SOLUTION
    return max(0, n + 2 * padding - width + 1)
    ### END SOLUTION


# %%
check(count_windows)

# %% [markdown] tags=["hints"]
# - Without padding, the first window ends at token `width` and the last at token `n`.
# - A count is never negative.

# %% [markdown] tags=["slide"]
# ### The formula as a loop
#
# With $s - 1$ zeros at each end, $n$ tokens give $n + s - 1$ windows.


# %% tags=["same-slide"]
def convolve(x, F, beta):  # x: (tokens, D); F: (width, D)
    width, D = F.shape
    edge = torch.zeros(width - 1, D)
    padded = torch.cat([edge, x, edge])
    windows = range(len(x) + width - 1)
    return torch.stack([(padded[i : i + width] * F).sum() + beta for i in windows])  # (windows,)


convolve(x, F, beta)

# %% [markdown]
# The middle three numbers are those of our table. The outer two belong to the windows that hang over the ends.

# %% [markdown] tags=["slide"]
# ### Four filters
#
# A weight below 0 says "unless": the third fires on a positive word, unless a negation comes just before it.

# %% tags=["same-slide"]
unless = [-1.0, 0, 0]
team = {
    "negated negative": (torch.tensor([negation, negative]), -1.0),
    "negated positive": (torch.tensor([negation, positive]), -1.0),
    "plain positive": (torch.tensor([unless, positive]), 0.0),
    "plain negative": (torch.tensor([unless, negative]), 0.0),
}

# %% [markdown] tags=["same-slide"]
# **Predict first.** Where does each fire in "never funny , but not bad at all"? And in "not very bad"?

# %% [markdown] tags=["slide"]
# ### Slide it yourself

# %% tags=["same-slide"]
explorers.explore_sliding(embed, team)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Each match is written under the token at which its window ends. "Negated negative" fires on "not bad" alone, and "negated positive" on "never funny". The two plain filters stay silent, since both opinions are negated.
#
# In "not very bad", no window of two holds both *not* and *bad*. "Negated negative" misses it, and "plain negative" fires instead. To catch that phrase we need a filter of width 3 with zeros in the middle. This is why a network uses **several widths** side by side.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Max over time
#
# A long text has more windows than a short one, but a classifier needs a fixed number of features. Keep only each filter's best activation:
#
# $$\phi_f(d) = \max_i \; \text{ReLU}(a_{f,i})$$
#
# Here $f$ numbers the filters, and "time" means position. The feature says **whether** the phrase occurs. It forgets where, and how often.

# %% [markdown]
# This is lesson 08's max pooling. Why not the mean? One "waste of time" in 300 words would be divided by 300. Under the maximum it counts as much as in a text of three words.
#
# On top goes the linear score, or logit, that we have had since lesson 02, $z = w \cdot \phi(d) + b$. Let's give our four filters the weights $+1, -1, +1, -1$, and try the probe sentences.

# %% tags=["slide"]
features = pd.DataFrame(
    {name: [convolve(embed(text), *f).relu().max().item() for text in PROBES] for name, f in team.items()},
    index=PROBES,
)
features.assign(z=features @ [1, -1, 1, -1])

# %% [markdown] tags=["same-slide"]
# Four filters get all six probes right. That is a whole **convolutional neural network** (CNN), with weights set by hand.

# %% [markdown]
# The last two probes hold the same tokens, so no bag of words could do this. From here on, gradient descent will choose the filters and the embeddings.

# %% [markdown] tags=["slide"]
# ## Torch's layer is this loop
#
# `nn.Conv1d` holds many filters of one width. It wants the *positions last*.

# %% tags=["same-slide"]
torch.manual_seed(0)
layer = nn.Conv1d(in_channels=3, out_channels=8, kernel_size=3, padding=2)
print("weights (filters, D, width):", tuple(layer.weight.shape))

theirs = layer(x.T)  # (D, tokens) → (filters, windows)
ours = torch.stack([convolve(x, W.T, bias) for W, bias in zip(layer.weight, layer.bias, strict=True)])
print("matches (filters, windows): ", tuple(theirs.shape))
torch.allclose(ours, theirs, atol=1e-6)

# %% [markdown]
# The names come from pictures, where a pixel has three colour **channels** and a filter is also called a **kernel**. For us `in_channels` is $D$, `out_channels` is the number of filters, and `kernel_size` is the width. It is "1d" because a filter slides along the text only. The order of an embedding's entries means nothing.

# %% [markdown] tags=["slide"]
# ### Padding can win the maximum
#
# A batch fills up a short text with vectors of zeros. Harmless?

# %% tags=["same-slide"]
with torch.no_grad():
    alone = layer(embed("good").T)  # (filters, 3 windows)
    in_batch = layer(torch.cat([embed("good"), torch.zeros(5, 3)]).T)  # (filters, 8 windows)

rows = {"alone": alone, "padded": in_batch, "padded, first 3 windows": in_batch[:, :3]}
table = pd.DataFrame({name: a.relu().amax(dim=1).tolist() for name, a in rows.items()})
table.assign(bias=layer.bias.tolist()).T.rename_axis(columns="filter").round(2)

# %% [markdown] tags=["same-slide"]
# A window of zeros has the match $a = \beta$, so it must be masked.

# %% [markdown]
# If the bias is positive, and the real words all push the match *below* it, then padding wins. Find a column where the first two rows differ, and you will see the bias there. The text's score would then depend on its neighbours in the batch. So only windows that hold at least one real token may compete, as in the third row.
#
# ### Exercise 3 · A masked maximum
#
# `a` holds one filter's matches for a padded batch, with the shape (texts, windows). Counting from 0, column $i$ is the window that ends at token $i$, so the first columns hang over the start of the text, and `lengths` holds each text's number of real tokens. Return each text's feature: its largest activation over the windows that hold a real token. An empty text gets 0.


# %%
def best_match(a, lengths, width):
    ### BEGIN SOLUTION
    windows = (lengths + width - 1) * (lengths > 0)
    real = torch.arange(a.shape[1]) < windows[:, None]  # (texts, windows)
    return (a.relu() * real).amax(dim=1)
    ### END SOLUTION


# %%
check(best_match)

# %% [markdown] tags=["hints"]
# - First find how many windows count for each text. Then `torch.arange(a.shape[1]) < windows[:, None]` is the mask.
# - After the ReLU nothing is below 0, so a masked window can simply be set to 0. `amax(dim=1)` takes each row's maximum.

# %% [markdown] tags=["slide"]
# ## Kim's network
#
# Kim (2014) made this the standard CNN for sentences.

# %% tags=["same-slide"]
figures.draw_architecture()

# %% [markdown]
# Each width has its own set of filters. Their maxima are joined into one vector $\phi(d)$, with an entry for every filter, whatever the text's length.

# %% tags=["slide"]
draw_pipeline(
    "A CNN is logistic regression on learned n-gram detectors",
    text='"not bad at all"',
    features="each filter's\nbest match\n$\\phi_f = \\max_i\\, \\mathrm{ReLU}(a_{f,i})$",
    score="$z_c = w_c \\cdot \\phi(d) + b_c$",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %% [markdown] tags=["slide"]
# ### How a filter learns
#
# Only the winning window, which ends at $i^*$, gets a gradient. For a filter that fires, with the feature $\phi$,
#
# $$\frac{\partial \phi}{\partial F_j} = x_{i^* - s + j} \qquad\qquad \frac{\partial \phi}{\partial x_{i^* - s + j}} = F_j$$

# %% [markdown]
# To see why, nudge a losing window a little. It still loses, so the maximum doesn't move, and its slope is 0. For the winner, $\phi = \beta + \sum_j F_j \cdot x_{i^* - s + j}$, and the slope of a dot product in one vector is the other vector. So when a stronger feature would lower the loss, **the filter moves towards the phrase that it found, and the phrase's words move towards the filter**. That is how families of phrases form. Let's ask the autograd, with our first filter. Its gradient should be the embeddings of "not bad".

# %%
learner = F.clone().requires_grad_()
convolve(embed("funny and not bad at all"), learner, beta).relu().max().backward()
learner.grad

# %% [markdown] tags=["slide"]
# ### Dropout
#
# A filter can memorise a phrase that occurs in just one training review. So in training, toss a coin for each feature, and drop it with probability $\rho$:
#
# $$\tilde\phi_f = \begin{cases} 0 & \text{with probability } \rho \\ \phi_f \,/\, (1 - \rho) & \text{with probability } 1 - \rho \end{cases}$$
#
# Its mean is $\rho \cdot 0 + (1 - \rho) \cdot \phi_f / (1 - \rho) = \phi_f$. So for prediction we use $\phi$ as it is.

# %% [markdown]
# The coins are tossed afresh for every text at every step. With Kim's $\rho = 0.5$, any filter is missing half the time, so the network has to spread its evidence over many.
#
# ### Exercise 4 · Dropout
#
# The coins have been tossed for you: `kept` is True for each feature of `phi` that survives. Return what the linear layer should see. `training` is True or False.


# %%
def drop(phi, kept, rho, training):
    ### BEGIN SOLUTION
    return phi * kept / (1 - rho) if training else phi
    ### END SOLUTION


# %%
check(drop)

# %% [markdown] tags=["hints"]
# - Multiplying by False gives 0, and multiplying by True changes nothing.
# - There are two cases, and the coins matter in only one of them.

# %% [markdown] tags=["slide"]
# ## Train it
#
# We take 32 filters of each of three widths, and train with lesson 07's loop for about three epochs.

# %% tags=["same-slide"]
sizes = {"embedding_size": 32, "max_words": 20_000, "max_length": 500, "batch_size": 32}
recipe = {"dropout": 0.5, "word_dropout": 0.1, "steps": 600, "learning_rate": 0.003}
cnn = CNNClassifier(widths=[2, 3, 4], filters=32, **sizes, **recipe).fit(train.texts, train.labels)

print(f"Validation accuracy: {cnn.score(dev.texts, dev.labels):.1%}")
for name, part in cnn.network_.named_children():
    print(f"{name:13} {sum(weights.numel() for weights in part.parameters()):8,} weights")

# %% [markdown]
# A filter of width $s$ has $32s + 1$ weights, so ours have $32 \cdot (65 + 97 + 129) = 9{,}312$ in all. Nearly all of the model is its table of embeddings.
#
# Here is the whole forward pass, with our own `convolve` and the trained weights, one text at a time. The package takes the texts in one padded batch.


# %% tags=["slide"]
@torch.no_grad()
def plain_forward(network, tokens):
    x = network.embedding.weight[tokens]  # (tokens, D)
    filters = [pair for conv in network.convolutions for pair in zip(conv.weight, conv.bias, strict=True)]
    phi = torch.stack([convolve(x, W.T, beta).relu().max() for W, beta in filters])  # (filters,)
    return network.output.weight @ phi + network.output.bias  # (classes,)


texts = ["dull", "a warm and clever portrait of a family"]
ours = [plain_forward(cnn.network_, cnn.encode([text])[0]).softmax(dim=0)[1].item() for text in texts]
pd.DataFrame({"plain tensors": ours, "the package": cnn.predict_proba(texts)[:, 1]}, index=texts).round(5)

# %% [markdown]
# They agree. In the package's network below, `features` takes a shortcut. It keeps its weights in `Conv1d` layers, but never calls them: `max_over_time` does the convolution and the masked maximum in one step, with a backward pass that visits only the winning windows. `matches` is the plain way, and gives the same features.

# %%
show_source(ConvolutionalNetwork)

# %%
tokens = cnn.encode(["a warm and clever portrait of a family"])
plain = torch.cat([a.relu().amax(dim=1) for a in cnn.network_.matches(tokens)], dim=1)  # (texts, filters)
torch.allclose(plain, cnn.network_.features(tokens), atol=1e-5)

# %% [markdown] tags=["slide"]
# ## What have the filters learned?
#
# Show each filter the validation texts, and keep the n-grams that activate it most.
#
# **Predict first.** Will one filter's n-grams share their words, or their meaning?

# %% tags=["same-slide"]
strongest = cnn.strongest_ngrams(dev.texts, top=4)
explorers.explore_ngrams(strongest)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Often both. Look for a family, such as "… portrait of" or "… dull", in which one place of the filter holds a fixed word and another takes any of several. The network never trained on these texts, so most of the longer phrases are new to it, and it recognises them all the same. A filter's weight is how much more it adds to its class's logit than to the average class's.
#
# They are less tidy than our hand-made ones, though. Many overlap, some mix several patterns, and some fire on "never a dull" as strongly as on "too dull". And these are only a filter's *best* matches. The classifier counts the weaker ones too.
#
# </details>

# %% [markdown] tags=["slide"]
# ### A learned filter at work
#
# **Predict first.** Does the match come from the whole phrase, or from one word? Put "never" before *dull*.

# %% tags=["same-slide"]
explorers.explore_learned_sliding(cnn, strongest)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Choose a filter that votes for negative, and move the window to its best match. The second row shows each word's share. A strong word like *dull* tends to supply most of it. *Never* doesn't cancel that, and for some filters it even adds to it. Most negative words in these reviews are not negated, so just spotting them is the quickest way to lower the loss.
#
# </details>
#
# ### Exercise 5 · Trace the verdict to the words (harder)
#
# With two classes, filter $f$ adds the vote $w_f\,\phi_f(d)$ to the log-odds, and one window earned it. Share each filter's vote equally among the *real* tokens of its winning window, and return each token's total.
#
# `a` holds the matches for one text of $n \ge 1$ tokens, with the shape ($n$ + width − 1, filters). Counting from 0, row $i$ is the window that ends at token $i$. `w` has a weight for each filter. There are no ties.


# %%
def word_votes(a, w, width):
    ### BEGIN SOLUTION
    votes = torch.zeros(len(a) - width + 1)
    best, ends = a.max(dim=0)
    for vote, end in zip(w * best.relu(), ends.tolist(), strict=True):
        first, last = max(end - width + 1, 0), min(end, len(votes) - 1)
        votes[first : last + 1] += vote / (last - first + 1)
    return votes
    ### END SOLUTION


# %%
check(word_votes)

# %% [markdown] tags=["hints"]
# - `a.max(dim=0)` returns each filter's best match and its row. Loop over the filters.
# - The window covers the tokens from `end - width + 1` to `end`. Cut that range to the tokens that exist.
# - Test yourself: the totals must add up to $w \cdot \phi(d)$.

# %% [markdown] tags=["slide"]
# ## Does it use word order?
#
# Shuffle the words of each validation text. A model that only counts words won't notice. The more a model relies on order, the more it will lose.


# %% tags=["same-slide"]
def shuffled(texts):
    random = np.random.default_rng(0)
    return [" ".join(random.permutation(tokenize(text))) for text in texts]


shuffled(["the plot is not bad at all"])

# %% [markdown]
# A CNN of width 1 is our control: it has as many filters, but each sees one word, so it knows nothing of order. We also try one with no dropout of either kind. The table gives the means of three seeds.

# %%
designs = {
    "CNN, width 1": clone(cnn).set_params(widths=[1], filters=96),
    "CNN, widths 2–4": cnn,
    "the same, no dropout": clone(cnn).set_params(dropout=0, word_dropout=0),
}
bigram_bayes = make_pipeline(BagOfWords(ngrams=2), NaiveBayes())
models = {("Naive Bayes, bigrams", 0): clone(bigram_bayes).fit(train.texts, train.labels)}
for name, seed in tqdm([(name, seed) for name in designs for seed in range(3)], leave=False):
    model = clone(designs[name]).set_params(random_state=seed, progress=False)
    models[name, seed] = model.fit(train.texts, train.labels)


# %%
def measure(model, train, dev, dev_shuffled):
    return {
        "train": 100 * model.score(train.texts[:1000], train.labels[:1000]),
        "dev": 100 * model.score(dev.texts, dev.labels),
        "dev, shuffled": 100 * model.score(dev_shuffled, dev.labels),
    }


jumbled = shuffled(dev.texts)
runs = pd.DataFrame({run: measure(model, train, dev, jumbled) for run, model in models.items()}).T
by_design = runs.groupby(level=0, sort=False)

# %% [markdown] tags=["slide"]
# ### On sentences, counting wins

# %% tags=["same-slide"]
by_design.mean().assign(**{"dev, best seed": by_design["dev"].max()}).round(1)

# %% [markdown] tags=["same-slide"]
# Accuracy in %. The CNN never reaches Naive Bayes, and shuffling costs each only a point or two.

# %% [markdown]
# **Without pretrained vectors, the CNN loses to bigram Naive Bayes on sentences.** Those are embeddings that were first learned from other text, as in lesson 13. Ours start at random, so the network must learn what every word means from six thousand labels, and many words occur only once. On a similar corpus, Kim reports 76.1% from random embeddings, where Wang and Manning's bigram Naive Bayes has 79.0%. Kim's 81.5% starts from embeddings that were trained on 100 billion words of news.
#
# With every phrase destroyed, the CNN keeps nearly all its accuracy. The control, which can't see order at all, is only about a point behind. So most of what our network knows is which words occur. **A bag of words is often enough.** Dropout holds the training accuracy down, but in so short a run it changes the validation accuracy less than the seed does.
#
# Do phrases need more text? A fair test changes only that. We take 1,500 and then 12,000 reviews of `imdb`, cut to 120 tokens for every model, and train each network for three epochs, from three seeds. This is the longest wait of the lesson.

# %%
long_train, long_dev, _ = load_corpus("imdb").split(seed=0)
long_train = long_train[:12_000]
for part in (long_train, long_dev):
    part.texts = [" ".join(tokenize(text)[:120]) for text in part.texts]

rivals = {
    ("Naive Bayes, words", 0): make_pipeline(BagOfWords(), NaiveBayes()),
    ("Naive Bayes, bigrams", 0): bigram_bayes,
}
for name, seed in product(["CNN, width 1", "CNN, widths 2–4"], range(3)):
    rivals[name, seed] = clone(designs[name]).set_params(steps=None, epochs=3, random_state=seed)

# %%
results, jumbled = {}, shuffled(long_dev.texts)
for size, (name, seed) in tqdm(list(product([1500, 12_000], rivals)), leave=False):
    sample = long_train[:size]
    model = clone(rivals[name, seed]).fit(sample.texts, sample.labels)
    results[size, name, seed] = measure(model, sample, long_dev, jumbled)
long_cnn = model  # the last: widths 2–4, on 12,000 reviews

# %% [markdown] tags=["slide"]
# ### The same models, with eight times the text

# %% tags=["same-slide"]
by_size = pd.DataFrame(results).T.groupby(level=[0, 1], sort=False)
by_size.mean().assign(**{"dev, range of seeds": by_size["dev"].agg(np.ptp)}).round(1)

# %% [markdown] tags=["same-slide"]
# More text lets the CNN catch up with counting words. Its phrases still add only about a point.

# %% [markdown]
# With 1,500 reviews the wide filters do *worse* than the control. With 12,000 they are ahead, but by less than seeds differ. Bigrams add about two points to Naive Bayes at either size, and it stays the best.
#
# The largest drop under shuffling is not the CNN's. Bigram Naive Bayes loses five points, and falls *below* Naive Bayes on words. So a shuffle overstates what order is worth: it also creates phrases that nobody wrote, and they mislead.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It is parallel.** All of a text's windows can be computed at the same time.

# %% tags=["same-slide"]
figures.draw_dependencies()

# %% [markdown]
# For both layers, the *work* grows in step with the length $n$. The difference is in the *waiting*. An RNN cannot begin $h_i$ until it has $h_{i-1}$, so it takes $n$ steps in a row, however many processors you own. A GPU has thousands, and a convolution can keep them all busy.
#
# Let's time the two on eight texts, with nearly equal numbers of weights, on a GPU if you have one.

# %%
device = "cuda" if torch.cuda.is_available() else "cpu"
conv, lstm = nn.Conv1d(64, 172, kernel_size=3).to(device), nn.LSTM(64, 64, batch_first=True).to(device)
print("Weights:", [sum(weights.numel() for weights in layer.parameters()) for layer in (conv, lstm)])


@torch.no_grad()
def milliseconds(layer, x):
    start = time.perf_counter()
    layer(x)
    if device == "cuda":
        torch.cuda.synchronize()  # a GPU works in the background, so wait for it
    return 1000 * (time.perf_counter() - start)


# %%
times = {}
for n in [16, 64, 256, 1024]:
    batch = torch.randn(8, n, 64, device=device)  # (texts, positions, D)
    inputs = {"convolution": (conv, batch.transpose(1, 2).contiguous()), "LSTM": (lstm, batch)}
    times[n] = {name: min(milliseconds(*pair) for _ in range(20)) for name, pair in inputs.items()}

# %% tags=["slide"]
figures.plot_times(pd.DataFrame(times).T, "GPU" if device == "cuda" else "CPU")

# %% [markdown] tags=["same-slide"]
# One CPU core must do the windows in turn too. A parallel design needs parallel hardware.

# %% [markdown]
# We keep the quickest of twenty tries. On one core, equal work takes about equal time. On a GPU, expect the convolution's line to stay nearly flat until the processors are all in use, while the LSTM's climbs from the start.

# %% [markdown] tags=["slide"]
# **It doesn't read in sequence.** In these reviews the critic hesitates, and the later word is the verdict.

# %% tags=["same-slide"]
hesitant = explorers.second_thoughts(gap=2)
print(*zip(hesitant.labels[:2], hesitant.texts[:2], strict=True), sep="\n")

tiny = {"embedding_size": 8, "dropout": 0, "word_dropout": 0, "steps": 100, "learning_rate": 0.03}
narrow = CNNClassifier(widths=[3], filters=8, **tiny).fit(hesitant.texts, hesitant.labels)
recurrent = RNNClassifier("lstm", pooling="max", hidden_size=16, **tiny).fit(hesitant.texts, hesitant.labels)
for name, model in {"CNN of width 3": narrow, "LSTM": recurrent}.items():
    print(f"{name}: {model.score(hesitant.texts, hesitant.labels):.0%} of the training texts")

# %% [markdown] tags=["slide"]
# **Predict first.** The CNN can't even learn its training data. What is the least width that can?

# %% tags=["same-slide"]
explorers.explore_reach(narrow, gap=2)

# %% [markdown]
# <details><summary>What happened</summary>
#
# It needs a width of at least the gap plus 2, so that one window holds both words. Below that, the two reviews have exactly the same windows: *dull* among *um*s, *great* among *um*s, and so on. Only their order differs, and the maximum throws that away. The features are equal, so no amount of training can help, and the loss stays at $\log 2$.
#
# </details>
#
# The LSTM carries the first word along in its state. A CNN is a bag again, of phrases in place of words.

# %% [markdown] tags=["slide"]
# ### Seeing farther: stacks and strides
#
# **Stack** a second layer of filters on the feature maps of the first. A **stride** of 2 moves a filter two places at a time. The tokens that one output can see are its **receptive field**.

# %% tags=["same-slide"]
figures.draw_receptive_fields()

# %% [markdown]
# With width 3, each further layer adds two tokens. After a stride of 2 the feature map is half as long, and its neighbours are two tokens apart, so the next layer adds four. `nn.Conv1d` takes `stride=2`, and a ReLU must stand between the layers, or they would amount to one wider filter.
#
# But *being able* to see a phrase does not mean that a network has learned it. Here are the probes, which four hand-made filters got right:

# %% tags=["slide"]
trained = {"CNN on rotten": cnn, "CNN on imdb": long_cnn}
pd.DataFrame({name: m.predict_proba(PROBES)[:, 1] for name, m in trained.items()}, index=PROBES).round(2)

# %% [markdown] tags=["same-slide"]
# P(positive). Both networks could see "not bad", and neither has learned that it is positive.

# %% [markdown] tags=["slide"]
# **Generating text of varying length is hard.** An RNN language model writes a token, updates its state, and stops when it draws `<end>`.
#
# Our CNN cannot be run backwards. Its features don't say where a phrase stood, what lay between, or how long the text was.

# %% tags=["same-slide"]
short, long = (cnn.encode(["very " * repeats + "dull"]) for repeats in (4, 100))
torch.allclose(cnn.network_.features(short), cnn.network_.features(long), atol=1e-6)

# %% [markdown]
# A text of 5 tokens and one of 101 have the very same features, so nothing could rebuild either from them. A convolution *can* be made into a language model: drop the maximum, and predict token $i + 1$ from the window that ends at $i$. But it then remembers only as far back as its windows reach. And it must still write one token at a time.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A filter is one neuron that slides over the embeddings. It detects a family of n-grams.
# - Max over time keeps the best match in each feature map. Padding must not compete.
# - Several widths, dropout and a linear score make Kim's network. You can read its filters.
# - It is parallel, but it sees order only inside a window, which stacking widens.
# - Shuffling the words costs only a few points, and costs bigram Naive Bayes the most. Even so, Naive Bayes wins.

# %% [markdown]
# ## Questions
#
# **1.** You paste a long review after itself. What happens to its features under a CNN? Compare multinomial Naive Bayes.
#
# <details><summary>Answer</summary>
#
# Almost nothing. Every old window is still there, and a maximum ignores repeats. Only the few new windows across the join could raise a feature. Naive Bayes doubles its evidence. Homework 6 builds a pooling that notices repeats.
#
# </details>
#
# **2.** The package takes the maximum first and the ReLU afterwards. Why is that the same? Would it be with the mean?
#
# <details><summary>Answer</summary>
#
# The ReLU never falls as its input rises, so the largest match also has the largest activation. With the mean it fails: the matches 1 and −1 give 0.5 one way and 0 the other.
#
# </details>
#
# **3. On paper.** Remove the ReLU, and *sum* over all the windows in place of the maximum. Prove that nothing is left of word order.
#
# <details><summary>Answer</summary>
#
# Swap the two sums in $\sum_i a_i$. With our padding, every token meets every place of the filter once, so $\sum_i a_i = (n + s - 1)\,\beta + (F_1 + \dots + F_s) \cdot \sum_i x_i$. That depends only on which tokens occur, and how often. A filter detects phrases only because something that isn't linear follows it.
#
# </details>
#
# **4.** How many layers of width 3 does it take to see 101 tokens? And if each has a stride of 2?
#
# <details><summary>Answer</summary>
#
# $L$ layers see $2L + 1$ tokens, so it takes 50. With strides they see 3, 7, 15, and in general $2^{L+1} - 1$, so 6 are enough.
#
# </details>
#
# ## Further reading
#
# - Kim, "Convolutional Neural Networks for Sentence Classification" (2014), is short, and you can now read it. Our model is its "CNN-rand".
# - Collobert and others, "Natural Language Processing (Almost) from Scratch" (2011), used max over time before it.
# - Jacovi, Sar Shalom and Goldberg, "Understanding Convolutional Neural Networks for Text Classification" (2018), looks inside the filters, one place at a time.
# - Srivastava and others, "Dropout: A Simple Way to Prevent Neural Networks from Overfitting" (2014).

# %% [markdown] tags=["slide"]
# **Next:** [12 · Choosing a model](12_choosing_a_model.ipynb)
