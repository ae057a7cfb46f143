package history

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Verb is what a Step does.
type Verb string

const (
	// Create creates the target, with all the patches that it has had so far.
	Create Verb = "create"
	// Patch changes the target by a merge patch. On a child, it is another manager's write, and a strategic merge patch.
	Patch Verb = "patch"
	// Delete deletes the target, or its child.
	Delete Verb = "delete"
	// Rewrite reads the target in another version of its API, and writes it back unchanged.
	Rewrite Verb = "rewrite"
	// Reconcile makes the operator reconcile the target again, up to Times times, and changes nothing that it can see.
	Reconcile Verb = "reconcile"
	// Restart kills the operator and starts it again.
	Restart Verb = "restart"
	// Downgrade replaces the operator with its older release, and Upgrade brings the present one back.
	Downgrade Verb = "downgrade"
	Upgrade   Verb = "upgrade"
	// Inject prepares a fault, which strikes during the steps that follow. Recover ends it.
	Inject  Verb = "inject"
	Recover Verb = "recover"
	// Impair gives the cluster a trouble, which lasts until Heal.
	Impair Verb = "impair"
	Heal   Verb = "heal"
	// Wait lets time pass.
	Wait Verb = "wait"
)

// Step is one step of a History. Beside the verb and the target, it has the fields that its verb needs.
type Step struct {
	Verb   Verb `json:"verb"`
	Target Name `json:"target,omitempty"`
	// Child, if set, makes a Patch or a Delete act on that child of the target.
	Child       Child                      `json:"child,omitzero"`
	Patch       map[string]any             `json:"patch,omitempty"`
	Propagation metav1.DeletionPropagation `json:"propagation,omitempty"`
	Version     string                     `json:"version,omitempty"`
	Times       int                        `json:"times,omitempty"`
	// Fault is the end of a replay's ID, as in "crash:configmaps:1".
	Fault    string          `json:"fault,omitempty"`
	Duration metav1.Duration `json:"duration,omitzero"`
	Trouble  Trouble         `json:"trouble,omitempty"`
	// Owner makes a Create give the object that controller. $NAMESPACE in the object then stands for the sandbox's namespace.
	Owner Name `json:"owner,omitempty"`
	// Held makes a Delete add another manager's finalizer first, so that the object stays.
	Held bool `json:"held,omitempty"`
	// Hurry says that the next step follows at once, while the operator is still at work.
	Hurry bool `json:"hurry,omitempty"`
}

// WaitFor is the step that lets time pass.
func WaitFor(d time.Duration) Step { return Step{Verb: Wait, Duration: metav1.Duration{Duration: d}} }

// Trouble is something that is wrong with the cluster, and none of the operator's doing.
type Trouble string

const (
	// UnreadyPods run, and are not ready. CrashingPods keep crashing, and those that replace them do not.
	UnreadyPods  Trouble = "unready-pods"
	CrashingPods Trouble = "crashing-pods"
	// UnreadyNewPods spares the Pods that have already started, so that a rollout gets stuck.
	UnreadyNewPods Trouble = "unready-new-pods"
	// SlowGarbage keeps the objects whose owners are gone.
	SlowGarbage Trouble = "slow-garbage"

	absentAPI = "absent-api:"
)

// AbsentAPI is the trouble of a cluster that does not serve an API group.
func AbsentAPI(group string) Trouble { return Trouble(absentAPI + group) }

// AbsentGroup is the reverse of AbsentAPI. It is empty for any other trouble.
func (t Trouble) AbsentGroup() string {
	if group, found := strings.CutPrefix(string(t), absentAPI); found {
		return group
	}
	return ""
}

func (t Trouble) isKnown() bool {
	return t.AbsentGroup() != "" || slices.Contains([]Trouble{UnreadyPods, CrashingPods, UnreadyNewPods, SlowGarbage}, t)
}

// Child names a child, or one of the instance's Pods, in a way that holds from run to run:
// $NAMESPACE stands for the namespace, and * for a generated suffix.
type Child struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Is reports whether the step does something to a named object itself, and not to its child.
func (s Step) Is(verb Verb, target Name) bool {
	return s.Verb == verb && s.Target == target && s.Child == Child{}
}
