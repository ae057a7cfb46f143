package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A part is one shard's report.
type part struct {
	*Report
	path string
}

// Merge reads the report.json of each shard of one run, in any order, and
// joins them. It refuses a missing, repeated or mismatched shard. If a shard is
// incomplete, so is the whole.
func Merge(paths ...string) (*Report, error) {
	if len(paths) == 0 {
		return nil, errors.New("no report to merge")
	}
	var parts []part
	for _, path := range paths {
		r, err := Read(path)
		if err != nil {
			return nil, err
		}
		if r.Shard == nil {
			return nil, fmt.Errorf("%s is the report of a whole run, not of a run with --shard", path)
		}
		parts = append(parts, part{r, path})
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	for _, check := range []func([]part) error{checkSameRun, checkEachOnce, checkScenarios} {
		if err := check(parts); err != nil {
			return nil, err
		}
	}
	whole := &Report{Subject: parts[0].Subject, Started: parts[0].Started, Folder: parts[0].Folder}
	for _, p := range parts {
		whole.absorb(p.Report)
	}
	whole.joinStatements(parts)
	whole.Tally()
	return whole, nil
}

// checkSameRun compares what the shards of one run share. A shard may not know
// a value, if it had nothing to run or ended early; that one is empty.
func checkSameRun(parts []part) error {
	for _, trait := range []struct {
		name string
		of   func(*Report) string
	}{
		{"the number of shards", func(r *Report) string { return strconv.Itoa(r.Shard.Count) }},
		{"the subject", func(r *Report) string { return strconv.Quote(r.Subject.String()) }},
		{"the version of reconform", func(r *Report) string { return r.Versions.Reconform }},
		{"the version of Kubernetes", func(r *Report) string { return r.Versions.Kubernetes }},
		{"the version of Kong", func(r *Report) string { return r.Versions.Kong }},
		{"the version of kcp", func(r *Report) string { return r.Versions.Kcp }},
		{"--perturb", (*Report).perturbFlags},
		{"the seed of check", (*Report).checkSeed},
		{"the digest of the code that --cover measured", (*Report).sourceDigest},
		{"the selection of scenarios", func(r *Report) string { return strconv.Quote(r.Shard.Selection) }},
	} {
		known := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return trait.of(p.Report) == "" })
		for _, p := range known {
			if a, b := trait.of(known[0].Report), trait.of(p.Report); a != b {
				return fmt.Errorf("the shards are not of one run: %s is %s in %s, but %s in %s", trait.name, oneLine(a), known[0].path, oneLine(b), p.path)
			}
		}
	}
	return nil
}

func (r *Report) perturbFlags() string {
	switch p := r.Perturbation; {
	case p != nil:
		return fmt.Sprintf("%s with seed %d", strings.Join(slices.Sorted(slices.Values(p.Kinds)), ","), p.Seed)
	case r.Incomplete == "" && r.counts().Pass > 0:
		return "off"
	}
	return ""
}

func (r *Report) checkSeed() string {
	if r.Coverage == nil {
		return ""
	}
	return strconv.FormatInt(r.Coverage.Seed, 10)
}

