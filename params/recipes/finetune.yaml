# What `cali finetune` does. The network and its input size are always the old model's.
format: 1
steps: 500
loss: focal-rmi
backbone_rate: 1e-4
head_rate: 1.5e-3
