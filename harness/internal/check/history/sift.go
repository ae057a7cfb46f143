package history

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/check/probe"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

// Sift is a driver.Driver that creates no instance. Its function may ask, by dry runs, which ones the apiserver and the webhooks accept.
type Sift func(accepts func(instance *unstructured.Unstructured) bool)

// Drive calls the function.
func (sift Sift) Drive(ctx context.Context, s *sandbox.Sandbox, _ driver.Observer) (*reports.Failure, error) {
	namespace := apiclient.Namespace(s.Namespace)
	p := probe.New(ctx, s, namespace, probe.Pace{})
	p.Provide(namespace)
	sift(p.Accepts)
	return nil, nil
}
