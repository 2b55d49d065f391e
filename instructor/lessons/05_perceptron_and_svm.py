# %% [markdown] tags=["slide"]
# # 05 · The perceptron and the SVM
#
# **Can a classifier learn from its mistakes alone, with no probabilities at all?**
#
# By the end of this lesson you will be able to
#
# - run a perceptron by hand, and say when it will stop;
# - explain what a margin is, and how a support vector machine widens it;
# - see the perceptron, the SVM and logistic regression as one linear model under different losses.

# %% [markdown]
# You need the linear score, stochastic descent and the L2 penalty from lesson 04, and each word's evidence from lesson 02. We start with a one-line learning rule from 1958, and fix its faults.

# %%
from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from textclf_core import NBSVM, BagOfWords, LinearSVM, LogisticRegression, NaiveBayes, Perceptron, load_corpus
from textclf_core.explore import perceptron_and_svm as explorers
from textclf_core.explore import perceptron_and_svm_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models import losses
from textclf_core.models.nbsvm import interpolate, log_count_ratio
from textclf_core.models.perceptron import two_class_epoch
from textclf_core.models.svm import MarginClassifier
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.perceptron_and_svm import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Only the sign matters
#
# To choose a class, we need only the sign of the score. Today the label $y$ is $+1$ or $-1$, and the answer is
#
# $$\hat y = \operatorname{sign}(z) \qquad\qquad z = w \cdot \phi(d) + b$$
#
# The **margin** of a document is $m = y\,z$. It is positive when the answer is right, and large when it is right with room to spare.

# %% [markdown]
# The hat marks $\hat y$ as a prediction. Lesson 04 wrote the negative class as 0, but $-1$ lets the one product $y\,z$ cover both classes: a negative review with score $-3$ has margin $+3$.
#
# A score of exactly 0 needs a rule. When we must answer, we take $\operatorname{sign}(0) = -1$. In training we are stricter, and count a tie as a **mistake** whatever the label, so a mistake is $m \le 0$. With every weight at zero, the very first score is a tie.

# %% [markdown] tags=["slide"]
# ## The perceptron
#
# Start from $w = 0$ and $b = 0$. Visit the documents one at a time. If a document is right, do nothing. On a mistake, add its features if it is positive, and subtract them if it is negative:
#
# $$w \leftarrow w + y\,\phi(d) \qquad\qquad b \leftarrow b + y$$
#
# Stop after an epoch with no mistake.

# %% [markdown]
# Why should that help? Work out the same document's margin with the new weights, and use $y^2 = 1$:
#
# $$y\,\big[(w + y\,\phi(d)) \cdot \phi(d) + b + y\big] = m + \lVert \phi(d) \rVert^2 + 1$$
#
# The margin has grown, by the squared length of the features plus 1. That may not be enough to put this document right, and it may spoil others that share its words.
#
# ### Exercise 1 · One update
#
# Return the weights after one visit to a document with label `y`, which is $+1$ or $-1$. There is no bias.


# %%
def perceptron_update(w, features, y):
    ### BEGIN SOLUTION
    return w + y * features if y * (w @ features) <= 0 else w
    ### END SOLUTION


# %%
check(perceptron_update)

# %% [markdown] tags=["hints"]
# - The margin is `y * (w @ features)`.
# - Remember that a margin of 0 is a mistake.

# %% [markdown] tags=["slide"]
# ### Three reviews, by hand
#
# The features are the counts of *funny* and *dull*.

# %% tags=["same-slide"]
tiny_texts = ["funny", "dull, dull, not funny", "funny, so funny, never dull"]
tiny_X, tiny_y = np.array([[1, 0], [1, 2], [2, 1]]), np.array([+1, -1, +1])

