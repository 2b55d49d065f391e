# %% [markdown] tags=["slide"]
# # 02 · Naive Bayes
#
# **Can you tell a positive review from a negative one just by counting words?**
#
# By the end of this lesson you will be able to
#
# - derive Naive Bayes from Bayes' rule and two assumptions, and run it by hand;
# - repair the two ways in which the plain version breaks: underflow and zeros;
# - explain any of its decisions word by word, and say when not to trust it.

# %% [markdown]
# You need conditional probability, logarithms, and the training, dev and test sets of lesson 00. In lesson 01 Naive Bayes was a black box. Inside it is only a table of counts.

# %%
import time
from collections import Counter

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from textclf_core import BagOfWords, NaiveBayes, load_corpus, tokenize
from textclf_core.explore import naive_bayes as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models.naive_bayes import count_by_class, smoothed_log_likelihood
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.naive_bayes import check
from textclf_core.teaching.source import show_source

# %% [markdown] tags=["slide"]
# ## Five reviews and a question
#
# Here is a tiny corpus. Is the new review "funny film" positive, and how sure should we be?

# %% tags=["same-slide"]
tiny_texts = ["funny superb film", "funny never dull", "dull slow film", "dull slow dull", "never funny"]
tiny_labels = ["positive", "positive", "negative", "negative", "negative"]

pd.DataFrame({"review": tiny_texts, "class": tiny_labels})

# %% [markdown]
# The new review is our document $d$, and we want $P(c \mid d)$ for each class $c$. We could look for earlier reviews that say exactly "funny film", and see what share were positive. But there are none, since nearly every sentence that anyone writes is new.
#
# Its *words* are not new. So we turn the question round: if someone liked a film, how likely are they to write these words? And if they didn't?

# %% [markdown] tags=["slide"]
# ## Bayes' rule turns the question round
#
# The probability of seeing a class and a document together can be split in either order:
#
# $$P(d)\,P(c \mid d) = P(c)\,P(d \mid c)$$
#
# Divide by $P(d)$:
#
# $$\underbrace{P(c \mid d)}_{\text{posterior}} = \frac{\overbrace{P(c)}^{\text{prior}}\;\overbrace{P(d \mid c)}^{\text{likelihood}}}{P(d)} \;\propto\; P(c)\,P(d \mid c)$$
#
# The sign $\propto$ means *proportional to*. The two sides are not equal: they differ by the factor $P(d)$, which is the same for every class.

# %% [markdown]
# The **prior** says how common the class is before we read anything. The **likelihood** says how probable this very text is among the texts of that class. The **posterior** is what we believe after reading. We never have to model $P(d)$ separately, because the posteriors must sum to 1: $P(d) = \sum_{c'} P(c')\,P(d \mid c')$, where $c'$ runs over all the classes.
#
# So far we have gained nothing, since "funny film" is just as absent from each class as from the whole corpus. Write the document as a sequence of $n$ **tokens**, $t_1, \dots, t_n$. A token is a word or a punctuation mark. We have just used $P(a, b) = P(a)\,P(b \mid a)$. Using it again and again, to split off one token at a time, is called the **chain rule of probability**. It gives the likelihood one factor for each token:
#
# $$P(d \mid c) = P(t_1 \mid c)\; P(t_2 \mid t_1, c)\; P(t_3 \mid t_1, t_2, c) \cdots P(t_n \mid t_1, \dots, t_{n-1}, c)$$
#
# That assumes nothing about the words, and it is useless: the last factor asks what follows a string of words that we have never seen. We must simplify.

# %% [markdown] tags=["slide"]
# ## Two assumptions
#
# 1. **Tokens are independent, given the class.** This is **conditional independence**, the *naive* assumption.
# 2. **Position doesn't matter.** A word is as likely in first place as in tenth.

# %% tags=["same-slide"]
figures.draw_assumptions()

# %% [markdown]
# The first assumption says that once you know a review is positive, reading one word tells you nothing about the next. It cuts the arrows between tokens, so each factor shrinks to $P(t_i \mid c)$. It would still allow one table of probabilities for first words, another for second words, and so on. The second assumption makes all those tables the same. You could make either without the other.
#
# Both are false. After "special" comes "effects" far more often than by chance, and a critic's verdict tends to come last. We make them because what remains can be learned from very little text.

