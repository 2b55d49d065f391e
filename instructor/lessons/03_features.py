# %% [markdown] tags=["slide"]
# # 03 · Features
#
# **A model never sees the text. What should we show it?**
#
# By the end of this lesson you will be able to
#
# - turn texts into a sparse matrix, by way of tokens and a vocabulary;
# - weight it by count, by presence or by TF-IDF, and add n-grams;
# - measure what each choice buys, and say what a bag of words can never see.

# %% [markdown]
# You need Naive Bayes and its word-by-word evidence from lesson 02. There "funny , not boring" and "boring , not funny" got the same score, because they had become the same list of numbers before the classifier saw them.
#
# That list is the **feature vector** $\phi(d)$, and each number in it is a **feature**. Today we keep the classifier fixed, open `BagOfWords`, and change what goes into the list.

# %%
from collections import Counter
from itertools import pairwise, product

import numpy as np
import pandas as pd
from scipy.sparse import hstack
from scipy.special import rel_entr
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import BagOfWords, NaiveBayes, load_corpus, tokenize
from textclf_core.explore import features as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.features import check
from textclf_core.teaching.source import show_source
from textclf_core.text.bag_of_words import inverse_document_frequency, weigh
from textclf_core.text.numbering import number_tokens

# %% tags=["slide"]
draw_pipeline(
    "Today only the features change",
    text='"Not bad at all!"',
    features="tokens, n-grams,\ntheir weighting\n$\\phi(d)$",
    score="$z_c = w_c \\cdot \\phi(d) + b_c$",
    loss="$-\\log P(c, d)$\nas in Naive Bayes",
    new=["features"],
)

# %% [markdown] tags=["slide"]
# ## What is a word?
#
# **Tokenising** cuts a text into tokens. The obvious way is to cut at the spaces. How many times does this review say *fun*?

# %% tags=["same-slide"]
review = "Fun, fun, FUN! Don’t miss the fun."
print("split:   ", review.split())
print("tokenize:", tokenize(review))

# %% [markdown]
# You count four. After `split`, a model sees four unrelated strings. Our tokeniser makes them one token, by putting the text in lower case and splitting off punctuation.

# %% tags=["slide"]
show_source(tokenize)

# %% [markdown]
# `normalise` lowers the case, picks one of Unicode's two spellings of *é* (one character, or *e* plus an accent), and makes curly apostrophes straight. Then the pattern `TOKEN` takes either a run of letters and digits, with any apostrophes inside it, or else one single character. So nothing visible is thrown away.
#
# This function *defines* a token, but it is slow. `BagOfWords` runs a quicker one, `number_tokens`, which cuts many texts at once. We will check that the two agree.

# %%
for text in ["10/10 👍", "a well-made café-noir", "यह फ़िल्म अच्छी है", "我喜欢这部电影"]:
    print(tokenize(text))

# %% [markdown]
# Chinese has no spaces between its words, so we use single characters. Each such decision has a cost. Lower case joins *Fun* with *fun*, but it hides the shouting in *FUN*, and confuses *US* with *us*.
#
# Two more steps are common, and we take neither. **Stemming** chops off endings, so that *bored* and *boring* both become *bore*. A **stop list** removes very common words. Be careful: many lists include *not*, *no* and *but*, which matter in reviews.

# %% [markdown] tags=["slide"]
# ## From tokens to a vector
#
# The **vocabulary** $V$ lists the distinct tokens of the training texts, and so gives each a column. Feature $\phi_t(d)$ is the count of token $t$ in document $d$.

# %% tags=["same-slide"]
tiny_texts = ["the fun fun film", "the dull film", "the superb cast"]
vocabulary = sorted({token for text in tiny_texts for token in tokenize(text)})
vocabulary

# %% tags=["slide"]
figures.draw_bag(tokenize("the dull dull new film"), vocabulary)

# %% [markdown]
# This is a **bag of words**. We know which tokens are in it, and how often, but not their order. In return every text, short or long, becomes a vector of the same size, $|V|$.
#
# ### Exercise 1 · A bag of words
#
# `tokens` is one document's list of tokens, and `vocabulary` is a list of distinct tokens. Return a list of the document's counts, in the order of the vocabulary. Skip any token that isn't in it. One line is enough.


# %%
def count_vector(tokens, vocabulary):
    ### BEGIN SOLUTION
    return [tokens.count(token) for token in vocabulary]
    ### END SOLUTION


