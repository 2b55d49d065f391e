# %% [markdown] tags=["slide"]
# # 15 · Pretraining and fine-tuning
#
# **What if the network knew English before it saw your first label?**
#
# By the end of this lesson you will be able to
#
# - cut any word into subwords, and explain how an encoder learns from text without labels;
# - load published weights into the transformer of lesson 14;
# - use them frozen or fine-tune them, on one processor core, and say when each is worth its cost.

# %% [markdown]
# You need the encoder of lesson 14, the two routes of lesson 07 and the leak of lesson 09. Lesson 14 ended in disappointment: trained on our few thousand reviews, a transformer did no better than counting. It had to learn what words mean, what *not* does and what critics like, all from one label for each sentence. Today we keep that network, line for line, and change only the numbers that it starts from.
#
# This is the first lesson that needs the internet. It downloads 133 MB, once.

# %%
import time

import numpy as np
import pandas as pd
import torch
from safetensors.torch import load_file
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from torch import nn
from torch.nn.functional import cross_entropy, normalize

from textclf_core import BagOfWords, LogisticRegression, NaiveBayes, TransformerClassifier
from textclf_core import learning_curves, load_corpus, tokenize
from textclf_core.explore import pretraining_and_fine_tuning as explorers
from textclf_core.explore import pretraining_and_fine_tuning_figures as figures
from textclf_core.explore.curves import plot_learning_curves
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.batching import pad
from textclf_core.models.checkpoint import OUR_NAMES, load_subwords, rename
from textclf_core.models.hub import fetch
from textclf_core.models.pretrained import PretrainedFeatures
from textclf_core.models.transformer import Encoder, mean_state
from textclf_core.models.transformer_classifier import FineTunedNetwork
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.pretraining_and_fine_tuning import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## The plan: read first, learn the task later
#
# 1. **Pretraining.** Someone with many computers trains an encoder on a vast amount of text, with no labels of ours. They publish its weights, which are called a **checkpoint**.
# 2. **Fine-tuning.** We load the checkpoint, put a small head on top, and go on training with our own labels.
#
# Our checkpoint is `e5-small-v2`, which Microsoft published under the MIT licence. We will call it E5.

# %% tags=["same-slide"]
E5 = "intfloat/e5-small-v2"
folder = fetch(E5)  # from huggingface.co the first time, and from your disk ever after
print(f"{(folder / 'model.safetensors').stat().st_size / 1e6:.0f} MB of weights")

# %% [markdown]
# Using what was learned on one task for another is called **transfer learning**. Lesson 13 did it for the embeddings alone. To do it for a whole network we must answer two questions. What vocabulary could serve texts that the publisher has never seen? And what can an encoder learn from text that has no labels?

# %% [markdown] tags=["slide"]
# ## No list of words is long enough
#
# So far, a word that was not in the training texts has become `<unk>`. How often does that happen?

# %% tags=["same-slide"]
train, dev, test = load_corpus("rotten").split(seed=0)
known = {token for text in train.texts for token in tokenize(text)}
unknown = [[token for token in tokenize(text) if token not in known] for text in dev.texts]

print(
    f"{np.mean([len(words) > 0 for words in unknown]):.0%} of the dev sentences hold an unknown word, such as:"
)
print(*[word for words in unknown for word in words if word.startswith("un")][:7], sep=", ")

# %% [markdown]
# You understand most of those words without ever having met them, because you know their parts. A longer list would not end the trouble, since people make up words, names and misspellings every day. Single letters would end it, but texts would be five times as long, and attention's cost grows with the square of the length.
#
# **Subwords** lie in between. A common word is one token, and a rare word is a few common pieces. An exercise of lesson 03 met a way to choose the pieces, **byte-pair encoding** (BPE). Cut every word into letters. Count the pairs of neighbouring pieces, and join the commonest pair into a new piece. Repeat until the vocabulary is as large as you want. Each join is called a **merge**.

# %% tags=["slide"]
figures.draw_merges()

# %% [markdown]
# Check it by hand. This corpus has *fun* five times, *unfit* twice and *fit* once. The pair `u n` occurs 5 + 2 = 7 times, more than any other, so it is the first merge. Then `f un` occurs 5 times. Then `f i` and `i t` tie at 3, and we take `i t`. The last column is a word that the corpus never used. The same merges, in the same order, cut it into *un* and *fun*. Nobody told the method about prefixes.
#
# ### Exercise 1 · Cut a new word
#
# `merges` is a list of pairs in the order in which they were learned, such as `[("u", "n"), ("f", "un"), ("i", "t")]`. Start from the letters of `word`. Apply each merge in turn, wherever it fits, from left to right. Return the list of pieces.


