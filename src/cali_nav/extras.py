"""What to install for the parts that the plain install leaves out."""

from importlib.util import find_spec

from cali_nav.errors import InputError


def _extra(name: str) -> str:
    return f'Install the extra: pip install ".[{name}]" in a clone of cali_nav.'


_ROS = "Source a ROS 2 Jazzy installation, or use ./run in a clone of cali_nav, which brings one."
_GAZEBO = "Use ./run in a clone of cali_nav, which brings it, or `cali mission --engine kinematic`."
_PARTS = {
    ("torch", "timm", "onnx", "onnxscript", "safetensors", "tensorboard"): (None, _extra("train")),
    ("aiohttp", "psutil", "segno"): (None, _extra("console")),
    ("gz",): ("Gazebo 10 with its Python bindings", _GAZEBO),
    ("rclpy", "rcl_interfaces", "builtin_interfaces"): ("ROS 2", _ROS),
}


def advice_for(module: str) -> str | None:
    """One line, if `module` belongs to one of those parts."""
    package = module.partition(".")[0]
    if package.endswith(("_msgs", "_srvs")):
        return f"This needs ROS 2, with {package}. {_ROS}"
    for packages, (title, remedy) in _PARTS.items():
        if package in packages:
            return f"This needs {title or package}. {remedy}"
    return None


def require(*packages: str) -> None:
    """For where the import would fail late, or in another process."""
    for package in packages:
        if find_spec(package) is None:
            raise InputError(advice_for(package))
