# %% [markdown] tags=["slide"]
# # 07 · Recurrent networks
#
# **How can a model read a text in order?**
#
# By the end of this double lesson you will be able to
#
# - score a language model by its perplexity;
# - write a recurrent network and an LSTM from plain tensors;
# - explain why gradients vanish, and what gates do about it;
# - turn such a network into a classifier in two ways, and choose between them.

# %% [markdown]
# You need softmax and cross-entropy from lesson 04, and backpropagation, Adam and the first steps in torch from lesson 06. The first half builds a network. The second trains it to predict words, and then labels.

# %%
from collections import Counter

import numpy as np
import pandas as pd
import torch
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from torch import nn
from tqdm.auto import tqdm

from textclf_core import (
    BagOfWords,
    LogisticRegression,
    NaiveBayes,
    RNNClassifier,
    RNNLanguageModel,
    load_corpus,
    tokenize,
)
from textclf_core.explore import recurrent_networks as explorers
from textclf_core.explore import recurrent_networks_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models import training
from textclf_core.models.batching import START, UNK, Lexicon
from textclf_core.models.layers import mlp_head
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.recurrent_networks import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Two opposite reviews, one bag

# %% tags=["same-slide"]
pair = ["funny , not boring", "boring , not funny"]
bag = BagOfWords().fit(pair)
pd.DataFrame(bag.transform(pair).toarray(), index=pair, columns=bag.get_feature_names_out())

# %% [markdown]
# No classifier can separate two equal rows. Bigrams would fix this pair, but not "funny , never for a moment boring". You don't read by filling a bag. You take one word at a time, and keep a running idea of what has been said. We want a model that does the same.
#
# How would we know that it had understood anything? One test needs no labels at all: stop in mid-sentence, and ask what comes next.

# %% [markdown] tags=["slide"]
# ## First, a language model
#
# A **language model** gives a probability to every text $d = t_1, \dots, t_n$. The chain rule of probability splits it, with no assumption, into one prediction for each token:
#
# $$P(d) = P(t_1)\; P(t_2 \mid t_1)\; P(t_3 \mid t_1, t_2) \cdots = \prod_{i=1}^{n} P(t_i \mid t_1, \dots, t_{i-1})$$
#
# Each factor is a classification. The "document" is the text so far, and the "classes" are the tokens of the vocabulary $V$.

# %% [markdown]
# The rule is $P(a, b) = P(a)\,P(b \mid a)$, used over and over. We end every text with `<end>`, a **special token**: one that stands for no word. The model then has to predict where a text stops, and the probabilities of texts of all lengths sum to 1. Naive Bayes lacked that.

# %% [markdown] tags=["slide"]
# ### Next-word loss and perplexity
#
# The loss is cross-entropy, as a mean over all $n$ predicted tokens. Its exponential is the **perplexity**:
#
# $$J_{\text{lm}} = -\frac{1}{n} \sum_{i=1}^{n} \log P(t_i \mid t_1, \dots, t_{i-1}) \qquad\qquad \text{perplexity} = e^{J_{\text{lm}}}$$
#
# A model that always hesitates evenly between $k$ tokens has $J_{\text{lm}} = \log k$, and so perplexity $k$. A perfect one has perplexity 1.

# %% [markdown]
# Suppose that a model gives the three tokens of "not bad `<end>`" the probabilities 1/8, 1/4 and 1/2. The text's probability is 1/64. The loss is $(\log 8 + \log 4 + \log 2)/3 = \log 4$, so the perplexity is 4: on average it was as unsure as if it were rolling a four-sided die.
#
# ### Exercise 1 · Perplexity
#
# `p` is an array with the probability that a model gave to each token of a text. Return the perplexity. The text may be long.


# %%
def perplexity(p):
    ### BEGIN SOLUTION
    return np.exp(-np.log(p).mean())
    ### END SOLUTION


# %%
check(perplexity)

# %% [markdown] tags=["hints"]
# - Work from the inside out: logarithms, their mean, a minus sign, `np.exp`.
# - Don't multiply the probabilities. Lesson 02 showed what happens to such a product.

# %% [markdown] tags=["slide"]
# ### Texts become numbers
#
# We keep the 2,000 commonest tokens of some news paragraphs, and the first 40 tokens of each. Any other token becomes `<unk>`, for *unknown*.

# %% tags=["same-slide"]
train, dev, _ = load_corpus("bbc-paragraphs").split(seed=0)
lexicon = Lexicon(tokenize, max_words=2000, max_length=40, end=True)
train_numbers, dev_numbers = lexicon.learn(train.texts), lexicon.encode(dev.texts)

[numbers] = lexicon.encode(["The prime minister juggled."])
print(numbers, lexicon.decode(numbers), sep="\n")

# %% [markdown]
# A `Lexicon` numbers four special tokens and then the vocabulary. You have met two of them. `<start>` stands before a text, so that even the first token has something before it, and we shall meet `<pad>` in the second half. The small limits keep training to seconds. A paragraph that they cut short gets no `<end>`.
#
# Could we simply count what follows each context? An **n-gram model** does so, looking only at the last few tokens. Let's see how often a run of tokens in the validation (dev) set never occurred in training.

