# Entity F1 against human judgment on WMT19 (Xie et al. 2022, Tables 3 and 16 to 20). Nothing is trained.
# docs/xie-2022.md says which files it reads. A pair whose files are missing is left out with a notice.
experiment: xie-judgment
data_folder: data

judgment:
  pairs: [en-de, zh-en, en-cs, en-ru, lt-en]
  test_set: newstest2019
  # The second is WMT's archive of submissions, unpacked.
  folders: [wmt19, wmt19-submitted-data-v3/txt]
  human_scores: wmt19/DA-syslevel.csv

# The paper tags every language with {type: deeppavlov, model: ner_ontonotes_bert_mult}.
taggers:
  en: {type: spacy, model: en_core_web_sm}
  # Four types of name, and no numbers or dates, where the English model has 18 types.
  de: {type: spacy, model: de_core_news_sm}
  # spaCy has no Czech model, and its multilingual one was not trained on Czech: expect it to miss names.
  cs: {type: spacy, model: xx_ent_wiki_sm}
  # conda-forge has no Russian model for spaCy 3.8. The multilingual one was trained on Russian too.
  ru: {type: spacy, model: xx_ent_wiki_sm}
