# %% [markdown] tags=["slide"]
# # 06 · Neural networks and backpropagation
#
# **Can a model invent its own features?**
#
# By the end of this lesson you will be able to
#
# - say what a hidden layer can do that no linear model can;
# - work out any gradient on a computational graph, and check it;
# - read a complete autograd, and train a network with it and with torch.

# %% [markdown]
# You need the sigmoid, cross-entropy and gradient descent from lesson 04, and the chain rule for derivatives. So far we have worked out each gradient by hand. Today the computer learns to do that, for any model.

# %%
from timeit import repeat

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import MLP, BagOfWords, LogisticRegression, NaiveBayes, load_corpus
from textclf_core.explore import backpropagation as explorers
from textclf_core.explore import backpropagation_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models import autograd
from textclf_core.models.autograd import Node, cross_entropy, log, sigmoid
from textclf_core.models.mlp import forward
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.backpropagation import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Four reviews that no linear model can learn
#
# We train logistic regression with almost no penalty, and test it on its own training data.

# %% tags=["same-slide"]
reviews = ["bad", "good", "not bad", "not good"]
y_xor = np.array([0, 1, 1, 0])

linear = make_pipeline(BagOfWords(), LogisticRegression(C=1e6)).fit(reviews, y_xor)
pd.DataFrame({"label": y_xor, "P(positive)": linear.predict_proba(reviews)[:, 1]}, index=reviews)

# %% [markdown]
# Like lesson 05's SVM, it has learned nothing. *Not* needs a negative weight before "good" and a positive one before "bad", but it has only one weight.
#
# Two features are enough to tell these reviews apart: $x_1$ is 1 if *not* is there, and $x_2$ is 1 if *good* is.

# %% [markdown] tags=["slide"]
# A review is positive when exactly one of the two features is 1. That function is **exclusive or**, or **XOR**.

# %% tags=["same-slide"]
figures.plot_xor()

# %% [markdown]
# Lesson 03 added the feature "not bad", but in real reviews such phrases were too rare. We want the model to find useful combinations itself.

# %% [markdown] tags=["slide"]
# ## A neuron
#
# A **neuron** takes a weighted sum of its inputs, $a = w \cdot x + b$, and applies a nonlinear **activation function**: $h = f(a)$.

# %% tags=["same-slide"]
figures.plot_activations()

# %% [markdown]
# With the sigmoid for $f$, a neuron is logistic regression. The **tanh** is the same curve, stretched to run from $-1$ to $1$: $\tanh a = 2\,\sigma(2a) - 1$. The **ReLU**, or rectified linear unit, keeps a positive sum and replaces a negative one by 0. Where a dashed slope is 0, gradient descent gets no signal.
#
# ### Exercise 1 · One neuron
#
# Return the output of a ReLU neuron with the array of weights `w` and the bias `b`, for the array of inputs `x`.


# %%
def relu_neuron(x, w, b):
    ### BEGIN SOLUTION
    return max(0, w @ x + b)
    ### END SOLUTION


# %%
check(relu_neuron)

# %% [markdown] tags=["hints"]
# - The dot product $w \cdot x$ is `w @ x`.
# - Add the bias first, and take the larger of that and 0.

# %% [markdown] tags=["slide"]
# ### Two neurons solve XOR
#
# Let $h_1 = \text{ReLU}(x_1 + x_2)$ count the features, and $h_2 = \text{ReLU}(x_1 + x_2 - 1)$ notice when both are there. Then score with $z = 2h_1 - 4h_2 - 1$.

# %% tags=["same-slide"]
X_xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])  # (reviews, features)
h = np.maximum(0, X_xor @ np.array([[1, 1], [1, 1]]) + [0, -1])  # (reviews, neurons)
z = h @ [2, -4] - 1

pd.DataFrame({"h1": h[:, 0], "h2": h[:, 1], "z": z}, index=reviews)

# %% [markdown]
# All four signs are right. The score is still linear, but it reads new features.

# %% tags=["slide"]
figures.plot_hidden_space(h)

