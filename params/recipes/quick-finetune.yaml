# Fine-tuning at the size of quick.yaml, for the tables in docs/.
format: 1
crop_size: [192, 128]
steps: 400
loss: focal-rmi
backbone_rate: 8e-5
head_rate: 1.5e-3
