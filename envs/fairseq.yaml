# The environment of `backend: fairseq` and `namesake import`. Namesake builds it on first use.
channels:
  - conda-forge
dependencies:
  - python=3.10
  - fairseq=0.12.3
  # conda takes the CUDA build only on a machine with a GPU.
  - pytorch=2.10
