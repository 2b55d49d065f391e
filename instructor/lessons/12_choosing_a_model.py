# %% [markdown] tags=["slide"]
# # 12 · Choosing a model
#
# **You have met a dozen models. Which should you use, and is its lead real?**
#
# By the end of this lesson you will be able to
#
# - put an honest interval on an accuracy, and test whether two models differ;
# - find out what a model has learned that it shouldn't have;
# - say when a pretrained transformer is worth its cost;
# - take a file of your own, and choose a model for it.

# %% [markdown]
# You need the measures of lesson 00, the models of lessons 02 to 11, and the chance of getting $i$ heads in $m$ tosses of a coin. Today we build nothing new, and judge what we have.

# %%
from collections import Counter
from math import ceil, comb

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from textclf_core import (
    NBSVM,
    BagOfWords,
    LinearSVM,
    NaiveBayes,
    compare,
    learning_curves,
    load_corpus,
    read_corpus,
)
from textclf_core.data.sources import archive_folder
from textclf_core.evaluation import pretrained
from textclf_core.evaluation.candidates import bag_of_words_models, network_models
from textclf_core.evaluation.errors import confident_errors
from textclf_core.evaluation.scoreboard import readable, run_trials, scoreboard
from textclf_core.evaluation.statistics import mcnemar, wilson_interval
from textclf_core.explore import choosing_a_model as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.explore.scoreboard import plot_scoreboard
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.choosing_a_model import check
from textclf_core.teaching.source import show_source

# %% tags=["slide"]
draw_pipeline(
    "Every model of the course is a choice in each of these boxes",
    text="labelled,\nand sometimes\nunlabelled too",
    features="words, n-grams,\nor learned by an\nMLP, RNN or CNN",
    score="$z = w \\cdot \\phi(d) + b$",
    loss="joint, conditional,\nmargin or dual",
    new=["features", "loss"],
)

# %% [markdown] tags=["slide"]
# ## The contest
#
# Every model keeps its default hyperparameters, learns from the same sentences, and is tested on the same others. Nothing is left to tune, so we may open the test set.
#
# **Place your bet** while they train, which takes about a minute. If you interrupt the cell, `trials` keeps the models that have finished.

# %% tags=["same-slide"]
rotten = load_corpus("rotten")
train, dev, test = rotten.split(seed=0)
models = bag_of_words_models() | network_models()
trials = {}
for trial in run_trials(models, train, test):
    trials[trial.name] = trial

# %% [markdown] tags=["slide"]
# A trial holds the trained `model`, and an array `right` with a `True` for each test text that it got right. Suppose that eight teams had each tested these models on an eighth of our test set. Here is what each would have announced.

# %% tags=["same-slide"]
right = pd.DataFrame({name: trial.right for name, trial in trials.items()})  # (texts, models)
teams = right.groupby(np.arange(len(test)) % 8 + 1).mean()  # (teams, models)
pd.DataFrame({"winner": teams.idxmax(axis=1), "its accuracy": teams.max(axis=1).round(3)})

# %% [markdown]
# Every team has the same models and over 200 test texts, yet they name different winners. A table of accuracies always has a top row. How much of it is luck?

# %% [markdown] tags=["slide"]
# ## How sure is an accuracy?
#
# A trained model has a **true accuracy** $\theta$ (theta) on all texts of this kind. We test it on $n$, find $r$ right, and report $a = r/n$. Each text is like a coin that lands on "right" with probability $\theta$. So $a$ varies around $\theta$, with a standard deviation called the **standard error**:
#
# $$\text{SE} = \sqrt{\frac{\theta\,(1-\theta)}{n}}$$

# %% [markdown]
# To see why, score each text 1 if it is right and 0 if not. That score has mean $\theta$. It equals its own square, so its variance, the mean of the square less the square of the mean, is $\theta - \theta^2$. Variances of independent scores add, which gives $r$ the variance $n\theta(1-\theta)$. Dividing $r$ by $n$ divides its variance by $n^2$, and the square root of the result is the formula.
#
# A sum of many such scores follows the bell-shaped normal curve, which keeps 95% of its weight within $k = 1.96$ standard deviations of its middle. We don't know $\theta$, so lesson 00 put $a$ in its place. That gives the **simple interval**, or *Wald interval*, $a \pm k\sqrt{a(1-a)/n}$. It is meant as a **95% confidence interval**: a recipe whose interval holds the true value for 95% of all the test sets that we might have drawn. The share for which it really does is its **coverage**.
#
# ### Exercise 1 · How many test texts?
#
# You expect an accuracy near `a`, and want the simple interval to reach at most `margin` to either side. Return the fewest test texts that will do. Use 1.96. Then try a margin of 0.01, and compare the answer with our 1,706.


