package inputs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"
)

const cacheSchema = `{type: object, properties: {status: {type: object, properties: {phase: {type: string}}}, spec: {type: object, required: [image], properties: {
  image: {type: string},
  replicas: {type: integer, minimum: 1, maximum: 5},
  mode: {type: string, enum: [fast, safe], default: safe},
  code: {type: string, pattern: '^[0-9]+$'},
  labels: {type: object, additionalProperties: {type: string}},
  resources: {type: object, additionalProperties: {type: string}},
  args: {type: array, items: {type: string}},
  backup: {type: object, required: [schedule], properties: {enabled: {type: boolean}, schedule: {type: string}, keep: {type: integer}}},
  auth: {type: object, properties: {secretRef: {type: object, properties: {name: {type: string}, key: {type: string}}}}},
  tolerations: {type: array, items: {type: object, properties: {key: {type: string}, effect: {type: string}, tolerationSeconds: {type: integer}}}}
}}}}`

func newKind(t testing.TB, text string, hints Hints, samples ...Content) *Kind {
	var s Schema
	if err := yaml.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	return NewKind("Cache", &s, hints, samples...)
}

// specs shows each variant as "from => to".
func specs(k *Kind, sample string) (all []string) {
	for _, v := range k.Variants(parse("{spec: "+sample+"}").(Content), nil) {
		all = append(all, Show(v.From["spec"])+" => "+Show(v.To["spec"]))
	}
	return all
}

