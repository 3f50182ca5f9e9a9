"""Process-wide settings that matter on two cores."""

import ctypes
import gc
import os

ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
}
"""To be set before NumPy is imported: its thread pools only slow our small products."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def default_to_one_thread() -> None:
    """For this process and its children. What the user has set stays."""
    os.environ.update({**ONE_THREAD, **os.environ})


def keep_freed_memory() -> None:
    """Stops glibc from returning large blocks, whose pages would be faulted in again each frame."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
    libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def settle() -> None:
    """Once start-up is over: its spare memory goes back, and its objects are no longer searched
    for garbage, which would hold up a frame."""
    gc.collect()
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)


def give_way() -> None:
    """This thread, and those it starts, never take a core from another merely by waking."""
    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


def use_one_opencv_thread() -> None:
    """Its pool would fight the model's threads for the cores, over pictures too small to share."""
    import cv2

    cv2.setNumThreads(1)