# %% [markdown] tags=["slide"]
# ## The multilayer perceptron
#
# Neurons side by side form a **hidden layer**. With a linear classifier on top, they make a **multilayer perceptron**, or **MLP**.

# %% tags=["same-slide"]
figures.draw_network()

# %% [markdown]
# The layer is *hidden* because the data never say what its values should be. With $H$ neurons, or **hidden units**, $W_1$ is a $|V| \times H$ matrix with one neuron's weights in each column, and $b_1$ holds their biases. $W_2$ has a column for each class. (Lesson 04 used rows, but columns let us write the layers from left to right.) The input $x$ is a row, so the same formula serves a matrix $X$ with a row for each document. The scores, or logits, go into softmax and cross-entropy as before. Despite its name, an MLP uses no perceptron update.

# %% tags=["slide"]
draw_pipeline(
    "An MLP is logistic regression on features that it learns",
    text='"not bad"',
    features="$x = \\phi(d)$\n$h = f(x W_1 + b_1)$",
    score="$z = h W_2 + b_2$",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %% [markdown]
# ### Exercise 2 · Why the activation matters
#
# Leave out $f$, so that $z = (x W_1 + b_1) W_2 + b_2$. Show that this is only a linear model: return a pair `(W, b)` such that $z = xW + b$ for every $x$.


# %%
def collapse(W1, b1, W2, b2):
    ### BEGIN SOLUTION
    return W1 @ W2, b1 @ W2 + b2
    ### END SOLUTION


# %%
check(collapse)

# %% [markdown] tags=["hints"]
# - Multiply out the bracket, keeping the matrices in their order.
# - Whatever multiplies $x$ is $W$. All the rest is $b$.

# %% [markdown] tags=["slide"]
# ## A slow gradient
#
# We chose the XOR weights by hand. To learn them, we need the gradient of the loss $J$. As in lesson 04, we could move one weight $w_j$ by a tiny $\varepsilon$ each way:
#
# $$\frac{\partial J}{\partial w_j} \approx \frac{J(\dots, w_j + \varepsilon, \dots) - J(\dots, w_j - \varepsilon, \dots)}{2\varepsilon}$$
#
# These **finite differences** need no calculus. But they run the whole model twice *for each weight*.

# %% [markdown]
# ### Exercise 3 · Finite differences
#
# `loss` is a function from an array of weights to a number. Return its gradient at `w`, by the formula above.


# %%
def finite_differences(loss, w, epsilon):
    ### BEGIN SOLUTION
    nudges = epsilon * np.eye(len(w))
    return np.array([(loss(w + nudge) - loss(w - nudge)) / (2 * epsilon) for nudge in nudges])
    ### END SOLUTION


# %%
check(finite_differences)

# %% [markdown] tags=["hints"]
# - The result has one entry for each weight, and each entry needs two calls of `loss`.
# - Row $j$ of `epsilon * np.eye(len(w))` nudges weight $j$ alone.

# %% [markdown] tags=["slide"]
# ## Computational graphs
#
# Take one neuron, one positive example and an L2 penalty: $J = -\log \sigma(wx + b) + w^2$. Cut it into steps, with $x = 2$, $w = 1$ and $b = -2$:
#
# | $u = wx$ | $z = u + b$ | $p = \sigma(z)$ | $\ell = -\log p$ | $r = w \times w$ | $J = \ell + r$ |
# |---|---|---|---|---|---|
# | 2 | 0 | 0.5 | 0.693 | 1 | 1.693 |
#
# Make each quantity a **node**, with an arrow from each of its inputs. That is a **computational graph**, and filling in its values is the **forward pass**.

# %% [markdown]
# A change in $w$ or in $b$ travels through the same $z$, $p$ and $\ell$. If we knew how $J$ responds to $z$, we could use that for both. So start at the far end.

# %% [markdown] tags=["slide"]
# ### The chain rule, one arrow at a time
#
# Write $g_z = \partial J / \partial z$ for the gradient at node $z$, and so on. Along each arrow, the node at its tip (*out*) sends back its own gradient, times the arrow's **local slope**, or derivative, to the node at its tail (*in*):
#
# $$g_{\text{in}} = \sum_{\text{in} \to \text{out}} g_{\text{out}} \, \frac{\partial\, \text{out}}{\partial\, \text{in}}$$
#
# **Multiply along a path, and add where paths meet.** Start from $g_J = 1$ and work towards the inputs. This **backward pass** is **backpropagation**.

# %% [markdown]
# Why is that true? Raise *in* by a tiny $\varepsilon$. Then *out* rises by $\varepsilon$ times the local slope, and $J$ rises by $g_{\text{out}}$ times that. If several nodes use *in*, each passes on its own small change, and small changes add up.
#
# Here is the whole pass for our example.
#
# | Node | Local slopes | Sends back |
# |---|---|---|
# | $J = \ell + r$ | 1 and 1 | $g_\ell = 1$ and $g_r = 1$ |
# | $r = w \times w$ | $w = 1$, on each of two arrows | $1 + 1$ to $g_w$ |
# | $\ell = -\log p$ | $-1/p = -2$ | $g_p = 1 \times (-2) = -2$ |
# | $p = \sigma(z)$ | $p(1-p) = 0.25$ | $g_z = -2 \times 0.25 = -0.5$ |
# | $z = u + b$ | 1 and 1 | $g_u = -0.5$ and $g_b = -0.5$ |
# | $u = wx$ | $x = 2$ for $w$, and $w = 1$ for $x$ | $-1$ to $g_w$, and $g_x = -0.5$ |
#
# So $g_w = 1 + 1 - 1 = 1$. Lesson 04's formula agrees: with the label $y = 1$, $(p - y)\,x = -1$, and the penalty adds $2w = 2$. But this time we never differentiated anything larger than one step.

# %% [markdown] tags=["slide"]
# **Predict first.** How many messages will $w$ receive? And which of them fades when $w = 3$? The forward pass is done: step left to replay it, and right to go back through the graph.

# %% tags=["same-slide"]
explorers.explore_graph()

# %% [markdown]
# <details><summary>What happened</summary>
#
# Three: two from the penalty, and one from the neuron. With $w = 3$ the neuron is nearly sure of the right answer, so $g_z = p - 1$ is close to 0 and only the penalty pulls. With $w = -2$ it is sure and wrong. The sigmoid's slope is tiny there too, but $g_p = -1/p$ is huge and makes up for it. That is one reason to use cross-entropy.
#
# The local slopes use *values* from the forward pass. Keeping those is why training needs more memory than predicting.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Whole matrices at once
#
# A node can hold a matrix. Its gradient then has the same shape. For a layer's sums $A = XW + b$, let $G$ be the gradient at $A$. Since $A_{ij} = \sum_k X_{ik} W_{kj} + b_j$, the weight $W_{kj}$ is used once by each document $i$, with the local slope $X_{ik}$:
#
# $$\frac{\partial J}{\partial W_{kj}} = \sum_i X_{ik}\, G_{ij} \qquad\text{or, for all of them,}\qquad g_W = X^\top G$$

# %% [markdown]
# ### Exercise 4 · Back through a layer
#
# Make the same argument for $X_{ik}$ and for $b_j$. `X` has the shape (documents, inputs), `W` (inputs, outputs) and `G` (documents, outputs). Return the gradients at $X$, $W$ and $b$, in that order. The bias is a plain vector, with an entry for each output. The **transpose** $X^\top$, or `X.T`, is $X$ with its rows and columns swapped.


# %%
def layer_backward(X, W, G):
    ### BEGIN SOLUTION
    return G @ W.T, X.T @ G, G.sum(axis=0)
    ### END SOLUTION


# %%
check(layer_backward)

# %% [markdown] tags=["hints"]
# - $X_{ik}$ is used once by each output $j$, with the slope $W_{kj}$. Which product of `G` and `W` has the shape of `X`?
# - $b_j$ is used once by each document, with the slope 1.

# %% [markdown] tags=["slide"]
# ### A whole MLP, forward and back
#
# Read down the left, and then up the right. There are $N$ documents and $K$ classes.
#
# | Forward | Shape | Backward | Gradient of the weights |
# |---|---|---|---|
# | $A = X W_1 + b_1$ | $N \times H$ | $g_A = g_h \odot f'(A)$ | $g_{W_1} = X^\top g_A$, of $\lvert V \rvert \times H$ |
# | $h = f(A)$ | $N \times H$ | $g_h = g_Z W_2^\top$ | |
# | $Z = h W_2 + b_2$ | $N \times K$ | $g_Z = (P - Y) / N$ | $g_{W_2} = h^\top g_Z$, of $H \times K$ |
# | $J$, the mean cross-entropy | one number | $g_J = 1$ | |

# %% [markdown]
# $P$ holds the softmax of each row of $Z$, and $Y$ the one-hot labels, so $g_Z$ is lesson 04's error. The sign $\odot$ multiplies entry by entry, and $f'$ is the activation's slope. The gradients of $b_1$ and $b_2$ add up the rows of $g_A$ and $g_Z$. Check that every gradient has its node's shape.

# %% [markdown]
# ### Exercise 5 · Backpropagation in ten lines (harder)
#
# A *tape* lists the steps of a forward pass in order. `("s", "a", "+", "b")` means $s = a + b$, and `"*"` is the only other operation. The last step's result is the loss. `values` maps every name to its value. Return a dictionary with the gradient at every name.


# %%
def backpropagate(tape, values):
    ### BEGIN SOLUTION
    grad = dict.fromkeys(values, 0)
    grad[tape[-1][0]] = 1
    for result, a, operation, b in reversed(tape):
        slope_a, slope_b = (1, 1) if operation == "+" else (values[b], values[a])
        grad[a] += grad[result] * slope_a
        grad[b] += grad[result] * slope_b
    return grad
    ### END SOLUTION


# %%
check(backpropagate)

# %% [markdown] tags=["hints"]
# - Start every gradient at 0, except that of the loss.
# - Go through `reversed(tape)`. Each step sends one message to each of its two inputs.
# - Try `("s", "a", "*", "a")` by hand. The two inputs may be the same name.

# %% [markdown] tags=["slide"]
# ## An autograd
#
# An **autograd** records the graph while ordinary code runs. Each operation returns a `Node` with its value and, for each input, a **rule**: a function from the gradient `g` to that input's share.

# %% tags=["same-slide"]
show_source(autograd.multiply, autograd.sigmoid)

# %% [markdown]
# A `lambda` remembers the variables around it, so each rule keeps the forward values that it will need. The backward pass only calls rules, in the right order.

# %% tags=["slide"]
show_source(Node.backward)

# %% [markdown] tags=["same-slide"]
# Each arrow is visited once. So the time is **linear in the size of the graph**, however many weights want a gradient.

# %% [markdown]
# `forward_order` lists every node after its inputs. In the reversed list, a node's gradient is complete before it is passed on. This is **reverse-mode** differentiation.
#
# `unbroadcast` deals with NumPy's **broadcasting**: adding the row $b$ to a matrix uses it once for each document, so its gradient is the sum over documents.
#
# Here is the whole file. Methods like `__add__` give `+` its meaning for a `Node`. Find your answer to exercise 4 in `matmul`.

# %%
show_source(autograd)

# %% [markdown] tags=["slide"]
# ### Does it agree with our hand calculation?

# %% tags=["same-slide"]
x, w, b = Node(2), Node(1), Node(-2)
J = -log(sigmoid(w * x + b)) + w * w
J.backward()

print(f"J = {J.value:.3f}, with the gradients {w.grad} at w, {b.grad} at b and {x.grad} at x")

# %% [markdown]
# ### Exercise 6 · Teach it a new operation
#
# **Softplus**, $\log(1 + e^a)$, is a ReLU with its corner rounded off. Given a node `a`, return the node for its softplus, following `sigmoid` above. It must work for $a = \pm 1000$. The check shows two inputs: the value of `a`, and the gradient that it sends back through your node.


# %%
def softplus(a):
    ### BEGIN SOLUTION
    return Node(np.logaddexp(0, a.value), (a, lambda g: g * expit(a.value)))
    ### END SOLUTION


# %%
check(softplus)

# %% [markdown] tags=["hints"]
# - The slope is $e^a / (1 + e^a)$. Divide the top and the bottom by $e^a$, and you will recognise it.
# - `np.logaddexp(0, a.value)` is $\log(e^0 + e^a)$, and `expit` is the sigmoid. Neither overflows.

# %% [markdown] tags=["slide"]
# ### The MLP is two lines

# %% tags=["same-slide"]
show_source(forward)

# %% [markdown]
# Let's give it random weights, and draw the graph that it records on the four reviews.


# %%
def random_weights(inputs, hidden, classes):
    random = np.random.default_rng(0)
    W1 = random.normal(0, inputs**-0.5, (inputs, hidden))  # small, so that no unit starts on a flat part
    W2 = random.normal(0, hidden**-0.5, (hidden, classes))
    arrays = {"W1": W1, "b1": np.zeros(hidden), "W2": W2, "b2": np.zeros(classes)}
    return [Node(array, name=name) for name, array in arrays.items()]


def xor_loss(weights):
    return cross_entropy(forward(Node(X_xor, name="X"), *weights, "tanh"), y_xor)


# %% tags=["slide"]
weights = random_weights(inputs=2, hidden=3, classes=2)
figures.draw_graph(xor_loss(weights), "The graph that an MLP records, with each node's shape")

# %% [markdown] tags=["slide"]
# ### Check the gradient
#
# A wrong gradient raises no error. So test it against finite differences.


# %% tags=["same-slide"]
def by_nudging(weights, epsilon=1e-5):
    for node in weights:
        for i in np.ndindex(node.value.shape):
            middle, losses = node.value[i], []
            for nudge in (epsilon, -epsilon):
                node.value[i] = middle + nudge
                losses.append(xor_loss(weights).value)
            node.value[i] = middle
            yield (losses[0] - losses[1]) / (2 * epsilon)


# %% tags=["slide"]
xor_loss(weights).backward()
exact = np.concatenate([node.grad.ravel() for node in weights])
nudged = list(by_nudging(weights))

print("backpropagation:   ", np.round(exact[:4], 8))
print("finite differences:", np.round(nudged[:4], 8))
print(f"Largest difference among all {len(exact)} weights: {np.abs(exact - nudged).max():.0e}")

# %% [markdown]
# They agree. Run such a **gradient check** whenever you write a rule. Now let's widen the hidden layer, and time both.

# %%
methods = {
    "finite differences": lambda: list(by_nudging(wide)),
    "backpropagation": lambda: xor_loss(wide).backward(),
    "forward pass alone": lambda: xor_loss(wide),
}
times = {}
for hidden in [2, 6, 20, 60, 200]:
    wide = random_weights(2, hidden, 2)
    count = sum(node.value.size for node in wide)
    times[count] = {name: min(repeat(method, number=1, repeat=5)) for name, method in methods.items()}

# %% tags=["slide"]
figures.plot_gradient_times(times)

# %% [markdown]
# Finite differences cost two forward passes for each weight, and our text model will have a quarter of a million. Backpropagation costs about two in all. (The lower lines are flat because, with such small arrays, most time goes on Python itself.)

# %% [markdown] tags=["slide"]
# ## Learning XOR
#
# Forward, backward, step. Every network in this course trains this way.

# %% tags=["same-slide"]
weights, eta = random_weights(inputs=2, hidden=4, classes=2), 1.0
for step in range(201):
    loss = xor_loss(weights)
    loss.backward()
    for node in weights:
        node.value -= eta * node.grad
    if step % 100 == 0:
        print(f"step {step:3}: loss {loss.value:.3f}")

# %% [markdown]
# A linear model can do no better here than $\log 2 = 0.693$, the loss of answering 0.5. The explorer runs 200 such steps whenever you move a control. Each thin line shows where one hidden unit's sum $a$ is 0.

# %% [markdown] tags=["slide"]
# **Predict first.** How few hidden units will do? Does the seed matter? What will η = 30 look like?

# %% tags=["same-slide"]
explorers.explore_xor()

# %% [markdown]
# <details><summary>What happened</summary>
#
# **Hidden units.** One never works: it draws a single line. Two work only from some seeds. This loss is not **convex**: descent can get stuck in a local minimum or on a flat **plateau**. Spare units make that rarer.
#
# **Learning rate.** With tanh, η = 0.01 hardly moves in 200 steps, and η = 1 learns quickly. From about 10 the steps overshoot, and the loss ends far above where it began.
#
# **Activation.** The sigmoid's slope is at most 0.25, so it needs a larger η. ReLU gets stuck more often: a unit whose sum is negative on all four reviews never gets a gradient again. It is **dead**. With no activation, eight units are no better than one, as you proved in exercise 2.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Real text, and a better step
#
# No one η suits both *the* and a word that is seldom seen. **Adam** keeps running means of each weight's gradient $g$ and of its square, and divides:
#
# $$\overline{g} \leftarrow 0.9\,\overline{g} + 0.1\,g \qquad \overline{g^2} \leftarrow 0.999\,\overline{g^2} + 0.001\,g^2 \qquad w \leftarrow w - \eta\,\overline{g} \Big/ \sqrt{\overline{g^2}}$$
#
# A weight with small gradients now moves about as far as one with large gradients. A rule for stepping, like this one, is an **optimiser**.

# %% [markdown]
# Multiply a weight's gradients by 100, and that fraction stays the same. The mean $\overline{g}$, called **momentum**, also smooths out the noise between batches. The full method also scales up both means in the first steps, since they start at 0 (*bias correction*), and adds $10^{-8}$ to the denominator.
#
# The package's `MLP` is our loop and our autograd, with 16 ReLU units and batches of 64. For speed it uses *lazy* Adam, which leaves alone the weights of words that are not in the batch (see question 2). Unless you set `epochs`, it stops after the epoch that brings it to 250 steps. Here it is on `rotten`, with SGD and with Adam.

# %%
train, dev, test = load_corpus("rotten").split(seed=0)
bag = BagOfWords(weighting="binary")
X, X_dev = bag.fit_transform(train.texts), bag.transform(dev.texts)  # (documents, vocabulary)

curves = {}
for optimizer, eta in [("sgd", 0.01), ("sgd", 0.1), ("sgd", 1), ("adam", 0.01)]:
    model = MLP(optimizer=optimizer, learning_rate=eta).fit(X, train.labels)
    curves[f"{optimizer}, η = {eta}"] = model.history_["loss"]
print(f"{sum(array.size for array in model.weights_):,} weights")

# %% tags=["slide"]
figures.plot_optimisers(curves)

# %% [markdown]
# An epoch is a little under 100 steps. Adam's loss drops sharply at the start of the second and third, when it meets sentences that it has seen before. It is memorising them, so let's look at new sentences, with three seeds.

# %%
models = {"Naive Bayes": [NaiveBayes()], "logistic regression": [LogisticRegression()]}
for epochs in [1, 3, 10]:
    models[f"MLP, epochs={epochs}"] = [MLP(epochs=epochs, random_state=seed) for seed in range(3)]

rows = {}
for name, runs in tqdm(models.items(), leave=False):
    scores = [run.fit(X, train.labels).score(X_dev, dev.labels) for run in runs]
    dev_loss = np.mean([log_loss(dev.labels, run.predict_proba(X_dev)) for run in runs])
    rows[name] = np.mean([run.score(X, train.labels) for run in runs]), min(scores), max(scores), dev_loss

# %% [markdown] tags=["slide"]
# ### Does the hidden layer pay?

# %% tags=["same-slide"]
pd.DataFrame(rows, index=["train accuracy", "dev, worst seed", "dev, best seed", "dev loss"]).T.round(3)

# %% [markdown]
# With three epochs, its default here, the network is about a point ahead of logistic regression, which is as much as its own seeds differ. Naive Bayes is at least as good as any of them.
#
# Longer training makes it nearly perfect on the training set, and no more accurate on dev. Its dev loss climbs, as it grows surer of its mistakes. With no penalty, our only guard against overfitting is to stop soon: **early stopping**.

# %% [markdown] tags=["slide"]
# ## The same in torch
#
# From lesson 07 on we use **PyTorch**. It is our autograd, with many more operations, compiled code and GPUs. Its `Node` is the **tensor**.

# %% tags=["same-slide"]
import torch
from torch import nn

w, b = torch.tensor(1.0, requires_grad=True), torch.tensor(-2.0, requires_grad=True)
J = -torch.log(torch.sigmoid(w * 2 + b)) + w * w
J.backward()
J.item(), w.grad, b.grad

# %% [markdown]
# These are our numbers again. A tensor works much like a NumPy array, with `dim=` in place of `axis=`. `requires_grad=True` asks for its gradient, and `.item()` turns a tensor of one number into a Python number. Torch can check our whole XOR network too:

# %%
ours = random_weights(2, 3, 2)
xor_loss(ours).backward()

W1, b1, W2, b2 = theirs = [torch.tensor(node.value, requires_grad=True) for node in ours]
z = torch.tanh(torch.tensor(X_xor).double() @ W1 + b1) @ W2 + b2  # (reviews, classes)
nn.functional.cross_entropy(z, torch.tensor(y_xor)).backward()

[np.allclose(node.grad, tensor.grad.numpy()) for node, tensor in zip(ours, theirs, strict=True)]

# %% [markdown] tags=["slide"]
# ### A module holds the weights
#
# `nn.Linear` is $xW + b$, with its own random weights.


# %% tags=["same-slide"]
class Network(nn.Module):
    def __init__(self, inputs, hidden, classes):
        super().__init__()
        self.hidden = nn.Linear(inputs, hidden)
        self.output = nn.Linear(hidden, classes)

    def forward(self, x):  # (documents, inputs)
        h = torch.relu(self.hidden(x))  # (documents, hidden)
        return self.output(h)  # (documents, classes)


# %% [markdown]
# An `nn.Module` keeps track of the layers that you store in it, and `.parameters()` lists all their weights. Calling the module runs its `forward`. It returns logits, not probabilities, since `cross_entropy` applies the softmax itself. Notice that torch stores each matrix transposed, with a *row* for each neuron.

# %%
torch.manual_seed(0)
classes, numbers = np.unique(train.labels, return_inverse=True)  # torch wants each class as a number
network, y = Network(X.shape[1], hidden=16, classes=len(classes)), torch.tensor(numbers)


def dense(rows):
    return torch.from_numpy(rows.astype(np.float32).toarray())  # torch's layers use 32-bit floats


{name: tuple(parameter.shape) for name, parameter in network.named_parameters()}

# %% [markdown] tags=["slide"]
# ### An optimiser takes the steps

# %% tags=["same-slide"]
optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
for _epoch in range(2):
    for batch in torch.randperm(len(y)).split(64):
        loss = nn.functional.cross_entropy(network(dense(X[batch.numpy()])), y[batch])
        optimizer.zero_grad()  # forget the last step's gradients
        loss.backward()
        optimizer.step()

with torch.no_grad():  # only predicting, so record no graph
    predicted = classes[network(dense(X_dev)).argmax(dim=1).numpy()]
print(f"Dev accuracy: {np.mean(predicted == dev.labels):.1%}")

# %% [markdown]
# That is close to our own network's accuracy. Our `backward` starts every gradient from 0, but torch's *adds* to what is there, so each step needs `zero_grad()`. Every later network is trained by these lines.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It can learn how words act together**, when the data show it. Here are our four reviews again.

# %% tags=["same-slide"]
toy = make_pipeline(BagOfWords(), MLP()).fit(reviews, y_xor)
pd.DataFrame({"label": y_xor, "P(positive)": toy.predict_proba(reviews)[:, 1]}, index=reviews).round(2)

# %% [markdown] tags=["slide"]
# **Being able to learn something is not learning it.** These are the three networks that had three epochs of `rotten`.

# %% tags=["same-slide"]
probes, runs = bag.transform(PROBES), models["MLP, epochs=3"]
answers = {f"seed {run.random_state}": run.predict_proba(probes)[:, -1] for run in runs}  # the last class
pd.DataFrame(answers, index=PROBES).rename_axis(columns=f"P({classes[-1]})").round(2)

# %%
print(sum("not bad" in text for text in train.texts), "of", len(train), 'training sentences say "not bad".')

# %% [markdown]
# None of them calls "not bad at all" positive. They had almost no examples of it.

# %% [markdown] tags=["slide"]
# **It is still a bag of words.** "Funny , not boring" and "boring , not funny" have the same features, so no network on top can tell them apart.
#
# **It is harder to train and to read.** Its answers differ from seed to seed, there are more hyperparameters to choose, and a word no longer has one weight that you can look up.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A hidden layer learns features. Without an activation it is only a linear model.
# - Backpropagation is the chain rule on a graph: multiply along paths, add where they meet.
# - One backward pass gives every gradient. Finite differences check it.
# - Training is forward, backward, step.
# - On a bag of words, an MLP gains little over a linear model.
#
# Next, [lesson 07](07_recurrent_networks.ipynb) builds a network that reads the words in order.

# %% [markdown]
# ## Questions
#
# **1.** Logistic regression started from zero weights. Why must an MLP start from random ones?
#
# <details><summary>Answer</summary>
#
# Hidden units that start alike compute the same value and get the same gradient, so they stay alike for ever, and the layer is worth one unit. From zero, with tanh or ReLU, it is worse still: $h = 0$ gives $W_2$ no gradient, and $W_2 = 0$ sends none back to $W_1$.
#
# </details>
#
# **2.** A batch doesn't hold the word *superb*. What is the gradient of that word's row of $W_1$? Does the row move?
#
# <details><summary>Answer</summary>
#
# Zero, because $g_W = X^\top G$ and the word's column of $X$ is all zeros. Under plain descent the row stays still. Under true Adam it keeps moving, since $\overline{g}$ remembers earlier batches. `MLP` skips it all the same, so that a step takes no longer with a larger vocabulary. That makes lazy Adam a slightly different optimiser from torch's `Adam`.
#
# </details>
#
# **3.** Stack twenty sigmoid layers of one neuron each, with every weight equal to 1. How much of the gradient reaches the input?
#
# <details><summary>Answer</summary>
#
# Each layer multiplies it by a slope of at most 0.25, which leaves at most $0.25^{20} \approx 10^{-12}$. This is the **vanishing gradient**, and it will be the main obstacle in lesson 07. An active ReLU has slope 1, which is why deep networks favour it.
#
# </details>
#
# **4.** *On paper.* Show that the slope of $\tanh a$ is $1 - \tanh^2 a$. Start from $\tanh a = 2\,\sigma(2a) - 1$. Why is that form handy in a backward pass?
#
# <details><summary>Answer</summary>
#
# Write $s = \sigma(2a)$. By the chain rule the slope is $2 \cdot 2 \cdot s(1 - s)$. And $1 - \tanh^2 a = 1 - (2s - 1)^2 = 4s - 4s^2$, which is the same. It needs only the node's output, which the forward pass has kept.
#
# </details>
#
# ## Further reading
#
# - Rumelhart, Hinton and Williams, "Learning representations by back-propagating errors" (1986), made the method famous.
# - Goodfellow, Bengio and Courville, *Deep Learning* (2016), chapter 6, is the source of our two ReLU units for XOR.
# - Baydin, Pearlmutter, Radul and Siskind, "Automatic Differentiation in Machine Learning: a Survey" (2018), gives the history, and the forward mode too.
# - Kingma and Ba, "Adam: A Method for Stochastic Optimization" (2015).
# - Karpathy's *micrograd* is an even smaller autograd, on single numbers.

# %% [markdown] tags=["slide"]
# **Next:** [07 · Recurrent networks](07_recurrent_networks.ipynb)
