# Clearpath Jackal, with a camera of our choosing. Metres, seconds and radians.
format: 1
footprint: {length: 0.508, width: 0.43}
mass: 17.0
wheels: {track: 0.376, base: 0.262, radius: 0.098}
limits:
  speed: 2.0
  turn_rate: 4.0
  cruise_speed: 0.5
  cruise_turn_rate: 1.0
  acceleration: 1.0
  braking: 2.0
  turn_acceleration: 4.0
  command_timeout: 0.25
camera: {ahead: 0.20, height: 0.40, tilt: 0.262, field_of_view: 1.518}
