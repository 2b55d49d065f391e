# %% [markdown] tags=["slide"]
# # 13 · Word vectors
#
# **Can a program learn what a word means, with nobody to tell it?**
#
# By the end of this lesson you will be able to
#
# - turn unlabelled text into a vector for each word, by counting and by predicting;
# - show that the two ways aim at the same table;
# - test what the vectors know, what they confuse, and what prejudice they hold;
# - use them to train a classifier on fewer labels.

# %% [markdown]
# You need the cosine of lesson 03, logistic regression from lesson 04, the embeddings of lesson 07 and the CNN of lesson 11. This lesson opens part three. So far, every model has started out knowing no English, and our networks have hardly ever beaten a bag of words. The next four lessons show what changed that. Nothing is downloaded today.

# %%
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from tqdm.auto import tqdm

from textclf_core import BagOfWords, CNNClassifier, LogisticRegression, NaiveBayes, WordVectors, load_corpus
from textclf_core.explore import word_vectors as explorers
from textclf_core.explore import word_vectors_figures as figures
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.models import word_vectors
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.word_vectors import check
from textclf_core.teaching.source import show_source
from textclf_core.text.vocabulary import Vocabulary

# %% [markdown] tags=["slide"]
# ## A label teaches only the words that it touches
#
# Suppose that you had time to label just 200 sentences. How much of the language would your classifier meet?

# %% tags=["same-slide"]
train, dev, test = load_corpus("rotten").split(seed=0)
seen = set(BagOfWords().fit(train.sample(200, seed=0).texts).get_feature_names_out())
needed = set(BagOfWords().fit(dev.texts).get_feature_names_out())

print(f"{len(needed - seen) / len(needed):.0%} of the dev set's distinct words are new to it.")
print("Among them:", *[word for word in ["wonderful", "awful", "bland", "pointless"] if word not in seen])

# %% [markdown]
# A bag of words gives each word a column of its own. Whatever it learns about *boring* tells it nothing about *bland*, which means nearly the same: as one-hot vectors, those two have a cosine of 0, just like *boring* and *banana*. The embeddings of lesson 07 could share what they learn, but they start at random, and a word that is in no labelled text gets no gradient.
#
# You don't need a label to learn a word. Here is one that you have never met.

# %% [markdown] tags=["slide"]
# ### What does *glorpy* mean?
#
# > The second half is slow, predictable and **glorpy**.
# >
# > It was so **glorpy** that I fell asleep.
# >
# > Two **glorpy** hours that I will never get back.
#
# Words that occur in similar contexts tend to have similar meanings. This is the **distributional hypothesis**.

# %% [markdown]
# You guessed something like *boring*, because *boring* fits the same gaps. Lesson 09 used this idea in passing: a word is known by the company that it keeps, that is, by the words around it. Today we count those words directly. All that we need is plenty of text, and text without labels is cheap.

# %% [markdown] tags=["slide"]
# ## Count the contexts
#
# A word's **contexts** are the tokens within a **window** of a few places on each side of it. Let $T_{tu}$ be the number of times that word $t$ has context $u$. The table $T$ is the **co-occurrence matrix**.

# %% tags=["same-slide"]
figures.draw_window()

# %% [markdown]
# ### Exercise 1 · One text's contexts
#
# `tokens` is a list of word numbers, each below `words`. Return the array $T$, of shape (words, words), for a window of `window` places on each side. For `[0, 1, 2]` and a window of 1, word 1 has the contexts 0 and 2, and each of the others has only the context 1.


# %%
def count_contexts(tokens, words, window):
    ### BEGIN SOLUTION
    T = np.zeros((words, words))
    for i, t in enumerate(tokens):
        for j, u in enumerate(tokens):
            if 0 < abs(i - j) <= window:
                T[t, u] += 1
    return T
    ### END SOLUTION


# %%
check(count_contexts)

# %% [markdown] tags=["hints"]
# - Start from `np.zeros((words, words))`, and loop over every pair of positions `i` and `j`.
# - The pair counts if the distance `abs(i - j)` is at least 1 and at most `window`.

# %% [markdown] tags=["slide"]
# ### Four reviews, and a window of 1

# %% tags=["same-slide"]
tiny = Vocabulary()
tiny_tokens = tiny.learn(["a funny film", "a superb film", "a dull plot", "a slow plot"])
tiny_counts = word_vectors.count_pairs(tiny_tokens, len(tiny), window=1)

T = pd.DataFrame(tiny_counts.toarray().astype(int), tiny.tokens, tiny.tokens)  # (words, contexts)
T

