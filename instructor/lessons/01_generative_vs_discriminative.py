# %% [markdown] tags=["slide"]
# # 01 · Generative and discriminative models
#
# **To tell a positive review from a negative one, must you be able to write them?**
#
# By the end of this lesson you will be able to
#
# - tell a joint probability from a conditional one, and classify with either;
# - say of a model that you meet whether it is generative or discriminative;
# - predict which kind will win, and test your prediction with a learning curve.

# %% [markdown]
# You need lesson 00 and the idea of a probability.
#
# Two students must learn to sort letters into French and Spanish. The first learns both languages, well enough to write in them. Handed a letter, she asks, "In which language would I be more likely to write this?" The second learns neither. He studies a pile of sorted letters, and notices that *ñ* means Spanish and *ç* means French. He couldn't order a coffee, but he sorts the letters very well.
#
# She is **generative**, and he is **discriminative**. She has set herself a much harder task, so it seems that he should always win. Today we find out why he doesn't.

# %%
import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from textclf_core import BagOfWords, LogisticRegression, NaiveBayes, learning_curves, load_corpus
from textclf_core.explore import generative_vs_discriminative as figures
from textclf_core.explore.curves import plot_learning_curves
from textclf_core.explore.diagrams import draw_pipeline
from textclf_core.probes import PROBES
from textclf_core.teaching.exercises.generative_vs_discriminative import check

# %% [markdown] tags=["slide"]
# ## A world of one-word reviews
#
# Imagine that critics may write only one word, and that there are only three words. Here are a hundred reviews, counted by their class $c$ and their text, the document $d$.

# %% tags=["same-slide"]
counts = pd.DataFrame([[2, 18, 40], [18, 12, 10]], ["negative", "positive"], ["superb", "long", "dull"])
counts

# %% [markdown] tags=["slide"]
# ### The joint probability
#
# Pick a review at random. The **joint probability** $P(c, d)$ is the chance that it has class $c$ *and* text $d$. All six entries together sum to 1.

# %% tags=["same-slide"]
joint = counts / 100
joint

# %% [markdown]
# Add along a row, and you have the chance of that class whatever the text: $P(\text{positive}) = 0.18 + 0.12 + 0.10 = 0.4$. Add down a column, and you have the chance of that text whatever the class: $P(\textit{long}) = 0.18 + 0.12 = 0.3$. Such sums are called **marginal** probabilities, since people wrote them in the table's margins.
#
# But a classifier is *shown* the text. If that is *long*, only that column matters. It holds 30 reviews, of which 12 are positive, so the chance of positive is $12/30 = 0.4$.

# %% [markdown] tags=["slide"]
# ### The conditional probability
#
# The **conditional probability** $P(c \mid d)$, read "$c$ given $d$", is the chance of the class once we know the text. Keep one column, and rescale it so that it sums to 1:
#
# $$P(c \mid d) = \frac{P(c, d)}{P(d)} \qquad\qquad P(d) = \sum_{c'} P(c', d)$$
#
# Here $c'$ runs over all the classes.

# %% [markdown]
# ### Exercise 1 · From joint to conditional
#
# `joint` is a NumPy array with a row for each class and a column for each document. Return the array of $P(c \mid d)$, in the same shape. One line is enough.


# %%
def conditional(joint):
    ### BEGIN SOLUTION
    return joint / joint.sum(axis=0)
    ### END SOLUTION


# %%
check(conditional)

# %% [markdown] tags=["hints"]
# - `joint.sum(axis=0)` adds down each column, and `axis=1` adds along each row. Which gives $P(d)$?
# - Dividing a table by one row of numbers divides each column by its own number.

# %% [markdown] tags=["slide"]
# ### What the conditional forgets
#
# **Predict first.** Make *superb* five times as common in both classes (10 and 90). Which entries of each table will change?

# %% tags=["same-slide"]
figures.explore_joint_table()

# %% [markdown]
# <details><summary>What happened</summary>
#
# Every joint probability changes, and no conditional one does. Dividing by $P(d)$ throws away how common each text is. So many joint tables share one conditional table: you can go from left to right, but never back.
#
# Now set the two counts for *long* to 0. The joint table says that nobody writes that. The conditional is $0/0$. Remember this, because with real texts nearly every column is empty.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Two things that a model could learn
#
# A **generative** model learns the joint, $P(c, d)$. A **discriminative** model takes the text as given, and learns only how to get the class from it.

# %% tags=["same-slide"]
figures.draw_directions()