w, b, visits = np.zeros(2, dtype=int), 0, []
for epoch in [1, 2, 3, 4]:
    for text, features, y in zip(tiny_texts, tiny_X, tiny_y, strict=True):
        z = w @ features + b
        if y * z <= 0:
            w, b = w + y * features, b + y
        visits.append((epoch, text, y, z, y * z <= 0, *w, b))

# %% [markdown] tags=["slide"]
# Here are its mistakes, each with the weights just after it.

# %% tags=["same-slide"]
trace = pd.DataFrame(visits, columns=["epoch", "review", "y", "z", "mistake", "funny", "dull", "b"])
trace[trace.mistake].drop(columns="mistake")

# %% [markdown]
# Follow the first two rows. "Funny" scores 0, so we add $(1, 0)$ and the bias becomes 1. The second review then scores $1 \cdot 1 + 0 \cdot 2 + 1 = 2$, but it is negative, so we subtract $(1, 2)$. That wipes out the weight of *funny*, and the third review has to restore it. After seven mistakes we have $w = (4, -3)$ and $b = 1$, and epoch 4 is clean.
#
# Below, each review is a point, placed by its numbers of positive and of negative words. Circles are positive reviews and squares are negative ones. The points with score 0 form a straight line, the **decision boundary**. A step along that line leaves the score alone, so its dot product with $w$ is 0: the vector $w$ stands at right angles to the line. It points to the positive side, and $b$ shifts the line away from the origin. The dashed line is the boundary before the latest update.

# %% [markdown] tags=["slide"]
# **Predict first.** Does every update leave fewer reviews wrong? Press play. Then make one review sarcastic.

# %% tags=["same-slide"]
explorers.explore_updates()

# %% [markdown]
# <details><summary>What happened</summary>
#
# No. Each update looks at one review, and often swings the line past others. Even so, it ends on a line that gets them all right.
#
# The sarcastic review is a negative one full of positive words, and now no line can be right about everything. The perceptron never stops, and it doesn't settle near a good line either.
#
# </details>

# %% [markdown] tags=["slide"]
# ### When does it stop?
#
# Suppose that some boundary separates the classes, with every document at least a distance $\gamma$ ("gamma") from it, and that no feature vector is longer than $R$. Then, in any order of visits,
#
# $$\text{mistakes} \;\le\; \left(\frac{R}{\gamma}\right)^2$$
#
# The number of features doesn't appear. But if no boundary separates the classes, the perceptron never stops.

# %% [markdown]
# This is the **perceptron convergence theorem**. It treats the bias as the weight of one more feature that is always 1, and measures $R$ and $\gamma$ with that feature included.
#
# <details><summary>The proof, in three steps</summary>
#
# Let $u$ be the separating weights, scaled to length 1, so that $y\,u \cdot \phi(d) \ge \gamma$ for every document. Look at $w$ after $k$ mistakes.
#
# 1. *It lines up with $u$.* An update adds $y\,u \cdot \phi(d) \ge \gamma$ to $u \cdot w$. So $u \cdot w \ge k\gamma$.
# 2. *It grows slowly.* $\lVert w + y\,\phi(d) \rVert^2 = \lVert w \rVert^2 + 2\,y\,w \cdot \phi(d) + \lVert \phi(d) \rVert^2$. The middle term is at most 0, since this was a mistake. So $\lVert w \rVert^2 \le k R^2$.
# 3. A dot product with a vector of length 1 cannot exceed $\lVert w \rVert$. So $k\gamma \le \sqrt{k}\,R$, which gives $k \le (R/\gamma)^2$.
#
# </details>

# %% [markdown] tags=["slide"]
# ### The same thing, in the package

# %% tags=["same-slide"]
show_source(two_class_epoch)

# %% [markdown]
# Each document arrives as its non-zero `columns` and their `values`, so a visit costs time in the document's length and never in the vocabulary's size. Lesson 04 said that text is usually separable. If so, the perceptron should stop on `rotten`.

