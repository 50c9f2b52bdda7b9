# The starter's second stage: the decoder learns the wordings, and how answers go.
extends: ../starter.yaml
name: starter-speaking
data: {seed: 2}
train:
  stage: speaking
  start_from: runs/seeing
  max_steps: 200
  batch_size: 1
  learning_rate: 5.0e-5  # at twice this, the loss runs away after a hundred steps
  up_rate: 12
  save_every: 100
  store_as: float32
