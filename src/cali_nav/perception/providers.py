"""Opens a model on the hardware that was asked for, or not at all."""

from pathlib import Path

import onnxruntime

from cali_nav.errors import InputError
from cali_nav.paths import cache_folder
from cali_nav.perception.settings import Provider

_NAMES = {
    "cpu": "CPUExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "tensorrt": "TensorrtExecutionProvider",
}


def require(provider: Provider) -> None:
    if _NAMES[provider] not in onnxruntime.get_available_providers():
        raise InputError(
            f"The provider {provider} is not in this ONNX Runtime. "
            "Install onnxruntime-gpu in place of onnxruntime, or set provider to cpu."
        )


def open_session(
    model: Path, digest: str, provider: Provider, threads: int
) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads stay awake between layers, but not after a call: the next stage needs the core.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    chain: list[str | tuple[str, dict[str, object]]] = [_NAMES["cpu"]]
    if provider != "cpu":
        onnxruntime.preload_dlls()
        chain.insert(0, _NAMES["cuda"])
    if provider == "tensorrt":
        # An engine takes minutes to build, and holds the weights: each model needs its own.
        (engines := cache_folder() / "tensorrt" / digest).mkdir(parents=True, exist_ok=True)
        cached = {"trt_engine_cache_enable": True, "trt_engine_cache_path": str(engines)}
        chain.insert(0, (_NAMES["tensorrt"], {"trt_fp16_enable": True, **cached}))
    # TensorRT would name its engine after the file, whose name differs from run to run.
    content = model.read_bytes() if provider == "tensorrt" else model
    session = onnxruntime.InferenceSession(content, options, chain)
    # ONNX Runtime would otherwise go on with the CPU, and only print a warning.
    session.disable_fallback()
    if session.get_providers()[0] != _NAMES[provider]:
        raise InputError(
            f"The provider {provider} did not start: the model would run on "
            f"{session.get_providers()[0]}. It needs an NVIDIA driver, CUDA 13 with cuDNN, "
            "and for tensorrt also TensorRT 10."
        )
    return session