# %% [markdown]
# A generative model usually learns the joint in two pieces. Conditioning works along a row just as it does down a column, so $P(d \mid c) = P(c, d) / P(c)$. Multiply through by $P(c)$:
#
# $$P(c, d) = P(c)\,P(d \mid c)$$
#
# Read this as a story of how a review comes about. First the critic likes the film or doesn't, with probability $P(c)$, which is called the **prior**. Then the critic writes a text to suit, with probability $P(d \mid c)$, which is called the **likelihood**. You could follow that story to *generate* new reviews, which explains the name.
#
# Take care with the order around the bar. In our table $P(\textit{superb} \mid \text{positive}) = 18/40 = 0.45$, but $P(\text{positive} \mid \textit{superb}) = 18/20 = 0.9$.

# %% [markdown] tags=["slide"]
# ### Two rules for an answer
#
# Write $\hat{c}$ for the predicted class, and $\operatorname{argmax}_c$ for "the $c$ that makes this largest".
#
# $$\text{discriminative:} \quad \hat{c} = \operatorname*{argmax}_c \; P(c \mid d)$$
#
# $$\text{generative:} \quad \hat{c} = \operatorname*{argmax}_c \; P(c)\,P(d \mid c)$$
#
# They differ only by the factor $P(d)$. That is the same for every class, so it cannot change the winner.

# %% [markdown]
# Try it on *long*. The generative rule compares $0.6 \times 18/60 = 0.18$ for negative with $0.4 \times 12/40 = 0.12$ for positive. The discriminative rule compares $0.6$ with $0.4$. Both say negative. The two likelihoods are equal, at $0.3$, so the prior decides.
#
# ### Exercise 2 · The generative rule
#
# `prior` holds $P(c)$ for each class. `likelihood` holds $P(d \mid c)$, with a row for each class and a column for each document. Return an array with the number of the predicted class (0, 1, …) for each document.


# %%
def generative_rule(prior, likelihood):
    ### BEGIN SOLUTION
    return (prior[:, None] * likelihood).argmax(axis=0)
    ### END SOLUTION


# %%
check(generative_rule)

# %% [markdown] tags=["hints"]
# - First rebuild the joint table. `prior[:, None]` stands the priors in a column, so that each multiplies its own row.
# - `table.argmax(axis=0)` gives the row of the largest entry in each column.

# %% [markdown] tags=["slide"]
# ## If the rules agree, why choose?
#
# Because real texts don't fit in a table. With 10,000 words, there are $10{,}000^{20} = 10^{80}$ texts of twenty words, and we have seen a few thousand.
#
# So each model replaces the table by a formula with a manageable number of **parameters**, the numbers that training sets. The formula is an *assumption*, and the two kinds of model assume different things.

# %% [markdown]
# They also aim at different things. Training picks the parameters that make the training data as probable as possible. The documents are taken to be independent, so the probability of them all is a product with a factor for each. We take its logarithm, which has its peak in the same place and turns the product into a sum. (In this course $\log$ is always the natural logarithm.) For a generative model each factor is $P(c, d)$. We can split that the other way round, as $P(c \mid d)\,P(d)$, and its logarithm then falls into two terms.

# %% [markdown] tags=["slide"]
# ### What training makes large
#
# Summing over the training pairs $(c, d)$:
#
# $$\text{discriminative:} \quad \sum \log P(c \mid d)$$
#
# $$\text{generative:} \quad \sum \log P(c, d) \;=\; \underbrace{\sum \log P(c \mid d)}_{\text{get the labels right}} \;+\; \underbrace{\sum \log P(d)}_{\text{explain the texts}}$$
#
# The generative model has a second job, and the same parameters must do both.

# %% [markdown]
# If the model's story of the texts is about right, the second job helps: every detail of every text now says something about the parameters, so fewer examples are needed. If the story is wrong, the model bends its parameters to explain the texts, even where that makes its labels worse.
#
# In the course's picture, this is a choice of loss. A loss is something to make small, so we put a minus sign in front.

# %% tags=["slide"]
draw_pipeline(
    "Today's two models differ in their loss",
    text="a document $d$",
    features="word counts\n$\\phi(d)$",
    score="a weighted sum $z$\nfor each class",
    loss="$-\\log P(c, d)$\nor\n$-\\log P(c \\mid d)$",
    new=["loss"],
)

