package session

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/tap"
	"github.com/reconform/reconform/reports"
)

// A subject that floods the apiserver costs no more than this.
const (
	maxWrites  = 20_000
	maxMoments = 500
	maxText    = 4096
)

// Ref names an object.
type Ref struct {
	Cluster         string
	Resource        schema.GroupVersionResource
	Namespace, Name string
}

func (r Ref) String() string {
	name := r.Resource.GroupResource().String() + " " + path.Join(r.Namespace, r.Name)
	if r.Cluster != "" {
		name += " in " + r.Cluster
	}
	return name
}

// Write is one write that reached an apiserver.
type Write struct {
	Ref
	// Actor is a subject's name, "kuttl", "harness" or a bystander's name.
	Actor string
	// BySubject and ByScenario are both false for a bystander.
	BySubject, ByScenario bool
	Verb, Subresource     string
	// GenerateName is set if the apiserver chose the name.
	GenerateName string
	Code         int
	// Changed, Created and Gone say what it did to the object.
	Changed, Created, Gone bool
	// Finalizers says that the object has some now.
	Finalizers bool
	// Watched says that a subject was watching the resource at the time.
	Watched bool
	Step    string
}

// Push is one POST /config that Kong answered.
type Push struct {
	Code int
	// Repeat says that it was the same as the one before.
	Repeat bool
}

type trace struct {
	started time.Time
	denied  permissions

	mu      sync.Mutex
	step    string
	writes  []Write
	pushes  []Push
	moments []reports.Moment
}

func newTrace() *trace { return &trace{started: time.Now()} }

// Note adds a moment to the timeline, which keeps the latest ones.
func (s *Session) Note(kind reports.MomentKind, actor, format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if len(text) > maxText {
		text = s.Redactor.String(text) // A secret that is cut in two would not be found later.
		text = text[:min(len(text), maxText)]
	}
	t := s.trace
	t.mu.Lock()
	defer t.mu.Unlock()
	t.moments = append(t.moments[max(0, len(t.moments)+1-maxMoments):], reports.Moment{
		Seconds: time.Since(t.started).Round(time.Millisecond).Seconds(), Kind: kind, Actor: actor, Text: text,
	})
}

// BeginStep notes the step that kuttl has reached, and whether it checks that something is absent. The goal may be nil.
func (s *Session) BeginStep(step string, checksAbsence bool, goal Goal) {
	s.pursuit.begin(goal, checksAbsence)
	s.checksAbsence.Store(checksAbsence)
	s.Note(reports.MomentStep, "kuttl", "%s", step)
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	s.trace.step = step
}

// Timeline returns the latest moments.
func (s *Session) Timeline() []reports.Moment {
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	return slices.Clone(s.trace.moments)
}

// Writes returns the writes so far, Leases and repeated Events aside.
func (s *Session) Writes() []Write {
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	return slices.Clone(s.trace.writes)
}

// Pushes returns the pushes so far.
func (s *Session) Pushes() []Push {
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	return slices.Clone(s.trace.pushes)
}

// Step returns the name of the step that is running.
func (s *Session) Step() string {
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	return s.trace.step
}

// RefOf names the object of a request.
func RefOf(x *tap.Exchange) Ref {
	r := Ref{Cluster: x.Cluster, Resource: x.GroupResource().WithVersion(x.APIVersion), Namespace: x.Namespace, Name: x.Name}
	if x.Resource == "namespaces" {
		r.Namespace = ""
	}
	return r
}

func (s *Session) recordWrite(c *Call) {
	x, a := c.API, c.answer
	if x.Resource == "secrets" && a.OK() {
		var secret corev1.Secret
		_ = tap.Decode(a.Body, &secret) // A deletion may answer with a Status.
		s.AddSecret(&secret)
	}
	if c.idle() {
		return
	}
	role := c.actor.role
	w := Write{
		Ref: RefOf(x), Actor: c.actor.name, BySubject: role == tested, ByScenario: role == driving || role == writing,
		Verb: x.Verb, Subresource: x.Subresource, GenerateName: a.Meta.GenerateName, Code: a.Code,
		Changed: a.Changed, Created: a.Changed && a.Code == http.StatusCreated && x.Subresource == "", Gone: a.Gone, Finalizers: len(a.Meta.Finalizers) > 0,
	}
	w.Name = cmp.Or(a.Meta.Name, w.Name)
	w.Watched = slices.ContainsFunc(s.Processes(), func(p *Process) bool { return p.watchesNow(x) })
	t := s.trace
	t.mu.Lock()
	if w.Step = t.step; len(t.writes) < maxWrites || w.ByScenario {
		t.writes = append(t.writes, w)
	}
	t.mu.Unlock()

	var event corev1.Event
	if x.Resource == "events" && x.APIGroup == "" && a.OK() && tap.Decode(a.Body, &event) == nil {
		s.Note(reports.MomentEvent, w.Actor, "%s %s on %s %s: %s", event.Type, event.Reason, event.InvolvedObject.Kind, event.InvolvedObject.Name, event.Message)
		return
	}
	outcome := ""
	if !a.OK() {
		outcome = fmt.Sprintf(": %d %s", a.Code, a.Message())
	} else if !a.Changed {
		outcome = " (no change)"
	}
	s.Note(reports.MomentWrite, w.Actor, "%s %s%s", path.Join(w.Verb, w.Subresource), w.Ref, outcome)
}

// AddSecret keeps a Secret's values out of the reports.
func (s *Session) AddSecret(secret *corev1.Secret) {
	for key, value := range secret.Data {
		// The type of a Kong credential is no secret, and messages are unreadable without it.
		if key != "kongCredType" {
			s.Redactor.Add(string(value))
		}
	}
	for key, value := range secret.StringData {
		if key != "kongCredType" {
			s.Redactor.Add(value)
		}
	}
}