# %% [markdown]
# `Vocabulary` numbers the words, and `count_pairs` does your exercise for many texts at once. Now read a *row* as a description of its word. *Funny* and *superb* never occur together, so their own entry is 0. Yet their rows are equal: both follow *a* and come before *film*. We call two words similar when their **rows** are similar, and we measure that by the cosine.
#
# There is a flaw. The rows of *funny* and *dull* each have two 1s, and share one of them, so their cosine is $1/2$. All that they have in common is *a*, which stands beside every adjective. In real text this flaw is much worse.

# %% [markdown] tags=["slide"]
# ### The commonest contexts say the least
#
# We count the training set of `imdb` with a window of 2, and throw its labels away.

# %% tags=["same-slide"]
unlabelled = load_corpus("imdb").split(seed=0)[0].texts
vocabulary = Vocabulary(max_size=5000)
counts = word_vectors.count_pairs(vocabulary.learn(unlabelled), len(vocabulary), window=2)
print(f"{len(unlabelled):,} reviews, {counts.sum():,.0f} pairs among the {len(vocabulary):,} commonest words")


def rows_of(table, words):
    rows = [vocabulary.index[word] for word in words]
    return pd.DataFrame(table[rows].toarray(), words, vocabulary.tokens)


three = ["alien", "piano", "boring"]
pd.DataFrame({word: row.nlargest(6).index for word, row in rows_of(counts, three).iterrows()}).T

# %% [markdown] tags=["slide"]
# ## Count the surprise: PMI
#
# Let $T_t$ be the total of row $t$, and $S$ the total of the table. The table is symmetric, so $T_u$ is the total of column $u$ too. A share $T_u / S$ of all contexts are $u$. So by chance alone, we would expect $T_t\,T_u / S$ of word $t$'s contexts to be $u$.
#
# $$\text{PMI}(t, u) = \log \frac{\text{observed}}{\text{expected}} = \log \frac{T_{tu}}{T_t\,T_u / S} = \log \frac{P(t, u)}{P(t)\,P(u)}$$
#
# This is the **pointwise mutual information**. We keep its positive part, the **PPMI**: $\;M_{tu} = \max(0, \text{PMI}(t, u))$.

# %% [markdown]
# By raw counts, an alien is much like a piano: both live among *the*, commas and full stops. PMI asks instead whether a pair is *more* common than chance would make it. It is 0 for independent words, and $\log 2$ for a pair that is twice as common as expected. The last form comes from dividing the top and the bottom by $S$. Lesson 03's mutual information is a mean of such logarithms, and *pointwise* says that we look at one pair alone.
#
# In the tiny table $S = 16$. The totals are 4 for *a*, and 2 for each other word. So
#
# $$\text{PMI}(\textit{funny}, \textit{a}) = \log \frac{1}{2 \cdot 4 / 16} = \log 2 \qquad\qquad \text{PMI}(\textit{funny}, \textit{film}) = \log \frac{1}{2 \cdot 2 / 16} = 2 \log 2$$
#
# *Film* now weighs twice as much as *a*, and the cosine of *funny* and *dull* falls from $1/2$ to $1/(1^2 + 2^2) = 1/5$.
#
# Why drop the negative values? A pair that was never seen has a PMI of $\log 0 = -\infty$, and most pairs were never seen. Nor can we trust them: if we expect a pair 0.1 times, its absence tells us almost nothing. Setting them to 0 also keeps the table sparse.
#
# ### Exercise 2 · PPMI
#
# `T` is a dense array of counts, which need not be square or symmetric. So take $T_t$ from the rows and $T_u$ from the columns. Every row and column has a total above 0. Return $M$.


# %%
def ppmi(T):
    ### BEGIN SOLUTION
    expected = np.outer(T.sum(axis=1), T.sum(axis=0)) / T.sum()
    return np.log(np.maximum(T / expected, 1))
    ### END SOLUTION


# %%
check(ppmi)

# %% [markdown] tags=["hints"]
# - `np.outer(a, b)` is the table of all products `a[t] * b[u]`.
# - $\max(0, \log r) = \log \max(1, r)$, and the second form never takes the logarithm of 0.

# %% [markdown]
# The package does the same on a sparse table. It visits only the pairs that were seen: `tocoo` lists their rows, their columns and their counts. Our table is symmetric, so one list of `totals` serves for both rows and columns.

# %%
show_source(word_vectors.positive_pmi)

# %% [markdown] tags=["slide"]
# ### The contexts with the highest PPMI

# %% tags=["same-slide"]
M = word_vectors.positive_pmi(counts)
print(f"{M.nnz / M.shape[0] ** 2:.0%} of the table is not zero.")
pd.DataFrame({word: row.nlargest(6).index for word, row in rows_of(M, three).iterrows()}).T

