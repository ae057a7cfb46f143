package comparison

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A description is an object without what differs from one cluster or run to the next.
type description struct {
	object object
	brief  string // one line
	whole  map[string]any
}

var (
	caseNamespace = regexp.MustCompile(`case-\d+`)
	// accidents are the values that no two runs share. The hint spares most strings the pattern.
	accidents = []struct {
		hint    string
		pattern *regexp.Regexp
		standIn string
	}{
		{"case-", caseNamespace, "$$NS"},
		{":", regexp.MustCompile(`^\d{4}-\d\d-\d\dT.*`), "TIME"},
		{"-4", regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f-]{21}`), "UID"},
		{".", regexp.MustCompile(`^(10\.0|198\.1[89])\.\d+\.\d+`), "IP"},
		{"kube-api-access-", regexp.MustCompile(`access-\w{5}`), "access-*"},
		{"task-", regexp.MustCompile(`-\d{8}\b`), "-MINUTE"},
		{"forbidden", regexp.MustCompile(`pods "[^"]*"`), "a Pod"},
	}
)

const (
	fateAnnotation     = "reconform.test/pods"
	revisionAnnotation = "deployment.kubernetes.io/revision"
)

func text(o map[string]any, path ...string) string {
	value, found, _ := unstructured.NestedFieldNoCopy(o, path...)
	if !found || value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

func items(o map[string]any, path ...string) (list []map[string]any) {
	value, _, _ := unstructured.NestedFieldNoCopy(o, path...)
	all, _ := value.([]any)
	for _, item := range all {
		if fields, ok := item.(map[string]any); ok {
			list = append(list, fields)
		}
	}
	return list
}

// templateAlias names the template of a ReplicaSet or ControllerRevision by its image and fate, since the fakes hash in their own way.
func templateAlias(o object) (hash, alias string) {
	path := []string{"spec", "template"}
	switch labels := o.GetLabels(); o.GetKind() {
	case "ReplicaSet":
		hash = labels["pod-template-hash"]
	case "ControllerRevision":
		hash, path = cmp.Or(labels["controller-revision-hash"], labels["controller.kubernetes.io/hash"]), []string{"data", "spec", "template"}
	}
	if hash == "" {
		return "", ""
	}
	return hash, text(items(o.Object, append(path, "spec", "containers")...)[0], "image") + text(o.Object, append(path, "metadata", "annotations", fateAnnotation)...)
}

// generatedNames returns pairs of a random part of a name and what to write for it.
func generatedNames(objects []object) (pairs []string) {
	for _, o := range objects {
		if suffix := strings.TrimPrefix(o.GetName(), o.GetGenerateName()); o.GetGenerateName() != "" && len(suffix) == 5 {
			pairs = append(pairs, "-"+suffix, "-*")
		}
	}
	return pairs
}

func describe(original object, neighbours []object, names *strings.Replacer) description {
	o := original.DeepCopy()
	allowKnownDifferences(o, neighbours)
	for _, field := range []string{"uid", "resourceVersion", "creationTimestamp", "namespace"} {
		unstructured.RemoveNestedField(o.Object, "metadata", field)
	}
	if observed := text(o.Object, "status", "observedGeneration"); observed != "" && o.GetKind() != "Pod" {
		o.Object["status"].(map[string]any)["observedGeneration"] = observed == fmt.Sprint(original.GetGeneration())
	}
	generalise(o.Object, names)
	sortWhereUnordered(o.Object)
	return description{object: original, brief: brief(o), whole: o.Object}
}

// generalise replaces the accidents within a value.
func generalise(value any, names *strings.Replacer) any {
	switch v := value.(type) {
	case map[string]any:
		for key, field := range v {
			if v[key] = generalise(field, names); key == "nodePort" || key == "resourceVersion" {
				v[key] = "NUMBER"
			}
		}
	case []any:
		for i := range v {
			v[i] = generalise(v[i], names)
		}
	case string:
		v = names.Replace(v)
		for _, accident := range accidents {
			if strings.Contains(v, accident.hint) {
				v = accident.pattern.ReplaceAllString(v, accident.standIn)
			}
		}
		return v
	}
	return value
}

// allowKnownDifferences removes what fakes/cluster/doc.go lists as different.
func allowKnownDifferences(o object, neighbours []object) {
	remove := func(path ...string) { unstructured.RemoveNestedField(o.Object, path...) }
	removeAnnotations := func(keys ...string) {
		annotations := o.GetAnnotations()
		maps.DeleteFunc(annotations, func(key, _ string) bool { return slices.Contains(keys, key) })
		if o.SetAnnotations(annotations); len(annotations) == 0 {
			remove("metadata", "annotations")
		}
	}
	switch o.GetKind() {
	case "Deployment":
		// Whether the real controller notices that a rollback has begun depends on timing.
		rolledBack := slices.ContainsFunc(neighbours, func(set object) bool {
			annotations := set.GetAnnotations()
			return annotations[revisionAnnotation+"-history"] != "" && annotations[revisionAnnotation] == o.GetAnnotations()[revisionAnnotation]
		})
		for _, c := range items(o.Object, "status", "conditions") {
			if rolledBack && c["type"] == "Progressing" && c["status"] == "True" {
				delete(c, "reason")
				delete(c, "message")
			}
			// Whether Kubernetes goes on to the second of these in a stalled rollout depends on timing.
			if updated, _, _ := unstructured.NestedInt64(o.Object, "status", "updatedReplicas"); updated > 0 && (c["reason"] == "NewReplicaSetCreated" || c["reason"] == "ReplicaSetUpdated") {
				c["reason"] = "ReplicaSetUpdated"
				delete(c, "message")
			}
		}
	case "ReplicaSet":
		remove("metadata", "generation") // it counts the steps of a rollout, which depend on timing
		removeAnnotations(fateAnnotation)
	case "Pod":
		if o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(f string) bool { return f == "batch.kubernetes.io/job-tracking" })); len(o.GetFinalizers()) == 0 {
			remove("metadata", "finalizers")
		}
		for _, c := range items(o.Object, "status", "conditions") {
			if c["reason"] == "Unschedulable" {
				delete(c, "message")
			}
		}
	case "EndpointSlice", "Endpoints":
		remove("metadata", "generation")
		removeAnnotations("endpoints.kubernetes.io/last-change-trigger-time")
	case "HorizontalPodAutoscaler":
		remove("status")
	case "Node":
		removeAnnotations("node.alpha.kubernetes.io/ttl")
	case "ConfigMap", "Secret":
		removeAnnotations("kubernetes.io/description")
		if data, ok := o.Object["data"].(map[string]any); ok {
			for _, key := range []string{"ca.crt", "token", "namespace"} {
				if len(text(data, key)) > len("changed") {
					data[key] = "given"
				}
			}
		}
	}
}

