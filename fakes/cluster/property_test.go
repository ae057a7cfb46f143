package cluster_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// owners is a model of garbage collection: each object's owners, by name.
type owners map[string][]string

func (m owners) delete(name string, orphaning bool) {
	delete(m, name)
	for _, dependent := range slices.Sorted(maps.Keys(m)) {
		if i := slices.Index(m[dependent], name); i >= 0 {
			if m[dependent] = slices.Delete(m[dependent], i, i+1); len(m[dependent]) == 0 && !orphaning {
				m.delete(dependent, false)
			}
		}
	}
}

func (m owners) lines() (lines []string) {
	for line, names := range m {
		for _, name := range names {
			line += " <" + name
		}
		lines = append(lines, line)
	}
	return lines
}

// followsModel builds a random graph of owners, and deletes from it until nothing is left.
func followsModel(w *world, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	model, objects := owners{}, map[string]client.Object{}
	for i := range 20 {
		name := fmt.Sprint("o", i)
		model[name] = nil
		var options []option
		for _, j := range random.Perm(i)[:min(i, random.IntN(3))] {
			owner := fmt.Sprint("o", j)
			model[name] = append(model[name], owner)
			options = append(options, naming(referenceTo(objects[owner], random.IntN(2) == 0)))
		}
		objects[name] = w.add([]string{"ConfigMap", "Secret", "Widget"}[random.IntN(3)], name, options...)
	}
	for w.settlesOn(model.lines()...); len(model) > 0; w.settlesOn(model.lines()...) {
		name := slices.Sorted(maps.Keys(model))[random.IntN(len(model))]
		policy := []metav1.DeletionPropagation{background, foreground, orphan}[random.IntN(3)]
		w.remove(objects[name], policy)
		model.delete(name, policy == orphan)
	}
}