# %% [markdown]
# Now a row says something about its word. But it is 5,000 numbers long, and nearly all are zero. It also has the bag of words' old fault, one level down. If one word is seen beside *boring* and another beside *tedious* (long and boring), their rows get no credit for it, since those are different columns. We would like to merge the columns that behave alike.

# %% [markdown] tags=["slide"]
# ## Squeeze the table: the SVD
#
# Give each word a short vector $x_t$, and each context a short vector $y_u$, of $D$ numbers each. Choose them to make $\sum_{t, u} (M_{tu} - x_t \cdot y_u)^2$ as small as possible.

# %% tags=["same-slide"]
figures.draw_factorisation()

# %% [markdown]
# With so few numbers, the only way to do well is to find patterns that many words share. We could search for them by gradient descent, but linear algebra has the exact answer. The **singular value decomposition** (SVD) writes any matrix as a sum of simple terms:
#
# $$M_{tu} = s_1\,U_{t1} Y_{u1} + s_2\,U_{t2} Y_{u2} + s_3\,U_{t3} Y_{u3} + \cdots$$
#
# Term $j$ is one pattern. Column $j$ of $U$ says how much each word takes part in it, and column $j$ of $Y$ says the same of each context. These columns have length 1. The **singular value** $s_j$ is the term's strength, and the strongest comes first. Keeping only the first $D$ terms is called the **truncated SVD**, and no other vectors of $D$ numbers have a smaller squared error. We take that theorem on trust. (The number of terms is called the **rank**.) To get our two vectors, we share each strength equally between them:
#
# $$x_{tj} = U_{tj} \sqrt{s_j} \qquad\qquad y_{uj} = Y_{uj} \sqrt{s_j} \qquad\qquad j = 1, \dots, D$$
#
# Let's try it on a corner of the real table that is small enough to see. To work out the whole sum with matrices, multiply column $j$ of $U$ by $s_j$, which is `U * s`. Then a matrix product with $Y^\top$ adds up the terms.

# %%
some_words = ["boring", "dull", "tedious", "song", "music", "songs", "father", "mother", "sister"]
some_contexts = ["slow", "predictable", "pointless", "theme", "rock", "dance", "her", "his", "died"]
corner = rows_of(M, some_words)[some_contexts]

U, s, Y_transposed = np.linalg.svd(corner)
print("singular values:", s.round(1))
print("all nine terms give the table back:", np.allclose(U * s @ Y_transposed, corner, atol=1e-4))

# %% [markdown] tags=["slide"]
# **Predict first.** The table has nine rows. How many dimensions will it take to draw its main pattern?

# %% tags=["same-slide"]
explorers.explore_rank(corner)

# %% [markdown]
# <details><summary>What happened</summary>
#
# Three, one for each group of words. You could have read that from the singular values: three are large, and the other six add only details. Move $D$ to 3, and look closely. The pair (*sister*, *died*) is 0 in the table, but the vectors fill it in, because *sister* is otherwise like *father* and *mother*. So not all of the error is harmful. Some of it is the noise of a small sample, and leaving that out is how the vectors generalise.
#
# </details>
#
# The $x_t$ are our **word vectors**. They are embeddings, as in lesson 07, but made with no label and no network.
#
# ### Exercise 3 · Nearest neighbours
#
# `E` has a word vector in each row. The rows need not have length 1, and none is all zeros. Return the numbers of the `top` rows that have the largest cosines with row number `row`, the nearest first. Leave out that row itself.


# %%
def nearest_rows(E, row, top):
    ### BEGIN SOLUTION
    unit = E / np.linalg.norm(E, axis=1, keepdims=True)
    order = np.argsort(-(unit @ unit[row]))
    return order[order != row][:top]
    ### END SOLUTION


# %%
check(nearest_rows)

# %% [markdown] tags=["hints"]
# - Scale every row to length 1. Then one matrix product gives all the cosines.
# - `np.argsort(-cosines)` lists the rows from the largest cosine down.

# %% [markdown] tags=["slide"]
# ## The same thing, in the package
#
# `WordVectors` counts the 20,000 commonest words, takes the PPMI, keeps $D = 100$ dimensions, and scales each vector to length 1. Its default window is 5. We try 2 as well, and use that for most of the lesson.

# %% tags=["same-slide"]
by_window = {window: WordVectors(window=window).fit(unlabelled) for window in tqdm([2, 5], leave=False)}
counted = by_window[2]


def neighbours(vectors, words=("tedious", "three", "monday", "guitar", "italy")):
    return pd.DataFrame({word: vectors.nearest(word, top=6).index for word in words}).T


neighbours(counted)

