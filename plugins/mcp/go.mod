module github.com/arcaeon-go/arcaeon/plugins/mcp

go 1.26.0

require (
	github.com/arcaeon-go/arcaeon/core v0.0.0
	github.com/arcaeon-go/arcaeon/sdk v0.0.0
)

replace (
	github.com/arcaeon-go/arcaeon/core => ../../core
	github.com/arcaeon-go/arcaeon/sdk => ../../sdk
)