# %% [markdown] tags=["slide"]
# ### Counting runs out of data


# %% tags=["same-slide"]
def runs(texts, size):
    started = ([START] * (size - 1) + text.tolist() for text in texts)
    return [tuple(text[i : i + size]) for text in started for i in range(len(text) - size + 1)]


counts = {size: Counter(runs(train_numbers, size)) for size in range(1, 6)}
unseen = {k: np.mean([run not in counts[k] for run in runs(dev_numbers, k)]) for k in counts}
pd.DataFrame(unseen, index=["share never seen"]).rename_axis(columns="tokens in the run").round(2)

# %% [markdown]
# Most runs of five tokens are new, even in this small vocabulary. Counts for "said on monday" also teach nothing about "said on friday", since to a table the two are just different keys.

# %% [markdown] tags=["slide"]
# Short contexts still give us baselines to beat. A **unigram** model ignores the context, and gives each token its share of the training text. A **bigram** model looks one token back. It would give an unseen pair probability 0, so we mix in a little of the unigram model.

# %% tags=["same-slide"]
total, contexts = counts[1].total(), Counter(before for before, _ in runs(train_numbers, 2))
pairs = runs(dev_numbers, 2)
unigram = np.array([counts[1][(token,)] / total for _, token in pairs])
bigram = np.array([counts[2][before, token] / contexts[before] for before, token in pairs])

guesses = {"unigram": unigram, "bigram": 0.8 * bigram + 0.2 * unigram}
perplexities = {name: np.exp(-np.log(p).mean()) for name, p in guesses.items()}
pd.Series(perplexities, name="validation perplexity").round().to_frame()

# %% [markdown]
# One token of context helps a great deal. To use more, we need two things: a way for similar words to share what is learned, and a summary of the context that has a fixed size.

# %% [markdown] tags=["slide"]
# ## Embeddings: a vector for each token
#
# Give each token a row of $D$ learned numbers, in a $|V| \times D$ matrix $E$. That row is its **embedding**, $x_i = E[t_i]$.

# %% tags=["same-slide"]
torch.manual_seed(0)
E = torch.randn(5, 3)  # (vocabulary, embedding)
tokens = torch.tensor([4, 0, 4, 2])  # a text of four tokens
one_hot = torch.eye(5)[tokens]  # (positions, vocabulary): a single 1 in each row

x = E[tokens]  # (positions, embedding)
torch.allclose(x, one_hot @ E), torch.allclose(x, nn.Embedding.from_pretrained(E)(tokens))

# %% [markdown]
# A **one-hot** row is the bag of words of a single token, and multiplying it by $E$ picks out one row. So $E$ is the first layer of lesson 06's MLP, applied to each token separately, and `nn.Embedding` just skips the multiplications by zero. The rows start at random, and are trained like any other weights. If *monday* and *friday* call for the same predictions, their gradients push them the same way.

# %% [markdown] tags=["slide"]
# ## A state that is carried along
#
# A **recurrent neural network** (RNN) updates a **hidden state** at each token: $h_i = f(x_i, h_{i-1})$.

# %% tags=["same-slide"]
figures.draw_unrolled()

# %% [markdown] tags=["slide"]
# ### The plain cell
#
# The function $f$ is the **cell**. The plainest is one hidden layer, which reads both the token and its own last output:
#
# $$h_i = \tanh(x_i W + h_{i-1} U + b) \qquad\qquad h_0 = 0$$
#
# The state is a row of $H$ numbers. $W$ is $D \times H$, the **recurrent weights** $U$ are $H \times H$, and $b$ is a bias. None of them grows with the text.

# %% [markdown]
# Try it with $D = H = 1$, $W = 1$, $U = 0.5$ and $b = 0$. Let *funny* have the embedding $1$, and *boring* $-1$.
#
# | Text | $h_1$ | $h_2$ |
# |---|---|---|
# | funny boring | $\tanh(1) = 0.76$ | $\tanh(-1 + 0.5 \times 0.76) = -0.55$ |
# | boring funny | $\tanh(-1) = -0.76$ | $\tanh(1 - 0.5 \times 0.76) = +0.55$ |
#
# The same bag gives two different states. In this little network, the last word decides the sign.
#
# ### Exercise 2 · Read a text
#
# `x` is a NumPy array with one embedding in each row. Return the states $h_1, \dots, h_n$, as an array with one in each row.


# %%
def rnn_states(x, W, U, b):
    ### BEGIN SOLUTION
    h, states = np.zeros(len(b)), []
    for row in x:
        h = np.tanh(row @ W + h @ U + b)
        states.append(h)
    return np.array(states)
    ### END SOLUTION


# %%
check(rnn_states)

# %% [markdown] tags=["hints"]
# - Start from `np.zeros(len(b))`, and loop over the rows of `x`.
# - Each new state goes into the list, and also into the next step.

