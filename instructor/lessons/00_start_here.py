# %% [markdown] tags=["slide"]
# # 00 · Start here
#
# **Can a program tell whether a critic liked a film?**
#
# In five minutes you will have one that can. By the end of this lesson you will be able to
#
# - train a text classifier on real reviews, and try to fool it;
# - measure it on texts that it has never seen, against a baseline;
# - read a confusion matrix, and choose between accuracy, precision, recall and macro-F1.

# %% [markdown]
# Welcome. You need Python and a little NumPy today. Later lessons also use basic probability and derivatives.
#
# This page is a notebook: prose, with cells of code that you can run and change. Click on the cell below and press **Shift + Enter** to run it and move on. Work from the top down, since later cells use what earlier ones made. If you get confused, choose **Run ▸ Restart Kernel and Run All Cells**. The *kernel* is the Python process behind the page.
#
# > **On Binder, download your work.** Binder lends you a computer, and takes it back with all its files after about ten idle minutes. Saving is not enough. Choose **File ▸ Download** before each break, and drag that file into the file list when you come back. On your own computer your work stays in the `my-course` folder.

# %%
import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, precision_recall_fscore_support
from sklearn.pipeline import make_pipeline

from textclf_core import BagOfWords, NaiveBayes, load_corpus
from textclf_core.explore import start_here as figures
from textclf_core.explore.confusion import plot_confusion
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.start_here import check

# %% [markdown] tags=["slide"]
# ## A classifier in five lines
#
# Load some reviews, set a few aside, choose a model, train it, and ask it about two sentences of our own.

# %% tags=["same-slide"]
reviews = load_corpus("rotten")
train, dev, test = reviews.split(seed=0)
model = make_pipeline(BagOfWords(), NaiveBayes())
model.fit(train.texts, train.labels)
model.predict(["A warm, funny and moving film.", "A tedious, lifeless mess."])

# %% [markdown]
# That is a working classifier. It learned that *warm* is positive and *tedious* negative from about six thousand labelled sentences, in less than a second. `BagOfWords` counts the words of a text, `NaiveBayes` learns from the counts, and `make_pipeline` joins the two.
#
# The next cell makes an **explorer**: a display with controls. Most come with a question. Answer it *before* you touch the controls, because a wrong prediction is the quickest way to learn. Then click on "What happened". If you see only a saved picture, run the cell.

# %% [markdown] tags=["slide"]
# ### Try to fool it
#
# **Predict first.** What will it make of "I could not stop watching"? Type that, then write a review of the last film that you saw.

# %% tags=["same-slide"]
figures.explore_verdict(model)

# %% [markdown]
# <details><summary>What happened</summary>
#
# It calls "I could not stop watching" negative. It weighs each word alone, and critics tend to write *could* and *not* when they are unhappy. Sarcasm fools it too: try "A masterpiece, if you need to fall asleep." Keep your best trick sentence, and try it on the models to come.
#
# </details>

# %% [markdown] tags=["slide"]
# ### You against the machine
#
# **Predict first.** The model has never seen these five real reviews. Will you beat it?

# %% tags=["same-slide"]
figures.explore_guesses(model, dev[[8, 19, 20, 9, 12]])

# %% [markdown]
# <details><summary>What happened</summary>
#
# The model gets three. It misses two whose meaning lies in how the words are put together: "packed with telling scenes" holds no word that is positive by itself. But five reviews that we picked prove little. How good is the model really?
#
# </details>

# %% [markdown] tags=["slide"]
# ## The task
#
# A **classifier** takes a **document** $d$, which is any piece of text, and returns one **class** $c$ from a fixed list.
#
# | Document | Classes |
# |---|---|
# | a review | positive, negative |
# | an email | spam, not spam |
# | a news article | business, sports, politics, … |
# | a message to a help desk | billing, delivery, fault, … |
#
# It learns from a **corpus**: a collection of documents, each with a **label** that gives its true class.

