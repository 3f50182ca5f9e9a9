# The stack's five nodes. With --build-arg GPU=1, on onnxruntime-gpu.
FROM debian:bookworm-slim
ARG GPU=
COPY docker/install.sh environment/pip.txt /opt/install/
RUN sh /opt/install/install.sh
COPY . /opt/source
RUN /opt/venv/bin/pip install --no-cache-dir -c /opt/install/pins.txt /opt/source
RUN [ -z "$GPU" ] || sh /opt/source/docker/use_gpu.sh
ENV PATH=/opt/venv/bin:$PATH XDG_DATA_HOME=/data XDG_CACHE_HOME=/data/cache
USER cali
WORKDIR /data
CMD ["cali", "up"]
