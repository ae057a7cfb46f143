package checks

import (
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/reports"
)

// This file recognises what breaks a check's rule, and what the authors of operators nevertheless commonly intend. That is advice.

// isSingleRun reports whether all of an instance's Pods run to completion, as those of a load test or a backup do.
// Operators start such work once, with the spec that it has then.
func isSingleRun(f *execute.Frame) (found bool) {
	for _, child := range f.OwnChildren() {
		template := execute.PodTemplate(child.Content)
		if template == nil {
			continue
		}
		policy, _, _ := unstructured.NestedString(template, "spec", "restartPolicy")
		if child.Is("cronjobs.batch") || policy != "Never" && policy != "OnFailure" {
			return false
		}
		found = true
	}
	return found
}

// keepsItsRun reports whether a single run goes on with the Jobs or Pods of the spec before an update.
// Its other children then serve that run, and are right to stay as they are.
func (k *comparison) keepsItsRun() bool {
	isOfRun := func(d noise.Labelled) bool {
		return d.Type == snapshot.Field && (d.Key.Kind == "jobs.batch" || d.Key.Kind == "pods")
	}
	return isSingleRun(k.Before().Now()) && slices.ContainsFunc(k.differences, isOfRun)
}

// excuseInternal makes advice of what goes wrong with a kind that users are not meant to create.
func (k Knowledge) excuseInternal(problems []Problem) []Problem {
	if !k.IsInternal {
		return problems
	}
	for i := range problems {
		problems[i] = problems[i].asAdvice()
		problems[i].Details = append(problems[i].Details, "the project has no sample of this kind, which may not be meant for users")
	}
	return problems
}

// servesNamespace reports whether a child is one that all instances in its namespace share, such as a ServiceAccount or a cache.
// It has no owner, and neither it nor the instance names the other. Operators make it when they first need it, and never remove it.
func servesNamespace(child execute.Product, born *execute.Frame) bool {
	instance := born.Instance()
	if instance == nil || instance.GetNamespace() == "" || instance.GetNamespace() != child.Namespace {
		return false
	}
	// What a shared child owns is shared too.
	isShared := func(owner metav1.OwnerReference) bool {
		return slices.ContainsFunc(born.Products, func(p execute.Product) bool {
			return p.Content.GetUID() == owner.UID && p.Content.GetOwnerReferences() == nil && servesNamespace(p, born)
		})
	}
	owners := child.Content.GetOwnerReferences()
	isLinked := owners != nil && !isShared(owners[0]) || textsOf(instance).Has(child.Name)
	fieldpath.Leaves(child.Content.Object, nil, func(at fieldpath.Path, value any) {
		text, _ := value.(string)
		isLinked = isLinked || strings.Contains(text, instance.GetName()) && !at.Under("metadata.managedFields")
	})
	return !isLinked
}

// guardsData reports whether a child is a Secret of an instance that has volumes. Their data is of no use without its passwords and keys.
func guardsData(child execute.Product, before *execute.Frame) bool {
	return child.Is("secrets") && slices.ContainsFunc(before.OwnChildren(), func(p execute.Product) bool { return execute.IsClaim(p.Ref) })
}

// keepsCredentials reports whether a difference is a Secret that an update has left, and that will go with its owner.
// A password cannot be made again, so operators keep it in case the data that it guards is wanted back.
func (k *comparison) keepsCredentials(d snapshot.Difference) bool {
	isOwned := func(p execute.Product) bool { return p.Key == d.Key && p.Content.GetOwnerReferences() != nil }
	return d.Type == snapshot.Extra && d.Key.Kind == "secrets" && k.Last().Is(history.Patch, history.Instance) &&
		slices.ContainsFunc(k.Now().Products, isOwned)
}

// isOverruled reports whether a fresh create replaces a value that the update has set, as a preset such as a size does with the replicas.
// The two runs then have different specs, and each may be true to its own.
func (k *comparison) isOverruled() (found bool) {
	overwritten := overwrittenSpec(k.twins[0])
	fieldpath.Leaves(k.Last().Patch, nil, func(at fieldpath.Path, value any) {
		isIt := func(p Problem) bool { return p.Cause == SettingOf(at.String())+" overwritten" }
		found = found || value != nil && slices.ContainsFunc(overwritten, isIt)
	})
	return found && slices.ContainsFunc(k.Now().StepWrites(), k.changesChild)
}

// isFinalizing reports whether the instance still has a finalizer that it had before its deletion began.
func isFinalizing(before, now *unstructured.Unstructured) bool {
	return now != nil && now.GetUID() == before.GetUID() && sets.New(now.GetFinalizers()...).HasAny(before.GetFinalizers()...)
}

// leavesAccountsToInstaller reports whether the operator may create no ServiceAccount.
// Those of its operands then come with its installation, and often with a part of it that is applied separately.
func leavesAccountsToInstaller(granted []reports.Permission) bool {
	return granted != nil && !allows(granted, reports.Permission{Resource: "serviceaccounts", Verbs: []string{"create"}})
}

// isBookkeeping reports whether an object that has gone was of one of the operator's own kinds, and has taken nothing with it.
// Operators keep their notes in such objects, and lose nothing by making one again.
func isBookkeeping(gone trace.Write, f *execute.Frame) bool {
	isDependant := func(w trace.Write) bool { return w.Gone && controllerIn(w.Owners) == gone.UID }
	return gone.Resource.Group == f.Named[history.Instance].Resource.Group && strings.Contains(gone.Resource.Group, ".") &&
		gone.Resource != f.Named[history.Instance].Resource && !slices.ContainsFunc(f.StepWrites(), isDependant)
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)+`)

// isDowngrade reports whether an update has asked for an older version than the children have. Few operators carry that out.
// The reverse update shows whether the operator follows the field at all.
func isDowngrade(update history.Step, differences []noise.Labelled) (found bool) {
	fieldpath.Leaves(update.Patch, nil, func(at fieldpath.Path, value any) {
		asked, _ := value.(string)
		older, err := version.ParseGeneric(versionNumber.FindString(asked))
		if err != nil || !strings.HasSuffix(strings.ToLower(at.Last()), "version") {
			return
		}
		found = found || slices.ContainsFunc(differences, func(d noise.Labelled) bool {
			running, err := version.ParseGeneric(versionNumber.FindString(d.Got))
			return err == nil && strings.Contains(d.Want, asked) && older.LessThan(running)
		})
	})
	return found
}
