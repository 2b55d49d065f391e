# %% [markdown] tags=["slide"]
# # 10 · A generative network
#
# **Can a network classify a text by trying to write it?**
#
# By the end of this lesson you will be able to
#
# - turn a language model into a classifier with Bayes' rule;
# - show that Naive Bayes is such a model with its memory switched off;
# - make it write for a class, and read each word's vote in context;
# - say when a generative network is worth its cost.

# %% [markdown]
# You need Naive Bayes from lesson 02, and the LSTM language model from lesson 07. Lesson 01 raced a generative model against a discriminative one, and both were linear. Today we run that race with networks.

# %%
import itertools
import time

import numpy as np
import pandas as pd
import torch
from scipy.special import logsumexp, softmax
from sklearn.base import clone
from torch import nn

from textclf_core import (
    BagOfWords,
    GenerativeRNN,
    NaiveBayes,
    RNNClassifier,
    learning_curves,
    load_corpus,
    tokenize,
)
from textclf_core.explore import generative_rnn as figures
from textclf_core.explore.curves import plot_learning_curves
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.batching import PAD, UNK
from textclf_core.models.generative_rnn import ClassInContextNetwork, GenerativeNetwork, start_as_naive_bayes
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.generative_rnn import check
from textclf_core.teaching.source import show_source

# %% [markdown]
# Our corpus is `bbc`, with its five topics. To keep training to seconds, we cut each article down to its first 39 tokens: the headline and the start of the story. The special token `<end>` will make 40.

# %%
train, dev, _ = load_corpus("bbc").split(seed=0)
for part in (train, dev):
    part.texts = [" ".join(tokenize(text)[:39]) for text in part.texts]

print(f"{len(train):,} training texts, such as this one on {train.labels[0]}:\n{train.texts[0]}")

# %% [markdown] tags=["slide"]
# ## One fact, two votes
#
# How much should *blair* tell you, once you have read *tony*?

# %% tags=["same-slide"]
bag = BagOfWords()
counted = NaiveBayes().fit(bag.fit_transform(train.texts), train.labels)
votes = dict(zip(bag.get_feature_names_out(), counted.evidence("politics"), strict=True))
after = [b for text in train.texts for a, b in itertools.pairwise(text.split()) if a == "tony"]

print(f"Votes for politics: tony {votes['tony']:+.1f}, blair {votes['blair']:+.1f}")
print(f"After 'tony' comes 'blair' {after.count('blair')} times in {len(after)}.")

# %% [markdown]
# In the British news of 2004 and 2005, *blair* after *tony* is hardly a surprise: Tony Blair was the prime minister. A business writer who had got as far as *tony* would go on in the same way. Yet Naive Bayes takes the two words as independent, and adds both votes in full. That is the overconfidence of lesson 02.
#
# We assumed independence only because the exact factors of the chain rule were hopeless to *count*. But lesson 07 gave us a machine that estimates just such factors.

# %% [markdown] tags=["slide"]
# ## Naive Bayes without the naive part

# %% tags=["same-slide"]
figures.draw_dependencies()

# %% [markdown] tags=["slide"]
# A **class-conditional language model** is told the class, and gives the probability of a text $d = t_1, \dots, t_n$. Write $t_{<i}$ for all the tokens before $t_i$:
#
# $$P(d \mid c) = \prod_{i=1}^{n} P(t_i \mid t_{<i}, c)$$
#
# Bayes' rule makes it a classifier. Try every class, and keep the one with the best score:
#
# $$z_c = \log P(c) + \sum_{i=1}^{n} \log P(t_i \mid t_{<i}, c) \qquad\qquad \hat c = \operatorname*{argmax}_c\, z_c$$

