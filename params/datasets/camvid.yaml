# Brostow, Fauqueur and Cipolla, "Semantic Object Classes in Video", Pattern Recognition Letters 2009,
# in the 11 classes and the folders of SegNet (Badrinarayanan, Kendall and Cipolla).
format: 1
title: CamVid
images: ["*/00??[TRE]?_*.[pj][np]g", "*/Seq05VD_*.[pj][np]g"]
parts: '(?P<split>train|val|test)/(?P<name>.+)\.\w+'
labels: "{split}annot/{name}.png"
ids:
  0: sky
  1: building
  2: pole
  3: road
  4: sidewalk
  5: tree
  6: sign
  7: fence
  8: car
  9: person
  10: rider
  11: void
