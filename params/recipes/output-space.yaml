# The first stage of Ahmed et al., with the settings of their section IV:
#   cali train --recipe output-space --method output-space --source DATA --target DATA --out F.onnx
# They give no sizes, steps or adversarial weight: those are our choice.
format: 1
network: {head: deeplab-v3+, backbone: resnet101.tv_in1k, input_size: [640, 480]}
crop_size: [512, 384]
batch_size: 2
steps: 50000
recolour: false
loss: focal-rmi
optimiser: sgd
backbone_rate: 1e-3
head_rate: 1e-3
weight_decay: 5e-4
warm_up: 0
domain_rate: 0.01
discriminator: [64, 128, 256, 512]
discriminator_rate: 1e-4