# %%
def split_word(word, merges):
    ### BEGIN SOLUTION
    pieces = list(word)
    for left, right in merges:
        joined = []
        for piece in pieces:
            if joined and (joined[-1], piece) == (left, right):
                joined[-1] = left + right
            else:
                joined.append(piece)
        pieces = joined
    return pieces
    ### END SOLUTION


# %%
check(split_word)

# %% [markdown] tags=["hints"]
# - The outer loop goes over the merges, and the inner one over the present pieces.
# - For each merge, build a new list. If its last piece and the next piece are the pair, replace that last piece by the two joined. Otherwise append.

# %% [markdown] tags=["slide"]
# ### The real tokenizer
#
# E5 has 30,522 subwords, chosen by a close relative of BPE called **WordPiece**. `##` marks a piece that continues a word.
#
# **Predict first.** Into how many pieces will *unwatchably* fall? Then try a misspelling, another language and an emoji.

# %% tags=["same-slide"]
explorers.explore_subwords(E5, train)

# %% [markdown]
# <details><summary>What happened</summary>
#
# *Unwatchably* becomes *un*, *##watch* and *##ably*, just as a dictionary would cut it. That is partly luck, since the pieces come from counts and not from meanings: *unfunny* becomes *un*, *##fu*, *##nn*, *##y*. Misspelt and German words fall into small pieces, but they are still there. Only a character that is not in the vocabulary, such as an emoji, makes its word `[UNK]`, the unknown token.
#
# </details>
#
# The tokenizer also puts two **special tokens** round every text, `[CLS]` and `[SEP]`. They were there all through pretraining, so the encoder expects them. In general, a checkpoint works only with its own tokenizer: row 2143 of its embeddings means *film* only because the tokenizer says so.

# %% [markdown] tags=["slide"]
# ## Learning without labels: hide a word
#
# Lesson 07 learned from plain text by predicting the next word. But an encoder reads both ways, so the next word is in its input. That was lesson 09's **leak**. The fix is to take the word out.

# %% tags=["same-slide"]
figures.draw_masking()

# %% [markdown]
# Choose a random set $S$ of positions, and replace the tokens there by a third special token, `[MASK]`. Call the damaged text $\tilde d$. At each chosen position $i$, a linear layer and a softmax turn the encoder's state into a probability for every token of the vocabulary. The loss is the mean cross-entropy of the true tokens $t_i$:
#
# $$J_{\text{mask}} = -\frac{1}{|S|} \sum_{i \in S} \log P(t_i \mid \tilde d)$$
#
# This is **masked language modelling**. To fill the gap in "the plot is dull, but the acting is `[MASK]`", it helps to know grammar, which words describe acting, and that *but* turns an opinion round. So the loss rewards all of that, and any text at all supplies the answers. The encoder called **BERT** was trained in this way on 3.3 billion words of books and Wikipedia, with 15% of the positions chosen. (It also learned to say whether one passage follows another.) Lesson 14's encoder has BERT's layout.
#
# ### Exercise 2 · Make the examples
#
# `tokens` is a (texts, positions) tensor of token numbers, and `chosen` is a tensor of True and False of the same shape. Return a pair: the input, which is `tokens` with the number `mask` at the chosen places; and the targets, a flat tensor of the tokens that stood there. Don't change `tokens` itself.


# %%
def hide(tokens, chosen, mask):
    ### BEGIN SOLUTION
    return tokens.masked_fill(chosen, mask), tokens[chosen]
    ### END SOLUTION


# %%
check(hide)

# %% [markdown] tags=["hints"]
# - `torch.where(condition, a, b)` and `x.masked_fill(condition, value)` both make a new tensor.
# - Indexing with a tensor of True and False picks the entries where it is True.

# %% [markdown]
# Is the leak really closed? Lesson 09 gave us a test. On tokens drawn at random from 20 words, no honest model can expect a loss below $\log 20 = 3.0$. Here the words have the numbers 2 to 21, since 0 is padding and 1 is our mask.


