package trial

import (
	"sync"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
)

// Memory keeps what came of the twins of a kind's histories. Its zero value is empty, and it is safe for concurrent use.
type Memory struct {
	mu      sync.Mutex
	records map[history.Digest][]execute.Record
	// order has the digests, the oldest first.
	order []history.Digest
	// kept has those that are never forgotten.
	kept map[history.Digest][]execute.Record
}

// maxRemembered bounds the twins that a Memory has, beside those that it was told to keep.
const maxRemembered = 64

// Keep adds a run of a history for good.
func (m *Memory) Keep(r execute.Record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.kept == nil {
		m.kept = map[history.Digest][]execute.Record{}
	}
	m.kept[r.Digest()] = append(m.kept[r.Digest()], r)
}

// remember replaces what is remembered of a twin. m may be nil.
func (m *Memory) remember(twin history.History, records []execute.Record) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.records == nil {
		m.records = map[history.Digest][]execute.Record{}
	}
	digest := twin.Digest()
	if m.records[digest] == nil {
		m.order = append(m.order, digest)
	}
	m.records[digest] = records
	if len(m.order) > maxRemembered {
		delete(m.records, m.order[0])
		m.order = m.order[1:]
	}
}

func (m *Memory) recall(digest history.Digest) []execute.Record {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if kept := m.kept[digest]; kept != nil {
		return kept
	}
	return m.records[digest]
}
