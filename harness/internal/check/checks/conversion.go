package checks

import (
	"fmt"

	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/check/inputs"
	"github.com/reconform/reconform/harness/internal/engine/noise"
	"github.com/reconform/reconform/harness/internal/observe/snapshot"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

var conversionCheck = Check{
	Name:           "conversion",
	Requirement:    "A round trip between served versions loses nothing.",
	JudgesVariants: true,
	Unplanned:      "no kind has two versions",
	Plan: func(in Input) []Planned {
		if steps := roundTrips(in); steps != nil {
			return []Planned{{History: in.creation().With(steps...), Aspect: "all"}}
		}
		return nil
	},
	Extend: roundTrips,
	judge: func(c *Case) Verdict {
		version, before, after := c.Last().Version, c.Before().Now().Instance(), c.Now().Instance()
		switch {
		case c.Last().Verb != history.Rewrite:
			return Verdict{}
		case c.Now().Refusal != nil:
			return notJudged(fmt.Sprintf("writing it back as %s was refused: %s", version, brief(c.Now().Refusal)))
		case before == nil || after == nil:
			return notJudged("the object is gone")
		}
		var problems []Problem
		for _, change := range trace.Compare(before, after) {
			d := snapshot.Changed(snapshot.Key{}, change)
			if (noise.Context{Comparison: noise.RoundTrip}).Label(d).Weight == noise.Ignored {
				continue
			}
			p := newProblem(
				version+" "+SettingOf(d.Path.String()), fmt.Sprintf("%s is lost on the way through %s", d.Path, version),
				fmt.Sprintf("%s: %s, and %s after reading and writing the object as %s", d.Path, brief(d.Want), brief(d.Got), version),
			).asCertain().seenAs(Symptom{Expect: AsBefore, Object: c.Now().Named[history.Instance].Ref, Field: jsonPath(d.Path, before)})
			// Authors seldom keep new fields for the clients of a version that they have deprecated.
			if old := c.Now().Deprecated; old != nil && d.Got == snapshot.Absent && d.Path.Under("spec") && !inputs.HasPlaceFor(old, d.Path) {
				p = p.renamed(version+" deprecated", "the fields that the deprecated "+version+" lacks are lost on the way through it").asAdvice()
			}
			problems = append(problems, p)
		}
		return judged(problems...)
	},
}

func roundTrips(in Input) (steps []history.Step) {
	for _, version := range in.Versions {
		if version != in.Objects[history.Instance].GroupVersionKind().Version {
			steps = append(steps, history.Step{Verb: history.Rewrite, Target: history.Instance, Version: version})
		}
	}
	return steps
}
