# %% [markdown] tags=["slide"]
# # 14 · Attention and transformers
#
# **How can each word look at the words that change its meaning?**
#
# By the end of this double lesson you will be able to
#
# - work out attention by hand, and say what queries, keys and values are for;
# - explain why it needs a scale, masks and positions;
# - build a transformer from plain tensors, and get the same numbers as torch;
# - say what it costs, and why the design alone is not enough.

# %% [markdown]
# You need the softmax of lesson 04, the MLP of lesson 06, embeddings, padding and vanishing gradients from lesson 07, and pooling from lesson 08. The first half builds one operation, attention. The second half builds a network around it. In lesson 15 we load published weights into this very code. Nothing is downloaded today.

# %%
import time
from math import log, sqrt

import pandas as pd
import torch
from sklearn.pipeline import make_pipeline
from torch import nn
from torch.nn.functional import cross_entropy, gelu, layer_norm, scaled_dot_product_attention
from tqdm.auto import tqdm

from textclf_core import BagOfWords, NaiveBayes, TransformerClassifier, load_corpus
from textclf_core.explore import attention_and_transformers as explorers
from textclf_core.explore import attention_and_transformers_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models import training
from textclf_core.models.transformer import Block, Encoder, SelfAttention, attention, attention_weights
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.attention_and_transformers import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## A word needs its context
#
# Lesson 13 gave *boring* one vector, wherever it stands. But "never in any way boring" is praise.

# %% tags=["same-slide"]
figures.draw_three_routes()

# %% [markdown]
# We want a **contextual** vector for each token: one that depends on the rest of the text. You know two ways to make one. An RNN passes a state along, so the information about *never* must survive every step in between, and no step can start before the last has ended. A CNN works on all positions at once, but sees only its window, and *never* lies outside it.
#
# The third way is to let *boring* look straight at every token, and take what it needs. The question is how it can know where to look.

# %% [markdown] tags=["slide"]
# ## From a mean to a weighted mean
#
# Lesson 08's mean pooling reaches every token in one step, but gives each the same weight, $1/n$. Let's give token $j$ a score $s_j$ instead, and turn the scores into weights with a softmax:
#
# $$a_j = \frac{e^{s_j}}{\sum_{j'} e^{s_{j'}}} \qquad\qquad h = \sum_{j=1}^{n} a_j\,\mathbf{v}_j$$
#
# The $\mathbf{v}_j$ are the vectors to be mixed, called **values**. A weighted mean whose weights are computed from the text itself is called **attention**.

# %% [markdown]
# The weights are positive and sum to 1. Equal scores give back the plain mean. One score far above the rest picks out a single token, much as max pooling does. Everything in between is smooth, so gradient descent can learn where to look.
#
# Pooling makes one vector for the whole text. We want one for *each* token, and different tokens need different things. An adjective wants to know whether it is negated. A pronoun wants to find its noun. So the score must depend on both tokens: the one that looks, and the one that is looked at.

# %% [markdown] tags=["slide"]
# ## Queries, keys and values
#
# Each token makes three vectors from its embedding $x_i$, with three learned matrices.
#
# | Vector | Formula | Its job |
# |---|---|---|
# | **query** | $\mathbf{q}_i = x_i W_{\mathbf{Q}}$ | what I am looking for |
# | **key** | $\mathbf{k}_i = x_i W_{\mathbf{K}}$ | what I can be found by |
# | **value** | $\mathbf{v}_i = x_i W_{\mathbf{V}}$ | what I hand over when I am found |
#
# Token $i$ gives token $j$ the score $\mathbf{q}_i \cdot \mathbf{k}_j$.

# %% tags=["slide"]
figures.draw_attention()

# %% [markdown]
# The names come from looking things up. In a Python dictionary, your query must equal one key exactly, and you get that key's value. Attention is a soft dictionary: the query matches *every* key to some degree, and you get a mixture of all the values. When queries, keys and values all come from the same text, it is called **self-attention**.
#
# Why three vectors, and not just $x_i \cdot x_j$? That score would be high for *similar* tokens, and a token is very similar to itself. But *bad* is not looking for another *bad*. It is looking for *not*, and *not* need not be looking for it.

# %% [markdown] tags=["slide"]
# **Predict first.** Where does the result $h$ (the star) go when the query (the arrow) has length 0? Can any query push it outside the four values?

# %% tags=["same-slide"]
explorers.explore_query()

# %% [markdown]
# <details><summary>What happened</summary>
#
# The query's *direction* chooses the token, and its *length* says how firmly. At length 0 all the scores are 0, and the star sits at the plain mean. A long query moves it most of the way to one value. It never leaves the shape whose corners are the four values, because a weighted mean can only mix what is there. Notice too that the keys and the values lie in different places: how a token is found has nothing to do with what it hands over.
#
# </details>
#
# ### Exercise 1 · One query
#
# `query` is a tensor of one dimension. `keys` and `values` have a row for each token. Return the weighted mean $h$.


# %%
def attend(query, keys, values):
    ### BEGIN SOLUTION
    return (keys @ query).softmax(dim=0) @ values
    ### END SOLUTION


