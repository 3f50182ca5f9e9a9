/**/segmenter:
  ros__parameters:
    provider: cuda
