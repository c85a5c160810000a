channels:
  - conda-forge
dependencies:
  - firefox=157.0
  - geckodriver=0.37.1
  # Firefox loads these at start, also when headless.
  - gtk3
  - alsa-lib
  - xorg-libxtst
