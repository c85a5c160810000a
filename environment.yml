name: berth
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - kubernetes-helm=4.2.0
  - etcd=3.4.16
  - firefox=157.0
  - geckodriver=0.37.1
  # Firefox loads these at start, also when headless.
  - gtk3
  - alsa-lib
  - xorg-libxtst
  # For npm, which fetches axe.
  - nodejs=24
  - shellcheck=0.11.0