# %% tags=["slide"]
rotten = load_corpus("rotten")
train, dev, _ = rotten.split(seed=0)
bag = BagOfWords(weighting="binary")
X, dev_X = bag.fit_transform(train.texts), bag.transform(dev.texts)

plain = Perceptron(epochs=200, averaged=False).fit(X, train.labels)
mistakes = plain.history_["mistakes"]
print(f"Mistakes in each of {len(mistakes)} epochs: {mistakes[:4]} … {mistakes[-4:]}")
print(f"Accuracy: train {plain.score(X, train.labels):.1%}, dev {plain.score(dev_X, dev.labels):.1%}")

# %% [markdown]
# It does stop, with every training sentence right, and on new sentences it does about as well as logistic regression did. But that took dozens of epochs, and a single wrong label could have kept it going for ever. In practice we stop after a few epochs, and then the weights depend on the last few mistakes, as with the sarcastic review.

# %% [markdown] tags=["slide"]
# ## Averaging
#
# Train just as before, but *predict* with the mean of the weights over all $S$ visits. With $w^{(s)}$ for the weights after visit $s$:
#
# $$\bar w = \frac{1}{S} \sum_{s=1}^{S} w^{(s)}$$
#
# Weights that were right for a long stretch count many times. A wild swing that was undone at once counts once.

# %% [markdown]
# The bias is averaged too. Our trace has a row for every visit, so its mean should be what the package finds.

# %%
averaged = Perceptron(epochs=4, shuffle=False).fit(tiny_X, tiny_y)
print("by hand:", trace[["funny", "dull", "b"]].mean().to_numpy())
print("package:", np.append(averaged.coef_, averaged.intercept_))

# %% [markdown]
# On real text, we try both kinds with four different shuffles of the same sentences.

# %%
epochs, accuracy = [1, 2, 3, 5, 8], {"last weights": [], "averaged": []}
for name, runs in accuracy.items():
    for seed in tqdm(range(4), leave=False):
        models = [Perceptron(n, averaged=name == "averaged", random_state=seed) for n in epochs]
        runs.append([model.fit(X, train.labels).score(dev_X, dev.labels) for model in models])

# %% tags=["slide"]
figures.plot_averaging(accuracy, epochs)

# %% [markdown] tags=["same-slide"]
# Each line is one shuffle. A few epochs are enough, so `Perceptron()` averages over five.

# %% [markdown]
# ### Exercise 2 · Averaging for free
#
# Adding up all the weights at every visit would throw away the perceptron's speed. But an update, once made, stays in the weights for good. Row $i$ of `changes` is what update $i$ added to $w$, and `steps[i]` is the visit at which it did so, counting from 1. There were `total` visits. Return $\bar w$, with no loop over the visits.


# %%
def average_of_updates(changes, steps, total):
    ### BEGIN SOLUTION
    return (total - steps + 1) @ changes / total
    ### END SOLUTION


# %%
check(average_of_updates)

# %% [markdown] tags=["hints"]
# - An update at visit $s$ is part of $w^{(s)}, w^{(s+1)}, \dots, w^{(S)}$. How many terms is that?
# - The mean is a weighted sum of the rows of `changes`.

# %% [markdown] tags=["slide"]
# ## Many classes
#
# Give each class its own weights, and answer with the highest score. The **rival** $\hat c$ is the best-scoring class other than the true class $c$. If $z_c \le z_{\hat c}$, that is a mistake:
#
# $$w_c \leftarrow w_c + \phi(d) \qquad\qquad w_{\hat c} \leftarrow w_{\hat c} - \phi(d)$$
#
# All other classes stay as they are.

# %% [markdown]
# After a wrong answer the rival is the predicted class, so it has the hat. With the joint features of lesson 04 this is a single update, $w \leftarrow w + \phi(d, c) - \phi(d, \hat c)$.

