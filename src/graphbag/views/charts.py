"""The report's charts."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

from graphbag.core.results import Iteration
from graphbag.views.figures import figure_bytes, image_tag

MOST_LINES, MOST_CLASSES = 150, 20


def weights(iterations: Sequence[Iteration]) -> str:
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    table = np.array([iteration.weights for iteration in iterations])
    rounds = np.arange(1, len(table) + 1)
    reliable = iterations[-1].reliable_negative
    for chosen, colour, name in (
        (reliable, "#2563eb", "reliable negatives in the end"),
        (~reliable, "#ea580c", "other unlabeled bags"),
    ):
        if (lines := table[:, chosen & (table < 1).any(axis=0)]).size:
            axes.plot(rounds, lines[:, :MOST_LINES], color=colour, alpha=0.1, linewidth=0.8)
            axes.plot(rounds, lines.mean(axis=1), color=colour, marker="o", label=name)
    axes.set(xlabel="iteration", ylabel="confidence of being negative", xticks=rounds)
    figure.legend(loc="outside upper center", ncols=2, frameon=False)
    return image_tag(
        figure_bytes(figure, "png"), "png", "Each unlabeled bag's weight over the iterations"
    )


def embedding(vectors: np.ndarray, classes: Sequence[str | None], prototypes: np.ndarray) -> str:
    """Plot graphs and prototypes on the graphs' first two principal components."""
    centre = vectors.mean(axis=0)
    axes_found = np.linalg.svd(vectors - centre, full_matrices=False)[2][:2]
    plane = np.vstack([axes_found, np.zeros((2, vectors.shape[1]))])[:2].T
    figure = Figure(figsize=(7, 4.6), layout="constrained")
    axes = figure.subplots()
    names = np.array([name or "no class" for name in classes])
    groups = np.unique(names) if len(set(names)) <= MOST_CLASSES else ["graphs"]
    palette = colormaps["tab10" if len(groups) <= 10 else "tab20"]
    for number, name in enumerate(groups):
        points = (vectors[names == name] if len(groups) > 1 else vectors) - centre
        axes.scatter(
            points @ plane[:, 0],
            points @ plane[:, 1],
            s=12,
            color=palette(number),
            label=" " + name[:24].replace("$", r"\$"),
        )
    x, y = ((prototypes - centre) @ plane).T
    axes.scatter(x, y, s=70, marker="*", c="none", edgecolors="black", label="prototypes")
    axes.set(xticks=[], yticks=[])
    figure.legend(loc="outside right upper", frameon=False, fontsize="small")
    return image_tag(
        figure_bytes(figure, "png"), "png", "The embedded graphs and prototypes in two dimensions"
    )