# %% [markdown]
# That took seconds, and nobody told it about numbers, days, music or countries. A full SVD of so large a table would be far too slow, so `compress` calls a method that finds only the strongest terms, very nearly exactly. It starts from random numbers, which is why it takes a seed.

# %%
show_source(word_vectors.compress)

# %% [markdown] tags=["slide"]
# ### What counts as similar?
#
# **Predict first.** Is *batman* nearer to *superman* or to *gotham*, his city? Could that depend on the window? And how few dimensions are too few?

# %% tags=["same-slide"]
explorers.explore_neighbours(by_window)

# %% [markdown]
# <details><summary>What happened</summary>
#
# A narrow window finds words that could *replace* this one in a sentence: other heroes and monsters, and for *doctor* other jobs. A wider window brings in words from the same *topic*: *joker* and *gotham*, and for *doctor* the *patient*. Neither is the true meaning. The window is a hyperparameter, to be chosen for your task.
#
# With 2 dimensions, hundreds of words have a cosine of 1.00, and the list is nonsense. By 25 it makes sense. Now try *rock*, which can be music or a stone. It has just one vector, and the sense that is commoner in film reviews wins.
#
# </details>
#
# We can't draw 100 dimensions, but the SVD can help again. Take a few words' vectors, subtract their mean, and keep the two strongest terms. This is called **principal component analysis** (PCA). It shows the plane along which these words differ most.

# %% [markdown] tags=["slide"]
# ### A map of words
#
# **Predict first.** Where will *superb* fall? Then add words of your own.

# %% tags=["same-slide"]
explorers.explore_map(counted)

# %% [markdown]
# <details><summary>What happened</summary>
#
# *Superb* falls beside *awful* and *boring*: all three are things that one says about a film. Now type only words of opinion: `superb wonderful excellent brilliant awful terrible horrible dreadful`. The positive and the negative words now separate. The difference was in the vectors all along, but it was too small to show beside the difference between a country and a piano. A map hides whatever is not in its plane, so read the caption, and check a distance by its cosine.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Predict the contexts: skip-gram
#
# There is a second way to get $x_t$ and $y_u$. Train a classifier to tell real pairs from made-up ones.

# %% tags=["same-slide"]
figures.draw_skip_gram()

# %% [markdown]
# Lesson 07's language model learned embeddings by predicting a word, but its softmax had to score the whole vocabulary at each step. A yes-or-no question is far cheaper. For each real pair $(t, u)$, draw $k$ contexts $u_1, \dots, u_k$ at random, each context $u$ with probability $T_u / S$. So common ones are drawn more often. These are the **negative samples**. (Here *negative* means "not real", and has nothing to do with bad reviews.) The method is **skip-gram with negative sampling**, best known from the program *word2vec*.
#
# The labels come from the text itself, so we can have millions of them. Training of this kind is called **self-supervised**.

# %% [markdown] tags=["slide"]
# ### It is logistic regression on pairs
#
# The probability that a pair is real is $\sigma(x_t \cdot y_u)$. The loss is lesson 04's cross-entropy, for one example with the label 1 and $k$ with the label 0:
#
# $$\ell = -\log \sigma(x_t \cdot y_u) \;-\; \sum_{j=1}^{k} \log\big(1 - \sigma(x_t \cdot y_{u_j})\big)$$
#
# Think of $x_t$ as the weights, and of each $y$ as an example's features. Each example then adds **(probability − label) × features** to the gradient. The new part is that the features are learned too, by the same rule with the roles swapped.

# %% [markdown]
# Try one step by hand. Let $x_t = (0, 0)$, let the real context be $(2, 0)$, and let the one negative sample be $(0, 4)$. Both scores are 0, so both probabilities are $1/2$. The gradient is $(\tfrac12 - 1)(2, 0) + (\tfrac12 - 0)(0, 4) = (-1, 2)$. A step *against* it moves the word towards its real context, and away from the false one. Two words with the same contexts are pulled the same way, and so end up close together.
#
# ### Exercise 4 · The gradient of a word
#
# `x` is a word's vector and `real` is its context's. `noise` has a negative sample's vector in each row. Return the gradient of $\ell$ with respect to `x`. The sigmoid is `expit`.


# %%
def word_gradient(x, real, noise):
    ### BEGIN SOLUTION
    return (expit(real @ x) - 1) * real + expit(noise @ x) @ noise
    ### END SOLUTION


# %%
check(word_gradient)

# %% [markdown] tags=["hints"]
# - The real pair adds `(p - 1) * real`, where `p` is the sigmoid of its dot product.
# - `expit(noise @ x)` holds a probability for each negative sample. Multiply each row of `noise` by its own, and add the rows up.

