package socket

import "testing"

// Close wakes Accept before it is through, and an http.Server then closes the listener too.
// Either may come first, so neither may get an error.
func TestASecondCloseSucceeds(t *testing.T) {
	l, err := Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	for i := range 2 {
		if err := l.Close(); err != nil {
			t.Errorf("close %d: %v", i+1, err)
		}
	}
}
