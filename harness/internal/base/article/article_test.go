package article

import (
	"strings"
	"testing"
)

func TestA(t *testing.T) {
	for _, want := range []string{"a Service", "an Ingress", "an Upgrade", "a User", "an HTTPRoute", "a TCPRoute", "a UDPRoute", "an S3Bucket"} {
		_, kind, _ := strings.Cut(want, " ")
		if got := A(kind); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
