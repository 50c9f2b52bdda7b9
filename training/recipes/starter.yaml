# The adapter that ships with ScopeQA, sized for two processor cores. This is the last of its five stages,
# and its evaluation. docs/starter.md lists the data and the commands.
name: starter
backbone: HuggingFaceTB/SmolVLM2-256M-Video-Instruct
method:
  rank: 56  # a row for each sign, and a few for words
  order_vectors: true
  vision: {rank: 64, depth: 5}  # on endoscopy, this tower's later layers only lose detail
  neck: 128
preprocessing:
  pixels: 192  # at 128, polyps are lost
data:
  kind: starter
  root: data
  photos: data/photos
  train_clips: 4000
  short: 0.08
  val_clips: 400
  test_clips: 720
  per_type: 60
train:
  stage: reading
  start_from: runs/speaking
  seen_clips: 700
  epochs: 12
  batch_size: 8
  accumulation: 1
  learning_rate: 1.0e-3
  up_rate: 12
  roughen_wordings: 0.3
  schedule: cosine
  warmup: 0.04
  store_as: float16
evaluate:
  # Zero-shot looks at seven times the pixels, and each control is another pass through the tower.
  zero_shot_clips: 12
  control_clips: 16