# %% [markdown]
# The score $z_c$ is $\log P(c, d)$, the prior $P(c)$ is the class's share of the training texts, and a softmax of the scores gives the posterior $P(c \mid d)$. All that is as in lesson 02. The one change is the $t_{<i}$ behind the bar. Think of five journalists, one for each topic. Each reads the text word by word, guessing what comes next, and the text goes to the one who was least surprised.
#
# Here are some made-up numbers for two classes with equal priors.
#
# | | politics | business | ratio |
# |---|---|---|---|
# | $P(\textit{tony} \mid c)$ | 0.004 | 0.001 | 4 |
# | $P(\textit{blair} \mid c)$, for Naive Bayes | 0.008 | 0.002 | 4 |
# | $P(\textit{blair} \mid \textit{tony}, c)$ | 0.9 | 0.9 | 1 |
#
# Naive Bayes multiplies the first two ratios, for odds of 16 to 1 and a posterior of 0.94. The language model multiplies the first and the third, for odds of 4 to 1 and a posterior of 0.8. A word counts only for what it *adds*.
#
# ### Exercise 1 · Score the classes
#
# `p` has a row for each token of a text and a column for each class, and holds $P(t_i \mid t_{<i}, c)$. `prior` holds $P(c)$. Return the array of scores $z_c$. The text may be long.


# %%
def class_scores(p, prior):
    ### BEGIN SOLUTION
    return np.log(prior) + np.log(p).sum(axis=0)
    ### END SOLUTION


# %%
check(class_scores)

# %% [markdown] tags=["hints"]
# - The result has one number for each column, so the sum runs over axis 0.
# - Take the logarithms before you combine the tokens.

# %% [markdown] tags=["slide"]
# ## How to tell a network the class

# %% tags=["same-slide"]
figures.draw_architecture()

# %% [markdown]
# The plainest design would be five separate language models. But each would have to learn English from a fifth of the text, and most of English is the same in every topic. So, like Yogatama and others (2017), we let the classes share one LSTM. It never sees the class. Its state $h_{i-1}$ sums up `<start>` and the tokens before $t_i$, and the class comes in only at the last moment.

# %% [markdown] tags=["slide"]
# Lesson 07's language model had one output bias. Now each class has its own:
#
# $$P(t_i \mid t_{<i}, c) = \text{softmax}\big(\underbrace{h_{i-1} W_{\text{out}}}_{\text{what fits here}} + \underbrace{b_c}_{\text{what } c \text{ talks about}}\big)_{t_i}$$
#
# $W_{\text{out}}$ has a column for each token of $V$, and $b_c$ an entry for each. The sum in brackets holds the logits, and the subscript picks the entry of $t_i$.
#
# **Set $W_{\text{out}} = 0$ and $b_{ct} = \log P(t \mid c)$, and this is Naive Bayes.**

# %% [markdown]
# Note that this $b_c$ is a whole vector, where lesson 02's was one number. Now check the claim. With $W_{\text{out}} = 0$ the softmax sees only $b_c$. It exponentiates each entry, which gives $P(t \mid c)$, and divides by their sum, which is 1. So Naive Bayes is not a rival family. It is one setting of this network's weights.
#
# With any other $W_{\text{out}}$, the context multiplies each token's $P(t \mid c)$ by a factor $e^{s_t}$, where $s = h_{i-1} W_{\text{out}}$, and the results are scaled to sum to 1. After *tony*, let that factor be 5,000 for *blair* and 1 for every other token. With the numbers of our table:
#
# $$\text{politics: } \frac{5000 \times 0.008}{5000 \times 0.008 + 0.992} = 0.98 \qquad\qquad \text{business: } \frac{5000 \times 0.002}{5000 \times 0.002 + 0.998} = 0.91$$
#
# The ratio has dropped from 4 to under 1.1, although the factor was the same for both classes. The denominator did it: where a word is nearly certain, there is no room left for the classes to disagree.
#
# ### Exercise 2 · The next word, in every class
#
# `h` is one state, `W` is $W_{\text{out}}$ with shape (hidden, vocabulary), and `B` holds one $b_c$ in each row. Return the (classes, vocabulary) array of next-word probabilities. You may use scipy's `softmax`, imported above.


# %%
def next_word(h, W, B):
    ### BEGIN SOLUTION
    return softmax(h @ W + B, axis=1)
    ### END SOLUTION


# %%
check(next_word)

# %% [markdown] tags=["hints"]
# - `h @ W` is one row, and broadcasting adds it to every row of `B`.
# - Without an `axis`, scipy's softmax treats the whole table as one distribution.

# %% [markdown] tags=["slide"]
# ## From plain tensors
#
# Take a language of two words and two classes, with random weights.

