# The starter's first stage: the tower learns to give each patch its signs.
extends: ../starter.yaml
name: starter-seeing
data: {train_clips: 4720, short: 0.92, single: 1, seed: 1}  # a still teaches as much to see as a clip
train:
  stage: seeing
  start_from: null
  epochs: 1
  learning_rate: 2.0e-4
  magnitude_rate: 3
  direction_rate: 30  # V is normalised and then scaled by a small m, so at the common rate it hardly turns
  operator_rate: 8
  save_every: 100
  store_as: float32
