package noise

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

var rules = []rule{
	{"workload revision", Replay | Twin | Release, Ignored, isWorkloadRevision},
	{"lease term", Replay | Twin | Rewrite | Release, Ignored, isLeaseTerm},
	{"churn", Recorded, Ignored, isChurn},
	{"unseen state", Unseen, Ignored, followsFromUnseenState},
	{"status", Twin | Rewrite | RoundTrip, Ignored, func(d snapshot.Difference, _ Context) bool { return d.Path.Under("status") }},
	{"older object", Twin, Ignored, func(d snapshot.Difference, _ Context) bool { return d.Inherited }},
	{"revision record", Twin | Release, Ignored, isRevisionRecord},
	{"random value", Twin, Ignored, isRandom},
	{"allocated", Twin | Release, Ignored, isAllocated},
	{"bookkeeping", Twin, Ignored, isBookkeeping},
	{"echo", Release, Ignored, isEcho},
	{"note", Twin, Ignored, isNote},
	{"sticky default", Twin, Ignored, isStickyDefault},
	{"timestamp", Rewrite, Ignored, isTimestamp},
	{"same meaning", RoundTrip, Ignored, meansTheSame},
	// Where the inputs differ, the order may be what the update was about.
	{"line order", Replay, Ignored, isLineOrder},
	{"line order", Twin, Advice, isLineOrder},
	{"volume", Twin, Advice, func(d snapshot.Difference, _ Context) bool { return d.Key.Kind == "persistentvolumeclaims" }},
	{"immutable", Twin | Release, Advice, isImmutable},
}

// plain is a value without its quotes.
func plain(value string) string { return strings.Trim(value, `"`) }

// isWorkloadRevision knows the annotations in which Kubernetes counts the templates that a workload has had.
func isWorkloadRevision(d snapshot.Difference, _ Context) bool {
	return d.Path.Under(
		fieldpath.Of("metadata", "annotations", "deployment.kubernetes.io/revision"),
		fieldpath.Of("metadata", "annotations", "deprecated.daemonset.template.generation"),
	)
}

// isLeaseTerm knows the fields of a Lease that say which process holds it, and since when.
func isLeaseTerm(d snapshot.Difference, _ Context) bool {
	return d.Key.Kind == "leases.coordination.k8s.io" &&
		d.Path.Under("spec.holderIdentity", "spec.acquireTime", "spec.renewTime", "spec.leaseTransitions")
}

// isChurn is true if an object only came and went more often, with nothing lost. A test's own deletions bring that about:
// a sound subject may delete a child before the garbage collector does, or make it again for an owner that it does not yet know to be gone.
func isChurn(d snapshot.Difference, _ Context) bool {
	return d.Type == snapshot.Created || d.Type == snapshot.Deleted && !d.Remade
}

// followsFromUnseenState is true of what may rightly depend on the states that the subject has seen, as a revision in a status
// or a Job for each change does. What is left is a setting of an object that both runs have.
func followsFromUnseenState(d snapshot.Difference, _ Context) bool {
	return d.Type != snapshot.Field || d.Path.Under("status", "**.metadata")
}

// isRevisionRecord knows the objects that exist to remember earlier specs: ControllerRevisions and Helm's release Secrets.
func isRevisionRecord(d snapshot.Difference, _ Context) bool {
	isRelease := d.Key.Kind == "secrets" && strings.HasPrefix(path.Base(d.Key.Name), "sh.helm.release.v1.")
	return isRelease || d.Key.Kind == "controllerrevisions.apps"
}

func isRandom(d snapshot.Difference, c Context) bool {
	return d.Type == snapshot.Field && d.Got != snapshot.Absent && d.Want != snapshot.Absent && c.Sample.Varies(d.Key, d.Path)
}

// isAllocated knows the fields that Kubernetes fills in as it pleases, unless the input has asked for the value.
func isAllocated(d snapshot.Difference, c Context) bool {
	// Only a release can begin to pass an input on. In a twin, a value that an earlier spec has asked for may rightly stay.
	isAsked := c.Inputs.Has(plain(d.Want)) || c.Comparison == Release && c.Inputs.Has(plain(d.Got))
	if d.Path.Under("spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports.nodePort") {
		isHeadless := plain(d.Want) == corev1.ClusterIPNone || plain(d.Got) == corev1.ClusterIPNone
		return !isHeadless && !isAsked
	}
	return d.Path.Under("spec.volumeName", "spec.nodeName") && !isAsked ||
		d.Path.Under("metadata.annotations") && volumeBinding.MatchString(d.Path.Last())
}