# %% [markdown] tags=["slide"]
# ## The model, and how to train it
#
# $$P(c \mid d) \;\propto\; P(c) \prod_{i=1}^{n} P(t_i \mid c)$$
#
# Estimate each probability by its share of the training data:
#
# $$P(c) = \frac{N_c}{N} \qquad\qquad P(t \mid c) = \frac{T_{ct}}{\sum_{t' \in V} T_{ct'}}$$
#
# $N_c$ of the $N$ documents have class $c$, and token $t$ occurs $T_{ct}$ times in them. The **vocabulary** $V$ is the set of all tokens seen in training, so the sum is the total length of the class's documents.

# %% [markdown]
# The sign $\prod$ multiplies its terms, as $\sum$ adds them. The shares are the **maximum-likelihood** estimates: no other values make the training data more probable.
#
# <details><summary>Why shares maximise the likelihood</summary>
#
# Take the prior with two classes. Let $\theta$ ("theta") be the probability of class $c$. Seeing it $N_c$ times and the other class $N - N_c$ times has probability $\theta^{N_c}(1-\theta)^{N-N_c}$. Its logarithm, $N_c \log \theta + (N - N_c)\log(1-\theta)$, peaks at the same $\theta$. Set the derivative to zero:
#
# $$\frac{N_c}{\theta} - \frac{N - N_c}{1-\theta} = 0 \quad\Rightarrow\quad N_c(1-\theta) = (N - N_c)\,\theta \quad\Rightarrow\quad \theta = \frac{N_c}{N}$$
#
# For a token, make the same argument with the two outcomes "this token" and "any other".
#
# </details>
#
# ### Exercise 1 · The prior
#
# `documents` is an array with the number of training documents in each class. Return the array of priors $P(c)$. One line is enough.


# %%
def prior(documents):
    ### BEGIN SOLUTION
    return documents / documents.sum()
    ### END SOLUTION


# %%
check(prior)

# %% [markdown] tags=["hints"]
# - $N$ is the sum of the array.
# - Dividing a NumPy array by a number divides each of its entries.

# %% [markdown] tags=["slide"]
# ### Counting by hand
#
# All that the model will ever know about words is this table of counts $T_{ct}$.

# %% tags=["same-slide"]
tallies = {"negative": Counter(), "positive": Counter()}
for text, label in zip(tiny_texts, tiny_labels, strict=True):
    tallies[label].update(tokenize(text))

T = pd.DataFrame(tallies).fillna(0).astype(int).sort_index().T  # (classes, vocabulary)
T

# %% [markdown] tags=["slide"]
# The negative reviews hold 8 tokens and the positive ones 6. Three of the five reviews are negative. So for "funny film":
#
# $$\text{negative: } \frac{3}{5} \cdot \frac{1}{8} \cdot \frac{1}{8} = 0.0094 \qquad\qquad \text{positive: } \frac{2}{5} \cdot \frac{2}{6} \cdot \frac{1}{6} = 0.0222$$

# %% tags=["same-slide"]
priors = pd.Series({"negative": 3 / 5, "positive": 2 / 5})
likelihoods = T.div(T.sum(axis=1), axis=0)  # P(t|c): each row divided by its total


def classify(text, likelihoods):
    joint = priors * likelihoods[tokenize(text)].prod(axis=1)
    return pd.DataFrame({"P(c) P(d|c)": joint, "P(c|d)": joint / joint.sum()})


classify("funny film", likelihoods)

# %% [markdown]
# The first column holds the products that we just worked out. They are far from summing to 1, which is why the formula says $\propto$. Dividing by their sum gives the posterior, about 0.70 for positive. To give one answer we take the class with the largest posterior, called the **maximum a posteriori** or **MAP** class:
#
# $$\hat{c} = \operatorname*{argmax}_c \; P(c) \prod_{i=1}^{n} P(t_i \mid c)$$
#
# That is the generative rule of lesson 01, and it is the whole classifier. On real text it breaks in two ways.

# %% [markdown] tags=["slide"]
# ## A long review has probability zero
#
# Let's multiply the token probabilities of one real review, under the counts of its own class.

