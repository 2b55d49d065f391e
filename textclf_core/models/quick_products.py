"""Quicker matrix products for a pretrained model, whose linear layers take most of its time."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from math import ceil
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import linear
from torch.overrides import TorchFunctionMode

from textclf_core.threads import spare_cores

# oneDNN, a library inside torch, builds a routine for each shape of product that it meets. It would keep a
# thousand of them, in hundreds of megabytes, and it reads these limits only once, before its first product.
for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(variable, "64")


def has_bfloat16() -> bool:
    """Say whether the processor multiplies 16-bit numbers itself. On any other, they are slower."""
    wide = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    return wide and torch.cpu._is_avx512_bf16_supported()


def cores_for(texts: int) -> AbstractContextManager[None]:
    """Borrow the idle cores, if there are enough texts to repay the 50 ms that it takes to count them."""
    return spare_cores() if texts >= 20 else nullcontext()


class QuickProducts(TorchFunctionMode):
    """Inside `with QuickProducts():`, linear layers take the quickest route that this processor has.

    `torch.autocast` would round attention too, whose backward pass is then five times as slow on a CPU.

    Args:
        rounded: Whether products may be worked in bfloat16, which keeps three digits. Training doesn't
            mind that. Otherwise they keep float32's seven, but go through oneDNN, which uses all of a
            processor's vector instructions where torch's usual library may not.
    """

    def __init__(self, rounded: bool = False) -> None:
        self.rounded, self.active = rounded, has_bfloat16()

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if not (func is linear and self.active and args[0].is_cpu and args[0].dtype == torch.float32):
            return func(*args, **kwargs or {})
        x, weight, bias = args
        if self.rounded:
            return linear(x.bfloat16(), weight.bfloat16(), bias.bfloat16()).float()
        return linear(x.to_mkldnn(), weight, bias).to_dense()


class PackedLinear(nn.Module):
    """A frozen linear layer whose weights are stored in the order in which the processor reads them.

    A plain layer puts them in that order at every call, which for a few tokens is half of its time.
    """

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        packed = torch.ops.mkldnn._reorder_linear_weight(layer.weight.detach(), 16)  # a usual number of rows
        self.weight, self.bias = nn.Parameter(packed, requires_grad=False), layer.bias

    def forward(self, x: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self.weight, self.bias, "none", [], "")


def pack_linear_layers(network: nn.Module) -> None:
    """Replace a frozen network's linear layers by packed ones, on a processor that gains by it."""
    if not (torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability()):
        return
    for name in [name for name, part in network.named_modules() if type(part) is nn.Linear]:
        layer: Any = network.get_submodule(name)
        if layer.weight.is_cpu and (layer.weight.dtype == torch.float32 or has_bfloat16()):
            network.set_submodule(name, PackedLinear(layer))
    for weights in network.parameters():  # while any is read from the model's file, all of it stays in memory
        if not weights.is_mkldnn:
            weights.data = weights.data.clone()


def in_parts(function: Callable[[Tensor], Tensor], tokens: Tensor) -> Tensor:
    """Return `function(tokens)`, worked a thousand tokens at a time, which a processor's cache can hold."""
    return torch.cat([function(part) for part in tokens.split(ceil(1024 / tokens.shape[1]))])
