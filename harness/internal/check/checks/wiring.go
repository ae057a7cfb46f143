package checks

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/base/article"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

var wiringCheck = Check{
	Name: "wiring",
	Requirement: "A Service selects the Pods that are made for it, and its named ports exist. What a Pod mounts or names exists. " +
		"A key named *.yaml or *.json parses.",
	Passive: true, OfOperator: true, FixedByRefusal: true,
	Unplanned: "the operator makes no Service, workload or configuration file",
	judge: func(c *Case) Verdict {
		now := c.Now()
		isWritten := c.Last().Verb == history.Create || c.Last().Verb == history.Patch || c.Last().Verb == history.Upgrade
		if !isWritten || !c.IsUndisturbed() || now.Refusal != nil || now.State == nil || isIncomplete(c.Record) {
			return Verdict{}
		}
		var verdict Verdict
		given := givenTexts(c.History)
		problems := unmetNeeds(c, given)
		for _, child := range now.Children(history.Instance) {
			files := filesOf(child.Content)
			verdict.Judged = verdict.Judged || len(files) > 0 || execute.PodTemplate(child.Content) != nil
			problems = append(problems, unparsable(child, files, given)...)
			if child.Is("services") {
				problems = append(problems, miswired(c.Record, child, given)...)
			}
		}
		// After a panic anything may be missing. What the operator has done before it still counts.
		verdict.Problems = slices.DeleteFunc(joined(problems), func(p Problem) bool { return now.Crashed() && p.omission })
		return verdict
	},
}

// isIncomplete is true while a history has yet to create an object of its own, which the operator may be waiting for.
func isIncomplete(r execute.Record) bool { return len(r.Objects) > len(r.Trimmed().Objects) }

// ownerKind begins a cause, which is the same whichever member of a set has shown it.
func ownerKind(p execute.Product) string {
	if owners := p.Content.GetOwnerReferences(); len(owners) > 0 {
		return owners[0].Kind + " "
	}
	return ""
}

func unmetNeeds(in *Case, given sets.Set[string]) (problems []Problem) {
	now := in.Now()
	// The object may be the one that Kubernetes has rejected.
	if len(rejections(now)) > 0 || now.Crashed() {
		return nil
	}
	workloads := slices.DeleteFunc(slices.Clone(now.Products), func(p execute.Product) bool { return execute.PodTemplate(p.Content) == nil })
	for _, need := range now.Unmet {
		asksUser := slices.ContainsFunc(statements(now), func(c diagnose.Complaint) bool {
			return strings.Contains(strings.ToLower(c.String()), strings.ToLower(need.Kind))
		})
		isNamed := func(p execute.Product) bool { return p.Name == need.Name && p.Content.GetKind() == need.Kind }
		isMade := slices.ContainsFunc(now.Products, func(p execute.Product) bool { return isNamed(p) && p.Created })
		// What the user names is the user's to provide, unless the operator has made it.
		// That a Pod still names it after an update is for the update check to find.
		isGiven := wasGiven(in.History, need.Name)
		if asksUser || given.Has(need.Key) || !isMade && (isGiven || need.Key != "" || isOrdered(now, need.Name)) {
			continue
		}
		kind, lacks := need.By.Content.GetKind(), "which does not exist"
		summary := fmt.Sprintf("the Pods of %s need a %s that nobody makes", article.A(kind), need.Kind)
		if need.Key != "" {
			lacks = "which has no key " + need.Key
			summary = fmt.Sprintf("the Pods of %s need a key that their %s lacks", article.A(kind), need.Kind)
		}
		detail := fmt.Sprintf("%s, %s: it names the %s %s, %s", nameOf(need.By.Object), need.At, need.Kind, need.Name, lacks)
		p := newProblem(fmt.Sprint(ownerKind(need.By), kind, " needs ", need.Kind, " ", need.At.Keys()[1]), summary, detail)
		resource := corev1.SchemeGroupVersion.WithResource(strings.ToLower(need.Kind) + "s")
		p.Symptom = Symptom{
			Expect: Provided, Object: refOf(need.By), Field: referencesLike(need.At),
			Needed: tap.Ref{Resource: resource, Name: need.Name}, Text: need.Key,
		}
		// Waiting may excuse it, unless all that the operator can be waiting for is the very Pods that cannot start.
		p.omission = len(workloads) > 1 || !ReachesOperand(now) && (len(now.Reaches) > 0 || slices.ContainsFunc(now.Products, isCustom))
		if need.Kind == "ServiceAccount" && leavesAccountsToInstaller(in.Granted) {
			p = p.asAdvice()
		}
		problems = append(problems, p)
	}
	return problems
}