# %% tags=["slide"]
def losses_on_noise(hidden):
    encoder, head = Encoder(words=22, positions=10, size=16, heads=2, layers=1), nn.Linear(16, 22)
    optimiser = torch.optim.Adam([*encoder.parameters(), *head.parameters()], lr=0.01)
    for tokens in torch.randint(2, 22, (80, 32, 10)):  # 80 batches of (texts, positions)
        chosen = torch.rand(tokens.shape) < 0.15
        states = encoder(torch.where(chosen, 1, tokens) if hidden else tokens)  # (texts, positions, size)
        loss = cross_entropy(head(states[chosen]), tokens[chosen])
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        yield loss.item()


# %% tags=["slide"]
torch.manual_seed(0)
noise = {"targets left in": list(losses_on_noise(False)), "targets hidden": list(losses_on_noise(True))}
figures.plot_noise(noise, words=20)

# %% [markdown]
# With the targets left in, the encoder learns to copy. With them hidden it stays at the level of guessing, as it should. On real text, the only way down from there is to learn something about the language.

# %% [markdown] tags=["slide"]
# ## Learning without labels: find the partner
#
# Masking trains a vector for each *token*. We want one for a whole *text*. The web is full of texts that come in pairs: a question and its answer, a title and its article.
#
# Take a batch of $N$ pairs. As in lesson 03, we compare two vectors $u$ and $v$ by their cosine. Let $u_i$ and $v_i$ be the mean states of the two texts of pair $i$. Each $u_i$ must pick its own partner out of all $N$:
#
# $$J_{\text{pair}} = -\frac{1}{N} \sum_{i=1}^{N} \log \frac{\exp\big(\cos(u_i, v_i) / \tau\big)}{\sum_{j=1}^{N} \exp\big(\cos(u_i, v_j) / \tau\big)}$$

# %% [markdown]
# This is **contrastive learning**, and it is lesson 04's softmax and cross-entropy once more. The "classes" are the $N$ possible partners, and the right class for row $i$ is $i$. Lesson 13's skip-gram did much the same with words. A cosine lies between −1 and 1, which is too narrow for a softmax ever to be sure, so we divide by a small temperature $\tau$. E5 used 0.01.
#
# For example, take $\tau = 0.1$, and let $u_1$ have a cosine of 0.8 with its partner and 0.6 with the only other text. The scores are 8 and 6. The partner gets $e^8 / (e^8 + e^6) = 0.88$, and this row's loss is $-\log 0.88 = 0.13$.
#
# ### Exercise 3 · The contrastive loss
#
# `u` and `v` are (pairs, size) tensors, and row $i$ of one belongs with row $i$ of the other. Return $J_{\text{pair}}$.


# %%
def contrastive_loss(u, v, tau):
    ### BEGIN SOLUTION
    cosines = normalize(u) @ normalize(v).T  # (pairs, pairs)
    return cross_entropy(cosines / tau, torch.arange(len(u)))
    ### END SOLUTION


# %%
check(contrastive_loss)

# %% [markdown] tags=["hints"]
# - `normalize(u)` gives each row length 1. One matrix product then gives all the cosines.
# - `cross_entropy(scores, classes)` does the softmax, the logarithm and the mean. The right classes are 0, 1, 2, …

# %% [markdown]
# E5 owes something to both losses. Its makers began with a small encoder that had been trained to imitate a larger, masked-word one. (Training one network to imitate another is called **distillation**.) They report training its first version contrastively on about 270 million pairs from the web, and last on some labelled pairs, such as searches and the passages that answer them.

# %% [markdown] tags=["slide"]
# ## Load the weights into our own encoder
#
# A checkpoint is no more than a dictionary from names to tensors. Here is the first of E5's twelve layers, without its biases.

# %% tags=["same-slide"]
published = load_file(folder / "model.safetensors")
for name in published:
    if name.startswith("encoder.layer.0.") and name.endswith("weight"):
        print(f"{name:52} {tuple(published[name].shape)}")

# %% [markdown]
# You have built every one of these: the matrices for queries, keys and values, the one that joins the heads, the two of the MLP, and two layer normalisations. Only the names differ from ours, and a small table translates them. (The file's format, **safetensors**, holds numbers and nothing else. Some older checkpoints are Python pickles, which can run any code when you open them.)

# %%
pd.Series(OUR_NAMES, name="our name").rename_axis("BERT's name").to_frame()

# %% [markdown]
# `rename` applies that table. We make lesson 14's `Encoder` in E5's sizes, and torch's `load_state_dict` copies a tensor into each of its weights. It would complain if one were missing or had the wrong shape.

