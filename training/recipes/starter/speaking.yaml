# The starter's fourth stage: the decoder learns the wordings, and how answers go.
extends: ../starter.yaml
name: starter-speaking
data: {seed: 2}
train:
  stage: speaking
  start_from: runs/tracking
  max_steps: 340
  batch_size: 1
  questions_per_clip: 24
  learning_rate: 4.0e-5  # at 1e-4, the loss runs away after a hundred steps
  save_every: 100
  store_as: float32
