package execute

import "testing"

func TestAnAbsentGroupLeavesBothFormsOfDiscovery(t *testing.T) {
	for text, want := range map[string]string{
		`{"groups":[{"name":"apps"},{"name":"a.test"}]}`:                          `{"groups":[{"name":"apps"}]}`,
		`{"items":[{"metadata":{"name":"a.test"}},{"metadata":{"name":"apps"}}]}`: `{"items":[{"metadata":{"name":"apps"}}]}`,
	} {
		if got := string(withoutGroup([]byte(text), "a.test")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
