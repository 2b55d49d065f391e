# %% [markdown] tags=["slide"]
# # 04 · Logistic regression
#
# **What if we stopped counting, and searched for the weights that work best?**
#
# By the end of this double lesson you will be able to
#
# - turn scores into probabilities, and measure how wrong they are;
# - derive the gradient, and train a model with it by hand;
# - read a loss curve, and say whether to raise or lower the learning rate;
# - choose a penalty, and judge whether a model is calibrated.

# %% [markdown]
# You need Naive Bayes from lesson 02, feature vectors from lesson 03, and the chain rule for derivatives. We choose a score, choose a loss, and walk downhill, as every later network does. The first half works on five reviews, and the second on real text.

# %%
import time

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import BagOfWords, LogisticRegression, NaiveBayes, load_corpus
from textclf_core.explore import learning_rate
from textclf_core.explore import logistic_regression as explorers
from textclf_core.explore import logistic_regression_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.logistic_regression import descend, descent_epoch
from textclf_core.models.losses import loss_and_gradient, softmax_cross_entropy
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.logistic_regression import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## One witness, heard three times
#
# Of 200 reviews that say *funny*, 70% are positive. Suppose that a mistake in our code gives that feature three columns.

# %% tags=["same-slide"]
says_funny = np.repeat([1, 0, 1, 0], [140, 60, 60, 140])
is_positive = np.repeat([1, 0], 200)

for copies in [1, 3]:
    columns = np.tile(says_funny[:, None], copies)  # (400, copies)
    bayes = NaiveBayes(event_model="bernoulli").fit(columns, is_positive)
    print(f"columns: {copies}   P(positive | funny) = {bayes.predict_proba(columns)[0, 1]:.2f}")

# %% [markdown]
# We told the model nothing new, and it became much surer. N-grams do the same: "waste of time" switches on *waste*, *waste of* and *of time*, which is one piece of evidence in three columns.
#
# Naive Bayes cannot notice, because it sets each weight from that feature's own counts. So let's keep the weighted sum, but adjust the weights *all together* until the probabilities fit the training labels. We need to turn a sum into a probability, to measure the fit, and to improve it.

# %% [markdown] tags=["slide"]
# ## Five reviews and two features
#
# A document $d$ has **features** $\phi(d)$. Its **score** is a weighted sum of them, plus a **bias**:
#
# $$z = w \cdot \phi(d) + b = \sum_j w_j\, \phi_j(d) + b$$

# %%
tiny_texts = ["funny", "funny, so funny, never dull", "funny and never dull"]
tiny_texts += ["dull, dull, not funny", "funny title, funny poster, dull film"]
tiny_X = np.array([[text.count("funny"), text.count("dull")] for text in tiny_texts])
tiny_y = np.array([1, 1, 1, 0, 0])

# %% tags=["same-slide"]
pd.DataFrame(tiny_X, index=tiny_texts, columns=["funny", "dull"]).assign(y=tiny_y)

# %% [markdown]
# Here $j$ runs over the features, and $w_j$ is the **weight** of feature $j$. The label $y$ is 1 for a positive review and 0 for a negative one. So that we can draw everything, the tiny model has no bias and just two features, the counts of *funny* and *dull*. The second and the last review have the same features and opposite labels, so no weights can get all five right.
#
# With $w = (1, -2)$, "funny" scores $1$ and "dull, dull, not funny" scores $1 - 4 = -3$. A high score should mean positive. But a score can be any number, and a probability must lie between 0 and 1.

# %% [markdown] tags=["slide"]
# ## From a score to a probability
#
# Write $p$ for $P(\text{positive} \mid d)$. Its **log-odds** can be any number, so let the score be the log-odds, and solve for $p$:
#
# $$\log \frac{p}{1-p} = z \quad\Rightarrow\quad \frac{1-p}{p} = e^{-z} \quad\Rightarrow\quad \frac{1}{p} = 1 + e^{-z}$$
#
# $$p = \sigma(z) = \frac{1}{1 + e^{-z}}$$
#
# The function $\sigma$ is the **sigmoid**, or **logistic function**. A score that is used as log-odds is a **logit**.

# %% tags=["slide"]
figures.plot_sigmoid()

# %% [markdown] tags=["same-slide"]
# A score of 0 means an even chance.
#
# The curve is symmetric: $P(\text{negative} \mid d) = 1 - \sigma(z) = \sigma(-z)$.

# %% [markdown]
# We answer "positive" when $p > 0.5$, which is when $z > 0$. Adding 1 to the score always multiplies the odds $p/(1-p)$ by $e \approx 2.7$, which moves the probability a lot near the middle, and very little far out.
#
# In lesson 02 the log-odds of Naive Bayes were a weighted sum too. So the two models have *the same formula*, and differ only in how they choose the weights. Some notes write $P(\text{true}) = 1/(1 + e^{z})$, without the minus sign. That only flips every weight's sign.
#
# ### Exercise 1 · The sigmoid
#
# Return $\sigma(z)$ for each score in the array `z`. One line is enough.


# %%
def sigmoid(z):
    ### BEGIN SOLUTION
    return 1 / (1 + np.exp(-z))
    ### END SOLUTION


# %%
check(sigmoid)

# %% [markdown] tags=["hints"]
# - `np.exp` works on a whole array.
# - For $z = -1000$ the exponential overflows to infinity, and $1/\infty = 0$ is the right answer. From here on we use SciPy's sigmoid, `expit`, which gets there without a warning.

