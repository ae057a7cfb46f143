package deploy

import (
	"context"
	"fmt"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/sandbox/install"
)

// apply applies objects server-side. That refuses unknown fields and repeated entries of a list, which
// other installers let pass, so such an object is written as they would write it.
func (r *Running) apply(ctx context.Context, objects ...manifest.Object) error {
	for _, o := range objects {
		installer := r.installer()
		err := installer.Install(ctx, []manifest.Object{o})
		if _, reason, isUntyped := strings.Cut(fmt.Sprint(err), "failed to create typed patch object "); isUntyped {
			installer.Method = install.CreateOrMerge
			if err = installer.Install(ctx, []manifest.Object{o}); err == nil {
				fmt.Fprintf(r.Log, "warning: %s:%d: server-side apply would refuse this object %s\n", o.File, o.Line, r.env.Redactor.String(reason))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
