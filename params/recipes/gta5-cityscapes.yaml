# The CALI paper's GTA5 → Cityscapes benchmark, with the settings of its section 5.2:
#   cali train --recipe gta5-cityscapes --method icali --source GTA5 --target Cityscapes/leftImg8bit/train --out F.onnx
# The paper gives no steps, interval, weak_share or separation_rate: those are our choice.
format: 1
network: {head: deeplab-v2, backbone: resnet101.tv_in1k, input_size: [1280, 640]}
grouping: urban
crop_size: [1024, 512]
batch_size: 1
steps: 100000
recolour: false
optimiser: sgd
backbone_rate: 2.5e-4
head_rate: 2.5e-4
weight_decay: 5e-4
warm_up: 0
interval: 100
domain_rate: 1
class_rate: 4
separation_rate: 1
discriminator: [64, 128, 256, 512]
discriminator_rate: 1e-4