# %% [markdown] tags=["slide"]
# ### Torch's layer is this loop


# %% tags=["same-slide"]
def weights_of(layer):  # torch stores each matrix transposed, and b in two parts
    return layer.weight_ih_l0.T, layer.weight_hh_l0.T, layer.bias_ih_l0 + layer.bias_hh_l0


def plain_rnn(x, W, U, b):  # x: (positions, embedding)
    states = [torch.zeros(len(U))]
    for x_i in x:
        states.append(torch.tanh(x_i @ W + states[-1] @ U + b))
    return torch.stack(states[1:])  # (positions, hidden)


layer = nn.RNN(input_size=3, hidden_size=8)
torch.allclose(plain_rnn(x, *weights_of(layer)), layer(x)[0], atol=1e-5)

# %% [markdown]
# The layer returns a pair: all the states, and the final one. In torch's names, `ih` is "input to hidden", `hh` is "hidden to hidden", and `l0` is the first layer.

# %% [markdown] tags=["slide"]
# ## Backpropagation through time
#
# Written out token by token, or **unrolled**, the loop is an ordinary computational graph.

# %% tags=["same-slide"]
figures.draw_unrolled(backward=True)

# %% [markdown] tags=["slide"]
# Let the loss $J$ depend on the last state, and write $g_i$ for the gradient at $h_i$. The slope of tanh is $1 - h_i^2$, so the gradient at the sum inside it is $\delta_i = g_i \odot (1 - h_i^2)$, where $\odot$ multiplies entry by entry. Then
#
# $$g_{i-1} = \delta_i\, U^\top \qquad\qquad \frac{\partial J}{\partial U} = \sum_{i=1}^{n} h_{i-1}^\top\, \delta_i$$
#
# **Multiply** at every step back. **Add** over every use of $U$.

# %% [markdown]
# Both formulas are lesson 06's rule for a layer $A = XW$, which sends $G\,W^\top$ to its input and $X^\top G$ to its weights. Here the input is $h_{i-1}$, the weights are $U$, and $G$ is $\delta_i$. The sum appears because all $n$ steps share the one $U$. This is **backpropagation through time**, and an autograd does it without being told.
#
# ### Exercise 3 · Back through time (harder)
#
# Let the state be a single number, so that $U$ is a number `u`. The array `h` holds the states $h_0, h_1, \dots, h_n$ of a forward pass, and the loss is simply $J = h_n$. Return $\partial J / \partial u$.


# %%
def gradient_of_u(h, u):
    ### BEGIN SOLUTION
    g, total = 1, 0
    for i in reversed(range(1, len(h))):
        delta = g * (1 - h[i] ** 2)
        total += h[i - 1] * delta
        g = delta * u
    return total
    ### END SOLUTION


# %%
check(gradient_of_u)

# %% [markdown] tags=["hints"]
# - Start with $g_n = 1$, and let $i$ run from $n$ down to 1.
# - Each step does three things: find $\delta_i$, add its share to the total, and work out $g_{i-1}$.

# %% [markdown] tags=["slide"]
# ### Gradients vanish, or explode
#
# Going back $k$ tokens multiplies $k$ such factors. And $0.5^{40} \approx 10^{-12}$, while $1.5^{40} \approx 10^{7}$.

# %% tags=["same-slide"]
long_x = torch.randn(41, 3, requires_grad=True)  # (positions, embedding)
layer(long_x)[0][-1].sum().backward()  # a loss that depends on the last state alone

for back in [0, 5, 10, 20, 40]:
    print(f"{back:2} tokens back, the gradient has length {long_x.grad[-1 - back].double().norm():.0e}")

# %% [markdown]
# This is the **vanishing gradient**. The weights still get a gradient, but nearly all of it comes from the last few tokens. If the clue to a label came forty tokens ago, nothing tells the network that it should have kept it.
#
# With a large $U$ the product can grow instead. That is the **exploding gradient**, and one such step can undo all the learning before it.

# %% [markdown] tags=["slide"]
# ### Clipping cures explosions
#
# Put the gradients of all the weights in one long vector $g$. If its length $\lVert g \rVert$ is over a limit, shorten it:
#
# $$g \leftarrow g \cdot \frac{\text{limit}}{\lVert g \rVert}$$
#
# **Clipping** keeps the direction. It does nothing for a vanishing gradient: there the far tokens are drowned by the near ones, and scaling both changes nothing.

# %% [markdown]
# ### Exercise 4 · Clip a gradient
#
# Return the array `g`, clipped to the length `limit`.


# %%
def clip(g, limit):
    ### BEGIN SOLUTION
    return g * limit / max(np.linalg.norm(g), limit)
    ### END SOLUTION


# %%
check(clip)

# %% [markdown] tags=["hints"]
# - The length is `np.linalg.norm(g)`.
# - There are two cases, and in one of them you change nothing.

# %% [markdown] tags=["slide"]
# ## The LSTM: a memory with gates
#
# The plain cell rewrites its whole state at every token. A **long short-term memory** edits it.

