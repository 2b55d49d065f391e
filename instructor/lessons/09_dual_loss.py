# %% [markdown] tags=["slide"]
# # 09 · Two losses, one network
#
# **Can a classifier learn from text that nobody has labelled?**
#
# By the end of this lesson you will be able to
#
# - train one encoder to classify and to predict words at the same time;
# - say which weights each loss reaches, and what the mixture means as a probability;
# - spot a next-word loss that can see its own answer;
# - test fairly whether unlabelled text has helped.

# %% [markdown]
# You need the language model and the classifier of lesson 07, and the pooling and two directions of lesson 08. Lesson 07 left us with a choice. Route one learned from unlabelled text, but nothing told its encoder what to keep. Route two told the encoder exactly that, but could use only labelled text. Today we take both routes at once.

# %%
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import torch
from sklearn.pipeline import make_pipeline
from torch import nn
from torch.nn.functional import cross_entropy

from textclf_core import BagOfWords, DualLossRNN, NaiveBayes, load_corpus, tokenize
from textclf_core.explore import dual_loss as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.dual_loss import DualLossNetwork
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.dual_loss import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Labels are expensive, and text is cheap
#
# You have an afternoon to label news paragraphs by topic. You manage 200.

# %% tags=["same-slide"]
train, dev, _ = load_corpus("bbc-paragraphs").split(seed=0)
labelled, rest = train.divide(200, seed=0)
unlabelled = rest.texts  # we shall never look at their labels

print(f"{len(labelled)} labelled, {len(unlabelled):,} unlabelled, {len(dev)} for validation")

# %% [markdown]
# The split keeps all the paragraphs of an article together, so no article is in both the training set and the validation (dev) set. Now, what can 200 paragraphs teach? Let's list the commonest words of the unlabelled pile that are in none of them.

# %% tags=["slide"]
seen = {token for text in labelled.texts for token in tokenize(text)}
missed = Counter(t for text in unlabelled for t in tokenize(text) if t not in seen and t.isalpha())
dev_tokens = [token for text in dev.texts for token in tokenize(text)]

print(", ".join(f"{word} ({count})" for word, count in missed.most_common(24)))
print(
    f"\n{np.mean([t not in seen for t in dev_tokens]):.0%} of the validation tokens are in no labelled text."
)

# %% [markdown] tags=["same-slide"]
# You can guess the topic of several of these. A classifier trained on our 200 labels cannot.

# %% [markdown]
# No gradient from a label will ever reach these words. Yet the unlabelled pile has plenty to say about them, since it shows the company that they keep: the words around them. If *voters* turns up among the same words as *election*, and a label says that *election* means politics, then *voters* probably does too.
#
# Learning from a few labelled examples and many unlabelled ones is called **semi-supervised** learning. We need a task that makes a network notice which words go together, and whose answers come free with the text. We have one: predict the next word.

# %% [markdown] tags=["slide"]
# ## One encoder, two heads

# %% tags=["same-slide"]
figures.draw_architecture()

# %% [markdown]
# The **encoder** is the embeddings and the LSTM, and a **head** is a small network on top of it that does one task. The encoder takes `<start>` and then the tokens $t_1, \dots, t_n$ of a document $d$. Its state $h_i$ has read as far as $t_i$. The green head is lesson 07's language model, which scores every token of the vocabulary from each state. The orange head is a linear classifier, on the mean of the states.

# %% [markdown] tags=["slide"]
# ### A loss for each head
#
# The class loss is a mean over the $N$ **texts** of a labelled batch, each with its true class $c$:
#
# $$J_{\text{class}} = -\frac{1}{N} \sum_{(d, c)} \log P(c \mid d) \qquad\qquad P(c \mid d) = \text{softmax}\big(\phi(d)\, W_{\text{class}} + b_{\text{class}}\big)_c$$
#
# The language loss is a mean over the $M$ **tokens** of a batch of any texts:
#
# $$J_{\text{lm}} = -\frac{1}{M} \sum_{d} \sum_{i} \log P(t_i \mid t_1, \dots, t_{i-1})$$

# %% [markdown]
# Here $\phi(d) = \frac{1}{n} \sum_{i=1}^{n} h_i$, and the probability of $t_i$ is its entry in $\text{softmax}(h_{i-1} W_{\text{out}} + b_{\text{out}})$. Note the index: $t_i$ is predicted from the state *before* it. The special token `<end>` is predicted too, and counts among the $M$ tokens.
#
# ### Exercise 1 · Free examples
#
# Turn a list of tokens into the list of its training pairs, `(input, target)`. The first input is `"<start>"`, and the last target is `"<end>"`. Scoring the vocabulary is slow, so keep only the first `limit` pairs.


