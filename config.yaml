# The demo: German to English, from the message catalogs of ten open-source projects.
# docs/config.md describes every key.

experiment: demo # Results go to results/demo/.
languages: {source: de, target: en}
seed: 1

# Each system is a preset, changed by whatever you put under it. For example:
#   masked-wide: {preset: masked, decoding: {beam: 10}}
systems:
  baseline:
  masked: # Post et al. 2019
  entity-aware: # Xie et al. 2022
  guarded: # Masks with a search that cannot lose one, and what helps with names.
    swaps: null # Software messages hold few names, so pairs with other names only cost BLEU.

# These three sections hold for every system, unless it sets a key itself.
model: {encoder_layers: 2, decoder_layers: 1, width: 128, heads: 4, feed_forward: 256}
training:
  updates: 1320
  batch_tokens: 1100
  learning_rate: 0.007
  warmup: 50
  weight_decay: 0.1
  validate_every: 330
decoding: {beam: 5}

subwords: {type: sentencepiece, size: 4000} # Or moses-bpe.

# The tagger knows only English. Its names are projected to the German side through a word alignment.
taggers:
  en: {type: transformers, model: dslim/bert-base-NER}

# Drawn from the corpora. No line of these sets stays in training.
held_out: {valid: 500, test: 1500}

# Training sentences with other values put in (Post et al., section 4.3).
synthetic:
  labels: [NUMBER, URL, EMAIL, EMOJI]
  generated: [NUMBER, URL, EMAIL, EMOJI] # The corpus holds only a few dozen URLs, addresses and emoji.
  contexts: 40
  values: 5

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