# %% tags=["same-slide"]
figures.draw_lstm()

# %% [markdown] tags=["slide"]
# A **gate** is a row of sigmoids: numbers between 0 (shut) and 1 (open). The LSTM has three, and a **candidate**, *new*, each with its own $W$, $U$ and $b$:
#
# $$\text{forget}_i,\ \text{input}_i,\ \text{output}_i = \sigma(x_i W + h_{i-1} U + b) \qquad \text{new}_i = \tanh(x_i W + h_{i-1} U + b)$$
#
# They update a **memory** $m_i$, and choose how much of it to show:
#
# $$m_i = \text{forget}_i \odot m_{i-1} + \text{input}_i \odot \text{new}_i \qquad\qquad h_i = \text{output}_i \odot \tanh(m_i)$$

# %% [markdown]
# Think of one entry of the memory as "I have just seen a negation". At *not*, its input gate opens and writes a 1. Over "for a moment", the input gate stays shut and the forget gate stays open, so the 1 is copied along. At *boring*, the output gate lets it be seen. The gates are learned, not programmed. Beware of the name: a forget gate of 1 *keeps* everything. Most books call the memory the **cell state**, $c$, but our $c$ is the class.
#
# Now follow the gradient along the top of the drawing. On that path the local slope from $m_i$ to $m_{i-1}$ is just $\text{forget}_i$, with no $U$ and no tanh. Forty gates of 0.99 let two thirds of the gradient through.
#
# ### Exercise 5 · One step of an LSTM
#
# You are given the old memory `m`, the three gates and the candidate, as NumPy arrays or as numbers. Return the pair of the new memory and the new state.


# %%
def lstm_step(m, forget, input_, new, output):
    ### BEGIN SOLUTION
    m = forget * m + input_ * new
    return m, output * np.tanh(m)
    ### END SOLUTION


# %%
check(lstm_step)

# %% [markdown] tags=["hints"]
# - $\odot$ is NumPy's `*`. The gates have been through their sigmoids already.
# - Update the memory first, since the state is made from it.

# %% [markdown] tags=["slide"]
# ### Torch's LSTM is this loop


# %% tags=["same-slide"]
def plain_lstm(x, W, U, b):  # four sets of weights, side by side: chunk(4) splits them
    h, m, states = torch.zeros(len(U)), torch.zeros(len(U)), []
    for x_i in x:
        input_, forget, new, output = (x_i @ W + h @ U + b).chunk(4)  # each (hidden,)
        m = forget.sigmoid() * m + input_.sigmoid() * new.tanh()
        h = output.sigmoid() * m.tanh()
        states.append(h)
    return torch.stack(states)  # (positions, hidden)


lstm = nn.LSTM(input_size=3, hidden_size=8)
torch.allclose(plain_lstm(x, *weights_of(lstm)), lstm(x)[0], atol=1e-5)

# %% [markdown] tags=["slide"]
# ### The GRU: one gate fewer
#
# The **gated recurrent unit** has no separate memory. An **update** gate chooses between the old state and a candidate, and a **reset** gate says how much of the past that candidate sees:
#
# $$h_i = \text{update}_i \odot h_{i-1} + (1 - \text{update}_i) \odot \text{new}_i$$
#
# $$\text{new}_i = \tanh\big(x_i W + b + \text{reset}_i \odot (h_{i-1} U + b')\big)$$

# %% [markdown]
# Both gates are computed like the LSTM's, with weights of their own, and $b'$ is a second bias. The update gate does the work of two: whatever share of the old state it keeps, the candidate fills the rest. So the GRU has three sets of weights, where the LSTM has four and the plain cell one. This is torch's form of it, and you will build it in homework 4.
#
# The explorer sends a gradient back through all three cells, untrained. One slider scales $U$. The other is added to the bias of the gate that keeps the past, which the plain cell lacks.

# %% [markdown] tags=["slide"]
# **Predict first.** Can any size of $U$ keep the plain cell's line level? What will opening the gates do?

# %% tags=["same-slide"]
explorers.explore_gradients()

# %% [markdown]
# <details><summary>What happened</summary>
#
# At the start *all three* vanish. A straight line on this scale means the same factor at every step. With a bias near 0 the gates are half shut, and each token shrinks the gradient by about a third.
#
# Scaling $U$ by 2 or 3 levels the plain cell's line. Below that it vanishes, and above it explodes. Training changes $U$ for other reasons, and has no cause to stay in that narrow range.
#
# Now return the scale to 1, and raise the bias to 3 or more. Both gated cells carry the gradient all the way, and go on doing so however far you push. They have a safe way to remember, which training can find. With a large enough $U$ they can still explode, so we clip them too.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Break
#
# We have an **encoder**, a network that turns tokens into vectors: embeddings, a cell and a state, with gates to let gradients through.
#
# **The first lecture ends here.** In the second we train it on real text, and make it classify.

# %% [markdown] tags=["slide"]
# ## Padding: many texts at once
#
# A batch must be one tensor, so we fill up the shorter texts with `<pad>`.