# %%
news_train, news_dev, _ = load_corpus("bbc").split(seed=0)
news_bag = BagOfWords(weighting="binary")
news = Perceptron().fit(news_bag.fit_transform(news_train.texts), news_train.labels)
print(f"Five topics. Mistakes in each epoch: {news.history_['mistakes']}")
print(f"Dev accuracy: {news.score(news_bag.transform(news_dev.texts), news_dev.labels):.1%}")

# %% [markdown]
# ### Exercise 3 · The rival
#
# `W` is a (classes, features) array and `c` is the true class. Return `W` after one visit, with no bias. You may change it in place. If several rivals tie, take the first.


# %%
def many_class_update(W, features, c):
    ### BEGIN SOLUTION
    W, z = W.copy(), W @ features
    rival = np.argmax(np.where(np.arange(len(W)) == c, -np.inf, z))
    if z[c] <= z[rival]:
        W[c] += features
        W[rival] -= features
    return W
    ### END SOLUTION


# %%
check(many_class_update)

# %% [markdown] tags=["hints"]
# - To find the rival, replace the true class's score by `-np.inf` and take the `argmax`.
# - The true class must lead outright. A tie is a mistake.

# %% [markdown] tags=["slide"]
# ## We have seen this update before
#
# Take one stochastic step of logistic regression, with $\eta = 1$ and $p = \sigma(z)$. Then round $p$ to 0 or 1.
#
# | Label | Logistic step | $p$ rounds to 0 | $p$ rounds to 1 |
# |---|---|---|---|
# | positive | $w \leftarrow w + (1 - p)\,\phi(d)$ | add $\phi(d)$ | no change |
# | negative | $w \leftarrow w - p\,\phi(d)$ | no change | subtract $\phi(d)$ |
#
# That is the perceptron.

# %% tags=["slide"]
figures.plot_update_sizes()

# %% [markdown] tags=["same-slide"]
# Logistic regression learns a little from every document. The perceptron learns all or nothing.

# %% [markdown]
# The dotted curve lies between them: the larger the scores, the nearer the sigmoid comes to rounding.
#
# The perceptron is stochastic descent too, on the **perceptron loss** $\max(0, -m)$. For a mistake that is $-y\,z$, whose gradient is $-y\,\phi(d)$, and stepping against it is our update. For a right answer it is flat. So a document that is only just right costs nothing.

# %% [markdown] tags=["slide"]
# ## Which line is best?

# %% tags=["same-slide"]
figures.plot_many_boundaries()

# %% [markdown] tags=["same-slide"]
# All these lines get every review right. Which would you trust with a new one?

# %% [markdown]
# New reviews will differ a little from old ones, so we want the widest empty band round the line. But we can't just ask for large margins $m$, since doubling $w$ and $b$ doubles them all and leaves the line where it was. We need a real distance.
#
# Walk from the boundary along $w$ for one unit of distance, which is a step of $w / \lVert w \rVert$. The score rises by $w \cdot w / \lVert w \rVert = \lVert w \rVert$. So a document with margin $m$ lies at a distance $m / \lVert w \rVert$ from the boundary. The smallest such distance is the boundary's **geometric margin**.
#
# ### Exercise 4 · The geometric margin
#
# `X` has a row for each document, and `y` holds $+1$ and $-1$. Return the geometric margin, which is negative if any document is on the wrong side.


# %%
def geometric_margin(w, b, X, y):
    ### BEGIN SOLUTION
    return np.min(y * (X @ w + b)) / np.linalg.norm(w)
    ### END SOLUTION


# %%
check(geometric_margin)

# %% [markdown] tags=["hints"]
# - `y * (X @ w + b)` holds every document's margin.
# - `np.linalg.norm(w)` is $\lVert w \rVert$. The bias is no part of it.