# %%
check(count_vector)

# %% [markdown] tags=["hints"]
# - The result has an entry for each token of the vocabulary, so loop over that.
# - `tokens.count(token)` says how often a token occurs in a list.

# %% [markdown] tags=["slide"]
# ### Fit on the training set only
#
# `fit` learns the vocabulary. `transform` counts with it, and never changes it. `fit_transform` does both.

# %% tags=["same-slide"]
tiny_bag = BagOfWords()
tiny_X = tiny_bag.fit_transform(tiny_texts)  # (documents, vocabulary)
pd.DataFrame(tiny_X.toarray(), tiny_texts, tiny_bag.get_feature_names_out()).astype(int)

# %% [markdown]
# Held-out texts must get `transform` alone. If you fit again on them, the columns change their meanings, and the weight learned for *dull* is applied to some other word. If you fit on all the texts together, the dev and test sets help to choose the features, and are no longer quite unseen. `make_pipeline` gets this right for you.

# %%
train, dev, _ = load_corpus("rotten").split(seed=0)
bag = BagOfWords()
X = bag.fit_transform(train.texts)  # (documents, vocabulary)

known = bag.transform(dev.texts).sum() / sum(len(tokenize(text)) for text in dev.texts)
print(f"{X.shape[0]:,} documents and {X.shape[1]:,} columns. {1 - known:.1%} of dev tokens are unknown.")

# %% [markdown] tags=["slide"]
# ## Nearly all zeros
#
# A sentence uses about twenty of those 14,000 columns. Here are the first rows of `X`, with a dot for each entry that isn't zero.

# %% tags=["same-slide"]
figures.plot_sparsity(X)

# %% [markdown]
# The stripes are tokens such as *the*, *a* and the full stop. A **sparse** matrix stores only the dots. The usual layout, *compressed sparse row* or CSR, is three arrays.

# %% [markdown] tags=["slide"]
# ### Store only what is there
#
# `data` holds the values, row after row. `indices` holds each value's column. Row $j$ runs from position `indptr[j]` to just before `indptr[j + 1]`.

# %% tags=["same-slide"]
print("data   ", tiny_X.data, "\nindices", tiny_X.indices, "\nindptr ", tiny_X.indptr)

sparse_bytes = X.data.nbytes + X.indices.nbytes + X.indptr.nbytes
dense_bytes = 8 * np.prod(X.shape)
print(f"X takes {sparse_bytes / 1e6:.1f} MB. With its zeros it would take {dense_bytes / 1e6:.0f} MB.")

# %% [markdown]
# Check the first row against the table above. It takes positions 0 to 2, which say: a 1 in column 2 (*film*), a 2 in column 3 (*fun*), and a 1 in column 5 (*the*).
#
# This saves time as well as memory. A zero adds nothing to the score $w \cdot \phi(d)$, so scoring a sentence takes about twenty multiplications, however large the vocabulary. Just never call `.toarray()` on a big matrix.
#
# ### Exercise 2 · Score without the zeros
#
# Given the three arrays of a CSR matrix and an array of weights `w`, return each row's $w \cdot \phi(d)$. Don't build the matrix. A document with no known tokens has an empty row.


# %%
def sparse_scores(data, indices, indptr, w):
    ### BEGIN SOLUTION
    return [data[start:end] @ w[indices[start:end]] for start, end in pairwise(indptr)]
    ### END SOLUTION


# %%
check(sparse_scores)

# %% [markdown] tags=["hints"]
# - `pairwise(indptr)` gives each row's `start` and `end`.
# - `w[indices[start:end]]` picks the weights of just that row's columns.

# %% [markdown] tags=["slide"]
# ## Which reviews are alike?
#
# Two documents are alike if their vectors point the same way. The **cosine** of the angle between vectors $u$ and $v$ measures that:
#
# $$\cos(u, v) = \frac{u \cdot v}{\|u\|\,\|v\|} \qquad\qquad \|u\| = \sqrt{\textstyle\sum_t u_t^2}$$
#
# $\|u\|$ is the vector's **length**. The cosine is 1 for the same mix of words, and 0 for no word in common.

