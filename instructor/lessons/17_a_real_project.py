# %% [markdown] tags=["slide"]
# # 17 · A real project
#
# **Your model is 97% accurate. Can anyone use it?**
#
# By the end of this lesson you will be able to
#
# - check a set of labels, and split data so that the test is honest;
# - turn the cost of each mistake into a measure, a class weight and a threshold;
# - save a classifier, pass its unsure texts to a person, and notice when it is out of date.

# %% [markdown]
# You need lessons 00 to 05, and nothing after them. So far someone else has chosen the classes, written the labels and told us to measure accuracy. In a real project those choices are yours, and they decide more than the model does. Today we do one job from start to finish. The term project asks you to do the same with data of your own.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from IPython.display import Markdown
from scipy.special import logit
from sklearn.metrics import (
    average_precision_score,
    cohen_kappa_score,
    f1_score,
    precision_score,
    recall_score,
)
from sklearn.model_selection import (
    GridSearchCV,
    StratifiedGroupKFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import (
    BagOfWords,
    CharacterNgrams,
    Corpus,
    LinearSVM,
    LogisticRegression,
    TextClassifier,
    load_corpus,
    load_model,
    tokenize,
)
from textclf_core.data.near_copies import near_copies
from textclf_core.explore import a_real_project as figures
from textclf_core.teaching.exercises.a_real_project import check
from textclf_core.teaching.source import show_source

# %% tags=["slide"]
figures.draw_steps()

# %% [markdown] tags=["slide"]
# ## The job
#
# An editor writes a newsletter on technology. Hundreds of paragraphs reach her each day from the business, politics and sports feeds, and about one in twenty is for her. She wants those flagged.

# %% [markdown]
# We simulate her stream of news, or *feed*, from `bbc-paragraphs`, keeping only 60 of the technology articles. Each paragraph's label is the section in which the BBC published its article, and its **group** is that article. We leave out entertainment for now.

# %%
paragraphs = load_corpus("bbc-paragraphs")
tech_articles = np.unique(paragraphs.groups[paragraphs.labels == "tech"])
kept = np.random.default_rng(0).choice(tech_articles, 60, replace=False)
cut = paragraphs[
    np.isin(paragraphs.labels, ["business", "politics", "sports"]) | np.isin(paragraphs.groups, kept)
]

# %% tags=["same-slide"]
feed = Corpus(cut.texts, np.where(cut.labels == "tech", "tech", "other"), "feed", cut.groups)
feed

# %% [markdown] tags=["slide"]
# ## 1. Can you trust the labels?
#
# Before anyone labels a text, write down **labelling rules**, or *annotation guidelines*. Ours:
#
# 1. A paragraph is *tech* if it is mainly about computers, the internet, phones, games or digital media.
# 2. A company's profits are *other*, even if it makes phones.
# 3. Judge the paragraph alone. If you cannot tell, choose *other*.
#
# Then have the same texts labelled twice, independently, and compare.

# %% [markdown]
# Good rules settle the hard cases, so try them on a few dozen texts, and add a rule for each disagreement. Our first labels are the BBC's sections. The second set is **model-labelled**: a large language model read the rules and 50 short paragraphs, without their sections. The sample holds extra technology paragraphs, since a random 50 would have only two or three. In your own project, ask a second person.

# %%
rows = """4900 1892 7117 7641 1538 6406 7172 1099 7630 852 1910 1445 9183 8808 9354 8701 4253 7438 7934 6854
9381 5206 540 465 1132 366 4916 104 4944 6785 3874 5387 9374 7015 5458 7798 953 8018 9759 4105 1442 3919 9020
4912 9373 9382 5487 4278 6410 6051"""
sample = paragraphs[np.array(rows.split(), dtype=int)]
by_section = np.where(sample.labels == "tech", "tech", "other")
by_rules = np.where(np.isin(range(50), [12, 14, 15, 20, 32, 37, 38, 42, 44]), "tech", "other")

# %% tags=["slide"]
for row in np.flatnonzero(by_section != by_rules):
    print(f"Section {by_section[row]}, rules {by_rules[row]}: {sample.texts[row][:95]}")

pd.crosstab(by_section, by_rules, rownames=["by section"], colnames=["by the rules"])

# %% [markdown]
# All three come from technology articles, and none of them shows it when read alone. So the two sets of labels answer slightly different questions. Ask the editor which one she means! Ours wants whole stories, so rule 3 becomes: judge a paragraph by its whole article. The sections stand in for that. No model of single paragraphs will find every one.
#
# The labels agree on 47 of 50, or 94%. This is called **inter-annotator agreement**. Is it good? Two people who both answered *other* nearly every time, without reading, would also agree on most texts.

# %% [markdown] tags=["slide"]
# ### Agreement beyond chance
#
# Let $A_o$ be the **observed** share of texts on which two labellers agree. If one gives class $c$ to a share $s_c$ of the texts, and the other to a share $s'_c$, then by **chance** alone they agree on $A_e = \sum_c s_c\,s'_c$. **Cohen's κ** ("kappa") is
#
# $$\kappa = \frac{A_o - A_e}{1 - A_e}$$
#
# It is 1 for perfect agreement, and 0 for no better than chance.

# %% tags=["same-slide"]
print(f"κ = {cohen_kappa_score(by_section, by_rules):.2f}")

# %% [markdown]
# By hand, $A_e = \frac{12}{50} \cdot \frac{9}{50} + \frac{38}{50} \cdot \frac{41}{50} = 0.666$. That left $0.334$ to gain, and the labels gained $0.94 - 0.666 = 0.274$ of it. A common rule of thumb asks for κ of about 0.8. If yours is far lower, improve the rules before you label any more. Note that κ depends on the mix of classes, and that 50 texts give only a rough value.
#
# ### Exercise 1 · Cohen's κ
#
# `a` and `b` are arrays with two labellers' labels for the same texts. Return κ. There may be any number of classes, and one labeller may never use some of them.


# %%
def kappa(a, b):
    ### BEGIN SOLUTION
    chance = sum(np.mean(a == c) * np.mean(b == c) for c in np.unique(a))
    return (np.mean(a == b) - chance) / (1 - chance)
    ### END SOLUTION


# %%
check(kappa)

# %% [markdown] tags=["hints"]
# - `np.mean(a == c)` is the share of texts to which the first labeller gave class `c`.
# - A class that `a` never uses adds 0 to $A_e$, so it is enough to loop over `np.unique(a)`.

# %% [markdown] tags=["slide"]
# ## 2. An honest split
#
# A test set stands for the texts that the model will meet in use. Any way in which it is closer to the training set than those are is a **leak**.

# %% tags=["same-slide"]
figures.draw_splits()

# %% [markdown]
# Tomorrow's paragraphs will come from new articles, so we should split by article. In other jobs the group is an author, a customer or a thread of emails. How much does it matter? We measure by **cross-validation**: cut the training set into five **folds**, and score on each fold a model that was trained on the other four. *Stratified* folds each have the same mix of classes. First we put the dev and test sets aside.

# %%
train, dev, test = feed.group_near_copies().split(seed=0)
is_tech = train.labels == "tech"
svm = make_pipeline(BagOfWords(weighting="tfidf"), LinearSVM(class_weight="balanced"))

at_random = list(StratifiedKFold(5, shuffle=True, random_state=0).split(train.texts, is_tech))
folds = list(StratifiedGroupKFold(5, shuffle=True, random_state=0).split(train.texts, is_tech, train.groups))

# %% [markdown] tags=["slide"]
# **Predict first.** One model and one corpus, split in two ways. How far apart will the F1 scores for *tech* be?

# %% tags=["same-slide"]
for name, cv in [("at random", at_random), ("by article", folds)]:
    scores = cross_val_score(svm, train.texts, is_tech, cv=cv, scoring="f1")
    print(f"{name:11} F1 {scores.mean():.2f}   in each fold: {scores.round(2)}")

# %% [markdown]
# The random split is too hopeful by over twenty points. It lets the model learn a story's names from some paragraphs, and then tests it on the rest of that story. Few changes of model in this whole course move a score so far.
#
# If your texts have dates, go further and **split by time**: train on the earliest, and test on the latest. Topics come and go, and a model in use only ever meets the future. These articles carry no dates. For a file that does, `read_corpus(path, time="date")` makes `split` cut by that column, and `group="author"` keeps groups together.

# %% [markdown] tags=["slide"]
# ### Near copies
#
# Some groups have no column: a forwarded email, or a story that was published again with a new first line.
#
# Call each run of five letters a **shingle**. For two texts' sets of shingles, $A$ and $B$, the **Jaccard similarity** is the number that both have, over the number that either has:
#
# $$\text{Jaccard}(A, B) = \frac{|A \cap B|}{|A \cup B|}$$

# %% [markdown]
# "Filmed" has the shingles *filme* and *ilmed*, and "filmer" has *filme* and *ilmer*. They share one of three, so their similarity is $1/3$.
#
# ### Exercise 2 · Jaccard similarity
#
# Return the Jaccard similarity of the strings `a` and `b`, with shingles of `n` characters. Each string has at least `n` characters. A shingle that occurs twice counts once.


# %%
def similarity(a, b, n):
    ### BEGIN SOLUTION
    A, B = ({text[i : i + n] for i in range(len(text) - n + 1)} for text in (a, b))
    return len(A & B) / len(A | B)
    ### END SOLUTION


# %%
check(similarity)

# %% [markdown] tags=["hints"]
# - The shingle that starts at `i` is `text[i : i + n]`. Collect them in a set.
# - For Python's sets, `A & B` is what both hold, and `A | B` is what either holds.

# %% [markdown]
# Comparing every pair of a million texts would take far too long, so the package uses **MinHash**. Put all possible shingles in a random order, and note which of a text's shingles comes first. Two texts have the same first shingle with a chance that is exactly their Jaccard similarity (question 4). So in the code below, `candidate_pairs` sorts the texts by a few such first shingles, and only those that land together are compared. `linked` then joins the close pairs into groups. To save time, only a text's first 1,000 letters are compared.

# %%
show_source(near_copies)

# %% [markdown] tags=["slide"]
# **Predict first.** Here are the whole articles of `bbc`. If two share only half of their shingles, are they one story or two?

# %% tags=["same-slide"]
figures.explore_copies(load_corpus("bbc"))

# %% [markdown]
# <details><summary>What happened</summary>
#
# One. Even near 0.5 the pair is a story and its later version. At 1.0 you get only the texts whose first 1,000 letters are the same, and you miss the rest. When in doubt, choose the lower threshold. Keeping two different texts on one side of the split costs next to nothing, and parting two copies makes the test too easy. `group_near_copies`, which we called above, uses 0.7.
#
# </details>

# %% [markdown] tags=["slide"]
# ## 3. A measure that fits the costs
#
# Flagging nothing is 95% accurate. So ask the editor what each mistake costs her.
#
# - A **false alarm** (a false positive, $FP$) wastes about **1** minute of reading.
# - A **miss** (a false negative, $FN$) takes about **5** minutes of searching to put right.
#
# $$\text{cost} = C_{FP} \cdot FP + C_{FN} \cdot FN \qquad\qquad C_{FP} = 1, \quad C_{FN} = 5$$

# %% [markdown]
# We made up those two prices, and real ones are rough too. Even so, a rough price is better than accuracy's, which charges the same for both. When nobody can name the prices, use F1 for one rare class, and macro-F1 for several.
#
# ### Exercise 3 · The cost of the mistakes
#
# `wanted` and `flagged` are arrays of `True` and `False`. `miss` and `false_alarm` are the two prices. Return the total cost.


# %%
def total_cost(wanted, flagged, miss, false_alarm):
    ### BEGIN SOLUTION
    return miss * (wanted & ~flagged).sum() + false_alarm * (~wanted & flagged).sum()
    ### END SOLUTION


# %%
check(total_cost)

# %% [markdown] tags=["hints"]
# - `~flagged` swaps `True` and `False`.
# - A miss is wanted and not flagged.

# %% [markdown] tags=["slide"]
# ### Class weights
#
# The SVM's loss treats every text alike, so it can afford to ignore a rare class. A **class weight** $a_c$ multiplies the loss of each text of class $c$:
#
# $$\frac{1}{2} \lVert w \rVert^2 + C \sum_{i=1}^{N} a_{c_i} \max(0,\; 1 - m_i)^2$$
#
# As in lesson 05, $m_i$ is the margin of text $i$. A weight of 20 acts like 20 copies of each such text.

# %% [markdown] tags=["slide"]
# **Predict first.** With a weight of 1, how many of the dev set's technology paragraphs will the SVM find? Is a larger weight always better?

# %% tags=["same-slide"]
figures.explore_class_weight(train, dev, "tech", miss=5)

# %% [markdown]
# <details><summary>What happened</summary>
#
# With a weight of 1 it finds only 2 of 32, and is still 95% accurate. As the weight grows, misses become hits at the price of a few false alarms, and the cost falls to less than half. Past about 50 little changes. Nearly every technology paragraph of the *training* set is then on the right side, so there is hardly any loss left to multiply.
#
# `class_weight="balanced"` chooses weights that give every class the same total. It is a good place to start.
#
# </details>

# %% [markdown] tags=["slide"]
# ## 4. Tune by cross-validation
#
# Our dev set holds only 32 technology paragraphs, from a handful of articles. A choice made on so few is mostly luck. Cross-validation scores all of the training set.

# %% tags=["same-slide"]
grid = {"linearsvm__C": [0.001, 0.01, 0.1, 1, 10], "linearsvm__class_weight": [None, "balanced"]}
search = GridSearchCV(svm, grid, cv=folds, scoring="f1", refit=False).fit(train.texts, is_tech)

results = (
    pd.DataFrame(search.cv_results_["params"]).fillna("none").assign(F1=search.cv_results_["mean_test_score"])
)
results.pivot_table("F1", "linearsvm__class_weight", "linearsvm__C").round(2)

# %% [markdown]
# This is a **grid search**: it tries every combination of the hyperparameters. We tune on F1 for now, as it is built in, and the costs will set the threshold in step 5. A name such as `linearsvm__C` means the setting `C` of the pipeline's step `linearsvm`. The whole pipeline is inside the search, so each fold learns its own vocabulary, and nothing leaks. Balancing the classes helps at every $C$. Notice that the best $C$ is large without it and small with it, which is why we search both at once.

# %% [markdown] tags=["slide"]
# ### Character n-grams
#
# To a bag of words, *download* and *downloads* are unrelated, and a typing error is an unknown word. Runs of characters are shared.

# %% tags=["same-slide"]
for pair in [("download", "downloads"), ("broadband", "braodband"), ("영화가", "영화는")]:
    first, second = (set(CharacterNgrams(3).fit([word]).get_feature_names_out()) for word in pair)
    print(*pair, "share", sorted(gram for gram in first & second if len(gram) == 3))

# %% [markdown]
# The last pair is Korean for *film*, with two different endings. Character n-grams matter most in languages that build long words from parts, as Korean, Turkish and Finnish do, or that put no spaces between words, as Chinese and Thai do.
#
# `TextClassifier` is the package's default for any language. It sets word 1–2-grams beside character 1–5-grams, both weighted by TF-IDF, under an SVM with balanced classes. It also turns its scores into probabilities. We give each training paragraph a probability from the model of its fold, which never saw that article. These are **out-of-fold** predictions, and we can study them as we would a large dev set.

# %%
p = np.zeros(len(train))  # each paragraph's P(tech)
for fit_rows, held_rows in tqdm(folds, leave=False):
    part = train[fit_rows]
    model = TextClassifier().fit(part.texts, part.labels, groups=part.groups)
    p[held_rows] = model.predict_proba(train[held_rows].texts)[:, 1]

print("F1 in each fold:", np.round([f1_score(is_tech[held], p[held] > 0.5) for _, held in folds], 2))

# %% [markdown]
# That is *below* the best plain SVM of the grid. But F1 judges a model at one threshold, and 0.5 may be a poor one. So let's look at them all.

# %% [markdown] tags=["slide"]
# ### Every threshold at once
#
# The **false positive rate** is $FP / (FP + TN)$: the share of unwanted texts that we flag.

# %% tags=["same-slide"]
figures.plot_curves(is_tech, p)

# %% [markdown]
# Each point on a curve is one threshold. The **ROC curve** (*receiver operating characteristic*, a name from radar) plots recall against the false positive rate, and the area under it is called **AUC**. It looks wonderful, and with a rare class it nearly always does. Flagging 5% of the other paragraphs is a small step along its axis, but it gives the editor as many false alarms as there are technology paragraphs. The **precision–recall curve** shows what she will really see. Its area is the **average precision**, and it compares models whatever their thresholds.

# %%
z = cross_val_predict(
    svm.set_params(**search.best_params_), train.texts, is_tech, cv=folds, method="decision_function"
)
for name, scores in [("the grid's best SVM", z), ("TextClassifier", p)]:
    print(f"{name:19} average precision {average_precision_score(is_tech, scores):.2f}")

# %% [markdown]
# So `TextClassifier` ranks the paragraphs a little better, and it was the threshold that held it back. We keep it, since it can be saved and explained.
#
# ### Exercise 4 · The area under the ROC curve
#
# AUC is also the chance that a random wanted text scores higher than a random unwanted one, where a tie counts as half a win. `wanted` is an array of `True` and `False`, with some of each. Return the AUC of `scores`, by comparing every such pair.


# %%
def area_under_roc(wanted, scores):
    ### BEGIN SOLUTION
    lead = scores[wanted][:, None] - scores[~wanted]  # (wanted, unwanted)
    return np.mean(lead > 0) + np.mean(lead == 0) / 2
    ### END SOLUTION


# %%
check(area_under_roc)

# %% [markdown] tags=["hints"]
# - `scores[wanted]` and `scores[~wanted]` are the two kinds of score.
# - A column minus a row, `a[:, None] - b`, is the table of all differences.

# %% [markdown] tags=["slide"]
# ## 5. Check it before you test it
#
# **Are the probabilities calibrated?** As in lesson 04, compare what the model claims with what is true.


# %%
def reliability(p):
    bins = pd.cut(p, [0, 0.01, 0.1, 0.3, 0.7, 0.9, 1])
    table = pd.DataFrame({"mean P(tech)": p, "really tech": is_tech}).groupby(bins)
    return table.mean().round(3).assign(paragraphs=table.size())


# %% tags=["same-slide"]
reliability(p)

# %% [markdown]
# It is not calibrated in the middle rows, where far more are *tech* than it claims. `TextClassifier` divides its scores by one number, called a **temperature**, fitted on texts that it holds out. That sets how sure it is overall, but it cannot lean towards one class, and each new technology story is full of words that the model has never seen.

# %% [markdown] tags=["slide"]
# ### Calibrate it
#
# **Platt scaling** is logistic regression with one feature, the model's own log-odds, which SciPy's `logit(p)` gets from $p$. Fit it on predictions for held-out texts.

# %% tags=["same-slide"]
platt = LogisticRegression(C=100).fit(logit(p)[:, None], is_tech)
scaling = f"{platt.coef_[0, 0]:.2f} × old log-odds + {platt.intercept_[0]:.2f}"
print("New log-odds =", scaling)


def calibrated(p):
    return platt.predict_proba(logit(p)[:, None])[:, 1]


# %% tags=["slide"]
q = calibrated(p)
reliability(q)

# %% [markdown]
# The two shares are much closer now, though the model still claims too little in the two middle rows. We fitted on these same predictions, so the test set will be the real check. Now we can use the probabilities to make decisions. Suppose that a paragraph has probability $p$. If we flag it, we pay $C_{FP}$ with chance $1 - p$. If we don't, we pay $C_{FN}$ with chance $p$.

# %% [markdown] tags=["slide"]
# ### The costs set the threshold
#
# Flag a text when that is the cheaper choice on average:
#
# $$(1 - p)\,C_{FP} < p\,C_{FN} \quad\Leftrightarrow\quad p > \frac{C_{FP}}{C_{FP} + C_{FN}} = \frac{1}{6}$$

# %% tags=["same-slide"]
for threshold in [1, 0.5, 1 / 6, 0.05, 0.01]:
    misses, false_alarms = (is_tech & (q <= threshold)).sum(), (~is_tech & (q > threshold)).sum()
    print(
        f"above {threshold:.2f}: {misses:3} misses, {false_alarms:3} false alarms, cost {5 * misses + false_alarms}"
    )

# %% [markdown]
# The first row flags nothing. The formula's threshold is the cheapest of the five, and we didn't have to search for it. If the editor changes her prices, we change one number and train nothing.

# %% [markdown] tags=["slide"]
# ### Confident errors point to wrong labels
#
# These are the paragraphs labelled *other* that the model is surest are *tech*.

# %% tags=["same-slide"]
for row in np.argsort(-q * ~is_tech)[:4]:
    print(f"{q[row]:.3f}  {train.texts[row][:150]}…")

# %% [markdown]
# These were published as business, but the editor might well want the story on video games. A story on a company's profits is *other* by rule 2, so there the model is wrong. When a model and a label disagree strongly, read the text, since either may be at fault. This works only with out-of-fold probabilities, because a model tends to memorise the labels that it trained on, wrong ones too.
#
# Have a person decide each case by the rules. Never just change a label to the model's answer, and never correct only those *test* labels that the model disagrees with. Both would raise your score without improving anything.

# %% [markdown] tags=["slide"]
# ### Pass the unsure texts to a person
#
# A model need not answer everything: it may **abstain**. Its **confidence** is the larger of $p$ and $1 - p$, and its **coverage** is the share of texts that it answers. For simplicity, this part uses the threshold 0.5.
#
# **Predict first.** How many texts must a person read to remove half of the model's mistakes?

# %% tags=["slide"]
figures.explore_coverage(is_tech, q)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Only about three in a hundred, at a minimum confidence of 0.8 or so. The mistakes gather where the model is unsure, so a little of a person's time goes a long way. But look at the dashed line. The texts that are passed on are not a fair sample: a far larger share of the rare class is among them. And some mistakes remain even at 0.99. A high confidence is not a promise.
#
# </details>
#
# ### Exercise 5 · Coverage and accuracy
#
# `p` holds each text's probability of the wanted class, and `wanted` the truth. The model answers a text when its confidence is at least `least`, and its answer is `p > 0.5`. Return the pair `(coverage, accuracy)`, where the accuracy is that of the answered texts. It always answers at least one.


# %%
def coverage_and_accuracy(p, wanted, least):
    ### BEGIN SOLUTION
    answered = np.maximum(p, 1 - p) >= least
    return answered.mean(), np.mean((p > 0.5)[answered] == wanted[answered])
    ### END SOLUTION


# %%
check(coverage_and_accuracy)

# %% [markdown] tags=["hints"]
# - `np.maximum(p, 1 - p)` is each text's confidence.
# - An array of `True` and `False` can pick out the answered texts: `wanted[answered]`.

# %% [markdown] tags=["slide"]
# ### The test, once
#
# Every choice is made. Train on the training and dev sets together, and measure.

# %%
known = Corpus(train.texts + dev.texts, [*train.labels, *dev.labels], groups=[*train.groups, *dev.groups])
model = TextClassifier().fit(known.texts, known.labels, groups=known.groups)

# %% tags=["same-slide"]
wanted, flagged = test.labels == "tech", calibrated(model.predict_proba(test.texts)[:, 1]) > 1 / 6
precision, recall = precision_score(wanted, flagged), recall_score(wanted, flagged)
cost = 5 * (wanted & ~flagged).sum() + (~wanted & flagged).sum()

print(
    f"Precision {precision:.0%}, recall {recall:.0%}. Cost {cost} minutes, against {5 * wanted.sum()} with no flags."
)
print(f"That rests on {wanted.sum()} tech paragraphs, from {len(set(test.groups[wanted]))} articles.")

# %% [markdown]
# The model saves the editor much of her time. Report the second line with the first, though. With so few articles, another test set could easily move the recall by ten points, as the folds' scores showed.

# %% [markdown] tags=["slide"]
# ## 6. Use it
#
# Save it, load it, and ask it why.

# %% tags=["same-slide"]
with TemporaryDirectory() as folder:
    model.save(Path(folder, "tech.model"))
    loaded = load_model(Path(folder, "tech.model"))

new = "Millions of people now download music to their mobile phones over broadband."
print(f"P(tech) = {calibrated(loaded.predict_proba([new])[:, 1])[0]:.2f}")
loaded.explain(new).head(5).round(2).to_frame().T

# %% [markdown]
# `explain` gives each word's part in the model's log-odds. Our two numbers for Platt scaling and our threshold are not in the file, so they go on the model card. The file holds only arrays and settings, so loading it runs no code. That is not true of a *pickle*, Python's usual way to save an object, so never load a pickle from a stranger. The file does hold the vocabulary, though, with any names that were in your texts.
#
# In a terminal, two commands do the main steps on a file of your own. The first splits honestly, reports its scores, trains and saves. The second adds the columns `predicted`, which is the most probable class, and `confidence`. They know nothing of our costs or our threshold.
#
# ```console
# textclf train labelled.csv --group article --out tech.model
# textclf predict tech.model new.csv --out flagged.csv
# ```

# %% [markdown] tags=["slide"]
# ### Drift
#
# Months later, someone adds the entertainment feed, and nobody tells you. A change in the texts or in the labels that a model meets is called **drift**, or *distribution shift*.
#
# You have no new labels. What could you watch?

# %%
later = paragraphs[paragraphs.labels == "entertainment"].sample(600)
vocabulary = set(model.words_.vocabulary_.tokens)


def watch(texts):
    p = calibrated(model.predict_proba(texts)[:, 1])
    unknown = np.mean([token not in vocabulary for text in texts for token in tokenize(text)])
    return {
        "flagged": np.mean(p > 1 / 6),
        "unsure": np.mean((p > 0.1) & (p < 0.9)),
        "unknown tokens": unknown,
    }


# %% tags=["same-slide"]
pd.DataFrame({"test set": watch(test.texts), "new feed": watch(later.texts)}).T.map("{:.1%}".format)

# %% [markdown]
# All three numbers rise, and none of them needed a label. By our labels every flag in the new feed is a false alarm, since the model never had to tell a story about music from one about music players. Numbers like these tell you *when* to look. To learn how bad it is, label a fresh random sample. Then add those texts, and go round the loop again.
#
# ### Exercise 6 · How common is the class now? (harder)
#
# The editor asks what share $s$ of this month's paragraphs are about technology. The share that the model flags is not the answer, since it misses some and adds false alarms. Suppose that only the mix of classes has changed, so the model keeps its `recall` and its `false_positive_rate`. Write the `flagged` share in terms of $s$, solve for $s$, and return it. Clip it to lie between 0 and 1.


# %%
def true_share(flagged, recall, false_positive_rate):
    ### BEGIN SOLUTION
    return np.clip((flagged - false_positive_rate) / (recall - false_positive_rate), 0, 1)
    ### END SOLUTION


# %%
check(true_share)

# %% [markdown] tags=["hints"]
# - A share $s$ of the texts is wanted, and `recall` of those are flagged. What is flagged among the other $1 - s$?
# - `np.clip(x, 0, 1)` keeps a number between 0 and 1.

# %% [markdown] tags=["slide"]
# ### Whom could it harm?
#
# - **Unequal mistakes.** A good average can hide a group of people for whom it fails.
# - **Learned prejudice.** It copies whatever is in its labels, and applies that at scale.
# - **Privacy.** Texts are written by people, and a model can keep their words.
# - **Another use.** A filter for abuse can also be a filter for criticism.
#
# So measure each kind of text apart, and give people a way to appeal.

# %% [markdown]
# Our job is a mild one, but the same steps build classifiers that hide posts and sort job applications. Dixon and others (2018) found that a detector of toxic comments gave high scores to harmless sentences that held a word such as *gay*, because in its training set that word was far more common in toxic comments than in the others. Sap and others (2019) found that such detectors flagged tweets in African American English up to twice as often as others, and traced this to the labels. One overall score shows neither fault. The habit that finds them is to score **slices** of the data. We know nothing about our writers, but we can slice by length.

# %%
words = np.array([len(text.split()) for text in train.texts])
found = pd.Series(q > 1 / 6)[is_tech].groupby(pd.cut(words[is_tech], [0, 40, 80, np.inf]))
found.agg(recall="mean", paragraphs="size").round(2).rename_axis("words")

# %% [markdown]
# Recall is clearly lower on the short paragraphs, which give the model fewer clues. That belongs on its card.

# %% [markdown] tags=["slide"]
# ### The model card
#
# A **model card** (Mitchell and others, 2019) goes wherever the model goes.

# %%
card = f"""
| Model card | |
|---|---|
| **Use** | Flags technology paragraphs for one editor, who reads each. Not for removing anything. |
| **Data** | BBC news in English, 2004–05. Labels are the articles' sections. |
| **Model** | `TextClassifier`, scaled to {scaling}. It flags above 1/6. |
| **Results** | Precision {precision:.0%} and recall {recall:.0%}, on {wanted.sum()} held-out tech paragraphs |
| **Fails on** | Short paragraphs, entertainment news, and any technology since 2005 |
| **Harms** | A story that it misses goes unreported, so the editor samples the rest too |
| **Watch** | The shares of flags, of unsure texts and of unknown tokens |
"""

# %% tags=["same-slide"]
Markdown(card)

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Write labelling rules, and measure agreement with κ.
# - Keep groups and near copies on one side of the split, and split by time if you can.
# - Let the costs choose the measure and the threshold. Weight a rare class.
# - Tune by cross-validation, read the confident errors, and test once.
# - In use, pass on the unsure texts, watch for drift, and say where the model fails.

# %% [markdown]
# ## Questions
#
# **1.** Two labellers agree on 98% of some messages, but κ is only 0.2. How can that be?
#
# <details><summary>Answer</summary>
#
# One class is very rare. They agree on the common class, as they would by chance, and mostly disagree about which texts are in the rare one. That is the class that you care about, so the rules need more work.
#
# </details>
#
# **2.** A friend balances the classes by copying each rare text twenty times, and then splits the data. The rare class gets an F1 of 0.99. What went wrong?
#
# <details><summary>Answer</summary>
#
# Copies of each rare text are in both the training and the test set, so the test measures memory. The test set also has a false mix of classes, which raises precision. Split first, leave the test set as it is, and use class weights.
#
# </details>
#
# **3.** The editor labels every paragraph that the model flags, and each month you train on those labels. What will the model never learn?
#
# <details><summary>Answer</summary>
#
# Its misses. A new kind of technology story that it doesn't flag never gets a label, and you cannot measure recall either. This is a **feedback loop**. Label a small random sample of the unflagged texts too.
#
# </details>
#
# **4. On paper.** Put all shingles in a random order. Prove that two sets $A$ and $B$ have the same first shingle with probability $|A \cap B| / |A \cup B|$.
#
# <details><summary>Answer</summary>
#
# Look at the first shingle of $A \cup B$. Each of its $|A \cup B|$ members is equally likely to be that one. If it is in both sets, it is the first of both. If it is in only one, it is that set's first and cannot be the other's. So the two agree exactly when it lies in $A \cap B$.
#
# </details>
#
# ## Further reading
#
# - Artstein and Poesio, "Inter-Coder Agreement for Computational Linguistics" (2008), surveys κ and its relatives.
# - Leskovec, Rajaraman and Ullman, *Mining of Massive Datasets*, chapter 3, explains shingles and MinHash.
# - Elkan, "The Foundations of Cost-Sensitive Learning" (2001), derives the threshold from the costs.
# - Northcutt, Athalye and Mueller, "Pervasive Label Errors in Test Sets Destabilize Machine Learning Benchmarks" (2021), finds wrong labels from confident errors, in `imdb` too.
# - Dixon and others, "Measuring and Mitigating Unintended Bias in Text Classification" (2018), and Sap and others, "The Risk of Racial Bias in Hate Speech Detection" (2019).
# - Mitchell and others, "Model Cards for Model Reporting" (2019).

# %% [markdown] tags=["slide"]
# **Next:** do it all on data of your own, in [the term project](project/term_project.ipynb).
