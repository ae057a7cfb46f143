package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/profile/kong"
	"github.com/reconform/reconform/harness/internal/profile/kong/container"
)

// kongFlags choose what stands behind a Kong object.
type kongFlags struct{ backend, image string }

func (f *kongFlags) addKongFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.backend, "kong", "mock", "what serves Kong's Admin API: mock or container")
	flags.StringVar(&f.image, "kong-image", container.DefaultImage, "the `image` for --kong container")
}

// kongBackend checks that the choice can work here.
func (f *kongFlags) kongBackend(cmd *cobra.Command) (kong.Backend, error) {
	switch {
	case f.backend == "container":
		return container.Backend(f.image), container.Check(cmd.Context(), f.image)
	case f.backend != "mock":
		return nil, fmt.Errorf("--kong takes mock or container, not %q", f.backend)
	case cmd.Flags().Changed("kong-image"):
		return nil, errors.New("--kong-image goes with --kong container")
	}
	return kong.Mock, nil
}