# %% [markdown]
# Dividing by the lengths stops a long text from being close to everything. Try it on "the dull film" and "the superb cast". Each vector has three 1s, and so has length $\sqrt{3}$. They share one token, so the cosine is $1/3$.
#
# Yet all that these two reviews share is *the*. In longer texts it gets worse, since *the* is repeated most.
#
# **Binary** weighting, which records only whether a token is present, stops the repeats. But it cannot help here, where every count is already 0 or 1. For that we must ask how many documents hold the token. One that is in all of them can't tell any apart.

# %% [markdown] tags=["slide"]
# ### TF-IDF: frequent here, and rare elsewhere
#
# Token $t$ occurs $\text{tf}_{td}$ times in $d$, its **term frequency**. It is in $\text{df}_t$ of the $N$ training documents, its **document frequency**. Its **inverse document frequency** is
#
# $$\text{idf}_t = \log \frac{1 + N}{1 + \text{df}_t} + 1$$
#
# Multiply the two, and scale the vector to length 1:
#
# $$u_t = \text{tf}_{td} \cdot \text{idf}_t \qquad\qquad \phi(d) = u \,/\, \|u\|$$

# %% [markdown]
# The main part is $\log(N / \text{df}_t)$, which grows as a token gets rarer. The logarithm keeps a word that is a thousand times as rare from counting a thousand times as much. The 1s in the fraction act like one more document that holds every token, as in smoothing. The last 1 keeps a token that is everywhere from vanishing altogether. Books differ on these details, and we follow scikit-learn.
#
# Take "the fun fun film", with $N = 3$:
#
# | $t$ | tf | df | idf | $u_t$ | $\phi_t(d)$ |
# |---|---|---|---|---|---|
# | the | 1 | 3 | log(4/4) + 1 = 1 | 1 | 0.27 |
# | film | 1 | 2 | log(4/3) + 1 = 1.29 | 1.29 | 0.34 |
# | fun | 2 | 1 | log(4/2) + 1 = 1.69 | 3.39 | 0.90 |
#
# The last column is $u$ divided by its length, $\sqrt{1^2 + 1.29^2 + 3.39^2} = 3.76$.
#
# ### Exercise 3 · TF-IDF
#
# `counts` is a dense (documents, vocabulary) array. Take $N$ and df from these same documents, and return the array of their TF-IDF vectors, in the same shape. The row of an empty document should stay at zero.


# %%
def tfidf(counts):
    ### BEGIN SOLUTION
    df = (counts > 0).sum(axis=0)
    u = counts * (np.log((1 + len(counts)) / (1 + df)) + 1)
    lengths = np.sqrt((u**2).sum(axis=1, keepdims=True))
    return u / np.where(lengths > 0, lengths, 1)
    ### END SOLUTION


# %%
check(tfidf)

# %% [markdown] tags=["hints"]
# - `counts > 0` marks which documents hold which tokens. Sum it down the columns to get df.
# - `sum(axis=1, keepdims=True)` gives a column with a number for each row, ready to divide by.
# - Replace any length of 0 by 1 before you divide.

# %% [markdown] tags=["slide"]
# The package gets the same numbers as our table.

# %% tags=["same-slide"]
rows = {
    w: BagOfWords(weighting=w).fit_transform(tiny_texts).toarray()[0] for w in ["count", "binary", "tfidf"]
}
pd.DataFrame(rows, vocabulary).T.round(2).rename_axis(columns=tiny_texts[0])

# %% [markdown]
# Here is its code, which works on the CSR arrays directly. A column's number appears in `indices` once for each document that holds its token, so counting those numbers with `bincount` gives df. The idf is learned in `fit`, from the training texts alone, like the vocabulary. The fourth weighting, `"sublinear"`, is TF-IDF with $1 + \log \text{tf}$ in place of tf.

# %%
show_source(inverse_document_frequency, weigh)

# %% [markdown] tags=["slide"]
# ## A little word order
#
# No weighting can tell "good , not bad" from "bad , not good". An **n-gram** is a run of $n$ neighbouring tokens, and we can give each its own column.
#
# | $n$ | Name | In "not bad at all" |
# |---|---|---|
# | 1 | unigrams | not, bad, at, all |
# | 2 | bigrams | not bad, bad at, at all |
# | 3 | trigrams | not bad at, bad at all |

# %% [markdown]
# ### Exercise 4 · N-grams
#
# Return the list of the n-grams of exactly `n` tokens, in order. Write each as one string, with spaces between its tokens.


# %%
def ngrams(tokens, n):
    ### BEGIN SOLUTION
    return [" ".join(tokens[i : i + n]) for i in range(len(tokens) - n + 1)]
    ### END SOLUTION


