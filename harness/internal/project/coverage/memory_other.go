//go:build !linux

package coverage

import "errors"

// memory can be read only on Linux. Elsewhere each process that is killed counts as cut short.
type memory struct{}

func newMemory(string) (*memory, error) { return &memory{}, nil }

func (*memory) read(int) (counters, error) { return nil, errors.ErrUnsupported }
