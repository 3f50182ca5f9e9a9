# On the laptop beside a robot that runs ROS 1. docs/first_drive.md has the steps.
#   ROS_MASTER_URI=http://rosbot:11311 docker compose up
# Name the services of a profile, so that the default ones stay off:
#   docker compose up ros1_bridge stack_gpu
#   docker compose up sim
#   UPSTREAM_BRIDGE_IMAGE=your/image docker compose up upstream_bridge stack

x-ros: &ros
  # ROS 1 peers connect back on any port, and DDS passes frames through shared memory.
  network_mode: host
  ipc: host
  init: true
  environment: &environment
    ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    ROS_MASTER_URI: ${ROS_MASTER_URI:-http://localhost:11311}
    ROS_IP: ${ROS_IP:-}

x-health: &health
  interval: 60s
  timeout: 20s
  start_period: 30s
  retries: 2

x-stack: &stack
  <<: *ros
  volumes:
    - samples:/data
    - ${MODELS:-./models}:/models:ro
  healthcheck:
    <<: *health
    test: [CMD, cali, doctor, --only, nodes]

services:
  ros1_bridge:
    <<: *ros
    build: {context: ., dockerfile: docker/bridge.Dockerfile}
    restart: on-failure
    healthcheck:
      <<: *health
      test: [CMD, cali, doctor, --only, bridge]

  stack:
    <<: *stack
    build: {context: ., dockerfile: docker/stack.Dockerfile}
    command: [cali, up, "robot:=${ROBOT:-rosbot2_pro}", "model:=/models/${MODEL:-trail.onnx}", "params:=${PARAMS:-}"]

  stack_gpu:
    <<: *stack
    profiles: [gpu]
    build: {context: ., dockerfile: docker/stack.Dockerfile, args: {GPU: "1"}}
    command: [cali, up, "robot:=${ROBOT:-rosbot2_pro}", "model:=/models/${MODEL:-trail.onnx}", "params:=${PARAMS:-}", "provider:=cuda"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  sim:
    profiles: [sim]
    build: {context: ., dockerfile: docker/sim.Dockerfile}
    # With no network, it cannot reach a real robot.
    network_mode: none
    shm_size: 512m
    init: true
    environment: {ROS_DOMAIN_ID: "61", ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST}
    volumes:
      - samples:/data
      - ${MODELS:-./models}:/models:ro
    command: [cali, up, "sim:=true", "seed:=${SEED:-0}", "model:=/models/${MODEL:-trail.onnx}"]
    healthcheck:
      <<: *health
      test: [CMD, /opt/source/run, cali, doctor, --only, nodes]

  # The image must be built for Jazzy, with rosparam and ros2 set up by its entry point.
  upstream_bridge:
    <<: *ros
    profiles: [upstream]
    image: ${UPSTREAM_BRIDGE_IMAGE:-localhost/set-upstream-bridge-image}
    user: "1000"
    environment:
      <<: *environment
      HOME: /tmp
    volumes:
      - ./params/ros1_bridge.yaml:/ros1_bridge.yaml:ro
    command: [bash, -c, "rosparam load /ros1_bridge.yaml && exec ros2 run ros1_bridge parameter_bridge"]
    restart: on-failure
    healthcheck:
      <<: *health
      test: [CMD, pgrep, -f, parameter_bridge]

volumes:
  samples:
