// Package release names the simulated Kong, and the behaviour that depends on which it is.
package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The router flavors.
const (
	Traditional           = "traditional"
	TraditionalCompatible = "traditional_compatible"
	Expressions           = "expressions"
)

// Release is a Kong version with a router flavor.
type Release struct {
	// Version has three parts, as in GET /.
	Version string
	Flavor  string
	minor   int
}

// Parse accepts "3.1" to "3.9", with or without a patch number. Empty arguments mean
// 3.9.3 and traditional_compatible.
func Parse(version, flavor string) (Release, error) {
	recorded := []string{"3.1.1", "3.2.2", "3.3.1", "3.4.2", "3.5.0", "3.6.1", "3.7.1", "3.8.1", "3.9.3"}
	if version == "" {
		version = "3.9"
	}
	i := slices.IndexFunc(recorded, func(v string) bool { return strings.HasPrefix(version+".", v[:4]) })
	if i >= 0 && len(version) == 3 {
		version = recorded[i]
	}
	if _, err := strconv.ParseUint(version[min(4, len(version)):], 10, 8); i < 0 || err != nil {
		return Release{}, fmt.Errorf("unsupported Kong version %q: use 3.1 to 3.9, or a full version such as 3.9.3", version)
	}
	switch flavor {
	case "":
		flavor = TraditionalCompatible
	case Traditional, TraditionalCompatible, Expressions:
	default:
		return Release{}, fmt.Errorf("unknown router flavor %q: use %s, %s or %s", flavor, Traditional, TraditionalCompatible, Expressions)
	}
	return Release{Version: version, Flavor: flavor, minor: i + 1}, nil
}

// Change is a difference between releases. Its value is the minor version that made it.
type Change int

// The changes since 3.1.
const (
	FlattenedErrors         Change = 2
	PathsMigratedFirst      Change = 2
	RouterChecksPaths       Change = 2
	FlatteningEmptiesFields Change = 3
	ReadinessProbe          Change = 3
	UniquenessChecks        Change = 4
	IDsFromCacheKeys        Change = 4
	NoDatabaseInStatus      Change = 4
	Wasm                    Change = 4
	TTLInAnswer             Change = 5
	FlattenedDuplicates     Change = 6
	NullsInAnswer           Change = 6
	NestedRedisFields       Change = 6
	TokenCookieNames        Change = 6
	EditionInRoot           Change = 6
	RouterChecksNothing     Change = 6
	RouterChecksAllMatchers Change = 7
	NestedDuplicates        Change = 7
	WildcardRouteSNIs       Change = 7
	CertificateSNIsField    Change = 8
	ApplicationYAML         Change = 9

	// Latest is the newest minor version.
	Latest Change = 9
)

// Has reports whether the release includes the change.
func (r Release) Has(c Change) bool { return r.minor >= int(c) }
