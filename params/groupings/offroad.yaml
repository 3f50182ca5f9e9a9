# The five classes that the CALI paper scores on RUGD → RELLIS-3D. Its text gives only the group
# `tree`; what the other groups hold is our reading of their names.
format: 1
groups:
  dirt: [dirt, sand, gravel, mulch, mud]
  grass: [grass]
  tree: [tree, bush, log]
  sky: [sky]
  building: [building, fence, barrier]
