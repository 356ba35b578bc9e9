# Post et al. 2019 at the paper's size: Japanese to English, on KFTT, JESC and TED.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/post-ja-en.yaml

experiment: post-ja-en
languages: {source: ja, target: en}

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

corpora:
  kftt:
    expected_pairs: 440000
    file:
      url: http://www.phontron.com/kftt/download/kftt-data-1.0.tar.gz
      member: kftt-data-1.0/data/orig/kyoto-train.{language}
  jesc:
    expected_pairs: 2800000
    # Replaced: the paper's recipe has a short link to an archive of another layout. This is the official
    # split, which may not hold the same 3.2 million pairs.
    file:
      url: https://nlp.stanford.edu/projects/jesc/data/split.tar.gz
      member: split/train
    format: tsv
    columns: {en: 1, ja: 2}
    quoted: false
    ragged: true
  ted:
    expected_pairs: 220000
    # Moved: wit3.fbk.eu/archive is gone, and github.com/hlt-mt/WIT3 has no Japanese training data. This is
    # Hugging Face's copy of IWSLT17. If it fails, `mtdata: OPUS-ted2020-v1-eng-jpn` has other TED data,
    # which may include the test talks.
    file:
      url: https://huggingface.co/datasets/IWSLT/iwslt2017/resolve/main/data/2017-01-trnted/texts/en/ja/en-ja.zip
      member: en-ja/train.tags.en-ja.{language}

test_sets:
  valid: {sacrebleu: mtnt1.1/valid}
  # Moved: MTNT has left cs.cmu.edu, and sacreBLEU takes version 1.1 from GitHub.
  test: {sacrebleu: mtnt1.1/test}
  mtnt-train: {sacrebleu: mtnt1.1/train, entity_f1: false} # Only scored, never trained on.
