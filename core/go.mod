module github.com/arcaeon-go/arcaeon/core

go 1.26.0

require (
	github.com/gofrs/flock v0.13.2
	golang.org/x/sys v0.50.0
	golang.org/x/text v0.44.0
)
