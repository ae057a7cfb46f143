package applyset

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

func TestSetIDMatchesKubectl(t *testing.T) {
	recorded, err := os.ReadFile("testdata/applyset-ids.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for line := range bytes.Lines(recorded) {
		var vector struct {
			source.Key
			ID string `json:"id"`
		}
		if err := json.Unmarshal(line, &vector); err != nil {
			t.Fatal(err)
		}
		if got := setID(vector.Key); got != vector.ID {
			t.Errorf("%s: got %s, want %s", vector.Key, got, vector.ID)
		}
		count++
	}
	if count != 20 {
		t.Errorf("read %d vectors, want 20", count)
	}
}

func object(labels, annotations map[string]string) *unstructured.Unstructured {
	u := &unstructured.Unstructured{}
	u.SetLabels(labels)
	u.SetAnnotations(annotations)
	return u
}

func TestOwnership(t *testing.T) {
	repo, root := identity{"shop", "team"}, identity{rootScope, "platform"}
	for name, tc := range map[string]struct {
		who          identity
		manager, set string
		right        right
		owns         bool
	}{
		"nobody's":                  {repo, "", "", take, false},
		"ours":                      {repo, "shop_team", repo.id(), take, true},
		"ours without the label":    {repo, "shop_team", "", take, true},
		"ours with another label":   {repo, "shop_team", root.id(), take, true},
		"ours without the manager":  {repo, "", repo.id(), take, true},
		"a rival's with our label":  {repo, "shop_rival", repo.id(), refuse, false},
		"a root's, to a repo":       {repo, ":root_platform", root.id(), refuse, false},
		"a repo's, to a root":       {root, "shop_team", repo.id(), take, false},
		"a root's, to a root":       {root, ":root_security", "other", contest, false},
		"another tool's, to a repo": {repo, "", "other", refuse, false},
		"another tool's, to a root": {root, "", "other", refuse, false},
	} {
		live := object(map[string]string{partOfLabel: tc.set}, map[string]string{managerAnnotation: tc.manager})
		if right, owns := tc.who.rightTo(live), tc.who.owns(live); right != tc.right || owns != tc.owns {
			t.Errorf("%s: got right %d and owns %t, want %d and %t", name, right, owns, tc.right, tc.owns)
		}
	}
}

func TestUnmarkUndoesMarked(t *testing.T) {
	who := identity{"shop", "team"}
	labels := map[string]string{"tier": "web"}
	annotations := map[string]string{deletionAnnotation: "detach", "client.lifecycle.config.k8s.io/mutation": "ignore"}
	u := who.marked(source.Object{Unstructured: object(labels, annotations)}, "local", "c1")
	if !who.owns(u) {
		t.Errorf("not marked: %v", u)
	}
	who.unmark(u)
	if !maps.Equal(u.GetLabels(), labels) || !maps.Equal(u.GetAnnotations(), annotations) {
		t.Errorf("left with %v", u)
	}
}

func TestForeignParent(t *testing.T) {
	for tooling, foreign := range map[string]bool{
		"configsync.gke.io/v1":      false,
		"configsync.gke.io/v0":      false,
		"configsync.gke.io":         true,
		"configsync.gke.io/fork/v1": true,
		"kubectl/v1.34.3":           true,
		"":                          true,
	} {
		reason := identity{"shop", "team"}.foreign(object(nil, map[string]string{toolingAnnotation: tooling}))
		if (reason != "") != foreign {
			t.Errorf("%q: got %q, want foreign to be %t", tooling, reason, foreign)
		}
	}
}