# %% [markdown] tags=["slide"]
# ## More classes: softmax
#
# Give each class $c$ its own weights and its own score, $z_c = w_c \cdot \phi(d) + b_c$. Make the scores positive with $e^z$, then divide by the total over all classes $c'$:
#
# $$P(c \mid d) = \operatorname{softmax}(z)_c = \frac{e^{z_c}}{\sum_{c'} e^{z_{c'}}}$$
#
# It is a *soft* maximum: the highest score, or logit, gets the largest probability, but never all of it.

# %% [markdown] tags=["slide"]
# **Predict first.** What happens to the probabilities if you add 5 to every score?

# %% tags=["same-slide"]
explorers.explore_softmax()

# %% [markdown]
# <details><summary>What happened</summary>
#
# Nothing. Adding $k$ to every score multiplies the top and the bottom of the fraction by $e^k$. Only the *differences* between scores matter. Now raise one score alone: both other probabilities fall, but their ratio stays as it was.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Only differences matter
#
# So we may subtract the largest score first. That is the **stable** form, in which nothing overflows.


# %% tags=["same-slide"]
def softmax(z):
    e = np.exp(z - z.max())  # the largest is e^0 = 1, where e^1003 would overflow
    return e / e.sum()


softmax(np.array([1003, 1000, 1001])).round(3)

# %% [markdown]
# The explorer gave the same probabilities for the scores 3, 0 and 1.

# %% [markdown] tags=["slide"]
# ### Two classes
#
# Call the scores $z_1$ and $z_0$. Divide top and bottom by $e^{z_1}$, and softmax *is* the sigmoid:
#
# $$\frac{e^{z_1}}{e^{z_1} + e^{z_0}} = \frac{1}{1 + e^{-(z_1 - z_0)}} = \sigma(z_1 - z_0)$$

# %% [markdown]
# So two classes need only one weight vector, the difference between theirs, which is the $w$ that we began with.
#
# Many papers use a single long weight vector, and **joint features** $\phi(d, c)$. These look at a document and a *proposed* class together, such as "the count of *goal*, if the class is sport, and otherwise 0". Usually each class has a block of features: $\phi(d)$ is copied into the block of $c$, and the rest stay at zero. Here $d$ is "goal goal vote", so $\phi(d) = (2, 1)$.

# %% [markdown] tags=["slide"]
# ### The same model, with joint features
#
# $$z_c = w \cdot \phi(d, c) \qquad\qquad \text{answer} = \operatorname*{argmax}_c \; w \cdot \phi(d, c)$$

# %% tags=["same-slide"]
figures.draw_joint_features()

# %% [markdown]
# The zeros cancel every block of $w$ but one, so $w \cdot \phi(d, c) = w_c \cdot \phi(d)$ and nothing has changed. (A feature that is always 1 supplies the bias.) Sport wins with $2 \cdot 2 - 1 \cdot 1 = 3$. To pick the answer we need no softmax, since the highest score has the highest probability. The joint form is needed when the "class" is a whole sequence of tags, as in lesson 01's CRF.
#
# ### Exercise 2 · Joint features
#
# `features` is $\phi(d)$, and the classes are numbered from 0 to `classes - 1`. Return $\phi(d, c)$ as one flat array.


# %%
def joint_features(features, c, classes):
    ### BEGIN SOLUTION
    blocks = np.zeros((classes, len(features)))
    blocks[c] = features
    return blocks.ravel()
    ### END SOLUTION


# %%
check(joint_features)

# %% [markdown] tags=["hints"]
# - Start from a table of zeros with one row for each class, and fill one row.
# - `.ravel()` lays the rows end to end.

# %% [markdown] tags=["slide"]
# ## How wrong are we?
#
# Good weights make the true labels probable. For documents $d_1, \dots, d_N$ with classes $c_1, \dots, c_N$, we maximise the **conditional likelihood**:
#
# $$\prod_{i=1}^{N} P(c_i \mid d_i)$$
#
# Take the logarithm, flip the sign and divide by $N$. The same weights *minimise* this **loss**:
#
# $$J = \frac{1}{N} \sum_{i=1}^{N} -\log P(c_i \mid d_i)$$

# %% [markdown]
# The logarithm turns a product that would underflow into a sum. The minus sign follows the custom that training makes things small. The mean lets us compare corpora of different sizes.
#
# Naive Bayes maximises the *joint* likelihood $\prod_i P(c_i, d_i)$, which includes the text. This model is **discriminative**: it takes the text as given, and assumes nothing about how words depend on each other.
#
# Why not just count mistakes? A small change to a weight almost never changes an answer, so the count doesn't show which way to go. The probabilities do.

# %% [markdown] tags=["slide"]
# ### This loss is the cross-entropy
#
# Let $p$ hold the predicted probabilities, and let $y$ be **one-hot**: 1 for the true class, 0 for the others.
#
# $$H(y, p) = -\mathbb{E}_y[\log p] = -\sum_c y_c \log p_c = -\log p_{\text{true class}}$$
#
# With two classes, where $y$ is 1 or 0 and $p = \sigma(z)$:
#
# $$H(y, p) = -y \log p - (1 - y) \log(1 - p)$$

