package reports

import (
	"fmt"
	"strings"
)

// WhyPartial is a sentence that says why the verdict of a tallied report is partial. It is empty for any other verdict.
func (r *Report) WhyPartial() string {
	if r.Verdict != VerdictPartial {
		return ""
	}
	var gaps []string
	for _, p := range r.Profiles {
		gaps = appendNew(gaps, r.gaps(p)...)
	}
	return oneLine("The verdict is partial because " + strings.Join(gaps, "; ") + ".")
}

// gaps lists, as clauses, what keeps a profile in which nothing has failed from success. Its counts must be set.
func (r *Report) gaps(p Profile) []string {
	var gaps clauses
	if r.isPart() {
		gaps.add("this is only one shard of the run")
	}
	if p.Name == CheckProfile && (r.Coverage != nil || len(r.Findings) > 0) {
		r.addCheckGaps(&gaps)
	} else {
		of := " of " + p.Name
		gaps.count(p.Core.Skip, "core scenario"+of+" was skipped", "core scenarios"+of+" were skipped")
		gaps.count(p.Core.KnownFailure, "core scenario"+of+" is known to fail", "core scenarios"+of+" are known to fail")
		gaps.count(p.Unselected, "core scenario"+of+" was not selected", "core scenarios"+of+" were not selected")
	}
	if gaps == nil && p.Core.Pass+p.Extended.Pass == 0 {
		gaps.add("nothing passed in " + p.Name)
	}
	return gaps
}

func (r *Report) addCheckGaps(gaps *clauses) {
	unproven, known, existing := 0, 0, 0
	for _, f := range r.Findings {
		if f.isUnproven() {
			unproven++
		} else if f.isBug() && f.Known != "" {
			known++
		} else if f.isBug() && f.Origin == Existing {
			existing++
		}
	}
	gaps.count(unproven, "finding is unproven", "findings are unproven")
	gaps.count(known, "bug is known", "bugs are known")
	gaps.count(existing, "bug is in the base too", "bugs are in the base too")
	c := r.Coverage
	if c == nil {
		return
	}
	gaps.count(c.Planned-c.Ran, "planned history did not run", "planned histories did not run")
	gaps.count(len(c.Errors), "error occurred", "errors occurred")
	var unreached, stopShort, idle []string
	for _, k := range c.Kinds {
		if k.isNotReached() {
			unreached = append(unreached, k.Kind)
		} else if k.StopsShort {
			stopShort = append(stopShort, k.Kind)
		}
	}
	for _, check := range c.Checks {
		if check.Histories == 0 && check.Skipped == "" && len(r.findingsOf(check)) == 0 {
			idle = append(idle, check.Name)
		}
	}
	gaps.name(unreached, "the kind %s was not reached", "the kinds %s were not reached")
	gaps.name(stopShort, "the operator reports trouble for the sample of %s", "the operator reports trouble for the samples of %s")
	gaps.name(idle, "the check %s judged nothing", "the checks %s judged nothing")
}

type clauses []string

func (c *clauses) add(clause string) { *c = append(*c, clause) }

// count adds a clause that begins with n, if n is positive.
func (c *clauses) count(n int, one, many string) {
	if n == 1 {
		c.add("1 " + one)
	} else if n > 1 {
		c.add(fmt.Sprintf("%d %s", n, many))
	}
}

// name adds a clause about names, if there are any. The formats have a %s for them.
func (c *clauses) name(names []string, one, many string) {
	if len(names) == 1 {
		c.add(fmt.Sprintf(one, names[0]))
	} else if len(names) > 1 {
		c.add(fmt.Sprintf(many, strings.Join(names, ", ")))
	}
}