# %%
def next_word_pairs(tokens, limit):
    ### BEGIN SOLUTION
    return list(pairwise(["<start>", *tokens, "<end>"]))[:limit]
    ### END SOLUTION


# %%
check(next_word_pairs)

# %% [markdown] tags=["hints"]
# - Put both special tokens on first. Each token is then the target of one pair and the input of the next.
# - `pairwise([1, 2, 3])` gives `(1, 2)` and `(2, 3)`. Cut the list last.

# %% [markdown]
# ### Exercise 2 · A mean over tokens
#
# `p` has the shape (texts, positions), and holds the probability that the network gave to each target. Row $j$ has `lengths[j]` real targets. After them comes padding, which may hold any number. Return $J_{\text{lm}}$.


# %%
def language_loss(p, lengths):
    ### BEGIN SOLUTION
    real = np.arange(p.shape[1]) < lengths[:, None]
    return -np.log(p[real]).mean()
    ### END SOLUTION


# %%
check(language_loss)

# %% [markdown] tags=["hints"]
# - Compare `np.arange(positions)` with a column of lengths to get a mask.
# - `p[mask]` is one flat array of the real entries.

# %% [markdown] tags=["slide"]
# ## The dual loss
#
# Mix the two, with a number $\alpha$ from 0 to 1:
#
# $$J = \alpha\, J_{\text{class}} + (1 - \alpha)\, J_{\text{lm}}$$
#
# Each step draws one labelled batch for $J_{\text{class}}$, and one batch from *all* the texts for $J_{\text{lm}}$. **Unlabelled text enters through $J_{\text{lm}}$ alone.**
#
# This α is not the smoothing α of lesson 02.

# %% [markdown]
# Try it on one text with three targets, to which the network gives the probabilities 1/8, 1/4 and 1/2. It gives the true class 1/2. Then $J_{\text{class}} = \log 2 = 0.69$, and $J_{\text{lm}} = (\log 8 + \log 4 + \log 2)/3 = 1.39$. With $\alpha = 0.1$, $J = 0.1 \times 0.69 + 0.9 \times 1.39 = 1.32$.
#
# Why a mean over tokens, and not a sum? A sum would grow with the length of the text. The same α would then give one balance on headlines and another on long reviews.
#
# ### Exercise 3 · The mixture
#
# Return $J$. One line is enough.


# %%
def dual_loss(j_class, j_lm, alpha):
    ### BEGIN SOLUTION
    return alpha * j_class + (1 - alpha) * j_lm
    ### END SOLUTION


# %%
check(dual_loss)

# %% [markdown] tags=["hints"]
# - Test yourself at the ends: with `alpha=1`, only the class loss is left.

# %% tags=["slide"]
draw_pipeline(
    "The features are as before. The loss is new.",
    text="a few with labels,\nmany without",
    features="mean LSTM state\n$\\phi(d)$",
    score="class head\n$z = \\phi(d)\\, W + b$",
    loss="$\\alpha\\, J_{\\mathrm{class}}$\n$+\\, (1 - \\alpha)\\, J_{\\mathrm{lm}}$",
    new=["loss"],
)

# %% [markdown] tags=["slide"]
# ## From plain tensors
#
# Take five words, two classes and random weights. One text is labelled, and one is not.

# %% tags=["same-slide"]
torch.manual_seed(0)
START, END, THE, GOAL, STRIKER, VOTE, SCORED = range(7)
sport_text, sport, other_text = [THE, GOAL], 0, [THE, STRIKER, SCORED]

embedding, lstm = nn.Embedding(7, 4), nn.LSTM(4, 6)  # the encoder
word_head = nn.Linear(6, 7)
class_head = nn.Linear(6, 2)

# %% [markdown]
# We use torch's layers only as boxes of weights, and do the arithmetic ourselves. The encoder is lesson 07's loop.


# %% tags=["slide"]
def read(tokens):  # h_0 to h_n, of shape (positions + 1, hidden)
    W, U, b = lstm.weight_ih_l0.T, lstm.weight_hh_l0.T, lstm.bias_ih_l0 + lstm.bias_hh_l0
    h, m, states = torch.zeros(6), torch.zeros(6), []
    for x in embedding.weight[[START, *tokens]]:
        input_, forget, new, output = (x @ W + h @ U + b).chunk(4)
        m = forget.sigmoid() * m + input_.sigmoid() * new.tanh()
        h = output.sigmoid() * m.tanh()
        states.append(h)
    return torch.stack(states)