// sortWhereUnordered sorts the lists whose order Kubernetes leaves to chance.
func sortWhereUnordered(o map[string]any) {
	sortList := func(in map[string]any, field string) {
		if list, ok := in[field].([]any); ok {
			slices.SortFunc(list, func(a, b any) int {
				key := func(item any) string { return text(item.(map[string]any), "type") + fmt.Sprint(item) }
				return strings.Compare(key(a), key(b))
			})
		}
	}
	switch status, _ := o["status"].(map[string]any); o["kind"] {
	case "Deployment":
		sortList(status, "conditions")
	case "EndpointSlice":
		sortList(o, "endpoints")
	case "Endpoints":
		for _, subset := range items(o, "subsets") {
			sortList(subset, "addresses")
			sortList(subset, "notReadyAddresses")
		}
		sortList(o, "subsets")
	}
}

// brief says in a line what matters most about an object, in terms that hold for several versions of Kubernetes.
func brief(o object) string {
	parts := []string{o.GetKind(), o.GetName()}
	add := func(label, value string) {
		if !slices.Contains([]string{"", "0", "map[]", "[]"}, value) {
			parts = append(parts, label+strings.TrimPrefix(value, "map"))
		}
	}
	for _, ref := range o.GetOwnerReferences() {
		add("<", ref.Name)
	}
	if text(o.Object, "metadata", "deletionTimestamp") != "" {
		add("deleting", fmt.Sprint(o.GetFinalizers()))
	}
	add("revision=", o.GetAnnotations()[revisionAnnotation]+text(o.Object, "revision"))
	status, _ := o.Object["status"].(map[string]any)
	conditions := items(status, "conditions")
	switch o.GetKind() {
	case "Pod":
		add("", text(items(o.Object, "spec", "containers")[0], "image"))
		add("on=", strings.TrimPrefix(text(o.Object, "spec", "nodeName"), "kind-"))
		add("as=", strings.TrimPrefix(text(o.Object, "spec", "serviceAccountName"), "default"))
		if containers := items(status, "containerStatuses"); len(containers) > 1 {
			add("first=", text(containers[0], "name"))
		}
		status = map[string]any{"phase": status["phase"]}
		conditions = slices.DeleteFunc(conditions, func(c map[string]any) bool { return c["type"] != "Ready" && c["reason"] != "Unschedulable" })
	case "Node":
		for _, taint := range items(o.Object, "spec", "taints") {
			add("taint=", text(taint, "key"))
		}
		status, conditions = nil, nil
	case "PersistentVolumeClaim":
		add("class=", text(o.Object, "spec", "storageClassName"))
		add("volume=", text(o.Object, "spec", "volumeName"))
		conditions = nil
	case "PersistentVolume":
		add("claim=", text(o.Object, "spec", "claimRef", "name"))
		add("", text(o.Object, "spec", "capacity", "storage"))
	case "StorageClass":
		add("default=", o.GetAnnotations()["storageclass.kubernetes.io/is-default-class"])
	case "ClusterRole":
		for _, rule := range items(o.Object, "rules") {
			if text(rule, "apiGroups") == "[example.com]" {
				add("", text(rule, "resources"))
			}
		}
	case "EndpointSlice":
		for _, e := range items(o.Object, "endpoints") {
			add(text(e, "targetRef", "name")+"=", text(e, "conditions", "ready"))
		}
	case "Endpoints":
		for _, subset := range items(o.Object, "subsets") {
			add("ready=", fmt.Sprint(len(items(subset, "addresses"))))
			add("unready=", fmt.Sprint(len(items(subset, "notReadyAddresses"))))
		}
	case "ConfigMap", "Secret":
		add("", text(o.Object, "data"))
	case "Service":
		add("addresses=", fmt.Sprint(len(items(status, "loadBalancer", "ingress"))))
	case "CronJob":
		add("active=", fmt.Sprint(len(items(status, "active"))))
		add("succeeded=", text(status, "lastSuccessfulTime"))
		status = nil
	case "Namespace":
		conditions = slices.DeleteFunc(conditions, func(c map[string]any) bool { return c["status"] == "False" })
	}
	for _, field := range slices.Sorted(maps.Keys(status)) {
		value := text(status, field)
		if field == "observedGeneration" && value == "true" || value == "TIME" ||
			slices.Contains([]string{"conditions", "loadBalancer", "accessModes", "fullyLabeledReplicas", "hard"}, field) {
			continue
		}
		add(strings.TrimSuffix(field, "Replicas")+"=", value)
	}
	for _, c := range conditions {
		add(cmp.Or(text(c, "reason"), text(c, "type"))+"=", text(c, "status"))
	}
	return strings.Join(parts, " ")
}
