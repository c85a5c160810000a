channels:
  - conda-forge
dependencies:
  - kubernetes-helm=4.2.0
