# The ablation (Table 8) and the grids (Tables 9 to 11) of Xie et al. 2022, on the data of xie-de-en.yaml.
# It needs a network and GPUs, and has not been run at full size. See docs/paper-scale.md.
#   snakemake --cores 8 --configfile configs/xie-de-en-ablations.yaml

experiment: xie-de-en-ablations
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