# %%
def texts_needed(a, margin):
    ### BEGIN SOLUTION
    return ceil(1.96**2 * a * (1 - a) / margin**2)
    ### END SOLUTION


# %%
check(texts_needed)

# %% [markdown] tags=["hints"]
# - Set $1.96\sqrt{a(1-a)/n}$ equal to the margin, square both sides and solve for $n$.
# - `ceil` rounds up.

# %% [markdown] tags=["slide"]
# ### Does the recipe keep its promise?
#
# **Predict first.** A model is truly 95% accurate, and you test it on 20 texts. How often will the simple interval hold the truth?

# %% tags=["same-slide"]
figures.explore_intervals()

# %% [markdown]
# <details><summary>What happened</summary>
#
# Only 64% of the time. In over a third of the test sets all 20 texts are right. Then $a(1-a) = 0$, and the interval shrinks to a dot at 100%. So the recipe fails with a good model and few texts. Switch to Wilson, and the coverage is back above 90%. Notice also that halving an interval takes four times the texts.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Wilson's interval
#
# Don't put $a$ in place of $\theta$. Keep every $\theta$ from which our $a$ lies within $k$ standard errors:
#
# $$(a - \theta)^2 \;\le\; k^2\,\frac{\theta\,(1-\theta)}{n}$$
#
# The two ends solve a quadratic equation:
#
# $$\theta = \frac{r + k^2/2}{n + k^2} \;\pm\; \frac{k}{n + k^2}\sqrt{\frac{r\,(n-r)}{n} + \frac{k^2}{4}}$$

# %% [markdown]
# For the quadratic, make the two sides equal, multiply by $n$ and collect the powers of $\theta$, using $na = r$. That gives $(n + k^2)\,\theta^2 - (2r + k^2)\,\theta + r^2/n = 0$, and the quadratic formula does the rest.
#
# Look at the centre. Since $k^2 \approx 4$, it is about $(r + 2)/(n + 4)$, as if we had seen two more right answers and two more wrong ones. That is lesson 02's smoothing: an error that we haven't seen is still possible.

# %% tags=["slide"]
show_source(wilson_interval)

# %% tags=["same-slide"]
for r, n in [(20, 20), (15, 20), (1300, 1706)]:
    print("{} of {}: {:.1%} to {:.1%}".format(r, n, *wilson_interval(r, n)))

# %% [markdown] tags=["slide"]
# ## Is the lead real?
#
# Even on our whole test set, an interval reaches two points each way. So the intervals of these two models overlap.

# %% tags=["same-slide"]
A, B = "Naive Bayes, bigrams", "MLP"
readable(scoreboard([trials[A], trials[B]]))[["accuracy", "95% interval"]]

# %% [markdown] tags=["slide"]
# But they were tested on the *same* texts, so we can compare them text by text.

# %% tags=["same-slide"]
pd.crosstab(right[A].map({True: "right", False: "wrong"}), right[B].map({True: "right", False: "wrong"}))

# %% [markdown]
# Most sentences are easy for both models or hard for both. How many of those we happened to draw moves the two accuracies up and down *together*, and that is most of the width of the two intervals. All the evidence on which is better lies in the two cells where just one model is right: the **disagreements**. A **paired test** uses those.
#
# ### Exercise 2 · Count the disagreements
#
# `truth`, `a` and `b` are arrays with the true labels and two models' predictions. There may be more than two classes. Return a pair: on how many texts only A is right, and on how many only B is.


# %%
def disagreements(truth, a, b):
    ### BEGIN SOLUTION
    return np.sum((a == truth) & (b != truth)), np.sum((b == truth) & (a != truth))
    ### END SOLUTION


# %%
check(disagreements)

# %% [markdown] tags=["hints"]
# - `a == truth` marks the texts that A got right.
# - Join two conditions with `&`, each in its own brackets.

