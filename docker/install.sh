#!/bin/sh
# What the stack's and the bridge's images share. Arguments are further Debian packages.
set -eu
apt-get update
apt-get install -y --no-install-recommends ca-certificates python3 python3-venv libpython3.11 "$@"
rm -rf /var/lib/apt/lists/*
useradd --create-home --uid 1000 cali
install -d -o cali /data /data/cali_nav /models

python3 -m venv /opt/venv
grep -v '^ros-' /opt/install/pip.txt > /opt/install/pins.txt
# empy has no wheel, but is plain Python: nothing is compiled.
grep '^ros-' /opt/install/pip.txt |
    xargs /opt/venv/bin/pip install --no-cache-dir --only-binary :all: --no-binary empy
