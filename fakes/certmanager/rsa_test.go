package certmanager

import "testing"

func TestRSAKeysAreValidAndDifferAndNeedFewPrimes(t *testing.T) {
	const keys, bits = 10, 2048
	var maker keyMaker
	seen := map[string]bool{}
	for range keys {
		key, err := maker.next(bits)
		if err != nil || key.N.BitLen() != bits || seen[key.N.String()] {
			t.Fatalf("key %d is invalid (%v), has another size, or is not new", len(seen)+1, err)
		}
		seen[key.N.String()] = true
	}
	if n := len(maker.primes[bits]); n >= keys {
		t.Errorf("%d keys took %d primes", keys, n)
	}
}
