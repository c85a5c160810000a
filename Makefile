# Every target sets up what it needs: the compiler, the control plane and the browser come from
# environment.yml, and go into .toolchain.

TOOLCHAIN := $(CURDIR)/.toolchain
READY := .toolchain/.ready
AXE_VERSION := 4.14.1
AXE := .toolchain/share/axe/$(AXE_VERSION)
MICROMAMBA_VERSION := 2.3.3-0
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda || echo .micromamba/micromamba)

# Cargo looks for clippy and rustfmt in its home first, unless PATH gives that directory a later place.
export PATH := $(TOOLCHAIN)/bin:$(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin
export CC_x86_64_unknown_linux_gnu := x86_64-conda-linux-gnu-cc
export AR_x86_64_unknown_linux_gnu := x86_64-conda-linux-gnu-ar

CARGO := "$(TOOLCHAIN)/bin/cargo"
# Beside the build script's own wasm build, to share its macros.
WASM := --package frontend --target wasm32-unknown-unknown --profile wasm-dev --target-dir target/ui
SILENCE := @echo "A first build is silent for a few minutes while it compiles the UI."

.PHONY: demo test bench lint check build static toolchain

demo: $(READY)
	$(SILENCE)
	$(CARGO) build --locked
	@exec target/debug/berth-sandbox $(ARGS)

# Each test starts an API server, which starts sooner with fewer garbage collections.
test: export GOGC := 400
test: $(READY) $(AXE)
	$(SILENCE)
	$(CARGO) test --locked --no-fail-fast -- $(ARGS)

bench: $(READY)
	$(SILENCE)
	$(CARGO) bench --locked --bench system -- $(ARGS)

lint: $(READY)
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) clippy --locked --all-targets $(WASM) -- -D warnings
	"$(TOOLCHAIN)/bin/helm" lint --strict --quiet deploy/berth
	"$(TOOLCHAIN)/bin/shellcheck" .ci/run assets/vendor.sh

check: $(READY)
	$(CARGO) check --locked --all-targets
	$(CARGO) check --locked $(WASM)

build: $(READY)
	$(SILENCE)
	$(CARGO) build --locked --release --package berth
	@echo "Built target/release/berth"

# For the image, which has no C library.
static: $(READY)
	$(SILENCE)
	$(CARGO) rustc --locked --release --package berth --bin berth -- -C target-feature=+crt-static
	install -D target/release/berth target/static/berth
	! x86_64-conda-linux-gnu-readelf --dynamic --program-headers target/static/berth | grep -E 'NEEDED|INTERP'

toolchain: $(READY) $(AXE)

# The accessibility checker that the browser tests run.
$(AXE): $(READY)
	rm -rf $(@D) && mkdir -p $(@D)
	cd $(@D) && npm pack --silent axe-core@$(AXE_VERSION) && tar -xzf *.tgz --strip-components=1 package/axe.min.js
	touch $@

$(READY): environment.yml | $(filter .micromamba/%,$(CONDA))
	@echo "Installing the toolchain into .toolchain (about 3 GB)."
	rm -rf .toolchain
	"$(CONDA)" env create --yes --quiet --prefix "$(TOOLCHAIN)" --file environment.yml
	touch $@

.micromamba/micromamba:
	mkdir -p $(@D)
	curl --fail --location --silent --show-error --output $@.part \
	  https://github.com/mamba-org/micromamba-releases/releases/download/$(MICROMAMBA_VERSION)/micromamba-linux-64
	chmod +x $@.part
	mv $@.part $@