# %% tags=["same-slide"]
torch.manual_seed(0)
END, TONY, BLAIR, START = range(4)  # START is read, but never predicted
embedding, lstm, output = nn.Embedding(4, 5), nn.LSTM(5, 6), nn.Linear(6, 3, bias=False)
nn.ModuleList([embedding, lstm, output]).requires_grad_(False)  # we shall not train these

E, W_out = embedding.weight, output.weight.T  # (4, embedding), (hidden, vocabulary)
W, U, b = lstm.weight_ih_l0.T, lstm.weight_hh_l0.T, lstm.bias_ih_l0 + lstm.bias_hh_l0
B = torch.tensor([[0.5, 0.2, 0.3], [0.7, 0.2, 0.1]]).log()  # (classes, vocabulary)


# %% tags=["slide"]
def log_likelihood(tokens):  # log P(d|c), of shape (classes,)
    h, m, total = torch.zeros(6), torch.zeros(6), torch.zeros(len(B))
    for before, token in itertools.pairwise([START, *tokens, END]):
        input_, forget, new, out = (E[before] @ W + h @ U + b).chunk(4)
        m = forget.sigmoid() * m + input_.sigmoid() * new.tanh()
        h = out.sigmoid() * m.tanh()  # lesson 07's LSTM, so far
        z = h @ W_out + B  # (classes, vocabulary)
        total += z[:, token] - z.exp().sum(dim=1).log()  # the log of the softmax
    return total


log_likelihood([TONY, BLAIR])

# %% [markdown]
# The loop reads the text once, however many classes there are. Only its last two lines are new. Torch's own layers should give the same two numbers, since a summed cross-entropy is minus a log-probability.

# %% tags=["slide"]
inputs, targets = torch.tensor([START, TONY, BLAIR]), torch.tensor([TONY, BLAIR, END])
shared = output(lstm(embedding(inputs))[0])  # (positions, vocabulary)
theirs = torch.stack([-nn.functional.cross_entropy(shared + b_c, targets, reduction="sum") for b_c in B])

theirs, torch.allclose(log_likelihood([TONY, BLAIR]), theirs, atol=1e-5)

# %% [markdown]
# Is $P(d \mid c)$ really a distribution over texts? In a language this small we can list them: the empty text, two texts of one word, four of two, and so on. Let's add up their probabilities.

# %%
total, running = torch.zeros(2), {}
for length in range(8):
    for text in itertools.product([TONY, BLAIR], repeat=length):
        total += log_likelihood(text).exp()
    running[length] = total.tolist()

pd.DataFrame(running, index=["class 0", "class 1"]).rename_axis(columns="texts up to length").round(3)

# %% [markdown]
# In both classes the total closes in on 1. In lesson 02 we had to choose a text's length ourselves. Here `<end>` is predicted like any other token, so the model chooses the length too.
#
# ### Exercise 3 · Every class at once (harder)
#
# With real sizes, the slow part is the denominator. A text of 200 tokens, 5 classes and 4,000 words needs four million exponentials. Most of them can be avoided.
#
# `S` holds the shared logits $h_{i-1} W_{\text{out}}$, with shape (positions, vocabulary), and `B` is as before. Return the (positions, classes) array of $\log \sum_t e^{S_{it} + B_{ct}}$. Try to do it with one matrix product, and no array of three dimensions. A row of either table may lie near ±900.


# %%
def log_totals(S, B):
    ### BEGIN SOLUTION
    top_S, top_B = S.max(axis=1, keepdims=True), B.max(axis=1, keepdims=True)
    return np.log(np.exp(S - top_S) @ np.exp(B - top_B).T) + top_S + top_B.T
    ### END SOLUTION


# %%
check(log_totals)

# %% [markdown] tags=["hints"]
# - $e^{a + b} = e^a e^b$, and a sum of products is what `@` computes.
# - Subtract from each row of `S` and of `B` its own largest entry, as in lesson 02. What must you add to the result to make up for it?

# %% [markdown] tags=["slide"]
# ## Training
#
# A training text comes with its class, so we use that class's bias alone. The loss is the next-word loss, a mean over the $n$ tokens:
#
# $$J = -\frac{1}{n} \sum_{i=1}^{n} \log P(t_i \mid t_{<i}, c)$$
#
# **No wrong class appears in it.** The network is never asked to tell the classes apart, only to describe each one.

