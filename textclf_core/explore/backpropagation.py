"""Explorers for lesson 06, backpropagation."""

import warnings
from dataclasses import dataclass

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba
from sklearn.exceptions import ConvergenceWarning

from textclf_core.explore.backpropagation_figures import XOR_X, XOR_Y, draw_edges, draw_xor
from textclf_core.explore.diagrams import blank_canvas, box, label
from textclf_core.explore.figures import BLUE, GREY, INK, NEGATIVE, ORANGE, POSITIVE, RED, new_figure
from textclf_core.explore.kit.controls import choice, log_slider, slider
from textclf_core.explore.kit.explorer import Explorer, Frame
from textclf_core.explore.kit.markup import paragraph
from textclf_core.models.autograd import Node, forward_order, sigmoid
from textclf_core.models.mlp import MLP

LAYOUT = {  # each node's formula and place
    "x": ("x", (0.75, 2.75)),
    "w": ("w", (0.75, 0.85)),
    "u": ("u = x × w", (2.37, 2.75)),
    "b": ("b", (2.37, 1.7)),
    "z": ("z = u + b", (3.99, 2.75)),
    "p": ("p = σ(z)", (5.61, 2.75)),
    "ℓ": ("ℓ = −log p", (7.23, 2.75)),
    "r": ("r = w × w", (5.61, 0.85)),
    "J": ("J = ℓ + r", (8.85, 1.8)),
}
BOX = (1.22, 0.86)
XOR_STEPS = 200


@dataclass
class Step:
    """What is known at one moment of the two passes, and which node and arrows are at work."""

    values: dict[str, float]
    gradients: dict[str, float]
    active: str
    arrows: list[tuple[str, int]]
    caption: str


def neuron_graph(weight: float) -> Node:
    """Return the lesson's J = −log σ(w x + b) + w², with x = 2, b = −2 and a name for each node."""
    x, w, b = Node(2), Node(weight), Node(-2)
    u, r = x * w, w * w
    z = u + b
    p = sigmoid(z)
    loss = Node(-np.log(p.value), (p, lambda g: -g / p.value))  # one box, where -log(p) would make two
    J = loss + r
    for name, node in zip(LAYOUT, (x, w, u, b, z, p, loss, r, J), strict=True):
        node.name = name
    return J


def trace(last: Node) -> list[Step]:
    """Replay the forward pass a node at a time, and the backward pass an arrow at a time."""
    order = forward_order(last)
    values = {node.name: float(node.value) for node in order if not node.edges}
    steps = [Step(values, {}, "", [], "Only the inputs are known. Move the step slider to the right.")]
    for node in (node for node in order if node.edges):
        values = values | {node.name: float(node.value)}
        caption = f"<b>Forward.</b> {LAYOUT[node.name][0]} = {node.value:.3g}"
        steps.append(Step(values, {}, node.name, [(node.name, i) for i in range(len(node.edges))], caption))
    gradients = {last.name: 1.0}
    steps.append(Step(values, gradients, last.name, [], "<b>Backward.</b> Start from ∂J/∂J = 1."))
    for node in reversed(order):
        for i, (source, rule) in enumerate(node.edges):
            g, slope, before = gradients[node.name], float(rule(np.array(1.0))), gradients.get(source.name)
            gradients = gradients | {source.name: (before or 0) + g * slope}
            caption = (
                f"<b>Backward.</b> {node.name} sends {source.name} its gradient × the local slope: "
                f"{g:.3g} × {slope:.3g} = <b>{g * slope:.3g}</b>."
            )
            if before is not None:
                caption += f" With the {before:.3g} already there, that makes {gradients[source.name]:.3g}."
            steps.append(Step(values, gradients, source.name, [(node.name, i)], caption))
    return steps


