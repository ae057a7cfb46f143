package fieldpath

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestText(t *testing.T) {
	for want, got := range map[Path]Path{
		"spec.ports[0].name":                        Of("spec", "ports").Index(0).Key("name"),
		"spec.ports[].name":                         Of("spec", "ports").Item("").Key("name"),
		`metadata.labels["app.kubernetes.io/name"]`: Of("metadata", "labels", "app.kubernetes.io/name"),
		"mounts[/etc/a.conf].name":                  Of("mounts").Item("/etc/a.conf").Key("name"),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyKeySurvives(t *testing.T) {
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("ab.[]\"' \n\\*é")
	for range 2000 {
		var keys []string
		var path Path
		for range 1 + random.IntN(4) {
			key := make([]rune, random.IntN(4))
			for i := range key {
				key[i] = letters[random.IntN(len(letters))]
			}
			keys, path = append(keys, string(key)), path.Key(string(key))
			if random.IntN(3) == 0 {
				path = path.Item(string(key))
			}
		}
		if !slices.Equal(path.Keys(), keys) || Join(path.Segments()...) != path {
			t.Fatalf("%s has the keys %q, want %q", path, path.Keys(), keys)
		}
	}
}

func TestUnder(t *testing.T) {
	const path Path = `spec.template.metadata.annotations["a.b/status"]`
	for pattern, want := range map[Path]bool{
		"spec": true, "spec.*.metadata": true, "**.metadata.annotations": true, "**.spec": true,
		"metadata": false, "spe": false, "**.status": false, "spec.template.metadata.annotations.a": false,
	} {
		if path.Under(pattern) != want {
			t.Errorf("%s: want %t", pattern, want)
		}
	}
	if !Path("spec.ports[http].nodePort").Under("spec.ports.nodePort") {
		t.Error("an item must be passed over")
	}
}

func TestLeaves(t *testing.T) {
	object := map[string]any{"a": []any{"x", nil}, "b": []any{map[string]any{"c.d": true}}, "empty": map[string]any{}}
	label := func(at Path, _ []any) []string { return map[Path][]string{"b": {"only"}}[at] }
	got := map[Path]any{}
	Leaves(object, label, func(at Path, value any) { got[at] = value })
	if want := (map[Path]any{"a[0]": "x", `b[only]["c.d"]`: true}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
