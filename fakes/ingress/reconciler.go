package ingress

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/reconform/reconform/fakes/ingress/internal/admin"
	"github.com/reconform/reconform/fakes/ingress/internal/source"
	"github.com/reconform/reconform/fakes/ingress/internal/translate"
)

// reconciler is assembled from the steps of a pass, so that each can be replaced on its own.
type reconciler struct {
	relevant    predicate.Predicate
	read        func(context.Context) (translate.Snapshot, error)
	translate   func(objects translate.Snapshot, leaveOut sets.Set[source.Ref]) *translate.Result
	publish     func(context.Context, translate.Snapshot, *translate.Result) outcome
	record      func(context.Context, []event) error
	writeStatus func(context.Context, client.Object) error

	keeper   *keeper
	statuses statuses
	fallback bool
	// pod is where the result of a push is reported, if the controller knows its Pod. kongAddress is shown there.
	pod         source.Ref
	kongAddress string
}

func newReconciler(o options, cached client.Client, live client.Reader, kong *admin.Client) *reconciler {
	r := &reconciler{
		relevant:    predicate.ResourceVersionChangedPredicate{},
		read:        func(ctx context.Context) (translate.Snapshot, error) { return readCluster(ctx, cached) },
		translate:   o.translator.Translate,
		record:      (&recorder{writer: cached, reader: live}).record,
		writeStatus: func(ctx context.Context, obj client.Object) error { return cached.Status().Update(ctx, obj) },
		keeper:      &keeper{kong: kong},
		statuses:    statuses{address: o.address, gatewayController: o.translator.GatewayController},
		fallback:    o.fallback,
		pod:         source.Ref{GroupVersionKind: corev1.SchemeGroupVersion.WithKind("Pod"), Namespace: os.Getenv("POD_NAMESPACE"), Name: os.Getenv("POD_NAME")},
		kongAddress: kong.Address,
	}
	r.publish = r.pushToKong
	return r
}

// outcome is what became of a configuration.
type outcome struct {
	// err is why Kong does not hold all of it.
	err error
	// blamed are the errors that Kong found in objects.
	blamed []source.Problem
	// accepted says that Kong holds it, but for the blamed objects and those that use them.
	accepted bool
	// retry is set if the pass left something undone that another try may mend.
	retry error
}

// Reconcile makes one pass. It works from the cluster and Kong alone, so a pass that is cut short is simply made again.
func (r *reconciler) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	objects, err := r.read(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	wanted := r.translate(objects, nil)
	out := r.publish(ctx, objects, wanted)

	// Events go first, because a condition sends its reader to them.
	errs := []error{out.retry, r.record(ctx, r.events(wanted, out))}
	for _, obj := range r.statuses.changed(wanted, out) {
		errs = append(errs, client.IgnoreNotFound(r.writeStatus(ctx, obj)))
	}
	if err := errors.Join(errs...); err != nil || out.err == nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: rejectionLifetime}, nil
}

func (r *reconciler) pushToKong(ctx context.Context, objects translate.Snapshot, wanted *translate.Result) outcome {
	out := outcome{err: r.push(ctx, wanted)}
	leaveOut := sets.New[source.Ref]()
	// Kong's field errors hide its uniqueness errors, so a fallback may take several rounds.
	for err := out.err; err != nil; err = r.push(ctx, r.translate(objects, leaveOut)) {
		rejection, rejected := errors.AsType[*admin.Rejection](err)
		if !rejected {
			// This says nothing against the document, so an older one would be no remedy.
			out.retry = err
			return out
		}
		out.blamed = append(out.blamed, blame(rejection, wanted)...)
		affected := wanted.Affected(out.blamed)
		if !r.fallback || affected.Equal(leaveOut) {
			out.retry = r.keeper.restore(ctx)
			if len(out.blamed) == 0 {
				out.retry = errors.Join(err, out.retry)
			}
			return out
		}
		leaveOut = affected
	}
	out.accepted = true
	return out
}

func (r *reconciler) push(ctx context.Context, result *translate.Result) error {
	document, err := result.Document.Encode()
	if err != nil {
		return err
	}
	return r.keeper.push(ctx, document)
}

// blame returns the problems of a rejection. Open-source Kong has no consumer groups,
// and refuses their whole section without naming an entity: that falls on each group.
func blame(rejection *admin.Rejection, wanted *translate.Result) []source.Problem {
	problems := slices.Clone(rejection.Problems)
	if reason, refused := rejection.Sections["consumer_groups"]; refused {
		for _, root := range wanted.Roots {
			if ref := source.Of(root); ref.Kind == "KongConsumerGroup" {
				problems = append(problems, source.Problem{Object: ref, Message: "invalid consumer_groups: " + reason})
			}
		}
	}
	return problems
}

// events returns every Event that describes the present state.
func (r *reconciler) events(wanted *translate.Result, out outcome) []event {
	var events []event
	for _, p := range wanted.Problems {
		events = append(events, event{p.Object, corev1.EventTypeWarning, reasonTranslationFailed, p.Message})
	}
	for _, p := range out.blamed {
		events = append(events, event{p.Object, corev1.EventTypeWarning, reasonApplyFailed, p.Message})
	}
	if r.pod.Namespace == "" || r.pod.Name == "" {
		return events
	}
	if out.err == nil {
		return append(events, event{r.pod, corev1.EventTypeNormal, reasonSucceeded, "successfully applied Kong configuration to " + r.kongAddress})
	}
	if out.accepted {
		events = append(events, event{r.pod, corev1.EventTypeNormal, reasonFallbackSucceeded, "successfully applied fallback Kong configuration to " + r.kongAddress})
	}
	return append(events, event{r.pod, corev1.EventTypeWarning, reasonApplyFailed, fmt.Sprintf("failed to apply Kong configuration to %s: %v", r.kongAddress, out.err)})
}
