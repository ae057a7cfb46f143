package workloads

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
	"github.com/reconform/reconform/fakes/cluster/internal/pods"
)

const (
	hashLabel          = appsv1.DefaultDeploymentUniqueLabelKey
	revisionAnnotation = "deployment.kubernetes.io/revision"
	historyAnnotation  = "deployment.kubernetes.io/revision-history"
	// These two say for which size of its Deployment a ReplicaSet was last scaled.
	desiredAnnotation = "deployment.kubernetes.io/desired-replicas"
	mostAnnotation    = "deployment.kubernetes.io/max-replicas"
)

// A generation is one of a Deployment's ReplicaSets, with its Pods counted.
type generation struct {
	*appsv1.ReplicaSet
	size, pods, ready, crashing, terminating int32
}

func (g generation) number(annotation string) int64 {
	n, _ := strconv.ParseInt(g.Annotations[annotation], 10, 64) // anything else counts as 0
	return n
}

// A rollout is the state of a Deployment.
type rollout struct {
	*appsv1.Deployment
	current *generation  // the one with the Deployment's template, if any
	old     []generation // oldest first
	// The strategy allows most Pods at once, of which fewest must be ready.
	replicas, most, fewest int32
}

func (f *fake) rolloutOf(d *appsv1.Deployment) rollout {
	r := rollout{Deployment: d, replicas: *d.Spec.Replicas, most: *d.Spec.Replicas, fewest: *d.Spec.Replicas}
	if rolling := d.Spec.Strategy.RollingUpdate; rolling != nil {
		// The apiserver has validated both.
		surge, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxSurge, int(r.replicas), true)
		unavailable, _ := intstr.GetScaledValueFromIntOrPercent(rolling.MaxUnavailable, int(r.replicas), false)
		if surge == 0 && unavailable == 0 {
			unavailable = 1
		}
		r.most, r.fewest = int32(min(int(r.replicas)+surge, math.MaxInt32)), int32(max(int(r.replicas)-unavailable, 0))
	}
	for _, set := range f.replicaSets.ControlledBy(d) {
		live := f.livePods(set)
		g := generation{
			ReplicaSet: set, size: *set.Spec.Replicas, pods: int32(len(live)), ready: control.Count(live, pods.Ready),
			crashing: control.Count(live, pods.Crashing), terminating: control.Count(f.pods.ControlledBy(set), pods.Terminating),
		}
		if r.current == nil && f.hasTemplate(set, d) {
			r.current = &g
		} else {
			r.old = append(r.old, g)
		}
	}
	slices.SortStableFunc(r.old, byAge)
	return r
}

// A match says whether a ReplicaSet had a Deployment's template.
type match struct {
	set        *appsv1.ReplicaSet
	deployment *appsv1.Deployment
	same       bool
}

// hasTemplate remembers its answer, because each pass asks about every Deployment of its namespace.
func (f *fake) hasTemplate(set *appsv1.ReplicaSet, d *appsv1.Deployment) bool {
	m := f.matches.Get(set)
	if m.set != set || m.deployment != d {
		m = match{set: set, deployment: d, same: sameTemplate(set.Spec.Template, d.Spec.Template)}
		f.matches.Set(set, m)
	}
	return m.same
}

func sameTemplate(a, b corev1.PodTemplateSpec) bool {
	a.Labels, b.Labels = control.With(a.Labels, hashLabel, ""), control.With(b.Labels, hashLabel, "")
	return equality.Semantic.DeepEqual(a, b)
}

func byAge(a, b generation) int {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), byRevision(a, b))
}

func byRevision(a, b generation) int {
	return cmp.Compare(a.number(revisionAnnotation), b.number(revisionAnnotation))
}

// all returns every generation, with the current one last.
func (r rollout) all() []generation {
	if r.current == nil {
		return slices.Clone(r.old)
	}
	return append(slices.Clone(r.old), *r.current)
}

// total adds generations up.
func total(generations []generation) (sum generation) {
	for _, g := range generations {
		sum.size, sum.pods, sum.ready, sum.terminating = sum.size+g.size, sum.pods+g.pods, sum.ready+g.ready, sum.terminating+g.terminating
	}
	return sum
}

func (r rollout) complete() bool {
	return r.current != nil && r.current.pods == r.replicas && r.current.ready == r.replicas && total(r.old).pods == 0
}

// newReplicaSet returns the ReplicaSet for the Deployment's template.
func (r rollout) newReplicaSet(size int32) *appsv1.ReplicaSet {
	hash := control.Hash(r.Spec.Template)
	template, selector := r.Spec.Template.DeepCopy(), r.Spec.Selector.DeepCopy()
	template.Labels = control.With(template.Labels, hashLabel, hash)
	selector.MatchLabels = control.With(selector.MatchLabels, hashLabel, hash)
	return r.resized(r.asNewest(&appsv1.ReplicaSet{
		ObjectMeta: metav1.ObjectMeta{Name: suffixed(r.Name, hash), Labels: template.Labels, OwnerReferences: control.OwnedBy(r, deploymentKind)},
		Spec:       appsv1.ReplicaSetSpec{Selector: selector, Template: *template},
	}), size)
}

// asNewest returns a shallow copy of a ReplicaSet with the highest revision and with what it inherits from the Deployment.
func (r rollout) asNewest(set *appsv1.ReplicaSet) *appsv1.ReplicaSet {
	set = new(*set)
	set.Spec.MinReadySeconds = r.Spec.MinReadySeconds
	annotations := map[string]string{}
	maps.Copy(annotations, set.Annotations)
	for key, value := range r.Annotations {
		switch key {
		// A fate that the ReplicaSet kept would outlive its removal from the Deployment.
		case corev1.LastAppliedConfigAnnotation, revisionAnnotation, historyAnnotation, desiredAnnotation, mostAnnotation, pods.FateAnnotation:
		default:
			annotations[key] = value
		}
	}
	var newest int64 = 1
	for _, g := range r.old {
		newest = max(newest, g.number(revisionAnnotation)+1)
	}
	if (generation{ReplicaSet: set}).number(revisionAnnotation) < newest {
		if before := annotations[revisionAnnotation]; before != "" {
			annotations[historyAnnotation] = strings.TrimPrefix(annotations[historyAnnotation]+","+before, ",")
		}
		annotations[revisionAnnotation] = strconv.FormatInt(newest, 10)
	}
	set.Annotations = annotations
	return set
}

// resized returns a copy of a ReplicaSet with another size.
func (r rollout) resized(set *appsv1.ReplicaSet, size int32) *appsv1.ReplicaSet {
	set = set.DeepCopy()
	set.Spec.Replicas = &size
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, desiredAnnotation, strconv.Itoa(int(r.replicas)))
	metav1.SetMetaDataAnnotation(&set.ObjectMeta, mostAnnotation, strconv.Itoa(int(r.most)))
	return set
}