# %%
check(ngrams)

# %% [markdown] tags=["hints"]
# - The n-gram that starts at position `i` is `tokens[i : i + n]`.
# - Four tokens hold three bigrams. How many n-grams do `len(tokens)` tokens hold?

# %% [markdown] tags=["slide"]
# ### Counting them
#
# `BagOfWords(ngrams=2)` counts the bigrams *and* the unigrams. Its result is that of this function:


# %% tags=["same-slide"]
def count_ngrams(text, longest):
    tokens = tokenize(text)
    windows = [tokens[i : i + n] for n in range(1, longest + 1) for i in range(len(tokens) - n + 1)]
    return Counter(" ".join(window) for window in windows)


print(dict(count_ngrams("not bad , not bad", longest=2)))

# %% [markdown]
# The package is faster: it numbers the tokens, and treats a bigram as a pair of numbers. Let's compare the tokens, and then the counts, on every training sentence.

# %%
distinct, numbers = number_tokens(train.texts, tokenize)
quick_tokens = [[distinct[number] for number in text] for text in numbers.split()]
print("The same tokens:", quick_tokens == [tokenize(text) for text in train.texts])

# %%
trigram_bag = BagOfWords(ngrams=3)
matrix = trigram_bag.fit_transform(train.texts)
names = trigram_bag.get_feature_names_out()

agree = [
    dict(zip(names[row.indices], row.data, strict=True)) == count_ngrams(text, longest=3)
    for row, text in zip(matrix, train.texts, strict=True)
]
print(f"The two agree on {sum(agree):,} of {len(agree):,} sentences.")

# %% [markdown] tags=["slide"]
# ### Text → tokens → vector → neighbours
#
# **Predict first.** Which tokens will choose the nearest reviews under counts? And under TF-IDF? Switch, and then try longer n-grams.

# %% tags=["same-slide"]
figures.explore_vectors(train)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Under counts the largest entries are *the* and *is*, so the nearest reviews are those that use these words a lot, whatever they say. Under TF-IDF the rare words *superb*, *mess* and *music* take over, and the nearest reviews all speak of a mess. They need not share a verdict: TF-IDF never sees a label, so it finds what is distinctive, which is not always what is useful.
#
# Longer n-grams add tens of thousands of columns, but only a few entries to this short text's vector. Now type "superb", and then "excellent". They have no column in common, so to a bag of words they are no more alike than "superb" and "potato".
#
# </details>

# %% [markdown] tags=["slide"]
# ### Do bigrams solve negation?
#
# Take four reviews. Each single word occurs once in each class, so no word is evidence of anything.

# %% tags=["same-slide"]
texts = ["very good", "not bad", "very bad", "not good"]
labels = ["positive", "positive", "negative", "negative"]


def p_positive(texts, labels, probes):
    models = {f"ngrams={n}": make_pipeline(BagOfWords(n), NaiveBayes()).fit(texts, labels) for n in (1, 2)}
    answers = {name: model.predict_proba(probes)[:, -1] for name, model in models.items()}  # the last class
    return pd.DataFrame(answers, probes).rename_axis(columns=f"P({max(labels)})").round(2)


p_positive(texts, labels, probes=texts).T

# %% [markdown]
# With unigrams the model can only answer 0.5, and no other choice of weights would get all four right. *Good* would have to beat *bad* after *very*, and lose to it after *not*, but a word has only one weight. With bigrams each phrase has a weight of its own, and all four come out on the right side. The classifier is still linear: the features do the hard part.

# %% [markdown] tags=["slide"]
# Now train on the real reviews, and ask for P(positive) of the probes.

# %% tags=["same-slide"]
p_positive(train.texts, train.labels, PROBES)

# %% [markdown]
# The last two probes are at last told apart, and in the right order, though both are still called negative. But "not bad at all" has got *worse*. The evidence shows why.

# %% tags=["slide"]
pairs = BagOfWords(ngrams=2)
X_pairs = pairs.fit_transform(train.texts)
evidence = NaiveBayes().fit(X_pairs, train.labels).evidence()
table = pd.DataFrame({"count": X_pairs.sum(axis=0).A1, "evidence": evidence}, pairs.get_feature_names_out())

table.reindex(["best", "the best", "at best", "not", "bad", "not bad", "at all"]).round(1).T