# %% [markdown] tags=["slide"]
# ## The support vector machine
#
# Fix the scale by demanding $m \ge 1$ of every document. The empty band runs from $z = -1$ to $z = +1$, so its width is $2 / \lVert w \rVert$. **A wide band means small weights.**
#
# Real data may not allow an empty band, so charge for each shortfall, or **slack**:
#
# $$\text{minimise} \quad \frac{1}{2} \lVert w \rVert^2 + C \sum_{i=1}^{N} \max(0,\; 1 - m_i)$$

# %% [markdown]
# This is the soft-margin **support vector machine**, or **SVM**. (Most books call the band itself *the margin*.) Here $m_i$ is the margin of the $i$th of $N$ documents, and $\max(0, 1 - m)$ is the **hinge loss**. The number $C$ is a hyperparameter that sets the price of a shortfall. A large $C$ keeps the band empty if it can, and a small $C$ lets documents in to make it wider.
#
# A document beyond the band has no loss and no slope, so you could delete it and nothing would move. Only those on the band's edge, inside it or on the wrong side hold the boundary in place. They are the **support vectors**, ringed in the last figure.
#
# Now divide the objective by $CN$. It becomes a mean loss plus $\frac{\lambda}{2} \lVert w \rVert^2$, with $\lambda = 1/(CN)$. That is lesson 04's objective with another loss. Widening the band *is* the L2 penalty.
#
# ### Exercise 5 · The SVM's gradient
#
# Return the gradient of the objective above with respect to `w`, with no bias. At the hinge's corner, $m = 1$, take the slope to be 0.


# %%
def svm_gradient(w, X, y, C):
    ### BEGIN SOLUTION
    falls_short = y * (X @ w) < 1
    return w - C * (falls_short * y) @ X
    ### END SOLUTION


# %%
check(svm_gradient)

# %% [markdown] tags=["hints"]
# - The gradient of $\frac{1}{2} \lVert w \rVert^2$ is $w$.
# - A document with $m < 1$ has the loss $1 - y\,w \cdot \phi(d)$. What is its gradient? The other documents add nothing.

# %% [markdown] tags=["slide"]
# ## One score, seven losses
#
# | Loss | Formula | Gives |
# |---|---|---|
# | 0-1 | 1 if $m \le 0$, else 0 | the count of mistakes |
# | perceptron | $\max(0, -m)$ | the perceptron |
# | hinge | $\max(0, 1 - m)$ | the SVM |
# | squared hinge | $\max(0, 1 - m)^2$ | our `LinearSVM` |
# | logistic | $\log(1 + e^{-m})$ | logistic regression |
# | squared | $(1 - m)^2 = (y - z)^2$ | least squares |
# | L1 | $\lvert 1 - m \rvert = \lvert y - z \rvert$ | least absolute error |

# %% [markdown]
# The logistic loss is lesson 04's cross-entropy in today's notation: the true class has probability $\sigma(m)$, and $-\log \sigma(m) = \log(1 + e^{-m})$. The last two treat the label as a number that the score should hit, and charge for the square or the size of the miss. (They are also called the L2 and L1 losses. Don't confuse them with a *penalty*, which charges for the weights.) The 0-1 loss is the one that we care about, but its slope is 0, so we train on the others, its **surrogates**.

# %% [markdown] tags=["slide"]
# **Predict first.** Which losses charge for a right answer? Which charge *more* as it gets more right?

# %% tags=["same-slide"]
explorers.explore_losses()

# %% [markdown]
# <details><summary>What happened</summary>
#
# At $m = 0.5$ the answer is right, and all but the 0-1 and perceptron losses still charge for it. That is what pushes the boundary away from the points. Past $m = 1$ both hinges are 0, and the logistic loss fades without reaching 0. But the squared and L1 losses rise again: they punish a review for being too clearly positive.
#
# For a mistake with $m = -1$ the two squares charge 4 where the hinge charges 2, and the gap grows as the mistake does.
#
# </details>
#
# In the package a loss is a line or two, which returns its value and its slope. `MarginClassifier` hands it to the `loss_and_gradient` of lesson 04, and nothing else changes.