# %% tags=["slide"]
encoder = Encoder(words=30_522, positions=512, size=384, heads=12, layers=12)
renamed = rename(published)
encoder.load_state_dict({name: renamed[name] for name in encoder.state_dict()})
encoder.requires_grad_(False)
del published, renamed  # the encoder has its own copy

print(f"{sum(weights.numel() for weights in encoder.parameters()):,} weights")

# %% [markdown] tags=["same-slide"]
# Is it really the same network? Most people run this checkpoint with Hugging Face's `transformers` library, so let's compare.

# %% tags=["same-slide"]
import transformers

transformers.logging.disable_progress_bar()
subwords = load_subwords(E5)
tokens = pad(subwords.encode(["not bad at all"]))  # (texts, positions)
ours = encoder(tokens)  # (texts, positions, size)
theirs = transformers.AutoModel.from_pretrained(folder)(tokens).last_hidden_state.detach()

print(f"ours:   {ours[0, 1, :5]}\ntheirs: {theirs[0, 1, :5]}")
print(f"All {ours.numel():,} numbers agree within 0.0001: {torch.allclose(ours, theirs, atol=1e-4)}")

# %% [markdown]
# There is nothing more inside the library's model than what you built. Now give it the task that it was trained on, with pairs that share no word.

# %% tags=["slide"]
questions = ["who won the match ?", "is the movie any good ?", "how do I cook rice ?", "will prices go up ?"]
answers = [
    "United beat City by two goals",
    "a dull story , badly acted",
    "boil it in salted water",
    "economists expect more inflation",
]

tokens = pad(subwords.encode(questions + answers))
u, v = normalize(mean_state(encoder(tokens), tokens)).split(4)  # each is (texts, size)
figures.plot_pairs((u @ v.T).numpy(), questions, answers)

# %% [markdown]
# A bag of words would give each of these pairs a cosine of 0. Notice, too, how alike all the cosines are. With $\tau = 0.01$ a lead of 0.05 multiplies the odds by $e^5 \approx 150$, so training had no need to spread the vectors further. That will matter in a moment.

# %%
del encoder  # to save memory: from here on, the package loads the weights for us

# %% [markdown] tags=["slide"]
# ### What do real heads attend to?
#
# **Predict first.** Nobody gave these 144 attention heads their jobs. Will any have a job that you can name? Try head 3 of layer 1, head 12 of layer 2, and head 8 of layer 8.

# %% tags=["same-slide"]
explorers.explore_heads(E5)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Head 3 of layer 1 puts nearly all its weight on the token before. So after one layer, the state of *bad* can already know that it follows *not*: the encoder has invented bigrams. Head 12 of layer 2 looks mostly at the token after. Head 8 of layer 8, like many others, rests on `[CLS]` and `[SEP]`. Each row must sum to 1, so a head that has nothing to fetch must still look somewhere, and that is the usual explanation.
#
# Most heads have no job that is easy to name. A map shows where information was taken from, and not what was done with it, so don't read it as the reason for an answer.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Three ways to use it
#
# From here on, **the head** is the linear classifier on top, as in lesson 07, and not an attention head. Lesson 07's route one kept the encoder **frozen**, and route two trained all of it. With twelve layers we can also stop in between.

# %% tags=["same-slide"]
figures.draw_routes()

# %% [markdown]
# A lecture cannot wait long, so we will train on 1,000 labelled sentences, and measure on 500 of the test set. With 500, an accuracy has a margin of error of about 3.5 points. Every hyperparameter below was chosen beforehand, on dev data. If you can wait a quarter of an hour, set `labelled = train` and `held_out = test`.

# %%
labelled, held_out = train.sample(1000, seed=0), test.sample(500, seed=0)

# %% [markdown] tags=["slide"]
# ## Frozen: the encoder as $\phi(d)$
#
# A frozen encoder always gives a text the same vector, so we need to compute it only once. `PretrainedFeatures` does what we did for the questions and answers above. Its `fit` only loads the weights, so we give it an empty list of texts. We keep each text's vector in a dictionary.

# %% tags=["same-slide"]
features = PretrainedFeatures(E5).fit([])
start = time.process_time()
vectors = dict(zip(labelled.texts, features.transform(labelled.texts), strict=True))
reading_seconds = time.process_time() - start
vectors.update(zip(held_out.texts, features.transform(held_out.texts), strict=True))

