package redact

import (
	"hash/maphash"
	"sync/atomic"
)

const (
	filterWords = 1 << 21 // 16 MiB, resident only as it is used
	probes      = 8
)

// A filter is a Bloom filter of strings. It never forgets one, so a flood of
// secrets makes a report lose innocent text rather than leak: a set that
// evicts would do the opposite.
type filter struct {
	seed  maphash.Seed
	words []atomic.Uint64
}

// A role keeps apart the sets that share one filter.
type role uint64

const (
	opening   role = iota + 1 // the first bytes of a pattern
	anywhere                  // a pattern
	wholeWord                 // a pattern that counts only between other words
)

func newFilter() filter {
	return filter{seed: maphash.MakeSeed(), words: make([]atomic.Uint64, filterWords)}
}

func (f filter) add(as role, s string) {
	at, step := f.hash(as, s)
	for range probes {
		f.words[at/64%filterWords].Or(1 << (at % 64))
		at += step
	}
}

func (f filter) has(as role, s string) bool {
	at, step := f.hash(as, s)
	for range probes {
		if f.words[at/64%filterWords].Load()&(1<<(at%64)) == 0 {
			return false
		}
		at += step
	}
	return true
}

func (f filter) hash(as role, s string) (at, step uint64) {
	h := maphash.String(f.seed, s) + uint64(as)*0x9e3779b97f4a7c15
	return h, h>>32 | 1
}
