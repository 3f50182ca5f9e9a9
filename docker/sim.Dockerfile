# Everything that ./run brings: Gazebo, training and the stack.
FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates python3 python3-venv
RUN useradd --create-home --uid 1000 cali && install -d -o cali /data /data/cali_nav /models
COPY run /opt/source/
COPY environment /opt/source/environment
USER cali
RUN /opt/source/run true
COPY . /opt/source
ENV XDG_DATA_HOME=/data
WORKDIR /data
ENTRYPOINT ["/opt/source/run"]
CMD ["cali", "up", "sim:=true"]
