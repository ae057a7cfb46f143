// Package article puts "a" or "an" before the name of a kind.
package article

import "regexp"

// vowelSound matches a name that is spoken with a vowel first, such as Ingress, Upgrade or HTTPRoute, but not User.
var vowelSound = regexp.MustCompile(`^([AEIOaeio]|[Uu][^aeiouA-Z]{2}|[FHLMNRSX][A-Z0-9])`)

// A returns "a Service" for "Service", and "an Ingress" for "Ingress".
func A(kind string) string {
	if vowelSound.MatchString(kind) {
		return "an " + kind
	}
	return "a " + kind
}
