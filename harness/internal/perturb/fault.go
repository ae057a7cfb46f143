// Package perturb runs passing scenarios again, with one fault at a time.
package perturb

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/reports"
)

// recoveryLimit is how long the scenario waits for the subject to come back to what a fault undid.
const recoveryLimit = 4 * time.Second

// A fault disturbs one replay.
type fault interface {
	session.Disturber
	// finish is called when the scenario's steps have passed.
	finish(context.Context, *session.Session)
	// describe says in a sentence what it did. It is empty if its moment never came.
	describe() string
}

// A point is a moment in a scenario: the nth request of some sort.
type point struct {
	// variant tells apart what a kind can do, as in "409".
	variant string
	// target is the sort of request, as in "subject,configmaps/status".
	target string
	nth    int
}

// A kind finds its points in a clean run, and makes the fault for each.
type kind struct {
	name string
	plan func(*recording) []point
	make func(point) fault
}

var kinds = []kind{
	{"crash", planCrashes, func(p point) fault { return &crash{point: p} }},
	{"error", planErrors, func(p point) fault { return &writeError{point: p} }},
	{"watch", planWatchGaps, func(p point) fault { return &watchGap{point: p} }},
	{"stale", planWatchGaps, func(p point) fault { return &staleList{point: p} }},
	{"kong", planKongFaults, func(p point) fault { return &kongFault{point: p} }},
}

// Kinds checks a list of names, and spells out "all".
func Kinds(names []string) ([]string, error) {
	var known, chosen []string
	for _, k := range kinds {
		known = append(known, k.name)
		if slices.Contains(names, k.name) || slices.Contains(names, "all") {
			chosen = append(chosen, k.name)
		}
	}
	for _, name := range names {
		if name != "all" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("unknown kind of fault %q; there are %s and all", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// ID names a replay, as in "applyset/prune:error-409:team,configmaps:2".
type ID struct {
	// Scenario is "profile/name".
	Scenario string
	// Kind is empty for a run with no fault.
	Kind string
	point
}

func (id ID) String() string {
	if id.Kind == "" {
		return id.Scenario + ":none::0"
	}
	return fmt.Sprintf("%s:%s:%s:%d", id.Scenario, strings.TrimSuffix(id.Kind+"-"+id.variant, "-"), id.target, id.nth)
}

// ParseID reads what String wrote.
func ParseID(text string) (id ID, err error) {
	parts := strings.Split(text, ":")
	last := len(parts) - 1
	if last >= 3 {
		id.Scenario, id.target = strings.Join(parts[:last-2], ":"), parts[last-1]
		id.Kind, id.variant, _ = strings.Cut(parts[last-2], "-")
		id.nth, err = strconv.Atoi(parts[last])
	}
	if id.Kind == "none" {
		return ID{Scenario: id.Scenario}, nil
	}
	variants := map[string][]string{"error": errorVariants, "kong": kongVariants}[id.Kind]
	if err != nil || id.fault() == nil || variants != nil && !slices.Contains(variants, id.variant) {
		return id, fmt.Errorf("%q is not the ID of a replay, as a finding prints it", text)
	}
	return id, nil
}

// fault is nil for no kind.
func (id ID) fault() fault {
	if i := slices.IndexFunc(kinds, func(k kind) bool { return k.name == id.Kind }); i >= 0 {
		return kinds[i].make(id.point)
	}
	return nil
}

// resourceOf names a resource in a way that holds from run to run.
func resourceOf(ref session.Ref, namespace string) string {
	name := strings.ReplaceAll(ref.Resource.GroupResource().String(), namespace, "NS")
	if ref.Cluster != "" {
		name += "@" + ref.Cluster
	}
	return name
}

// writeTarget names the like writes of one subject.
func writeTarget(subject string, ref session.Ref, subresource, namespace string) string {
	return strings.ReplaceAll(subject, ":", "_") + "," + path.Join(resourceOf(ref, namespace), subresource)
}

// isWrite reports whether a call is a subject's write to the point's target.
func (p point) isWrite(s *session.Session, c *session.Call) bool {
	return c.Process != nil && c.API.IsWrite() && writeTarget(c.Process.Name, session.RefOf(c.API), c.API.Subresource, s.Namespace) == p.target
}

// isAbout reports whether a request is about the point's target resource.
func (p point) isAbout(s *session.Session, x *tap.Exchange) bool {
	return x != nil && x.IsResourceRequest && resourceOf(session.RefOf(x), s.Namespace) == p.target
}

// subjectWrites gives a point for each write that changed something. Events are best effort, and are left alone.
func (r *recording) subjectWrites() (points []point) {
	counts := map[string]int{}
	for _, w := range r.writes {
		if w.BySubject && w.Changed && w.Resource.Resource != "events" {
			target := writeTarget(w.Actor, w.Ref, w.Subresource, r.namespace)
			counts[target]++
			points = append(points, point{target: target, nth: counts[target]})
		}
	}
	return points
}

// strike is what all faults share: they count matching requests, and strike once.
type strike struct {
	mu       sync.Mutex
	seen     int
	sentence string
	// recovered lets the scenario go on.
	recovered func()
}

// count adds a request, and reports whether it is the nth.
func (k *strike) count(nth int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.seen++
	return k.seen == nth
}

// isNext reports whether the next request to be counted is the nth.
func (k *strike) isNext(nth int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.seen == nth-1
}

func (k *strike) struck(s *session.Session, format string, args ...any) {
	sentence := strings.ReplaceAll(fmt.Sprintf(format, args...), s.Namespace, namespaceMask)
	s.Note(reports.MomentFault, "harness", "%s", sentence)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.sentence = sentence
}

// awaitRecovery holds the scenario's next read until noteRecovery. Otherwise the
// scenario would run ahead of the subject, and fail for want of time alone.
func (k *strike) awaitRecovery(s *session.Session) {
	recovered := s.Expect(recoveryLimit)
	k.mu.Lock()
	defer k.mu.Unlock()
	k.recovered = recovered
}

func (k *strike) noteRecovery() {
	k.mu.Lock()
	recovered := k.recovered
	k.recovered = nil
	k.mu.Unlock()
	if recovered != nil {
		recovered()
	}
}

func (k *strike) describe() string {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.sentence
}

func (*strike) finish(context.Context, *session.Session) {}

func requestOf(c *session.Call) string {
	return path.Join(c.API.Verb, c.API.Subresource) + " of " + session.RefOf(c.API).String()
}