spread = np.std(list(vectors.values()), axis=0).mean()
print(f"From one sentence to another, a feature's standard deviation is about {spread:.2f}.")

# %% [markdown]
# The vectors are nearly alike, as the cosines warned us. To tell them apart, logistic regression would need large weights, and its L2 penalty forbids those. So we **standardise**: from each feature $\phi_j$ subtract its mean $\mu_j$ over the training texts, and divide by its standard deviation $s_j$. Then all 384 features vary by about 1, and a strong penalty, $C = 0.01$, suits them.
#
# **Predict first.** How many labels will frozen E5 need, to match Naive Bayes with 1,000?

# %% tags=["slide"]
look_up = FunctionTransformer(lambda texts: np.array([vectors[text] for text in texts]))
models = {
    "Naive Bayes": make_pipeline(BagOfWords(), NaiveBayes()),
    "frozen E5": make_pipeline(look_up, StandardScaler(), LogisticRegression(C=0.01)),
}
curves = learning_curves(models, labelled, held_out, sizes=[10, 30, 100, 300, 1000], progress=False)

# %% tags=["same-slide"]
plot_learning_curves(curves, "Ten labels can now do the work of a thousand")

# %% [markdown]
# About ten are enough, on average. The wide band shows that an unlucky ten can fall short, but with thirty every draw is well ahead.
#
# Naive Bayes must meet each word in a labelled review before it can use it. E5 already puts *tedious* near *dull*, and the labels need only point out which direction means "negative". But its curve then rises only slowly. The vectors were made for matching texts, and no number of labels can put back what they leave out.
#
# ### Exercise 4 · Standardising costs nothing
#
# The model's score is $z = \sum_j w_j \, (\phi_j - \mu_j) / s_j + b$. That is still linear in $\phi$, so it can be written $z = w' \cdot \phi + b'$. Given the arrays `w`, `mean` and `deviation`, and the number `b`, return the pair $(w', b')$.


# %%
def fold_scaling(w, b, mean, deviation):
    ### BEGIN SOLUTION
    return w / deviation, b - (w / deviation) @ mean
    ### END SOLUTION


# %%
check(fold_scaling)

# %% [markdown] tags=["hints"]
# - Multiply out the bracket. What multiplies $\phi_j$ is $w'_j$.
# - Everything that doesn't hold a $\phi_j$ belongs to $b'$.

# %% [markdown] tags=["slide"]
# ## Fine-tuning: let the vectors move
#
# Now let the class loss train the encoder too. The danger is that we destroy in a few steps what took billions of words to learn. That is called **catastrophic forgetting**. We take four precautions:
#
# 1. Train only the **top layers**, for **one epoch**.
# 2. Start from a **head that already works**: the logistic regression above.
# 3. Use a **small learning rate**.
# 4. **Warm up**: begin with an even smaller one.

# %% [markdown]
# **The top layers.** A frozen layer needs no gradient, so backpropagation can stop half-way down. Going back through a layer costs about twice as much as going forward. Counting a forward pass as 1, training all twelve layers costs 12 × 3 = 36, and training the top six costs 6 + 6 × 3 = 24. The lower layers, with their general skills such as finding the token before, stay as they are.
#
# **The head.** All that the encoder learns about our task comes back through the head. A random head would at first send it random gradients. So we solve for the head on the frozen vectors of a few hundred texts, and exercise 4 turns the result into an ordinary linear layer.
#
# ### Exercise 5 · Freeze the rest
#
# `module.requires_grad_(False)` freezes all the weights in a module, and `True` lets them train again. Change an `Encoder` so that only the last `top` of `encoder.blocks` can train. `top` may be 0. Return nothing.


# %%
def train_only_top(encoder, top):
    ### BEGIN SOLUTION
    encoder.requires_grad_(False)
    encoder.blocks[len(encoder.blocks) - top :].requires_grad_(True)
    ### END SOLUTION


# %%
check(train_only_top)

# %% [markdown] tags=["hints"]
# - Freeze everything first, embeddings included. Then free the blocks that you want.
# - A slice of `encoder.blocks` is a module too. Take care: `blocks[-0:]` is all of them.