# %%
show_source(losses.hinge, losses.squared_hinge, losses.logistic)

# %% [markdown] tags=["slide"]
# **Predict first.** An **outlier** is a point far from the rest of its class. Which losses will a sarcastic review move most? And a *gushing* one, with very many positive words?

# %% tags=["same-slide"]
explorers.explore_boundary()

# %% [markdown]
# <details><summary>What happened</summary>
#
# With the hinge and no outlier, three support vectors hold the line. Lower C, and the band widens and takes in more of them. With the logistic loss every review pulls, if only faintly.
#
# The *sarcastic* review is far on the wrong side. The hinge's slope is the same for any mistake, so it pulls no harder than a near miss. Under the squared hinge it pulls in proportion to its shortfall, and the band has to widen much more.
#
# The *gushing* review is far on the right side, and both hinges ignore it. The squared loss swings the line round to bring that one score down, and gets ordinary reviews wrong to do it.
#
# </details>
#
# Does the loss matter on real sentences? For each loss we choose $C$ on the dev set and score on the test set, on three splits.

# %%
by_loss = defaultdict(dict)
for seed in tqdm(range(3), leave=False):
    parts, words = rotten.split(seed), BagOfWords(weighting="binary")
    words.fit(parts[0].texts)
    fitting, choosing, testing = ((words.transform(part.texts), part.labels) for part in parts)
    for loss in ["hinge", "squared hinge", "logistic", "squared", "L1"]:
        models = [MarginClassifier(loss, C, tol=1e-5).fit(*fitting) for C in [0.03, 0.2, 1]]
        best = max(models, key=lambda model, data=choosing: model.score(*data))
        by_loss[f"split {seed}"][loss] = best.score(*testing)

# %% [markdown] tags=["slide"]
# **On real sentences the loss matters little.** Here is the test accuracy on `rotten`, with C chosen on dev data.

# %% tags=["same-slide"]
pd.DataFrame(by_loss).round(3)

# %% [markdown]
# Compare down a column, since the splits differ among themselves by more than the losses do. In each split L1 and the hinge are the last two, up to three points behind the best. The other three stay within about a point of each other, so choose among them for other reasons. The logistic loss gives probabilities. The squared hinge has no corner, which suits any method that follows the gradient, and so `LinearSVM` uses it. With more than two classes it trains one score for each, that class against all the others, and answers with the highest. This is called **one-vs-rest**.

# %% tags=["slide"]
draw_pipeline(
    "The perceptron and the SVM change only the loss",
    text='"funny"',
    features="any numbers\n$\\phi(d)$",
    score="$z = w \\cdot \\phi(d) + b$\n$m = y\\,z$",
    loss="$\\max(0, -m)$, or\n$\\max(0, 1 - m)$\nwith a penalty",
    new=["loss"],
)

# %% [markdown] tags=["slide"]
# ## NBSVM: the two views joined
#
# Naive Bayes is steady on little data, and the SVM doesn't count evidence twice. Wang and Manning (2012) use both. First take each feature's evidence, as in lesson 02:
#
# $$r_t = \log \frac{P(t \mid \text{positive})}{P(t \mid \text{negative})}$$
#
# Then train an SVM on the scaled features $r_t\,\phi_t(d)$, where $\phi_t(d)$ is 1 if $t$ is present and 0 if not.

# %% [markdown]
# Scaling a feature seems to change nothing, since its weight could shrink to match. The penalty is what makes it count. To add 1 to the score, a feature with $r_t = 2$ needs a weight of $0.5$, and one with $r_t = 0.1$ needs a weight of 10, whose square is 400 times as large. So the features that Naive Bayes believes in are cheap, and the SVM uses the others only if it must.
#
# If every weight were the same, the score would be a multiple of $\sum_t r_t\,\phi_t(d)$, which is Naive Bayes without its prior. The last step moves the SVM's weights part of the way there.