# %% tags=["same-slide"]
imdb_train, imdb_dev, _ = load_corpus("imdb").split(seed=0)
positives = imdb_train[imdb_train.labels == "positive"].texts[:1000]
tally = Counter(token for text in positives for token in tokenize(text))
total = tally.total()

review = next(tokens for tokens in map(tokenize, positives) if len(tokens) > 250)
factors = [tally[token] / total for token in review]
print(f"{len(factors)} factors, the smallest {min(factors):.1e}. Their product: {np.prod(factors)}")

# %% [markdown]
# No factor is zero, and yet the product is. The smallest positive number that a Python float can hold is about $5 \times 10^{-324}$, and anything far below it is rounded to 0. This is **underflow**, and it raises no error. It happens to the other class too, so the two tie at zero and `argmax` quietly returns the first.

# %% tags=["slide"]
figures.plot_underflow(factors)

# %% [markdown] tags=["same-slide"]
# The cure is to add logarithms. The **score** of class $c$ is
#
# $$z_c = \log P(c) + \sum_{i=1}^{n} \log P(t_i \mid c)$$

# %% [markdown]
# This works because $\log(ab) = \log a + \log b$, and because the logarithm only ever rises, so the class with the largest product also has the largest score.
#
# ### Exercise 2 · Back from log space
#
# Given an array of scores $z$, return the posteriors $P(c \mid d) = e^{z_c} / \sum_{c'} e^{z_{c'}}$. It must work for scores like $-2000$, where $e^z$ underflows. What can you do to all the scores without changing the answer?


# %%
def posterior(scores):
    ### BEGIN SOLUTION
    shifted = np.exp(scores - scores.max())
    return shifted / shifted.sum()
    ### END SOLUTION


# %%
check(posterior)

# %% [markdown] tags=["hints"]
# - Subtracting a number $m$ from every score multiplies the top and the bottom of the fraction by $e^{-m}$.
# - Choose $m$ so that the largest exponential is $e^0 = 1$. Then nothing overflows, and the sum is never 0.

# %% [markdown] tags=["slide"]
# ## One unseen word can veto a whole review
#
# Nobody would call this review positive. What does our tiny model say?

# %% tags=["same-slide"]
classify("dull dull dull film never superb", likelihoods)

# %% [markdown]
# It is *certain* that the review is positive. None of our three negative reviews happens to say *superb*, so $P(\textit{superb} \mid \text{negative}) = 0$, and one zero wipes out any amount of other evidence. Logarithms don't help this time, since $\log 0 = -\infty$. The fault is in the estimate: it takes "I haven't seen it" for "it cannot happen".
#
# Does a real corpus have such gaps? Let's count them in `rotten`. `BagOfWords` turns texts into a matrix `X`, with a row for each document and a column of counts for each token of $V$. Lesson 03 opens it up.

# %%
train, dev, test = load_corpus("rotten").split(seed=0)
bag = BagOfWords()
X = bag.fit_transform(train.texts)  # (documents, vocabulary)
classes, y = np.unique(train.labels, return_inverse=True)  # y numbers each document's class
counts = count_by_class(X, y)  # (classes, vocabulary)

one_sided = (counts == 0).any(axis=0)
vetoed = bag.transform(dev.texts) @ one_sided > 0
print(f"{one_sided.mean():.0%} of the {X.shape[1]:,} tokens in V have a count of zero in some class.")
print(f"{vetoed.mean():.0%} of the dev sentences hold at least one of them.")

# %% [markdown] tags=["slide"]
# ### Smoothing
#
# Most words are rare, so zeros are the usual case. Pretend that we saw every token $\alpha$ more times in every class. A class's total then grows by $\alpha$ once for each of the $|V|$ tokens in the vocabulary:
#
# $$P(t \mid c) = \frac{T_{ct} + \alpha}{\sum_{t'} T_{ct'} + \alpha\,|V|}$$
#
# This is **additive smoothing**. With $\alpha = 1$ it is called add-one or Laplace smoothing.

# %% [markdown]
# ### Exercise 3 · Smooth one class
#
# `counts` holds one class's $T_{ct}$ for every token in the vocabulary. Return the array of smoothed probabilities.