# %% [markdown]
# The package gets its negative samples for nothing. It draws real pairs from the table $T$, in groups of $k + 1$, and each word takes the *other* pairs' contexts as its negatives. A group's labels then form an identity matrix, `np.eye`: 1 on the diagonal, and 0 elsewhere. You will meet this trick again in lesson 15.

# %%
show_source(word_vectors.pair_gradients)

# %% [markdown]
# Two more details make it quick. We keep only a fraction of the pairs of very common words, since the millionth *of the* teaches nothing. This is called **subsampling**, and `thin_out` does it. And each word has its own step size, which shrinks as it learns, much as in Adam.

# %% tags=["slide"]
predicted = WordVectors("skipgram", window=2, negatives=5, epochs=6).fit(unlabelled)
neighbours(predicted)

# %% [markdown] tags=["slide"]
# ### Two methods, one table
#
# Skip-gram's lists hold a few more stray words, but they are much like the counted ones. That is no accident. A pair turns up $T_{tu}$ times as a real pair, and about $k\,T_t\,T_u / S$ times as a negative sample. The best log-odds that a classifier can give it are the logarithm of that ratio:
#
# $$x_t \cdot y_u = \log \frac{T_{tu}}{k\,T_t\,T_u / S} = \text{PMI}(t, u) - \log k$$

# %% [markdown]
# Word $t$ is in $T_t$ real pairs. Each brings $k$ negative samples, and a share $T_u / S$ of those are $u$. That gives the second count. And the score $x_t \cdot y_u$ is the log-odds, as in any logistic regression. Question 1 asks you for the full proof, which is due to Levy and Goldberg.
#
# The argument assumes that every pair can have whatever score suits it, which needs long vectors. So let's test it with 100 dimensions on only 300 words. We compute the PMI from the subsampled table, since that is what skip-gram draws from, and plot the pairs that were seen at least 20 times.

# %%
few = Vocabulary(max_size=300)
few_counts = word_vectors.count_pairs(few.learn(unlabelled), len(few), window=2)
x, y = word_vectors.skip_gram(few_counts, size=100, negatives=5, epochs=20, seed=0, progress=True)

thinned = word_vectors.thin_out(few_counts).toarray()  # (words, contexts)
expected = np.outer(thinned.sum(axis=1), thinned.sum(axis=0)) / thinned.sum()
common = few_counts.toarray() >= 20
pmi, scores = np.log(thinned[common] / expected[common]), (x @ y.T)[common]
print(f"{common.sum():,} pairs; correlation {np.corrcoef(pmi, scores)[0, 1]:.2f}")

# %% tags=["slide"]
figures.plot_scores_against_pmi(pmi, scores, negatives=5)

# %% [markdown]
# Skip-gram never computed a PMI, and yet its scores follow the line. So both methods squeeze nearly the same table. They differ in which errors they care about: the SVD treats all entries alike, while skip-gram works hardest on the pairs that it sees most often.

# %% [markdown] tags=["slide"]
# ## What do the vectors know?
#
# ### Analogies
#
# If the step from *man* to *woman* is like the step from *actor* to *actress*, then $x_{\text{woman}} - x_{\text{man}} + x_{\text{actor}}$ should lie near $x_{\text{actress}}$.

# %% tags=["same-slide"]
puzzles = ["man woman actor", "good best bad", "father mother son", "man woman king", "france french japan"]
answers = {puzzle: counted.analogy(*puzzle.split(), top=4).index for puzzle in puzzles}
pd.DataFrame(answers).T.rename_axis("a is to b as c is to …")

# %% [markdown]
# Some are right, which is remarkable for a table of counts. The famous one, *king* to *queen*, fails here, and the list hints at why: in film reviews, *King* is often the writer Stephen King. And a few chosen examples prove little, so we should measure.
#
# ### Exercise 5 · Score the analogies (harder)
#
# The rows of `E` have length 1. `pairs` is a list of pairs of row numbers that share a relation, such as (*man*, *woman*) and (*boy*, *girl*). For every two different pairs $(a, b)$ and $(c, d)$, in both orders, find the row with the largest dot product with $x_b - x_a + x_c$, **other than $a$, $b$ and $c$**. Return the share of these questions whose answer is $d$.


# %%
def analogy_accuracy(E, pairs):
    ### BEGIN SOLUTION
    right = []
    for (a, b), (c, d) in permutations(pairs, 2):
        scores = E @ (E[b] - E[a] + E[c])
        scores[[a, b, c]] = -np.inf
        right.append(scores.argmax() == d)
    return np.mean(right)
    ### END SOLUTION


# %%
check(analogy_accuracy)

# %% [markdown] tags=["hints"]
# - `for (a, b), (c, d) in permutations(pairs, 2)` goes through all the questions.
# - To rule out a row, set its score to `-np.inf` before you take the `argmax`.