# %% [markdown]
# The **cross-entropy** $H(y, p)$ compares any two distributions. Think of $-\log p_c$ as your surprise when class $c$ turns up. The symbol $\mathbb{E}_y$ means the average when classes turn up as $y$ says, so $H$ is your average surprise. With a one-hot $y$, just one term is left. So *maximising conditional likelihood and minimising cross-entropy are the same thing*.
#
# <details><summary>Entropy is the length of a message</summary>
#
# Suppose that you must send the class of each article in as few bits as you can. Half are sport, a quarter politics and a quarter business. Write sport as `0`, politics as `10` and business as `11`. A class of probability $p_c$ has got $-\log_2 p_c$ bits, and the average length is $\frac{1}{2} \cdot 1 + \frac{1}{4} \cdot 2 + \frac{1}{4} \cdot 2 = 1.5$ bits. That is the **entropy** $H(y, y)$ of the true distribution, and no code does better.
#
# If you wrongly believe that politics is the common one, you give it the short code. The average is then $\frac{1}{2} \cdot 2 + \frac{1}{4} \cdot 1 + \frac{1}{4} \cdot 2 = 1.75$ bits. That is the cross-entropy $H(y, p)$: the length when the classes follow $y$ and the code was made for $p$. The waste, $H(y, p) - H(y, y)$, is the **Kullback–Leibler (KL) divergence**, and in question 5 you prove that it is never negative. So the loss is lowest when $p$ is the truth. With our natural logarithm the unit is the *nat*, which is 1.44 bits.
#
# </details>

# %% tags=["slide"]
figures.plot_cross_entropy()

# %% [markdown] tags=["same-slide"]
# Zero weights say 50% for everything, so two-class training starts at $\log 2 = 0.693$.

# %% [markdown]
# A loss of 0.693 or more means probabilities that are no better than a coin's. Let's try some weights on the five reviews.


# %%
def loss(w, X, y):
    p = expit(X @ w)
    return -np.log(np.where(y == 1, p, 1 - p)).mean()


for guess in [(0, 0), (-1, 1), (1, -1), (10, -10)]:
    print(f"w = {guess!s:10} J = {loss(np.array(guess), tiny_X, tiny_y):.3f}")

# %% [markdown]
# The wrong signs are worse than knowing nothing, and the right signs are better. But $(10, -10)$ has the worst loss, with the same *answers* as $(1, -1)$. Both get two reviews wrong: the third, which scores 0, and the last. About the last, the large weights are nearly certain, and cross-entropy punishes confident mistakes.
#
# ### Exercise 3 · Cross-entropy from scores
#
# `scores` is a (documents, classes) array and `y` holds each document's class as a number. Return the mean cross-entropy. It must cope with a score of 1000, so take the logarithm of the softmax on paper first.


# %%
def mean_cross_entropy(scores, y):
    ### BEGIN SOLUTION
    true_scores = scores[np.arange(len(y)), y]
    return np.mean(logsumexp(scores, axis=1) - true_scores)
    ### END SOLUTION


# %%
check(mean_cross_entropy)

# %% [markdown] tags=["hints"]
# - $-\log P(c \mid d) = \log \sum_{c'} e^{z_{c'}} - z_c$. SciPy's `logsumexp(scores, axis=1)` works out the first term in the stable way.
# - `scores[np.arange(len(y)), y]` picks one score from each row.

# %% [markdown] tags=["slide"]
# ## Which way is downhill?
#
# The **gradient** $\nabla J$ lists the slope $\partial J / \partial w_j$ for each weight. It points uphill.
#
# Take one document, with loss $\ell = H(y, p)$. A weight moves the score, the score moves the probability, and the probability moves the loss. The chain rule multiplies the three slopes:
#
# $$\frac{\partial \ell}{\partial w_j} = \frac{\partial \ell}{\partial p} \cdot \frac{\partial p}{\partial z} \cdot \frac{\partial z}{\partial w_j}$$

# %% [markdown]
# The **partial derivative** $\partial \ell / \partial w_j$ is the ordinary slope when $w_j$ moves and all the other weights stand still. We need slopes because no formula gives the best weights, as counting did for Naive Bayes.

# %% [markdown] tags=["slide"]
# ### Three links
#
# $$\ell = -y \log p - (1-y)\log(1-p) \quad\Rightarrow\quad \frac{\partial \ell}{\partial p} = -\frac{y}{p} + \frac{1-y}{1-p} = \frac{p - y}{p\,(1-p)}$$
#
# $$p = (1 + e^{-z})^{-1} \quad\Rightarrow\quad \frac{\partial p}{\partial z} = \frac{e^{-z}}{(1 + e^{-z})^2} = p\,(1-p)$$
#
# $$z = \textstyle\sum_j w_j\, \phi_j(d) + b \quad\Rightarrow\quad \dfrac{\partial z}{\partial w_j} = \phi_j(d)$$

# %% [markdown]
# In the first line, put both fractions over $p(1-p)$: the top is $-y(1-p) + (1-y)p = p - y$. In the second, split the fraction into $1/(1 + e^{-z})$, which is $p$, times $e^{-z}/(1 + e^{-z})$, which is $1 - p$. Now multiply the three. The factor $p(1-p)$ cancels.

# %% [markdown] tags=["slide"]
# ### The gradient is error × features
#
# $$\nabla \ell = (p - y)\,\phi(d) \qquad\qquad \nabla J = \frac{1}{N} \sum_{i=1}^{N} (p_i - y_i)\,\phi(d_i)$$
#
# - A document that is confidently right has $p \approx y$, and changes almost nothing.
# - A word that is absent has $\phi_j(d) = 0$, and gets no gradient.
# - The bias is the weight of a feature that is always 1, so its slope is $p - y$.