# %% [markdown] tags=["same-slide"]
# Bigrams learn that "at best" is negative. But a feature is only an *opportunity* to learn, and "not bad" was seen just twice.

# %% [markdown]
# Both times it was in a negative review. Meanwhile *bad* still casts its own vote, and "at all" adds another, since it mostly follows a complaint. Naive Bayes adds up these overlapping features as if they were independent. Nor does a bigram reach far: it misses the negation in "not very good". Homework 1 tries another way.

# %% [markdown] tags=["slide"]
# ## Most features are rare
#
# Being seen only twice is normal. Rank the tokens from the most common down, and plot their counts.

# %% tags=["same-slide"]
figures.plot_zipf(Counter(token for text in train.texts for token in tokenize(text)))

# %% [markdown]
# Both axes are logarithmic, and the line is nearly straight: ten times as far down the list, a token is roughly a tenth as common. This is **Zipf's law**, and it holds in many languages. A larger corpus doesn't remove the tail, because it brings new rare words of its own. For n-grams, the tail is nearly everything.

# %% tags=["slide"]
seen, in_dev = Counter(), Counter()
for tally, part in [(seen, train), (in_dev, dev)]:
    for text in part.texts:
        tally.update(count_ngrams(text, longest=3))

for n in (1, 2, 3):
    counts = np.array([count for gram, count in seen.items() if len(gram.split()) == n])
    new = np.mean([gram not in seen for gram in in_dev.elements() if len(gram.split()) == n])
    print(
        f"{len(counts):7,} {n}-grams, {np.mean(counts == 1):.0%} seen once. {new:.0%} of those in dev are new."
    )

# %% [markdown]
# A longer n-gram says more, but it seldom occurs again, so people rarely go beyond three. To save space, `BagOfWords(min_count=2)` keeps only the features that occur at least twice in training.

# %% [markdown] tags=["slide"]
# ### How much can we throw away?
#
# **Predict first.** With unigrams and bigrams, dropping what was seen once removes three features in four. How much accuracy goes with them?

# %% tags=["same-slide"]
figures.explore_pruning(train, dev)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Almost none. A feature that was seen once is unlikely to come again, and its weight rests on a single review. But keep going, and the loss is severe. The informative words, like *riveting*, are each fairly rare, and at 100 little is left but words like *the* and *of*. Pruning gives a smaller model, but seldom a better one.
#
# </details>

# %% [markdown] tags=["slide"]
# ### Feature selection
#
# To keep few features, let the labels choose them. Let $e$ be 1 if a token is present, and 0 if not. Its **mutual information** with the class is
#
# $$I = \sum_{e} \sum_{c} P(e, c) \log \frac{P(e, c)}{P(e)\,P(c)}$$
#
# Each $P$ is a share of the training documents. $I$ is 0 if token and class are independent, and large for a common token that favours one class.

# %%
holds = np.array([(X[train.labels == c] > 0).sum(axis=0).A1 for c in np.unique(train.labels)])  # (c, token)
lacks = np.unique(train.labels, return_counts=True)[1][:, None] - holds
joint = np.array([lacks, holds]) / len(train)  # P(e, c), with the shape (e, c, token)
independent = joint.sum(axis=1, keepdims=True) * joint.sum(axis=0, keepdims=True)  # P(e) P(c)
information = rel_entr(joint, independent).sum(axis=(0, 1))  # rel_entr(a, b) is a log(a / b)

# %% tags=["slide"]
for name, merit in [("most informative", information), ("most common", holds.sum(axis=0))]:
    kept = np.argsort(-merit)[:100]
    score = NaiveBayes().fit(X[:, kept], train.labels).score(bag.transform(dev.texts)[:, kept], dev.labels)
    print(f"The 100 {name} get {score:.1%}:", *bag.get_feature_names_out()[kept[:7]])

# %% [markdown]
# A hundred chosen words beat the hundred most common by a few points, but fall well short of the whole vocabulary, at 77%. Since the labels take part, select on the training set alone (see question 4).

# %% [markdown] tags=["slide"]
# ## Which features win?
#
# We try three weightings, with and without bigrams, on three splits of each corpus. To save time, `imdb` trains on 3,000 reviews.

