package subject

import (
	"slices"
	"sync"
	"time"
)

// maxRecent bounds the memory that a process can cost by asking for ever new names.
const maxRecent = 1000

// recent remembers when each key was last seen, and forgets the oldest first. Its zero value is empty, and it is safe for concurrent use.
type recent[K comparable] struct {
	mu sync.Mutex
	// sightings are in the order of their times.
	sightings []sighting[K]
}

type sighting[K comparable] struct {
	key  K
	time time.Time
}

func (r *recent[K]) add(key K, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	others := slices.DeleteFunc(r.sightings, func(s sighting[K]) bool { return s.key == key })
	r.sightings = append(others[max(0, len(others)+1-maxRecent):], sighting[K]{key, now})
}

func (r *recent[K]) since(start time.Time) []sighting[K] {
	r.mu.Lock()
	defer r.mu.Unlock()
	first, _ := slices.BinarySearchFunc(r.sightings, start, func(s sighting[K], t time.Time) int { return s.time.Compare(t) })
	return slices.Clone(r.sightings[first:])
}