# %% [markdown]
# **The small rate.** Adam, from lesson 06, divides each weight's gradient by its recent size. So a weight can move by about $\eta$ in every step, however faint its gradient is. A typical weight in E5's top layers is about 0.03. At $\eta = 0.003$, which suited our CNN, ten steps could wipe it out. We use 0.00005.
#
# **The warm-up.** In the first steps, Adam has seen too few gradients to know their usual size. In the very first it moves *every* weight by the full $\eta$, trusting just one batch. So we raise the rate gradually, over the first tenth of training. Over the second half we lower it again, so that the last few batches do not decide the result.

# %% tags=["slide"]
figures.plot_schedule(rate=0.00005, steps=200, warm_up=FineTunedNetwork.warm_up)

# %% [markdown]
# Here is the package's network. The training loop is still the one of lesson 07. **AdamW** is Adam with weight decay: each step also shrinks every weight a little, as an L2 penalty would.

# %% tags=["slide"]
show_source(FineTunedNetwork.__init__, FineTunedNetwork.optimiser)

# %% [markdown]
# One shortcut is out of sight. Some processors multiply 16-bit numbers, called **bfloat16**, several times as fast as the usual 32-bit ones. They keep only about three digits, which is enough for a gradient, so training uses them where it can. Your times may therefore differ a lot from those saved here, and your accuracies a little.

# %% tags=["slide"]
draw_pipeline(
    "The same picture as ever, with features that come ready-made",
    text='"not bad at all"\nas subwords',
    features="$\\phi(d)$: mean state\nof a pretrained\nencoder",
    score="$z_c = w_c \\cdot \\phi(d) + b_c$",
    loss="cross-entropy,\nwhich also trains\nthe top layers",
    new=["features", "loss"],
)

# %% [markdown] tags=["slide"]
# ### Run it
#
# `TransformerClassifier` is lesson 14's classifier. Given a checkpoint's name, it does all of the above. We train twice, since a seed changes the order of the batches, and the texts on which the head is first fitted. Batches of 16, half the usual size, save memory.

# %% tags=["same-slide"]
runs, probes = [], {}
for seed in range(2):
    start = time.process_time()
    model = TransformerClassifier(pretrained=E5, batch_size=16, random_state=seed)
    model.fit(labelled.texts, labelled.labels)
    seconds = time.process_time() - start
    runs.append(("fine-tuned E5", seconds, model.score(held_out.texts, held_out.labels)))
    probes[f"fine-tuned, seed {seed}"] = model.predict_proba(PROBES)[:, 1]
    print(f"seed {seed}: {model.steps_} steps in {seconds:.0f} s, test accuracy {runs[-1][2]:.1%}")

# %% [markdown]
# For comparison, here are the two models of the learning curve, and lesson 14's transformer from random weights, all on the same labels. The frozen model's time includes reading the training texts.

# %%
models["transformer from nothing"] = TransformerClassifier()
for name, rival in models.items():
    start = time.process_time()
    rival.fit(labelled.texts, labelled.labels)
    seconds = time.process_time() - start + (reading_seconds if name == "frozen E5" else 0)
    runs.append((name, seconds, rival.score(held_out.texts, held_out.labels)))

results = pd.DataFrame(runs, columns=["model", "seconds", "accuracy"])
results.groupby("model").mean().sort_values("accuracy").round(3)

# %% tags=["slide"]
figures.plot_costs(results)

# %% [markdown]
# The two transformers have the same design. The one that starts from random weights is no better than Naive Bayes, and the pretrained one is ahead of both by more than fifteen points. It is also larger, and we have not tested size alone. But size is unlikely to help when a thousand labels must set 33 million weights. Frozen E5 learns only its head from our labels, and brings nearly the whole gain: **pretraining has already done the work**. The chart shows only our own time, and not the far greater cost of that pretraining.
#
# And fine-tuning? With 1,000 labels it is about level with the frozen encoder: any gap is within the margin of error. Millions of free weights need more labels than that. With all 5,972, the gap opens. In the record that [lesson 16](16_prompting.ipynb) ends with, frozen E5 gets 84% on the whole test set, and fine-tuned E5 gets 87%, as the mean of three seeds. That is about ten points above any model of lessons 02–11. So start frozen, and try fine-tuning when you have thousands of labels.

# %% [markdown] tags=["slide"]
# ### Try to break it
#
# **Predict first.** What will a learning rate of 0.005 do? Is training all twelve layers worth its time? Is it worth training any, with 300 labels?

# %% tags=["same-slide"]
explorers.explore_fine_tuning(model, train, dev.sample(200))

