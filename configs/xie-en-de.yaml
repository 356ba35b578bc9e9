# Xie et al. 2022 at the paper's size: English to German, on IWSLT14.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/xie-en-de.yaml

experiment: xie-en-de
languages: {source: en, target: de}

systems:
  baseline:
  entity-aware:
  placeholder-index:
  placeholder-attention:
  code-switch:
  entity-tags:
  entity-aware-tag-loss: {preset: entity-aware, decoding: {tag_loss: true}} # Section 5.9.
  # Not in the paper. R-Drop helps any system, so a baseline gets it too.
  guarded: {training: &r-drop {r_drop: 2}}
  baseline-r-drop: {training: *r-drop}

preset: xie-2022-small

# fairseq's prepare-iwslt14.sh. The models read and write tokenised, lower-cased text.
preprocessing: [moses, lowercase]
cleaning:
  max_words: 175
  max_word_ratio: 1.5
  max_characters: 5000
  max_ratio: null
  drop_duplicates: false
  drop_held_out: false
held_out: {valid_every: 23}
subwords: {type: bpe, size: 10000, joint: true}

scoring:
  bleu: {tokenize: none, smooth: false} # multi-bleu.perl, on the tokenised text.
  latency_lines: 200

taggers:
  en: &deeppavlov
    type: deeppavlov
    model: ner_ontonotes_bert_mult
    # Each of OntoNotes' types has its own placeholder and brackets.
    labels: [PERSON, NORP, FAC, ORGANIZATION, GPE, LOCATION, PRODUCT, EVENT, WORK_OF_ART, LAW, LANGUAGE,
             DATE, TIME, PERCENT, MONEY, QUANTITY, ORDINAL, CARDINAL, MISC]
  de: *deeppavlov

corpora:
  iwslt14:
    expected_pairs: 170000
    # Moved: the paper's wit3.fbk.eu/archive is gone. This is fairseq's copy, which has no published checksum.
    file: &iwslt14
      url: http://dl.fbaipublicfiles.com/fairseq/data/iwslt14/de-en.tgz
      member: de-en/train.tags.de-en.{language}

test_sets:
  test:
    # The recipe straightens apostrophes only here, and tokenises `&amp;` as it stands.
    preprocessing: [apostrophes, moses, lowercase]
    unescape: false
    parts:
      - file: {<<: *iwslt14, member: "de-en/IWSLT14.TED.dev2010.de-en.{language}.xml"}
      - file: {<<: *iwslt14, member: "de-en/IWSLT14.TEDX.dev2012.de-en.{language}.xml"}
      - file: {<<: *iwslt14, member: "de-en/IWSLT14.TED.tst2010.de-en.{language}.xml"}
      - file: {<<: *iwslt14, member: "de-en/IWSLT14.TED.tst2011.de-en.{language}.xml"}
      - file: {<<: *iwslt14, member: "de-en/IWSLT14.TED.tst2012.de-en.{language}.xml"}
  # The entity-rich sets. The report scores their lines by their least number of entities.
  er-iwslt:
    preprocessing: [apostrophes, moses, lowercase]
    parts: # Moved: sacreBLEU takes these from github.com/hlt-mt/WIT3.
      - sacrebleu: iwslt17/dev2010
      - sacrebleu: iwslt17/tst2010
      - sacrebleu: iwslt17/tst2011
      - sacrebleu: iwslt17/tst2012
      - sacrebleu: iwslt17/tst2013
      - sacrebleu: iwslt17/tst2014
      - sacrebleu: iwslt17/tst2015
      - sacrebleu: iwslt17/tst2016
      - sacrebleu: iwslt17
  er-wmt:
    preprocessing: [apostrophes, moses, lowercase]
    parts:
      - sacrebleu: wmt14/full
      - sacrebleu: wmt15
      - sacrebleu: wmt16
      - sacrebleu: wmt17
      - sacrebleu: wmt18
      - sacrebleu: wmt19