def explore_graph() -> Explorer:
    """Step forward and then backward through the graph of one neuron's penalised loss."""
    figure, axes = blank_canvas(height=3.7)
    label(axes, (4.8, 3.48), "Values flow forward, gradients flow back", size=14, weight="bold")
    label(axes, (4.0, 0.17), "value", color=BLUE)
    label(axes, (5.6, 0.17), "g: gradient of J", color=RED, weight="bold")
    example = neuron_graph(1)
    edges = draw_edges(axes, {node: LAYOUT[node.name][1] for node in forward_order(example)}, BOX)
    ends = {(node.name, i): edge.get_path().vertices[[0, 2]] for (node, i), edge in edges.items()}
    [glow] = axes.plot([], [], color=ORANGE, lw=7, alpha=0.6)
    marker = box(axes, (0, 0), "", ORANGE, BOX)
    marker.set(linewidth=4, facecolor=to_rgba(ORANGE, 0.15))
    value_texts, gradient_texts = {}, {}
    for name, (formula, (x, y)) in LAYOUT.items():
        box(axes, (x, y), "", GREY, BOX).set_facecolor("white")
        label(axes, (x, y + 0.27), formula, weight="bold")
        value_texts[name] = label(axes, (x, y), "", color=BLUE, size=13)
        gradient_texts[name] = label(axes, (x, y - 0.26), "", color=RED, weight="bold")

    def draw(step: int, w: float) -> Frame:
        now = trace(neuron_graph(w))[step]
        for name in LAYOUT:
            value_texts[name].set_text(f"{now.values[name]:.3g}" if name in now.values else "")
            gradient_texts[name].set_text(f"g = {now.gradients[name]:.3g}" if name in now.gradients else "")
        path = [point for edge in now.arrows for point in (*ends[edge], (np.nan, np.nan))]
        glow.set_data(np.reshape(path, (-1, 2)).T)
        x, y = LAYOUT[now.active][1] if now.active else (-9, -9)
        marker.set(x=x - BOX[0] / 2, y=y - BOX[1] / 2)
        return Frame({"values": now.values, "gradients": now.gradients}, paragraph(now.caption))

    controls = {"step": slider("step", 6, 0, len(trace(example)) - 1), "w": slider("w", 1, -2, 3, 0.1)}
    alt = "The graph of one neuron's loss. The weight w reaches J through the neuron and through the penalty."
    moving = [glow, marker, *value_texts.values(), *gradient_texts.values()]
    return Explorer(controls, draw, alt, figure, moving)


def explore_xor() -> Explorer:
    """Train a network on XOR by plain gradient descent, afresh for each setting."""
    figure, (left, right) = new_figure(2, height=3.4, gridspec_kw={"wspace": 0.08})
    side = np.linspace(-0.5, 1.5, 100)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    shades = LinearSegmentedColormap.from_list("", [NEGATIVE, "white", POSITIVE])
    look = {"origin": "lower", "aspect": "auto", "interpolation": "nearest", "interpolation_stage": "data"}
    surface = left.imshow([[0.5]], shades, vmin=-0.25, vmax=1.25, extent=(-0.5, 1.5, -0.5, 1.5), **look)
    figure.colorbar(surface, label="P(positive)", ticks=[0, 0.5, 1]).ax.set_ylim(0, 1)
    [folds] = left.plot([], [], color=INK, lw=0.8, alpha=0.6)
    marks = draw_xor(left)
    left.set(title="Each hidden unit adds a line")
    [curve] = right.plot([], [])
    right.axhline(np.log(2), color=GREY, ls=":", lw=1.5, label="guessing: log 2")
    right.set(title="η decides whether the loss falls", xlabel="step", ylabel="loss")
    right.set(yscale="log", xlim=(0, XOR_STEPS), ylim=(5e-4, 2e3))
    right.legend(loc="lower left")

    def draw(hidden: int, activation: str, learning_rate: float, seed: int) -> Frame:
        model = MLP(hidden, activation, learning_rate, epochs=XOR_STEPS, optimizer="sgd", random_state=seed)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the caption says it
            losses = model.fit(XOR_X, XOR_Y).history_["loss"]
        surface.set_data(model.predict_proba(grid)[:, 1].reshape(len(side), -1))
        curve.set_data(np.arange(len(losses)), np.clip(losses, 6e-4, 1.6e3))
        curve.set_color(RED if model.diverged_ else BLUE)
        W1, b1 = model.weights_[:2]
        x1 = np.array([[-0.5], [1.5], [np.nan]])  # NaN lifts the pen between two units' lines
        folds.set_data(np.tile(x1[:, 0], hidden), (-(W1[0] * x1 + b1) / W1[1]).T.ravel().clip(-1e4, 1e4))
        right_answers = int((model.predict(XOR_X) == XOR_Y).sum())
        verdict = "Not learned" if right_answers < 4 else "Learned" if losses[-1] < 0.1 else "Still unsure"
        verdict = "Diverged" if model.diverged_ else verdict
        size = f"{losses[-1]:.3g}" if losses[-1] < 1000 else "over 1,000"
        caption = f"<b>{verdict}.</b> The loss is {size} at step {len(losses)}"
        numbers = {"losses": losses, "right": right_answers, "verdict": verdict}
        return Frame(numbers, paragraph(f"{caption}, with {right_answers} of the 4 reviews right."))

    controls = {
        "learning_rate": log_slider("learning rate η", 1, 0.01, 100),
        "hidden": slider("hidden units", 4, 1, 8),
        "seed": slider("seed", 0, 0, 9),
        "activation": choice("activation", ["tanh", "relu", "sigmoid", "none"]),
    }
    alt = "The network's probability over the XOR square, and its loss at each step."
    return Explorer(controls, draw, alt, figure, moving=[surface, folds, *marks, curve])