# %%
def smooth(counts, alpha):
    ### BEGIN SOLUTION
    return (counts + alpha) / (counts.sum() + alpha * len(counts))
    ### END SOLUTION


# %%
check(smooth)

# %% [markdown] tags=["hints"]
# - $|V|$ is `len(counts)`.
# - Test yourself: the result must sum to 1 for every `alpha`.

# %% [markdown]
# In the tiny corpus $|V| = 6$, so with $\alpha = 1$ the probability of *superb* in a negative review rises from $0/8$ to $1/14$. It still speaks for the positive class, but three *dull*s can now outvote it.

# %%
smoothed = (T + 1).div((T + 1).sum(axis=1), axis=0)
classify("dull dull dull film never superb", smoothed)

# %% [markdown]
# What about a word that *no* class has seen? It isn't in $V$ and is no evidence either way, so we skip it. A text made only of unknown words gets the prior.

# %% [markdown] tags=["slide"]
# ### How much smoothing?
#
# **Predict first.** Which α is best on the training set? And what happens to *riveting*, which no negative review uses, as α grows huge? Now drag the slider.

# %% tags=["same-slide"]
figures.explore_smoothing(train, dev)

# %% [markdown]
# <details><summary>What happened</summary>
#
# With a tiny α, the gap between the two bars of *riveting* is enormous, and every word seen only once gets a near veto. That is perfect for recognising the training sentences, so training accuracy is highest there. It is poor for new sentences. This is **overfitting**, and it is why we choose α on the dev set. A setting like α, which we choose and training does not, is a **hyperparameter**.
#
# With a huge α the imaginary counts drown the real ones. Every bar moves to $1/|V|$, the rare words first, and the last differences left belong to common words like *the* that say little. Both accuracies fall. This is **underfitting**. Dev accuracy is best for α between about 1 and 3, so we keep the default of 1.
#
# </details>

# %% [markdown] tags=["slide"]
# ## The same thing, in the package
#
# These two functions are the heart of `NaiveBayes`. They treat all classes at once.

# %% tags=["same-slide"]
show_source(count_by_class, smoothed_log_likelihood)

# %% [markdown]
# In `count_by_class`, `y` holds each document's class as a number. Between two tables, `@` is the **matrix product**: entry $(i, j)$ of `A @ B` is the dot product of row $i$ of `A` with column $j$ of `B`. Row $c$ of `is_in_class` has a 1 for each document of class $c$ and a 0 for the rest, so the product adds up just those rows of `X`.
#
# Scoring is a matrix product too. Let $\phi_t(d)$ be the number of times that token $t$ occurs in $d$. The vector $\phi(d)$ of all these counts is the document's row of `X`, its **features**. Collect the repeats in the score's sum:
#
# $$z_c = \log P(c) + \sum_{t \in V} \phi_t(d) \log P(t \mid c) = w_c \cdot \phi(d) + b_c$$
#
# Here the **weights** $w_c$ are the numbers $\log P(t \mid c)$, and the **bias** $b_c$ is $\log P(c)$. A model whose scores are weighted sums of its features is a **linear classifier**. Naive Bayes' loss is the negative logarithm of the training data's probability, and counting minimises it in one step, once we include the imaginary counts.

# %% tags=["slide"]
draw_pipeline(
    "Naive Bayes is a linear score whose weights come from counting",
    text='"funny film"',
    features="token counts\n$\\phi(d)$",
    score="$z_c = w_c \\cdot \\phi(d) + b_c$\n$w_{ct} = \\log P(t \\mid c)$",
    loss="$-\\log P(c, d)$\nsolved by counting",
    new=["score", "loss"],
)

# %% [markdown]
# Let's check the package against our hand calculation for the very dull review, and then train on the real corpus. We have chosen α, so we may look at the test set, once.

# %%
tiny_model = make_pipeline(BagOfWords(), NaiveBayes(alpha=1)).fit(tiny_texts, tiny_labels)
print(tiny_model.classes_, tiny_model.predict_proba(["dull dull dull film never superb"]))

