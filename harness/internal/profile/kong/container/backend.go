package container

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httputil"

	"github.com/reconform/reconform/harness/internal/profile/kong"
)

// Backend serves each Kong from a container of the image.
func Backend(image string) kong.Backend {
	return func(ctx context.Context, version, routerFlavor string) (http.Handler, func(), error) {
		if version != "" {
			return nil, nil, kong.ErrFixedVersion
		}
		box, err := Start(ctx, image, routerFlavor)
		if err != nil {
			return nil, nil, &kong.StartError{Err: err}
		}
		proxy := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(box.URL()) }}
		// If this fails, the reaper is left to remove it.
		return proxy, func() { _ = box.Stop(context.WithoutCancel(ctx)) }, nil
	}
}
