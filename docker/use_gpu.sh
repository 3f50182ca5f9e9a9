#!/bin/sh
# The two builds of ONNX Runtime install the same files, so one must go first.
set -eu
version=$(sed -n 's/^onnxruntime==//p' /opt/install/pins.txt)
/opt/venv/bin/pip uninstall -y onnxruntime
/opt/venv/bin/pip install --no-cache-dir --only-binary :all: "onnxruntime-gpu[cuda,cudnn]==$version"
