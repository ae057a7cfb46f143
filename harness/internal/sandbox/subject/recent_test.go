package subject

import (
	"testing"
	"time"
)

func TestRecentForgetsWhatWasSeenLongestAgo(t *testing.T) {
	var r recent[int]
	for key := range maxRecent {
		r.add(key, time.Now())
	}
	r.add(0, time.Now())
	r.add(maxRecent, time.Now())
	kept := r.since(time.Time{})
	if len(kept) != maxRecent || kept[0].key != 2 || kept[maxRecent-2].key != 0 {
		t.Errorf("kept %d keys, from %v to %v", len(kept), kept[0], kept[len(kept)-2:])
	}
}