# %% [markdown]
# Try it by hand at $w = (0, 0)$. Every $p$ is $0.5$, so the error $p - y$ is $-0.5$ for the three positive reviews and $+0.5$ for the two negative ones. The positive reviews say *funny* 4 times and *dull* twice. The negative ones say each word 3 times.
#
# $$\frac{\partial J}{\partial w_{\text{funny}}} = \frac{-0.5 \cdot 4 + 0.5 \cdot 3}{5} = -0.1 \qquad\qquad \frac{\partial J}{\partial w_{\text{dull}}} = \frac{-0.5 \cdot 2 + 0.5 \cdot 3}{5} = +0.1$$
#
# To go *down*hill, raise the weight of *funny* and lower that of *dull*.
#
# ### Exercise 4 · The gradient
#
# `X` is a (documents, features) array, `y` holds 0s and 1s, and there is no bias. Return $\nabla J$ at the weights `w`.


# %%
def gradient(w, X, y):
    ### BEGIN SOLUTION
    errors = expit(X @ w) - y
    return errors @ X / len(y)
    ### END SOLUTION


# %%
check(gradient)

# %% [markdown] tags=["hints"]
# - `expit(X @ w)` gives every document's $p$ at once.
# - `errors @ X` multiplies each row of `X` by its error and adds up the rows.

# %% [markdown] tags=["slide"]
# ### Never trust a gradient that you haven't checked
#
# Nudge one weight by a tiny $\varepsilon$ each way, and divide the change in the loss by $2\varepsilon$. This is a **finite difference**.


# %% tags=["same-slide"]
def slope(w, X, y):
    return (expit(X @ w) - y) @ X / len(y)


w, epsilon = np.array([0.5, -2.0]), 1e-5
nudged = [loss(w + e, tiny_X, tiny_y) - loss(w - e, tiny_X, tiny_y) for e in epsilon * np.eye(2)]
print("formula:", slope(w, tiny_X, tiny_y), "  finite differences:", np.array(nudged) / (2 * epsilon))

# %% [markdown]
# They agree. Finite differences read the corpus twice for every weight, which is too slow for training, but they can catch a mistake in our calculus.

# %% [markdown] tags=["slide"]
# ## Gradient descent
#
# Step against the gradient, and repeat. The **learning rate** $\eta$ ("eta") scales the step:
#
# $$w \leftarrow w - \eta\, \nabla J$$


# %% tags=["same-slide"]
def walk(X, y, eta, steps, lam=0):  # lam stays 0 until we meet the penalty
    path = [np.zeros(X.shape[1])]
    for _ in range(steps):
        w = path[-1]
        path.append(w - eta * (slope(w, X, y) + lam * w))
    return np.array(path)  # (steps + 1, features)


# %%
path = walk(tiny_X, tiny_y, eta=1, steps=300)
for step in [0, 1, 2, 10, 100, 300]:
    print(f"step {step:3}   w = {path[step].round(2)!s:14} J = {loss(path[step], tiny_X, tiny_y):.4f}")

# %% [markdown]
# The arrow $\leftarrow$ means "becomes". The first step is the one that we worked out by hand. The steps then shorten by themselves, as the ground flattens near the bottom.
#
# With two weights we can draw the loss as a map, whose contour lines join weights of equal loss. It is **convex**: shaped like a bowl, with no other **local minimum** to be trapped in. So any start should lead to the same end, and the explorer starts from a bad guess.

# %% [markdown] tags=["slide"]
# ### The learning rate
#
# **Predict first.** Is a larger η always quicker? Find the best one for 30 steps.

# %% tags=["same-slide"]
learning_rate.explore_surface(tiny_X, tiny_y)

# %% [markdown]
# <details><summary>What happened</summary>
#
# **Too small** (try 0.1): every step helps, but thirty are not nearly enough. **About right** (1 to 2.5): the path drops into the valley and runs along it. **Too large** (try 4): a step crosses the valley and lands as high on the other side, so the path zigzags and never settles.
#
# The valley is steep across and shallow along. The steep direction limits η, and the shallow one then decides how long you wait.
#
# Even at η = 100 the loss only bounces. It does not explode, because $|p - y| < 1$: however wrong the weights are, the gradient is never longer than the longest feature vector.
#
# </details>

# %% [markdown] tags=["slide"]
# ## One model, four names
#
# | Name | Because |
# |---|---|
# | **logistic** | the logistic function $\sigma$ gives the probability |
# | **regression** | it fits a linear formula to a number, the log-odds |
# | **log-linear** | $\log P(c \mid d)$ is linear in the features, less a term that all classes share |
# | **maximum entropy** | it is the least committed model that expects each feature as often as it occurs |

# %% [markdown]
# Why *maximum entropy*? At the bottom of the valley the gradient is zero, so $\sum_i p_i\,\phi(d_i) = \sum_i y_i\,\phi(d_i)$. On the right is how often each word really occurs in positive reviews. On the left is how often the model *expects* it to.

# %%
print("observed:", tiny_y @ tiny_X, "  expected:", (expit(tiny_X @ path[-1]) @ tiny_X).round(2))

# %% [markdown]
# The **entropy** $H(p, p)$ measures how evenly a distribution is spread. One can prove that, of all models that match those counts, logistic regression has the most entropy on average. Older papers call it "MaxEnt".

