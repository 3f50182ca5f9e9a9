"""This process's place among those that `torchrun` started. Alone, it is the first of one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

T = TypeVar("T")


@contextmanager
def joined() -> Iterator[None]:
    if "RANK" not in os.environ:
        yield
        return
    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def average(tensors: Sequence[Tensor]) -> None:
    """Replaces each tensor by its mean over the processes.

    DistributedDataParallel expects one backward pass over all weights, and we make several.
    """
    if size() > 1:
        flat = torch.cat([tensor.flatten() for tensor in tensors]) / size()
        distributed.all_reduce(flat)
        for tensor, mean in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
            tensor.copy_(mean.view(tensor.shape))


def from_first(work: Callable[[], T]) -> T:
    """What `work` gives in the first process, in every process: machines need share no disk."""
    box: list[Any] = [work() if rank() == 0 else None]
    if size() > 1:
        distributed.broadcast_object_list(box)
    return box[0]
