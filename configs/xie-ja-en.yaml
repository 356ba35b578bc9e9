# Xie et al. 2022 at the paper's size: Japanese to English, on KFTT, JESC and TED.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/xie-ja-en.yaml

experiment: xie-ja-en
languages: {source: ja, target: en}

systems:
  baseline:
  entity-aware:
  # Table 5 quotes the LSTM of Michel and Neubig 2018. `feed_forward` is the size of its state.
  lstm: {model: {encoder_layers: 2, decoder_layers: 2, feed_forward: 1024, dropout: 0.3}}
  # Not in the paper. R-Drop helps any system, so a baseline gets it too.
  guarded: {training: &r-drop {r_drop: 2}}
  baseline-r-drop: {training: *r-drop}

preset: xie-2022-base
training: {gpus: 4} # With fewer, the batch stays the same.
subwords: {type: sentencepiece, size: 16000, joint: false}

# The paper names no filter. Training lines that are also in a held-out set are dropped all the same.
cleaning: {max_characters: 5000, max_ratio: null, drop_duplicates: false}

scoring: {latency_lines: 200} # BLEU is sacreBLEU's default.

taggers:
  en: &deeppavlov
    type: deeppavlov
    model: ner_ontonotes_bert_mult
    shards: 16
    # Each of OntoNotes' types has its own placeholder and brackets.
    labels: [PERSON, NORP, FAC, ORGANIZATION, GPE, LOCATION, PRODUCT, EVENT, WORK_OF_ART, LAW, LANGUAGE,
             DATE, TIME, PERCENT, MONEY, QUANTITY, ORDINAL, CARDINAL, MISC]
  ja: *deeppavlov

corpora:
  kftt:
    expected_pairs: 440000
    file: &kftt
      url: http://www.phontron.com/kftt/download/kftt-data-1.0.tar.gz
      member: kftt-data-1.0/data/orig/kyoto-train.{language}
  jesc:
    expected_pairs: 2800000
    # Replaced: the paper's recipe has a short link to an archive of another layout. This is the official
    # split, which may not hold the same 3.2 million pairs.
    file: &jesc
      url: https://nlp.stanford.edu/projects/jesc/data/split.tar.gz
      member: split/train
    <<: &jesc-layout {format: tsv, columns: {en: 1, ja: 2}, quoted: false, ragged: true}
  ted:
    expected_pairs: 220000
    # Moved: wit3.fbk.eu/archive is gone, and github.com/hlt-mt/WIT3 has no Japanese training data. This is
    # Hugging Face's copy of IWSLT17. If it fails, `mtdata: OPUS-ted2020-v1-eng-jpn` has other TED data,
    # which may include the test talks.
    file: &ted
      url: https://huggingface.co/datasets/IWSLT/iwslt2017/resolve/main/data/2017-01-trnted/texts/en/ja/en-ja.zip
      member: en-ja/train.tags.en-ja.{language}

test_sets:
  valid:
    parts:
      - file: {<<: *kftt, member: "kftt-data-1.0/data/orig/kyoto-dev.{language}"}
      - {<<: *jesc-layout, file: {<<: *jesc, member: split/dev}}
      - file: {<<: *ted, member: "en-ja/IWSLT17.TED.tst2014.en-ja.{language}.xml"}
  test: # KFTT's.
    file: {<<: *kftt, member: "kftt-data-1.0/data/orig/kyoto-test.{language}"}
  jesc: {<<: *jesc-layout, file: {<<: *jesc, member: split/test}}
  ted:
    file: {<<: *ted, member: "en-ja/IWSLT17.TED.tst2015.en-ja.{language}.xml"}
