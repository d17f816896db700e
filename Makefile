MODULES  := core sdk host cmd plugins/mcp
PACKAGES := $(MODULES:%=./%/...)

LINT_VERSION := v2.15.0
TOOLS := $(shell go env GOPATH)/bin/arcaeon-tools
LINT := $(TOOLS)/$(LINT_VERSION)/golangci-lint

FUZZTIME ?= 30s

.PHONY: build test interop bench lint portable fuzz docs proto

# The static host, at bin/arcaeon. Aligning functions to cache lines keeps the
# speed of verify from moving by a tenth with every unrelated change.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w -funcalign=64' -o bin/ ./cmd/arcaeon

# Needs Go and, for the race detector, a C compiler. The second run covers the
# scanner that processors without AVX2 use.
test:
	go test -race $(PACKAGES)
	go test -tags purego ./core/canon ./core/ledger

# Tests against outside programs, which it installs if they are missing.
interop:
	scripts/need python3 strace jq zsh fish /usr/share/bash-completion/bash_completion:bash-completion
	go test -tags interop -count=1 -timeout 30m ./cmd/interop/...

# Our figures beside their baselines. BENCH takes the flags of ./cmd/bench.
bench: build
	scripts/need python3 openssl jq
	go run ./cmd/bench $(BENCH)

lint: $(LINT)
	go vet -tags interop $(PACKAGES)
	$(LINT) run $(PACKAGES)

$(LINT):
	GOWORK=off GOBIN=$(dir $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

# Every module builds alone and for every system, and imports point one way.
portable:
	scripts/portable $(MODULES)

fuzz:
	scripts/fuzz $(FUZZTIME) $(PACKAGES)

# Rewrites docs/VERBS.md from the verb table.
docs:
	go test ./host -run TestReferenceIsCurrent -update

# Regenerates the committed code of the plugin protocol.
proto:
	scripts/need protoc:protobuf-compiler
	GOWORK=off GOBIN=$(TOOLS) go install google.golang.org/protobuf/cmd/protoc-gen-go@v1.36.12
	GOWORK=off GOBIN=$(TOOLS) go install google.golang.org/grpc/cmd/protoc-gen-go-grpc@v1.6.2
	cd sdk/internal/wire && PATH="$(TOOLS):$$PATH" protoc \
		--go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative wire.proto
