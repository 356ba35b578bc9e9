# It reaches every rule that training depends on. No job is ever run for it.
experiment: old
languages: {source: de, target: en}
corpora:
  plain: {source: corpus.de, target: corpus.en}
  table: {file: {url: "https://example.org/a.zip", member: a.tsv}, columns: {de: 2, en: 1}, quoted: true}
  named: {file: {wheel: a==1.0}, format: gettext, only_with: [CITY], cleaning: {max_words: 50}, fill_to: 900}
test_sets:
  news: {source: corpus.de, target: corpus.en, cleaning: {max_ratio: 2.0}}
taggers: {de: {}}
patterns: {SKU: 'Ä\d+'}
dictionary: {}
training: {learning_rate: 1.0e-5}
systems:
  baseline:
  masked-aligner:
  factors-concat:
  code-switch:
  lstm:
  guarded: {training: {clip_norm: null, r_drop: 1}, model: {dropout: 0.1}}