# %% [markdown] tags=["slide"]
# Wang and Manning keep a share $\beta = 0.25$ of the SVM, and give the rest to the weights' mean size:
#
# $$w'_t = (1 - \beta)\,\operatorname{mean} \lvert w \rvert + \beta\, w_t$$
#
# Their published code fits no bias. Ours does, and $b' = \beta\, b$ is our own choice.

# %% tags=["same-slide"]
show_source(log_count_ratio, interpolate)

# %% [markdown]
# Now we compare all our linear models, with binary unigrams and bigrams, on `rotten` and on 2,500 long reviews from `imdb`. The plain SVM has that paper's $C = 0.1$, and the others have their defaults.

# %%
imdb, scores = load_corpus("imdb"), defaultdict(dict)
for (corpus, size), seed in tqdm(product([(imdb, 2500), (rotten, None)], range(3)), total=6, leave=False):
    part, held_out, _ = corpus.split(seed)
    pairs = BagOfWords(ngrams=2, weighting="binary")
    part_X, held_X = pairs.fit_transform(part.texts[:size]), pairs.transform(held_out.texts)
    models = [NaiveBayes(), LogisticRegression(), Perceptron(), LinearSVM(C=0.1), NBSVM()]
    for model in models:
        model.fit(part_X, part.labels[:size])
        scores[corpus.name, f"split {seed}"][type(model).__name__] = model.score(held_X, held_out.labels)

# %% [markdown] tags=["slide"]
# ### All the linear models: dev accuracy

# %% tags=["same-slide"]
pd.DataFrame(scores).round(3)

# %% [markdown]
# On sentences, Naive Bayes is hard to beat, and NBSVM is level with it or a little ahead. On long reviews NBSVM leads on every split. It is the baseline to remember when we come to neural networks.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **They are simple and accurate, but their scores are not probabilities.** Here are the scores $z$ of the probes, from the last models trained on `rotten`.

# %% tags=["same-slide"]
probes = {}
for model in models:
    z = model.decision_function(pairs.transform(PROBES))  # with more than two classes, a column for each
    probes[type(model).__name__] = z if z.ndim == 1 else z[:, -1]
pd.DataFrame(probes, index=PROBES).rename_axis(columns=f"z for {model.classes_[-1]}").round(2)

# %% [markdown]
# These models trained on split 2. The first two columns are log-odds, or logits. The other three have scales of their own, which don't say how likely an answer is. All five still call "not bad at all" negative.

# %% [markdown] tags=["slide"]
# **No loss can bend a straight line.** *Not* should lower the score of "good" and raise that of "bad", but it has only one weight.

# %% tags=["same-slide"]
phrases, signs = ["good", "bad", "not good", "not bad"], [+1, -1, -1, +1]
phrase_X = BagOfWords().fit_transform(phrases)

print("Mistakes in each epoch:", Perceptron(epochs=12).fit(phrase_X, signs).history_["mistakes"])
print("The SVM's scores:", LinearSVM(C=100).fit(phrase_X, signs).decision_function(phrase_X).round(2))

# %% [markdown]
# The perceptron never stops, and the SVM scores everything 0. Bigrams would fix these four phrases, but only phrases seen in training. Lesson 06 starts from this failure.
#
# ### Exercise 6 · A perceptron with no weights (harder)
#
# From a zero start, $w$ is always a sum of documents: $w = \sum_j a_j\, y_j\, \phi(d_j)$, where $a_j$ counts the mistakes on document $j$. So a score needs only the dot products $k_{ij} = \phi(d_i) \cdot \phi(d_j)$.
#
# Given the (documents, documents) array `kernel` and the labels `y`, visit the documents in order for `epochs` epochs, with no bias, and return the counts $a$. The check's last input uses $k_{ij} = (\phi(d_i) \cdot \phi(d_j))^2$ for our four phrases. That is the dot product of vectors with a feature for *every pair* of words, which you never have to build. This is the **kernel trick**, and with it your perceptron does stop.


