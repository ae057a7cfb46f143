package cli

import (
	"os"
	"testing"

	"github.com/reconform/reconform/harness/internal/cli/role"
)

// TestMain lets this binary be the helper that tries whether namespaces can be had.
func TestMain(m *testing.M) {
	role.Enter()
	os.Exit(m.Run())
}