# %% [markdown]
# A discriminative network's softmax runs over the *classes*, so raising the right one pushes the others down. This softmax runs over the *words*. A text gives the discriminative network one thing to predict, and gives this one forty.

# %% tags=["slide"]
draw_pipeline(
    "A generative network scores a class by how well it predicts the text",
    text='"says tony blair"',
    features="a state before\neach token, $h_{i-1}$",
    score="$z_c = \\log P(c)$\n$+ \\sum_i \\log P(t_i \\mid t_{<i}, c)$",
    loss="$-\\log P(d \\mid c)$\nfor the true class",
    new=["score", "loss"],
)

# %% [markdown]
# Since Naive Bayes is one setting of the weights, the package starts there. It counts each class's tokens, with add-one smoothing, and stores $b_c$ as the sum of a shared `bias` and a `class_bias`. The class's part then stays as counted, and training moves everything that is shared. This is our own choice, as the paper trains its biases too. A gradient step lowers the probability of every word that a class has not used, so it would slowly undo the smoothing.

# %% tags=["slide"]
show_source(start_as_naive_bayes, GenerativeNetwork.forward)

# %% [markdown]
# `forward` is our formula for $z_c$. The method `evidence` gives each token's $\log P(t_i \mid t_{<i}, c)$. It is our loop, with the shortcut of exercise 3, and with one more rule: an unknown word is read, but not scored. Naive Bayes skipped such words too. How often a class says `<unk>` tells us more about our vocabulary limit than about the class.
#
# With `steps=0` the network should be Naive Bayes and nothing more. Let's test that on lesson 02's tiny corpus. The network also counts `<end>` and `<unk>` as tokens, so we give Naive Bayes a column for each.

# %%
tiny_texts = ["funny superb film", "funny never dull", "dull slow film", "dull slow dull", "never funny"]
tiny_labels = ["positive", "positive", "negative", "negative", "negative"]
X = BagOfWords().fit_transform([*tiny_texts, "funny film"]).toarray()
X = np.column_stack([X, np.ones(6), np.zeros(6)])  # one <end> in each text, and no <unk>
untrained = GenerativeRNN(steps=0).fit(tiny_texts, tiny_labels)

print("Naive Bayes:", NaiveBayes().fit(X[:5], tiny_labels).predict_proba(X[5:]).round(4))
print("The network:", untrained.predict_proba(["funny film"]).round(4))

# %% [markdown] tags=["slide"]
# ### Train it on the news
#
# We keep an untrained twin. It is Naive Bayes, with the very same vocabulary.

# %% tags=["same-slide"]
sizes = {"embedding_size": 64, "hidden_size": 64, "max_words": 2000, "max_length": 40, "batch_size": 16}
models = {
    "Naive Bayes": GenerativeRNN(**sizes, steps=0),
    "generative LSTM": GenerativeRNN(**sizes, steps=500, learning_rate=0.03, word_dropout=0),
}
for model in models.values():
    model.fit(train.texts, train.labels)

# %% [markdown]
# We can ask two things of each. How well does it *describe* the validation (dev) set? That is lesson 07's perplexity, given the true class, over the tokens that are scored. Without the easy `<unk>`, expect it to be higher than there. And how well does it *classify* them? Beside accuracy we measure lesson 04's cross-entropy, the mean of $-\log P(\text{true class} \mid d)$, which punishes confident mistakes.


# %%
def scored_tokens(model, texts):
    return (~np.isin(model.encode(texts).numpy(), [PAD, UNK])).sum(axis=1)


def report(model):
    z = model.predict_joint_log_proba(dev.texts)  # (texts, classes)
    y = np.searchsorted(model.classes_, dev.labels)
    true = z[np.arange(len(y)), y]  # log P(c, d) for each text's own class
    log_likelihoods = true - model.network_.log_prior.numpy()[y]
    return {
        "perplexity": np.exp(-log_likelihoods.sum() / scored_tokens(model, dev.texts).sum()).round(),
        "accuracy": np.mean(z.argmax(axis=1) == y),
        "class cross-entropy": np.mean(logsumexp(z, axis=1) - true),
    }