# %% [markdown]
# The grey line is our last run above, and it is healthy. Its loss stays about level, because the head works from the first step and every batch is new to the model.
#
# <details><summary>What happened</summary>
#
# At a rate of 0.005 the loss climbs to the level of guessing or beyond, and accuracy falls to about 50%. The pretrained weights have been overwritten, and a few hundred labels cannot replace them. That is catastrophic forgetting. A rate that is too small does no harm: you keep about what the frozen encoder gave you.
#
# With a few hundred labels, training twelve layers, six or none gives much the same accuracy, and only the time differs. On 200 dev sentences, a gap of under five points may be luck.
#
# </details>

# %% [markdown] tags=["slide"]
# ## The probes, at last
#
# These six sentences have followed us since lesson 00. No model has trained on them, and no hyperparameter was chosen by them. The table gives P(positive).

# %% tags=["same-slide"]
vectors.update(zip(PROBES, features.transform(PROBES), strict=True))
others = {name: models[name].predict_proba(PROBES)[:, 1] for name in ["Naive Bayes", "frozen E5"]}
table = pd.DataFrame(others | probes, index=PROBES)

is_positive = np.array([True, False, False, True, True, False])
right = (table > 0.5).T.eq(is_positive).sum(axis=1)
table.map("{:.2f}".format).T.assign(right=right.map("{} of 6".format))

# %% [markdown]
# Naive Bayes counts two negative words in "not bad at all", and must give the last two probes the same score. E5 tells those two apart even when frozen. But "not bad at all" is still the hard one: compare its column with that of "not good at all". Frozen E5 is undecided about it, and fine-tuning moves it towards praise. In the saved run, both seeds get all six probes right. The thousand labels showed the encoder which part of its knowledge we wanted.
#
# Look at how much the seeds differ before you celebrate. Six sentences can show what a model is able to represent, but only a test set can say how often it is right.

# %% [markdown] tags=["slide"]
# ### Put it to the test
#
# **Predict first.** Can you write a review that fools the fine-tuned model? Try rare words, an idiom and sarcasm.

# %% tags=["same-slide"]
explorers.explore_verdicts({"Naive Bayes": models["Naive Bayes"], "fine-tuned E5": model})

# %% [markdown]
# <details><summary>What happened</summary>
#
# E5 can judge words that our labelled reviews never used, such as *spellbinding*, where Naive Bayes has to skip them. But it can be fooled. Sarcasm, and a change of mind such as "I expected to hate it, but I was wrong", often defeat it, and it may be very sure of its wrong answer. It is a small model, and it is still wrong on about one real review in seven.
#
# </details>

# %% [markdown] tags=["slide"]
# ## What it costs, and what to watch for
#
# **Every prediction is expensive.** Each token goes through twelve layers, where Naive Bayes looks up one number.

# %% tags=["same-slide"]
for name, fitted, texts in [
    ("Naive Bayes", models["Naive Bayes"], train.texts),
    ("E5", model, dev.texts[:100]),
]:
    start = time.process_time()
    fitted.predict(texts)
    each = (time.process_time() - start) / len(texts)
    print(f"{name:12} {1000 * each:6.3f} ms a sentence, or {1e6 * each:6,.0f} seconds for a million")

# %% [markdown]
# Such a short timing changes with the computer and with what else it is doing, so it will not match the record in lesson 16 exactly. Trust the ratio: E5 is over a thousand times as slow.
#
# Long texts cost more still, so `TransformerClassifier` reads only their first 256 subwords unless you raise `max_length`. E5 has position vectors for 512, and can never read more. On long texts a bag of words, which reads everything, is hard to beat.
#
# **It may have read your test set.** Our reviews were published as a corpus in 2005, and E5 was trained on text from the web. If test texts were among the pretraining data, the test score may be too high. This is called **contamination**, and without the pretraining data we cannot rule it out. The safe test set is one that is private, or newer than the checkpoint. The model has also read the web's prejudices, so the biases that lesson 13 measured are a concern here too.

# %% [markdown] tags=["slide"]
# **It knows only the languages that it has read.** Here is one opinion in five languages.

# %% tags=["same-slide"]
opinions = {
    "English": "The film was not bad at all",
    "German": "Der Film war überhaupt nicht schlecht",
    "Russian": "Фильм был совсем не плохой",
    "Chinese": "这部电影一点也不差",
    "Thai": "หนังเรื่องนี้ไม่แย่เลย",
}
for language, numbers in zip(opinions, subwords.encode(opinions.values()), strict=True):
    print(f"{language:8}", *subwords.decode(numbers[1:-1]))

