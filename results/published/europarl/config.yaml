experiment: europarl
preset: null
languages:
  source: fr
  target: en
seed: 1
corpora:
  europarl:
    format: null
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file: null
    source:
      path: data/europarl.fr
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    target:
      path: data/europarl.en
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: 200000
    shared: true
    expected_pairs: 2000000
test_sets:
  test:
    format: null
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file: null
    source:
      path: data/newstest2014.fr
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    target:
      path: data/newstest2014.en
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    references: []
    annotations: null
    optional: false
    hold_out: false
    entity_f1: true
    shards: 1
  newsdiscusstest2015:
    format: null
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file: null
    source:
      path: data/newsdiscusstest2015.fr
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    target:
      path: data/newsdiscusstest2015.en
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    references: []
    annotations: null
    optional: false
    hold_out: false
    entity_f1: true
    shards: 1
preprocessing: []
cleaning:
  max_characters: 300
  max_ratio: 3.0
  max_words: null
  max_word_ratio: null
  drop_duplicates: true
  drop_held_out: true
held_out:
  valid: 1000
  test: 1500
  valid_every: null
  corpora: null
  max_group_pairs: 10
  seed: 1
  sha256: null
taggers:
  en:
    type: spacy
    model: en_core_web_sm
    weights: null
    command: []
    keep_alive: false
    precision: auto
    shards: 2
    labels:
    - PERSON
    - LOCATION
    - ORGANIZATION
    - MISC
patterns: {}
glossary: null
dictionary:
  frequent_words: 10000
subwords:
  type: sentencepiece
  size: 4000
  joint: true
  detach_capitals: true
  mask_indices: 4
synthetic:
  labels:
  - NUMBER
  - URL
  - EMAIL
  - EMOJI
  - PERSON
  - ORGANIZATION
  - CITY
  - COUNTRY
  contexts: 50
  values: 4
  generated:
  - NUMBER
  - URL
  - EMAIL
  - EMOJI
scoring:
  compare: []
  bleu:
    tokenize: null
    lowercase: false
    smooth: true
  metrics: {}
  choose_by: bleu
  second_tagger: null
  latency_lines: 0
model:
  encoder_layers: 3
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 512
  dropout: 0.0
  norm: pre
  joint_windows: null
training:
  updates: 6500
  batch_tokens: 2000
  max_length: 128
  optimiser: muon
  learning_rate: 0.005
  schedule: linear
  warmup: 100
  weight_decay: 0.1
  clip_norm: 1.0
  label_smoothing: 0.1
  r_drop: 0.0
  validate_every: 500
  patience: null
  precision: auto
  average: 1
  start_from: null
  gpus: 1
  device_tokens: 8192
  checkpoint_seconds: 600.0
decoding:
  beam: 5
  length_penalty: 1.0
  prune: 2.0
  precision: auto
  guarantee: false
  demask: attention
  localise_numbers: true
  split_above: 32
  tag_loss: false
systems:
  copy:
    preset: null
    sweep: null
    swept: {}
    copy_source: true
  baseline:
    preset: null
    sweep: null
    swept: {}
    masks: null
    decoding:
      beam: 5
      length_penalty: 1.0
      prune: 2.0
      precision: auto
      guarantee: false
      demask: attention
      localise_numbers: true
      split_above: 32
      tag_loss: false
    corpora: null
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 3
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
      joint_windows: null
    training:
      updates: 6500
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.005
      schedule: linear
      warmup: 100
      weight_decay: 0.1
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 500
      patience: null
      precision: auto
      average: 1
      start_from: null
      gpus: 1
      device_tokens: 8192
      checkpoint_seconds: 600.0
    seeds: null
  masked:
    preset: null
    sweep: null
    swept: {}
    masks:
      labels: null
      dictionary: true
      indexed: false
      inject: 0.0
      loss_weight: 1.0
      spellings:
      - X#
      - '[#]'
      - 9#9
      show_numbers: true
    decoding:
      beam: 5
      length_penalty: 1.0
      prune: 2.0
      precision: auto
      guarantee: false
      demask: attention
      localise_numbers: true
      split_above: 32
      tag_loss: false
    corpora: null
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 3
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
      joint_windows: null
    training:
      updates: 6500
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.005
      schedule: linear
      warmup: 100
      weight_decay: 0.1
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 500
      patience: null
      precision: auto
      average: 1
      start_from: null
      gpus: 1
      device_tokens: 8192
      checkpoint_seconds: 600.0
    seeds: null
  masked-aligner:
    preset: null
    sweep: null
    swept: {}
    masks:
      labels: null
      dictionary: true
      indexed: false
      inject: 0.0
      loss_weight: 1.0
      spellings:
      - X#
      - '[#]'
      - 9#9
      show_numbers: true
    decoding:
      beam: 5
      length_penalty: 1.0
      prune: 2.0
      precision: auto
      guarantee: false
      demask: aligner
      localise_numbers: true
      split_above: 32
      tag_loss: false
    corpora: null
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 3
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
      joint_windows: null
    training:
      updates: 6500
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.005
      schedule: linear
      warmup: 100
      weight_decay: 0.1
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 500
      patience: null
      precision: auto
      average: 1
      start_from: null
      gpus: 1
      device_tokens: 8192
      checkpoint_seconds: 600.0
    seeds: null
  entity-aware:
    preset: null
    sweep: null
    swept: {}
    masks: null
    decoding:
      beam: 5
      length_penalty: 1.0
      prune: 2.0
      precision: auto
      guarantee: false
      demask: attention
      localise_numbers: true
      split_above: 32
      tag_loss: false
    corpora: null
    names: null
    factors: null
    entities:
      alpha: 0.5
      beta: 0.5
      gamma: 1.0
      weighted: true
      source_tags: true
      target_tags: true
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 3
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
      joint_windows: null
    training:
      updates: 6500
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.005
      schedule: linear
      warmup: 100
      weight_decay: 0.1
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 500
      patience: null
      precision: auto
      average: 1
      start_from: null
      gpus: 1
      device_tokens: 8192
      checkpoint_seconds: 600.0
    seeds: null
  guarded:
    preset: null
    sweep: null
    swept: {}
    masks:
      labels: null
      dictionary: false
      indexed: true
      inject: 0.15
      loss_weight: 1.0
      spellings:
      - X#
      - '[#]'
      - 9#9
      show_numbers: true
    decoding:
      beam: 5
      length_penalty: 1.0
      prune: 2.0
      precision: auto
      guarantee: true
      demask: attention
      localise_numbers: true
      split_above: 32
      tag_loss: false
    corpora: null
    names: null
    factors: null
    entities:
      alpha: 0.5
      beta: 0.5
      gamma: 1.0
      weighted: true
      source_tags: true
      target_tags: true
    pointer:
      alignment_weight: 0.5
    swaps:
      share: 0.25
      invented: 0.5
    hints: true
    model:
      encoder_layers: 3
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
      joint_windows: null
    training:
      updates: 6500
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.005
      schedule: linear
      warmup: 100
      weight_decay: 0.1
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 500
      patience: null
      precision: auto
      average: 1
      start_from: null
      gpus: 1
      device_tokens: 8192
      checkpoint_seconds: 600.0
    seeds: null
shards: 1
jobs_per_gpu: 1
skip_systems: []