# %% tags=["slide"]
pd.DataFrame({name: report(model) for name, model in models.items()}).T.round(3)

# %% [markdown] tags=["same-slide"]
# A far better model of the text, and much the same classifier.

# %% [markdown]
# Training has cut the perplexity by more than half, and accuracy has hardly moved. (There are 223 validation texts, so one text is about half a point.) Most of what the LSTM learned is grammar, which raises $P(d \mid c)$ for *every* class, and so cancels in the posterior.

# %% [markdown] tags=["slide"]
# ## Every word votes, in context
#
# Subtract the scores of two classes, $c$ and $c'$. As in lesson 02, the log-odds are a sum:
#
# $$\log \frac{P(c \mid d)}{P(c' \mid d)} = \log \frac{P(c)}{P(c')} + \sum_{i=1}^{n} \underbrace{\log \frac{P(t_i \mid t_{<i}, c)}{P(t_i \mid t_{<i}, c')}}_{\text{the log-likelihood ratio of } t_i}$$
#
# This is exactly what the network computes, not an estimate of it.

# %% [markdown] tags=["slide"]
# **Predict first.** Which word will lose the most of its vote under the LSTM? Then delete *tony*.

# %% tags=["same-slide"]
figures.explore_ratios(models)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Under Naive Bayes, *tony* and *blair* both vote loudly for politics, and *interest* and *rates* both for business. The LSTM is nearly sure of *blair* once it has read *tony*, so over half of that vote goes. After *higher* it half expects *interest rates* in any class, and those votes shrink too. Delete *tony*, and *blair* is a surprise again and gets its vote back, while under Naive Bayes it never changes. Try "gordon brown" too.
#
# The networks of lessons 07 and 08 can't be read like this, as their head mixes all the words.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Let it write
#
# Choose a class, draw a token, feed it back in, and go on. A **temperature** $\tau$ divides the logarithm of each $p_t = P(t \mid t_{<i}, c)$ before the draw:
#
# $$P_\tau(t) = \frac{e^{(\log p_t) / \tau}}{\sum_{t'} e^{(\log p_{t'}) / \tau}}$$
#
# At $\tau = 1$ we draw from the model itself. As $\tau$ falls to 0, the likeliest token takes everything.

# %% [markdown]
# ### Exercise 4 · Temperature
#
# You are given next-word *probabilities* `p`, some of which may be 0, and a temperature above 0. Return $P_\tau$.


# %%
def with_temperature(p, temperature):
    ### BEGIN SOLUTION
    powers = p ** (1 / temperature)
    return powers / powers.sum()
    ### END SOLUTION


# %%
check(with_temperature)

# %% [markdown] tags=["hints"]
# - Simplify $e^{(\log p_t)/\tau}$, and you will need no logarithm of 0.
# - At $\tau = 0.5$, odds of 3 to 1 should become 9 to 1.

# %% [markdown] tags=["slide"]
# **Predict first.** What will each model write at temperature 0? And at 2?

# %% tags=["same-slide"]
figures.explore_samples(models)

# %% [markdown]
# <details><summary>What happened</summary>
#
# At 0, Naive Bayes says its commonest token over and over, since it cannot know that it has just said it. The LSTM writes its safest phrases, and tends to repeat them. Near 0.7 the LSTM manages several words of English at a time, on the right subject, while Naive Bayes still has no grammar at all. At 2 the LSTM's grammar is gone as well, and only the topic still shows through.
#
# It has read only 60,000 tokens. Unknown words are never drawn, and we stop it after twenty tokens.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Lesson 01's race, for networks
#
# Two LSTMs of the same size: one models $P(d \mid c)$, the other $P(c \mid d)$. Naive Bayes runs too.
#
# **Predict first.** Which is best with 50 labels? Which with 1,500?

# %% tags=["same-slide"]
runners = {
    "Naive Bayes": GenerativeRNN(**sizes, steps=0),
    "discriminative LSTM": RNNClassifier(pooling="mean", **sizes, steps=300, progress=False),
    "generative LSTM": GenerativeRNN(**sizes, epochs=2, progress=False),
}
curves = learning_curves(runners, train, dev, sizes=[50, 200, 1500], seeds=3)

