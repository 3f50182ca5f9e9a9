# Richter, Vineet, Roth and Koltun, "Playing for Data: Ground Truth from Computer Games", ECCV 2016.
# It has Cityscapes' ids, and 34 for number plates.
format: 1
title: GTA5
images: ["images/[0-9][0-9][0-9][0-9][0-9].png"]
parts: 'images/(?P<name>.+)\.png'
labels: "labels/{name}.png"
palette: {7: [128, 64, 128]}
stretched_labels: true
ids:
  {0: void, 1: void, 2: void, 3: void, 4: void, 5: void, 6: void, 7: road, 8: sidewalk, 9: void,
   10: void, 11: building, 12: wall, 13: fence, 14: void, 15: void, 16: void, 17: pole, 18: void,
   19: traffic light, 20: sign, 21: vegetation, 22: terrain, 23: sky, 24: person, 25: rider,
   26: car, 27: truck, 28: bus, 29: void, 30: void, 31: train, 32: motorcycle, 33: bicycle, 34: void}
