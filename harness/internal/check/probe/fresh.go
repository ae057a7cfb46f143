package probe

import (
	"crypto/sha256"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/reconform/reconform/harness/internal/observe/snapshot"
)

// Fresh is the outcomes of creating one object several times. What differs among them is noise.
type Fresh []Outcome

// Memory keeps what came of creating objects, by their content. Its zero value is empty.
type Memory struct {
	// Shared, if set, is asked about what this one does not know. It is only read.
	Shared *Memory
	fresh  map[[sha256.Size]byte]Fresh
}

func digest(o *unstructured.Unstructured) [sha256.Size]byte {
	content := maps.Clone(o.Object)
	content["metadata"] = o.GetName()
	encoded, _ := json.Marshal(content) // It came from JSON.
	return sha256.Sum256(encoded)
}

// Add notes one creation.
func (m *Memory) Add(input *unstructured.Unstructured, o Outcome) {
	if m.fresh == nil {
		m.fresh = map[[sha256.Size]byte]Fresh{}
	}
	m.fresh[digest(input)] = append(m.fresh[digest(input)], o)
}

// Learn adds all that another Memory has noted itself.
func (m *Memory) Learn(other *Memory) {
	if m.fresh == nil {
		m.fresh = map[[sha256.Size]byte]Fresh{}
	}
	for key, fresh := range other.fresh {
		m.fresh[key] = append(m.fresh[key], fresh...)
	}
}

func (m *Memory) recall(input *unstructured.Unstructured) Fresh {
	if m == nil {
		return nil
	}
	return slices.Concat(m.Shared.recall(input), m.fresh[digest(input)])
}

// Recreate clears the instance away, creates it as given, and returns the outcome.
func (p *Probe) Recreate(input *unstructured.Unstructured) Outcome {
	p.Clear()
	p.Create(input)
	p.Settle()
	return p.Outcome()
}

// Fresh says what comes of creating the instance as given. Unless that is remembered, it does so twice.
func (p *Probe) Fresh(input *unstructured.Unstructured) Fresh {
	if known := p.Memory.recall(input); known != nil {
		return known
	}
	return Fresh{p.Recreate(input), p.Recreate(input)}
}

// Differences lists all that sets an outcome apart from the fresh ones.
func (f Fresh) Differences(o Outcome) []snapshot.Difference {
	var baseline snapshot.Baseline
	for _, fresh := range f {
		baseline = append(baseline, fresh.State)
	}
	return baseline.Differences(o.State)
}

var (
	// allocated matches the fields that Kubernetes fills in as it pleases.
	allocated = regexp.MustCompile(`^status\.|^spec\.(clusterIPs?|healthCheckNodePort|volumeName|nodeName)\b|\.nodePort$|^metadata\.annotations\.(pv|volume)(\.beta)?\.kubernetes\.io/`)
	// diary matches the annotations in which an operator keeps notes on an object's past.
	diary = regexp.MustCompile(`(?i)metadata\.(annotations|labels)\..*(last-?applied|hash|checksum|generation|revision|resource-?version|observed)`)
)

// ChildDifferences is Differences without the instance itself, and without what only tells of an object's past.
func (p *Probe) ChildDifferences(f Fresh, o Outcome) (found []snapshot.Difference) {
	if p.Err() != nil {
		return nil
	}
	instance := o.State.KeyOf(p.Instance, "")
	for _, d := range f.Differences(o) {
		// An operator may empty an annotation of its own rather than remove it.
		isNote := strings.Contains(d.Path, "metadata.annotations.") && (d.Got == `"<time>"` || d.Want == `"<time>"` || d.Got == `""` && d.Want == snapshot.Absent)
		if d.Key != instance && !d.Inherited && !isNote && !allocated.MatchString(d.Path) && !diary.MatchString(d.Path) {
			found = append(found, d)
		}
	}
	return found
}

// Compare lets act reach the instance's current content in some way, and returns how the children then
// differ from those of a fresh create. Before it believes a difference, it creates once more.
func (p *Probe) Compare(fresh Fresh, act func()) (differences []snapshot.Difference, reached Outcome) {
	act()
	differences = Await(p, func() []snapshot.Difference {
		reached = p.Outcome()
		return p.ChildDifferences(fresh, reached)
	})
	if differences != nil && (p.Memory == nil || len(fresh) < 2) {
		differences = p.ChildDifferences(append(slices.Clip(fresh), p.Recreate(p.Current())), reached)
	}
	return differences, reached
}
