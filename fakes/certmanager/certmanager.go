// Package certmanager stands in for cert-manager. It serves its v1 kinds, makes
// self-signed and CA Issuers ready, turns Certificates into Secrets, signs
// CertificateRequests, and injects authorities into webhook configurations and CRDs.
//
// It renews Certificates when they are due. It makes no CertificateRequests
// itself, and of a spec it refuses only a commonName that is too long.
// Package harness starts it where it is needed. Call [Start] only for an
// apiserver of your own, such as envtest's.
package certmanager

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/reconform/reconform/internal/follow"
	"github.com/reconform/reconform/internal/walltime"
)

// Group is the API group of cert-manager's kinds, and the prefix of its annotations.
const Group = "cert-manager.io"

// reportAfter is how many passes in a row must fail before that is logged, which takes about three seconds.
const reportAfter = 9

var (
	version        = schema.GroupVersion{Group: Group, Version: "v1"}
	certificates   = version.WithResource("certificates")
	requests       = version.WithResource("certificaterequests")
	issuers        = version.WithResource("issuers")
	clusterIssuers = version.WithResource("clusterissuers")
	secrets        = corev1.SchemeGroupVersion.WithResource("secrets")
	crds           = apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions")
	injectables    = []schema.GroupVersionResource{
		admissionv1.SchemeGroupVersion.WithResource("mutatingwebhookconfigurations"),
		admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
		crds,
	}
)

// Options configures the stand-in. The zero value works.
type Options struct {
	// Clock gives the time by which Certificates are issued and renewed. The default is the real time.
	// Within a second after it was set back to the real time, what is not valid yet is issued again.
	Clock walltime.Clock
}

// Start installs the CRDs that are missing, and runs the stand-in against the
// apiserver at cfg, which needs an administrator's rights. It returns once the
// kinds are served. The stand-in runs until ctx ends, and wait blocks until it has stopped.
func Start(ctx context.Context, cfg *rest.Config, o Options) (wait func(), err error) {
	cfg = rest.CopyConfig(cfg)
	cfg.UserAgent, cfg.QPS, cfg.RateLimiter, cfg.WarningHandlerWithContext = "reconform-fakes", -1, nil, rest.NoWarnings{}
	cfg.Wrap(follow.Impatient)
	raw, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(cfg))
	if err == nil {
		err = installCRDs(ctx, raw)
	}
	if err != nil {
		return nil, fmt.Errorf("starting the stand-in for cert-manager: %w", err)
	}
	client := dynamic.New(raw)
	watched := append([]schema.GroupVersionResource{certificates, requests, issuers, clusterIssuers, secrets}, injectables...)
	collections := make([]dynamic.ResourceInterface, len(watched))
	for i, resource := range watched {
		collections[i] = client.Resource(resource)
	}
	clock := walltime.OrReal(o.Clock)
	done, failures := make(chan struct{}), 0
	go func() {
		defer close(done)
		follow.ChangesAndTime(ctx, clock, collections, func(stores []cache.Store) (time.Time, error) {
			p := &pass{ctx: ctx, client: client, apiserverCA: cfg.CAData, now: clock.Now(), stores: map[schema.GroupVersionResource]cache.Store{}}
			for i, resource := range watched {
				p.stores[resource] = stores[i]
			}
			err := p.run()
			if failures++; err == nil {
				failures = 0
			} else if failures == reportAfter && ctx.Err() == nil {
				slog.WarnContext(ctx, "the stand-in for cert-manager keeps failing", "error", err)
			}
			return p.due, err
		})
	}()
	return func() { <-done }, nil
}

// A pass brings everything up to date, from the caches. Each of its writes leads to another pass.
type pass struct {
	ctx    context.Context
	client dynamic.Interface
	// apiserverCA is the authority by which clients know the apiserver.
	apiserverCA []byte
	stores      map[schema.GroupVersionResource]cache.Store
	now         time.Time
	due         time.Time // when another pass is needed, if ever
}

func (p *pass) againAt(t time.Time) {
	if p.due.IsZero() || t.Before(p.due) {
		p.due = t
	}
}

func (p *pass) run() error {
	errs := []error{p.each(issuers, p.reportIssuer), p.each(clusterIssuers, p.reportIssuer), p.each(certificates, p.issue)}
	errs = append(errs, p.each(requests, p.answer))
	for _, resource := range injectables {
		errs = append(errs, p.each(resource, p.inject))
	}
	return errors.Join(errs...)
}

// each visits the cached objects, which must not be changed.
func (p *pass) each(resource schema.GroupVersionResource, visit func(schema.GroupVersionResource, *unstructured.Unstructured) error) error {
	var errs []error
	for _, item := range p.stores[resource].List() {
		object := item.(*unstructured.Unstructured)
		if object.GetDeletionTimestamp() != nil {
			continue
		}
		// After these errors the cache is behind, or the object is on its way out. Either way an event follows.
		if err := visit(resource, object); err != nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) &&
			!apierrors.IsNotFound(err) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			errs = append(errs, fmt.Errorf("%s %s: %w", object.GetKind(), cache.MetaObjectToName(object), err))
		}
	}
	return errors.Join(errs...)
}

// get returns a cached object, or nil.
func (p *pass) get(resource schema.GroupVersionResource, namespace, name string) *unstructured.Unstructured {
	item, _, _ := p.stores[resource].GetByKey(cache.NewObjectName(namespace, name).String()) // A cache gives no error.
	object, _ := item.(*unstructured.Unstructured)
	return object
}
