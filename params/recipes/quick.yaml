# A small, short run, for comparing methods. The tables in docs/ use it.
format: 1
network: {backbone: mobilenetv4_conv_small.e2400_r224_in1k, input_size: [256, 176]}
crop_size: [192, 128]
steps: 600
backbone_rate: 8e-5
