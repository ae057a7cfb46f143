package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/harness/internal/engine/fault"
)

// Catalog is the kinds of fault that a command knows.
type Catalog []fault.Kind

// Find returns the kind with a name.
func (c Catalog) Find(name string) (fault.Kind, bool) {
	i := slices.IndexFunc(c, func(k fault.Kind) bool { return k.Name == name })
	if i < 0 {
		return fault.Kind{}, false
	}
	return c[i], true
}

// Names lists the kinds.
func (c Catalog) Names() []string {
	names := make([]string, len(c))
	for i, k := range c {
		names[i] = k.Name
	}
	return names
}

// Select returns the kinds that are named, or all of them for the name "all".
func (c Catalog) Select(names []string) (Catalog, error) {
	for _, name := range names {
		if _, known := c.Find(name); !known && name != "all" {
			return nil, fmt.Errorf("unknown kind of fault %q; there are %s and all", name, strings.Join(c.Names(), ", "))
		}
	}
	all := slices.Contains(names, "all")
	return slices.DeleteFunc(slices.Clone(c), func(k fault.Kind) bool { return !all && !slices.Contains(names, k.Name) }), nil
}

// ID names a replay, as in "applyset/prune:error-409:configmaps:2".
type ID struct {
	// Scenario is "profile/name".
	Scenario string
	// Kind is empty for a run with no fault.
	Kind string
	fault.Point
	// Subject tells apart the classes of different controllers in one run. It is no part of the text.
	Subject string
}

func (id ID) fault() string { return strings.TrimSuffix(id.Kind+"-"+id.Variant, "-") }

// ClassName is the same for replays that put the same fault at a like moment, in whichever scenario.
func (id ID) ClassName() string {
	if id.Class == "" {
		return id.String()
	}
	return strings.TrimPrefix(id.Subject+": ", ": ") + id.fault() + " at " + id.Class
}

func (id ID) String() string {
	if id.Kind == "" {
		return id.Scenario + ":none::0"
	}
	return fmt.Sprintf("%s:%s:%s:%d", id.Scenario, id.fault(), id.Target, id.Nth)
}

// ParseID reads what String wrote.
func (c Catalog) ParseID(text string) (id ID, err error) {
	parts := strings.Split(text, ":")
	last := len(parts) - 1
	if last >= 3 {
		id.Scenario, id.Target = strings.Join(parts[:last-2], ":"), parts[last-1]
		id.Kind, id.Variant, _ = strings.Cut(parts[last-2], "-")
		id.Nth, err = strconv.Atoi(parts[last])
	}
	if id.Kind == "none" {
		return ID{Scenario: id.Scenario}, nil
	}
	if kind, known := c.Find(id.Kind); err != nil || !known || kind.Variants != nil && !slices.Contains(kind.Variants, id.Variant) {
		return id, fmt.Errorf("%q is not the ID of a replay, as a finding prints it", text)
	}
	return id, nil
}
