package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/history"
)

var raceCheck = Check{
	Name:        "race",
	Requirement: "Instances that change side by side cause no report of Go's race detector.",
	Passive:     true, OfOperator: true, AnyCause: true, JudgesRaces: true,
	Unplanned: "it needs --race",
	Plan: func(in Input) []Planned {
		if !in.DetectsRaces {
			return nil
		}
		// The detector reports each race once, and those of the start would otherwise go unseen.
		return []Planned{{History: sideBySide(in.creation().Inserting(0, restartIt)), Aspect: "creation"}}
	},
	Follow: func(in Input) []Planned {
		if !in.DetectsRaces || in.Update.Steps == nil || !in.IsNew("side by side "+SettingOf(in.Field)) {
			return nil
		}
		return []Planned{{History: sideBySide(in.Update), Aspect: "update", Rank: 1}}
	},
	judge: func(c *Case) Verdict {
		var problems []Problem
		for _, race := range c.Now().Races {
			summary := fmt.Sprintf("a data race in %s (%s)", race.Cause(), strings.Join(race.Places(), " and "))
			problems = append(problems, newProblem(race.Cause(), summary, race.Evidence()...).asCertain().seenAs(logged("WARNING: DATA RACE")))
		}
		return Verdict{Judged: c.Now().DetectsRaces, Problems: joined(problems)}
	},
}

// copies is how many further instances keep the operator's workers busy.
const copies = 3

// sideBySide has copies of the instance take each of its steps just before it does, and then deletes them all at once.
func sideBySide(h history.History) history.History {
	together := h.First(h.Birth())
	for _, step := range append(slices.Clip(h.Steps[h.Birth():]), deleteIt) {
		for i := range copies {
			o := h.Objects[history.Instance].DeepCopy()
			o.SetName(fmt.Sprint("copy-", i+1))
			copied := step
			copied.Target, copied.Hurry = history.MemberName(o), true
			together = together.WithObject(copied.Target, o).With(copied)
		}
		together = together.With(step)
	}
	return together
}