# %% tags=["slide"]
draw_pipeline(
    "Logistic regression keeps the linear score and changes the loss",
    text='"funny and\nnever dull"',
    features="any numbers\n$\\phi(d)$",
    score="$z = w \\cdot \\phi(d) + b$\n$p = \\sigma(z)$",
    loss="$-\\log P(c \\mid d)$\nby gradient descent",
    new=["loss"],
)

# %% [markdown] tags=["same-slide"]
# ## Break
#
# That is the whole model. **The first lecture ends here.**

# %% [markdown] tags=["slide"]
# ## Stochastic descent: don't read everything first
#
# **Batch** descent reads the whole corpus to take one step. But the gradient is a mean, and a small random sample $B$, a **minibatch**, estimates a mean well enough:
#
# $$w \leftarrow w - \eta\, \frac{1}{|B|} \sum_{i \in B} (p_i - y_i)\,\phi(d_i)$$
#
# This is **stochastic gradient descent** (SGD). One pass through all the documents is an **epoch**.

# %% [markdown]
# *Stochastic* means random: we shuffle the documents before each epoch and cut them into minibatches of $|B|$ documents. Each step points only roughly downhill, but the errors tend to cancel, and an epoch now holds hundreds of steps. People often shorten *minibatch* to *batch*, and so will we.
#
# ### Exercise 5 · One document at a time
#
# Take minibatches of one. Go through the rows of `X` in order, step after each, and return the weights at the end.


# %%
def stochastic_epoch(w, X, y, eta):
    ### BEGIN SOLUTION
    for features, label in zip(X, y, strict=True):
        w = w - eta * (expit(features @ w) - label) * features
    return w
    ### END SOLUTION


# %%
check(stochastic_epoch)

# %% [markdown] tags=["hints"]
# - Loop over `zip(X, y)`. For one document the gradient is $(p - y)\,\phi(d)$.
# - Each document's $p$ must come from the weights as the last step left them.

# %% [markdown] tags=["slide"]
# ### The same thing, in the package

# %% tags=["same-slide"]
show_source(loss_and_gradient)

# %% [markdown]
# This is our `loss` and `slope` in one function. `W` has a row for each score, so two classes need one. The bias `b` is back, and the penalty `lam` is 0 for now. Descent is a loop around this function.

# %% tags=["slide"]
show_source(descent_epoch)

# %% [markdown]
# `descend` shuffles, calls that once for each epoch, and records the loss. Let's compare three batch sizes on `rotten`, with binary features. A smaller batch has a noisier gradient, and needs a lower learning rate.

# %%
train, dev, test = load_corpus("rotten").split(seed=0)
bag = BagOfWords(weighting="binary")
X = bag.fit_transform(train.texts)
classes, y = np.unique(train.labels, return_inverse=True)  # 0 for negative, 1 for positive
print(f"{X.shape[0]:,} documents and {X.shape[1]:,} features")

curves = {}
for size, eta in [(len(y), 2), (100, 1), (10, 0.3)]:
    _, _, curves[f"batches of {size:,}, η = {eta}"] = descend(X, y, 0, eta, epochs=10, batch_size=size)

# %% tags=["slide"]
figures.plot_descents(curves)

# %% [markdown] tags=["same-slide"]
# All three read the same amount of text. One stochastic epoch beats ten of batch descent.

# %% [markdown]
# That is why every large network is trained with minibatches. For a convex loss on a corpus that fits in memory, **L-BFGS** is better still. It estimates the valley's shape from its last few full gradients, and chooses its own step length. It is the default in our `LogisticRegression`.
#
# The stochastic curves are still falling. Where will they stop?

# %% [markdown] tags=["slide"]
# ## When there is no bottom
#
# Data are **separable** if some weights get every training document right. Then doubling those weights lowers the loss, and so does doubling them again.

# %% tags=["same-slide"]
easy_X, easy_y = tiny_X[[0, 1, 3]], tiny_y[[0, 1, 3]]  # three reviews that w = (1, −1) gets right
for size in [1, 2, 4, 8, 16]:
    print(f"w = {size:2} × (1, −1)   J = {loss(size * np.array([1, -1]), easy_X, easy_y):.7f}")

# %% [markdown]
# The loss tends to 0 and never arrives, so *there are no best weights*. Descent keeps making them larger, and the model becomes certain of everything. With text this is usual. We have more weights than documents, and many sentences hold a word that occurs nowhere else, whose weight can settle that sentence alone. This is the overfitting of lesson 02.

# %% [markdown] tags=["slide"]
# ### The L2 penalty
#
# Charge for large weights. With $\lVert w \rVert^2 = \sum_j w_j^2$ and a strength $\lambda \ge 0$ ("lambda"):
#
# $$J = \frac{1}{N} \sum_{i=1}^{N} H(y_i, p_i) + \frac{\lambda}{2} \lVert w \rVert^2$$
#
# The gradient gains $\lambda w$. Writing $g$ for the gradient of the cross-entropy part, a step is
#
# $$w \leftarrow w - \eta\,(g + \lambda w) = (1 - \eta\lambda)\,w - \eta\, g$$

# %% [markdown]
# $\lVert w \rVert$ is the length of $w$, also called its L2 norm. The $\frac{1}{2}$ is there to cancel the 2 from differentiating a square. Each step first shrinks every weight a little, so the method is also called **weight decay**. Any such device against overfitting is called **regularisation**, and λ is a hyperparameter, like η. We leave the bias unpenalised, since it can't single out a document.

