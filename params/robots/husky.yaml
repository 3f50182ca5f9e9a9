# Clearpath Husky A200, with a camera of our choosing. Metres, seconds and radians.
format: 1
footprint: {length: 1.0, width: 0.685}
mass: 50.0
wheels: {track: 0.571, base: 0.512, radius: 0.165}
limits:
  speed: 1.0
  turn_rate: 2.0
  cruise_speed: 0.5
  cruise_turn_rate: 0.8
  acceleration: 1.0
  braking: 2.0
  turn_acceleration: 3.0
  command_timeout: 0.25
camera: {ahead: 0.35, height: 0.65, tilt: 0.35, field_of_view: 1.518}
