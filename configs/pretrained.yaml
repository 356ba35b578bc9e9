# English to German with t5-small: bare, protected, and fine-tuned in four ways on the demo's catalogs.
# News is a second test set, to show what fine-tuning forgets. About an hour on 2 cores.
#   snakemake --cores 2 --configfile configs/pretrained.yaml

experiment: pretrained
languages: {source: en, target: de}
seed: 1

systems:
  bare: {pretrained: &model google-t5/t5-small}
  baseline: {pretrained: *model, masks: {}} # Protected. The tables compare every system with this one.
  plain: {pretrained: *model, fine_tune: true}
  plain-protected: {pretrained: *model, fine_tune: true, decoding: {guarantee: true}} # The same weights.
  masked: {pretrained: *model, fine_tune: true} # Post et al. 2019
  entity-aware: {pretrained: *model, fine_tune: true} # Xie et al. 2022
  guarded: {pretrained: *model, fine_tune: true} # Both, with swaps, hints and the guarantee.

training: {updates: 300, batch_tokens: 500, warmup: 30, validate_every: 100}
decoding: {beam: 4}

taggers:
  en: {type: transformers, model: dslim/bert-base-NER}

held_out: {valid: 500, test: 1500}
test_sets:
  news: {sacrebleu: wmt17}

# pip downloads these wheels into downloads/, where they are read as archives. None is installed.
corpora:
  gramps:
    format: gettext
    expected_pairs: 6900
    file:
      wheel: gramps==6.0.8
      sha256: 56f03bcb643320eb9f9892d4c3f8bbe7c4c4d2e4c71e56f598584af24561ec1c
  pretix:
    format: gettext
    expected_pairs: 6500
    file:
      wheel: pretix==2026.8.0
      sha256: a78932e698778d873530d67f25a57c28d1c09b1bfb1a22ec817c00d90397db85
  weblate:
    format: gettext
    expected_pairs: 5200
    file:
      wheel: weblate==2026.10.1
      sha256: 27a779ceb05fec3665081df0d3f46f4b6ac0e3f499160a1c3cb145e8e35853d2
  mayan-edms:
    format: gettext
    expected_pairs: 3400
    file:
      wheel: mayan-edms==4.12.2
      sha256: 5eb0deccb29199a7add33a757161f3f461aa3b00451de13027049258dd412f67
  horizon:
    format: gettext
    expected_pairs: 3100
    file:
      wheel: horizon==27.0.0
      sha256: 8a981dae4fb6626e71553aa185f6e429b0b1efb86b04b0a72c3b18ee04f1f990
  plone:
    format: gettext
    expected_pairs: 2000
    file:
      wheel: plone.app.locales==7.0.4
      sha256: de96a5d0dc1fe5ab540fa6f993805c09da80a9518aa7a309e8cd1f433e3ae6aa
  pretalx:
    format: gettext
    expected_pairs: 1800
    file:
      wheel: pretalx==2026.2.1
      sha256: 41328c518838cf464582c136b3229e3872b82d91f78d8e396970f84baf29e9ae
  wagtail:
    format: gettext
    expected_pairs: 1700
    file:
      wheel: wagtail==8.1.1
      sha256: 2b6bc059592cfde14da32a1be5112e7c796510e193d4b7cd252db04a142a2055
  trac:
    format: gettext
    expected_pairs: 1300
    file:
      wheel: Trac==1.6
      sha256: 5ff2f3394ebee7cc5b8ee465871cfdecb78ee492a74215b47b6d9ddbcc93b5f7
  nova:
    format: gettext
    expected_pairs: 700
    file:
      wheel: nova==34.0.0
      sha256: 8b46997836961762608e6e46e6d4945325d8a1fb8004e79e552e55839061f10c