# %% tags=["slide"]
plot_learning_curves(curves, "With few labels, both generative models are far ahead")

# %%
curves.pivot_table("accuracy", "model", "size", sort=False).round(2)

# %% [markdown]
# The pattern of lesson 01 is back. With 50 or 200 labels the generative network is well ahead of the discriminative one, which must learn what every word means from one label a text. As labels grow plentiful the gap narrows. Yogatama and others had corpora of 120,000 texts and more, and there the discriminative network finished ahead. Our corpus runs out first.
#
# Now look for Naive Bayes, whose curve is almost hidden under the generative network's. **The lead comes from counting, not from the LSTM.** Our network starts as Naive Bayes, and on this task it gains little by leaving. Had we raced only the two networks, we would have given the credit to the wrong part. If all you want is a topic, use Naive Bayes.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It knows what a text should look like.** Add up the joint probabilities, and the class drops out:
#
# $$P(d) = \sum_c P(c)\,P(d \mid c) = \sum_c e^{z_c}$$
#
# A discriminative network has no such number. Its probabilities sum to 1 for any text, however strange.

# %% [markdown]
# ### Exercise 5 · How surprising is this text?
#
# `z` holds one text's scores $z_c$, and `n` is its number of tokens. Return its loss per token with the class unknown, $-\frac{1}{n} \log P(d)$. The scores may be very low.


# %%
def surprise(z, n):
    ### BEGIN SOLUTION
    return -logsumexp(z) / n
    ### END SOLUTION


# %%
check(surprise)

# %% [markdown] tags=["hints"]
# - The scores are logarithms, and it is the probabilities that must be added.
# - `logsumexp(z)` is $\log \sum_c e^{z_c}$, worked out safely.

# %% [markdown]
# The exponential of that loss is the text's perplexity. Suppose that a bug has shuffled the words of our validation texts. Would either model notice?


# %%
def perplexities(model, texts):
    log_p = logsumexp(model.predict_joint_log_proba(texts), axis=1)  # log P(d)
    return np.exp(-log_p / scored_tokens(model, texts))


random = np.random.default_rng(0)
versions = {"as written": dev.texts, "shuffled": [" ".join(random.permutation(t.split())) for t in dev.texts]}
found = {
    name: {kind: perplexities(m, texts) for kind, texts in versions.items()} for name, m in models.items()
}

# %% tags=["slide"]
figures.plot_surprise(found)

# %% [markdown]
# To Naive Bayes the two sets are the same texts. The LSTM gives the shuffled ones many times the perplexity, so a threshold would catch most of them, without one example of the fault to train on. Don't expect this alarm to catch everything: it skips unknown words, and a text made of a few very common words is not surprising at all.

# %% [markdown] tags=["slide"]
# **It is slow.** At every position it scores the whole vocabulary, where a discriminative network scores five classes once.

# %% tags=["same-slide"]
for name in ["generative LSTM", "discriminative LSTM"]:
    start = time.process_time()
    clone(runners[name]).set_params(epochs=None, steps=60).fit(train.texts[:200], train.labels[:200])
    print(f"{name:20} {(time.process_time() - start) / 60 * 1000:.0f} ms a step")

# %% [markdown]
# That is with 2,000 words. The cost grows with the vocabulary, so ours is small, and drops rare names that an ordinary Naive Bayes could use.

# %% [markdown] tags=["slide"]
# ## Let the class reach the context
#
# **Our design cannot learn negation.** These two classes use the same words, in another order. A class that owns only a bias can't see that.

# %% tags=["same-slide"]
order_train, order_dev = figures.same_words(200, seed=0), figures.same_words(200, seed=1)
print(*zip(order_train.labels[:2].tolist(), order_train.texts[:2], strict=True), sep="\n")

# %% [markdown] tags=["slide"]
# Give each class an embedding $e_c$, and add it to every input: $h_i = f(x_i + e_c,\, h_{i-1})$. Now the *state* can expect *bad* after *not* in one class, and *good* in the other.

# %% tags=["same-slide"]
show_source(ClassInContextNetwork.read)