model = NaiveBayes(alpha=1).fit(X, train.labels)
print(f"Test accuracy on {test.name}: {model.score(bag.transform(test.texts), test.labels):.1%}")

# %% [markdown] tags=["slide"]
# ## Every word casts a vote
#
# About three sentences in four are right, where guessing gets half. To see why, subtract one class's score from the other's. $P(d)$ cancels, and what is left is the **log-odds**:
#
# $$\log \frac{P(\text{pos} \mid d)}{P(\text{neg} \mid d)} = \log \frac{P(\text{pos})}{P(\text{neg})} + \sum_{i=1}^{n} \underbrace{\log \frac{P(t_i \mid \text{pos})}{P(t_i \mid \text{neg})}}_{\text{the evidence of } t_i}$$
#
# This evidence is a **log-likelihood ratio**: $+2$ means $e^2 \approx 7$ times as common in positive reviews. If the total is above 0, the answer is positive.

# %% tags=["slide"]
figures.plot_strongest_words(bag.get_feature_names_out(), model.evidence(), label=classes[-1])

# %% [markdown]
# **Odds** are one probability divided by the other. A posterior of 0.9 has odds of 9 and log-odds of 2.2, and an even chance has odds of 1 and log-odds of 0.
#
# You would have chosen most of the chart's words yourself, but not all. *Flaws* counts as positive, because critics write "despite its flaws" of films that they like. *Pokemon* and *martha* come from the titles of films that these critics happened to dislike and like. The model cannot tell an opinion from a coincidence, but you can see where it has confused them.

# %% [markdown] tags=["slide"]
# ### Put it to the test
#
# **Predict first.** Which word will decide "a dull plot , but a moving and riveting cast"? Then try to write a clearly positive review that the model calls negative.

# %% tags=["same-slide"]
figures.explore_evidence(train)

# %% [markdown]
# <details><summary>What happened</summary>
#
# *Dull* is the strongest single vote, but *moving* and *riveting* together outvote it, while *a* and the comma hardly count. To fool the model, negate something: "never dull" or "not a bad film". A word casts the same vote wherever it stands. Try a misspelt word too, and see it skipped.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Another story: a coin for every word
#
# | | Multinomial | Bernoulli |
# |---|---|---|
# | A document is | a token drawn for each position | a yes or no for each word of $V$ |
# | It estimates | the share of a class's *tokens* that are $t$ | the share $\theta_{ct}$ of its *documents* that hold $t$ |
# | Repeats | count each time | count once |
# | Absent words | are ignored | are evidence |
#
# $$P(d \mid c) = \prod_{t \text{ in } d} \theta_{ct} \prod_{t \text{ not in } d} (1 - \theta_{ct}) \qquad\qquad \theta_{ct} = \frac{N_{ct} + \alpha}{N_c + 2\alpha}$$

# %% [markdown]
# What we have built so far is **multinomial** Naive Bayes. The **Bernoulli** model tells a different story: go through the vocabulary, and toss a weighted coin for each word to decide whether it appears. $N_{ct}$ is the number of documents of class $c$ that hold $t$. The denominator gains $2\alpha$ because a coin has two outcomes, and each gets its $\alpha$.
#
# ### Exercise 4 · The Bernoulli likelihood
#
# `counts` is one document's count of each word in $V$, and `theta` holds one class's $\theta_{ct}$. Return $\log P(d \mid c)$ under the Bernoulli model.


# %%
def bernoulli_log_likelihood(counts, theta):
    ### BEGIN SOLUTION
    return np.log(np.where(counts > 0, theta, 1 - theta)).sum()
    ### END SOLUTION


# %%
check(bernoulli_log_likelihood)

# %% [markdown] tags=["hints"]
# - Every word of the vocabulary gives one factor, whether it is in the document or not.
# - `np.where(condition, a, b)` takes from `a` where the condition holds, and from `b` elsewhere.

# %% [markdown]
# The two models can disagree.

# %%
for event_model in ["multinomial", "bernoulli"]:
    tiny_model = make_pipeline(BagOfWords(), NaiveBayes(event_model=event_model)).fit(tiny_texts, tiny_labels)
    [[_, p]] = tiny_model.predict_proba(["dull dull dull film never superb"])
    print(f"{event_model:12} P(positive) = {p:.2f}")

