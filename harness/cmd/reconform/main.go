// Command reconform tells whether a Kubernetes controller behaves, without a cluster.
package main

import (
	"os"

	"github.com/reconform/reconform/harness/internal/cli"
)

// release is set by the linker for archives; "go install" records the version by itself.
var release string

func main() { os.Exit(cli.Main(release)) }