# %%
check(attend)

# %% [markdown] tags=["hints"]
# - `keys @ query` holds all the scores, and `.softmax(dim=0)` turns them into weights.
# - A vector times a matrix, `weights @ values`, is a weighted sum of the matrix's rows.

# %% [markdown] tags=["slide"]
# ### Three tokens, by hand
#
# Let an embedding's two entries mean "I am a negation" and "I am an opinion". We set the matrices so that opinions look for negations.
#
# | Token | $x_i$ | query | key | value |
# |---|---|---|---|---|
# | not | $(1, 0)$ | $0$ | $1$ | $(1, 0)$ |
# | very | $(0, 0)$ | $0$ | $0$ | $(0, 0)$ |
# | bad | $(0, 1)$ | $\log 8$ | $0$ | $(0, 1)$ |
#
# *Bad* gives the scores $(\log 8, 0, 0)$. Their exponentials are $(8, 1, 1)$, so its weights are $(0.8, 0.1, 0.1)$, and $h_3 = (0.8, 0.1)$.

# %% [markdown]
# The first entry of $h_3$ now says "I am negated". The other two tokens have queries of 0, so they just take the mean.
#
# We can do all the tokens at once. Stack the embeddings as the rows of $X$. Then $\mathbf{Q} = X W_{\mathbf{Q}}$ has a query in each row, and likewise $\mathbf{K}$ and $\mathbf{V}$. (The bold type keeps them apart from $K$, the number of classes, and $V$, the vocabulary. Many papers, and our code, use the plain letters.) Entry $(i, j)$ of $\mathbf{Q} \mathbf{K}^\top$ is $\mathbf{q}_i \cdot \mathbf{k}_j$, so one product gives every score.

# %% tags=["slide"]
words = ["not", "very", "bad"]
X = torch.tensor([[1.0, 0], [0, 0], [0, 1]])  # (positions, size)
W_Q, W_K, W_V = torch.tensor([[0], [log(8)]]), torch.tensor([[1.0], [0]]), torch.eye(2)

Q, K, V = X @ W_Q, X @ W_K, X @ W_V
A = (Q @ K.T).softmax(dim=1)  # (queries, keys): each row sums to 1
print(A @ V)  # (positions, size): a new vector for each token
pd.DataFrame(A.tolist(), words, words).rename_axis(index="query", columns="key").round(2)

# %% [markdown]
# The table $A$ is called an **attention map**. Read it by rows: row $i$ says where token $i$ looks. There is no loop over positions, and no matrix has a size that depends on the text's length. We set $W_{\mathbf{Q}}$, $W_{\mathbf{K}}$ and $W_{\mathbf{V}}$ by hand, but from here on they are weights like any others, and training finds them.

# %% [markdown] tags=["slide"]
# ## Large scores freeze the softmax
#
# Our keys had one entry. Real ones have $d_k$ entries, often 32 or 64. Here are random queries and keys, as at the start of training.
#
# **Predict first.** What happens to the weights as $d_k$ grows? What should we divide the scores by?

# %% tags=["same-slide"]
explorers.explore_scale()

# %% [markdown]
# <details><summary>What happened</summary>
#
# With no division, the scores spread out, and one key takes nearly all the weight, for no reason but luck. Worse, training can hardly change that. A weight's slope with respect to its own score is $a(1 - a)$, just as for a sigmoid, and that is nearly 0 when $a$ is near 0 or 1. Dividing by $d_k$ goes too far: all the weights start out equal, and the scores must grow a long way to matter. Dividing by $\sqrt{d_k}$ gives the same picture at every size.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Why the square root
#
# Let all entries be independent, with mean 0 and variance 1. The score $\mathbf{q} \cdot \mathbf{k}$ adds up $d_k$ products, each with variance 1. Variances add, so it has variance $d_k$, and standard deviation $\sqrt{d_k}$. Divide by that:
#
# $$\text{attention}(\mathbf{Q}, \mathbf{K}, \mathbf{V}) = \text{softmax}\!\left(\frac{\mathbf{Q} \mathbf{K}^\top}{\sqrt{d_k}}\right) \mathbf{V}$$
#
# This is **scaled dot-product attention**. The softmax runs along each row.

# %% [markdown]
# ### Exercise 2 · Self-attention
#
# `X` has an embedding in each row. Return the new vectors of all the tokens, with the scale. A key has $d_k$ entries, and an embedding may have more or fewer.


# %%
def self_attention(X, W_Q, W_K, W_V):
    ### BEGIN SOLUTION
    Q, K, V = X @ W_Q, X @ W_K, X @ W_V
    return (Q @ K.T / sqrt(K.shape[1])).softmax(dim=1) @ V
    ### END SOLUTION


# %%
check(self_attention)

# %% [markdown] tags=["hints"]
# - Start from the cell that did "not very bad". Only the scale is new.
# - $d_k$ is `K.shape[1]`.

# %% [markdown] tags=["slide"]
# ## Masks: what a token may not see
#
# To hide a key, set its score to $-\infty$ before the softmax. Since $e^{-\infty} = 0$, it gets no weight, and the other weights still sum to 1.