# %% [markdown]
# The Bernoulli model counts *dull* only once, and it also notices that *slow* is missing. Does that matter on real text? Here is the dev accuracy on three splits of short reviews and of long news articles.

# %%
accuracy = {}
for corpus in [load_corpus("rotten"), load_corpus("bbc")]:
    for seed in range(3):
        part, held_out, _ = corpus.split(seed)
        for event_model in ["multinomial", "bernoulli"]:
            pipeline = make_pipeline(BagOfWords(), NaiveBayes(event_model=event_model))
            pipeline.fit(part.texts, part.labels)
            accuracy[corpus.name, event_model, f"split {seed}"] = pipeline.score(
                held_out.texts, held_out.labels
            )

pd.Series(accuracy).unstack().round(3)

# %% [markdown]
# On single sentences, where few words repeat, they are nearly level. On news the multinomial model is ahead on every split: an article that says *election* eight times is more surely about politics than one that says it once.

# %% [markdown] tags=["slide"]
# ## Running the model backwards
#
# A generative model can write: choose a class, then draw tokens from $P(t \mid c)$.
#
# **Predict first.** Will you be able to tell the topic? Will it be English?

# %% tags=["same-slide"]
figures.explore_samples(load_corpus("bbc"))

# %% [markdown]
# <details><summary>What happened</summary>
#
# The topic usually shows within a few lines, and the grammar never does. Under the two assumptions these texts are as good as real news, and for choosing a topic that is enough.
#
# </details>
#
# Notice that *you* had to set the length. The products $\prod_i P(t_i \mid c)$ sum to 1 over all texts of one token, again over all texts of two, and so on, so over all texts they sum to far more than 1. To be a true distribution the model needs one more factor, a probability $P(n)$ for the length. If that is the same in every class it cancels from the posterior, which is why we could classify without it.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **It is simple, you can read it, and it is fast.** Training looks at each token once and then fills a table of classes × $|V|$, so its time is linear in the amount of text. Prediction is linear in the document's length.

# %%
words, seconds = [], []
for size in [1000, 2000, 4000, 8000]:
    part = imdb_train[:size]
    start = time.process_time()
    imdb_model = make_pipeline(BagOfWords(), NaiveBayes()).fit(part.texts, part.labels)
    seconds.append(time.process_time() - start)
    words.append(sum(len(text.split()) for text in part.texts))

# %% tags=["same-slide"]
figures.plot_training_time(words, seconds)

# %% [markdown] tags=["slide"]
# **It ignores structure.** Now we can see why it failed the probes of lesson 00.

# %% tags=["same-slide"]
pd.DataFrame(model.predict_proba(bag.transform(PROBES)), PROBES, model.classes_).round(2)

# %% [markdown]
# "Not bad at all" is positive, but the model finds it even worse than "bad", since *not* is just one more negative vote. The last two probes hold the same tokens, so they must get the same score. No amount of data can change that.

# %% [markdown] tags=["slide"]
# **Independence is too strong, so it is overconfident.** Related words are counted as separate evidence. Here are the long reviews on which the model claims at least 99.9%:

# %% tags=["same-slide"]
sure = imdb_model.predict_proba(imdb_dev.texts).max(axis=1) >= 0.999
right = imdb_model.predict(imdb_dev.texts) == imdb_dev.labels
print(
    f"It is that sure of {sure.mean():.0%} of the dev reviews, and wrong on {1 - right[sure].mean():.1%} of those."
)

# %% [markdown]
# If its probabilities were **calibrated**, or true to how often it is right, it would be wrong on at most 0.1% of them. Trust its answers more than its confidence.
#
# **Smoothing is awkward.** One α has to serve rare and common words alike, and its effect depends on the size of the vocabulary. On `rotten`, with α = 1, a good part of what the model "has seen" is made up:

# %%
imaginary, real = counts.size, counts.sum()
print(
    f"{imaginary:,} imaginary tokens beside {real:,.0f} real ones: {imaginary / (imaginary + real):.0%} of all."
)

