package certmanager

import (
	"crypto/x509"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestRenewalTime(t *testing.T) {
	before := func(d time.Duration) certificateSpec {
		return certificateSpec{RenewBefore: metav1.Duration{Duration: d}}
	}
	for name, c := range map[string]struct {
		spec       certificateSpec
		life, want time.Duration
	}{
		"by default":                  {certificateSpec{}, 90 * time.Hour, 60 * time.Hour},
		"renewBefore":                 {before(10 * time.Hour), 90 * time.Hour, 80 * time.Hour},
		"renewBefore beyond the life": {before(90 * time.Hour), 90 * time.Hour, 60 * time.Hour},
		"a percentage":                {certificateSpec{RenewBeforePercentage: 10}, 90 * time.Hour, 81 * time.Hour},
		"no life to speak of":         {certificateSpec{}, 0, time.Minute},
	} {
		issued := time.Unix(1_700_000_000, 0)
		got := c.spec.renewalTime(&x509.Certificate{NotBefore: issued, NotAfter: issued.Add(c.life)}).Sub(issued)
		if got != c.want {
			t.Errorf("%s: renewed after %s, want %s", name, got, c.want)
		}
	}
}
