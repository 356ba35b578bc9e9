# The environment of `scoring.metrics` with `comet`. Namesake builds it on first use.
channels:
  - conda-forge
dependencies:
  - python=3.11
  # From conda, which takes the CUDA build only on a machine with a GPU.
  - pytorch=2.5
  - numpy=1.26
  # COMET's torchmetrics imports pkg_resources, which later releases lack.
  - setuptools=80
  - pip
  - pip:
      - unbabel-comet==2.2.7
