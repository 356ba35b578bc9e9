# CTranslate2's converter needs fairseq beside it.
channels:
  - conda-forge
dependencies:
  - python=3.10
  - fairseq=0.12.3
  - pytorch=2.10
  - pip
  - pip:
      - ctranslate2==4.9.4