# %% [markdown]
# German is cut into fragments, Russian into letters, and the Chinese and Thai are mostly lost before the encoder sees them. For such texts, choose a checkpoint that was pretrained on them. `"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"` has the same layout, with 250,000 subwords from many languages, and is a download of 471 MB. Compare it with a bag of character n-grams before you trust it.
#
# On a file of your own, `textclf train FILE --out MODEL --pretrained` makes that kind of comparison for you.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Subwords let a fixed vocabulary spell almost any word. A checkpoint needs its own tokenizer.
# - Plain text supplies its own targets: a hidden token, or the other half of a pair.
# - A checkpoint is a dictionary of tensors, and lesson 14's encoder runs it.
# - With few labels, freeze it and standardise. With thousands, fine-tune the top, at a small rate.
# - You pay at every prediction, and you don't know all that it has read.
#
# We still needed labels. [Lesson 16](16_prompting.ipynb) tries with none at all.

# %% [markdown]
# ## Questions
#
# **1.** Masking 15% of the tokens leaves 85% of the positions with no loss. Why not mask them all, or just one?
#
# <details><summary>Answer</summary>
#
# With all of them masked there is no context left, and the best guess is just how common each token is. With one, the context is perfect, but a whole pass through the network buys a single prediction. The share trades the quality of each example against their number.
#
# </details>
#
# **2.** A friend loads E5's weights, but numbers the tokens with a vocabulary learned from their own corpus. No error appears. What will they see?
#
# <details><summary>Answer</summary>
#
# Much of the gain from pretraining will be gone. Each word picks up the vector of some unrelated subword, so the encoder reads nonsense. No error appears because every number is still a valid row of the embeddings.
#
# </details>
#
# **3.** You have 200 labelled support tickets, and expect to add a new class every month. Frozen or fine-tuned?
#
# <details><summary>Answer</summary>
#
# Frozen. With so few labels fine-tuning gains little or nothing. And frozen vectors can be stored, so that a new class needs only a new logistic regression. After fine-tuning, every stored vector is out of date.
#
# </details>
#
# **4.** In contrastive training, why does a larger batch teach more for each pair?
#
# <details><summary>Answer</summary>
#
# The other texts of the batch are the wrong answers. Among three wrong answers, the rough topic is enough to find the partner. Among thousands, some are on the same topic, and the vectors must keep finer details.
#
# </details>
#
# **5. On paper.** Prove that no encoder can bring $J_{\text{pair}}$ below $\log\big(1 + (N - 1)\,e^{-2/\tau}\big)$. What is that for $N = 1{,}000$, with $\tau = 1$ and with $\tau = 0.01$?
#
# <details><summary>Answer</summary>
#
# Divide the top and the bottom of row $i$'s fraction by its top. The partner's own term becomes 1, so the row's loss is
#
# $$\log\Big(1 + \sum_{j \ne i} \exp \frac{\cos(u_i, v_j) - \cos(u_i, v_i)}{\tau}\Big)$$
#
# Two cosines differ by at most 2, so each of the $N - 1$ terms is at least $e^{-2/\tau}$. That holds in every row, and so for their mean. With $\tau = 1$ the loss can never fall below 4.9, where guessing gives $\log 1000 = 6.9$. With $\tau = 0.01$ the bound is almost 0. This is why we need a temperature.
#
# </details>
#
# ## Further reading
#
# - Sennrich, Haddow and Birch, "Neural Machine Translation of Rare Words with Subword Units" (2016), brought byte-pair encoding to language processing.
# - Devlin, Chang, Lee and Toutanova, "BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding" (2019). Of its chosen tokens, a tenth are replaced by a random one and a tenth are left alone, since `[MASK]` never occurs in fine-tuning.
# - Wang and others, "Text Embeddings by Weakly-Supervised Contrastive Pre-training" (2022), describes the first version of E5.
# - Clark, Khandelwal, Levy and Manning, "What Does BERT Look At? An Analysis of BERT's Attention" (2019), finds heads like those that you saw.
# - Kumar, Raghunathan, Jones, Ma and Liang, "Fine-Tuning can Distort Pretrained Features and Underperform Out-of-Distribution" (2022), explains why to solve for the head first.

# %% [markdown] tags=["slide"]
# **Next:** [16 · Prompting](16_prompting.ipynb)
