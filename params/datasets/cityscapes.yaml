# Cordts et al., "The Cityscapes Dataset for Semantic Urban Scene Understanding", CVPR 2016.
# Ids that its benchmark does not score are void.
format: 1
title: Cityscapes
images: ["leftImg8bit/*/*/*_leftImg8bit.png"]
parts: '[^/]+/(?P<city>.+)/(?P<name>.+)_leftImg8bit\.png'
labels: "gtFine/{city}/{name}_gtFine_labelIds.png"
ids:
  {0: void, 1: void, 2: void, 3: void, 4: void, 5: void, 6: void, 7: road, 8: sidewalk, 9: void,
   10: void, 11: building, 12: wall, 13: fence, 14: void, 15: void, 16: void, 17: pole, 18: void,
   19: traffic light, 20: sign, 21: vegetation, 22: terrain, 23: sky, 24: person, 25: rider,
   26: car, 27: truck, 28: bus, 29: void, 30: void, 31: train, 32: motorcycle, 33: bicycle}
