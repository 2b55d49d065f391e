# %% [markdown]
# # Homework 6 · The second referee
#
# Imagine that you are asked to referee a short paper. It sorts news paragraphs by topic with a small CNN, and it makes three claims:
#
# 1. *"Our convolution needs no special layer. It is one matrix product, and exactly equal to torch's."*
# 2. *"Keeping each filter's three best matches beats keeping one. The gain in macro-F1 is significant."*
# 3. *"We tested on two thousand paragraphs, so our margins of error are tiny."*
#
# The authors sent no code. A careful referee builds the thing, so you will write their convolution and their pooling, and then a test that works for any measure. Then you will write your report.
#
# **You need** lessons 11 and 12, and two to three hours. There are six questions for code (85 points) and one for the report (15 points). No answer needs an earlier one, so if you are stuck, move on.
#
# **How to work.** Replace each `raise NotImplementedError` with your code, keep the function's name, and run the `check` below it. Add cells and helper functions as you like. A question earns its points when it passes that check and a hidden one, which tries other inputs under the same rules. Before you hand in this file, save it, open a terminal (File → New → Terminal) and run `textclf check hw6`.

# %%
import numpy as np
import torch
from IPython.display import display
from torch import nn, tensor

from textclf_core.teaching.checks import Case
from textclf_core.teaching.exercises.hw6 import check

# %% [markdown]
# ## Part 1: a convolution is one matrix product
#
# Lesson 11 computed a match for one window and one filter at a time. But a match is a dot product of $sD$ numbers with $sD$ weights, where $s$ is the width and $D$ the size of an embedding. So copy each window into a row of its own, its $s$ embeddings end to end. This is **unfolding**. One product with a matrix of filters then gives every match at once. One filter's matches along the text are its **feature map**.
#
# The paper also lets a window skip. With **dilation** $r$, its tokens stand $r$ apart, so that the same number of weights reaches further. The window that ends at position $i$ is
#
# $$\big[\,x_{i-(s-1)r} \;;\; \dots \;;\; x_{i-r} \;;\; x_i\,\big]$$
#
# Any $x$ outside the text is zeros, and a semicolon joins vectors end to end. As in the lesson, windows hang over both ends, so $i$ runs over $n + (s-1)r$ places. Here are the windows of width 2 for a text of three tokens, $A$, $B$ and $C$:
#
# | Row | 0 | 1 | 2 | 3 | 4 |
# |---|---|---|---|---|---|
# | $r = 1$ | 0 ; A | A ; B | B ; C | C ; 0 | |
# | $r = 2$ | 0 ; A | 0 ; B | A ; C | B ; 0 | C ; 0 |
#
# In this part, don't use a library's convolution, `unfold`, `fold`, `as_strided` or `sliding_window_view`. The check notices. Slices, `torch.cat` and `@` are all that you need.
#
# ### Question 1 · Unfold (15 points)
#
# `x` has the shape (texts, positions, D). Return the windows, with the shape (texts, positions + (width − 1) · dilation, width · D). The width and the dilation are at least 1, and a text may be shorter than a window.


# %% nbgrader={"grade": false, "grade_id": "all_windows", "locked": false, "schema_version": 3, "solution": true}
def all_windows(x, width, dilation):
    ### BEGIN SOLUTION
    texts, positions, D = x.shape
    reach = (width - 1) * dilation
    edge = x.new_zeros(texts, reach, D)
    padded = torch.cat([edge, x, edge], dim=1)
    places = [padded[:, j * dilation : j * dilation + positions + reach] for j in range(width)]
    return torch.cat(places, dim=2)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_all_windows", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(all_windows)