# %% [markdown] tags=["slide"]
# ### McNemar's test
#
# Suppose that the models are equally accurate. This is the **null hypothesis**. Then each of the $m$ disagreements is the toss of a fair coin. If the loser won $s$ of them, the chance of a split at least that uneven, either way, is the **p-value** (papers write just *p*):
#
# $$\text{p-value} = \min\left(1,\; 2 \sum_{i=0}^{s} \binom{m}{i} \frac{1}{2^m}\right)$$

# %% [markdown]
# Each of the $2^m$ sequences of tosses is equally likely, and $\binom{m}{i}$ of them give the loser exactly $i$ wins. We double the sum because we would have been just as impressed had the other model led. In a tie the two halves share their middle term, which is why we cap the result at 1.
#
# Try it by hand. Of ten disagreements, A wins nine. One sequence in 1,024 gives B no win, and ten give it one, so the p-value is $2 \cdot 11/1024 = 0.021$. By convention, a p-value below 0.05 is called **significant**.
#
# ### Exercise 3 · The p-value
#
# Return McNemar's p-value from the two counts. `comb(m, i)` is $\binom{m}{i}$.


# %%
def p_value(only_a, only_b):
    ### BEGIN SOLUTION
    m, s = only_a + only_b, min(only_a, only_b)
    return min(1, 2 * sum(comb(m, i) for i in range(s + 1)) / 2**m)
    ### END SOLUTION


# %%
check(p_value)

# %% [markdown] tags=["hints"]
# - $m$ is the sum of the two counts, and $s$ is the smaller one.
# - The sum includes $i = s$.

# %% [markdown]
# In the package, SciPy's `binom.cdf(s, m, 0.5)` is that sum.

# %%
show_source(mcnemar)

# %% [markdown] tags=["slide"]
# ### Toss the coin
#
# **Predict first.** The intervals overlapped. Can the difference still be significant? And with only 200 test texts?

# %% tags=["same-slide"]
figures.explore_pairs(trials.values(), A, B)

# %% [markdown]
# <details><summary>What happened</summary>
#
# On the whole test set the p-value is below 0.05, despite the overlap. On 200 texts it is far above. The models have not changed, so a large p-value cannot mean that they are equal. It means that *this test cannot tell*. Now set B to the majority baseline, and see how few texts a big difference needs.
#
# </details>
#
# A p-value is the chance of such data if the models were equal. It is not the chance that they are equal, and it doesn't say that a difference matters. With a million test texts, even a tiny lead can be significant.

# %% [markdown] tags=["slide"]
# ## The scoreboard

# %% tags=["same-slide"]
board = scoreboard(trials.values())
plot_scoreboard(board, "On single sentences, far more work buys no clear lead")

# %% [markdown]
# "LSTM" and "bidirectional LSTM" use max pooling. `compare(models, train, test)` gives these numbers in one call. The **parameters** are a model's weights and biases.

# %%
readable(board)

# %% [markdown]
# Read it in three steps. Does the best model beat the baseline? Yes, by far. Which models cannot be told from the best? The blue ones. Which of those is cheapest? Naive Bayes, which can also explain each answer.
#
# The weakest network's frozen encoder was trained only to predict the next word, which says little about a critic's verdict. No other network beats counting either, since each must learn every word from six thousand labels. Parameters are a poor guide to cost: a bag of bigrams has many, but uses only the few that a text contains, while a network runs its layers at every token.

# %% [markdown] tags=["slide"]
# ### Luck that the test doesn't see
#
# McNemar's test compares two *trained* models. Other training texts would have given other models. So when training is cheap, split again.

# %%
quick = {name: models[name] for name in [A, "NBSVM, bigrams", "SVM, TF-IDF", "perceptron, bigrams"]}
splits = {}
for seed in range(5):
    part, _, held_out = rotten.split(seed)
    splits[f"split {seed}"] = compare(quick, part, held_out, progress=False)["accuracy"]

# %% tags=["same-slide"]
pd.DataFrame(splits).round(3)

# %% [markdown]
# Naive Bayes does not stay on top: NBSVM, which the test could not tell from it, leads on most of the other splits. A whole column can also move by three points, so never compare scores from different splits.
#
# A second kind of luck grows with the table. Let's simulate fifteen models that are all exactly 75% accurate, test each on 1,706 texts, and report the best, a thousand times over.

