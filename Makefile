MODULES  := core sdk host cmd plugins/mcp plugins/report plugins/sign plugins/vet-ts shims
PACKAGES := $(MODULES:%=./%/...)

LINT_VERSION := v2.15.0
TOOLS := $(shell go env GOPATH)/bin/arcaeon-tools
LINT := $(TOOLS)/$(LINT_VERSION)/golangci-lint

# Later versions of this test peer need Go 1.27.
WITNESS_VERSION := v0.6.1
WITNESS := $(TOOLS)/torchwood-$(WITNESS_VERSION)/litewitness

WEB := plugins/report/web
NEEDS_BROWSER = $(or $(CHROMIUM),chromium)

FUZZTIME ?= 30s

# The catalogue. "PLUGINS=" builds the base alone. Those in CGO_PLUGINS are built
# only for this machine, and only if it has a C compiler.
PLUGINS     := $(sort $(patsubst plugins/%/,%,$(dir $(wildcard plugins/*/*.go)))) shims
CGO_PLUGINS := vet-ts

PREFIX  ?= $(HOME)/.local
BIN     := bin
DIST    := dist
TARGETS := $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)

# Compiled as the host is, so that they share the build cache.
BUILDER = GOOS= GOARCH= CGO_ENABLED=0 go run -trimpath ./cmd/dist -plugins "$(PLUGINS)" -cgo "$(CGO_PLUGINS)"

.PHONY: build install uninstall dist test web interop bench lint portable vuln fuzz docs proto

# The static host at bin/arcaeon, and its catalogue beside it.
build:
	$(BUILDER) -o "$(BIN)" build

install: build
	DESTDIR="$(DESTDIR)" scripts/install "$(PREFIX)" "$(BIN)"

uninstall:
	DESTDIR="$(DESTDIR)" scripts/install --remove "$(PREFIX)"

# A release archive for each of TARGETS, and their checksums.
dist:
	$(BUILDER) -o "$(DIST)" archive $(TARGETS)

# Needs Go and, for the race detector and vet-ts, a C compiler. The second run covers the
# scanner that processors without AVX2 use.
test:
	go test -race $(PACKAGES)
	go test -tags purego ./core/canon ./core/ledger

# Type-checks and lints the report's page, and compiles its tests. Building the page needs only Go.
web: $(WEB)/node_modules
	cd $(WEB) && npm run --silent build

$(WEB)/node_modules: $(WEB)/package-lock.json
	scripts/need node:nodejs npm
	cd $(WEB) && npm ci --ignore-scripts --no-audit --no-fund
	touch $@

# Tests against outside programs, which it installs if they are missing.
interop: $(WITNESS)
	scripts/need cc:gcc git node:nodejs npm $(NEEDS_BROWSER) python3 strace jq zsh fish /usr/share/bash-completion/bash_completion:bash-completion \
		openssl ssh-agent:openssh-client
	PATH="$(dir $(WITNESS)):$$PATH" go test -tags interop -count=1 -timeout 30m ./cmd/interop/...

$(WITNESS):
	GOWORK=off GOBIN=$(dir $@) go install $(foreach tool,witnessctl litewitness,filippo.io/torchwood/cmd/$(tool)@$(WITNESS_VERSION))

# Our figures beside their baselines. BENCH takes the flags of ./cmd/bench.
bench: build web
	scripts/need python3 openssl jq $(NEEDS_BROWSER)
	go run ./cmd/bench $(BENCH)

lint: $(LINT) web
	go vet -tags interop $(PACKAGES)
	$(LINT) run $(PACKAGES)
	GOOS=js GOARCH=wasm $(LINT) run ./plugins/report/internal/verifier

$(LINT):
	GOWORK=off GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Every module builds alone and, unless it uses cgo, for every system, and imports point one way.
portable:
	CGO_MODULES="$(CGO_PLUGINS:%=plugins/%)" scripts/portable $(MODULES)

# Needs the network, unless VULNDB names a copy of Go's vulnerability database.
vuln:
	GOWORK=off GOBIN=$(TOOLS) go install golang.org/x/vuln/cmd/govulncheck@v1.10.0
	set -e; for module in $(MODULES); do $(TOOLS)/govulncheck -C $$module $(if $(VULNDB),-db "$(VULNDB)") ./...; done

fuzz:
	scripts/fuzz $(FUZZTIME) $(PACKAGES)

# Rewrites docs/VERBS.md from the verb table.
docs:
	go test ./cmd/arcaeon -run "TestReference/^$$" -update

# Regenerates the committed code of the plugin protocol.
proto:
	scripts/need protoc:protobuf-compiler
	GOWORK=off GOBIN=$(TOOLS) go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
	GOWORK=off GOBIN=$(TOOLS) go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
	cd sdk/internal/wire && PATH="$(TOOLS):$$PATH" protoc \
		--go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative wire.proto
