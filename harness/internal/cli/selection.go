package cli

import (
	"cmp"
	"embed"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/references"
	"github.com/reconform/reconform/scenarios"
)

//go:embed subjects/*.yaml
var subjectFiles embed.FS

func loadSubjects(nameOrFile, bin string) (catalog.Subjects, error) {
	shipped, err := catalog.ShippedSubjects(subjectFiles)
	if err != nil {
		return nil, err
	}
	return shipped.Choose(nameOrFile, bin)
}

// selectionFlags say which scenarios run, and on which subject.
type selectionFlags struct {
	profiles         []string
	pattern, dir     string
	subjectName, bin string
	kcp              string
}

func (f *selectionFlags) addScenarioFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.profiles, "profile", nil, "only this profile; may be repeated")
	flags.StringVar(&f.pattern, "scenario", "", "only the scenarios whose name, or profile/name, matches this `regex`")
	flags.StringVar(&f.dir, "scenarios", "", "take the scenarios from this `directory`, in place of the shipped ones")
}

func (f *selectionFlags) addSubjectFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.subjectName, "subject", catalog.Reference, "the controller under test: a shipped `name`, or a subject file")
	flags.StringVar(&f.bin, "bin", "", "the `path` of the subject's program")
}

func (f *selectionFlags) load() (*catalog.Selection, error) {
	subjects, err := loadSubjects(cmp.Or(f.subjectName, catalog.Reference), f.bin)
	if err != nil {
		return nil, err
	}
	return catalog.Options{Profiles: f.profiles, Pattern: f.pattern, Dir: f.dir, Shipped: scenarios.FS, Subjects: subjects, Fakes: references.Fakes(), Kcp: f.kcp}.Load()
}
