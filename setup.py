from pathlib import Path

from setuptools import find_packages, setup

SHARE = "share/cali_nav"


def shared(folder: str) -> tuple[str, list[str]]:
    return f"{SHARE}/{folder}", [str(path) for path in Path(folder).glob("*.*")]


setup(
    name="cali_nav",
    version="0.1.0",
    description="Drives a ground robot through a forest with one RGB camera.",
    python_requires=">=3.11",
    license="Apache-2.0",
    package_dir={"": "src"},
    packages=find_packages("src"),
    package_data={"": ["templates/*.jinja", "page/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/cali_nav"]),
        (SHARE, ["package.xml"]),
        *map(shared, ["launch", "models", "robot", "params", *map(str, Path("params").glob("*/"))]),
    ],
    install_requires=[
        "av",
        "jinja2",
        "numpy",
        "onnxruntime",
        "opencv-python-headless",
        "pillow",
        "pydantic>=2",
        "ruamel.yaml",
        "rich",
        "rosbags",
        "rosbags-image",
        "scipy",
    ],
    extras_require={
        "console": ["aiohttp", "psutil", "segno"],
        "gpu": ["onnxruntime-gpu[cuda,cudnn]"],
        "train": ["onnx", "onnxscript", "safetensors", "tensorboard", "timm", "torch"],
    },
    entry_points={
        "console_scripts": [
            "cali = cali_nav.cli.main:main",
            "cali_nodes = cali_nav.nodes.main:main",
        ]
    },
)
