# The starter's questions on Qwen3-VL, end to end in one stage on a GPU. It has run only on a tiny random
# model, so its rates are untuned.
#
#   scopeqa train starter/full --out runs/full data.root=DATA data.photos=PHOTOS
extends: ../starter.yaml
name: starter-full
backbone: Qwen/Qwen3-VL-2B-Instruct
method:
  rank: 16
  order_vectors: false
  neck: null
  vision: {rank: 48, depth: null, rate: 0.07}
  connector: {rank: 12, rate: 0.01}
preprocessing: {pixels: 256}
data: {train_clips: 64000, short: 0.035}
train:
  stage: null
  start_from: null
  batch_size: 24
  epochs: 1
  learning_rate: 8.0e-4
  magnitude_rate: 5
  direction_rate: 40
  up_rate: 6
  sight: 0.1
  activation_checkpointing: true
  roughen_wordings: 0.5
  save_every: 500
  validation_samples: 96
  keep: last
  workers: 12
evaluate: {zero_shot_clips: 150, control_clips: 100}
