package harness

import (
	"context"
	"errors"
	"io"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/project"
)

// Project is an operator's repository. The harness installs its manifests, and
// runs its program as its Pod would run. Only Dir is required: the other fields
// override what is found there, and what its reconform.yaml says.
type Project struct {
	Dir string
	// Install lists kustomizations, Helm charts, files or folders. If they have a
	// Deployment they replace the manifests that are found, and otherwise they are added to those.
	Install []string
	// Values are files, and Set are assignments of the form KEY=VALUE, for a chart.
	Values, Set []string
	// Bin is the built program. By default it is built with `go build`.
	Bin string
	// Args follow the container's arguments. Env, as KEY=VALUE, overrides its variables.
	Args, Env []string
	// NoIsolation runs the program without mount and network namespaces of its own.
	NoIsolation bool
}

func (p *Project) load(ctx context.Context, progress io.Writer) (*project.Project, error) {
	return project.Load(ctx, project.Options{
		Dir: p.Dir, Install: p.Install, Values: p.Values, Set: p.Set, Bin: p.Bin, Args: p.Args, Env: p.Env, NoIsolation: p.NoIsolation, Progress: progress,
	})
}

// RouteConversion is for a manager that runs in the test's own process. It points each installed CRD
// that the scheme can convert at the webhook server that hooks describes. Call it after hooks.Install
// or hooks.PrepWithoutInstalling. A Project needs no such call.
func (e *Env) RouteConversion(ctx context.Context, scheme *runtime.Scheme, hooks envtest.WebhookInstallOptions) error {
	if len(hooks.LocalServingCAData) == 0 {
		return errors.New("the webhook options have no certificate yet: call Install or PrepWithoutInstalling on them first")
	}
	installed, err := apiclient.List[apiextensionsv1.CustomResourceDefinition](ctx,
		e.env.Main().Direct.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")), "")
	if err != nil {
		return err
	}
	options := envtest.CRDInstallOptions{Scheme: scheme, WebhookOptions: hooks}
	for _, crd := range installed {
		object, unknown := scheme.New(schema.GroupVersionKind{Group: crd.Spec.Group, Version: crd.Spec.Versions[0].Name, Kind: crd.Spec.Names.Kind})
		if unknown != nil {
			continue
		}
		if convertible, err := conversion.IsConvertible(scheme, object); err != nil {
			return err
		} else if convertible {
			crd.Spec.Conversion = nil // envtest fills it in.
			options.CRDs = append(options.CRDs, crd)
		}
	}
	if options.CRDs == nil {
		return errors.New("no installed CRD has versions that the scheme can convert")
	}
	_, err = envtest.InstallCRDs(e.env.Bystander("harness").Config(), options)
	return err
}