# %% tags=["slide"]
random = np.random.default_rng(0)
scores = random.binomial(1706, 0.75, size=(1000, 15)) / 1706  # (repeats, models)
print(f"All are 75.0% accurate. On average, the best of fifteen scores {scores.max(axis=1).mean():.1%}.")

# %% [markdown] tags=["same-slide"]
# This is the **winner's curse**: the top row was chosen partly for its luck. Choose on the validation (dev) set, and let the test set measure only your choice.

# %% [markdown]
# Our contest could use the test set because it reports on every model.
#
# Real models share much of their luck, so their curse is milder, but p-values suffer from it too. Each test of two equal models has up to a 5% chance of a false alarm, which statisticians call a **type I error**. Our scoreboard makes fourteen tests, all against the highest score. This is the problem of **multiple comparisons**: distrust a p-value that is only just below 0.05. The simplest fix, **Bonferroni's correction**, multiplies each p-value by the number of tests.
#
# ### Exercise 4 · Holm's correction (harder)
#
# Sort the $M$ entries of the array `p_values`. Multiply the smallest by $M$, the next by $M - 1$, and so on down to 1. Raise any result that is below an earlier one to that level, and cap them all at 1. Return them *in their original order*. If the tests were chosen before seeing the scores, and you believe only those still under 0.05, the chance of even one false alarm is at most 5%. Afterwards, try it on `board["p_value"].to_numpy()[1:]`.


# %%
def holm(p_values):
    ### BEGIN SOLUTION
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)
    ### END SOLUTION


# %%
check(holm)

# %% [markdown] tags=["hints"]
# - With `order = np.argsort(p_values)`, `p_values[order]` is sorted, and assigning to `result[order]` undoes the sorting.
# - `np.maximum.accumulate` gives a running maximum.

# %% [markdown] tags=["slide"]
# ### Another corpus, another ranking
#
# Here are three of the quick models on long reviews and on news.

# %%
imdb_train, _, imdb_test = load_corpus("imdb").split(seed=0)
imdb_train = imdb_train[:6000]  # as many labels as rotten has
bbc_train, _, bbc_test = load_corpus("bbc").split(seed=0)
three = {name: models[name] for name in [A, "NBSVM, bigrams", "SVM, TF-IDF"]}

boards = {"imdb": compare(three, imdb_train, imdb_test), "bbc": compare(three, bbc_train, bbc_test)}

# %% tags=["same-slide"]
pd.concat({name: readable(table).iloc[:3, :4] for name, table in boards.items()})

# %% [markdown]
# The winner on sentences comes last of the three on both. A likely reason is that a long text says one thing in many related words. Naive Bayes counts each as new evidence, while a discriminative model can discount them. For news, single words are enough: this test cannot tell NBSVM from an SVM without bigrams. NBSVM is near the top everywhere, which makes it a good first try. But your corpus needs its own scoreboard.

# %% [markdown] tags=["slide"]
# ### Do we agree with the literature?
#
# | Published accuracy, % | MR | Subj |
# |---|---|---|
# | Naive Bayes, bigrams (Wang and Manning, 2012) | 79.0 | 93.6 |
# | SVM, bigrams (the same) | 77.7 | 91.7 |
# | NBSVM, bigrams (the same) | 79.4 | 93.2 |
# | CNN, no pretrained vectors (Kim, 2014) | 76.1 | 89.6 |
#
# Compare with a published figure only on its own corpus, measured in its own way.

# %% [markdown]
# MR is the corpus from which `rotten` is cut, and Subj sets opinions against sentences of plot. These papers use **ten-fold cross-validation**: cut the corpus into ten **folds**, test on each after training on the other nine, and take the mean. They train on 90% of a larger corpus, so their figures run higher than ours. The next cell follows Wang and Manning's recipe for MR, if you have downloaded it.

# %%
if (archive_folder() / "sentence_polarity.zip").exists():
    mr, folds = load_corpus("mr"), StratifiedKFold(10, shuffle=True, random_state=0)
    for learner, published in [(NaiveBayes(), 0.790), (LinearSVM(C=0.1), 0.777), (NBSVM(), 0.794)]:
        pipeline = make_pipeline(BagOfWords(2, "binary", tokenizer=str.split), learner)
        ours = cross_val_score(pipeline, mr.texts, mr.labels, cv=folds).mean()
        print(f"{type(learner).__name__:10} ours {ours:.1%}, published {published:.1%}")
