package apply_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/reconform/reconform/fakes/operator/internal/apply"
)

// recording is a line of a file in testdata.
type recording struct {
	Name                    string
	CRD, Original, Modified *unstructured.Unstructured
	Drift                   *struct {
		Type, Subresource string
		Patch             json.RawMessage
	}
	Expect json.RawMessage
}

var patchTypes = map[string]types.PatchType{
	"merge": types.MergePatchType, "strategic": types.StrategicMergePatchType, "json": types.JSONPatchType,
}

var _ = DescribeTable("gives the result of client-side kubectl", replay, recordings("client-side.jsonl", 60))

var _ = DescribeTable("gives the result of server-side kubectl where client-side is wrong", replay, recordings("server-side.jsonl", 11))

func replay(ctx SpecContext, r recording) {
	namespace := newNamespace(ctx)
	r.Original.SetNamespace(namespace)
	r.Modified.SetNamespace(namespace)
	if r.CRD != nil {
		Expect(client.IgnoreAlreadyExists(cluster.Create(ctx, r.CRD))).To(Succeed())
		Eventually(func() error { return cluster.Create(ctx, r.Original.DeepCopy(), client.DryRunAll) }, "30s", "50ms").Should(Succeed())
	}
	mustApply(ctx, r.Original)
	drift(ctx, r)
	before := fetch(ctx, r.Original)

	_, err := applier.Apply(ctx, r.Modified, apply.Fallback{})
	after := fetch(ctx, r.Original)
	if string(r.Expect) == `"error"` {
		Expect(err).To(Or(MatchError(apply.ErrMerge), Satisfy(apply.Rejected)))
		Expect(after).To(Equal(before))
		return
	}
	Expect(err).NotTo(HaveOccurred())
	Expect(after.GetUID()).To(Equal(before.GetUID()))
	Expect(mustApply(ctx, r.Modified)).To(Equal(after), "a second apply changed the object")
	Expect(asRecorded(after)).To(MatchJSON(resolve(r.Expect, before)))
}

func drift(ctx context.Context, r recording) {
	if r.Drift == nil {
		return
	}
	patch := client.RawPatch(patchTypes[r.Drift.Type], r.Drift.Patch)
	if r.Drift.Subresource == "" {
		Expect(thirdParty.Patch(ctx, r.Original.DeepCopy(), patch)).To(Succeed())
	} else {
		Expect(thirdParty.SubResource(r.Drift.Subresource).Patch(ctx, r.Original.DeepCopy(), patch)).To(Succeed())
	}
}

// asRecorded drops what the recordings leave out.
func asRecorded(live *unstructured.Unstructured) ([]byte, error) {
	object := live.DeepCopy()
	delete(object.Object, "status")
	for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "namespace"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", apply.BaseAnnotation)
	if len(object.GetAnnotations()) == 0 {
		object.SetAnnotations(nil)
	}
	// A default that the recorded apiserver, 1.34, did not have yet. No case sets it.
	if object.GetKind() == "StatefulSet" {
		unstructured.RemoveNestedField(object.Object, "spec", "updateStrategy", "rollingUpdate", "maxUnavailable")
	}
	return object.MarshalJSON()
}

// resolve fills in the placeholders from the object as it was before the upgrade.
func resolve(expect []byte, before *unstructured.Unstructured) string {
	clusterIP, _, _ := unstructured.NestedString(before.Object, "spec", "clusterIP")
	var nodePort any
	if ports, _, _ := unstructured.NestedSlice(before.Object, "spec", "ports"); len(ports) > 0 {
		nodePort = ports[0].(map[string]any)["nodePort"]
	}
	return strings.NewReplacer(
		`"nodePort":"@retained"`, fmt.Sprintf(`"nodePort":%v`, nodePort),
		"@retained", clusterIP,
		"@uid", string(before.GetUID()),
	).Replace(string(expect))
}

// recordings panics on a bad file, which Ginkgo reports while it builds the specs.
func recordings(file string, want int) []TableEntry {
	text, err := os.ReadFile("testdata/" + file)
	if err != nil {
		panic(err)
	}
	repeat := regexp.MustCompile(`@repeat:x:\d+`)
	var entries []TableEntry
	for line := range strings.Lines(string(text)) {
		line = repeat.ReplaceAllStringFunc(line, func(placeholder string) string {
			n, _ := strconv.Atoi(strings.TrimPrefix(placeholder, "@repeat:x:"))
			return strings.Repeat("x", n)
		})
		var r recording
		if err := json.Unmarshal([]byte(line), &r); err != nil {
			panic(err)
		}
		entries = append(entries, Entry(r.Name, r))
	}
	if len(entries) != want {
		panic(fmt.Sprintf("%s has %d cases, not %d", file, len(entries), want))
	}
	return entries
}
