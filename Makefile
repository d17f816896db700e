MODULES := core host cmd
PACKAGES := $(MODULES:%=./%/...)

.PHONY: build test

# The static host.
build:
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o bin/ ./cmd/arcaeon