# %%
paths = {f"λ = {lam}": walk(easy_X, easy_y, eta=1, steps=10_000, lam=lam) for lam in [0, 0.01]}

# %% tags=["slide"]
figures.plot_runaway(paths)

# %% [markdown] tags=["slide"]
# **Predict first.** As λ grows, whose weights go first: those of rare words, or of common ones?

# %% tags=["same-slide"]
explorers.explore_penalty(train, dev)

# %% [markdown]
# <details><summary>What happened</summary>
#
# With almost no penalty the model gets every training sentence right, and its strongest words include *results* and *marching*, which say nothing about a film. Its dev accuracy is fair, but its dev loss is worse than a coin's 0.693, because it is wrong with great confidence.
#
# The rare words go first. A word in one sentence can lower only that sentence's loss, while it pays the same penalty as any other. Dev loss is lowest for λ around 0.0003. At the far right every weight is near 0 and both losses return to 0.693.
#
# </details>
#
# The package follows scikit-learn in asking for $C = 1/(\lambda N)$, so a *large* `C` is a *weak* penalty. Its default, `C=1`, means $\lambda \approx 0.00017$ here, which is close to the best.

# %% [markdown] tags=["slide"]
# ### The L1 penalty
#
# Charge $\lambda \sum_j |w_j|$ instead. Its pull is $\lambda$ however small the weight, so a weight whose gradient is weaker than that stays at **exactly 0**. After each step, move every weight $\eta\lambda$ towards 0, and stop there.

# %% tags=["same-slide"]
print(f"Is a text {classes[-1]}, or not?")  # `slope` has one sigmoid, so it answers yes or no
for lam in [0, 0.0001, 0.001]:
    w, eta = np.zeros(X.shape[1]), 2
    for _ in range(1000):
        w = w - eta * slope(w, X, y == len(classes) - 1)
        w = np.sign(w) * np.maximum(np.abs(w) - eta * lam, 0)
    right = (bag.transform(dev.texts) @ w > 0) == (dev.labels == classes[-1])
    print(f"λ = {lam:<6} {np.count_nonzero(w):6,} words kept, dev accuracy {right.mean():.1%}")

# %% [markdown]
# The weights are **sparse**, so this penalty, also called the *lasso*, selects features as it trains. Seven words in ten can go, and dev accuracy falls only a little. Use L1 when you want a small model.

# %% [markdown] tags=["slide"]
# ### A penalty can make descent explode
#
# The gradient $g$ is bounded, but $\lambda w$ is not. Once $w$ is large, $g$ hardly counts:
#
# $$w \leftarrow (1 - \eta\lambda)\,w - \eta\,g \;\approx\; (1 - \eta\lambda)\,w$$
#
# If $\eta\lambda > 2$, that factor is below $-1$. Every step flips the weights *and makes them larger*. The run **diverges**.

# %% [markdown] tags=["slide"]
# **Predict first.** Here are the five reviews with λ = 0.1. How far must you lower η to stop the explosion?

# %% tags=["same-slide"]
learning_rate.explore_surface(tiny_X, tiny_y, lam=0.1)

# %% [markdown]
# <details><summary>What happened</summary>
#
# To $\eta = 2/\lambda = 20$. Below it the loss bounces, however high. Above it the loss climbs along a straight line, and on a logarithmic axis that means multiplying by the same factor at every step. The penalty has also made the valley rounder, and moved its bottom towards $(0, 0)$.
#
# </details>
#
# With thousands of weights there is no map, only the loss curve. The next explorer runs batch descent on 1,000 real sentences. The thick line is your run.

# %% [markdown] tags=["slide"]
# ### Reading a loss curve
#
# **Predict first.** Can you make it crawl, fall, bounce and explode? Which of those needs λ?

# %% tags=["same-slide"]
learning_rate.explore_learning_rate(train)

# %% [markdown]
# <details><summary>What happened</summary>
#
# With no penalty it crawls at η = 0.1 and falls at 2. From about 3 it jumps up and bounces. Only with λ = 0.1 and η over 20 does it explode. The best rate lies just below the one that bounces. So for any model, try rates a factor of 3 apart, and keep the largest whose curve falls smoothly.
#
# </details>

# %% [markdown] tags=["slide"]
# ## The witness again
#
# **Predict first.** What will logistic regression do with $k$ copies of one feature?

# %% tags=["same-slide"]
explorers.explore_echo()

# %% [markdown]
# <details><summary>What happened</summary>
#
# It gives each copy $1/k$ of the weight, and stays at 70%. The error $p - y$ comes from the *whole* score, so once the copies together have explained the labels, no error is left to push any of them higher. Any split would fit as well, and the penalty picks the even one.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Reading the weights
#
# **Predict first.** Which model makes more of the rare word *riveting*, and which of the common *too*?

# %% tags=["same-slide"]
explorers.explore_weights(train)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Naive Bayes gives *riveting* far more weight than *too*, because the few reviews that use it are all positive. Logistic regression gives it much less. Those reviews have other positive words, which leave little error for it to explain, and the penalty holds a rare word back. *Too* occurs often enough to earn its weight.
#
# </details>
#
# A weight $w_j$ says that the word multiplies the odds by $e^{w_j}$ *when all the other features stay the same*. So a word with a small weight may be useful, but share its work with others.

# %% [markdown] tags=["slide"]
# ## Can you believe the probabilities?
#
# A model is **calibrated** if, of the reviews that it calls 80% positive, about 80% are.
#
# To test that, sort held-out reviews into ten bins by predicted probability. In each bin, compare the mean prediction with the share that is really positive. That makes a **reliability diagram**.

