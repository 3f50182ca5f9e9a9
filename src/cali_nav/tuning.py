"""Process-wide settings that matter on two cores."""

import ctypes

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
"""To be set before NumPy is imported: its thread pools only slow our small products."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def keep_freed_memory() -> None:
    """Stops glibc from returning large blocks, whose pages would be faulted in again each frame."""
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_MMAP_THRESHOLD, 1 << 30)
    libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def use_one_opencv_thread() -> None:
    """Its pool would fight the model's threads for the cores, over pictures too small to share."""
    import cv2

    cv2.setNumThreads(1)