func TestRepairsDropARivalAndAddWhatIsNeeded(t *testing.T) {
	k := newKind(t, `{type: object, properties: {spec: {type: object, properties: {source: {type: object, properties: {
  builtIn: {type: boolean}, secret: {type: object, properties: {name: {type: string}, key: {type: string}}}}}}}}}`, Hints{})
	sample := parse("{spec: {source: {builtIn: true}}}").(Content)
	variants := k.Variants(sample, nil)
	var got []string
	for _, repair := range k.Repairs(variants[slices.IndexFunc(variants, func(v Variant) bool { return v.Path.String() == "spec.source.secret.name" })]) {
		got = append(got, Show(get(repair.To, "spec.source")))
	}
	want := []string{
		`{builtIn: true, secret: {key: "alpha", name: "alpha"}}`, `{builtIn: true, secret: {key: "ca.crt", name: "alpha"}}`,
		`{secret: {name: "alpha"}}`, `{secret: {key: "alpha", name: "alpha"}}`, `{secret: {key: "ca.crt", name: "alpha"}}`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVariants(t *testing.T) {
	const from = `{image: "a", replicas: 2} => `
	all := specs(newKind(t, cacheSchema, Hints{}), `{image: a, replicas: 2}`)
	for name, want := range map[string]string{
		"an optional field is dropped":       from + `{image: "a"}`,
		"a bound":                            from + `{image: "a", replicas: 5}`,
		"an enum's other value":              from + `{image: "a", mode: "fast", replicas: 2}`,
		"a value that fits the pattern":      from + `{code: "2", image: "a", replicas: 2}`,
		"an image":                           from + `{image: "example.test/alpha:1.0", replicas: 2}`,
		"an empty object":                    from + `{auth: {}, image: "a", replicas: 2}`,
		"an empty list":                      from + `{args: [], image: "a", replicas: 2}`,
		"a quantity that is respelled":       from + `{image: "a", replicas: 2, resources: {cpu: "0.0001"}}`,
		"a switch on, with what is required": from + `{backup: {enabled: true, keep: 2, schedule: "0 3 * * *"}, image: "a", replicas: 2}`,
		"one leaf of a reference":            from + `{auth: {secretRef: {name: "alpha"}}, image: "a", replicas: 2}`,
		"the switch off again":               `keep: 2, schedule: "0 3 * * *"}, image: "a", replicas: 2} => {backup: {enabled: false, keep: 2,`,
		"a key taken out":                    `labels: {alpha: "alpha", beta: "beta", gamma: "alpha"}, replicas: 2} => {image: "a", labels: {beta: "beta", gamma: "alpha"}`,
		"an item taken out":                  `{args: ["alpha", "beta"], image: "a", replicas: 2} => {args: ["beta"],`,
		"one of Kubernetes' own types":       `tolerations: [{effect: "NoSchedule", key: "alpha", operator: "Exists"}`,
	} {
		if !slices.ContainsFunc(all, func(got string) bool { return strings.Contains(got, want) }) {
			t.Errorf("%s: there is no %s", name, want)
		}
	}
	for name, unwanted := range map[string]string{
		"a required field is dropped": `=> {replicas: 2}`, "a default is set": `mode: "safe"`, "a bound is passed": `replicas: 0`, "Kubernetes' type is entered": "tolerationSeconds",
	} {
		if i := slices.IndexFunc(all, func(got string) bool { return strings.Contains(got, unwanted) }); i >= 0 {
			t.Errorf("%s: %s", name, all[i])
		}
	}
	if again := specs(newKind(t, cacheSchema, Hints{}), `{image: a, replicas: 2}`); !slices.Equal(all, again) {
		t.Error("the same schema gives another plan")
	}
}

func TestHints(t *testing.T) {
	k := newKind(t, cacheSchema, Hints{Ignore: []string{"Cache.spec.backup", "spec.mod"}, Values: map[string][]any{"spec.image": {"b", "c"}}})
	all := strings.Join(specs(k, `{image: a}`), "\n")
	if strings.Contains(all, "backup") || strings.Contains(all, "example.test/") || !strings.Contains(all, `=> {image: "c"}`) || !strings.Contains(all, "mode") {
		t.Errorf("got\n%s", all)
	}
	if !k.Names("spec.tolerations[].key") || k.Names("spec.mod") {
		t.Error("it does not tell a field from a misspelling")
	}
}

func TestTheLeastObject(t *testing.T) {
	if got := Show(newKind(t, cacheSchema, Hints{}).Least()); got != `{spec: {image: "example.test/alpha:1.0"}}` {
		t.Errorf("got %s", got)
	}
	if got := Show(NewKind("Cache", nil, Hints{}).Least()); got != "{}" {
		t.Errorf("with no schema, got %s", got)
	}
}

func TestReferences(t *testing.T) {
	var got []string
	for _, o := range References(parse(`{metadata: {namespace: shop}, spec: {auth: {secretRef: {name: db, key: token}}, storageClassName: fast, name: other, configMap: "not a name"}}`).(Content)) {
		keys, _ := o["stringData"].(Content)
		got = append(got, fmt.Sprint(o["kind"], " ", get(o, "metadata.name"), " ", slices.Sorted(maps.Keys(keys))))
	}
	if want := []string{"Secret db [password token username]", "StorageClass fast []"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASelectorGetsSomethingToSelect(t *testing.T) {
	var got []string
	for _, o := range References(parse(`{spec: {namespaceSelector: {matchLabels: {team: a}}, podSelector: {matchLabels: {app: b}}, secret: {selector: {matchLabels: {use: c}}}}}`).(Content)) {
		got = append(got, fmt.Sprint(o["kind"], " ", Show(get(o, "metadata.labels"))))
	}
	if want := []string{`Namespace {team: "a"}`, `Secret {use: "c"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFieldIsVariedInTheItemThatHasIt(t *testing.T) {
	k := newKind(t, `{type: object, properties: {spec: {type: object, properties: {users: {type: array, items: {type: object, properties: {kind: {type: string}, token: {type: boolean}}}}}}}}`, Hints{})
	want := `{users: [{kind: "robot", token: true}, {kind: "person"}]} => {users: [{kind: "robot", token: false}, {kind: "person"}]}`
	if got := specs(k, "{users: [{kind: person}, {kind: robot, token: true}]}"); !slices.Contains(got, want) {
		t.Errorf("there is no %s among\n%s", want, strings.Join(got, "\n"))
	}
}

func TestCaveats(t *testing.T) {
	for description, want := range map[string]string{
		"The size. When unset, it keeps the\\nexisting volume. See the manual.": "When unset, it keeps the existing volume",
		"It is only read at cluster creation.":                                  "It is only read at cluster creation",
		"The class. It cannot be changed":                                       "It cannot be changed",
		"The name of an existing Secret. It keeps the password.":                "",
		"Arguments to the entrypoint. Cannot be updated. More info: none":       "",
		"The disks assigned to the servers by Planner":                          "The disks assigned to the servers by Planner",
		"The disks assigned to the servers by the operator":                     "",
	} {
		k := newKind(t, `{type: object, properties: {spec: {type: object, properties: {disk: {type: string, description: "`+description+`"}}}}}`, Hints{})
		if got := k.Caveat("spec.disk"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyWhoSetsAFieldIsInherited(t *testing.T) {
	for description, want := range map[string]string{"For internal use": "For internal use", "The list cannot be changed": ""} {
		disk := `{type: object, description: "` + description + `", properties: {size: {type: string}}}`
		k := newKind(t, `{type: object, properties: {spec: {type: object, description: For internal use, properties: {disk: `+disk+`}}}}`, Hints{})
		if got := k.Caveat("spec.disk.size"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWhatMattersOnlyLaterNeedHaveNoEffect(t *testing.T) {
	k := newKind(t, `{type: object, properties: {spec: {type: object, properties: {until: {type: string, format: date-time}, ttlSeconds: {type: integer}, throttle: {type: string}}}}}`, Hints{})
	for _, v := range k.Variants(Content{}, nil) {
		if v.Meaningful && v.Path.Last() != "throttle" || !v.Meaningful && get(v.To, "spec.throttle") == "alpha" {
			t.Errorf("%s is meaningful: %t", Show(v.To), v.Meaningful)
		}
	}
}

// BenchmarkPlan lists the variants of a CRD with 2,000 fields.
func BenchmarkPlan(b *testing.B) {
	var groups []string
	for i := range 2000 / 20 {
		groups = append(groups, fmt.Sprintf("g%d: %s", i, cacheSchema))
	}
	k := newKind(b, "{type: object, properties: {spec: {type: object, properties: {"+strings.Join(groups, ", ")+"}}}}", Hints{})
	for b.Loop() {
		k.Variants(Content{}, nil)
	}
	b.ReportMetric(float64(len(k.fields)), "fields")
}

func TestASwitchIsTurnedOnBeforeAnyOtherFieldIsSet(t *testing.T) {
	variants := newKind(t, cacheSchema, Hints{}).Variants(parse("{spec: {image: a}}").(Content), nil)
	variants = slices.DeleteFunc(variants, func(v Variant) bool { return get(v.To, v.Path) == nil })
	first := slices.MinFunc(variants, func(a, b Variant) int { return a.Rank - b.Rank })
	if get(first.To, "spec.backup.enabled") != true || first.Path.String() != "spec.backup.enabled" { //nolint:staticcheck // It is no bool.
		t.Errorf("the first is %s", Show(first.To))
	}
}
