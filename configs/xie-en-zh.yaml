# Xie et al. 2022 at the paper's size: English to Chinese, on IWSLT17.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/xie-en-zh.yaml

experiment: xie-en-zh
languages: {source: en, target: zh}

systems:
  baseline:
  entity-aware:
  placeholder-index:
  placeholder-attention:
  code-switch:
  entity-tags:
  # Not in the paper. R-Drop helps any system, so a baseline gets it too.
  guarded: {training: &r-drop {r_drop: 2}}
  baseline-r-drop: {training: *r-drop}

preset: xie-2022-small

# Moses cuts the English and jieba the Chinese. Each has its own merges.
subwords: {type: moses-bpe, size: 10000, joint: false}

# The paper names no filter. Training lines that are also in a held-out set are dropped all the same.
cleaning: {max_characters: 5000, max_ratio: null, drop_duplicates: false}

scoring: {latency_lines: 200} # BLEU is sacreBLEU's default for the target language.

taggers:
  en: &deeppavlov
    type: deeppavlov
    model: ner_ontonotes_bert_mult
    # Each of OntoNotes' types has its own placeholder and brackets.
    labels: [PERSON, NORP, FAC, ORGANIZATION, GPE, LOCATION, PRODUCT, EVENT, WORK_OF_ART, LAW, LANGUAGE,
             DATE, TIME, PERCENT, MONEY, QUANTITY, ORDINAL, CARDINAL, MISC]
  zh: *deeppavlov

corpora:
  iwslt17:
    expected_pairs: 230000
    # Moved: the paper's wit3.fbk.eu/archive is gone. This is the copy that sacreBLEU uses.
    file: &iwslt17
      url: https://raw.githubusercontent.com/hlt-mt/WIT3/master/archive/2017-01-trnted/texts/en/zh/en-zh.tgz
      md5: 575b788dad6c5b9c5cee636f9ac1094a
      member: en-zh/train.tags.en-zh.{language}

test_sets:
  valid:
    parts:
      - file: {<<: *iwslt17, member: "en-zh/IWSLT17.TED.tst2013.en-zh.{language}.xml"}
      - file: {<<: *iwslt17, member: "en-zh/IWSLT17.TED.tst2014.en-zh.{language}.xml"}
      - file: {<<: *iwslt17, member: "en-zh/IWSLT17.TED.tst2015.en-zh.{language}.xml"}
  test: {sacrebleu: iwslt17} # tst2017.