# %% [markdown] tags=["slide"]
# ## A race that we can watch
#
# Describe a review by just two features: $x_1$, how many positive words it has, and $x_2$, its length. It is now a point $x$ in a plane, and a classifier is a **boundary** between the classes.
#
# - **Generative:** assume that each class is a *round* cloud, and find its centre.
# - **Discriminative:** assume nothing about clouds, and move a line until it predicts the labels well.

# %% [markdown]
# We will make up the points, so that we know the truth. Each feature is measured from its average, so it can be negative. The discriminative model is **logistic regression**, which stays a black box until lesson 04. The generative one is simple enough to work out now.
#
# Its story is that a point of class $c$ falls near a centre $\mu_c$, with a chance that fades alike in every direction. This is the **Gaussian**, or normal, distribution:
#
# $$P(x \mid c) = \frac{1}{2\pi} \exp\left(-\tfrac{1}{2}\,\|x - \mu_c\|^2\right)$$
#
# Here $\|x - \mu_c\|$ is the distance from the point to the centre, and $\exp(a)$ is $e^a$. (For points in a plane, this is strictly a probability per unit of area, a *density*.) Training is easy, because the best $\mu_c$ is the mean of the class's points.
#
# Our classes are equally common, so the generative rule picks the larger likelihood, which means the nearer centre. What boundary does that make? The **dot product** $u \cdot v = u_1 v_1 + u_2 v_2$ lets us expand a squared distance as $\|x - \mu\|^2 = x \cdot x - 2\,\mu \cdot x + \mu \cdot \mu$. So the logarithm of the likelihood is $-\log 2\pi - \tfrac{1}{2}\,x \cdot x + \mu_c \cdot x - \tfrac{1}{2}\,\mu_c \cdot \mu_c$. Subtract one class's from the other's, and the first two terms cancel.

# %% [markdown] tags=["slide"]
# ### Round clouds give a straight line
#
# With centres $\mu_+$ and $\mu_-$:
#
# $$\log P(x \mid +) - \log P(x \mid -) = \underbrace{(\mu_+ - \mu_-)}_{w} \cdot\, x \;+\; \underbrace{\tfrac{1}{2}\,(\mu_- \cdot \mu_- - \mu_+ \cdot \mu_+)}_{b}$$
#
# Answer positive when the **score** $z = w \cdot x + b$ is above 0. The boundary $z = 0$ is a line, set by the **weights** $w$ and the **bias** $b$.
#
# So *both* models draw a line. They differ only in how they choose it.

# %% [markdown]
# Check it on centres at $(0, 0)$ for negative and $(2, 0)$ for positive. Then $w = (2, 0)$ and $b = -2$, so $z = 2x_1 - 2$. That is zero at $x_1 = 1$, halfway between them.
#
# ### Exercise 3 · Train a generative model
#
# `points` has a row for each point and a column for each feature. `y` holds 0 for a negative point and 1 for a positive one. Find the two centres, and return the pair `(w, b)` of the formula above.


# %%
def boundary(points, y):
    ### BEGIN SOLUTION
    negative, positive = points[y == 0].mean(axis=0), points[y == 1].mean(axis=0)
    return positive - negative, (negative @ negative - positive @ positive) / 2
    ### END SOLUTION


# %%
check(boundary)

# %% [markdown] tags=["hints"]
# - `points[y == 1]` keeps the positive rows, and `.mean(axis=0)` gives their centre.
# - In NumPy the dot product of `u` and `v` is `u @ v`.

# %% [markdown]
# But longer reviews have more positive words, whatever their class. The two features are **correlated**: they tend to rise together, which stretches each cloud along a slant. At a correlation of 0 the clouds are round, and the generative story is true. At 0.9 it is badly wrong.

# %% [markdown] tags=["slide"]
# ### The race
#
# **Predict first.** Who wins with 8 points and round clouds? And with 256 points and a correlation of 0.9?

# %% tags=["same-slide"]
figures.explore_boundaries()

# %% [markdown]
# <details><summary>What happened</summary>
#
# **With round clouds** the generative model is a point or two ahead on small samples, on average. Set 16 points and step through the samples. Its line depends on two means, which are fairly steady. The discriminative line depends mostly on the few points near the border, so it swings further. By 256 points both have almost reached the best possible line.
#
# **With slanted clouds** the best line tilts. Length says nothing by itself, but it tells us how many positive words to expect, and what matters is having many *for the length*. The discriminative model finds that tilt. The generative one cannot, since it knows only the centres, which have not moved. It stays at about 84% however many points it gets.
#
# </details>
#
# You have just seen two sources of error. **Variance** is error from the luck of the sample, and more data cures it. **Bias** is error from a wrong assumption, and more data does not. (The number $b$ only shares its name.) A strong assumption lowers variance at the risk of bias.

