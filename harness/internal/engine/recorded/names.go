package recorded

import (
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// names follows the UIDs and names that the apiserver makes up, which will be others in a replay. It is safe for concurrent use.
type names struct {
	mu   sync.Mutex
	live map[tap.Ref]madeUp
}

// madeUp has the values of one object, and the path by which a replay finds it. The name is empty if the replay's is the same.
type madeUp struct{ uid, name, path string }

// follow is shown the writes of all senders.
func (n *names) follow(x *tap.Exchange) {
	if x.Subresource != "" || x.Ref().IsEvent() {
		return
	}
	x.Observe(tap.Observer{Answered: func(a *tap.Answer) {
		ref := x.Ref()
		n.mu.Lock()
		defer n.mu.Unlock()
		switch {
		case a.Gone:
			delete(n.live, ref.Unversioned())
		case a.Changed && a.Code == http.StatusCreated:
			ref.Name = a.Meta.Name
			object := madeUp{uid: string(a.Meta.UID), path: x.Path}
			if x.Verb == "create" {
				object.path = path.Join(x.Path, ref.Name)
			}
			// A name that the test has had generated is kept.
			if a.Meta.GenerateName != "" && x.Name != ref.Name && !x.Sender.Role.IsScenario() {
				object.name, object.path = ref.Name, path.Join(x.Path, a.Meta.GenerateName+"*")
			}
			n.live[ref.Unversioned()] = object
		}
	}})
}

// references returns what replaces each value of the objects that exist now with a reference.
func (n *names) references() *strings.Replacer {
	n.mu.Lock()
	defer n.mu.Unlock()
	var pairs []string
	for _, o := range n.live {
		if pairs = append(pairs, o.uid, "$(uid "+o.path+")"); o.name != "" {
			pairs = append(pairs, o.name, "$(name "+o.path+")")
		}
	}
	return strings.NewReplacer(pairs...)
}