# %% tags=["same-slide"]
figures.draw_masks()

# %% [markdown]
# There are two reasons to hide a key. The first is **padding**. In lesson 07, padding came after the text and could not reach it. But attention looks both ways, so without a mask a text's vectors would depend on how much padding its batch gave it. A score of 0 would not do, since $e^0 = 1$. The padding's own *rows* can stay, as long as nothing uses them later.
#
# The second is the **future**. A language model must not see the token that it is to predict: that was the leak of lesson 09. A **causal mask** lets token $i$ see only tokens 1 to $i$. A transformer with a causal mask is called a **decoder**, and you will use one in lesson 16. One that sees the whole text is an **encoder**. A classifier is given the whole text, so today we build an encoder.
#
# ### Exercise 3 · Both masks at once
#
# A text has `length` real tokens, at least 1, and is padded to `n` positions. Return a tensor of True and False, of shape (n, n), that is True where query $i$ may see key $j$. The key must be a real token, and must not come after the query.


# %%
def causal_mask(n, length):
    ### BEGIN SOLUTION
    i, j = torch.arange(n)[:, None], torch.arange(n)
    return (j <= i) & (j < length)
    ### END SOLUTION


# %%
check(causal_mask)

# %% [markdown] tags=["hints"]
# - Let `j = torch.arange(n)` and `i = j[:, None]`. Comparing the two broadcasts to (n, n).
# - Join two conditions with `&`, and put each in brackets.

# %% [markdown] tags=["slide"]
# ### The package's attention is this formula

# %% tags=["same-slide"]
show_source(attention_weights, attention)

# %% [markdown]
# `visible` is the mask, and `~` turns True into False and back. `transpose(-2, -1)` swaps the last two dimensions, and `@` works on those two as well. So the same lines serve one text or a whole batch. Let's check them against torch's own function, and check that the padding really has no effect.

# %% tags=["same-slide"]
torch.manual_seed(0)
Q, K, V = torch.randn(3, 5, 8)  # each (positions, size)
visible = torch.tensor([[True, True, True, False, False]])  # the last two tokens are padding
ours = attention(Q, K, V, visible)

print("as torch:", torch.allclose(ours, scaled_dot_product_attention(Q, K, V, visible), atol=1e-5))
print("as alone:", torch.allclose(ours[:3], attention(Q[:3], K[:3], V[:3], visible[:, :3]), atol=1e-5))

# %% [markdown] tags=["slide"]
# ## Attention is blind to order
#
# Look at the formula again. Where does it use the *position* of a token?
#
# **Predict first.** Each strip shows one token's vector after attention. What will a shuffle do to the strip of *boring*? And to the mean?

# %% tags=["same-slide"]
explorers.explore_order()

# %% [markdown]
# <details><summary>What happened</summary>
#
# With position embeddings off, each word carries its strip with it, unchanged. It has the same query, and meets the same keys and values, and a sum doesn't care about order. So the mean doesn't move at all. This network is untrained, but no training could help: "funny , not boring" and "boring , not funny" would tie for ever. We have built a very expensive bag of words. Now switch the position embeddings on.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Tell each token where it is
#
# Keep a second table of embeddings, $E_{\text{pos}}$, with a learned row for each *position*. Add it to the word's:
#
# $$x_i = E[t_i] + E_{\text{pos}}[i]$$
#
# With these **position embeddings**, a query can ask for "a negation" and also for "the place just before mine".

# %% tags=["same-slide"]
E, E_pos = torch.randn(4, 8), torch.randn(4, 8)  # (vocabulary, size) and (positions, size)
pair = torch.tensor([[0, 1, 2, 3], [3, 1, 2, 0]])  # "funny , not boring" and "boring , not funny"
everything = torch.tensor(True)  # a mask that hides nothing

for name, x in {"words alone": E[pair], "with positions": E[pair] + E_pos}.items():
    first, second = attention(x, x, x, everything).mean(dim=1)
    print(f"{name}: the two texts' mean vectors are {(first - second).norm():.2f} apart")

# %% [markdown]
# It may seem that adding would confuse the two. But a vector has many entries, and training can keep words in some directions and positions in others. The table has a price, though: it has a last row, so the network has a **maximum length**, and we must cut any text that is longer. There are other ways to give positions. The first transformer added fixed sines and cosines, called *positional encodings*, and homework 7 has a newer way.

# %% [markdown] tags=["slide"]
# ## Break
#
# $$\text{softmax}\!\left(\frac{\mathbf{Q} \mathbf{K}^\top}{\sqrt{d_k}}\right) \mathbf{V}$$
#
# Queries and keys choose, and values are mixed. The scale keeps the softmax soft, a mask hides keys, and position embeddings bring in the order.
#
# **The first lecture ends here.** In the second we build a network around this formula, and train it.

# %% [markdown] tags=["slide"]
# ## Several heads
#
# One softmax has only so much weight to give. But *bad* may need both its negation and its noun.

