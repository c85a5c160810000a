# Rust with clippy and rustfmt. It brings its own C compiler, linker and C library.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