# %% tags=["same-slide"]
accuracy = {}
corpora = {name: load_corpus(name) for name in ["rotten", "imdb"]}
for name, seed in tqdm(list(product(corpora, range(3))), leave=False):
    part, held_out, _ = corpora[name].split(seed)
    part = part.sample(3000) if name == "imdb" else part
    for n, weighting in product([1, 2], ["count", "binary", "tfidf"]):
        model = make_pipeline(BagOfWords(n, weighting), NaiveBayes()).fit(part.texts, part.labels)
        accuracy[name, seed, n, weighting] = model.score(held_out.texts, held_out.labels)

accuracy = pd.Series(accuracy).rename_axis(["corpus", "split", "ngrams", "weighting"])

# %% tags=["slide"]
figures.plot_settings(accuracy, "Long reviews gain from presence and from bigrams")

# %% [markdown]
# Each line joins results from one split, so compare along the lines. Here are the means.

# %%
(100 * accuracy).groupby(["corpus", "ngrams", "weighting"]).mean().unstack().round(1)

# %% [markdown]
# - **Presence against counts matters on `imdb`.** With unigrams, binary wins by a point or two on every split. A long review repeats its subject, a character's name perhaps, and Naive Bayes takes each repeat for fresh evidence. With bigrams the gap shrinks, and is no longer sure. On `rotten` the choice hardly matters, since a sentence seldom repeats a word.
# - **Bigrams gain two to four points on `imdb`**, with counts or presence, on every split. On `rotten` they help on one split and do little on the others. Few pairs recur in so little text.
# - **TF-IDF doesn't always help.** It is slightly ahead on `rotten`, and last of the three with bigrams on `imdb`.
#
# On `rotten` the splits differ as much as the settings do. Split 0 alone would have made bigrams look too good.
#
# Naive Bayes was derived for counts, but its formulas accept TF-IDF's fractions too. With another classifier, try the settings again.

# %% [markdown] tags=["slide"]
# ## Feature engineering
#
# A feature can be *any* number that you can compute from a text. Designing them by hand is **feature engineering**. Why not use what we know about reviews?

# %% tags=["same-slide"]
POSITIVE = {"good", "great", "best", "funny", "moving", "beautiful", "superb", "charming", "fun", "love"}
NEGATIVE = {"bad", "worst", "dull", "boring", "mess", "awful", "stupid", "poor", "waste", "fails"}
NEGATIONS = {"not", "no", "never", "isn't", "doesn't"}


def by_hand(texts):
    word_lists = [POSITIVE, NEGATIVE, NEGATIONS, {"?"}, {"!"}]
    return np.array([[sum(t in words for t in tokenize(text)) for words in word_lists] for text in texts])


# %% tags=["slide"]
makers = {
    "by hand": by_hand,
    "bag of words": bag.transform,
    "both": lambda texts: hstack([bag.transform(texts), by_hand(texts)]),
}
for name, make in makers.items():
    model = NaiveBayes().fit(make(train.texts), train.labels)
    print(f"{name:13} dev accuracy {model.score(make(dev.texts), dev.labels):.1%}")

print(f"{np.mean(by_hand(dev.texts).sum(axis=1) == 0):.0%} of dev sentences have none of our features.")

# %% [markdown]
# Our five features do little better than guessing, and most sentences have none of them. That is Zipf's law again: critics have thousands of ways to be rude. Added to the bag they change little, since it had already learned what we told it.
#
# Hand-made features help when they bring something that the bag lacks, such as an email's sender, or a large word list when labels are few. But each takes time, and serves one task in one language. From lesson 06 on, we let the model learn its features.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# A bag of n-grams is **quick, readable and hard to beat**. But it **sees nothing outside its window**, and it **doesn't know that two words are alike**. Here are two cosines, with bigrams:

# %% tags=["same-slide"]
for a, b in [
    ("i expected a good film , i got a bad film .", "i expected a bad film , i got a good film ."),
    ("superb acting", "excellent performances"),
]:
    u, v = pairs.transform([a, b]).toarray()
    print(f"{u @ v / np.linalg.norm(u) / np.linalg.norm(v):.2f}  {a}  |  {b}")