# %% [markdown]
# Why rule out the three words of the question? Let's score four relations both ways, and add a baseline that does no arithmetic at all: it answers with the nearest neighbour of $c$.

# %%
relations = {
    "gender": "man woman, boy girl, father mother, son daughter, brother sister, actor actress, king queen",
    "plural": "film films, actor actors, scene scenes, girl girls, car cars, song songs, child children",
    "past tense": "go went, see saw, take took, play played, make made, give gave, know knew",
    "nationality": "france french, japan japanese, italy italian, germany german, china chinese, india indian",
}


def ask(vectors, a, b, c, d):
    target = vectors.vector(b) - vectors.vector(a) + vectors.vector(c)
    nearest_of_all = vectors.vocabulary_.tokens[(vectors.vectors_ @ target).argmax()]
    return {
        "right": vectors.analogy(a, b, c, top=1).index[0] == d,
        "if a, b, c may answer": nearest_of_all == d,
        "c's neighbour alone": vectors.nearest(c, top=1).index[0] == d,
    }


# %% tags=["slide"]
shares = {}
for name, relation in relations.items():
    questions = permutations([pair.split() for pair in relation.split(",")], 2)
    shares[name] = pd.DataFrame([ask(counted, *first, *second) for first, second in questions]).mean()
pd.DataFrame(shares).T.round(2)

# %% [markdown]
# The arithmetic does beat the baseline, so the steps carry real information. But it is far from reliable, and the middle column is a warning. If the question's own words may answer, almost nothing is right. The step $x_b - x_a$ is short, so the sum usually stays nearest to $c$ itself. Many a famous analogy works only because that answer was forbidden.

# %% [markdown] tags=["slide"]
# ### *Good* lies near *bad*

# %% tags=["same-slide"]
both = {"counted": counted, "skip-gram": predicted}
pairs = ["good great", "good bad", "good superb", "best worst", "good piano"]
cosines = {
    name: [vectors.vector(a) @ vectors.vector(b) for a, b in map(str.split, pairs)]
    for name, vectors in both.items()
}
pd.DataFrame(cosines, pairs, dtype=float).round(2)

# %% [markdown]
# In both sets of vectors, *good* is nearer to *bad* than to *superb*. Opposites fit the same gaps: "the acting was ___", "a really ___ film". They agree in every way but one, and that one happens to be what our classifier is for. So *near* means "used alike", and not "means the same". The map showed that the difference is still there, in some direction. A few labels can find that direction, as we shall soon see.

# %% [markdown] tags=["slide"]
# ### The vectors learn our prejudices too
#
# Take the mean step from *he* to *she*, *his* to *her*, *man* to *woman* and *boy* to *girl*. A word's cosine with that direction says which way it leans.
#
# **Predict first.** Nothing in the definition of *nurse* or *engineer* mentions gender. Will they lean?

# %% [markdown]
# ### Exercise 6 · Which way does a word lean?
#
# Row $i$ of `starts` and row $i$ of `ends` are the vectors of one pair, such as *he* and *she*. Return the cosine between `x` and the mean of the steps from start to end.


# %%
def leaning(x, starts, ends):
    ### BEGIN SOLUTION
    direction = (ends - starts).mean(axis=0)
    return x @ direction / (np.linalg.norm(x) * np.linalg.norm(direction))
    ### END SOLUTION


# %%
check(leaning)

# %% [markdown] tags=["hints"]
# - `ends - starts` has one step in each row. Take the mean over the rows, with `axis=0`.
# - A cosine is a dot product divided by both lengths.

# %% [markdown]
# We measure with all three of our sets of vectors, so that one method's noise can't fool us. `transform` gives the mean vector of a text's words, and the mean of the steps is the step between the means.

# %%
jobs = ["boss", "dancer", "detective", "director", "doctor", "engineer", "lawyer", "maid", "nurse", "teacher"]
leanings = {}
for name, vectors in (both | {"counted, window 5": by_window[5]}).items():
    male, female = vectors.transform(["he his man boy", "she her woman girl"])
    leanings[name] = cosine_similarity(vectors.transform(jobs), [female - male])[:, 0]

# %% tags=["slide"]
figures.plot_leanings(pd.DataFrame(leanings, jobs))

# %% [markdown]
# In all three, *dancer*, *nurse* and *maid* lean towards *she*, while *boss*, *director* and *engineer* lean towards *he*. On *doctor* the sets disagree, so never judge a word by one measurement. The vectors report faithfully how these reviewers wrote about these films. This is **social bias**, which is not the same as the bias $b$ of a linear score.
#
# It matters once the vectors are used for decisions. A model that sorts job applications on top of them can treat *she* as evidence against *engineer*, even if its own labels were fair. Deleting the word *she* is no cure, since many other words lean the same way. So test the finished system: change only the names and the pronouns in a text, and see whether the answer changes.