# %% [markdown] tags=["slide"]
# ## The race on real reviews
#
# **Naive Bayes**, from lesson 00, is generative. It assumes that words are unrelated within a class: the round cloud of text. **Logistic regression** is its discriminative twin. Both get the same word counts.

# %% tags=["same-slide"]
models = {
    "Naive Bayes": make_pipeline(BagOfWords(), NaiveBayes()),
    "logistic regression": make_pipeline(BagOfWords(), LogisticRegression()),
}

# %% [markdown]
# Both keep their default settings. A **learning curve** shows accuracy against the number of training examples. `learning_curves` draws a sample of each size from the training set, trains a fresh copy of each model on it, and measures that on the dev set. A small sample can be lucky or unlucky, so it does all this with five seeds. That makes a hundred models, and takes some seconds.

# %% tags=["slide"]
curves = {}
for name, largest in [("imdb", 10_000), ("rotten", 5_900)]:
    train, dev, _ = load_corpus(name).split(seed=0)
    curves[name] = learning_curves(models, train, dev, sizes=[100, 300, 1000, 3000, largest], seeds=5)

curves["imdb"].head(4)

# %% [markdown] tags=["same-slide"]
# **Predict first.** Sketch the two curves for `imdb`. Will they cross?

# %% tags=["slide"]
plot_learning_curves(curves, "Naive Bayes starts faster, and logistic regression needs data to pass it")

# %% [markdown]
# Each line is the mean of five seeds, and its band runs from the worst to the best. Since both models get the same sample, we can also subtract their accuracies seed by seed, and count who won.

# %%
runs = pd.concat(curves, names=["corpus"]).pivot_table("accuracy", ["corpus", "size", "seed"], "model")
lead = 100 * (runs["Naive Bayes"] - runs["logistic regression"])
columns = {"lead of Naive Bayes, in points": "mean", "seeds won, of 5": lambda gaps: (gaps > 0).sum()}

# %% tags=["slide"]
lead.groupby(["corpus", "size"]).agg(**columns).round(1)

# %% [markdown]
# On the long reviews of `imdb` the curves cross. With a few hundred reviews Naive Bayes is several points ahead. Somewhere past a thousand, logistic regression catches up, and at ten thousand it wins with every seed. The curve of Naive Bayes is flattening by then, held back by its assumption, just as the round clouds were.
#
# On the short sentences of `rotten` they never cross. Naive Bayes leads on average at every size, though at the smallest both are below 60%. A sentence holds about a ninth of the words of a full review, so our largest sample is about as much text as 700 reviews of `imdb`. And at that size the `imdb` curves had not crossed either.
#
# Ng and Jordan (2002) studied this pair of models, and explained the pattern. With endless data the discriminative one is usually at least as good, but the generative one can get near its own limit with far fewer examples. It is only a tendency. Where the curves cross depends on the corpus, the features and the settings. So draw the curve.
#
# ### Exercise 4 · Where do they cross?
#
# `sizes` is an array of rising sample sizes. `challenger` and `champion` hold two models' accuracies, with a row for each size and a column for each seed. Return the smallest size from which the challenger is strictly ahead **with every seed, at that size and at all larger ones**. Return `None` if there is no such size.


# %%
def overtakes(sizes, challenger, champion):
    ### BEGIN SOLUTION
    ahead = challenger > champion
    for row, size in enumerate(sizes):
        if ahead[row:].all():
            return size
    return None
    ### END SOLUTION


# %%
check(overtakes)

# %% [markdown] tags=["hints"]
# - `challenger > champion` is a table of `True` and `False`.
# - `table[row:].all()` asks whether everything from that row down is `True`.

# %% [markdown] tags=["slide"]
# ## The two families
#
# Many models of language predict something **hidden** from text that is **observed**. The hidden thing may be a label, a tag for each word, a parse tree or a translation. Ask one question of any of them:
#
# > **Does it give a probability to the observed text itself?**
#
# If so, it is generative. If it takes the text as given, it is discriminative.

