package runner

import (
	"testing"
	"time"
)

func TestOnlyALongTimeoutIsWorthSparePlanes(t *testing.T) {
	usual, long := Job{Timeout: 30 * time.Second}, Job{Timeout: 2 * time.Minute}
	if worthSparePlanes([]Job{usual, usual}) {
		t.Error("kuttl's default timeout got spare control planes")
	}
	if !worthSparePlanes([]Job{usual, long}) {
		t.Error("a timeout of two minutes got none")
	}
}
