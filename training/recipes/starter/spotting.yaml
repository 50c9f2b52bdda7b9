# The starter's second stage: the neck learns what a frame shows, and where.
extends: ../starter.yaml
name: starter-spotting
data: {train_clips: 8000, short: 0.99, single: 1, seed: 3}  # their patches take 2 GB
train:
  stage: spotting
  start_from: runs/seeing
  epochs: 5
  batch_size: 32
  learning_rate: 2.0e-3
  weight_decay: 0.3
  store_as: float32
