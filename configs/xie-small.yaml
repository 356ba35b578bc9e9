# The experiments of Xie et al. 2022, small enough for two CPU cores: German to English, on questions about
# named things and on everyday sentences. docs/xie-2022.md maps the paper to these keys.
#   snakemake --cores 2 --configfile configs/xie-small.yaml
# To leave out the ablation and the tuning, add:
#   --config 'skip_systems=[no-pointer, no-swaps, no-hints, no-entities, tune-placeholder, tune-swaps]'

experiment: xie-small
languages: {source: de, target: en}

systems:
  copy: # The source itself, as a floor.
  baseline: {seeds: [1, 2, 3]}
  baseline-swaps: {swaps: {}} # The added pairs of `guarded`, and nothing else of it.
  entity-aware: {seeds: [1, 2, 3]}
  # Section 5.9. It shares the first entity-aware network.
  entity-aware-tag-loss: {preset: entity-aware, decoding: {tag_loss: true}}
  placeholder-index: {seeds: [1, 2, 3]} # Of the two tuned rivals, the better in entity F1 on valid.
  placeholder-attention:
  code-switch:
  entity-tags:
  masked: # Post et al. 2019, with the dictionary below.
  guarded: {seeds: [1, 2, 3]} # In neither paper. docs/experiment.md has its parts, which these leave out in turn.
  no-pointer: {preset: guarded, pointer: null}
  no-swaps: {preset: guarded, swaps: null}
  no-hints: {preset: guarded, hints: false}
  no-entities: {preset: guarded, entities: null}
  # The rivals' tuning, which is scored on valid. Each sweep's best point is the system above.
  tune-placeholder: {preset: placeholder-index, training: {learning_rate: [0.005, 0.01, 0.02]}}
  tune-swaps: {swaps: {share: [0.25, 0.5]}}

# A small network, with settings that suit all systems. For the paper's, put
# `preset: xie-2022-small` in place of these three sections.
subwords: {type: sentencepiece, size: 4000, mask_indices: 4, detach_capitals: true}
model: {encoder_layers: 2, decoder_layers: 2, width: 128, heads: 4, feed_forward: 512, dropout: 0.1}
training: {updates: 2000, batch_tokens: 2000, learning_rate: 0.01, weight_decay: 0.1, validate_every: 500}

# spaCy runs in a conda environment, which is built on first use.
taggers:
  de: {type: spacy, model: de_core_news_sm}
  en: {type: transformers, model: dslim/distilbert-NER}

dictionary: {frequent_words: 1000}

scoring:
  choose_by: entity_f1
  compare: [[guarded, baseline-swaps], [guarded, placeholder-index]]
  second_tagger: {type: spacy, model: en_core_web_sm} # Section 5.8.
  latency_lines: 200

# Mintaka has the names, so both sets come from it. No Wikidata id is in two of train, valid and test.
held_out:
  valid: 250
  test: 750
  corpora: [mintaka]
  seed: 1
  sha256: 090afa07d0ff68fcc907ff822bef503b1be59a4a83bc4010286335dfe5b13242 # Freezes valid and test.

corpora:
  mintaka:
    format: jsonl
    file:
      url: https://raw.githubusercontent.com/SapienzaNLP/ea-mt/c70e2a7d6476087c86accf11f26f206a50e23fba/static/data/semeval.train.v2.zip
      sha256: d2cda3c6f6fec0500e6874b6e368502b544408bfd26ca6f2cbd4cc32c22e3c9a
      member: semeval/train/de/train.jsonl
    columns: {de: target, en: source}
    group: entities
  tatoeba:
    format: tsv
    file:
      url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
      sha256: 71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71
      member: deu.txt
    columns: {de: 2, en: 1}
    quoted: false
    fill_to: 80000 # A seeded sample brings training up to this many pairs.