# %% [markdown]
# Long reviews repeat their evidence most, so we use 5,000 from `imdb`. We choose `C` by the cross-entropy on the dev set, which scikit-learn calls `log_loss`, and then look at the test set.

# %%
long_train, long_dev, long_test = load_corpus("imdb").split(seed=0)
long_train, long_bag = long_train[:5000], BagOfWords(weighting="binary")
long_X = long_bag.fit_transform(long_train.texts)
dev_X, test_X = long_bag.transform(long_dev.texts), long_bag.transform(long_test.texts)

fits = {C: LogisticRegression(C).fit(long_X, long_train.labels) for C in tqdm([0.01, 0.1, 1], leave=False)}
dev_loss = pd.Series({C: log_loss(long_dev.labels, fit.predict_proba(dev_X)) for C, fit in fits.items()})
dev_loss.rename_axis("C").to_frame("dev loss").T.round(3)

# %%
rivals = {"Naive Bayes": NaiveBayes().fit(long_X, long_train.labels)}
rivals["logistic regression"] = fits[dev_loss.idxmin()]
claims, last = {}, max(long_train.labels)  # "positive", the last class in alphabetical order
for name, rival in rivals.items():
    p = rival.predict_proba(test_X)  # (documents, classes)
    claims[name], right = p[:, -1], rival.score(test_X, long_test.labels)
    print(f"{name:20} claims {p.max(axis=1).mean():.1%} on average, and is right on {right:.1%}")

# %% tags=["slide"]
figures.plot_calibration(claims, long_test.labels == last, last)

# %% [markdown] tags=["same-slide"]
# Their accuracies are close, but only logistic regression is well calibrated.

# %% [markdown]
# This matters when someone acts on the number, say by passing doubtful cases to a person. With too weak a penalty, logistic regression is overconfident too. Homework 2 fixes that after training.

# %% [markdown] tags=["slide"]
# ## Five topics
#
# With softmax, $\ell = \log \sum_{c'} e^{z_{c'}} - z_{\text{true class}}$. Differentiate by one score $z_c$. The first term gives $p_c$, and the second gives 1 if $c$ is the true class:
#
# $$\frac{\partial \ell}{\partial z_c} = \frac{e^{z_c}}{\sum_{c'} e^{z_{c'}}} - y_c = p_c - y_c \qquad\qquad \nabla_{w_c}\, \ell = (p_c - y_c)\,\phi(d)$$
#
# It is error × features again, once for each class.

# %% [markdown]
# That $\ell$ is $-\log$ of the softmax fraction. The label $y$ is one-hot, and $\nabla_{w_c}$ is the gradient for the weights of class $c$ alone. A step moves the true class's weights towards the document. It moves every other class's weights away, in proportion to the probability that it wrongly took.
#
# ### Exercise 6 · The softmax gradient (harder)
#
# `W` is a (classes, features) array, `X` is (documents, features), `y` holds class numbers, and there is no bias. Return the gradient of the mean cross-entropy plus $\frac{\lambda}{2} \lVert W \rVert^2$, in the shape of `W`. Here $\lVert W \rVert^2$ adds up the squares of all the entries. Can you do it with no loop?


# %%
def softmax_gradient(W, X, y, lam):
    ### BEGIN SOLUTION
    z = X @ W.T  # (documents, classes)
    p = np.exp(z - logsumexp(z, axis=1, keepdims=True))
    errors = p - np.eye(len(W))[y]  # (documents, classes)
    return errors.T @ X / len(y) + lam * W
    ### END SOLUTION


# %%
check(softmax_gradient)

# %% [markdown] tags=["hints"]
# - Work out a (documents, classes) array of probabilities in which each *row* sums to 1.
# - `np.eye(len(W))[y]` holds the one-hot labels.
# - Only one product of the errors and `X` has the shape (classes, features).

# %% [markdown]
# In the package, only the function that turns scores into losses and errors changes. We train it on `bbc`.

# %%
show_source(softmax_cross_entropy)

# %%
news_train, _, news_test = load_corpus("bbc").split(seed=0)
news_bag, topics = BagOfWords(weighting="binary"), LogisticRegression()
news = make_pipeline(news_bag, topics).fit(news_train.texts, news_train.labels)
print(f"Test accuracy on bbc: {news.score(news_test.texts, news_test.labels):.1%}")

# %% [markdown] tags=["slide"]
# **Each topic of `bbc` has its own weights.** These are the largest.

# %% tags=["same-slide"]
strongest = np.argsort(-topics.coef_, axis=1)[:, :6]  # (classes, 6)
pd.DataFrame(news_bag.get_feature_names_out()[strongest], index=topics.classes_, columns=range(1, 7))

# %% [markdown]
# Most are words of the topic. But *mr* and *i* show how a section is *written*: political reports give people their titles, and sports reports quote the players. The model takes whatever lowers the loss.

# %% [markdown] tags=["slide"]
# ### Several labels for one text
#
# An article on a football club's debts is both sport and business, but softmax makes the classes compete. For **multi-label** classification, give each class its own sigmoid, and add up the two-class losses:
#
# $$p_c = \sigma(z_c) \qquad\qquad \ell = -\sum_c \big[y_c \log p_c + (1 - y_c) \log(1 - p_c)\big]$$
#
# Now $y$ may hold several 1s, and the answer is every class with $p_c > 0.5$.
#
# The gradient is still $(p_c - y_c)\,\phi(d)$.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **You can read it, and it assumes no independence. But it needs more data.** Here is dev accuracy on `imdb`, as the mean of three samples.