# %% tags=["same-slide"]
figures.draw_heads()

# %% [markdown]
# So we run $H$ attentions side by side, each with its own queries, keys and values. Each is an **attention head**, and together they are **multi-head attention**. (This is a new use of *head*. The classifier on top of a network keeps that name too.) If a token's vector has $D$ entries, each head gets $d_k = D / H$ of them, so that many heads cost about as much as one. Their results are concatenated, and a fourth matrix $W_O$ mixes them.
#
# In code, we don't keep $H$ small matrices $W_{\mathbf{Q}}$. We make all the queries with one $D \times D$ matrix, and cut the result into $H$ groups of columns.
#
# ### Exercise 4 · Cut into heads
#
# `X` has the shape (positions, $D$). Return a tensor of shape (heads, positions, $D / H$). The first head gets the first $D / H$ columns, the second head the next, and so on.


# %%
def split_heads(X, heads):
    ### BEGIN SOLUTION
    return X.reshape(len(X), heads, -1).transpose(0, 1)
    ### END SOLUTION


# %%
check(split_heads)

# %% [markdown] tags=["hints"]
# - `reshape` keeps the numbers in their order, row by row. So it can cut each row into (heads, $D / H$), but it can't bring the heads to the front.
# - `.transpose(0, 1)` swaps the first two dimensions.

# %% [markdown] tags=["slide"]
# ### From plain tensors
#
# A **linear layer**, `nn.Linear`, is just $X W + b$. So in practice each of our four matrices comes with a bias. `chunk(H, dim=1)` cuts a matrix into $H$ groups of columns, one for each head.


# %% tags=["same-slide"]
def plain_heads(X, query, key, value, output, heads):  # X: (positions, D); four linear layers
    shares = (layer(X).chunk(heads, dim=1) for layer in (query, key, value))  # each (positions, D / H)
    gathered = [(Q @ K.T / sqrt(K.shape[1])).softmax(dim=1) @ V for Q, K, V in zip(*shares, strict=True)]
    return output(torch.cat(gathered, dim=1))  # (positions, D)


# %% [markdown] tags=["slide"]
# Let's borrow the random weights of torch's own multi-head attention. Can we get its output? Torch stacks the weights for queries, keys and values in one matrix, so we first cut that into three linear layers.


# %% tags=["same-slide"]
def linear_layers(reference):
    layers = []
    for weight, bias in zip(reference.in_proj_weight.chunk(3), reference.in_proj_bias.chunk(3), strict=True):
        linear = nn.Linear(reference.embed_dim, reference.embed_dim)
        linear.weight, linear.bias = nn.Parameter(weight), nn.Parameter(bias)
        layers.append(linear)
    return [*layers, reference.out_proj]  # query, key, value and output


X, reference = torch.randn(5, 8), nn.MultiheadAttention(8, num_heads=2)
expected, _ = reference(X, X, X)  # X is the source of the queries, of the keys and of the values
torch.allclose(plain_heads(X, *linear_layers(reference), heads=2), expected, atol=1e-5)

# %% [markdown] tags=["slide"]
# ## Going deep
#
# One layer lets *bad* find *not*. A second could let *film* find the negated *bad*. But a deep stack has lesson 07's trouble: the gradient is multiplied at every layer. There are two cures.
#
# A **residual path**, or *residual connection*, adds a layer's result to its input, instead of replacing it:
#
# $$x \leftarrow x + f(x) \qquad\qquad \text{slope} = 1 + f'(x)$$
#
# **Layer normalisation** gives each token's vector a standard size:
#
# $$\text{LN}(x) = \gamma \odot \frac{x - \text{mean}(x)}{\sqrt{\text{variance}(x) + \varepsilon}} + \beta$$

# %% [markdown]
# The residual path is the LSTM's memory again, with the forget gate fixed at 1. Each layer *edits* the vector. The 1 in the slope carries the gradient back, however small $f'$ is. It helps on the way forward too. In our example by hand, $h_3 = (0.8, 0.1)$ had learned that it was negated, but had almost forgotten that it was an opinion. The sum $x_3 + h_3 = (0.8, 1.1)$ knows both.
#
# But sums of sums keep growing, and that is what layer normalisation stops. It takes the mean and the variance over the $D$ entries of *one* token, so no other token or text has any effect. The vector $(1, 3)$ has mean 2 and variance 1, and becomes $(-1, 1)$. So does $(10, 30)$. The tiny $\varepsilon$ prevents a division by 0. The vectors $\gamma$ and $\beta$ are learned, and start as ones and zeros.
#
# Let's send a vector up through 24 random layers in three ways, and a gradient back down.


# %%
def through_a_stack(step, layers=24, D=64):
    torch.manual_seed(0)
    xs = [torch.randn(D, requires_grad=True)]
    for W1, W2 in torch.randn(layers, 2, D, D) / sqrt(D):
        xs.append(step(xs[-1], gelu(xs[-1] @ W1) @ W2))  # f is a small MLP
    gradients = torch.autograd.grad(xs[-1] @ torch.randn(D), xs)  # of a made-up loss, at every layer
    return [x.norm().item() for x in xs], [g.norm().item() for g in gradients]


