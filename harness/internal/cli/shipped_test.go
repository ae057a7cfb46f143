package cli

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/reconform/reconform/harness/internal/kuttl/steps"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/references"
)

func shipped(t *testing.T) *catalog.Selection {
	t.Helper()
	s, err := (&selectionFlags{}).load()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func TestShippedScenariosKeepTheRules(t *testing.T) {
	names, crdOnly := map[string]bool{}, 0
	for _, c := range shipped(t).Scenarios {
		if names[c.Name] {
			t.Errorf("%s: stock kuttl's --test cannot tell it from its namesake", c.ID())
		}
		names[c.Name] = true
		if c.Description == "" || len(c.Requirements) == 0 {
			t.Errorf("%s needs a description and requirements", c.ID())
		}
		if c.CRDOnly {
			crdOnly++
		}
		loaded, err := steps.Load(c.Dir, steps.Options{Namespace: "ns"})
		if err != nil {
			t.Error(err)
		}
		for _, step := range loaded.Steps {
			if step.TestStep != nil && len(step.TestStep.Commands) > 0 || step.TestAssert != nil && len(step.TestAssert.Commands) > 0 {
				t.Errorf("%s runs a command in step %s", c.ID(), step.Name)
			}
		}
	}
	if crdOnly > 5 {
		t.Errorf("%d scenarios test no controller", crdOnly)
	}
}

func TestShippedSubjectsAndDefectsNameWhatExists(t *testing.T) {
	s := shipped(t)
	all, err := catalog.ShippedSubjects(subjectFiles)
	if err == nil {
		err = all.Check(s.Profiles)
	}
	if err != nil {
		t.Error(err)
	}
	for _, controller := range references.All() {
		for _, d := range controller.Defects {
			if !slices.ContainsFunc(s.Scenarios, func(c *catalog.Scenario) bool { return c.ID() == d.Scenario }) || (d.Step == "") == (d.Perturb == "") {
				t.Errorf("the defect %s/%s needs a scenario, and either a step or a kind of fault", controller.Name, d.Name)
			}
		}
	}
}

func TestTheListOfRequirementsIsCurrent(t *testing.T) {
	var want bytes.Buffer
	shipped(t).ListRequirements(&want)
	if got, err := os.ReadFile("../../../docs/requirements.md"); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("docs/requirements.md is out of date (%v): run make requirements", err)
	}
}
