package trace

import (
	"slices"
	"sync"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// maxSummary bounds each list of a Summary.
const maxSummary = 500

// Summary counts a subject's like writes, and lists its distinct lists and watches.
// Its zero value is empty, and it is safe for concurrent use.
type Summary struct {
	mu     sync.Mutex
	writes []v1alpha1.SubjectWrite
	reads  []v1alpha1.SubjectWatch
}

// Intercept takes account of a request, as the subject sent it. Heartbeats and Events are left out.
func (s *Summary) Intercept(x *tap.Exchange) bool {
	if x.IsCollectionRead() {
		s.addRead(x)
	} else if x.IsWrite() && !x.IsHeartbeat() && !x.Ref().IsEvent() {
		x.Observe(tap.Observer{Answered: func(a *tap.Answer) { s.addWrite(x, a) }})
	}
	return false
}

// Clear forgets everything.
func (s *Summary) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writes, s.reads = nil, nil
}

// Lists returns the writes and the reads. Neither is nil.
func (s *Summary) Lists() ([]v1alpha1.SubjectWrite, []v1alpha1.SubjectWatch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]v1alpha1.SubjectWrite{}, s.writes...), append([]v1alpha1.SubjectWatch{}, s.reads...)
}

func (s *Summary) addWrite(x *tap.Exchange, a *tap.Answer) {
	like := v1alpha1.SubjectWrite{
		Verb: x.Verb, Group: x.APIGroup, Resource: x.Resource, Subresource: x.Subresource, Namespace: x.Ref().Namespace, Name: x.Name, Code: int32(a.Code),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.writes, func(w v1alpha1.SubjectWrite) bool { w.Count, w.Changes = 0, 0; return w == like })
	if i < 0 {
		if i = len(s.writes); i == maxSummary {
			return
		}
		s.writes = append(s.writes, like)
	}
	s.writes[i].Count++
	if a.Changed {
		s.writes[i].Changes++
	}
}

func (s *Summary) addRead(x *tap.Exchange) {
	query := x.Query()
	read := v1alpha1.SubjectWatch{
		Verb: x.Verb, Group: x.APIGroup, Resource: x.Resource, Namespace: x.Namespace,
		LabelSelector: query.Get("labelSelector"), FieldSelector: query.Get("fieldSelector"),
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.reads) < maxSummary && !slices.Contains(s.reads, read) {
		s.reads = append(s.reads, read)
	}
}