steps = {
    "f(x)": lambda x, f: f,
    "x + f(x)": lambda x, f: x + f,
    "LN(x + f(x))": lambda x, f: layer_norm(x + f, x.shape),
}

# %% tags=["slide"]
figures.plot_depth({name: through_a_stack(step) for name, step in steps.items()})

# %% [markdown]
# Read the right panel from right to left, as the gradient travels. In the plain stack it vanishes, by the same factor at every layer. With a residual path nothing vanishes, but both the vectors and the gradients grow. With both cures, the first layer gets a gradient of about the same size as the last.
#
# The `gelu` in that cell is the **GELU**, a ReLU with its corner rounded off. It is near 0 for very negative inputs, and near $x$ for large ones. We use it because lesson 15's published weights were trained with it.

# %% [markdown] tags=["slide"]
# ## The transformer block
#
# $$X' = \text{LN}\big(X + \text{attention}(X)\big) \qquad\qquad X'' = \text{LN}\big(X' + \text{MLP}(X')\big)$$

# %% tags=["same-slide"]
figures.draw_block()

# %% [markdown]
# Here *attention* means all the heads and $W_O$. Why an MLP as well? Attention can only fetch and add. It can tell *bad* that there is a *not*, but it can't apply the rule: "bad" and "not good" are negative, while "good" and "not bad" are positive. "Negative if just one of *not* and *bad* is there" is XOR, and lesson 06 showed that XOR needs a hidden layer. So each token's vector then goes through an MLP, alone. It has one hidden layer of $4D$ units, and the same weights at every position. Papers call it the *feed-forward network*.
#
# A **block** takes $n$ vectors of $D$ numbers and gives back the same shape, so blocks can be stacked. A stack of $L$ blocks, each with its own weights, is a **transformer**. People call each block a *layer*.
#
# ### Exercise 5 · Wire up a block
#
# `attention`, `mlp` and `norm` are functions that keep the shape of `X`. Return $X''$. Use the one `norm` in both places. The check passes simple stand-ins, which you can follow by hand.


# %%
def block(X, attention, mlp, norm):
    ### BEGIN SOLUTION
    X = norm(X + attention(X))
    return norm(X + mlp(X))
    ### END SOLUTION


# %%
check(block)

# %% [markdown] tags=["hints"]
# - Write one line for each of the two formulas.
# - The second line uses only the result of the first.

# %% [markdown] tags=["slide"]
# ### Torch's transformer layer is this block


# %% tags=["same-slide"]
def plain_block(X, linears, heads, norm1, expand, contract, norm2):  # X: (positions, D)
    X = norm1(X + plain_heads(X, *linears, heads))
    return norm2(X + contract(gelu(expand(X))))  # expand to 4D, and contract to D


layer = nn.TransformerEncoderLayer(8, nhead=2, dim_feedforward=32, dropout=0, activation="gelu")
ours = plain_block(
    X, linear_layers(layer.self_attn), 2, layer.norm1, layer.linear1, layer.linear2, layer.norm2
)
torch.allclose(ours, layer(X), atol=1e-5)

# %% [markdown]
# ### Exercise 6 · Count the weights (harder)
#
# Return the number of learned numbers in one block, with vectors of `D` entries and `heads` heads. Every linear layer has a bias, the MLP has $4D$ hidden units, and each of the two normalisations has its own $\gamma$ and $\beta$. Work it out on paper, and return a formula.


# %%
def block_parameters(D, heads):
    ### BEGIN SOLUTION
    attention = 4 * (D * D + D)
    mlp = (D * 4 * D + 4 * D) + (4 * D * D + D)
    return attention + mlp + 2 * 2 * D
    ### END SOLUTION


# %%
check(block_parameters)

# %% [markdown] tags=["hints"]
# - A linear layer from $a$ numbers to $b$ has $ab + b$ weights. Attention has four, and the MLP two.
# - Does the number of heads matter? Look at how `plain_heads` uses it.

# %% [markdown] tags=["slide"]
# ## The same thing, in the package

# %% tags=["same-slide"]
show_source(SelfAttention.forward, SelfAttention.split, Block.forward)

# %% [markdown]
# It differs from our plain code in three ways. It takes a batch, so it needs the padding mask, `visible`. It has dropout, as in lesson 07. And it runs all the heads at once, with `split` as your exercise 4, through torch's quicker version of `attention`, which we checked above.

# %% [markdown] tags=["slide"]
# ### The whole encoder
#
# Add word and position embeddings, normalise, and run the blocks.

# %% tags=["same-slide"]
show_source(Encoder.embed, Encoder.forward)

# %% [markdown] tags=["slide"]
# ## Watch a head learn its job
#
# Here is a made-up language of five words. The task is to tag *each token* with its opinion, from −2 to +2. *Good* is +1 and *bad* is −1. But **straight after *not* an opinion is reversed, and straight after *very* it is doubled.**