# %% [markdown]
# ### Exercise 5 · A dev set for free (harder)
#
# Because training is only counting, a document can be *un*-learned by subtracting it. So we can score each training document with a model that has seen all the others, and never retrain. This is **leave-one-out** evaluation.
#
# `X` is a dense (documents, vocabulary) array of counts, and `y` holds each document's class as 0, 1, …. Return a (documents, classes) array. Row $j$ holds the multinomial scores $z_c$ of document $j$, with α = 1, under the model trained on every document but $j$. Keep the whole vocabulary. Every class has at least two documents.


# %%
def leave_one_out(X, y):
    ### BEGIN SOLUTION
    counts, documents = count_by_class(X, y), np.bincount(y)
    scores = []
    for x, c in zip(X, y, strict=True):
        other_counts, other_documents = counts.copy(), documents.copy()
        other_counts[c] -= x
        other_documents[c] -= 1
        log_prior = np.log(other_documents / other_documents.sum())
        scores.append(log_prior + smoothed_log_likelihood(other_counts, 1) @ x)
    return np.array(scores)
    ### END SOLUTION


# %%
check(leave_one_out)

# %% [markdown] tags=["hints"]
# - Count once, before the loop, with `count_by_class(X, y)` and `np.bincount(y)`.
# - For each document, copy both tallies and take the document out of its own class. The prior changes too.
# - `smoothed_log_likelihood(counts, 1) @ x` gives the sum of log-likelihoods for every class.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Bayes' rule, independence and ignoring position give $P(c \mid d) \propto P(c) \prod_i P(t_i \mid c)$.
# - Training is counting. Add logarithms to escape underflow, and add α to escape zeros.
# - The score is linear in the token counts, so each word casts a vote that you can read.
# - It is fast and needs little data, but it is blind to word order and too sure of itself.
#
# Next, [lesson 03](03_features.ipynb) keeps this model and gives it a little word order. Will that be enough?

# %% [markdown]
# ## Questions
#
# **1.** You paste a review after itself, so that every token occurs twice as often. The classes are the same size. What happens to the log-odds under each of the two models?
#
# <details><summary>Answer</summary>
#
# The multinomial log-odds double: a posterior of 0.9, or odds of 9, becomes odds of 81, or 0.988, with no new information. The Bernoulli log-odds don't move, since the same words are present.
#
# </details>
#
# **2.** Nine in ten of your training emails are not spam. What does multinomial Naive Bayes predict as α grows without limit?
#
# <details><summary>Answer</summary>
#
# Every $P(t \mid c)$ tends to $1/|V|$, so every word's evidence tends to 0 and only the prior is left. It calls every email not spam, with probability 0.9. In our explorer the priors were equal, so the last faint evidence still picked the answer.
#
# </details>
#
# **3.** The model's probabilities are badly wrong. How can its answers be so often right?
#
# <details><summary>Answer</summary>
#
# The answer depends only on the *sign* of the log-odds. Counting the same evidence several times mostly changes their size. It does harm when one side's evidence is repeated more than the other's.
#
# </details>
#
# **4.** *On paper.* Show that the smoothed $P(t \mid c)$ is a weighted mean of the unsmoothed share and of $1/|V|$. What decides the weights?
#
# <details><summary>Answer</summary>
#
# Write $T_c$ for the class's total, $\sum_{t'} T_{ct'}$. Split the fraction in two: $\frac{T_{ct} + \alpha}{T_c + \alpha |V|} = \frac{T_c}{T_c + \alpha |V|} \cdot \frac{T_{ct}}{T_c} + \frac{\alpha |V|}{T_c + \alpha |V|} \cdot \frac{1}{|V|}$. The two weights sum to 1. They are the shares of real and of imaginary tokens, so more data moves the estimate towards the real counts.
#
# </details>
#
# ## Further reading
#
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval* (2008), chapter 13, works through both models. Our $T_{ct}$ is their notation.
# - McCallum and Nigam, "A Comparison of Event Models for Naive Bayes Text Classification" (1998), sets multinomial against Bernoulli.
# - Domingos and Pazzani, "On the Optimality of the Simple Bayesian Classifier under Zero-One Loss" (1997), answers question 3 in full.

# %% [markdown] tags=["slide"]
# **Next:** [03 · Features](03_features.ipynb)
