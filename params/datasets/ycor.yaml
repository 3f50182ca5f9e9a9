# Maturana, Chou, Uenoyama and Scherer, "Real-time Semantic Mapping for Autonomous Off-Road Navigation", FSR 2018.
format: 1
title: YCOR
images: ["*/*/rgb.jpg", "*/rgb.jpg"]
parts: '(?P<folder>(.*/)?(?P<name>[^/]+))/rgb\.jpg'
labels: "{folder}/labels.png"
ids:
  0: void
  1: smooth trail
  2: traversable grass
  3: rough trail
  4: puddle
  5: obstacle
  6: low vegetation
  7: high vegetation
  8: sky
