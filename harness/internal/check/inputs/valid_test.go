package inputs

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"
)

// validator checks objects as the apiserver does, but for rules in CEL.
func validator(t *testing.T, s *Schema) func(Content) error {
	var internal apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(s, &internal, nil); err != nil {
		t.Fatal(err)
	}
	structural, err := structuralschema.NewStructural(&internal)
	if err != nil {
		t.Fatal(err)
	}
	openAPI, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		t.Fatal(err)
	}
	return func(object Content) error {
		object = runtime.DeepCopyJSON(object)
		defaulting.Default(object, structural)
		return slices.Concat(
			validation.ValidateCustomResource(nil, object, openAPI),
			listtype.ValidateListSetsAndMaps(nil, structural, object),
			objectmeta.Validate(t.Context(), nil, object, structural, false),
		).ToAggregate()
	}
}

var constrainedScalars = []string{
	`{type: boolean}`, `{type: string}`, `{type: string, enum: [a, b, c]}`, `{type: string, minLength: 40}`, `{type: string, maxLength: 3}`,
	`{type: string, pattern: '^[A-F]{2}-\d{3,}(x|y)$'}`, `{type: string, pattern: '^(ab+|c)+@[^a-z]$', minLength: 12, maxLength: 14}`,
	`{type: string, pattern: 'projects/.+/keys'}`, `{type: string, pattern: '^\p{Greek}+$'}`,
	`{type: integer, minimum: 3, exclusiveMinimum: true}`, `{type: integer, minimum: 0, maximum: 2, exclusiveMaximum: true}`,
	`{type: integer, minimum: 100, multipleOf: 64}`, `{type: integer, format: int32, maximum: -5}`,
	`{type: number, minimum: 0.25, maximum: 0.75}`, `{type: number, minimum: 0.5, multipleOf: 0.25}`,
	`{type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}`,
}

// randomSchema nests constrained scalars in constrained lists and objects.
func randomSchema(r *rand.Rand, levels int) string {
	if levels == 0 {
		return constrainedScalars[r.IntN(len(constrainedScalars))]
	}
	const fields = `type: object, properties: {a: $, b: $, c: $}`
	layouts := []string{
		`{type: array, minItems: 3, items: $}`,
		`{type: array, maxItems: 1, items: $}`,
		`{type: array, minItems: 5, x-kubernetes-list-type: set, items: {type: string}}`,
		`{type: array, minItems: 2, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
		  items: {type: object, required: [id], properties: {id: {type: integer}, a: $}}}`,
		`{type: object, minProperties: 4, additionalProperties: $}`,
		`{type: object, maxProperties: 2, additionalProperties: $}`,
		`{` + fields + `, required: [a, c]}`,
		`{` + fields + `, minProperties: 2}`,
		`{` + fields + `, minProperties: 1, maxProperties: 1}`,
		`{` + fields + `, oneOf: [{required: [a]}, {required: [b]}]}`,
		`{` + fields + `, anyOf: [{required: [b, c]}, {required: [a]}]}`,
		`{type: object, required: [limits], properties: {limits: {type: object}, requests: {type: object}}}`,
		`{type: object, x-kubernetes-embedded-resource: true, properties: {spec: $}}`,
		`{type: object, x-kubernetes-embedded-resource: true, required: [apiVersion, kind],
		  properties: {apiVersion: {type: string}, kind: {type: string}, spec: $}}`,
	}
	parts := strings.Split(layouts[r.IntN(len(layouts))], "$")
	text := parts[0]
	for _, part := range parts[1:] {
		text += randomSchema(r, r.IntN(levels)) + part
	}
	return text
}

// expectValid checks that each field gets variants, and that the schema allows all of them. They start from the least object.
func expectValid(t *testing.T, field string) {
	t.Helper()
	text := `{type: object, properties: {spec: {type: object, required: [f], properties: {f: ` + field + `, g: ` + field + `}}}}`
	var s Schema
	if err := yaml.Unmarshal([]byte(text), &s); err != nil {
		t.Fatal(err)
	}
	k, validate := NewKind("Cache", &s, Hints{}), validator(t, &s)
	objects := []Content{k.Least()}
	for _, v := range k.Variants(k.Least(), nil) {
		objects = append(objects, v.From, v.To)
		if v.Alternative != nil {
			objects = append(objects, v.Alternative)
		}
	}
	for _, object := range objects {
		if err := validate(object); err != nil {
			t.Fatalf("the schema %s\nrefuses %s:\n%v", field, Show(object), err)
		}
	}
	for path, reason := range k.Unreachable() {
		if strings.HasPrefix(path, "spec.g") && !hasFields(schemaAt(&s, k.parsePath(path))) {
			t.Fatalf("with the schema %s\n%s has no variant: %s", field, path, reason)
		}
	}
}

func TestEachFormatGetsAValidValue(t *testing.T) {
	for _, format := range append(slices.Sorted(maps.Keys(formats)), "date-time", "password", "k8s-short-name", "k8s-long-name") {
		expectValid(t, fmt.Sprintf("{type: string, format: %s}", format))
	}
}

func TestTheSchemaAllowsWhatIsGenerated(t *testing.T) {
	for _, scalar := range constrainedScalars {
		expectValid(t, scalar)
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		expectValid(t, randomSchema(r, 3))
	}
}