// isOrdered reports whether the operator has asked another controller for an object, as a Certificate or an annotation on a Service does.
func isOrdered(f *execute.Frame, name string) bool {
	return slices.ContainsFunc(f.Products, func(p execute.Product) bool {
		isAnnotated := slices.Contains(slices.Collect(maps.Values(p.Content.GetAnnotations())), name)
		return isCustom(p) && (p.Name == name || textsOf(p.Content).Has(name)) || isAnnotated && name != f.Named[history.Instance].Name
	})
}

func isCustom(p execute.Product) bool {
	return strings.Contains(p.Resource.Group, ".") && !strings.HasSuffix(p.Resource.Group, ".k8s.io")
}

// addedLabels are those that Kubernetes gives a Pod beyond its template's.
var addedLabels = sets.New(
	"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "controller-revision-hash", "pod-template-hash",
	"job-name", "batch.kubernetes.io/job-name",
)

func selectorOf(service execute.Product) labels.Set {
	selector, _, _ := unstructured.NestedStringMap(service.Content.Object, "spec", "selector")
	maps.DeleteFunc(selector, func(key, _ string) bool { return addedLabels.Has(key) })
	return selector
}

// podsBehind returns the Pod templates that a Service selects, and reports whether its namespace has any at all.
func podsBehind(f *execute.Frame, service execute.Product) (selected []map[string]any, hasPods bool) {
	selector := selectorOf(service).AsSelector()
	for _, p := range slices.Concat(f.Products, f.Pods) {
		template := execute.PodTemplate(p.Content)
		if template == nil || p.Namespace != service.Namespace {
			continue
		}
		hasPods = true
		if own, _, _ := unstructured.NestedStringMap(template, "metadata", "labels"); selector.Matches(labels.Set(own)) {
			selected = append(selected, template)
		}
	}
	return selected, hasPods
}

func miswired(r execute.Record, service execute.Product, given sets.Set[string]) []Problem {
	now, selector := r.Now(), selectorOf(service)
	selected, hasPods := podsBehind(now, service)
	switch {
	case len(selector) == 0 || !hasPods:
		return nil
	case selected != nil:
		return missingPorts(service, selected, given)
	}
	p := newProblem(ownerKind(service)+"Service selector", "a Service selects none of the Pods",
		fmt.Sprintf("%s selects %s, and no Pod has those labels", nameOf(service.Object), selector))
	p.Symptom = Symptom{Expect: SelectsPods, Object: service.Ref}
	before := r.Before().Now()
	if old, existed := before.Product(service.Ref); existed {
		earlier, _ := podsBehind(before, old)
		// It has lost its Pods to a selector that has changed under them.
		if earlier != nil && !maps.Equal(selectorOf(old), selector) && !isGivenSelector(selector, given) {
			p.Cause, p.Summary = p.Cause+" after update", "a Service loses its Pods in an update"
			return []Problem{p}
		}
	}
	// The operator, or the operand, may label a Pod once it has a role. The workload of this Service may also be yet to come.
	if isGivenSelector(selector, given) || now.UsesPods || letsPodsLabel(now) || len(now.Failures) > 0 || len(rejections(now)) > 0 {
		return nil
	}
	return []Problem{p.asOmission()}
}

// isGivenSelector is true of a Service that stands in front of the user's own Pods.
func isGivenSelector(selector labels.Set, given sets.Set[string]) bool {
	return given.HasAll(slices.Collect(maps.Values(selector))...)
}

func letsPodsLabel(f *execute.Frame) bool {
	return slices.ContainsFunc(f.Products, func(p execute.Product) bool {
		texts := textsOf(p.Content)
		return strings.HasSuffix(p.Content.GetKind(), "Role") && texts.HasAny("pods", "*") && texts.HasAny("patch", "update", "*")
	})
}

