experiment: post-small
preset: post-2019
languages:
  source: fr
  target: en
seed: 1
corpora:
  gramps:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: gramps==6.0.8
      sha256: 56f03bcb643320eb9f9892d4c3f8bbe7c4c4d2e4c71e56f598584af24561ec1c
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  pretix:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: pretix==2026.8.0
      sha256: a78932e698778d873530d67f25a57c28d1c09b1bfb1a22ec817c00d90397db85
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  weblate:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: weblate==2026.10.1
      sha256: 27a779ceb05fec3665081df0d3f46f4b6ac0e3f499160a1c3cb145e8e35853d2
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  mayan-edms:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: mayan-edms==4.12.2
      sha256: 5eb0deccb29199a7add33a757161f3f461aa3b00451de13027049258dd412f67
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  horizon:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: horizon==27.0.0
      sha256: 8a981dae4fb6626e71553aa185f6e429b0b1efb86b04b0a72c3b18ee04f1f990
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  plone:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: plone.app.locales==7.0.4
      sha256: de96a5d0dc1fe5ab540fa6f993805c09da80a9518aa7a309e8cd1f433e3ae6aa
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  pretalx:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: pretalx==2026.2.1
      sha256: 41328c518838cf464582c136b3229e3872b82d91f78d8e396970f84baf29e9ae
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  wagtail:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: wagtail==8.1.1
      sha256: 2b6bc059592cfde14da32a1be5112e7c796510e193d4b7cd252db04a142a2055
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  trac:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: Trac==1.6
      sha256: 5ff2f3394ebee7cc5b8ee465871cfdecb78ee492a74215b47b6d9ddbcc93b5f7
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
  nova:
    format: gettext
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: null
      wheel: nova==34.0.0
      sha256: 8b46997836961762608e6e46e6d4945325d8a1fb8004e79e552e55839061f10c
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
test_sets:
  newstest2014:
    format: null
    columns: null
    group: null
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file: null
    source:
      path: newstest/fr-en/newstest2014.fr
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    target:
      path: newstest/fr-en/newstest2014.en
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
    optional: true
    entity_f1: false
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
      path: newstest/fr-en/newsdiscusstest2015.fr
      url: null
      wheel: null
      sha256: null
      md5: null
      member: null
    target:
      path: newstest/fr-en/newsdiscusstest2015.en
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
    optional: true
    entity_f1: false
    shards: 1
preprocessing: []
cleaning:
  max_characters: 600
  max_ratio: 3.0
  max_words: null
  max_word_ratio: null
  drop_duplicates: true
  drop_held_out: true
held_out:
  valid: 500
  test: 1500
  valid_every: null
  corpora: null
  max_group_pairs: 10
  seed: 1
  sha256: null
taggers:
  en:
    type: transformers
    model: dslim/bert-base-NER
    weights: null
    command: []
    keep_alive: false
    shards: 1
    labels:
    - PERSON
    - LOCATION
    - ORGANIZATION
    - MISC
patterns: {}
glossary: null
dictionary:
  frequent_words: 1000
subwords:
  type: moses-bpe
  size: 4000
  joint: true
  detach_capitals: false
  mask_indices: 8
synthetic:
  labels: null
  contexts: 50
  values: 4
  generated:
  - NUMBER
  - URL
  - EMAIL
  - EMOJI
scoring:
  bleu:
    tokenize: null
    lowercase: false
    smooth: true
  second_tagger: null
  latency_lines: 0
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 512
  dropout: 0.0
  norm: pre
training:
  updates: 1200
  batch_tokens: 2000
  max_length: 128
  optimiser: muon
  learning_rate: 0.003
  schedule: linear
  warmup: 100
  weight_decay: 0.0
  clip_norm: 1.0
  label_smoothing: 0.1
  r_drop: 0.0
  validate_every: 200
  patience: 10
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
  baseline:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
    masks: null
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
    seeds: null
    sweep: null
    swept: {}
  masked-indexed:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
    masks:
      labels: null
      dictionary: true
      indexed: true
      inject: 0.0
      loss_weight: 1.0
      spellings:
      - X#
      - '[#]'
      - 9#9
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
    seeds: null
    sweep: null
    swept: {}
  masked-aligner:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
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
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
      demask: aligner
      localise_numbers: true
      split_above: 32
      tag_loss: false
    seeds: null
    sweep: null
    swept: {}
  masked:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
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
    names: null
    factors: null
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
    seeds: null
    sweep: null
    swept: {}
  factors-concat:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
    masks: null
    names: null
    factors:
      labels:
      - NUMBER
      - EMAIL
      - URL
      combine: concat
      size: 4
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
    seeds: null
    sweep: null
    swept: {}
  factors-sum:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
    masks: null
    names: null
    factors:
      labels:
      - NUMBER
      - EMAIL
      - URL
      combine: sum
      size: 4
    entities: null
    pointer: null
    swaps: null
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
    seeds: null
    sweep: null
    swept: {}
  guarded:
    preset: null
    translations: null
    command: null
    backend: namesake
    architecture: transformer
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
    swaps: null
    hints: true
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.0
      norm: pre
    training:
      updates: 1200
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.003
      schedule: linear
      warmup: 100
      weight_decay: 0.0
      clip_norm: 1.0
      label_smoothing: 0.1
      r_drop: 0.0
      validate_every: 200
      patience: 10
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
      guarantee: true
      demask: attention
      localise_numbers: true
      split_above: 32
      tag_loss: false
    seeds: null
    sweep: null
    swept: {}
jobs_per_gpu: 1
skip_systems: []