# %% tags=["slide"]
def class_loss(tokens, c):
    phi = read(tokens)[1:].mean(dim=0)  # (hidden,)
    z = phi @ class_head.weight.T + class_head.bias  # the logits: (classes,)
    return z.exp().sum().log() - z[c]  # minus the log of the softmax


def lm_loss(tokens):
    z = read(tokens) @ word_head.weight.T + word_head.bias  # (positions + 1, vocabulary)
    targets = [*tokens, END]  # one step ahead of the inputs
    return (z.exp().sum(dim=1).log() - z[range(len(targets)), targets]).mean()


# %% [markdown]
# Both losses call the same `read`, and that is all that "sharing an encoder" means. Torch's layers should give the same two numbers.


# %% tags=["slide"]
def torch_read(tokens):
    return lstm(embedding(torch.tensor([START, *tokens])))[0]


ours = [class_loss(sport_text, sport), lm_loss(other_text)]
theirs = [
    cross_entropy(class_head(torch_read(sport_text)[1:].mean(dim=0)), torch.tensor(sport)),
    cross_entropy(word_head(torch_read(other_text)), torch.tensor([*other_text, END])),
]
pd.DataFrame(torch.stack(ours + theirs).view(2, 2).tolist(), ["ours", "torch"], ["class", "language"])

# %% [markdown] tags=["slide"]
# ### Who learns from what?
#
# The gradient of a sum is the sum of the gradients. For any weight $w$,
#
# $$\frac{\partial J}{\partial w} = \alpha\, \frac{\partial J_{\text{class}}}{\partial w} + (1 - \alpha)\, \frac{\partial J_{\text{lm}}}{\partial w}$$
#
# *Goal* is in our labelled text, and *striker* only in the other.
#
# **Predict first.** At α = 0 and at α = 1, which parts get no gradient at all?

# %% tags=["slide"]
weights = [embedding.weight, lstm.weight_hh_l0, word_head.weight, class_head.weight]
lengths = {}
for alpha in [0, 0.1, 1]:
    J = alpha * class_loss(sport_text, sport) + (1 - alpha) * lm_loss(other_text)
    E, *others = torch.autograd.grad(J, weights)
    lengths[f"α = {alpha}"] = [g.norm().item() for g in [E[GOAL], E[STRIKER], *others]]

parts = ["goal", "striker", "LSTM", "word head", "class head"]
pd.DataFrame(lengths, parts).T.rename_axis(columns="gradient's length").round(4)

# %% [markdown]
# `torch.autograd.grad` is `backward`, except that it returns the gradients and stores none.
#
# At $\alpha = 1$ the word head and *striker* get exactly nothing. That is route two, a plain supervised classifier. It will be our **control**: the same network with only the new idea taken out.
#
# At $\alpha = 0$ it is the class head that gets nothing. The encoder learns, but the head keeps its random first weights, so its answers are worthless. This is not route one, but only its first half, since route one goes on to train a classifier.
#
# In between, everything learns, and the LSTM has to serve both heads.
#
# ### Exercise 4 · Where the two gradients meet (harder)
#
# Take one text whose states $h_1, \dots, h_n$ feed both heads, and leave $h_0$ aside. The class head sends back `g`, the gradient of $J_{\text{class}}$ at $\phi(d)$, with shape (hidden,). Each state also makes one prediction, and $J_{\text{lm}}$ is the mean of those $n$ losses. Row $i$ of `G` is the gradient of that one prediction's loss at its state.
#
# Return the (positions, hidden) gradient of $J$ that the two heads hand to the states, before any of it flows back through time.


# %%
def state_gradients(g, G, alpha):
    ### BEGIN SOLUTION
    return (alpha * g + (1 - alpha) * G) / len(G)
    ### END SOLUTION


# %%
check(state_gradients)

# %% [markdown] tags=["hints"]
# - As in lesson 06, a node that is used twice gets the sum of two gradients.
# - There are two means here. What is the slope of a mean with respect to one of its $n$ terms?