func missingPorts(service execute.Product, templates []map[string]any, given sets.Set[string]) (problems []Problem) {
	named := sets.New[any]()
	for _, template := range templates {
		fieldpath.Leaves(template["spec"], nil, func(at fieldpath.Path, value any) {
			if at.Under("*.ports.name") {
				named.Insert(value)
			}
		})
	}
	ports, _, _ := unstructured.NestedSlice(service.Content.Object, "spec", "ports")
	for _, port := range ports {
		if target, isName := port.(map[string]any)["targetPort"].(string); isName && !named.Has(target) && !given.Has(target) {
			problems = append(problems, newProblem(ownerKind(service)+"Service port "+target, "a Service names a port that its Pods lack",
				fmt.Sprintf("%s has the targetPort %s, and no container has a port of that name", nameOf(service.Object), target)).asOmission())
		}
	}
	return problems
}

// filesOf returns the keys of a ConfigMap or a Secret that are named as YAML or JSON, with their text.
func filesOf(o *unstructured.Unstructured) map[string]string {
	files := dataOf(o)
	maps.DeleteFunc(files, func(key, _ string) bool { return !slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(key)) })
	return files
}

// dataOf returns the plain data of a ConfigMap or a Secret, whether it is live or as a user writes it. It is nil for any other object.
func dataOf(o *unstructured.Unstructured) map[string]string {
	if o.GetAPIVersion() != "v1" || o.GetKind() != "ConfigMap" && o.GetKind() != "Secret" {
		return nil
	}
	all := map[string]string{}
	data, _, _ := unstructured.NestedStringMap(o.Object, "data")
	for key, text := range data {
		if o.GetKind() == "Secret" {
			decoded, _ := base64.StdEncoding.DecodeString(text) // The apiserver has accepted it.
			text = string(decoded)
		}
		all[key] = text
	}
	plain, _, _ := unstructured.NestedStringMap(o.Object, "stringData")
	maps.Copy(all, plain)
	return all
}

func unparsable(child execute.Product, files map[string]string, given sets.Set[string]) (problems []Problem) {
	for _, key := range slices.Sorted(maps.Keys(files)) {
		text := files[key]
		// A template becomes YAML or JSON only in the container.
		if strings.Contains(text, "{{") || hasGivenDocument(text, given) {
			continue
		}
		if err := parseFile(key, text); err != nil {
			kind := child.Content.GetKind()
			p := newProblem(ownerKind(child)+kind+" "+key, fmt.Sprintf("%s in a %s does not parse", key, kind),
				fmt.Sprintf("%s, %s: %s", nameOf(child.Object), key, brief(err)))
			if strings.Contains(text, inputs.Awkward) {
				p.Cause, p.Summary = p.Cause+" quoting", p.Summary+", as a value is put into it without quoting"
			}
			// Where users give the key too, they write that line themselves, in whatever syntax its reader has.
			if strings.Contains(text, inputs.Plain+": "+inputs.Awkward) {
				p = p.asAdvice()
			}
			problems = append(problems, p)
		}
	}
	return problems
}

func parseFile(name, text string) error {
	decode := yaml.NewDecoder(strings.NewReader(text)).Decode
	if path.Ext(name) == ".json" {
		decode = json.NewDecoder(strings.NewReader(text)).Decode
	}
	for {
		var document any
		if err := decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// WritesIntoText reports whether the operator has put a value into a file or an argument, where it may need quoting.
func WritesIntoText(f *execute.Frame, value string) bool {
	return slices.ContainsFunc(f.Products, func(p execute.Product) bool {
		isFound := slices.ContainsFunc(slices.Collect(maps.Values(dataOf(p.Content))), func(text string) bool {
			return text != value && strings.Contains(text, value)
		})
		fieldpath.Leaves(execute.PodTemplate(p.Content), nil, func(at fieldpath.Path, leaf any) {
			isFound = isFound || (at.Last() == "args" || at.Last() == "command") && strings.Contains(fmt.Sprint(leaf), value)
		})
		return isFound
	})
}