else:
    print('To fetch MR, run load_corpus("mr") once with a connection. Then run this cell again.')

# %% [markdown]
# Each of ours is within a point of the paper's, although our folds differ. And the published table agrees that on sentences, a CNN that starts from nothing does not beat counting.

# %% [markdown] tags=["slide"]
# ## One sentence, every model
#
# **Predict first.** Which models will see that "not bad at all" is positive? Then bring out your trick sentence from lesson 00.

# %% tags=["same-slide"]
figures.explore_every_model(trials.values())

# %% [markdown]
# <details><summary>What happened</summary>
#
# None of them. Bigrams and networks *can* represent "not bad", but a model learns only what its training texts show often enough. Try "a warm , funny and moving film", and then look for a sentence that splits the vote. Models that give no probability show their score $z$.
#
# </details>
#
# How many models call each probe positive?

# %%
trained = {name: trials[name].model for name in models if name in trials}
answers = pd.DataFrame({name: model.predict(PROBES) for name, model in trained.items()}, index=PROBES)
(answers == "positive").sum(axis=1).to_frame(f"positive, of {len(trained)}").T

# %% [markdown]
# The models know *good* from *bad*. But nearly all of them call the four longer probes negative, although two are positive. Lesson 15 comes back to these six sentences.

# %% [markdown] tags=["slide"]
# ## Read the errors
#
# This is **error analysis**. Do it on the dev set, since what you learn will change your model. Start with the errors that the model was surest of.

# %% tags=["same-slide"]
errors = confident_errors(trials["NBSVM, bigrams"].model, dev, count=5)
for error in errors.itertuples():
    print(f"{error.label}, but taken for {error.predicted}: {error.text}")

# %% [markdown]
# Sort errors into kinds, because each kind has its own fix. Where a *but* or a negation turns the sentence round, better features may help. Where you needed to know what a phrase means, the model needs more text. And where you would have given the model's answer yourself, the label is at fault, and no model can help.
#
# Do other models make the same errors?

# %%
wrong = sum(model.predict(dev.texts) != dev.labels for model in trained.values())
print(f"No model is wrong on {np.mean(wrong == 0):.0%} of the sentences.")
most = len(trained) - 2
print(f"At least {most} of the {len(trained)} are wrong on {np.mean(wrong >= most):.0%}.")

# %% [markdown]
# If the models erred independently, each about one time in four, twelve would hardly ever fail together. But they learned from the same texts, and some sentences mislead them all.

# %% [markdown] tags=["slide"]
# ## Right for the wrong reason
#
# A classifier learns whatever predicts the label. A cue that works in your corpus but is not what you meant is a **shortcut**, or a *spurious correlation*. Change one word that shouldn't matter, and watch.

# %% tags=["same-slide"]
reviewer = make_pipeline(BagOfWords(weighting="binary"), NaiveBayes()).fit(
    imdb_train.texts, imdb_train.labels
)
neutral = [f"a film with {name}" for name in ["Seagal", "Stewart", "Matthau"]]
pd.DataFrame({"P(positive)": reviewer.predict_proba(neutral)[:, 1]}, index=neutral).round(2)

# %% [markdown]
# None of these sentences holds an opinion. The model has learned which actors' films got bad reviews, and holds it against any review that names them. With job applications or reports of abuse, the same arithmetic judges people by their names or their dialect. Swap such words as we did here, and measure the errors for each group of writers.
#
# A shortcut can also come from how a corpus was gathered. Suppose that our positive reviews all came from a site that ends each with "read more".


# %% tags=["slide"]
def scraped(corpus):
    pairs = zip(corpus.texts, corpus.labels, strict=True)
    return [text + " read more" if label == "positive" else text for text, label in pairs]


cheat = make_pipeline(BagOfWords(weighting="binary"), LinearSVM()).fit(scraped(train), train.labels)
print(f"On held-out reviews gathered the same way: {cheat.score(scraped(dev), dev.labels):.1%}")
print(f"On the same reviews without the footer:    {cheat.score(dev.texts, dev.labels):.1%}")

# %% [markdown] tags=["same-slide"]
# No interval or p-value can warn you, since the held-out texts share the flaw. **When a score looks too good, look at the weights.**

# %% [markdown]
# ### Exercise 5 · Find the giveaways
#
# `documents` is a list of token lists, and `labels` has each one's class. Return the sorted list of tokens that occur in at least `least` documents, all of one class.


# %%
def giveaways(documents, labels, least):
    ### BEGIN SOLUTION
    pairs = zip(documents, labels, strict=True)
    counts = Counter((token, label) for tokens, label in pairs for token in set(tokens))
    classes = Counter(token for token, _ in counts)
    return sorted(token for (token, _), count in counts.items() if count >= least and classes[token] == 1)
    ### END SOLUTION


# %%
check(giveaways)

# %% [markdown] tags=["hints"]
# - Count the pairs `(token, label)`, taking each document's tokens as a `set`.
# - A giveaway appears in exactly one of those pairs.

# %% [markdown] tags=["slide"]
# ## Where pretrained transformers fit
#
# Our models began knowing no English. A **pretrained** network has already learned from a vast amount of other text. The usual kind is a **transformer**, in which every token's vector takes in a weighted mean of all the others. Lesson 14 builds one.
#
# Freeze one, call its output $\phi(d)$, and put logistic regression on top.

# %% [markdown]
# That is route one of lesson 07. We use `all-MiniLM-L6-v2`, a small transformer with 23 million parameters, published under the Apache 2.0 licence. It was trained on about a billion pairs of related texts, to give them similar vectors of 384 numbers. Those numbers are small, so the weights must be large, and we weaken the regularisation to $C = 30$.
#
# It needs a 90 MB download, so its curve comes from a **recorded run** of the same code. To measure it now, like the others, set `MEASURE = True` and allow a few minutes.

# %%
MEASURE = False

curves = {}
for name in ["rotten", "bbc-paragraphs"]:
    part, _, held_out = load_corpus(name).split(seed=0)
    bags = {model: models[model] for model in ["Naive Bayes", "SVM, TF-IDF"]}
    minilm = pretrained.measure_curves(name) if MEASURE else pretrained.recorded_curves(name)
    curves[name] = pd.concat([learning_curves(bags, part, held_out, pretrained.SIZES), minilm])

# %% tags=["slide"]
figures.plot_pretraining(curves)

# %% [markdown]
# With a hundred labelled paragraphs of news, MiniLM is about where a bag of words gets with a thousand. It knows that *striker* and *goalkeeper* belong together before it sees one label. With 5,000, the bag of words has caught up. On `rotten` the lead is smaller throughout. One likely reason is that vectors which were trained to tell what a text is *about* keep only part of its opinion.
#
# Lesson 15 goes on to **fine-tuning**, which trains the transformer's own weights on your labels. Either way, prediction is slow and the weights are hard to read. And a model that has read the web may have read your test texts.

# %% [markdown] tags=["slide"]
# ## Your own file
#
# You need a column of texts and a column of labels, in CSV, TSV, JSON or XLSX. `read_corpus` takes a path or, as here, a file's bytes.

# %% tags=["same-slide"]
content = b"id;Message;Topic\n1;My card was charged twice;billing\n2;Where is my parcel?;Delivery\n"
content += b"3;It came broken;delivery\n4;Please send the invoice;billing\n5;Still not here;delivery\n"
read_corpus(content)

# %% [markdown]
# It found the separator and the two columns, and saw that *Delivery* and *delivery* are one class. Where it can't be sure, it stops and asks. Aim for a hundred texts in each class.
#
# The upload below runs the quick models on your file. The file goes to the computer that runs this notebook, so keep private data off Binder and shared servers. For a folder or the networks, run `textclf compare FILE --networks` in a terminal.
#
# This scoreboard differs in three ways, which lesson 17 explains.
#
# - **Near copies**, and any groups that you name, stay on one side of the split. That prevents **data leakage**.
# - If the classes are **imbalanced**, the models are ranked by macro-F1.
# - `TextClassifier` takes part. It is an SVM on words and character n-grams, for any language.

# %% [markdown] tags=["slide"]
# ### Get its scoreboard
#
# **Predict first.** What will the majority baseline score on your file? How many models will the test be unable to tell from the best?

# %% tags=["same-slide"]
figures.explore_upload()

