channels:
  - conda-forge
dependencies:
  - skopeo=1.22.0
  - tar
  - gzip
  # The image's roots of trust, for an OIDC provider with a public certificate.
  - ca-certificates