# %% tags=["same-slide"]
vocabulary = ["<pad>", "not", "very", "film", "good", "bad"]
opinion, effect = torch.tensor([0, 0, 0, 0, 1, -1]), torch.tensor([1, -1, 2, 1, 1, 1])


def true_tags(tokens):  # (texts, positions)
    tags = opinion[tokens]
    tags[:, 1:] *= effect[tokens[:, :-1]]  # the effect of the token before
    return tags


example = ["not", "bad", "film", "very", "good", "film", "not", "good"]
[tags] = true_tags(torch.tensor([[vocabulary.index(word) for word in example]]))
pd.DataFrame([example, tags.tolist()], ["token", "tag"])

# %% [markdown]
# We use the smallest transformer there is, with one block and one head, and put a linear classifier on each token's vector. It trains in lesson 07's loop, on fresh random texts at each step. `warm_up` lets the learning rate rise gently from 0 at first, which transformers like; lesson 15 says why. We start the position embeddings rather large, since otherwise some runs get stuck before they notice the order. As a control, a second network has its position embeddings frozen at 0.


# %%
def made_up(texts):
    tokens = torch.randint(1, 6, (texts, 8))  # (texts, positions)
    return tokens, true_tags(tokens) + 2  # the five classes are numbered from 0


class Tagger(training.Network):
    warm_up = 0.2

    def __init__(self):
        super().__init__()
        self.encoder = Encoder(words=6, positions=8, size=32, heads=1, layers=1)
        self.output = nn.Linear(32, 5)
        nn.init.normal_(self.encoder.positions.weight, std=0.1)  # larger than the words' 0.02

    def forward(self, tokens):
        return self.output(self.encoder(tokens))  # (texts, positions, classes)

    def loss(self, tokens, tags):
        return {"loss": cross_entropy(self(tokens).flatten(0, 1), tags.flatten())}


# %%
torch.manual_seed(0)
taggers = {"trained": Tagger(), "trained, no positions": Tagger(), "untrained": Tagger()}
taggers["trained, no positions"].encoder.positions.weight.requires_grad_(False).zero_()

for name in ["trained", "trained, no positions"]:
    batches = (made_up(128) for _ in range(300))
    for _ in tqdm(training.train(taggers[name], batches, 300, 0.005, clip=1), total=300, leave=False):
        pass

# %% [markdown] tags=["slide"]
# We score 1,000 new texts, on their words of opinion alone. How much weight does such a word give to the token just before it?

# %% tags=["same-slide"]
tokens, tags = made_up(1000)
is_opinion, scores = opinion[tokens] != 0, {}
for name, tagger in taggers.items():
    maps = tagger.encoder.attention_maps(tokens)[:, 0, 0]  # (texts, queries, keys)
    just_before = maps.diagonal(offset=-1, dim1=1, dim2=2)  # the weights a[i, i - 1]
    scores[name] = {
        "accuracy": (tagger(tokens).argmax(dim=2) == tags)[is_opinion].float().mean().item(),
        "weight on the token before": just_before[is_opinion[:, 1:]].mean().item(),
    }
pd.DataFrame(scores).T.round(2)

# %% [markdown] tags=["slide"]
# Below the map, each token has the tag that the network predicts for it, from −2 to +2.
#
# **Predict first.** What pattern will the trained head's map show? What can a head with no positions do?

# %% tags=["same-slide"]
explorers.explore_head(taggers, vocabulary)

# %% [markdown]
# <details><summary>What happened</summary>
#
# The trained map has a stripe just below the diagonal: each word of opinion looks at the token before it. Nobody told it to. The loss was only about tags, and gradient descent found queries and keys that match each position with the one before. Some rows are free to be untidy: the first token has nothing before it, and *not*, *very* and *film* get the tag 0 whatever they see.
#
# The untrained head has no stripe. The head with no positions can tell *that* the text has a *not*, but never *where*. Type `not bad film bad`: its two *bad*s have equal rows, and must get the same tag.
#
# </details>
#
# Don't expect real heads to be so tidy. We built this task to have one simple answer. In a deep network, the vector at a position soon holds information from many words, and a large weight on a tiny value does nothing. A map shows where a head looks, which need not be why the network decides. Homework 4 puts that to the test.

# %% [markdown] tags=["slide"]
# ## What it costs
#
# | One layer, on $n$ tokens | Multiplications | Steps that must wait in turn | Steps from the first token to the last |
# |---|---|---|---|
# | RNN | $\propto n D^2$ | $n$ | $n$ |
# | CNN of width $s$ | $\propto n s D^2$ | 1 | about $n / s$ layers |
# | Transformer block | $12\,n D^2 + 2\,n^2 D$ | 1 | 1 |
#
# Every token scores every token, so the cost of attention grows with the **square** of the length.

# %% [markdown]
# The first term is the linear layers: each token meets each of their $12 D^2$ weights once. (Attention has four $D \times D$ matrices, which makes $4 D^2$. The MLP has two of $4 D^2$ weights each.) The second is attention itself, with $n^2 D$ for the scores and as much again to mix the values. The two are equal at $n = 6D$. Let's measure it with $D = 64$, always on 4,096 tokens, cut into longer and longer texts. If the cost were proportional to $n$, the time for each token would stay level.

