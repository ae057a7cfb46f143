package controlplane

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Version is a release of Kubernetes, such as 1.34.3, or a series, such as 1.34.
// The zero value stands for any. It is a flag's value too.
type Version struct{ numbers []int }

var versionSyntax = regexp.MustCompile(`^v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,4})|\.x)?$`)

// Set reads 1.34.3 or 1.34, with or without a leading v. 1.34.x is setup-envtest's way to write the latter.
func (v *Version) Set(text string) error {
	m := versionSyntax.FindStringSubmatch(text)
	if m == nil {
		return errors.New("it must be a version such as 1.34 or 1.34.3")
	}
	v.numbers = nil
	for _, digits := range m[1:] {
		if n, err := strconv.Atoi(digits); err == nil {
			v.numbers = append(v.numbers, n)
		}
	}
	return nil
}

// Type is for pflag.
func (*Version) Type() string { return "version" }

func (v Version) String() string {
	parts := make([]string, len(v.numbers))
	for i, n := range v.numbers {
		parts[i] = strconv.Itoa(n)
	}
	return strings.Join(parts, ".")
}

// parseRelease reports whether text names one stable release.
func parseRelease(text string) (v Version, ok bool) {
	err := v.Set(text)
	return v, err == nil && v.isRelease()
}

func mustParse(text string) (v Version) {
	if err := v.Set(text); err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	return v
}

func (v Version) isSet() bool     { return v.numbers != nil }
func (v Version) isRelease() bool { return len(v.numbers) == 3 }

// admits reports whether a release is v, or belongs to it.
func (v Version) admits(release Version) bool {
	return len(v.numbers) <= len(release.numbers) && slices.Equal(v.numbers, release.numbers[:len(v.numbers)])
}

func (v Version) compare(other Version) int { return slices.Compare(v.numbers, other.numbers) }