# %%
rows = []
for size in tqdm([100, 500, 4000], leave=False):
    for seed in range(3):
        part = long_train.sample(size, seed)
        counter = BagOfWords()
        part_X, held_out = counter.fit_transform(part.texts), counter.transform(long_dev.texts[:1000])
        for model in [NaiveBayes(), LogisticRegression()]:
            start = time.process_time()
            model.fit(part_X, part.labels)
            seconds = time.process_time() - start
            rows.append((size, type(model).__name__, model.score(held_out, long_dev.labels[:1000]), seconds))

# %% tags=["same-slide"]
results = pd.DataFrame(rows, columns=["reviews", "model", "accuracy", "seconds"])
results.pivot_table(index="reviews", columns="model").round(3)

# %% [markdown]
# This explains the curves of lesson 01. Naive Bayes fixes each weight by a simple count, which is steady even on a few reviews, but no amount of data removes its double counting. Logistic regression must work out how all the weights fit together. That takes more examples, and it ends higher.
#
# **It is harder to train.** Compare the seconds. Counting takes one pass, and descent takes many.

# %% [markdown] tags=["slide"]
# **It sees only the features that we give it.** With single words, the last two probes still look the same.

# %%
beliefs = {}
for name, n in [("unigrams", 1), ("with bigrams", 2)]:
    model = make_pipeline(BagOfWords(n, "binary"), LogisticRegression()).fit(train.texts, train.labels)
    beliefs[name] = model.predict_proba(PROBES)[:, -1]  # the last class

# %% tags=["same-slide"]
pd.DataFrame(beliefs, index=PROBES).rename_axis(columns=f"P({classes[-1]})").round(2)

# %% [markdown]
# Bigrams tell those two apart, but "not bad at all" is still called negative. This corpus is too small to teach every such phrase. From lesson 06 on, the models learn their own features.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A linear score goes through the sigmoid, or softmax, to give $P(c \mid d)$.
# - Maximising conditional likelihood is minimising cross-entropy. Its gradient is $(p - y)\,\phi(d)$.
# - Too small an η crawls and too large an η bounces. With a penalty, $\eta\lambda > 2$ explodes.
# - Text is usually separable, so the weights need regularisation: an L2 penalty, or L1 for sparse weights.
# - Weights are chosen together, so overlapping features share the credit.
#
# Next, [lesson 05](05_perceptron_and_svm.ipynb) keeps the score and tries other losses.

# %% [markdown]
# ## Questions
#
# **1.** You train on five classes, and the loss stays at 1.61. What has the model learned?
#
# <details><summary>Answer</summary>
#
# Nothing. $\log 5 = 1.61$ is the loss of giving every class one fifth. Suspect a learning rate that is far too small, a penalty that is far too large, or features that are all zero.
#
# </details>
#
# **2.** You multiply every feature by 10, with no bias and no penalty. What must you do to η to get the same predictions after every step?
#
# <details><summary>Answer</summary>
#
# Divide it by 100. The gradient becomes 10 times as large, and each change in the weights then moves the scores 10 times as far. A learning rate belongs to the scale of the features, so one that suits TF-IDF will not suit raw counts.
#
# </details>
#
# **3.** Between two epochs, dev accuracy stays the same while dev loss rises. How can that be?
#
# <details><summary>Answer</summary>
#
# Most likely the weights are growing without changing direction. The scores keep their signs, so the answers stay, but the wrong answers become more confident and cost more. Strengthen the penalty, or stop earlier.
#
# </details>
#
# **4.** With softmax, no penalty and a zero start, add up one word's weights over all the classes. What do you get after training?
#
# <details><summary>Answer</summary>
#
# Zero. The errors $p_c - y_c$ sum to $1 - 1 = 0$ over the classes, so each step takes from some classes exactly what it gives to the others. A weight says how a word favours a class *compared with its rivals*.
#
# </details>
#
# **5.** *On paper.* Prove that cross-entropy is at least entropy: $H(y, p) \ge H(y, y)$ for any two distributions. Use $\log a \le a - 1$, which holds for every $a > 0$.
#
# <details><summary>Answer</summary>
#
# Sum over the classes with $y_c > 0$. Then $H(y, y) - H(y, p) = \sum_c y_c \log \frac{p_c}{y_c} \le \sum_c y_c \left(\frac{p_c}{y_c} - 1\right) = \sum_c p_c - 1 \le 0$. The logarithm equals $a - 1$ only at $a = 1$, so the two are equal only when $p = y$. This is **Gibbs' inequality**.
#
# </details>
#
# ## Further reading
#
# - Jurafsky and Martin, *Speech and Language Processing* (third edition draft), has a chapter on logistic regression with more worked examples.
# - Berger, Della Pietra and Della Pietra, "A Maximum Entropy Approach to Natural Language Processing" (1996), shows that maximum entropy and maximum likelihood give one model.
# - Ng and Jordan, "On Discriminative vs. Generative Classifiers" (2002), explains why the learning curves cross.
# - Bottou, "Stochastic Gradient Descent Tricks" (2012), is practical advice on learning rates and on checking gradients.

# %% [markdown] tags=["slide"]
# **Next:** [05 · The perceptron and the SVM](05_perceptron_and_svm.ipynb)
