"""Convolutions and their maximum over time in one step, which trains several times faster than the two.

Only one window of a text wins for each filter, and every other window's gradient is zero. Torch's own
backward pass multiplies all those zeros. This one visits the winners alone.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import conv2d, embedding_bag, max_pool2d, pad


def max_over_time(convolutions: Iterable[Any], x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
    """Return each filter's greatest w·x + b over the windows that hold a word, and where that window ends.

    x has shape (texts, positions, embedding), and both results (texts, filters). An empty text gives -inf.
    """
    layers = [(layer.weight, layer.bias, layer.kernel_size[0]) for layer in convolutions]
    widest = max(width for _, _, width in layers)
    # Zeros in front make every filter equally wide, so that one convolution serves them all.
    weight = torch.cat([pad(w.transpose(1, 2), (0, 0, widest - width, 0)) for w, _, width in layers])
    overhang = torch.cat([lengths.new_full(b.shape, width - 1) for _, b, width in layers])
    windows = (lengths[:, None] + overhang) * (lengths[:, None] > 0)  # how many hold a word
    best, ends = _BestWindow.apply(pad(x, (0, 0, widest - 1, widest - 1)), weight, windows)
    return best + torch.cat([b for _, b, _ in layers]), ends


class _BestWindow(torch.autograd.Function):
    """Takes x (texts, positions, embedding), weight (filters, width, embedding), windows (texts, filters)."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, windows: Tensor) -> tuple[Tensor, Tensor]:
        # As pictures one pixel high, with channels last in memory, the texts get torch's quickest kernels.
        pictures = conv2d(x[:, None].permute(0, 3, 1, 2), weight[:, None].permute(0, 3, 1, 2))
        matches = pictures[:, :, 0].transpose(1, 2)  # a view: (texts, windows, filters)
        fewest, most = int(windows.min()), matches.shape[1]
        beyond = torch.arange(fewest, most, device=x.device)[:, None] >= windows[:, None]
        matches[:, fewest:].masked_fill_(beyond, -torch.inf)
        best, ends = (part.flatten(1) for part in max_pool2d(pictures, (1, most), return_indices=True))
        ctx.save_for_backward(x, weight, ends, windows)
        return best, ends

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        x, weight, ends, windows = ctx.saved_tensors
        (texts, positions, size), (filters, width, _) = x.shape, weight.shape
        gradient = gradients[0] * (windows > 0)  # (texts, filters)
        every_window = x.flatten().unfold(0, width * size, size)  # a view, with the texts laid end to end
        winners = ends + positions * torch.arange(texts, device=x.device)[:, None]  # rows of that view

        # A filter's gradient is a weighted sum of the windows that it chose, which is what a "bag" adds up,
        d_weight = embedding_bag(winners.T, every_window, mode="sum", per_sample_weights=gradient.T)
        # and a window's gradient is a weighted sum of the filters that chose it.
        order, starts = _grouped(winners.flatten(), len(every_window))
        d_windows = embedding_bag(
            order % filters, weight.flatten(1), starts, mode="sum", per_sample_weights=gradient.take(order)
        )
        d_x = x.new_zeros(texts * positions, size)
        for offset, part in enumerate(d_windows.split(size, dim=1)):  # a token lies in `width` windows
            d_x[offset : offset + len(part)] += part
        return d_x.view(x.shape), d_weight.view(weight.shape), None


def _grouped(rows: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """Return the order that sorts numbers below `size`, and where each number begins in that order."""
    narrow = rows.cpu().numpy().astype(np.min_scalar_type(size))  # NumPy sorts 16 bits far faster than torch
    order, counts = torch.from_numpy(narrow.argsort(kind="stable")), rows.bincount(minlength=size)
    return order.to(rows.device), counts.cumsum(0) - counts