# %% [markdown] tags=["slide"]
# ## It has become a joint model
#
# The word head gives $P(d)$, by the chain rule. The class head gives $P(c \mid d)$. Their product is lesson 01's joint probability:
#
# $$P(c, d) = P(d)\, P(c \mid d)$$
#
# For one labelled text with $M$ predicted tokens, $-\log P(d) = M J_{\text{lm}}$. So
#
# $$-\log P(c, d) = J_{\text{class}} + M\, J_{\text{lm}}$$
#
# A plain classifier learns only $P(c \mid d)$. It is discriminative, and this one is not.

# %% [markdown]
# This says why the idea can work at all. A discriminative model takes the text as given, so a text without a label leaves it nothing to explain. A joint model must also account for $d$, and every text is evidence about that.
#
# It also says when the idea cannot work. If the two factors had separate weights, a better $P(d)$ would do nothing for $P(c \mid d)$. All the help passes through the shared encoder. So it comes only if **what helps to predict the words also helps to predict the class**.
#
# ### Exercise 5 · The α that probability asks for
#
# Multiplying a loss by a positive constant does not move its minimum. For a text of `M` predicted tokens, return the α that makes $J$ a constant multiple of $-\log P(c, d)$.


# %%
def joint_alpha(M):
    ### BEGIN SOLUTION
    return 1 / (M + 1)
    ### END SOLUTION


# %%
check(joint_alpha)

# %% [markdown] tags=["hints"]
# - The weights $\alpha$ and $1 - \alpha$ must stand in the ratio $1 : M$.

# %% [markdown]
# For a paragraph of 40 tokens, that α is about 0.024: the label is one fact among 41. We care about that one fact more than about the others, so we are free to give it more weight. The package's default is 0.1.

# %% [markdown] tags=["slide"]
# ## Why only one direction?
#
# Lesson 08's encoder went both ways. Suppose that its pair of states had to predict the next word.

# %% tags=["same-slide"]
figures.draw_leak()

# %% [markdown]
# The backward encoder passes *scored* on its way to *striker*. The network only has to learn to carry a word one step and read it out. The target has **leaked** into the input, as a test text can leak into training.
#
# There is a neat test for a leak: train on text that cannot be predicted. If each token is drawn evenly from 20 words, whatever came before, then no honest model can expect a loss below $\log 20 = 3.0$. We draw fresh noise at every step, so there is nothing to memorise either.


# %% tags=["slide"]
def losses_on_noise(bidirectional):
    embed, rnn = nn.Embedding(20, 16), nn.LSTM(16, 16, batch_first=True, bidirectional=bidirectional)
    head = nn.Linear(32 if bidirectional else 16, 20)
    optimiser = torch.optim.Adam(nn.ModuleList([embed, rnn, head]).parameters(), lr=0.03)
    for tokens in torch.randint(20, (80, 32, 10)):  # 80 batches of (texts, positions)
        z = head(rnn(embed(tokens))[0])  # (texts, positions, vocabulary)
        loss = cross_entropy(z[:, :-1].flatten(0, 1), tokens[:, 1:].flatten())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        yield loss.item()


# %% tags=["slide"]
noise = {"one direction": list(losses_on_noise(False)), "two directions": list(losses_on_noise(True))}
figures.plot_leak(noise, words=20)

# %% [markdown]
# No error is raised, and the curve looks like a success. Validation data would not catch it, since the leak is there too. But a network that copies has no need to learn anything about language. So `DualLossRNN` reads in one direction only. In homework 5 you will build a two-way loss that doesn't leak.

# %% [markdown] tags=["slide"]
# ## The same thing, in the package

# %% tags=["same-slide"]
show_source(DualLossNetwork.forward, DualLossNetwork.loss)

# %% [markdown]
# `self.language` is lesson 07's language model, and the training loop is the same one too. These hyperparameters matter as much as the formula.
#
# | Default | Why |
# |---|---|
# | A **skip connection**: the class head sees each embedding, times 3, beside its state | The states are busy with the next word, as lesson 07 showed. An embedding holds only its own word. |
# | Forget gates start open, by varying amounts | The next word depends mostly on the last few. A topic needs some long memories. |
# | Dropout of 0.5 on $\phi(d)$, and word dropout of 0.3 | They make 200 texts harder to memorise. |
# | $J_{\text{lm}}$ takes 40 tokens of a text, and predicts all but 1,000 words as `<unk>` | The word head is most of the cost. The encoder still reads 20,000 words. |
#
# Each step takes 16 labelled texts for $J_{\text{class}}$, and 32 texts of either kind for $J_{\text{lm}}$.

# %% [markdown] tags=["slide"]
# ## Does it work?
#
# The same network, labels and steps, with and without the second loss. A **callback**, which `fit` calls after each step, notes the validation accuracy now and then.