# %% [markdown]
# Two opposite verdicts have the very same vector, and two texts that mean the same have nothing in common. The networks of lessons 07 and 11 address both faults.
#
# ### Exercise 5 · Tokens that are learned (harder)
#
# Large language models deal with rare words by cutting them into common pieces, so that *unfunny* might become *un* and *funny*. A popular way to learn the pieces is **byte-pair encoding**. Start with every word cut into single characters, and then repeat:
#
# 1. Count each pair of neighbouring pieces within the words. A word that occurs five times counts five times.
# 2. Join the most common pair into one new piece, wherever it occurs, going from left to right.
#
# `counts` maps each word to its count. Return the list of the new pieces that `steps` rounds make, in order. For `{"fun": 3, "run": 2}` the first is `"un"`, with a count of 5, and the second is `"fun"`. Our inputs have no ties, and don't run out of pairs.


# %%
def learn_pieces(counts, steps):
    ### BEGIN SOLUTION
    words, learned = {word: list(word) for word in counts}, []
    for _ in range(steps):
        tally = Counter()
        for word, pieces in words.items():
            for pair in pairwise(pieces):
                tally[pair] += counts[word]
        left, right = max(tally, key=tally.get)
        learned.append(left + right)
        for pieces in words.values():
            for i in range(len(pieces)):  # the list shrinks, but a slice past its end is just empty
                if pieces[i : i + 2] == [left, right]:
                    pieces[i : i + 2] = [left + right]
    return learned
    ### END SOLUTION


# %%
check(learn_pieces)

# %% [markdown] tags=["hints"]
# - Keep each word's present list of pieces in a dictionary. It starts as `list(word)`.
# - In each round, fill a new `Counter` from `pairwise(pieces)`, adding the word's count each time.
# - `pieces[i : i + 2] = [left + right]` replaces two pieces by one.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Text → tokens → columns → weighting. Learn every step from the training set alone.
# - The vectors are long and sparse, so store and multiply only what isn't zero.
# - Binary weighting ignores repeats, and TF-IDF turns down common tokens. Choose on dev.
# - N-grams buy a little word order, and pay with many rare, overlapping features.
#
# Next, [lesson 04](04_logistic_regression.ipynb) keeps these features, and learns weights that allow for their overlap.

# %% [markdown]
# ## Questions
#
# **1.** You paste a review after itself. What happens to its unigram vector under each weighting?
#
# <details><summary>Answer</summary>
#
# The counts double. The binary vector stays the same. So does the TF-IDF vector, since $u$ and its length both double. Under all three, the cosine with the original is 1.
#
# </details>
#
# **2.** Which has the higher idf in `rotten`: *bad*, or the name of a director who is mentioned once? Which is the more useful?
#
# <details><summary>Answer</summary>
#
# The name has the highest idf that a known token can have, and is nearly useless. *Bad* is common, and very useful. The idf measures rarity, without looking at the labels.
#
# </details>
#
# **3.** With 14,000 tokens there are about 200 million possible bigrams. Why does our matrix have fewer than 100,000 columns?
#
# <details><summary>Answer</summary>
#
# Only the bigrams that occur in training get a column, and a corpus cannot hold more bigrams than it has tokens in all.
#
# </details>
#
# **4.** A friend keeps the 1,000 words that best separate the classes in the whole corpus, then splits it, and gets a fine test score. What went wrong?
#
# <details><summary>Answer</summary>
#
# The test labels helped to choose the words. Among thousands of rare words, some match the test labels by chance, and those were kept. Choosing features is part of training, so it must see the training set only.
#
# </details>
#
# **5.** *On paper.* Two TF-IDF vectors $u$ and $v$ have length 1. Show that ranking neighbours by their cosine is the same as ranking them by their distance.
#
# <details><summary>Answer</summary>
#
# $\|u - v\|^2 = u \cdot u - 2\,u \cdot v + v \cdot v = 2 - 2 \cos(u, v)$. So the distance falls exactly when the cosine rises.
#
# </details>
#
# ## Further reading
#
# - Manning, Raghavan and Schütze, *Introduction to Information Retrieval* (2008), covers tokenising in chapter 2, Zipf's law in chapter 5, and TF-IDF and the cosine in chapter 6.
# - Pang, Lee and Vaithyanathan, "Thumbs up? Sentiment Classification using Machine Learning Techniques" (2002), found that presence beats counts on film reviews.
# - Wang and Manning, "Baselines and Bigrams: Simple, Good Sentiment and Topic Classification" (2012), shows how far these features can go.
# - Sennrich, Haddow and Birch, "Neural Machine Translation of Rare Words with Subword Units" (2016), uses the method of exercise 5 to cut up words.

# %% [markdown] tags=["slide"]
# **Next:** [04 · Logistic regression](04_logistic_regression.ipynb)
