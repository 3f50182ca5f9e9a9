# Husarion ROSbot 2.0 Pro. Metres, seconds and radians.
format: 1
footprint: {length: 0.20, width: 0.235}
mass: 2.84
wheels: {track: 0.215, base: 0.106, radius: 0.0425}
limits:
  speed: 1.0
  turn_rate: 7.3
  cruise_speed: 0.3
  cruise_turn_rate: 0.9
  acceleration: 0.8
  braking: 1.5
  turn_acceleration: 4.0
  command_timeout: 1.0
camera: {ahead: -0.016, height: 0.20, tilt: 0.0, field_of_view: 1.047}
# Its firmware publishes /pose. /odom exists only when its EKF runs.
pose_as_odometry: true
remaps:
  camera/image_raw: camera/rgb/image_raw
  camera/image_raw/compressed: camera/rgb/image_raw/compressed
  camera/camera_info: camera/rgb/camera_info