# %% [markdown]
# Why not write rules? "If the review says *good*, it is positive" fails on "no good", and says nothing about most reviews. Each fix needs another, and each new task or language needs new rules. So we write a **model**, a formula with adjustable numbers in it, and let **training** set those numbers from labelled examples. This is called **supervised learning**.
#
# Before you train on any corpus, read some of it.

# %% tags=["slide"]
for text, label in zip(train.texts[2:10], train.labels[2:10], strict=True):
    print(f"{label:9}", text[:95])

# %% [markdown]
# These are single sentences from the Rotten Tomatoes website. Three corpora come with the course, and they differ in ways that will change which model wins.

# %% tags=["slide"]
corpora = {reviews.name: reviews, "imdb": load_corpus("imdb"), "bbc": load_corpus("bbc")}
pd.concat({name: corpus.summary() for name, corpus in corpora.items()})

# %% [markdown]
# A sentence of `rotten` (Pang and Lee, 2005) has about twenty words. `imdb` (Maas and others, 2011) holds whole reviews by the public, about nine times as long, some with strong language. `bbc` (Greene and Cunningham, 2006) holds news articles on five topics.

# %% [markdown] tags=["slide"]
# ## How good is it?
#
# The simplest measure is **accuracy**:
#
# $$\text{accuracy} = \frac{\text{documents given the right class}}{\text{all documents}}$$
#
# But on *which* documents?

# %% [markdown]
# ### Exercise 1 · Accuracy
#
# `truth` and `predicted` are NumPy arrays of labels. Return the accuracy, a number between 0 and 1.
#
# In every exercise, put your code in place of `raise NotImplementedError`, run that cell, and then run the `check` below it. The check tries several inputs, and explains the usual mistakes. Hints and a solution are folded underneath. Nothing later depends on an exercise.


# %%
def accuracy(truth, predicted):
    ### BEGIN SOLUTION
    return (truth == predicted).mean()
    ### END SOLUTION


# %%
check(accuracy)

# %% [markdown] tags=["hints"]
# - `truth == predicted` is an array with a `True` or `False` for each document.
# - In arithmetic `True` is 1 and `False` is 0. What is the mean of such an array?

# %% [markdown] tags=["slide"]
# ### A perfect score, and nothing learned
#
# Here is a rival. It memorises the training reviews, and calls anything else positive.

# %% tags=["same-slide"]
memory = dict(zip(train.texts, train.labels, strict=True))  # model.classes_ is ["negative", "positive"]

for name, part in [("seen in training", train), ("never seen", dev)]:
    recalled = np.array([memory.get(text, model.classes_[-1]) for text in part.texts])
    rival, ours = np.mean(recalled == part.labels), model.score(part.texts, part.labels)
    print(f"{name:17} memoriser {rival:6.1%}   our model {ours:.1%}")

# %% [markdown]
# The memoriser is perfect on the reviews that it has seen, and no better than a coin on new ones. Our own model (whose `score` is its accuracy) has a milder case of the same trouble, and drops from about 95% to about 77%. Part of what it learned was true only of those particular sentences.
#
# We care about **generalisation**: doing well on new documents. To measure it, we hold some documents out of training, as the second of our five lines did.

# %% tags=["slide"]
figures.draw_split(train, dev, test)

# %% [markdown] tags=["same-slide"]
# Learn on the **training set**. Make every choice on the **validation set**, also called the **dev set**. Look at the **test set** once, when all the choices are made.

# %% [markdown]
# Why hold out two sets? Suppose that you try fifty models, and keep the one that does best on the dev (development) set. It won partly because it is good, and partly because it was lucky with those particular reviews. So its dev accuracy is too high. The test set took no part in the choice, so it gives a fair measure. But once you change your model because of a test score, it has become a second dev set.
#
# `split` shuffles the corpus and gives each set the same mix of classes. It also keeps copies of a text together, or the memoriser would get those right too. The **seed** fixes the shuffle, so that you get the same sets as everyone else.

# %% [markdown] tags=["slide"]
# ### Better than what?
#
# A **baseline** is a method so simple that any model should beat it. The **majority baseline** ignores the text, and always answers with the most common training class.