# %%
lstm, convolution, one_block = nn.LSTM(64, 64, batch_first=True), nn.Conv1d(64, 64, 5), Block(64, 4, 256)
layers = {
    "LSTM": lstm,
    "CNN": lambda x: convolution(x.transpose(1, 2)),
    "transformer block": lambda x: one_block(x, torch.ones(1, x.shape[1], dtype=torch.bool)),
}


@torch.no_grad()
def microseconds(layer, n):
    x, runs, start = torch.randn(4096 // n, n, 64), 0, time.process_time()
    while (seconds := time.process_time() - start) < 0.05:  # some clocks tick only every 0.016 s
        layer(x)
        runs += 1
    return seconds / runs / 4096 * 1e6


lengths = [16, 64, 256, 1024, 4096]
cost = {name: [min(microseconds(f, n) for _ in range(2)) for n in lengths] for name, f in layers.items()}

# %% tags=["slide"]
figures.plot_cost(pd.DataFrame(cost, lengths))

# %% [markdown]
# Even on short texts the block is the slowest. Part of the reason is that it has more weights: $12 D^2$, against the LSTM's $8 D^2$ and this CNN's $5 D^2$. It also has a softmax, a GELU and two normalisations to work out. But for sentences the square hardly matters, while for whole documents it is most of the cost. So why did transformers replace RNNs? Look at the table's middle column. An RNN's tokens must wait for one another, while a transformer's can all be worked on at once. On one processor core, that gains little. On a GPU, with thousands of small cores, it makes it practical to train on billions of words.

# %% [markdown] tags=["slide"]
# ## A transformer for real reviews
#
# Take the mean of the tokens' final vectors, as in lesson 08, and give it a linear score.

# %% tags=["same-slide"]
draw_pipeline(
    "A transformer changes only the features",
    text='"not bad at all"',
    features="$L$ blocks give each $h_i$\n$\\phi(d)$ = their mean",
    score="$z = \\phi(d)\\,W + b$",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %% [markdown]
# `TransformerClassifier` does just that. We give it two blocks of four heads, with $D = 64$, and train it from random weights on the whole training set of `rotten`, with three seeds. Its rival is the first model of this course.
#
# **Predict first.** This is the design behind today's best language models. By how much will it beat Naive Bayes?

# %%
train, dev, test = load_corpus("rotten").split(seed=0)
models = {"Naive Bayes": make_pipeline(BagOfWords(), NaiveBayes())}
for seed in range(3):
    shape = {"layers": 2, "heads": 4, "embedding_size": 64}
    models[f"transformer, seed {seed}"] = TransformerClassifier(**shape, random_state=seed)

results = {}
for name, model in models.items():
    start = time.process_time()
    model.fit(train.texts, train.labels)
    results[name] = {"seconds to train": time.process_time() - start}
    for part, corpus in {"train": train, "dev": dev, "test": test}.items():
        results[name][part] = model.score(corpus.texts, corpus.labels)

# %% [markdown] tags=["slide"]
# ### Accuracy on `rotten`, from random weights

# %% tags=["same-slide"]
pd.DataFrame(results).T.round(3)

# %% [markdown]
# The transformer doesn't beat Naive Bayes at all. On every seed it is a point or more behind, after training for far longer. It gets nearly all of the training set right, so it is not too weak. It overfits.
#
# Is there a bug? Let's be sure that the package holds nothing that we haven't built. Here are the last model's two scores for one probe, from our plain functions and its weights.

# %%
network, tokens = model.network_, model.encode(["not bad at all"])[0]
encoder = network.encoder
with torch.no_grad():
    X = encoder.norm(encoder.words.weight[tokens] + encoder.positions.weight[: len(tokens)])
    for b in encoder.blocks:
        linears = b.attention.query, b.attention.key, b.attention.value, b.attention.output
        X = plain_block(X, linears, 4, b.attention_norm, b.expand, b.contract, b.mlp_norm)
    print("plain tensors:", network.output(X.mean(dim=0)))
    print("the package:  ", network(tokens[None])[0])

# %% [markdown] tags=["slide"]
# ### The probes: P(positive)

# %% tags=["same-slide"]
pd.DataFrame({name: m.predict_proba(PROBES)[:, 1] for name, m in models.items()}, PROBES).round(2)

# %% [markdown]
# The last two probes no longer *have* to tie, but the network has made little use of that. On every seed, "not bad at all" and "funny , not boring" are still negative. With all its machinery, it behaves like a bag of words, and a very confident one.

# %% [markdown] tags=["slide"]
# ### It can learn negation. Why didn't it?

# %% tags=["same-slide"]
bag = BagOfWords(ngrams=2)
counts = pd.Series(bag.fit_transform(train.texts).sum(axis=0).A1, bag.get_feature_names_out())
print(f"{model.n_parameters_:,} weights, and {len(train):,} labels to set them")
for phrase in ["not", "bad", "not bad", "not good", "not boring", "not funny"]:
    print(f"{phrase!r} occurs {counts.get(phrase, 0):.0f} times in the training set")

# %% [markdown]
# Our tagger saw 300 batches of 128 texts, in a language of five words, with a label on every token. This network has to learn English from six thousand sentences with one label each, and the phrases that would teach it negation hardly occur. It is much easier to lower the loss by remembering which rare words went with which label.
#
# An RNN or a CNN is built on the assumption that nearby words belong together. A transformer assumes less, and has to learn even that. This is lesson 01's trade again: a model that assumes less can go further, but it needs more data to get there. And lesson 13 showed where to find data without limit. There we pretrained only the embeddings. What if we pretrained *every block*?

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Attention is a weighted mean of values, with weights from queries and keys: $\text{softmax}(\mathbf{Q} \mathbf{K}^\top / \sqrt{d_k})\,\mathbf{V}$.
# - It needs masks for padding or the future, and position embeddings for order.
# - A block is multi-head attention and an MLP, each with a residual path and layer normalisation.
# - Any token can reach any other in one step, at a cost that grows with $n^2$.
# - From random weights and a few thousand labels, it does not beat counting.
#
# Next, [lesson 15](15_pretraining_and_fine_tuning.ipynb) keeps this `Encoder`, line for line, and changes only its size and where its weights come from.

# %% [markdown]
# ## Questions
#
# **1. On paper.** Reorder the rows of $X$, so that the new row $i$ is the old row $\pi(i)$. Prove that, with no positions and no mask, self-attention's output is reordered in the same way. Deduce that a whole encoder with mean pooling gives every ordering of a text the same features.
#
# <details><summary>Answer</summary>
#
# Each query, key and value is made from its own row alone. So the new $\mathbf{q}_i$ is the old $\mathbf{q}_{\pi(i)}$, and likewise for keys and values. Write $e(i, j) = \exp(\mathbf{q}_i \cdot \mathbf{k}_j / \sqrt{d_k})$ for the old vectors. The new output in row $i$ is
#
# $$\frac{\sum_j e(\pi(i), \pi(j))\; \mathbf{v}_{\pi(j)}}{\sum_j e(\pi(i), \pi(j))} = \frac{\sum_m e(\pi(i), m)\; \mathbf{v}_m}{\sum_m e(\pi(i), m)} = h_{\pi(i)}$$
#
# since $m = \pi(j)$ runs through every position once, and a sum does not depend on its order. That holds for each head. Everything else in a block works on each row alone, so a block reorders its output in the same way, and so does a stack of blocks. The mean of the rows is one more sum.
#
# </details>
#
# **2. On paper.** All the entries of $\mathbf{q}$ and $\mathbf{k}$ are independent, with mean 0 and variance 1. Prove that $\mathbf{q} \cdot \mathbf{k}$ has variance $d_k$.
#
# <details><summary>Answer</summary>
#
# For independent numbers, the mean of a product is the product of the means. Call the $m$-th entries $q_m$ and $k_m$. Each term $q_m k_m$ has mean $0 \cdot 0 = 0$. Its variance is then the mean of its square, $\mathbb{E}[q_m^2]\;\mathbb{E}[k_m^2] = 1 \cdot 1$. The $d_k$ terms are independent of one another, so their variances add up to $d_k$.
#
# </details>
#
# **3.** A friend hides padding by setting its *weights* to 0, after the softmax. What goes wrong?
#
# <details><summary>Answer</summary>
#
# The padding has already taken its share of the softmax, so the other weights sum to less than 1. The more padding a text has, the shorter its vectors get. Lesson 08's test would catch it: a text's result must not depend on its batch.
#
# </details>
#
# **4.** With $D = 384$, you go from texts of 128 tokens to texts of 512. How many times as many multiplications does a block need?
#
# <details><summary>Answer</summary>
#
# The count is $2nD\,(6D + n)$, with $6D = 2{,}304$. So it grows by $4 \times (2{,}304 + 512) / (2{,}304 + 128) \approx 4.6$ times. That is far from 16, because at these lengths the linear layers still do most of the work.
#
# </details>
#
# ## Further reading
#
# - Bahdanau, Cho and Bengio, "Neural Machine Translation by Jointly Learning to Align and Translate" (2015), lets a translating RNN search the source sentence, by what we now call attention.
# - Vaswani and others, "Attention Is All You Need" (2017), introduces the transformer. You can now read its section 3, and its footnote 4 is our question 2.
# - He, Zhang, Ren and Sun, "Deep Residual Learning for Image Recognition" (2016), and Ba, Kiros and Hinton, "Layer Normalization" (2016), are the sources of our two cures.
# - Xiong and others, "On Layer Normalization in the Transformer Architecture" (2020), explains why it helps to normalise *before* each part of a block instead. Our order is the original one, which lesson 15's weights need.
# - Jain and Wallace, "Attention is not Explanation" (2019), finds very different attention weights that give the same predictions.

# %% [markdown] tags=["slide"]
# **Next:** [15 · Pretraining and fine-tuning](15_pretraining_and_fine_tuning.ipynb)