# %% [markdown] tags=["slide"]
# ## Classify with them
#
# The simplest features for a text are the mean of its words' vectors.

# %% tags=["same-slide"]
draw_pipeline(
    "The features are learned first, from text with no labels",
    text='"a tedious film"',
    features="mean word vector\n$\\phi(d) = \\frac{1}{n} \\sum_i x_{t_i}$",
    score="$z = w \\cdot \\phi(d) + b$\nonly $D$ weights",
    loss="cross-entropy\n$-\\log P(c \\mid d)$",
    new=["features"],
)

# %% [markdown]
# This is route one of lesson 07. Learning from other text first is called **pretraining**. The score is still a sum of votes, since $w \cdot \phi(d)$ is the mean of the numbers $w \cdot x_{t_i}$. But now the labels set only 100 weights, and those give a vote to *every* word that has a vector. A label that lowers the vote of *boring* lowers that of *tedious* too.
#
# The vectors come from `imdb`, with a window of 5, and the labels from `rotten`. As in lesson 07, we **standardise** the features, which gives each a mean of 0 and a standard deviation of 1. We use a strong penalty, $C = 0.01$. We chose the window and $C$ on the dev set.

# %% [markdown] tags=["slide"]
# **Predict first.** Which model wins with 50 labels? And with all of them?

# %% tags=["same-slide"]
explorers.explore_labels(by_window[5], train, dev)

# %% [markdown]
# <details><summary>What happened</summary>
#
# With 200 or 1,000 labels, the mean vectors are several points ahead. The words below the chart show why. Naive Bayes has no opinion on a word that its labelled sentences lack, and gets others wrong from one unlucky sighting. With 200 labels, the vectors already give all eight the right sign. (They show the first of the five samples.) With 50 labels both models are poor, and their bands overlap.
#
# With all the labels the lead is gone. By then Naive Bayes has met most of the words that matter, and it has a weight for each, while the mean has squeezed a whole sentence into 100 numbers. Pretraining stands in for labels, and helps most when they are few.
#
# </details>
#
# We have made our choices, so here is the test set, once.

# %%
vectors, accuracy = by_window[5], {}
for size in [200, len(train)]:
    part = train.sample(size, seed=0)
    on_means = make_pipeline(StandardScaler(), LogisticRegression(C=0.01))
    on_means.fit(vectors.transform(part.texts), part.labels)
    counting = make_pipeline(BagOfWords(), NaiveBayes()).fit(part.texts, part.labels)
    accuracy[f"{size:,} labels"] = {
        "mean vectors": on_means.score(vectors.transform(test.texts), test.labels),
        "Naive Bayes": counting.score(test.texts, test.labels),
    }
pd.DataFrame(accuracy).round(3)

# %% [markdown] tags=["slide"]
# ### As a network's first embeddings
#
# A mean forgets word order, and a CNN doesn't. So copy the vectors into its matrix $E$. Then either keep them **frozen**, or **fine-tune** them: train them further, with the rest of the network.

# %% tags=["same-slide"]
starts = {
    "random": {"embedding_size": 100},
    "vectors, frozen": {"embeddings": vectors, "freeze_embeddings": True},
    "vectors, fine-tuned": {"embeddings": vectors},
}

# %% [markdown]
# To fit in a lecture, we train on 500 labelled sentences, three times over, with a new sample and a new seed each time. The table gives the accuracy on the dev set.

# %%
results = {name: {} for name in starts}
for seed in tqdm(range(3), leave=False):
    part = train.sample(500, seed)
    for name, start in starts.items():
        cnn = CNNClassifier(**start, random_state=seed, progress=False).fit(part.texts, part.labels)
        results[name][f"seed {seed}"] = cnn.score(dev.texts, dev.labels)

# %% tags=["same-slide"]
pd.DataFrame(results).T.round(3)

# %% [markdown]
# Random embeddings are worst on every seed, and frozen vectors are best. Why does fine-tuning do worse than freezing? It moves only the words that are in the 500 sentences, and moves them to fit those very sentences. Their neighbours stay behind, so *boring* no longer speaks for *tedious*. Frozen vectors can't overfit in that way.
#
# With all the labels the gap shrinks, as it did for the mean vectors. That run is too long for a lecture, so we quote it from the course's benchmark, `benchmarks/word_vectors.py`. On the test set, over three seeds, the CNN gets 75.0% from random embeddings and 76.8% from frozen vectors. Our vectors have read only 17,500 reviews. The vectors in Kim's paper had read 100 billion words, and on a similar corpus they lifted a CNN from 76.1% to 81.0% when frozen, and to 81.5% when fine-tuned.

