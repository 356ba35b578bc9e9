# Post et al. 2019 at the paper's size: French to English, on Europarl, news and the UN.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/post-fr-en.yaml

experiment: post-fr-en
languages: {source: fr, target: en}

systems: # The paper masks four kinds of pattern, and the dictionary's names.
  baseline:
  masked-indexed:
    # To the paper, `14:30` is a number. A TIME gets the mask of one.
    masks: {labels: &labels [NUMBER, TIME, EMOJI, EMAIL, URL, PERSON, LOCATION, ORGANIZATION, CITY, COUNTRY]}
    decoding: &copy {localise_numbers: false}
  masked-aligner: {masks: {labels: *labels}, decoding: *copy} # Shares its network with `masked`.
  masked: {masks: {labels: *labels}, decoding: *copy}
  factors-concat:
  factors-sum:
  # Not in the paper. R-Drop helps any system, so a baseline gets it too.
  guarded: {training: &r-drop {r_drop: 2}}
  baseline-r-drop: {training: *r-drop}

# The model, the schedule, and 32,000 joint merges after Moses. BLEU is sacreBLEU's default.
preset: post-2019

# The paper names no filter. Training lines that are also in a held-out set are dropped all the same.
cleaning: {max_characters: 5000, max_ratio: null, drop_duplicates: false}

# Replaced: the paper has Stanford NER, which a tagger of the type `command` can run.
taggers:
  en: {type: deeppavlov, model: ner_ontonotes_bert_mult, shards: 16}
dictionary: {frequent_words: 10000}

synthetic:
  labels: [NUMBER, EMOJI, EMAIL, URL, PERSON, LOCATION, ORGANIZATION, CITY, COUNTRY]
  contexts: 5000
  values: 20

corpora: # As WMT packed them. None has moved.
  europarl:
    expected_pairs: 2000000
    file:
      url: http://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
      sha256: 0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
      member: training/europarl-v7.fr-en.{language}
  news-commentary:
    expected_pairs: 200000
    file:
      url: http://www.statmt.org/wmt15/training-parallel-nc-v10.tgz
      sha256: 11e053e7ea29e87e69a1ad05e61cb559820947ecec144ea8c1d6cf05017c9602
      member: news-commentary-v10.fr-en.{language}
  un:
    expected_pairs: 12800000
    file:
      url: http://www.statmt.org/wmt13/training-parallel-un.tgz
      sha256: 29141b5c1eba149a94f7a59d3b1a834b2e47fe0f8758d68dcd77a3d3f497ee47
      member: un/undoc.2000.fr-en.{language}
    # Any mask other than NUMBER. To find the names, the tagger reads all 12.8 million lines.
    only_with: [EMOJI, EMAIL, URL, PERSON, LOCATION, ORGANIZATION, CITY, COUNTRY]

test_sets:
  valid:
    parts:
      - sacrebleu: wmt14/full
      - sacrebleu: mtnt1.1/valid
  # Moved: MTNT has left cs.cmu.edu, and sacreBLEU takes version 1.1 from GitHub.
  test: {sacrebleu: mtnt1.1/test}
  mtnt-train: {sacrebleu: mtnt1.1/train, entity_f1: false} # Only scored, never trained on.
  wmt15: {sacrebleu: wmt15, entity_f1: false} # newsdiscusstest2015, which the paper calls newstest2015.
