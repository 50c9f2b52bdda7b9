# What does mixing frames add, and knowing their order? The data and budget of tests/benchmarks/ablation.py.
extends: ../starter.yaml
name: ablation
method: {rank: 32, order_vectors: false, vision: {rank: 32, depth: 2}, neck: null}
clip: {frames: 4}  # half the starter's, for twice the clips
preprocessing: {pixels: 128}
data:
  size: 128
  train_clips: 1600
  short: 0
  val_clips: 0
  test_clips: 300
  types: [scope_moving, scope_direction, scope_advancing, scope_withdrawing, pan_direction, blocked_when, blurred_when]
train:
  stage: null
  start_from: null
  epochs: 1
  batch_size: 4
  magnitude_rate: 3
  direction_rate: 8
  up_rate: 3
evaluate: {zero_shot_clips: 10, max_tokens: 24, controls: [commonest]}
