# Jiang, Osteen, Wigness and Saripalli, "RELLIS-3D Dataset: Data, Benchmarks and Analysis", ICRA 2021.
format: 1
title: RELLIS-3D
images: ["*/pylon_camera_node/*.jpg"]
parts: '(?P<sequence>[^/]+)/[^/]+/(?P<name>.+)\.jpg'
labels: "{sequence}/pylon_camera_node_label_id/{name}.png"
partly_labelled: true
ids:
  0: void
  1: dirt
  3: grass
  4: tree
  5: pole
  6: water
  7: sky
  8: vehicle
  9: object
  10: asphalt
  12: building
  15: log
  17: person
  18: fence
  19: bush
  23: concrete
  27: barrier
  31: puddle
  33: mud
  34: rubble
  # In the label files but not in the published ontology. The authors' benchmark reads them so.
  29: grass
  30: grass
  32: water
