package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// forRepositories are the flags that mean nothing for a subject that has no repository.
var forRepositories = []string{"project", "install", "values", "set", "upgrade-from", "race", "cover", "cert-manager", "base"}

// isBare reports whether --subject names a shipped subject or a file with a command, as opposed to a project's file.
// A name that is neither counts too, so that the error lists the shipped ones.
func isBare(nameOrFile string) bool {
	shipped, _ := catalog.ShippedSubjects(subjectFiles) // Loading the subject reports the error.
	if slices.ContainsFunc(shipped, func(s *subject.Subject) bool { return s.Name == nameOrFile }) {
		return true
	}
	_, err := os.Stat(nameOrFile)
	return nameOrFile != "" && (errors.Is(err, fs.ErrNotExist) || project.HasCommand(nameOrFile))
}

// loadBare makes a project of the subject that o.File names, and of its profiles.
func loadBare(cmd *cobra.Command, o project.Options) (*project.Project, error) {
	s, err := (&selectionFlags{subjectName: o.File, bin: o.Bin}).load()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if _, err := onlySubject(o.File, s.Subjects); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(forRepositories, cmd.Flags().Changed); i >= 0 {
		return nil, fmt.Errorf("--%s is for a project, and --subject %s has a command of its own", forRepositories[i], o.File)
	}
	bare, err := s.Bare()
	if err != nil {
		return nil, err
	}
	return bare.Load(cmd.Context(), o)
}

func onlySubject(name string, chosen catalog.Subjects) (*subject.Subject, error) {
	if len(chosen) > 1 {
		return nil, fmt.Errorf("--subject %s names several; take one, such as %s", name, chosen[0].Name)
	}
	return chosen[0], nil
}