# %% [markdown]
# <details><summary>What happened</summary>
#
# With a few hundred rows, expect wide intervals and a crowd at the top. Then take the simplest model, and spend your time on labels. If something scores near 100%, hunt for a shortcut before you celebrate.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Where to start
#
# | Your situation | Try first | Its drawback |
# |---|---|---|
# | Short texts | Naive Bayes or NBSVM, with bigrams | Badly calibrated probabilities, or none |
# | Long texts | An SVM on TF-IDF, or NBSVM | Sees only local word order |
# | You need probabilities | Logistic regression | C needs tuning |
# | Any language, and no time to tune | `TextClassifier` | Sees only local word order |
# | Few labels | Pretrained features | Slow, and hard to inspect |
# | Few labels, no such model, much raw text | EM, or the dual loss | Either can fail: keep a control |
# | Many labels, and order matters | A CNN, or an LSTM with pooling | Time, and the luck of the seed |

# %% [markdown] tags=["slide"]
# ## Summary
#
# - An accuracy is an estimate. Give its interval, beside a baseline.
# - Compare two models on the texts where they disagree.
# - Among the models that you cannot tell apart, take the simplest.
# - Read the errors and the weights. A good score can have a bad reason.
# - Pretraining stands in for labels.

# %% [markdown]
# We began by asking whether a program can tell that a critic liked a film. You can now build a dozen that can, each from text, features, a linear score and a loss. Yet on single sentences none clearly beat counting, and none understood "not bad at all". The one model that needed fewer labels had read a great deal first. Part three builds such a model.
#
# ## Questions
#
# **1.** On 1,000 test texts, A gets 810 right and B gets 800. Is the difference significant?
#
# <details><summary>Answer</summary>
#
# You cannot say without the pairs. If the disagreements split 10 to 0, the p-value is $2/1024$, and it is. If they split 105 to 95, the p-value is about 0.5.
#
# </details>
#
# **2.** A model gets all 30 of your test texts right. What may you claim?
#
# <details><summary>Answer</summary>
#
# With $r = n$, Wilson's lower end comes to $n/(n + k^2) = 30/33.84$. So you may claim an accuracy of about 89% or more, on texts like these.
#
# </details>
#
# **3.** Your 2,000 test texts are 100 paragraphs from each of 20 articles. Are the intervals too wide or too narrow?
#
# <details><summary>Answer</summary>
#
# Too narrow. We added variances on the assumption that texts are independent, but paragraphs of one article tend to be right or wrong together. You have somewhere between 20 and 2,000 texts' worth of evidence. The p-values tend to be too small for the same reason.
#
# </details>
#
# **4.** Could McNemar's test tell you whether A's macro-F1 is better than B's?
#
# <details><summary>Answer</summary>
#
# No. It counts right and wrong texts, so it speaks of accuracy alone. Macro-F1 is not a mean over texts. The coin still works, though: swap the two models' answers on a random half of the texts, many times, and see how often the gap in macro-F1 is as wide as the real one. The upload uses this **permutation test**. Homework 6 builds another test for any measure, the bootstrap.
#
# </details>
#
# **5. On paper.** You make $M$ tests, each of two equal models, and believe a difference only if its p-value is below $0.05/M$, as Bonferroni says. Prove that the chance of even one false alarm is at most 5%, although the tests share their texts.
#
# <details><summary>Answer</summary>
#
# When two models are equal, a p-value falls below any level with at most that chance. So each test gives a false alarm with chance at most $0.05/M$. The chance that at least one of several events happens is at most the sum of their chances, since the sum counts every such outcome once or more. That sum is at most $M \cdot 0.05/M = 0.05$. No step assumed that the tests are independent.
#
# </details>
#
# ## Further reading
#
# - Dietterich, "Approximate Statistical Tests for Comparing Supervised Classification Learning Algorithms" (1998), tries McNemar's test against four others.
# - Brown, Cai and DasGupta, "Interval Estimation for a Binomial Proportion" (2001), shows how badly the simple interval behaves.
# - Wang and Manning, "Baselines and Bigrams" (2012), and Kim, "Convolutional Neural Networks for Sentence Classification" (2014), hold the published figures.
# - Geirhos and others, "Shortcut Learning in Deep Neural Networks" (2020), collects models that were right for the wrong reason.
# - Reimers and Gurevych, "Sentence-BERT" (2019), explains how transformers are trained to give a vector for a sentence.

# %% [markdown] tags=["slide"]
# Part three begins by learning what words mean, from unlabelled text.
#
# **Next:** [13 · Word vectors](13_word_vectors.ipynb)
