package wrapper

import (
	"slices"
	"strings"
)

// arguments is a command line. Most of its flags are unknown here, and are passed on as they are.
type arguments []string

// take removes a flag, written as --name=value or as --name value, and returns the value of each use.
func (a *arguments) take(name string) (values []string) {
	var rest arguments
	for i := 0; i < len(*a); i++ {
		arg := (*a)[i]
		if value, ok := strings.CutPrefix(arg, "--"+name+"="); ok {
			values = append(values, value)
		} else if arg == "--"+name && i+1 < len(*a) {
			i++
			values = append(values, (*a)[i])
		} else {
			rest = append(rest, arg)
		}
	}
	*a = rest
	return values
}

// get returns the value of a flag's last use, which is the one that counts.
func (a arguments) get(name string) string {
	values := a.take(name)
	if values == nil {
		return ""
	}
	return values[len(values)-1]
}

func (a *arguments) set(name, value string) {
	a.take(name)
	*a = append(*a, "--"+name+"="+value)
}

// removeItem takes an item out of a flag that is a list.
func (a *arguments) removeItem(name, item string) {
	items := strings.Split(strings.Join(a.take(name), ","), ",")
	items = slices.DeleteFunc(items, func(other string) bool { return other == item || other == "" })
	a.set(name, strings.Join(items, ","))
}