# %% tags=["same-slide"]
models = {"control, α = 1": DualLossRNN(alpha=1), "dual loss, α = 0.1": DualLossRNN(alpha=0.1)}
progress = {model.alpha: {} for model in models.values()}


def watch(model):
    if (step := len(model.history_["loss"])) in (50, 100, 250, 500, 750, 1000):
        progress[model.alpha][step] = model.score(dev.texts, dev.labels)


for model in models.values():
    model.fit(labelled.texts, labelled.labels, unlabelled=unlabelled, callback=watch)
control, dual = models.values()

# %% [markdown]
# That is the longest wait of the lesson. Beating a control shows that an idea does something. To show that it is *useful*, we must also beat the simplest thing that we could have done, so Naive Bayes gets the same 200 labels. Its default smoothing is heavy for so little text, so we try a lighter one too.

# %%
for smoothing in [1, 0.3]:
    counted = make_pipeline(BagOfWords(), NaiveBayes(alpha=smoothing))
    models[f"Naive Bayes, smoothing {smoothing}"] = counted.fit(labelled.texts, labelled.labels)

parts = {"its 200 labels": labelled, "validation": dev}
scores = pd.DataFrame(
    {k: {name: m.score(p.texts, p.labels) for name, m in models.items()} for k, p in parts.items()}
)

# %% tags=["slide"]
scores.rename_axis(columns="accuracy on").round(3)

# %% tags=["slide"]
curves = {name: progress[models[name].alpha] for name in list(models)[:2]}
figures.plot_progress(curves, baselines=scores["validation"].iloc[2:].to_dict())

# %% [markdown]
# All four have memorised their 200 labels. The control gets there early, and then only overfits. The dual loss still has the language to work on, and ends about ten points ahead. (The control is itself well above lesson 07's network on 200 labels, which read only 40 tokens of a text.)
#
# Don't overrate the gain. Naive Bayes with lighter smoothing is within about three points of it, with no unlabelled text and no waiting. And this is one sample of labels, on one corpus. We shall see others shortly.

# %% [markdown] tags=["slide"]
# ### What did it learn about words without labels?
#
# These words are in no labelled text. We classify each alone.

# %% tags=["same-slide"]
topics_of = {word: Counter() for word, _ in missed.most_common(300)}
for text, label in zip(dev.texts, dev.labels, strict=True):
    for word in topics_of.keys() & tokenize(text):
        topics_of[word][label] += 1
truth = {w: n.most_common(1)[0][0] for w, n in topics_of.items() if n.total() >= 3 and len(n) == 1}

guesses = pd.DataFrame({"only topic in dev": truth}).assign(
    dual=dual.predict(truth), control=control.predict(truth)
)
right = guesses[["dual", "control"]].eq(guesses["only topic in dev"], axis=0).sum()
print(f"Of {len(truth)} words, the dual loss places {right['dual']}, and the control {right['control']}.")
guesses.head(6).T

# %% [markdown]
# To keep the test clean, we took only words that occur in at least three validation paragraphs, all of one topic. To the control they are all `<unk>`, so it gives every one the same answer. The dual loss places most of them, though no label ever touched them. The language loss gave them embeddings like those of the words whose company they keep, and the class head knew what to do with those.

# %% [markdown] tags=["slide"]
# ### Your turn
#
# **Predict first.** What will α = 0 score? Then test whether the second loss is worth more with 50 labels or with 1,000.

# %% tags=["same-slide"]
figures.explore_mixture(dual, train, dev)

# %% [markdown]
# <details><summary>What happened</summary>
#
# At α = 0 the language loss falls as usual, while the class loss stays near $\log 5 = 1.6$, the loss of guessing among five topics. The head is untrained, and accuracy is near chance. At α = 1 there is no green curve, and the run is much quicker, which shows what the word head costs.
#
# For each number of labels, compare α = 0.1 with α = 1. The more labels there are, the fewer words are left that only unlabelled text can explain.
#
# Change the seed before you trust a small difference. It picks another set of labels, as well as other first weights.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It turns cheap text into accuracy, and costs nothing extra to use.** Once training is over, the word head is never called.
#
# **It is slow to train, and its gain varies.** Try the same idea on film reviews, again with 200 labels.

# %% tags=["same-slide"]
reviews, reviews_dev, _ = load_corpus("rotten").split(seed=0)
few, many = reviews.divide(200, seed=0)
critics = {f"α = {a}": DualLossRNN(a, steps=300).fit(few.texts, few.labels, many.texts) for a in [1, 0.1]}
critics["Naive Bayes"] = make_pipeline(BagOfWords(), NaiveBayes()).fit(few.texts, few.labels)