### BEGIN HIDDEN TESTS
check.hidden(
    all_windows,
    "several texts, a width of 1, and a dilated window that is longer than the text",
    Case(tensor([[[0.5, 2]], [[3, 4]]]), 1, 3, expect=[[[0.5, 2]], [[3, 4]]]),
    Case(
        tensor([[[1.0], [2]], [[3], [4]]]),
        3,
        2,
        expect=[
            [[0, 0, 1], [0, 0, 2], [0, 1, 0], [0, 2, 0], [1, 0, 0], [2, 0, 0]],
            [[0, 0, 3], [0, 0, 4], [0, 3, 0], [0, 4, 0], [3, 0, 0], [4, 0, 0]],
        ],
    ),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - First put $(s-1)r$ vectors of zeros at each end of every text.
# - Loop over the few places of a window, not over the many windows. Read the first entries along one line of the table: they are one slice of the padded text. So are the second entries.
# - Join the slices along the last dimension.

# %% [markdown]
# ### Question 2 · Every match at once (10 points)
#
# `windows` has the shape (texts, windows, width · D), laid out as in question 1. `weight` and `bias` are those of an `nn.Conv1d`, with the shapes (filters, D, width) and (filters,). Return the matches, before any ReLU, with the shape (texts, windows, filters). Use torch's operations throughout, since the gradient must reach the weights.
#
# Look closely at the order of the dimensions. The wrong order gives the right shape.


# %% nbgrader={"grade": false, "grade_id": "all_matches", "locked": false, "schema_version": 3, "solution": true}
def all_matches(windows, weight, bias):
    ### BEGIN SOLUTION
    rows = weight.transpose(1, 2).flatten(1)  # (filters, width · D)
    return windows @ rows.T + bias
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_all_matches", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(all_matches)
### BEGIN HIDDEN TESTS


def _from_torchs_layer(filters, D, width):
    random = torch.Generator().manual_seed(width)
    x, weight = torch.randn(2, width, D, generator=random), torch.randn(filters, D, width, generator=random)
    bias = torch.randn(filters, generator=random)
    expect = nn.functional.conv1d(x.transpose(1, 2), weight, bias).transpose(1, 2)
    return Case(x.flatten(1)[:, None], weight, bias, expect=expect)


check.hidden(
    all_matches,
    "several texts, and other widths, sizes and numbers of filters",
    _from_torchs_layer(4, 2, 3),
    _from_torchs_layer(6, 3, 2),
    _from_torchs_layer(1, 3, 1),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - A row of `windows` lists all $D$ entries of its first token, and then those of its second. In what order does `weight[f].flatten()` list a filter's weights?
# - `transpose` swaps two dimensions. `reshape` and `flatten` never change the order of the numbers.

# %% [markdown]
# ### Question 3 · Fold the gradient back (15 points)
#
# Unfolding only copies numbers, and lesson 06 told us what happens to the gradient of something that is used several times. `G` is the gradient of the loss at the windows, so it has the shape that question 1 returns. Return the gradient at `x`, with the shape (texts, positions, D). Work it out yourself, without `backward` or `grad`.


# %% nbgrader={"grade": false, "grade_id": "windows_backward", "locked": false, "schema_version": 3, "solution": true}
def windows_backward(G, width, dilation):
    ### BEGIN SOLUTION
    reach = (width - 1) * dilation
    positions = G.shape[1] - reach
    starts = [reach - j * dilation for j in range(width)]
    parts = zip(starts, G.chunk(width, dim=2), strict=True)
    return sum(part[:, start : start + positions] for start, part in parts)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_windows_backward", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(windows_backward)
### BEGIN HIDDEN TESTS


def _from_the_autograd(positions, D, width, dilation):
    x, reach = torch.zeros(2, positions, D, requires_grad=True), (width - 1) * dilation
    windows = nn.functional.pad(x, (0, 0, reach, reach)).unfold(1, reach + 1, 1)[..., ::dilation]
    windows = windows.transpose(2, 3).flatten(2)
    G = torch.randn(windows.shape, generator=torch.Generator().manual_seed(width))
    windows.backward(G)
    return Case(G, width, dilation, expect=x.grad)


check.hidden(
    windows_backward,
    "several texts, longer embeddings, a width of 1, and wide dilated windows",
    _from_the_autograd(4, 2, 3, 2),
    _from_the_autograd(1, 3, 4, 3),
    _from_the_autograd(3, 2, 1, 1),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - In the table, find every copy of $A$. Its gradient is the sum of the entries of `G` at those spots. What lands on a zero is thrown away.
# - `G.chunk(width, dim=2)` gives one tensor for each place of the window. In the last of them, the text begins at row 0. Where does it begin in the one before?

# %% [markdown]
# ## Part 2: keep the best few
#
# Max-over-time pooling cannot tell one mention of *election* from three, nor which of two phrases came first. **k-max pooling** (Kalchbrenner, Grefenstette and Blunsom 2014) keeps each filter's $k$ largest values, *in the order in which they occur*. With $k = 3$, the values 2, 7, 1, 9, 4, 3 become 7, 9, 4.
#
# ### Question 4 · k-max pooling (20 points)
#
# `a` has the shape (texts, windows, filters). Only the first `counts[j]` windows of text $j$ are real, and the others may hold any finite number. Return the pooled values, with the shape (texts, k, filters).
#
# - Each filter of each text makes its own choice. Real values may be negative, and as low as you like.
# - Between equal values, choose the earlier.
# - A text with fewer than $k$ real windows, or none, keeps those that it has, followed by zeros. Even the whole batch may have fewer than $k$ windows.
# - The gradient must reach `a`, so stay in torch. Loops will pass the check, but will make the experiment very slow.


# %% nbgrader={"grade": false, "grade_id": "k_max", "locked": false, "schema_version": 3, "solution": true}
def k_max(a, counts, k):
    ### BEGIN SOLUTION
    a = nn.functional.pad(a, (0, 0, 0, max(k - a.shape[1], 0)))
    real = (torch.arange(a.shape[1]) < counts[:, None])[:, :, None]
    ranked = a.masked_fill(~real, -torch.inf).argsort(dim=1, descending=True, stable=True)
    chosen = ranked[:, :k].sort(dim=1).values
    return (a * real).gather(1, chosen)
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_k_max", "locked": true, "points": 20, "schema_version": 3, "solution": false}
check(k_max)
### BEGIN HIDDEN TESTS
check.hidden(
    k_max,
    "equal values, very low values, an empty text, and a batch with fewer than k windows",
    Case(tensor([[[2.0, 1], [5, 1], [2, 3], [1, 1]]]), tensor([4]), 2, expect=[[[2, 1], [5, 3]]]),
    Case(
        tensor([[[-3e12], [-1e12], [-2e12], [0]], [[4], [4], [4], [4]]]),
        tensor([3, 0]),
        2,
        expect=[[[-1e12], [-2e12]], [[0], [0]]],
    ),
    Case(tensor([[[1.0], [-2]], [[3], [8]]]), tensor([2, 1]), 3, expect=[[[1], [-2], [0]], [[3], [0], [0]]]),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - Choose *positions* first, and fetch the values last. `a.gather(1, positions)` does the fetching, where `positions` has the shape of the result.
# - Give the padding `-torch.inf` while you choose. `argsort` with `descending=True, stable=True` ranks the positions and keeps equal values in their order, which `topk` doesn't promise.
# - Sort the chosen positions. Any that are padding then come last, and you can turn them into zeros.

# %% [markdown]
# ## Part 3: a test for any measure
#
# McNemar's test speaks only of accuracy, and the paper reports macro-F1. We would like to try both models on many new test sets, and watch how their difference varies. We have only one. The **bootstrap** lets that one stand in for the world: draw $n$ of its $n$ texts *with replacement*, so that some come twice and some not at all. That is a **resample**. In a **paired** bootstrap, both models are scored on the same resample.
#
# Call the models A and B. Let $\delta$ be A's measure minus B's, on the real test set. Let $\delta_1, \dots, \delta_R$ be the same on each of $R$ resamples.
#
# - The **95% interval** runs from the 0.025 quantile of the $\delta_j$ to their 0.975 quantile. (The $q$ **quantile** is the value that a share $q$ of them lie below.)
# - The $\delta_j$ scatter around $\delta$, so $\delta_j - \delta$ shows what luck alone can do. The **p-value** asks how often luck does as much as we saw, in either direction:
#
# $$\text{p-value} = \frac{1 + \text{the number of } j \text{ with } |\delta_j - \delta| \ge |\delta|}{1 + R}$$
#
# The two 1s count the real test set as one more draw. They keep us from claiming a p-value of 0 after only $R$ tries.
#
# ### Question 5 · The paired bootstrap (15 points)
#
# `truth`, `a` and `b` are NumPy arrays with the true classes and two models' predictions. `measure(truth, predicted)` returns a number, and may care which argument is which. The drawing has been done for you: `resamples` is a list of arrays of row numbers, which may differ in length.
#
# Return the four numbers `(delta, low, high, p_value)`. Use `np.quantile` with its default method. Rounding can spoil an exact tie, so count a resample if it comes within `1e-9` of $|\delta|$. Don't use SciPy's `bootstrap`.


# %% nbgrader={"grade": false, "grade_id": "paired_bootstrap", "locked": false, "schema_version": 3, "solution": true}
def paired_bootstrap(truth, a, b, measure, resamples):
    ### BEGIN SOLUTION
    delta = measure(truth, a) - measure(truth, b)
    deltas = np.array([measure(truth[r], a[r]) - measure(truth[r], b[r]) for r in resamples])
    low, high = np.quantile(deltas, [0.025, 0.975])
    as_large = np.abs(deltas - delta) >= abs(delta) - 1e-9
    return delta, low, high, (1 + as_large.sum()) / (1 + len(deltas))
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_paired_bootstrap", "locked": true, "points": 15, "schema_version": 3, "solution": false}
check(paired_bootstrap)
### BEGIN HIDDEN TESTS


def _recall(truth, predicted):
    return np.mean(predicted[truth == 1] == 1)


check.hidden(
    paired_bootstrap,
    "another measure, equal models, a lead for B, and a tie that rounding spoils",
    Case(*np.array([[1, 0], [1, 1], [1, 1]]), _recall, [np.array([0, 0])], expect=(0, 0, 0, 1)),
    Case(
        *np.array([[1, 1, 1, 0], [1, 1, 0, 1], [1, 1, 1, 0]]),
        _recall,
        [np.array([2, 2, 3]), np.array([0, 1, 2, 3]), np.array([0, 2])],
        expect=(-1 / 3, -0.975, -0.5 + 0.95 / 6, 0.5),
    ),
    Case(
        *np.array([[1, 1, 1, 1, 1], [1, 1, 1, 1, 0], [1, 1, 1, 0, 0]]),
        _recall,
        [np.array([3, 3, 4, 4, 4])],
        expect=(0.2, 0.4, 0.4, 1),
    ),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - For each resample, index all three arrays with the same rows.
# - $\delta$ comes from the whole test set. It is not the mean of the $\delta_j$.

# %% [markdown]
# The interval and the test of lesson 12 both assumed that the test texts are independent, and so does drawing them one by one. But the paper's paragraphs come from articles. If one paragraph about a footballer's tax bill fools a model, the rest of that article may well fool it too. A resample should imitate how the data were gathered, so it should draw *whole articles*.
#
# ### Question 6 · Resample whole groups (10 points)
#
# `groups` is an array with each text's article, as a name or a number. An article's texts need not stand together. Number the distinct articles from 0, in *sorted* order. Each row of the array `draws` lists the numbers of the articles drawn for one resample.
#
# Return a list with an array of row numbers for each resample. It holds the rows of the first article drawn, in increasing order, then those of the second, and so on. An article that is drawn twice appears twice.


# %% nbgrader={"grade": false, "grade_id": "group_resamples", "locked": false, "schema_version": 3, "solution": true}
def group_resamples(groups, draws):
    ### BEGIN SOLUTION
    members = [np.flatnonzero(groups == name) for name in np.unique(groups)]
    return [np.concatenate([members[number] for number in drawn]) for drawn in draws]
    ### END SOLUTION


# %% nbgrader={"grade": true, "grade_id": "check_group_resamples", "locked": true, "points": 10, "schema_version": 3, "solution": false}
check(group_resamples)
### BEGIN HIDDEN TESTS
check.hidden(
    group_resamples,
    "articles whose numbers have gaps, scattered texts, and a single article",
    Case(
        np.array([70, 9, 70, 12, 9, 70]),
        np.array([[2, 0, 2], [1, 1, 1]]),
        expect=[[0, 2, 5, 1, 4, 0, 2, 5], [3, 3, 3]],
    ),
    Case(np.array(["only", "only"]), np.array([[0]]), expect=[[0, 1]]),
)
### END HIDDEN TESTS

# %% [markdown] tags=["hints"]
# - `np.unique` sorts. Find each article's rows once, before the loop over the resamples.
# - `np.isin` would lose the repeats. `np.concatenate` keeps them.

# %% [markdown]
# ## The experiment
#
# Now your code meets real text. There is nothing to write in these cells, and each waits until the answers that it needs pass their checks. We are checking a finished design, not choosing one, so we may use the test set.
#
# ### The first claim: equal to torch's layer
#
# A `torch.autograd.Function` is torch's form of an operation with its own rule. This one unfolds with your first answer, and goes back with your third.

# %% tags=["experiment"]
import pandas as pd
from sklearn.pipeline import make_pipeline
from tqdm.auto import tqdm

from textclf_core import BagOfWords, NaiveBayes, load_corpus, tokenize
from textclf_core.models.batching import Lexicon, is_word, pad, training_batches
from textclf_core.models.layers import WordEmbedding
from textclf_core.models.training import Network, train


class Windows(torch.autograd.Function):
    @staticmethod
    def forward(context, x, width, dilation):
        context.settings = width, dilation
        return all_windows(x, width, dilation)

    @staticmethod
    def backward(context, G):
        return windows_backward(G, *context.settings), None, None


# %% tags=["experiment"]
if check.ready(all_windows, all_matches, windows_backward):
    torch.manual_seed(0)
    x = torch.randn(32, 40, 16, requires_grad=True)  # (texts, positions, K)
    for width, dilation in [(3, 1), (5, 4)]:
        layer = nn.Conv1d(16, 24, width, dilation=dilation, padding=(width - 1) * dilation)
        windows = Windows.apply(x, width, dilation)
        both = all_matches(windows, layer.weight, layer.bias), layer(x.transpose(1, 2)).transpose(1, 2)
        gradients = [torch.autograd.grad(a.tanh().sum(), x)[0] for a in both]
        gaps = [(ours - theirs).abs().max() for ours, theirs in (both, gradients)]
        print(
            f"Width {width}, dilation {dilation}: the windows hold {windows.numel() / x.numel():.1f}× x's numbers."
        )
        print("   Matches differ by at most {:.0e}, and gradients by {:.0e}.".format(*gaps))

# %% [markdown]
# ### The second claim: three matches beat one
#
# Here is the paper's network, made of your parts. It borrows the weights of an `nn.Conv1d`, but never calls it. It reads a paragraph's first 30 tokens, and so does the Naive Bayes that the paper forgot to include.

# %% tags=["experiment"]
news, _, test = load_corpus("bbc-paragraphs").split(seed=0)
lexicon = Lexicon(tokenize, max_words=5000, max_length=30, end=False)
numbers, test_tokens = lexicon.learn(news.texts), pad(lexicon.encode(test.texts))
topics, y = np.unique(news.labels, return_inverse=True)
truth = np.searchsorted(topics, test.labels)

bayes = make_pipeline(BagOfWords(tokenizer=lambda text: tokenize(text)[:30]), NaiveBayes()).fit(news.texts, y)
print(f"The test set has {len(test):,} paragraphs from {len(set(test.groups))} articles.")


def macro_f1(truth, predicted):
    hits = np.bincount(truth[truth == predicted], minlength=len(topics))
    totals = np.bincount(truth, minlength=len(topics)) + np.bincount(predicted, minlength=len(topics))
    return 100 * np.mean(2 * hits / totals)


# %% tags=["experiment"]
class PapersNetwork(Network):
    def __init__(self, k, width=2, K=16, filters=16):
        super().__init__()
        self.k, self.width = k, width
        self.embedding, self.filters = WordEmbedding(len(lexicon), K, 0.2), nn.Conv1d(K, filters, width)
        self.output = nn.Linear(k * filters, len(topics))

    def forward(self, tokens):
        windows, lengths = Windows.apply(self.embedding(tokens), self.width, 1), is_word(tokens).sum(dim=1)
        a = all_matches(windows, self.filters.weight, self.filters.bias)  # (texts, windows, filters)
        pooled = k_max(a, (lengths + self.width - 1) * (lengths > 0), self.k)  # (texts, k, filters)
        return self.output(pooled.relu().flatten(1))

    def loss(self, tokens, labels):
        return {"loss": nn.functional.cross_entropy(self(tokens), labels)}


def predictions_of(k, seed):
    torch.manual_seed(seed)
    network, batches = PapersNetwork(k), training_batches(numbers, 32, np.random.default_rng(seed), y)
    list(train(network, batches, steps=400, learning_rate=0.01, clip=1.0))
    with torch.no_grad():
        return network.eval()(test_tokens).argmax(dim=1).numpy()


# %% tags=["experiment"]
if check.ready(all_windows, all_matches, windows_backward, k_max):
    runs = [(k, seed) for k in (1, 3) for seed in range(3)]
    predicted = {run: predictions_of(*run) for run in tqdm(runs, leave=False)}
    scores = pd.Series({run: macro_f1(truth, guesses) for run, guesses in predicted.items()})
    print(f"Macro-F1 in %. Naive Bayes has {macro_f1(truth, bayes.predict(test.texts)):.1f}.")
    display(scores.rename_axis(["k", "seed"]).unstack().round(1))

# %% [markdown]
# ### The third claim: tiny margins
#
# We make 1,000 resamples of paragraphs, and 1,000 of whole articles. Most rows compare two models. The last pair compares Naive Bayes with a perfect model, so its interval is as wide as that of Naive Bayes's own score.

# %% tags=["experiment"]
if check.ready(all_windows, all_matches, windows_backward, k_max, paired_bootstrap, group_resamples):
    random, articles = np.random.default_rng(0), len(set(test.groups))
    drawing = {
        "paragraphs": list(random.integers(len(test), size=(1000, len(test)))),
        "articles": group_resamples(test.groups, random.integers(articles, size=(1000, articles))),
    }
    counted = bayes.predict(test.texts)
    pairs = {f"k = 3 less k = 1, seed {seed}": (predicted[3, seed], predicted[1, seed]) for seed in range(3)}
    pairs["Naive Bayes less k = 3, seed 0"] = counted, predicted[3, 0]
    pairs["Naive Bayes less perfect"] = counted, truth
    results = {
        (name, unit): paired_bootstrap(truth, *pair, macro_f1, resamples)
        for name, pair in pairs.items()
        for unit, resamples in drawing.items()
    }
    table = pd.DataFrame(results, index=["δ", "low", "high", "p"]).T
    display(table.assign(width=table["high"] - table["low"]).round(3))

# %% [markdown] tags=["rubric"]
# ### Question 7 · Your referee's report (15 points)
#
# In 150–250 words, say which of the three claims you accept. Quote figures from your own run, and explain why they came out as they did.
#
# | Points | A full answer |
# |---|---|
# | 3 | **Convolution.** Says whether the matches and the gradients agree, why the gaps need not be exactly 0, and what unfolding costs. |
# | 5 | **Pooling.** Gives the gain with its interval and p-value, says whether it holds for every seed, suggests a cause, and sets it beside Naive Bayes. |
# | 5 | **Margins.** Compares the widths from paragraphs and from articles, for a single score and for a paired difference, and explains both. |
# | 2 | **Doubt.** Names a kind of luck that the bootstrap does not see, and what you would ask the authors to do about it. |

# %% [markdown] nbgrader={"grade": true, "grade_id": "report", "locked": false, "points": 15, "schema_version": 3, "solution": true}
# ### BEGIN SOLUTION
# **Convolution: accepted.** Matches and gradients agree with torch's to about 1e-6 or better. Any gap is rounding, since the sums are taken in another order. The cost is memory: each token is copied once for each place of the window, so width 3 needs about three times the numbers.
#
# **Pooling: accepted, but it matters little.** k = 3 gains about 2 points with every seed, while seeds differ by under 1. By articles, the interval is roughly 0.2 to 4 and the p-value is between 0.01 and 0.05, so the gain is probably real and its size is poorly known. Several topical words are better evidence than one, and only k = 3 can count them. But Naive Bayes counts them all, and is nearly 3 points better again (86.5, with a p-value below 0.01).
#
# **Margins: rejected.** Even by paragraphs, one score's interval is 3.1 points wide. By articles it is 4.0, because an article's paragraphs tend to be right or wrong together: there are only 421 independent draws. The paired differences widen less, by 5–20%. An article that is hard for one model is mostly hard for the other, and that part cancels.
#
# **Doubt.** The bootstrap redraws the test texts, but never the training texts or the seed. I would ask for several splits. The k = 3 network also has three times as many features, so I would ask for a control with k = 1 and 48 filters.
# ### END SOLUTION

# %% [markdown]
# ## Before you hand in
#
# Choose Kernel → Restart Kernel and Run All Cells, save, and run `textclf check hw6` in a terminal. Then hand in this `.ipynb` file. On Binder, download it first: Binder keeps nothing.
#
# **Further reading.** Kalchbrenner, Grefenstette and Blunsom, *A Convolutional Neural Network for Modelling Sentences* (ACL 2014). Koehn, *Statistical Significance Tests for Machine Translation Evaluation* (EMNLP 2004). Berg-Kirkpatrick, Burkett and Klein, *An Empirical Investigation of Statistical Significance in NLP* (EMNLP 2012).