# %% [markdown]
# **Predict first.** You don't need to know these models to sort them. Decide for each, and then look at the picture below.
#
# | Model | What it does |
# |---|---|
# | n-gram language model | gives each word a probability, from the few words before it |
# | conditional random field (CRF) | gives a probability to a sequence of tags, such as noun and verb, given the sentence |
# | hidden Markov model (HMM) | picks each tag from the tag before, and then a word for each tag |
# | perceptron | nudges a boundary whenever it makes a mistake |
# | probabilistic context-free grammar (PCFG) | grows a tree by choosing rules at random, until its leaves are words |
# | maximum-entropy classifier | picks the least committed $P(c \mid d)$ that agrees with the training data |
# | IBM translation model | tells how an English sentence turns into the French one that we see |
# | support vector machine (SVM) | finds the boundary with the widest gap around it |
# | Bayesian network | writes a joint probability as a product, with a factor for each variable |
# | neural classifier | passes the text through layers of weighted sums, to get $P(c \mid d)$ |

# %% tags=["slide"]
figures.draw_families()

# %% [markdown]
# - **Maximum entropy and logistic regression are one model.** Two lines of reasoning led to the same formula, and both names survive.
# - **Perceptrons and SVMs learn no probability at all**, only a boundary. They are discriminative, but they don't estimate $P(c \mid d)$. We meet them in lesson 05.
# - **A language model has nothing hidden.** It learns just $P(d)$. Train one for each class, though, and you have $P(d \mid c)$, which is a classifier.
# - **"Neural" is not a family.** Most neural classifiers are discriminative, because of their loss. In lesson 10 we train a network to be generative.
# - **The families come in pairs.** A CRF is to an HMM what logistic regression is to Naive Bayes: the same kind of score, trained for the conditional.

# %% [markdown] tags=["slide"]
# ## Strengths and drawbacks
#
# **A generative model can write.** Here is Naive Bayes, trained on `rotten`, making up a review for each class.

# %% tags=["same-slide"]
train, dev, _ = load_corpus("rotten").split(seed=0)
bag, writer = models["Naive Bayes"].fit(train.texts, train.labels)
for seed, c in enumerate(writer.classes_):
    print(f"{c}:", writer.sample(c, bag.get_feature_names_out(), length=14, random_state=seed))

# %% [markdown]
# Its story of the texts is plainly wrong, and yet it won the race on this corpus. A false model can be useful. Logistic regression cannot write even this much, since it has no $P(d \mid c)$ to draw from.

# %% [markdown] tags=["slide"]
# **It can tell when an input is strange.** Take round clouds centred on $(-1, 0)$ and $(1, 0)$, and a point far from both.

# %% tags=["same-slide"]
centres = np.array([[-1, 0], [1, 0]])
for x in [(1, 0), (5, 9)]:
    joint_at_x = 0.5 * np.exp(-((x - centres) ** 2).sum(axis=1) / 2) / (2 * np.pi)  # P(c) P(x|c)
    print(f"x = {x}: P(positive | x) = {joint_at_x[1] / joint_at_x.sum():.5f}, P(x) = {joint_at_x.sum():.0e}")

# %% [markdown]
# The conditional is *surer* of the far point than of the very centre of the positive cloud, because it knows only how far a point lies from the boundary. The marginal $P(x)$ gives the warning: nothing like this has been seen before. And since $P(d)$ needs no label, a generative model can also learn from text that nobody has labelled. Lesson 09 makes use of that.

# %% [markdown] tags=["slide"]
# **Neither kind sees what its features leave out.** Word counts hold no order, so the last two probes get one score from each model.

# %% tags=["same-slide"]
models["logistic regression"].fit(train.texts, train.labels)
answers = {name: model.predict_proba(PROBES)[:, -1] for name, model in models.items()}  # the last class
pd.DataFrame(answers, PROBES).rename_axis(columns=f"P({writer.classes_[-1]})").round(2)

# %% [markdown]
# Both models call "not bad at all" negative. To do better they would need richer features, such as pairs of words, and enough text to learn them from. But a pair is strongly correlated with the words in it. A generative model must either account for that in its story or suffer the bias, as the round clouds did. A discriminative model tells no story about its features, so you can give it any that you like.

# %% [markdown] tags=["slide"]
# | | Generative | Discriminative |
# |---|---|---|
# | Learns | $P(c)\,P(d \mid c)$ | $P(c \mid d)$, or just a boundary |
# | With little data | often ahead | depends more on the sample |
# | With much data | held back by its assumptions | usually ahead |
# | Correlated features | must be modelled, or do harm | are allowed for |
# | Writing text, noticing strange input, filling gaps | possible | not by itself |

