package inputs

import (
	"slices"
	"testing"
)

func TestMetadataVariantsLeaveTheSampleAlone(t *testing.T) {
	const text = `{metadata: {labels: {team: a}, annotations: {example.com/mirror: "true"}}}`
	sample := parse(text).(Content)
	var got []string
	for _, v := range MetadataVariants(sample, OwnKeys{Labels: []string{"app"}}) {
		got = append(got, Show(get(v.To, v.Path)))
	}
	want := []string{
		`null`, `{alpha: "alpha", team: "a"}`, `{app: "alpha", team: "a"}`,
		`null`, `{alpha: "alpha", example.com/mirror: "true"}`, `{example.com/mirror: "false"}`,
	}
	if !slices.Equal(got, want) || Show(sample) != Show(parse(text)) {
		t.Errorf("got %q of %s, want %q", got, Show(sample), want)
	}
}