# %% tags=["same-slide"]
majority = pd.Series(train.labels).mode()[0]
print(f"Always {majority}: {np.mean(dev.labels == majority):.1%}")
print(f"Our model:       {model.score(dev.texts, dev.labels):.1%}")

# %% [markdown]
# Our two classes are the same size, so the baseline gets half, and 77% shows real learning. But classes are seldom the same size. Most payments are not fraud.
#
# Suppose that you work for a studio whose new film is a *flop*, a failure. Only one review in ten is positive, and you must find those for the poster. We imitate that by dropping most of the dev set's positive reviews.

# %% tags=["slide"]
rare = model.classes_[-1]  # "positive"
others, wanted = np.flatnonzero(dev.labels != rare), np.flatnonzero(dev.labels == rare)
flop = dev[np.concatenate([others, wanted[: len(others) // 9]])]  # one review in ten is positive
predicted = model.predict(flop.texts)

print(f"Always {majority}: {np.mean(flop.labels == majority):.1%}")
print(f"Our model:       {np.mean(flop.labels == predicted):.1%}")

# %% [markdown] tags=["same-slide"]
# A "classifier" that never finds a single positive review **beats our model on accuracy**. We need better measures.

# %% [markdown] tags=["slide"]
# ## Two ways to be wrong
#
# A **confusion matrix** counts the documents by their true class and their predicted class.

# %% tags=["same-slide"]
plot_confusion(flop.labels, predicted, "Most positives are found, with many false alarms")

# %% [markdown]
# The blue diagonal holds the right answers, and accuracy is its share of the whole. The two orange cells are different kinds of mistake.
#
# Pick the class that you want to find, and say that the model **flags** a document when it predicts that class. A flagged document is a **true positive** (TP) if it does belong to the class, and a **false positive** (FP), or false alarm, if it doesn't. A document left unflagged is a **false negative** (FN), or miss, if it belongs to the class, and a **true negative** (TN) otherwise. Here *positive* means "flagged", as in a medical test, whatever the class is called.

# %% [markdown] tags=["slide"]
# ### Precision and recall
#
# **Precision:** of the documents that we flagged, how many were right?
#
# **Recall:** of the documents that we wanted, how many did we find?
#
# $$\text{precision} = \frac{TP}{TP + FP} \qquad\qquad \text{recall} = \frac{TP}{TP + FN}$$
#
# Precision looks down a column of the confusion matrix, and recall looks along a row.

# %% [markdown]
# Take a tiny case. Of ten reviews, four are positive. A model flags two, and both are positive. So $TP = 2$, $FP = 0$ and $FN = 2$. Its precision is $2/2$ and its recall is $2/4$: you can trust what it finds, but it finds only half. Neither measure counts the true negatives.
#
# ### Exercise 2 · Precision and recall
#
# Return the pair `(precision, recall)` for the class `c`. At least one document truly has that class. If nothing is flagged, precision is $0/0$. Follow the usual convention, and return 0 for it.


# %%
def precision_and_recall(truth, predicted, c):
    ### BEGIN SOLUTION
    flagged, wanted = predicted == c, truth == c
    hits = (flagged & wanted).sum()
    precision = hits / flagged.sum() if flagged.any() else 0
    return precision, hits / wanted.sum()
    ### END SOLUTION


# %%
check(precision_and_recall)

# %% [markdown] tags=["hints"]
# - `predicted == c` marks the flagged documents, and `truth == c` marks the wanted ones.
# - `a & b` is `True` where both arrays are, and `.sum()` counts the `True`s.
# - $TP + FP$ is simply the number flagged, and $TP + FN$ is the number wanted.

# %% [markdown] tags=["slide"]
# ### One number for both
#
# Flag everything, and recall is perfect. Flag only your surest case, and precision probably is. **F1** is high only when both are:
#
# $$F_1 = \frac{2 \cdot \text{precision} \cdot \text{recall}}{\text{precision} + \text{recall}} = \frac{2\,TP}{2\,TP + FP + FN}$$

# %% tags=["same-slide"]
measures = precision_recall_fscore_support(flop.labels, predicted)
pd.DataFrame(measures, ["precision", "recall", "F1", "documents"], model.classes_).T.round(2)

# %% [markdown]
# Each class has its own row. Check the positive one against the confusion matrix: the model finds most positive reviews, but only about one in four that it flags is positive.
#
# F1 is the **harmonic mean** of the two measures: invert both, average them, and invert the result. The inverses are $(TP + FP)/TP$ and $(TP + FN)/TP$, whose average is $(2\,TP + FP + FN)/(2\,TP)$. Inverting that gives the second form above. This kind of mean stays near the smaller number. Flagging all of the flop's reviews has precision 0.1 and recall 1. Their ordinary mean is a generous 0.55, but F1 is 0.18.
#
# Can we trade one for the other? The model gives a probability, P(positive). So far we have flagged a review when that is above 0.5, but this **threshold** is ours to choose.

# %% [markdown] tags=["slide"]
# ### Where to draw the line
#
# **Predict first.** As the threshold rises, what happens to precision and to recall? Which of them changes if you switch to the flop?

# %% tags=["same-slide"]
figures.explore_threshold(model, {"the whole dev set": dev, f"the flop: 1 in 10 is {rare}": flop}, rare)

# %% [markdown]
# <details><summary>What happened</summary>
#
# A higher threshold flags fewer reviews, so recall can only fall. Precision mostly rises, because the reviews that remain are the model's surest. At 0.9 more than nine in ten flagged reviews are positive, but we find only about half of the positive ones.
#
# On the flop, recall keeps much the same shape, since it looks only at the positive reviews. Precision drops a long way, since the same false alarms now stand beside a ninth of the hits. So precision depends on how rare the class is: measure it on the mix that you will really meet.
#
# No threshold is right for every job. The poster needs three good quotations, so set it high. A first screen for threats, which a person will then read, must miss nothing, so set it low.
#
# </details>

# %% [markdown] tags=["slide"]
# ## More than two classes
#
# The same lines of code learn to sort the news.

# %% tags=["same-slide"]
news_train, news_dev, _ = corpora["bbc"].split(seed=0)
news_model = make_pipeline(BagOfWords(), NaiveBayes()).fit(news_train.texts, news_train.labels)
topics = news_model.predict(news_dev.texts)

# %% tags=["slide"]
plot_confusion(news_dev.labels, topics, "These topics are far easier than opinions")

# %% [markdown]
# Nearly everything is on the diagonal. An article gives away its topic with dozens of words, while a critic's one sentence may turn on a single *but*. The orange cells show *which* classes are confused. The few mistakes all involve `tech`, whose stories can also be about companies, laws or music.

# %% [markdown] tags=["slide"]
# ### Macro-F1
#
# To sum up $K$ classes in one number, give each class $c$ its own score $F_{1,c}$, and take the plain mean:
#
# $$\text{macro-}F_1 = \frac{1}{K} \sum_{c} F_{1,c}$$
#
# Accuracy gives each *document* one vote. Macro-F1 gives each *class* one vote, however rare it is.

# %% tags=["same-slide"]
for name, answers in [(f"Always {majority}", [majority] * len(flop)), ("Our model", predicted)]:
    macro = f1_score(flop.labels, answers, average="macro")
    print(f"{name:16} accuracy {np.mean(flop.labels == answers):.2f}   macro-F1 {macro:.2f}")

# %% [markdown]
# On the flop, macro-F1 puts the two in the right order. Always answering negative scores 0 for the positive class, and that class is half of the mean.
#
# You will also meet **micro-F1**, which first adds up $TP$, $FP$ and $FN$ over the classes, and then works out one F1. When each document has one label, every mistake is one class's $FP$ and another's $FN$, so micro-F1 is just the accuracy.
#
# ### Exercise 3 · Macro-F1 from the matrix (harder)
#
# `counts` is a confusion matrix for any number of classes, as a NumPy array. The rows are the true classes, and the columns the predicted ones. Return the macro-F1. Every class has at least one document, but a class may never be predicted. Can you do it without a loop?


# %%
def macro_f1(counts):
    ### BEGIN SOLUTION
    hits, flagged, wanted = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    return np.mean(2 * hits / (flagged + wanted))
    ### END SOLUTION


# %%
check(macro_f1)

# %% [markdown] tags=["hints"]
# - `counts.diagonal()` holds every class's $TP$.
# - A column sums to $TP + FP$, and a row to $TP + FN$. Add the two, and look at the second form of F1.

# %% [markdown] tags=["slide"]
# ## Read the mistakes
#
# Numbers say how often a model is wrong. To learn why, read the dev reviews on which it was most confidently wrong. `predict_proba` gives a column of probabilities for each class, in alphabetical order.

# %% tags=["same-slide"]
p_true = model.predict_proba(dev.texts)[dev.labels[:, None] == model.classes_]  # the true class's column
for row in np.argsort(p_true)[:4]:
    print(f"Labelled {dev.labels[row]}, but P({dev.labels[row]}) = {p_true[row]:.3f}\n   {dev.texts[row]}")

# %% [markdown]
# The first and the last depend on grammar: "without any passion", "certainly isn't dull". But would *you* have called the second one positive? Each label is the verdict of a whole review, and we see only one sentence of it. Some labels cannot be told from the text, so no model will reach 100% here.
#
# Our choices are made, so we may open the test set.

# %% tags=["slide"]
a, N = model.score(test.texts, test.labels), len(test)
print(f"Test accuracy: {a:.1%} ± {2 * np.sqrt(a * (1 - a) / N):.1%}, on {N:,} reviews")

# %% [markdown] tags=["same-slide"]
# **An accuracy is an estimate.** Other test reviews would give another. An accuracy $a$ on $N$ documents has a **margin of error** of about $2\sqrt{a(1-a)/N}$, as an opinion poll does.

# %% [markdown]
# About 19 times in 20, the accuracy on all reviews of this kind lies within that margin. So a gain of one point may be luck. We will repeat experiments over several seeds, and lesson 12 tests whether one model really beats another.

# %% [markdown] tags=["slide"]
# ## The road ahead
#
# These **probe** sentences will go through every model of the course. Here are today's probabilities.

# %% tags=["same-slide"]
pd.DataFrame(model.predict_proba(PROBES), PROBES, model.classes_).round(2)

# %% [markdown]
# It wrongly calls "not bad at all" and "funny , not boring" negative, and it cannot tell the last two probes apart. Doing better will take us from counting words, through networks that read them in order, to models that have read far more than our reviews.
#
# All of those models fit one picture. A text becomes a list of numbers, its **features** $\phi(d)$ (the Greek letter phi). Each feature is multiplied by a **weight**, and the results are added up to give each class a **score** $z$. The highest score wins. (`model.score`, the accuracy, is something else.) A **loss** measures how badly the scores fit the labels, and training looks for the weights $w$ that make it small. Each lesson changes one part of this picture.

# %% tags=["slide"]
draw_pipeline(
    "One picture runs through the whole course",
    text='a document $d$\n"not bad at all"',
    features="numbers $\\phi(d)$\nthat describe it",
    score="a weighted sum $z$\nfor each class",
    loss="how wrong\nthe scores are",
)

# %% [markdown] tags=["slide"]
# ### Part one: models that count words
#
# | Lesson | Its question |
# |---|---|
# | [00 Start here](00_start_here.ipynb) | How good is a classifier? |
# | [01 Generative and discriminative](01_generative_vs_discriminative.ipynb) | Learn what each class is like, or only how they differ? |
# | [02 Naive Bayes](02_naive_bayes.ipynb) | How far can counting take us? |
# | [03 Features](03_features.ipynb) | What should we count? |
# | [04 Logistic regression](04_logistic_regression.ipynb) | How do weights learn from mistakes? |
# | [05 Perceptron and SVM](05_perceptron_and_svm.ipynb) | Do we need probabilities at all? |

# %% [markdown] tags=["slide"]
# ### Part two: networks that learn their own features
#
# | Lesson | Its question |
# |---|---|
# | [06 Backpropagation](06_backpropagation.ipynb) | How does a network learn? |
# | [07 Recurrent networks](07_recurrent_networks.ipynb) | Can a model read in order? |
# | [08 Bidirectional RNN](08_bidirectional_rnn.ipynb) | Does reading backwards help? |
# | [09 Dual loss](09_dual_loss.ipynb) | What can text without labels teach? |
# | [10 Generative RNN](10_generative_rnn.ipynb) | Can a writer be a judge? |
# | [11 Convolutional networks](11_convolutional_networks.ipynb) | Can a model find its own phrases? |
# | [12 Choosing a model](12_choosing_a_model.ipynb) | Which suits *your* data? |

# %% [markdown] tags=["slide"]
# ### Part three: pretrained models, and a real project
#
# | Lesson | Its question |
# |---|---|
# | [13 Word vectors](13_word_vectors.ipynb) | Can a program learn what a word means? |
# | [14 Attention and transformers](14_attention_and_transformers.ipynb) | How can each word look at the others? |
# | [15 Pretraining and fine-tuning](15_pretraining_and_fine_tuning.ipynb) | What if the network already knew English? |
# | [16 Prompting](16_prompting.ipynb) | Can we classify with no labels at all? |
# | [17 A real project](17_a_real_project.ipynb) | What does it take to put a classifier to use? |

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A classifier learns from labelled documents to give new ones a class.
# - Learn on the training set, choose on the validation (dev) set, and measure on the test set, once.
# - Set every result beside a baseline, and remember its margin of error.
# - When a class is rare, accuracy misleads. Use precision, recall and macro-F1.
# - Read the data, and read the mistakes.
#
# Next, [lesson 01](01_generative_vs_discriminative.ipynb) gives our model a rival, and the two race.

# %% [markdown]
# ## Questions
#
# **1.** One message in a thousand is a fraud. A detector is advertised as 99.8% accurate. Are you impressed?
#
# <details><summary>Answer</summary>
#
# Not yet. The majority baseline, which never flags anything, is 99.9% accurate. The detector might still be useful: it could catch every fraud at the price of two false alarms each. Ask for its precision and recall.
#
# </details>
#
# **2.** A spam filter hides whatever it flags. Which matters more, its precision or its recall?
#
# <details><summary>Answer</summary>
#
# Precision. A false positive hides a real message, which may be a job offer. A false negative costs you a second to delete. So set the threshold high.
#
# </details>
#
# **3.** A friend tries a hundred thresholds on the test set, and reports the best F1. What is wrong, and what should they do?
#
# <details><summary>Answer</summary>
#
# The threshold was fitted to the test set, luck included, so the score is likely to be too high. They should choose it on the dev set, and then test it once.
#
# </details>
#
# **4.** You cut news articles into paragraphs, shuffle the paragraphs, and split them. Why might the test score be too good?
#
# <details><summary>Answer</summary>
#
# Paragraphs of one article land on both sides. A model can then recognise the names in a story that it has already met, which won't help with tomorrow's news. Such a path from the training set to the test set is called a **leak**. Split by article, as the `bbc-paragraphs` corpus of later lessons does.
#
# </details>
#
# **5.** *On paper.* Show that F1 is never above the ordinary mean of precision $P$ and recall $R$. When are the two equal?
#
# <details><summary>Answer</summary>
#
# The difference is $\frac{P + R}{2} - \frac{2PR}{P + R} = \frac{(P + R)^2 - 4PR}{2(P + R)} = \frac{(P - R)^2}{2(P + R)}$. A square is never negative, and this one is 0 only when $P = R$.
#
# </details>
#
# ## Further reading
#
# - Pang, Lee and Vaithyanathan, "Thumbs up? Sentiment Classification using Machine Learning Techniques" (2002), sets word lists that people chose against models that learn, on film reviews.
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval* (2008), covers precision, recall and F1 in chapter 8, and averaging over classes in chapter 13.

# %% [markdown] tags=["slide"]
# **Next:** [01 · Generative and discriminative models](01_generative_vs_discriminative.ipynb)