# %% tags=["same-slide"]
short_texts = ["the film is not bad", "good", "not good ."]
figures.draw_batch([tokenize(text) for text in short_texts])

# %% [markdown]
# The cell now takes one column at a time, for all the texts together. Tensors gain a first dimension, (texts, positions, size), which torch calls `batch_first=True`. But the cell does not know that padding means nothing. Even if we give `<pad>` an embedding of zeros, the step $h_{i-1} U + b$ moves the state.

# %% tags=["slide"]
padded_x = torch.cat([x, torch.zeros(3, 3)])  # our four tokens, and three of padding
alone, padded = lstm(x)[0].detach(), lstm(padded_x)[0].detach()  # (positions, hidden)

print("last state, alone:   ", alone[-1, :4])
print("last column, padded: ", padded[-1, :4])
print("column 3, padded:    ", padded[3, :4])

# %% [markdown] tags=["same-slide"]
# Padding comes *after* the text, so it cannot change a real token's state. We only have to ignore the states that it adds.

# %% [markdown]
# (`detach()` drops the graph, so that only the numbers print.) A tensor of True and False that marks the real tokens is called a **mask**. Padding also wastes time, so the package puts texts of similar length in the same batch.
#
# ### Exercise 6 · Each text's last state
#
# `states` is a tensor of shape (texts, positions, hidden), and `lengths` holds each text's number of real tokens, at least 1. Return the states at the last real tokens, with the shape (texts, hidden).


# %%
def last_state(states, lengths):
    ### BEGIN SOLUTION
    return states[torch.arange(len(states)), lengths - 1]
    ### END SOLUTION


# %%
check(last_state)

# %% [markdown] tags=["hints"]
# - In the drawing, which column holds the last token of a text of length 3?
# - As in NumPy, `states[rows, columns]` pairs the first row with the first column, and so on.

# %% [markdown] tags=["slide"]
# ## A recurrent language model
#
# Score every token from each state: $P(t_{i+1} \mid t_1, \dots, t_i) = \text{softmax}(h_i W_{\text{out}} + b_{\text{out}})$.

# %% tags=["same-slide"]
figures.draw_language_model()

# %% [markdown]
# This is lesson 04's classifier with $|V|$ classes, and the state for its features. The scores that go into the softmax are the **logits**. The targets are the inputs, moved along by one, so every token of every text is a free training example. Here $h_0$ is the state after `<start>`.
#
# Every network from now on is trained by the one loop below. To lesson 06's loop with Adam, it adds clipping, and a **schedule**, which lets the learning rate fall to zero over the second half of the steps, so that the weights settle. `yield` hands each step's loss to whoever is drawing the progress bar.

# %% tags=["slide"]
show_source(training.train)

# %% [markdown] tags=["slide"]
# ### Train it

# %% tags=["same-slide"]
sizes = {"cell": "lstm", "embedding_size": 64, "hidden_size": 64, "max_words": 2000, "max_length": 40}
language_model = RNNLanguageModel(**sizes, steps=600, batch_size=32, learning_rate=0.01)
language_model.fit(train.texts)  # no labels

perplexities["LSTM"] = language_model.perplexity(dev.texts)
print(f"{language_model.n_parameters_:,} weights; validation perplexity {perplexities['LSTM']:.0f}")

# %% tags=["slide"]
figures.plot_language_loss(language_model.history_["loss"], perplexities)

# %% [markdown]
# The loss starts near the unigram model's, and not at $\log |V| = 7.6$, because the package starts $b_{\text{out}}$ at the log of each token's frequency. After 600 steps, under three epochs, the LSTM is well ahead of our bigram model. (Cleverer ways to smooth the counts would narrow the gap.)
#
# Compare perplexities only when the tokens and the vocabulary are the same. Ours are lowered by `<unk>`, which is common and so easy to guess.
#
# Let's score a sentence with our own loop and the trained weights.

# %%
network, tokens = language_model.network_, language_model.encode(["the prime minister said"])[0]
with torch.no_grad():
    inputs = torch.cat([torch.tensor([START]), tokens[:-1]])  # one step behind the targets
    h = plain_lstm(network.embedding.weight[inputs], *weights_of(network.rnn))  # (positions, hidden)
    z = h @ network.next_word.weight.T + network.next_word.bias  # (positions, vocabulary)
    ours = z.softmax(dim=1)[torch.arange(len(tokens)), tokens]
    theirs = network.log_probabilities(tokens[None])[0].exp()

words = language_model.lexicon_.decode(tokens)
pd.DataFrame([ours.tolist(), theirs.tolist()], ["plain tensors", "the package"], words).round(4)

# %% [markdown]
# They agree. Notice how sure it is of *minister*, once it has read *prime*, and how little it expects the paragraph to end at *said*.

# %% [markdown] tags=["slide"]
# ### Let it write
#
# Draw a token from the softmax, feed it back in, and repeat.

