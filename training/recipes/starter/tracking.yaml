# The starter's third stage: the neck learns motion.
extends: ../starter.yaml
name: starter-tracking
data: {train_clips: 3000, short: 0.04, single: 0.3, seed: 5}
train:
  stage: tracking
  start_from: runs/spotting
  epochs: 10
  learning_rate: 4.0e-3
  weight_decay: 0.05
  store_as: float32
