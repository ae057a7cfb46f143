package socket

import (
	"errors"
	"net"
	"syscall"
	"testing"
)

func TestCloseFreesAPortThatAChildStillHolds(t *testing.T) {
	first, err := Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := first.Addr().String()
	childsCopy, err := first.(listener).File()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = childsCopy.Close() }()
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := net.Dial("tcp4", address); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("a connection to the closed port gave %v", err)
	}
	second, err := Listen("tcp4", address)
	if err != nil {
		t.Fatal(err)
	}
	if err := second.Close(); err != nil {
		t.Fatal(err)
	}
}