# %%
def kernel_perceptron(kernel, y, epochs):
    ### BEGIN SOLUTION
    a = np.zeros(len(y))
    for _ in range(epochs):
        for i in range(len(y)):
            if y[i] * (kernel[i] @ (a * y)) <= 0:
                a[i] += 1
    return a
    ### END SOLUTION


# %%
check(kernel_perceptron)

# %% [markdown] tags=["hints"]
# - Put the sum for $w$ into $w \cdot \phi(d_i)$. The score of document $i$ is $\sum_j a_j\, y_j\, k_{ij}$.
# - Adding $y_i\,\phi(d_i)$ to $w$ is adding 1 to $a_i$.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - The perceptron adds $y\,\phi(d)$ on each mistake. It stops only on separable data, and averaging steadies it.
# - Its update is the logistic one, with $p$ rounded to 0 or 1.
# - The SVM seeks a wide band, which means a hinge loss and an L2 penalty.
# - All of these are one linear score under different losses and penalties.
# - NBSVM scales the features by Naive Bayes, and is a hard baseline to beat.
#
# Next, [lesson 06](06_backpropagation.ipynb) bends the line.

# %% [markdown]
# ## Questions
#
# **1.** Why is there no learning-rate slider for the perceptron? Suppose that each update were $w \leftarrow w + \eta\, y\,\phi(d)$ and $b \leftarrow b + \eta\, y$, with $\eta = 0.01$.
#
# <details><summary>Answer</summary>
#
# From a zero start, the weights and the bias would be 0.01 times as large at every step. So would every score, and no sign would change. It would make the same mistakes. The rate matters only if the start is not zero, or if the loss has a scale of its own, as the hinge has in its 1.
#
# </details>
#
# **2.** Why not train the perceptron loss with an L2 penalty, as we did the hinge?
#
# <details><summary>Answer</summary>
#
# At $w = 0$ and $b = 0$ every margin is 0, so the loss is 0 and the penalty is 0. That is unbeatable, and useless. The hinge charges 1 for each document there, which forces the weights away from zero.
#
# </details>
#
# **3.** You add a thousand reviews that the trained model already gets right with margins over 1, and train again with the same $C$. What happens to the SVM? And to logistic regression?
#
# <details><summary>Answer</summary>
#
# The SVM stays exactly where it was, since the new reviews have no loss and no slope. Logistic regression moves, because its loss is never flat: each new review asks for a little more confidence.
#
# </details>
#
# **4.** *On paper.* Show that the mean hinge loss on the training set is at least the share of training documents that are mistakes. Is that true of the perceptron loss?
#
# <details><summary>Answer</summary>
#
# A mistake has $m \le 0$, so its hinge loss $1 - m$ is at least 1. Any other document has a loss of at least 0. So the hinge is never below the 0-1 loss, and nor is its mean: pushing it down pushes down an *upper bound* on the error. The perceptron loss is no such bound. At $w = 0$ it is 0, and every document is a mistake.
#
# </details>
#
# ## Further reading
#
# - Rosenblatt, "The Perceptron: A Probabilistic Model for Information Storage and Organization in the Brain" (1958), is where it began.
# - Freund and Schapire, "Large Margin Classification Using the Perceptron Algorithm" (1999), covers averaging, kernels and the mistake bound. Collins, "Discriminative Training Methods for Hidden Markov Models" (2002), takes the perceptron to sequences of tags.
# - Cortes and Vapnik, "Support-Vector Networks" (1995), introduces the SVM that allows shortfalls. Joachims, "Text Categorization with Support Vector Machines" (1998), says why it suits text.
# - Wang and Manning, "Baselines and Bigrams" (2012), is the short paper behind NBSVM.

# %% [markdown] tags=["slide"]
# **Next:** [06 · Neural networks and backpropagation](06_backpropagation.ipynb)
