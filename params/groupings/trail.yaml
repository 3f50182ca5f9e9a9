# The shipped model's classes. A class that is in no group is ignored.
format: 1
groups:
  trail: [smooth trail, rough trail, dirt, sand, gravel, mulch, mud, asphalt, concrete, road, sidewalk]
  grass: [traversable grass, grass, terrain]
  vegetation: [low vegetation, high vegetation, vegetation, tree, bush]
  obstacle:
    [obstacle, object, log, rock, rock bed, rubble, person, rider, pole, sign, traffic light, fence,
     wall, barrier, building, bridge, picnic table, vehicle, car, truck, bus, train, motorcycle, bicycle]
  water: [water, puddle]
  sky: [sky]
