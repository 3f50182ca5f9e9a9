# The nine classes of the CALI paper's GTA5 → Cityscapes benchmark (its section 7.2).
format: 1
groups:
  road: [road]
  sidewalk: [sidewalk]
  building: [building, wall, fence]
  sky: [sky]
  vegetation: [vegetation, tree]
  terrain: [terrain]
  person: [person, rider]
  car: [car, truck, bus, train, motorcycle, bicycle]
  pole: [pole, traffic light, sign]
