# Every target installs what it needs and no more: each file in toolchain/ becomes a folder in .toolchain.

TOOLCHAIN := $(CURDIR)/.toolchain
PARTS := compiler cluster helm browser node linters image
needs = $(1:%=.toolchain/%/.ready)
AXE_VERSION := 4.14.1
AXE := .toolchain/browser/share/axe/$(AXE_VERSION)
OIDC := sandbox/oidc/node_modules/.ready
PROMTOOL := $(shell command -v promtool || echo .toolchain/promtool/usr/bin/promtool)
MICROMAMBA_VERSION := 2.3.3-0
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda || echo .micromamba/micromamba)

# Cargo looks for clippy and rustfmt in its home first, unless PATH gives that directory a later place.
export PATH := $(subst : ,:,$(PARTS:%=$(TOOLCHAIN)/%/bin:))$(PATH):$(or $(CARGO_HOME),$(HOME)/.cargo)/bin
# Without these, rustc and the crates that hold C would take the system's cc and ar.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER := x86_64-conda-linux-gnu-cc
export CC_x86_64_unknown_linux_gnu := x86_64-conda-linux-gnu-cc
export AR_x86_64_unknown_linux_gnu := x86_64-conda-linux-gnu-ar

CARGO := "$(TOOLCHAIN)/compiler/bin/cargo"
# Beside the build script's own wasm build, to share its macros.
WASM := --package frontend --target wasm32-unknown-unknown --profile wasm-dev --target-dir target/ui
SILENCE := @echo "A first build is silent for a few minutes while it compiles the UI."

.PHONY: demo test bench lint lint-host lint-wasm alerts check check-host check-wasm build static image-root dist dist-test toolchain run

demo: $(call needs,compiler cluster) $(if $(findstring --auth,$(ARGS)),$(OIDC))
	$(SILENCE)
	$(CARGO) build --locked
	@exec target/debug/berth-sandbox $(ARGS)

# The tests start many API servers, and each starts sooner with fewer garbage collections.
test: export GOGC := 400
# Side by side they have no use for more than a core each.
test: export GOMAXPROCS := 1
# They also spend much of their time waiting, so one more runs than there are cores.
test: export RUST_TEST_THREADS ?= $(words + $(shell seq $$(nproc)))
test: $(call needs,compiler cluster helm browser) $(AXE) $(OIDC)
	$(SILENCE)
	$(CARGO) test --locked --no-fail-fast -- $(if $(BERTH_REFERENCE_DATA),--include-ignored) --skip dist:: $(ARGS)

bench: $(call needs,compiler cluster helm browser)
	$(SILENCE)
	$(CARGO) bench --locked --bench system -- $(ARGS)

lint: lint-host lint-wasm

lint-wasm: $(call needs,compiler)
	$(CARGO) clippy --locked --all-targets $(WASM) -- -D warnings

lint-host: $(call needs,compiler helm linters) $(OIDC)
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --all-targets -- -D warnings
	$(CARGO) deny --locked --workspace check --hide-inclusion-graph bans licenses sources
	"$(TOOLCHAIN)/helm/bin/helm" lint --strict --quiet deploy/berth
	"$(TOOLCHAIN)/linters/bin/shellcheck" .ci/run assets/vendor.sh deploy/dist.sh
	cd sandbox/oidc && node_modules/.bin/tsc && node_modules/.bin/eslint --max-warnings 0 .

alerts: $(filter .toolchain/%,$(PROMTOOL))
	"$(PROMTOOL)" check rules deploy/berth/alerts/rules.yaml
	"$(PROMTOOL)" test rules tests/alerts.yaml

check: check-host check-wasm

# Naming one test turns on the dev-dependencies' features, so this reuses the dependencies that clippy has checked.
check-host: $(call needs,compiler)
	$(CARGO) check --locked --lib --bins --test standins

check-wasm: $(call needs,compiler)
	$(CARGO) check --locked $(WASM)

build: $(call needs,compiler)
	$(SILENCE)
	$(CARGO) build --locked --release --package berth
	@echo "Built target/release/berth"

# For the image, which has no C library.
static: $(call needs,compiler)
	$(SILENCE)
	$(CARGO) rustc --locked --release --package berth --bin berth -- -C target-feature=+crt-static
	install -D target/release/berth target/static/berth
	! x86_64-conda-linux-gnu-readelf --dynamic --program-headers target/static/berth | grep -E 'NEEDED|INTERP|PATH'
	target/static/berth --version

# All that the image holds. The Dockerfile copies this folder too.
image-root: static $(call needs,image)
	rm -rf target/image-root
	install -D --mode=755 target/static/berth target/image-root/berth
	install -D --mode=644 .toolchain/image/ssl/cacert.pem target/image-root/etc/ssl/certs/ca-certificates.crt
	install -D --mode=644 --target-directory=target/image-root/licences assets/licences/*

dist: image-root $(call needs,helm)
	deploy/dist.sh target/image-root target/dist

# It runs the image under chroot, and so needs root.
dist-test: dist $(call needs,cluster)
	$(CARGO) test --locked --test system -- --ignored dist::

# What the tests and the lints need.
toolchain: $(call needs,$(filter-out image,$(PARTS))) $(AXE) $(OIDC)

# Any command with the toolchain, such as: make run ARGS='cargo doc'
run: $(call needs,compiler)
	@exec $(ARGS)

# The accessibility checker that the browser tests run.
$(AXE): $(call needs,browser node)
	rm -rf $(@D)
	"$(TOOLCHAIN)/node/bin/npm" install --silent --no-save --no-audit --ignore-scripts --prefix $(@D) axe-core@$(AXE_VERSION)
	touch $@

$(OIDC): sandbox/oidc/package-lock.json $(call needs,node)
	cd sandbox/oidc && "$(TOOLCHAIN)/node/bin/npm" ci --silent --no-audit
	touch $@

# conda-forge's Prometheus lacks it, so it comes from Debian. Nothing is installed on the host.
.toolchain/promtool/usr/bin/promtool: APT = apt-get -qq -o "Dir::State::Lists=$$PWD/lists" -o "Dir::Cache=$$PWD/lists"
.toolchain/promtool/usr/bin/promtool:
	rm -rf .toolchain/promtool
	mkdir -p .toolchain/promtool/lists/partial
	cd .toolchain/promtool && $(APT) update && { $(APT) download promtool 2>/dev/null || $(APT) download prometheus; }
	cd .toolchain/promtool && dpkg-deb --extract *.deb . && rm -rf lists *.deb

.toolchain/%/.ready: toolchain/%.yml | $(filter .micromamba/%,$(CONDA))
	@echo "Installing $< into $(@D)."
	rm -rf $(@D)
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/$(@D)" --file $<
	@# This file has gcc write the toolchain's path into every binary, and a static one then crashes.
	rm -f $(@D)/lib/gcc/*/*/specs
	touch $@

.micromamba/micromamba:
	mkdir -p $(@D)
	curl --fail --location --silent --show-error --output $@.part \
	  https://github.com/mamba-org/micromamba-releases/releases/download/$(MICROMAMBA_VERSION)/micromamba-linux-64
	chmod +x $@.part
	mv $@.part $@
