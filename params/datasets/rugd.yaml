# Wigness, Eum, Rogers, Han and Kwon, "A RUGD Dataset for Autonomous Navigation and Visual Perception in Unstructured Outdoor Environments", IROS 2019.
format: 1
title: RUGD
images: ["RUGD_frames-with-annotations/*/*.png"]
parts: '[^/]+/(?P<sequence>[^/]+)/(?P<name>.+)\.png'
labels: "RUGD_annotations/{sequence}/{name}.png"
colours:
  void: [0, 0, 0]
  dirt: [108, 64, 20]
  sand: [255, 229, 204]
  grass: [0, 102, 0]
  tree: [0, 255, 0]
  pole: [0, 153, 153]
  water: [0, 128, 255]
  sky: [0, 0, 255]
  vehicle: [255, 255, 0]
  object: [255, 0, 127]
  asphalt: [64, 64, 64]
  gravel: [255, 128, 0]
  building: [255, 0, 0]
  mulch: [153, 76, 0]
  rock bed: [102, 102, 0]
  log: [102, 0, 0]
  bicycle: [0, 255, 128]
  person: [204, 153, 255]
  fence: [102, 0, 204]
  bush: [255, 153, 204]
  sign: [0, 102, 102]
  rock: [153, 204, 255]
  bridge: [102, 255, 255]
  concrete: [101, 101, 11]
  picnic table: [114, 85, 47]