func checkEachOnce(parts []part) error {
	count := parts[0].Shard.Count
	present := map[int]string{}
	for _, p := range parts {
		if earlier, ok := present[p.Shard.Index]; ok {
			return fmt.Errorf("shard %d/%d is repeated: %s and %s", p.Shard.Index, count, earlier, p.path)
		}
		present[p.Shard.Index] = p.path
	}
	const named = 10
	var missing []string
	for i := 0; i < count && len(missing) < named; i++ {
		if _, ok := present[i]; !ok {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	switch absent := count - len(parts); {
	case absent == 1:
		return fmt.Errorf("shard %s is missing", missing[0])
	case absent > named:
		return fmt.Errorf("shards %s and %d more are missing", strings.Join(missing, ", "), absent-named)
	case absent > 0:
		return fmt.Errorf("shards %s are missing", strings.Join(missing, ", "))
	}
	return nil
}

func checkScenarios(parts []part) error {
	seen := map[[2]string]string{}
	selected, complete := 0, true
	for _, p := range parts {
		selected = max(selected, p.Shard.Scenarios)
		complete = complete && p.Incomplete == ""
		for _, s := range p.Scenarios {
			key := [2]string{s.Profile, s.Name}
			if earlier, ok := seen[key]; ok {
				return fmt.Errorf("the shards overlap: %q is in %s and in %s", s.Profile+"/"+s.Name, earlier, p.path)
			}
			seen[key] = p.path
		}
	}
	if complete && selected > 0 && len(seen) != selected {
		return fmt.Errorf("the shards hold %d scenarios, but %d were selected", len(seen), selected)
	}
	return nil
}

// absorb takes the longest shard's time as the run's, since shards run side by side.
func (r *Report) absorb(shard *Report) {
	r.Versions = Versions{
		Reconform:  cmp.Or(r.Versions.Reconform, shard.Versions.Reconform),
		Kubernetes: cmp.Or(r.Versions.Kubernetes, shard.Versions.Kubernetes),
		Kong:       cmp.Or(r.Versions.Kong, shard.Versions.Kong),
		Kcp:        cmp.Or(r.Versions.Kcp, shard.Versions.Kcp),
	}
	r.Clock = joinClocks(r.Clock, shard.Clock)
	if shard.Started.Before(r.Started) {
		r.Started = shard.Started
	}
	r.Seconds = max(r.Seconds, shard.Seconds)
	if shard.Incomplete != "" {
		if r.Incomplete != "" {
			r.Incomplete += "; "
		}
		r.Incomplete += fmt.Sprintf("shard %d/%d: %s", shard.Shard.Index, shard.Shard.Count, shard.Incomplete)
	}
	for _, p := range shard.Profiles {
		if have := r.profile(p.Name); have != nil {
			have.Unselected = max(have.Unselected, p.Unselected)
		} else {
			r.Profiles = append(r.Profiles, p)
		}
	}
	if r.Log == nil {
		r.Log = shard.Log
	}
	r.Warnings = appendNew(r.Warnings, shard.Warnings...)
	r.Findings = append(r.Findings, shard.Findings...)
	if shard.Coverage != nil {
		r.Coverage = cmp.Or(r.Coverage, &Coverage{Seed: shard.Coverage.Seed, Base: shard.Coverage.Base, Stale: slices.Clone(shard.Coverage.Stale)})
		r.Coverage.absorb(shard.Coverage)
	}
	r.Scenarios = append(r.Scenarios, shard.Scenarios...)
	r.Permissions = append(r.Permissions, shard.Permissions...)
	if p := shard.Perturbation; p != nil {
		if r.Perturbation == nil {
			r.Perturbation = &Perturbation{Kinds: p.Kinds, Seed: p.Seed}
		}
		r.Perturbation.Planned += p.Planned
		r.Perturbation.Ran += p.Ran
		r.Perturbation.OverBudget += p.OverBudget
		r.Perturbation.Classes = joinClasses(append(r.Perturbation.Classes, p.Classes...))
		r.Perturbation.Findings = append(r.Perturbation.Findings, p.Findings...)
	}
}

// joinClasses adds up the classes that have the same name, as two shards may each have replays of one.
func joinClasses(classes []ReplayClass) (joined []ReplayClass) {
	slices.SortFunc(classes, func(a, b ReplayClass) int { return cmp.Compare(a.Name, b.Name) })
	for _, c := range classes {
		if last := len(joined) - 1; last >= 0 && joined[last].Name == c.Name {
			joined[last].Planned += c.Planned
			joined[last].Ran += c.Ran
		} else {
			joined = append(joined, c)
		}
	}
	return joined
}

// appendNew appends the items that list does not have yet.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
