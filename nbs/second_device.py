"""A stand-in for a GPU: tensors that say they are on torch's "meta" device, and keep real values on the CPU.

Like a GPU's, they refuse `numpy()` and refuse to be mixed with CPU tensors. So a test can run all the code that is
meant for other devices, and compare its results. It says nothing of CUDA's own kernels, or of speed.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map

aten = torch.ops.aten
DEVICE = torch.device("meta")
MAY_MIX = {aten.copy_, aten.gru}  # the sizes of a packed sequence stay on the CPU


class Elsewhere(torch.Tensor):
    @staticmethod
    def __new__(cls, values):
        with torch.inference_mode(values.is_inference()):
            return torch.Tensor._make_wrapper_subclass(
                cls, values.shape, values.stride(), values.storage_offset(), dtype=values.dtype, device=DEVICE
            )

    def __init__(self, values):
        self.held = values

    def tolist(self):
        return self.held.tolist()

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        raise RuntimeError("This tensor can be used only within SecondDevice.")


class SecondDevice(TorchDispatchMode):
    """Within it, `device="meta"` computes."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if function.overloadpacket is aten.to:  # in inference mode it comes whole, with the device anywhere
            with self:
                return function.decompose(*args, **kwargs)
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        there = {id(each.held): each for each in tensors if isinstance(each, Elsewhere)}
        here = [each for each in tensors if each.is_cpu and each.ndim]
        if any(each.is_meta and not isinstance(each, Elsewhere) for each in tensors) and there:
            raise RuntimeError(f"{function} got an array that torch moved unseen. Move it with `to`.")
        indexing = function.overloadpacket is aten.index and isinstance(args[0], Elsewhere)
        if there and here and not indexing and function.overloadpacket not in MAY_MIX:
            raise RuntimeError(f"{function} got tensors on two devices.")
        moved = bool(there)
        if kwargs.get("device"):
            moved, kwargs["device"] = kwargs["device"] == DEVICE, torch.device("cpu")
        args, kwargs = tree_map(lambda each: getattr(each, "held", each), (args, kwargs))

        def placed(result):
            if not (moved and isinstance(result, torch.Tensor)):
                return result
            return there[id(result)] if id(result) in there else Elsewhere(result)

        return tree_map(placed, function(*args, **kwargs))
