package redact

import "hash/maphash"

const (
	exactHashes = 1 << 16
	bloomWords  = 1 << 21 // 16 MiB
	probes      = 8
)

// A filter is a set of strings of bounded size. It keeps their hashes until
// they are too many, and the rest in a Bloom filter. So it never forgets one,
// and a flood of secrets makes a report lose innocent text rather than leak: a
// set that evicts would do the opposite.
type filter struct {
	seed  maphash.Seed
	exact map[uint64]struct{}
	bloom []uint64
}

// A role keeps apart the sets that share one filter.
type role uint64

const (
	opening   role = iota // the first bytes of a pattern
	anywhere              // a pattern
	wholeWord             // a pattern that counts only between other words
)

func newFilter() filter {
	return filter{seed: maphash.MakeSeed(), exact: map[uint64]struct{}{}}
}

func (f *filter) add(as role, s string) {
	h := f.hash(as, s)
	if len(f.exact) < exactHashes {
		f.exact[h] = struct{}{}
		return
	}
	if f.bloom == nil {
		f.bloom = make([]uint64, bloomWords)
	}
	for i := range uint64(probes) {
		word, bit := probe(h, i)
		f.bloom[word] |= bit
	}
}

func (f *filter) has(as role, s string) bool {
	h := f.hash(as, s)
	if _, ok := f.exact[h]; ok || f.bloom == nil {
		return ok
	}
	for i := range uint64(probes) {
		if word, bit := probe(h, i); f.bloom[word]&bit == 0 {
			return false
		}
	}
	return true
}

func (f *filter) hash(as role, s string) uint64 {
	return maphash.String(f.seed, s) + uint64(as)*0x9e3779b97f4a7c15
}

func probe(hash, i uint64) (word, bit uint64) {
	at := hash + i*(hash>>32|1)
	return at / 64 % bloomWords, 1 << (at % 64)
}
