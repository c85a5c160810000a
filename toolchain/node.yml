# For the sandbox's OIDC provider, and for npm, which fetches that and axe.
channels:
  - conda-forge
dependencies:
  - nodejs=24
