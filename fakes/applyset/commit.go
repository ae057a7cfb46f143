package applyset

import (
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

// commit is one revision of the source. With problems, it is not to be applied.
type commit struct {
	name     string
	dir      string
	objects  []source.Object
	defines  sets.Set[schema.GroupKind] // the kinds of its CRDs
	problems []problem
}

// readSource brings r.commit up to date. A commit's files never change, so a
// sound commit is read once.
func (r *reconciler) readSource() {
	dir, err := filepath.EvalSymlinks(r.link)
	if err != nil {
		r.commit = commit{problems: []problem{{Code: codeSource, Message: err.Error()}}}
		return
	}
	if dir == r.commit.dir && r.commit.problems == nil {
		return
	}
	objects, faults := source.Read(os.DirFS(dir), r.confinedTo())
	c := commit{name: filepath.Base(dir), dir: dir, objects: objects, defines: sets.New[schema.GroupKind]()}
	for _, fault := range faults {
		c.problems = append(c.problems, problem{Code: codeUnreadable, Message: fault.Error(), Resources: []resourceRef{{SourcePath: fault.Path}}})
	}
	for _, o := range objects {
		if kind, ok := o.Defines(); ok {
			c.defines.Insert(kind)
		}
		if _, set := o.GetLabels()[partOfLabel]; set {
			c.problems = append(c.problems, about(o, codeReservedLabel, "the label "+partOfLabel+" is the reconciler's to set"))
		}
		if !r.isRoot() && o.Key.Namespace != r.scope {
			c.problems = append(c.problems, about(o, codeScope, fmt.Sprintf("this RepoSync manages only the namespace %q", r.scope)))
		}
		if o.Key == r.key() {
			c.problems = append(c.problems, about(o, codeSelf, "a sync cannot be its own member"))
		}
	}
	r.commit, r.applied = c, map[source.Key]string{}
}
