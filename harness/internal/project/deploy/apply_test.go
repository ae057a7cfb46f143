package deploy

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/project"
)

func TestWhatOtherInstallersLetPass(t *testing.T) {
	f := newFixture(t)
	const aggregated = `---
{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.aggregated.example.com}, spec: {
  group: aggregated.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: {namespace: a, name: a}}}
`
	text := strings.NewReplacer(
		"        env:\n", "        env:\n        - {name: BOTH, value: overridden}\n",
		"data: {COLOUR: red}", "data: {COLOUR: red}\nunknown: field",
	).Replace(manifests) + aggregated
	f.Expect(f.start(f.load(text, "", project.Options{}))).To(Succeed())
	f.Expect(f.ask("/env?BOTH")).To(Equal("red swordfish"))
	f.Expect(f.log.String()).To(And(MatchRegexp(`op.yaml:\d+: .*duplicate entries`), ContainSubstring(".unknown")))

	apiServices := schema.GroupVersionResource{Group: "apiregistration.k8s.io", Version: "v1", Resource: "apiservices"}
	_, err := shared.Main().Direct.Resource(apiServices).Get(t.Context(), "v1.aggregated.example.com", metav1.GetOptions{})
	f.Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
}