# %% [markdown]
# ### Exercise 5 · A smudged review (harder)
#
# A generative model can classify a text with words missing, or *smudged*. It adds up the joint probability over everything that the missing words could have been, and only then conditions. A table of $P(c \mid d)$ alone could not do this, since it doesn't know which words are likely.
#
# `joint` has an axis for the class, and then an axis for each position in the review. So with two words, `joint[c, i, j]` is the probability of class `c` with word number `i` first and word number `j` second. `words` is a list with a word's number for each position, or `None` where it is smudged. Return the array of each class's probability, given the words that can be read. Make it work for reviews of any length.


# %%
def smudged(joint, words):
    ### BEGIN SOLUTION
    for word in words:  # each step removes the axis after the class
        joint = joint.sum(axis=1) if word is None else joint[:, word]
    return joint / joint.sum()
    ### END SOLUTION


# %%
check(smudged)

# %% [markdown] tags=["hints"]
# - Deal with one position at a time. If the first word is known, `joint[:, word]` keeps its part of the table. What should you do with that axis if it is smudged?
# - Either way the table loses an axis, and the next position becomes axis 1. At the end one number is left for each class.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A generative model learns $P(c, d) = P(c)\,P(d \mid c)$. A discriminative one learns $P(c \mid d)$, or just a boundary.
# - With the true probabilities their answers agree. With assumptions and limited data, they differ.
# - Assumptions help with little data, and may hurt with much. A learning curve over seeds shows where you stand.
#
# Next, [lesson 02](02_naive_bayes.ipynb) opens the first black box. How does Naive Bayes learn so much from so little?

# %% [markdown]
# ## Questions
#
# **1.** Your classifier has five topics, and you want to add a sixth. Which kind of model makes that easier?
#
# <details><summary>Answer</summary>
#
# The generative kind. Each class has its own $P(d \mid c)$, so you fit one more from the new documents, and update the priors. A discriminative model has learned how the five differ from each other. What set one apart may not do so any longer, so you train it again on all six.
#
# </details>
#
# **2.** In our table of one-word reviews, films get better: the prior of positive rises from 0.4 to 0.7, while the likelihoods stay as they were. Which verdicts change?
#
# <details><summary>Answer</summary>
#
# Only that for *long*. Its likelihood is 0.3 in both classes, so it follows the prior and turns positive. For *dull*, negative has $0.3 \times 40/60 = 0.2$ and positive has $0.7 \times 10/40 = 0.175$, so it stays negative, but only just. *Superb* was positive already.
#
# </details>
#
# **3.** The round-cloud model failed on slanted clouds. Does that show that generative models cannot cope with correlated features?
#
# <details><summary>Answer</summary>
#
# No, it shows that this story was wrong. A model that also estimates the clouds' shared slant, called linear discriminant analysis (generative, despite its name), approaches the best line. A better story has more parameters, though, and so needs more data. With 10,000 words there are about 50 million pairs to correlate.
#
# </details>
#
# **4.** You have 200 labelled reviews today, and expect 50,000 next year. What do you do?
#
# <details><summary>Answer</summary>
#
# Start with Naive Bayes, and keep a dev set. Draw both learning curves again as the labels arrive, and switch when they cross.
#
# </details>
#
# **5.** *On paper.* We said that the best centre of a round cloud is the mean of its points. Prove it: find the $\mu$ that makes $\sum_i \log P(x_i \mid c)$ largest.
#
# <details><summary>Answer</summary>
#
# The sum is a constant minus $\frac{1}{2} \sum_i \|x_i - \mu\|^2$. Write $\bar x$ for the mean of the $N$ points, and expand: $\sum_i \|x_i - \mu\|^2 = \sum_i \|x_i - \bar x\|^2 + 2\,(\bar x - \mu) \cdot \sum_i (x_i - \bar x) + N\,\|\bar x - \mu\|^2$. The first term doesn't hold $\mu$, and the middle one is 0, since $\sum_i (x_i - \bar x) = 0$. The last is smallest, at 0, when $\mu = \bar x$.
#
# </details>
#
# ## Further reading
#
# - Ng and Jordan, "On Discriminative vs. Generative Classifiers: A comparison of logistic regression and naive Bayes" (2002), is the source of our race.
# - Bishop, *Pattern Recognition and Machine Learning* (2006), section 1.5.4, compares learning the joint, the conditional and only a boundary. Section 4.2 works through Gaussian clouds.
# - Sutton and McCallum, "An Introduction to Conditional Random Fields" (2012), sets out the pairs of generative and discriminative models.

# %% [markdown] tags=["slide"]
# **Next:** [02 · Naive Bayes](02_naive_bayes.ipynb)
