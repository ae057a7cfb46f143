package inputs

import (
	"slices"
	"strings"
	"testing"
)

func specOf(properties string) string {
	return `{type: object, properties: {spec: {type: object, properties: {` + properties + `}}}}`
}

func withSpec(spec string) Content { return parse("{spec: " + spec + "}").(Content) }

// tried lists the values that variants give a field.
func tried(k *Kind, sample Content, path string) (values []string) {
	for _, v := range k.Variants(sample, nil) {
		if value := get(v.To, v.Path); v.Path.String() == path && value != nil {
			values = append(values, Show(value))
		}
	}
	return values
}

const quantity = `{x-kubernetes-int-or-string: true, pattern: '^[0-9.]+([KMGT]i|[mkMG])?$'}`

func TestAReplacementHasTheFormOfTheField(t *testing.T) {
	for _, c := range []struct{ name, schema, sample, want string }{
		{"renewBefore", `{type: string}`, ``, `"90s"`},
		{"maxAge", `{type: string}`, ``, `"90s"`},
		{"schedule", `{type: string}`, ``, `"0 3 * * *"`},
		{"schedulerName", `{type: string}`, ``, `"alpha"`},
		{"message", `{type: string}`, ``, `"alpha"`},
		{"f", `{type: string, description: "How long to wait, as a Go duration."}`, ``, `"90s"`},
		{"f", `{type: string, description: "Such as 512Mi."}`, ``, `"20Gi"`},
		{"jobName", `{type: string, description: "The job whose duration is measured."}`, ``, `"alpha"`},
		{"f", `{type: string, default: 30s}`, ``, `"60s" "15s"`},
		{"f", `{type: string}`, `1h30m`, `"3h0m0s" "45m0s"`},
		{"retention", `{type: string}`, `30d`, `"60d" "15d"`},
		{"f", `{type: string}`, `1Gi`, `"2Gi" "512Mi"`},
		{"f", `{type: string}`, `"7"`, `"8" "6"`},
		{"f", `{type: string}`, `"true"`, `"false"`},
		{"f", `{type: string}`, `v4.2.6`, `"v4.2.7" "v4.2.5"`},
		{"f", `{type: string}`, `"redis://db:6379"`, `"redis://alpha.example.test"`},
		{"f", `{type: string}`, `'{"a":1}'`, `"{\"a\":1,\"alpha\":\"beta\"}"`},
		{"f", `{type: string}`, `10.0.0.1`, `"192.0.2.1"`},
		{"f", `{type: string}`, `"a\x7f"`, `"alpha"`},
		{"f", `{type: string}`, `alpha`, `"beta"`},
		{"f", `{type: string, pattern: '^arn:[a-z]{3}:\d{4}$'}`, ``, `"arn:aaa:1111"`},
		{"f", `{type: string, enum: [a, b, c, d, e, f, g, h, i, j]}`, `a`, `"b" "c" "d" "e" "f" "g" "h" "i" "j"`},

		// A rule such as self >= oldSelf lets only one direction through.
		{"f", `{type: integer}`, `100`, `101 2 3 0`},
		{"f", `{type: integer, minimum: 1}`, `3`, `4 2 1`},
		{"f", `{type: integer, minimum: 1024, multipleOf: 512}`, `4096`, `4608 1024 1536`},
		{"port", `{type: integer}`, `6379`, `8443 6378 30443`},
		{"storage", quantity, `100Gi`, `"200Gi" "50Gi"`},
		{"f", quantity, `8`, `"16" "4" "1000m" "0.0001"`},
	} {
		sample := withSpec("{}")
		if c.sample != "" {
			sample = withSpec("{" + c.name + ": " + c.sample + "}")
		}
		k := newKind(t, specOf(c.name+": "+c.schema), Hints{}, sample)
		if got := strings.Join(tried(k, sample, "spec."+c.name), " "); got != c.want {
			t.Errorf("%s: %s with %q: got %s, want %s", c.name, c.schema, c.sample, got, c.want)
		}
	}
}

func TestAFieldTakesItsFormFromAnotherSample(t *testing.T) {
	k := newKind(t, specOf(`f: {type: string}`), Hints{}, withSpec("{f: 10s}"))
	if got := tried(k, withSpec("{}"), "spec.f"); !slices.Contains(got, `"20s"`) {
		t.Errorf("got %s", got)
	}
}

func TestResourcesGrowAndShrink(t *testing.T) {
	amounts := `{type: object, additionalProperties: ` + quantity + `}`
	k := newKind(t, specOf(`resources: {type: object, properties: {limits: `+amounts+`, requests: `+amounts+`}}`), Hints{})
	got := tried(k, withSpec("{resources: {requests: {storage: 100Gi}}}"), "spec.resources")
	if !slices.Contains(got, `{requests: {storage: "200Gi"}}`) || !slices.Contains(got, `{requests: {storage: "50Gi"}}`) {
		t.Errorf("got %s", got)
	}
}

func TestAValueThatMayBeADefaultHasAnAlternative(t *testing.T) {
	for field, want := range map[string]string{
		`f: {type: boolean}`:                 `true or false`,
		`f: {type: integer}`:                 `2 or 3`,
		`f: {type: string, enum: [a, b]}`:    `"a" or "b"`,
		`size: {type: string}`:               `"20Gi" or "30Gi"`,
		`timeout: {type: string}`:            `"90s" or "2h"`,
		`f: {type: string}`:                  `"alpha" or null`,
		`f: {type: integer, maximum: -1000}`: `-1000 or -1001`,
	} {
		variants := newKind(t, specOf(field), Hints{}).Variants(withSpec("{}"), nil)
		v := variants[slices.IndexFunc(variants, func(v Variant) bool { return v.Meaningful })]
		if got := Show(get(v.To, v.Path)) + " or " + Show(get(v.Alternative, v.Path)); got != want {
			t.Errorf("%s: got %s, want %s", field, got, want)
		}
	}
}
