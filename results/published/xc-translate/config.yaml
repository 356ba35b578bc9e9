experiment: xc-translate
preset: null
languages:
  source: en
  target: de
seed: 1
corpora:
  mintaka:
    format: jsonl
    columns:
      de: target
      en: source
    group: entities
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: https://raw.githubusercontent.com/SapienzaNLP/ea-mt/c70e2a7d6476087c86accf11f26f206a50e23fba/static/data/semeval.train.v2.zip
      wheel: null
      sha256: d2cda3c6f6fec0500e6874b6e368502b544408bfd26ca6f2cbd4cc32c22e3c9a
      md5: null
      member: semeval/train/de/train.jsonl
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: null
    shared: true
    expected_pairs: null
  tatoeba:
    format: tsv
    columns:
      de: 2
      en: 1
    group: null
    quoted: false
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
      wheel: null
      sha256: 71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71
      md5: null
      member: deu.txt
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    only_with: null
    fill_to: 80000
    shared: true
    expected_pairs: null
test_sets:
  test:
    format: jsonl
    columns:
      de: targets.0.translation
      en: source
    group: wikidata_id
    quoted: null
    ragged: null
    unescape: null
    translator: null
    file:
      path: null
      url: https://raw.githubusercontent.com/apple/ml-kg-mt/c6261b28891b89a720f11fae1bb7d2339f5014f8/data/xct/references/test/de_DE.jsonl
      wheel: null
      sha256: a3a222ac51b5e527041600d5e063433d58cfba29d2e171e3b8a7f119cb342fe6
      md5: null
      member: null
    source: null
    target: null
    sacrebleu: null
    mtdata: null
    parts: []
    preprocessing: null
    cleaning: null
    references: []
    annotations:
      file: null
      group: null
      references: targets.*.translation
      mentions: targets.*.mention
      terms: null
      hints: null
      show_terms: true
    optional: false
    hold_out: false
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
  valid: 250
  test: 1500
  valid_every: null
  corpora:
  - mintaka
  max_group_pairs: 10
  seed: 1
  sha256: null
taggers:
  de:
    type: spacy
    model: de_core_news_sm
    weights: null
    command: []
    keep_alive: false
    precision: auto
    shards: 1
    labels:
    - PERSON
    - LOCATION
    - ORGANIZATION
    - MISC
  en:
    type: transformers
    model: dslim/distilbert-NER
    weights: null
    command: []
    keep_alive: false
    precision: auto
    shards: 1
    labels:
    - PERSON
    - LOCATION
    - ORGANIZATION
    - MISC
patterns: {}
glossary: null
dictionary: null
subwords:
  type: sentencepiece
  size: 4000
  joint: true
  detach_capitals: true
  mask_indices: 4
synthetic: null
scoring:
  compare:
  - - guarded
    - copy
  - - guarded
    - baseline-swaps
  bleu:
    tokenize: null
    lowercase: false
    smooth: true
  metrics: {}
  choose_by: bleu
  second_tagger: null
  latency_lines: 0
model:
  encoder_layers: 2
  decoder_layers: 2
  width: 128
  heads: 4
  feed_forward: 512
  dropout: 0.1
  norm: pre
  joint_windows: null
training:
  updates: 2000
  batch_tokens: 2000
  max_length: 128
  optimiser: muon
  learning_rate: 0.01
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
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.1
      norm: pre
      joint_windows: null
    training:
      updates: 2000
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.01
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
  baseline-swaps:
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
    swaps:
      share: 0.25
      invented: 0.5
    hints: false
    model:
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.1
      norm: pre
      joint_windows: null
    training:
      updates: 2000
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.01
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
      encoder_layers: 2
      decoder_layers: 2
      width: 128
      heads: 4
      feed_forward: 512
      dropout: 0.1
      norm: pre
      joint_windows: null
    training:
      updates: 2000
      batch_tokens: 2000
      max_length: 128
      optimiser: muon
      learning_rate: 0.01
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