# %% tags=["same-slide"]
for prompt in ["the prime", "shares in", "the film"]:
    print(language_model.sample(prompt, length=16, temperature=0.7, random_state=0))

# %% [markdown]
# The logits are divided by a **temperature** before the softmax. Below 1, it favours the likelier tokens. Set these lines beside the jumbled words of Naive Bayes in lesson 02. A few words at a time they are English, but the whole makes no sense. The embeddings have learned something too.

# %% [markdown] tags=["slide"]
# Here are the nearest neighbours of four embeddings, by the cosine of lesson 03.

# %% tags=["same-slide"]
known = language_model.lexicon_.tokens
similarity = pd.DataFrame(cosine_similarity(network.embedding.weight.detach()), known, known)
chosen = ["monday", "would", "three", "said"]
pd.DataFrame({word: similarity[word].nlargest(5).index[1:] for word in chosen})

# %% [markdown]
# Nobody told it about weekdays or numbers. Tokens are close when the same things tend to *follow* them.

# %% [markdown] tags=["slide"]
# ## Route one: a frozen encoder
#
# Train a language model, **freeze** its weights, and use its state as the features $\phi(d)$.

# %% tags=["same-slide"]
figures.draw_route(frozen=True)

# %% [markdown]
# The appeal is that unlabelled text is cheap. The encoder learns from all of it, and the labels need only train a small classifier, which can be any that you know. `transform` returns the features: the final state $h_n$ with `pooling="last"`, or the mean of $h_1, \dots, h_n$ with `"mean"`. **Pooling** is any such way of making one vector from many.
#
# We classify the paragraphs into their five topics, with 200 labels (the mean of three samples) and with all of them. `StandardScaler` gives each feature a mean of 0 and a standard deviation of 1, so that the L2 penalty treats them alike. As a control we use an encoder that has had no training at all. To make it, `clone` copies a model's hyperparameters without what it has learned, and `set_params` changes some of them.

# %%
few = [np.arange(200) + 200 * i for i in range(3)]  # the training set is already shuffled
everything = np.arange(len(train))


def accuracies(model, X, X_dev, on_all=None):  # on_all: another model, for all the labels
    def score(model, rows):
        return clone(model).fit(X[rows], train.labels[rows]).score(X_dev, dev.labels)

    on_few = np.mean([score(model, rows) for rows in few])
    return {"200 labels": on_few, f"{len(train):,} labels": score(on_all or model, everything)}


# %%
untrained = clone(language_model).set_params(steps=0).fit(train.texts)
on_top, results = make_pipeline(StandardScaler(), LogisticRegression()), {}

for name, encoder in tqdm({"untrained": untrained, "frozen": language_model}.items(), leave=False):
    for pooling in ["last", "mean"]:
        encoder.set_params(pooling=pooling)
        features = encoder.transform(train.texts), encoder.transform(dev.texts)  # (texts, hidden)
        results[f"{name}, {pooling} state"] = accuracies(on_top, *features)

# %% [markdown] tags=["slide"]
# ### Validation accuracy on five topics
#
# Logistic regression, on the encoder's last state or on the mean of its states.

# %% tags=["same-slide"]
print(f"Always answering the commonest topic: {max(Counter(dev.labels).values()) / len(dev):.2f}")
pd.DataFrame(results).T.round(2)

# %% [markdown]
# Predicting words did teach the encoder something about topics: its mean state is about ten points better than the untrained one's. But the final state, which was meant to sum up the text, is poor, and thousands of labels don't rescue it. What does that state hold? Take two topics and two endings.

# %% [markdown] tags=["slide"]
# ### The state keeps what *its* task needs

# %% tags=["same-slide"]
sport, money = "the coach and his players won the match", "the bank and its shares lost value"
texts = [f"{sport} in the", f"{money} in the", f"{sport} he said", f"{money} he said"]
names = ["sport … in the", "money … in the", "sport … he said", "money … he said"]

final = language_model.set_params(pooling="last").transform(texts)  # (texts, hidden)
pd.DataFrame(cosine_similarity(final), names, names).round(2)

# %% [markdown]
# Texts with the same last two words have similar states, whatever they are about. Texts on the same topic with different endings do not. That is just right for guessing the next word. **Nothing makes $h$ keep what our task needs**, and a classifier cannot recover what the encoder has thrown away.
#
# Route one works well when the encoder is huge and has read billions of words, as lesson 15 shows. A small encoder must be told what we want.

# %% [markdown] tags=["slide"]
# ## Route two: train end to end
#
# Move the classifier inside the network, where it is called the **head**.

# %% tags=["same-slide"]
figures.draw_route(frozen=False)

# %% [markdown]
# There is one loss, the cross-entropy of the class, and no next-word prediction. Its gradient flows through the head, back through time and into the embeddings. Training every part for the final task is called **end to end**.

