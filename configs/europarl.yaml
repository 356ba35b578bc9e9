# Post et al. 2019 on their own corpus, at a size for two CPU cores: French to English, on a sample of Europarl.
# spaCy needs micromamba, mamba or conda. docs/post-2019.md has the results and the training time.
#   snakemake --cores 2 --configfile configs/europarl.yaml

experiment: europarl
languages: {source: fr, target: en}
seed: 1

systems:
  copy: # The source itself, as a floor.
  baseline:
  masked:
  masked-aligner: # Shares its network with `masked`.
  entity-aware: # Xie et al. 2022
  guarded:

subwords: {type: sentencepiece, size: 4000, mask_indices: 4, detach_capitals: true}
model: {encoder_layers: 3, decoder_layers: 2, width: 128, heads: 4, feed_forward: 512}
training: {updates: 6500, batch_tokens: 2000, learning_rate: 0.005, weight_decay: 0.1, validate_every: 500}
decoding: {beam: 5}

# A transformers tagger would take longer over the sample than a network takes to train.
taggers:
  en: {type: spacy, model: en_core_web_sm, shards: 2}
dictionary: {frequent_words: 10000}

synthetic:
  labels: [NUMBER, URL, EMAIL, EMOJI, PERSON, ORGANIZATION, CITY, COUNTRY]
  generated: [NUMBER, URL, EMAIL, EMOJI]
  contexts: 50
  values: 4

cleaning: {max_characters: 300} # A longer pair would have more subwords than `training.max_length`.
held_out: {valid: 1000}
test_sets:
  test: {sacrebleu: wmt14/full} # newstest2014
  newsdiscusstest2015: {sacrebleu: wmt15}

corpora:
  europarl:
    expected_pairs: 2000000
    fill_to: 200000
    file:
      url: http://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
      sha256: 0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
      member: training/europarl-v7.fr-en.{language}