pd.Series({name: m.score(reviews_dev.texts, reviews_dev.labels) for name, m in critics.items()}).round(3)

# %% [markdown]
# In this short run the gain is a few points, and all three are poor. A paragraph's topic tells you which words are coming, so a language model has a reason to track it. A critic's verdict says much less about the next word. "The film is very …" can go either way, and what follows *good* is much like what follows *bad*.

# %% [markdown] tags=["slide"]
# *Good* and *bad* keep the same company, so predicting words gives little reason to tell them apart.

# %% tags=["same-slide"]
pd.DataFrame({name: m.predict_proba(PROBES)[:, 1] for name, m in critics.items()}, PROBES).round(2)

# %% [markdown]
# These are the probabilities of *positive*. With 200 labels, none of the three has learned that *bad* is bad, let alone what *not* does. The networks are far surer of their mistakes, too.
#
# **Expect anything from about ten points to nothing.** `python -m benchmarks.few_labels` repeats the contest on test sets, over several seeds. Our defaults were chosen partly on these news paragraphs, where the gain is largest. On two corpora that played no part in that choice, the second loss gained under two points on Thai messages, and *lost* one on short requests to an assistant. Always run the control. Homework 5 shows another way to use unlabelled text, with Naive Bayes.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - $J = \alpha J_{\text{class}} + (1 - \alpha) J_{\text{lm}}$ trains one encoder on two tasks. Unlabelled text enters through $J_{\text{lm}}$ alone.
# - α = 1 is the supervised control. α = 0 leaves the class head untrained.
# - The network learns $P(d)$ and $P(c \mid d)$, so it is a joint model.
# - A state must never have read the word that it predicts.
# - It helps when what predicts the words also predicts the class.

# %% [markdown]
# ## Questions
#
# **1.** A friend gives the unlabelled texts a sixth class, "unknown", and trains a plain classifier on everything. What will it learn?
#
# <details><summary>Answer</summary>
#
# To answer "unknown". That is right for 97% of its training texts, and since the labelled ones were drawn at random, nothing in a text tells the two kinds apart. A missing label is not a class. It means that the text has no term in $J_{\text{class}}$.
#
# </details>
#
# **2.** The validation texts are text too. May we add them, without their labels, to the unlabelled pile?
#
# <details><summary>Answer</summary>
#
# Not if validation accuracy is to stand for accuracy on *future* texts. The encoder would have studied the very articles that it is judged on, with their rare names. If the real job is to label one fixed pile, then training on that pile is fair, but say that you did.
#
# </details>
#
# **3.** At α = 0.1 the class head's gradient is a tenth of its size at α = 1. Does the head learn ten times as slowly?
#
# <details><summary>Answer</summary>
#
# Under plain gradient descent it would. Adam divides each weight's step by the usual size of that weight's gradient, so a constant factor all but cancels. What α really sets is the balance in the *shared* weights, where two gradients are added before Adam sees them.
#
# </details>
#
# **4. On paper.** Each token is drawn evenly from $k$ words, and a model gives them the probabilities $q_1, \dots, q_k$. Prove that its expected loss is at least $\log k$. Use $\log x \le x - 1$.
#
# <details><summary>Answer</summary>
#
# The expected loss is $-\frac{1}{k} \sum_t \log q_t = \log k - \frac{1}{k} \sum_t \log (k q_t)$. The last sum is at most $\sum_t (k q_t - 1) = k - k = 0$. So a loss below $\log 20$ on our noise proves a leak.
#
# </details>
#
# ## Further reading
#
# - Dai and Le, "Semi-supervised Sequence Learning" (2015), trains a language model first, and then goes on training all of it as a classifier. That is called **fine-tuning**.
# - Rei, "Semi-supervised Multitask Learning for Sequence Labeling" (2017), adds a language loss to a two-way encoder without a leak.
# - Radford, Narasimhan, Salimans and Sutskever, "Improving Language Understanding by Generative Pre-Training" (2018), keeps a language loss beside the class loss while it fine-tunes the first GPT.
# - Lasserre, Bishop and Minka, "Principled Hybrids of Generative and Discriminative Models" (2006), looks closely at what mixing two such losses means.

# %% [markdown] tags=["slide"]
# **Next:** [10 · A generative network](10_generative_rnn.ipynb)
