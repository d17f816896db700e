module github.com/arcaeon-go/arcaeon/cmd

go 1.26.0

require (
	github.com/arcaeon-go/arcaeon/core v0.0.0
	github.com/arcaeon-go/arcaeon/host v0.0.0
	github.com/creack/pty v1.1.24
	github.com/rogpeppe/go-internal v1.16.0
)

require (
	github.com/gofrs/flock v0.13.2 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/spf13/cobra v1.10.2 // indirect
	github.com/spf13/pflag v1.0.9 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/term v0.48.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.52.0 // indirect
)

replace (
	github.com/arcaeon-go/arcaeon/core => ../core
	github.com/arcaeon-go/arcaeon/host => ../host
)