# %% [markdown] tags=["slide"]
# ## One vector for each word is not enough
#
# Here are the probes, for the mean vectors with all the labels.

# %% tags=["same-slide"]
pd.DataFrame({"P(positive)": on_means.predict_proba(vectors.transform(PROBES))[:, 1]}, PROBES).round(2)

# %% [markdown]
# Both probes with "at all" are wrong: "not good at all" comes out positive, and "not bad at all" negative. The last two probes tie, as they must for any mean. *Bad* has the same vector after *not* as anywhere else, and *rock* has the same vector in "a rock band" as in "he threw a rock". Such vectors are called **static**. We have pretrained what each word means alone. How words change one another must still be learned from our few labels.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Words in similar contexts get similar vectors, and no labels are needed.
# - **Count:** co-occurrences, then PPMI, then a truncated SVD. **Predict:** logistic regression on real and made-up pairs. Both squeeze a table of PMI.
# - Near means "used alike". That includes opposites, and the writers' prejudices.
# - As features or as first embeddings, the vectors help most when labels are few.
#
# Next, [lesson 14](14_attention_and_transformers.ipynb) builds a network in which a word's vector depends on the words around it.

# %% [markdown]
# ## Questions
#
# **1. On paper.** Over a whole pass of skip-gram, one pair occurs $r$ times as a real pair and $m$ times as a negative sample, with $r, m > 0$. Its score is $z$. Write down its total loss, and prove that this is least at $z = \log(r / m)$. Deduce that $z = \text{PMI}(t, u) - \log k$.
#
# <details><summary>Answer</summary>
#
# The loss is $J(z) = -r \log \sigma(z) - m \log(1 - \sigma(z))$. Each example's slope is its probability minus its label, so
#
# $$J'(z) = r\,(\sigma(z) - 1) + m\,\sigma(z) = (r + m)\,\sigma(z) - r$$
#
# This rises with $z$, from $-r$ to $m$. So it crosses 0 exactly once, and that point is the minimum. There $\sigma(z) = r / (r + m)$. The odds $\sigma(z) / (1 - \sigma(z)) = e^z$ are then $r / m$. Put in $r = T_{tu}$ and $m = k\,T_t\,T_u / S$, and take the logarithm.
#
# </details>
#
# **2.** Two words each occur once in the corpus, side by side. What is their PMI, with a window of 1? Should you trust it?
#
# <details><summary>Answer</summary>
#
# Each has two contexts, so it is $\log\big(1 / (2 \cdot 2 / S)\big) = \log(S / 4)$. That is huge, and it rests on one sighting. PMI overrates rare pairs, as unsmoothed Naive Bayes overrated rare words. That is one reason to leave out the rarest words.
#
# </details>
#
# **3.** You train vectors twice, with different seeds. May you train a classifier on the first set, and give it features from the second?
#
# <details><summary>Answer</summary>
#
# No. Turn all the $x_t$ and all the $y_u$ by the same rotation, and every dot product stays the same, and so does the loss. Two runs can therefore agree on every cosine and on no coordinate. The vectors are part of the model: save them with it.
#
# </details>
#
# **4.** The vectors use no labels. Is it then harmless to fit them on your test texts too?
#
# <details><summary>Answer</summary>
#
# No label leaks, but the vectors get to know the test set's own words and topics, which they could not do for the texts that arrive tomorrow. The score may then be too high. Fit them on the training set and on other text, as we did.
#
# </details>
#
# ## Further reading
#
# - Mikolov, Sutskever, Chen, Corrado and Dean, "Distributed Representations of Words and Phrases and their Compositionality" (2013), brings negative sampling and the subsampling of common words to skip-gram.
# - Levy and Goldberg, "Neural Word Embedding as Implicit Matrix Factorization" (2014), shows that it factorises a shifted table of PMI.
# - Levy, Goldberg and Dagan, "Improving Distributional Similarity with Lessons Learned from Word Embeddings" (2015), finds that hyperparameters explain much of the gap between counting and predicting.
# - Nissim, van Noord and van der Goot, "Fair Is Better than Sensational" (2020), looks at what ruling out the question's words does to analogies.
# - Caliskan, Bryson and Narayanan, "Semantics derived automatically from language corpora contain human-like biases" (2017), finds in word vectors the biases that psychologists measure in people.
# - Kim, "Convolutional Neural Networks for Sentence Classification" (2014), compares random, frozen and fine-tuned embeddings.

# %% [markdown] tags=["slide"]
# **Next:** [14 · Attention and transformers](14_attention_and_transformers.ipynb)
