# cali bridge: rclpy in the virtual environment, and Debian's rospy beside it.
FROM debian:bookworm-slim
COPY docker/install.sh environment/pip.txt /opt/install/
RUN sh /opt/install/install.sh python3-rospy
COPY . /opt/source
RUN /opt/venv/bin/pip install --no-cache-dir -c /opt/install/pins.txt /opt/source
ENV PATH=/opt/venv/bin:$PATH
USER cali
CMD ["cali", "bridge"]
