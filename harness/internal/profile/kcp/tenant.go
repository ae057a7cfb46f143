package kcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

const apisGroup = "apis.kcp.io"

var (
	exports  = schema.GroupVersionResource{Group: apisGroup, Version: "v1alpha2", Resource: "apiexports"}
	bindings = schema.GroupVersionResource{Group: apisGroup, Version: "v1alpha2", Resource: "apibindings"}
	schemas  = schema.GroupVersionResource{Group: apisGroup, Version: "v1alpha1", Resource: "apiresourceschemas"}
)

// tenant is a sandbox's part in kcp. After each change to an APIExport or an APIBinding it accepts the claims, as a
// consumer would, and holds the scenario's requests until kcp has acted on them. The subject is never held.
type tenant struct {
	sandbox   *sandbox.Sandbox
	server    *server
	provider  *apiclient.Client
	consumers []*apiclient.Client

	mu sync.Mutex
	// settled is closed when kcp has caught up with the latest change. It is nil before the first.
	settled chan struct{}
}

// Close does nothing: what the tenant has begun ends with the sandbox's context.
func (*tenant) Close() {}

func (t *tenant) Intercept(x *tap.Exchange) bool {
	if x.Cluster != Cluster {
		return false
	}
	if x.Sender.Role == tap.Subject {
		x.UseToken(t.server.agentToken)
	}
	t.hold(x)
	if !x.IsWrite() || x.GroupResource() != exports.GroupResource() && x.GroupResource() != bindings.GroupResource() {
		return false
	}
	if x.Verb == "create" && x.Resource == exports.Resource {
		t.fail(t.addIdentity(x.Context(), x.Name))
	}
	// The hold begins before the write is sent, since a watch may show its effect before its answer comes.
	var answered func()
	x.Observe(tap.Observer{Sent: func() { answered = t.expectChange() }, Ended: func() {
		answered()
		t.hold(x) // The scenario may go on to start the subject, which is no request to kcp.
	}})
	return false
}

func (t *tenant) fail(err error) {
	if err != nil {
		t.sandbox.Fail(fmt.Errorf("acting as kcp's user: %w", err))
	}
}

// hold keeps a request of the scenario until kcp has caught up.
func (t *tenant) hold(x *tap.Exchange) {
	t.mu.Lock()
	settled := t.settled
	t.mu.Unlock()
	if settled != nil && x.Sender.Role != tap.Subject {
		select {
		case <-settled:
		case <-x.Context().Done():
		}
	}
}

// addIdentity gives an export its name as its key. So its identity hash is the same as on the stand-in, and a scenario can name it.
func (t *tenant) addIdentity(ctx context.Context, export string) error {
	err := t.provider.Apply(ctx, object("v1", "Secret", export, fields{"stringData": fields{"key": export}}), identities)
	if apierrors.IsInvalid(err) {
		return nil // kcp will refuse an export of that name too.
	}
	return err
}

// expectChange begins a hold, which ends once answered has been called and kcp has caught up. Changes are followed one at a time.
func (t *tenant) expectChange() (answered func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	previous, settled := t.settled, make(chan struct{})
	t.settled = settled
	return func() {
		go func() {
			defer close(settled)
			if previous != nil {
				<-previous
			}
			t.settle()
		}()
	}
}

// settle gives up in time. Whether it matters what kcp has left undone is for the scenario's asserts to say.
func (t *tenant) settle() {
	s := t.sandbox
	defer s.Gate.Expect(limits.Time.Binding)()
	if err := await(s.Context(), limits.Time.Binding, t.catchUp); err != nil && s.Context().Err() == nil {
		s.Trace.Note(reports.MomentProcess, "harness", "kcp has not caught up: %v", err)
	}
}

// catchUp accepts the claims, and says what kcp has still to do.
func (t *tenant) catchUp(ctx context.Context) error {
	offered, err := apiclient.List[export](ctx, t.provider.Resource(exports), "")
	if err != nil {
		return err
	}
	var pending []error
	for _, e := range offered {
		if e.Status.IdentityHash == "" {
			pending = append(pending, fmt.Errorf("the APIExport %s has no identity", e.Name))
		}
	}
	for _, consumer := range t.consumers {
		bound, err := apiclient.List[binding](ctx, consumer.Resource(bindings), "")
		if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
			continue // The scenario has deleted the workspace.
		}
		pending = append(pending, err)
		for _, b := range bound {
			i := slices.IndexFunc(offered, func(e *export) bool { return e.Name == b.Spec.Reference.Export.Name })
			if i >= 0 && b.DeletionTimestamp == nil {
				pending = append(pending, t.follow(ctx, consumer, b, offered[i]))
			}
		}
	}
	return errors.Join(pending...)
}

// follow brings a binding's claims in line with its export's, and says what kcp has still to do for it.
func (t *tenant) follow(ctx context.Context, consumer *apiclient.Client, b *binding, e *export) error {
	if claims, changed := b.answer(e); changed {
		patch, _ := json.Marshal(fields{"metadata": fields{"resourceVersion": b.ResourceVersion}, "spec": fields{"permissionClaims": claims}}) // Strings always encode.
		if _, err := consumer.Resource(bindings).Patch(ctx, b.Name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
			return fmt.Errorf("accepting the claims of the APIExport %s: %w", e.Name, err)
		}
		t.sandbox.Trace.Note(reports.MomentWrite, "harness", "the APIBinding %s answers the claims: %v", b.Name, claims)
		return fmt.Errorf("the APIBinding %s has new claims", b.Name)
	}
	if err := b.unappliedClaim(); err != nil {
		return err
	}
	for _, name := range b.unboundSchemas(e) {
		// kcp binds nothing more of an export that lists a schema which does not exist.
		if _, err := t.provider.Resource(schemas).Get(ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) {
			return nil
		}
	}
	if unbound := b.unboundSchemas(e); unbound != nil && !b.isStuck() {
		return fmt.Errorf("the APIBinding %s has not bound %v", b.Name, unbound)
	}
	return t.tryVirtualWorkspace(ctx, e.Name)
}

// tryVirtualWorkspace is needed because kcp may list an export's endpoint before it serves it.
func (t *tenant) tryVirtualWorkspace(ctx context.Context, export string) error {
	virtual, err := t.server.clientAt("/services/apiexport/"+providerOf(t.sandbox.Namespace)+"/"+export+"/clusters/*", t.server.agentToken)
	if err == nil {
		_, err = virtual.Resource(bindings).List(ctx, metav1.ListOptions{})
	}
	if err != nil {
		return fmt.Errorf("the virtual workspace of the APIExport %s: %w", export, err)
	}
	return nil
}