var (
	volumeBinding = regexp.MustCompile(`^(pv|volume)(\.beta)?\.kubernetes\.io/`)
	pastState     = regexp.MustCompile(`(?i)last-?applied|hash(e?s)?($|(?-i:[^a-z]))|checksum|generation|revision|resource-?version|observed|previous`)
	echo          = regexp.MustCompile(`(?i)last-?applied|(hash|checksum)(e?s)?$|^(hash|checksum)[./-]`)
	counter       = regexp.MustCompile(`(?i)generation|revision|resource-?version`)
	number        = regexp.MustCompile(`^"\d+"$`)
)

// isBookkeeping knows the labels and annotations in which an operator keeps track of an object's past.
// In a Pod template only a counter is that: a checksum there is what restarts the Pods when their configuration changes.
func isBookkeeping(d snapshot.Difference, _ Context) bool {
	if d.Path.Under("metadata.annotations", "metadata.labels") {
		return pastState.MatchString(d.Path.Last())
	}
	isCount := number.MatchString(d.Got) && number.MatchString(d.Want)
	return isCount && d.Path.Under("**.metadata.annotations", "**.metadata.labels") && counter.MatchString(d.Path.Last())
}

// isEcho knows an object's own annotation that only repeats its content, as a hash or a copy. That it comes or goes still counts.
// A name that only has the word in it, such as upstream-hash-by or vault.hashicorp.com/role, is a setting.
func isEcho(d snapshot.Difference, _ Context) bool {
	return d.Path.Under("metadata.annotations") && echo.MatchString(d.Path.Last()) && d.Got != snapshot.Absent && d.Want != snapshot.Absent
}

// isNote is true of an annotation that holds a time, or that the operator has emptied rather than removed.
func isNote(d snapshot.Difference, _ Context) bool {
	isTime := func(value string) bool { return plain(value) == snapshot.TimeMask }
	return d.Path.Under("**.metadata.annotations") && (isTime(d.Got) || isTime(d.Want) || d.Got == `""` && d.Want == snapshot.Absent)
}

// isStickyDefault knows that a pull policy is defaulted from the image's tag at the creation, and not again when the image changes.
func isStickyDefault(d snapshot.Difference, c Context) bool {
	isDefaulted := func(value string) bool {
		policy := corev1.PullPolicy(plain(value))
		return (policy == corev1.PullAlways || policy == corev1.PullIfNotPresent) && !c.Inputs.Has(string(policy))
	}
	return d.Path.Last() == "imagePullPolicy" && isDefaulted(d.Got) && isDefaulted(d.Want)
}

// isLineOrder is true of a file in a ConfigMap that has the same lines in another order, as one that is written from a Go map has.
// Two runs often agree on that order by chance, so it cannot be told from a value that is drawn at random.
func isLineOrder(d snapshot.Difference, _ Context) bool {
	lines := func(quoted string) []string {
		text, _ := strconv.Unquote(quoted)
		if d.Path.Under("binaryData") {
			decoded, _ := base64.StdEncoding.DecodeString(text)
			text = string(decoded)
		}
		return slices.Sorted(strings.SplitSeq(text, "\n"))
	}
	return d.Key.Kind == "configmaps" && d.Path.Under("data", "binaryData") && len(lines(d.Got)) > 1 && slices.Equal(lines(d.Got), lines(d.Want))
}

// isTimestamp is false in a Pod template, where a new time rolls the workload out.
func isTimestamp(d snapshot.Difference, _ Context) bool {
	return snapshot.IsTime(d.Got) && !d.Path.Under("**.template")
}

// meansTheSame is true of metadata, and of a value that is added, respelled, or zero and then left out.
func meansTheSame(d snapshot.Difference, _ Context) bool {
	isZero := slices.Contains([]string{"", "0", "false"}, plain(d.Want))
	if d.Path.Under("metadata") || d.Want == snapshot.Absent || isZero && d.Got == snapshot.Absent {
		return true
	}
	got, gotErr := resource.ParseQuantity(plain(d.Got))
	want, wantErr := resource.ParseQuantity(plain(d.Want))
	if gotErr == nil && wantErr == nil {
		return got.Cmp(want) == 0
	}
	gotTime, gotErr := time.ParseDuration(plain(d.Got))
	wantTime, wantErr := time.ParseDuration(plain(d.Want))
	return gotErr == nil && wantErr == nil && gotTime == wantTime
}