# %% tags=["slide"]
draw_pipeline(
    "A recurrent classifier learns features that depend on order",
    text='"not bad at all"',
    features="$h_i = f(x_i, h_{i-1})$\n$\\phi(d) = h_n$",
    score="MLP head\n$z = \\mathrm{MLP}(\\phi(d))$",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %%
show_source(mlp_head)

# %% [markdown]
# The head is lesson 06's MLP, and `nn.Sequential` runs its layers in turn. One of them is new. In training, **dropout** sets a random share of its inputs to zero and scales up the rest to match, so that the network can't lean on any one feature. **Word dropout** likewise replaces a random share of the tokens by `<unk>`. Both fight overfitting, and both are switched off for prediction.
#
# We give the classifier an encoder of just the same size as before. It takes 100 steps on 200 labels, and 800 on all of them. Naive Bayes joins in twice. Once it sees only the same words as the networks: those of the first 40 tokens that are in the vocabulary. And once it sees the whole text, as it would in real use.

# %%
recipe = dict(**sizes, batch_size=32, learning_rate=0.01, dropout=0.3, word_dropout=0.2)
for pooling in tqdm(["last", "mean"], leave=False):
    brief, full = (RNNClassifier(pooling=pooling, steps=steps, **recipe) for steps in (100, 800))
    results[f"end to end, {pooling} state"] = accuracies(
        brief, np.array(train.texts, object), dev.texts, full
    )

seen = [
    np.array([" ".join(lexicon.decode(t[t > UNK])) for t in part], object)
    for part in (train_numbers, dev_numbers)
]
counter = make_pipeline(BagOfWords(), NaiveBayes())
results["Naive Bayes, same words"] = accuracies(counter, *seen)
results["Naive Bayes, whole text"] = accuracies(counter, np.array(train.texts, object), dev.texts)

# %% [markdown] tags=["slide"]
# ### The two routes compared

# %% tags=["same-slide"]
pd.DataFrame(results).T.round(2)

# %% [markdown]
# Read the last column first. The same LSTM, with the same 64 numbers in its final state, is more than twice as accurate when the labels train it. So the state was never too small. It had been given the wrong job.
#
# With 200 labels, route two has little to learn from, and its lead shrinks to about ten points. It cannot use the unlabelled paragraphs at all. Lesson 09 joins the two routes, by training on both losses at once.
#
# Now the last two rows. Given the same words, Naive Bayes is as good as our best network, or better. And it has no need of the limits that keep our networks quick: **on the whole text it is far ahead of them all**, in both columns. A topic shows in which words occur, and hardly in their order.

# %% [markdown] tags=["slide"]
# ## Back to reviews
#
# Here order should matter more. We train a plain cell and an LSTM, with three seeds each.

# %% tags=["same-slide"]
reviews, dev_reviews, _ = load_corpus("rotten").split(seed=0)
small = {"pooling": "last", "embedding_size": 32, "hidden_size": 32, "steps": 560, "learning_rate": 0.005}

critics = {}
for cell, seed in tqdm([(cell, seed) for cell in ["rnn", "lstm"] for seed in range(3)], leave=False):
    critics[cell, seed] = RNNClassifier(cell, random_state=seed, **small)
    critics[cell, seed].fit(reviews.texts, reviews.labels)

# %% tags=["slide"]
counter = make_pipeline(BagOfWords(), NaiveBayes()).fit(reviews.texts, reviews.labels)
print(f"Naive Bayes: {counter.score(dev_reviews.texts, dev_reviews.labels):.3f}")

scores = {run: critic.score(dev_reviews.texts, dev_reviews.labels) for run, critic in critics.items()}
pd.Series(scores).rename_axis(["cell", "seed"]).unstack().round(3)

# %% [markdown]
# The gates pay off: the LSTM beats the plain cell with every seed. And the whole classifier is three lines of plain tensors: look up, read, and score the last state.

# %%
critic, review = critics["lstm", 0], "a moving film"
with torch.no_grad():
    embedded = critic.network_.embedding.weight[critic.encode([review])[0]]  # (positions, embedding)
    h = plain_lstm(embedded, *weights_of(critic.network_.forwards))  # (positions, hidden)
    z = critic.network_.head(h[-1])  # (classes,)

np.allclose(z.softmax(dim=0).tolist(), critic.predict_proba([review])[0], atol=1e-5)

# %% [markdown]
# Perhaps the plain cell only needs another learning rate?

# %% [markdown] tags=["slide"]
# **Predict first.** Can any η rescue the plain cell? Where will the GRU land?

# %% tags=["same-slide"]
explorers.explore_training(critic, reviews, dev_reviews)

# %% [markdown]
# <details><summary>What happened</summary>
#
# None of these rates brings the plain cell up to the LSTM in this many steps. The GRU does about as well as the LSTM. Even the LSTM needs the right rate. With η = 0.0001 it never gets going, with η = 0.1 it is stuck at guessing, and with η = 1 the loss blows up. Clipping can't prevent that, since Adam's step is about η whatever the gradient's length.
#
# A good run starts on a plateau, while the embeddings still mean nothing. Then the loss drops in stairs, one at each new epoch, when the network meets sentences that it has seen. As in lesson 06, that is partly memorising, so judge by the validation accuracy.
#
# </details>
#
# ### Watch it read
#
# The head can be applied to any state, not only the last. That gives the verdict that the network would reach if the text stopped there.

# %% [markdown] tags=["slide"]
# **Predict first.** At which word will the verdict turn? Then swap the two halves of the sentence, and try "not bad at all".

# %% tags=["same-slide"]
explorers.explore_reading(critic)

# %% [markdown]
# <details><summary>What happened</summary>
#
# The verdict rises with *great*, and has collapsed by *dull*. With the halves swapped, "the story is dull , but a great cast" ends much higher, though the bag of words is the same. Typing more never changes the numbers already there, because a state knows only the past.
#
# "Not bad at all" is still classed as negative. The network treats *not* as one more negative word.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It can see order.** That does not mean that it has learned negation.

# %% tags=["same-slide"]
models = {"Naive Bayes": counter} | {f"LSTM, seed {seed}": critics["lstm", seed] for seed in range(3)}
answers = {name: model.predict_proba(PROBES)[:, -1] for name, model in models.items()}  # the last class
pd.DataFrame(answers, PROBES).rename_axis(columns=f"P({counter.classes_[-1]})").round(2)

# %% [markdown]
# Look at the last two rows. Naive Bayes must give them the same number, and the LSTMs don't. Yet they call both reviews negative, and "not bad at all" too. Six thousand sentences are few from which to learn English.

# %% [markdown] tags=["slide"]
# **It reads any length with one set of weights**, and can learn from unlabelled text.
#
# **It needs much data.** On both of today's tasks, counting words did as well or better, in a fraction of the time.
#
# **It is sequential.** State $h_i$ must wait for $h_{i-1}$, however many processors you have.
#
# **One state must carry everything**, and the first words have the farthest to go.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A language model predicts each next token. Perplexity is $e^{\text{loss}}$.
# - An RNN carries a state along the embeddings: $h_i = f(x_i, h_{i-1})$.
# - Going back, gradients multiply. Clipping stops explosions, and gates slow the vanishing.
# - Padding moves the state, so take each text's own last one.
# - A frozen encoder keeps what its own task needed. End-to-end training keeps what yours needs, but wants labels.

# %% [markdown]
# ## Questions
#
# **1.** A friend cuts the vocabulary from 2,000 words to 200, and the perplexity falls sharply. Is the new model better?
#
# <details><summary>Answer</summary>
#
# You can't tell. Many more tokens are now `<unk>`, so the questions have become easier. With no words at all, the perplexity would be close to 1.
#
# </details>
#
# **2. On paper.** Suppose that $U$ stretches no vector by more than a factor $u$, so that $\lVert \delta\, U^\top \rVert \le u\, \lVert \delta \rVert$ for every $\delta$. Prove that in a plain cell $\lVert g_{n-k} \rVert \le u^k\, \lVert g_n \rVert$. Does $u > 1$ prove that the gradient explodes?
#
# <details><summary>Answer</summary>
#
# Each entry of $1 - h_i^2$ lies between 0 and 1, so $\lVert \delta_i \rVert \le \lVert g_i \rVert$. Then $\lVert g_{i-1} \rVert = \lVert \delta_i U^\top \rVert \le u\, \lVert g_i \rVert$. Use that $k$ times. So with $u < 1$ the gradient must vanish. With $u > 1$ we have only an upper bound: states near $\pm 1$ still shrink it.
#
# </details>
#
# **3.** How many weights has an LSTM with $D = H = 64$? Where are the rest of our language model's?
#
# <details><summary>Answer</summary>
#
# Four sets of $W$, $U$ and $b$ make $4\,(64 \times 64 + 64 \times 64 + 64) = 33{,}024$, and torch's second bias adds 256. The embeddings and the output layer have about $2{,}000 \times 64 = 128{,}000$ each. Most of the model is its vocabulary.
#
# </details>
#
# **4.** Why does the mean state beat the final one, even end to end?
#
# <details><summary>Answer</summary>
#
# Every state goes straight into the mean. So a clue needn't be remembered until the end, and its gradient needn't travel back through all the later steps.
#
# </details>
#
# ## Further reading
#
# - Elman, "Finding Structure in Time" (1990), trains the plain cell to predict the next word.
# - Hochreiter and Schmidhuber, "Long Short-Term Memory" (1997). Gers, Schmidhuber and Cummins added the forget gate in "Learning to Forget" (2000).
# - Cho and others, "Learning Phrase Representations using RNN Encoder–Decoder for Statistical Machine Translation" (2014), introduces the GRU.
# - Pascanu, Mikolov and Bengio, "On the difficulty of training recurrent neural networks" (2013), explains vanishing and exploding gradients, and clipping.
# - Radford, Jozefowicz and Sutskever, "Learning to Generate Reviews and Discovering Sentiment" (2017), is route one with a very large encoder.

# %% [markdown] tags=["slide"]
# **Next:** [08 · Reading in both directions](08_bidirectional_rnn.ipynb)
