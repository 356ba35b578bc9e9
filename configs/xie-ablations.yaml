# The ablation (Table 8) and the grids (Tables 9 to 11) of Xie et al. 2022, on the data of xie-small.yaml.
#   snakemake --cores 2 --configfile configs/xie-ablations.yaml
# For the ablation alone, add: --config 'skip_systems=[grid, focus]'

experiment: xie-ablations
languages: {source: de, target: en}

systems:
  baseline: # The ablation's last row, with every part off.
  entity-aware:
  no-weights: {entities: {weighted: false}}
  no-weights-no-source-tags: {entities: {weighted: false, source_tags: false}}
  no-source-tags: {entities: {source_tags: false}}
  # A list gives a system for each value, or for each combination of values.
  grid: {entities: {alpha: [0.3, 0.6, 1.0], beta: [0.3, 0.6, 1.0]}}
  focus: {entities: {gamma: [0.5, 1.0, 1.5, 2.0, 5.0]}}

# A small network, with settings that suit all systems. For the paper's, put
# `preset: xie-2022-small` in place of these three sections.
subwords: {type: sentencepiece, size: 4000, mask_indices: 4, detach_capitals: true}
model: {encoder_layers: 2, decoder_layers: 2, width: 128, heads: 4, feed_forward: 512, dropout: 0.1}
training: {updates: 2000, batch_tokens: 2000, learning_rate: 0.01, weight_decay: 0.1, validate_every: 500}

# spaCy runs in a conda environment, which is built on first use.
taggers:
  de: {type: spacy, model: de_core_news_sm}
  en: {type: transformers, model: dslim/distilbert-NER}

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
