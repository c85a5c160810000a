channels:
  - conda-forge
dependencies:
  - cargo-deny=0.19.0
  - shellcheck=0.11.0
