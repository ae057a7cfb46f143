package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/kongbox"
	"github.com/reconform/reconform/harness/internal/kongtap"
)

// kongFlags choose what stands behind a Kong object.
type kongFlags struct{ backend, image string }

func (f *kongFlags) addKongFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.backend, "kong", "mock", "what serves Kong's Admin API: mock or container")
	flags.StringVar(&f.image, "kong-image", kongbox.DefaultImage, "the `image` for --kong container")
}

// kong checks that the choice can work here.
func (f *kongFlags) kong(cmd *cobra.Command) (kongtap.Backend, error) {
	switch {
	case f.backend == "container":
		return f.startContainer, kongbox.Check(cmd.Context(), f.image)
	case f.backend != "mock":
		return nil, fmt.Errorf("--kong takes mock or container, not %q", f.backend)
	case cmd.Flags().Changed("kong-image"):
		return nil, errors.New("--kong-image goes with --kong container")
	}
	return kongtap.Mock, nil
}

func (f *kongFlags) startContainer(ctx context.Context, version, routerFlavor string) (http.Handler, func(), error) {
	if version != "" {
		return nil, nil, kongtap.ErrFixedVersion
	}
	box, err := kongbox.Start(ctx, f.image, routerFlavor)
	if err != nil {
		return nil, nil, &kongtap.StartError{Err: err}
	}
	proxy := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(box.URL()) }}
	// If this fails, the reaper is left to remove it.
	return proxy, func() { _ = box.Stop(context.WithoutCancel(ctx)) }, nil
}