# %% [markdown] tags=["slide"]
# **Predict first.** Will that help on the made-up reviews? And on real ones?

# %% tags=["same-slide"]
reviews, dev_reviews, _ = load_corpus("rotten").split(seed=0)
tasks = {"same words": (order_train, order_dev), "real reviews": (reviews, dev_reviews)}
accuracy, critics = {task: {} for task in tasks}, {}
for name, in_context in {"a bias alone": False, "class in context": True}.items():
    for task, (texts, held_out) in tasks.items():
        critics[name] = GenerativeRNN(class_in_context=in_context, **sizes, steps=250)
        critics[name].fit(texts.texts, texts.labels)
        accuracy[task][name] = critics[name].score(held_out.texts, held_out.labels)
pd.DataFrame(accuracy).rename_axis(columns="validation accuracy").round(2)

# %%
answers = {name: critic.predict_proba(PROBES)[:, 1] for name, critic in critics.items()}
pd.DataFrame(answers, PROBES).rename_axis(columns="P(positive), after real reviews").round(2)

# %% [markdown]
# On the made-up reviews it goes from guessing to right. On real ones it gains nothing, and "not bad at all" is still negative: a network that *can* learn negation still needs enough examples of it. It must also read each text once for every class, so the setting is off by default.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A language model that is told the class is a classifier: $\operatorname{argmax}_c P(c)\,P(d \mid c)$.
# - With its context switched off it is Naive Bayes. With context, a word votes only for what it adds.
# - Like Naive Bayes, it needs far fewer labels than a discriminative LSTM. It can also write, and notice strange text.
# - A class that owns only a bias cannot learn word order. One that reaches the state can.
# - It is slow, and a better model of the text need not be a better classifier.

# %% [markdown]
# ## Questions
#
# **1.** Lesson 09's network is also a joint model of the text and the class. What is the difference?
#
# <details><summary>Answer</summary>
#
# They split $P(c, d)$ in opposite orders. Lesson 09's learns $P(d)\,P(c \mid d)$. It classifies with a discriminative head, and can learn from unlabelled text directly, but it cannot be told to write about sport. Today's learns $P(c)\,P(d \mid c)$. To use an unlabelled text it must sum over the classes that the text might have, which is the idea of homework 5.
#
# </details>
#
# **2. On paper.** Prove that with a bias alone, in any one context, the log-likelihood ratio of *good* minus that of *bad* is the same as under Naive Bayes. Which step fails with `class_in_context`?
#
# <details><summary>Answer</summary>
#
# Write $\log P(t \mid t_{<i}, c) = s_t + b_{ct} - \log Z_c$, where $s_t$ is the shared logit and $Z_c$ is the softmax's denominator. In the ratio between $c$ and $c'$, the $s_t$ cancels, which leaves $(b_{ct} - b_{c't}) - \log (Z_c / Z_{c'})$. The first part is Naive Bayes's vote. The second depends on the context but not on $t$, so it drops out when we subtract one word's ratio from another's.
#
# With `class_in_context`, $s_t$ depends on the class, and no longer cancels.
#
# </details>
#
# **3.** What must you do to add a sixth class, science, to our news model? And if you learn that half of tomorrow's articles will be about sport?
#
# <details><summary>Answer</summary>
#
# Count the tokens of some science texts to get a sixth bias, and update the priors. No other class's $P(d \mid c)$ changes, because no class was trained against another. Words outside the old vocabulary stay unknown, though. A discriminative head has to be trained again, on all six classes. For the sport, change only $\log P(c)$, which is a separate term of the score.
#
# </details>
#
# ## Further reading
#
# - Yogatama, Dyer, Ling and Blunsom, "Generative and Discriminative Text Classification with Recurrent Neural Networks" (2017), runs our race on far larger corpora, and adds classes one at a time.
# - Peng, Schuurmans and Wang, "Augmenting Naive Bayes Classifiers with Statistical Language Models" (2004), does the same job with n-gram counts.
# - Ng and Jordan, "On Discriminative vs. Generative Classifiers" (2002), analyses the race for linear models.

# %% [markdown] tags=["slide"]
# **Next:** [11 · Convolutional networks](11_convolutional_networks.ipynb)
