package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/project"
)

// projectFlags override what is found in a project. A command sets Dir, File, Bin and CRDDirs from flags of its own.
type projectFlags struct {
	project.Options
	certManager bool
	// own holds these flags alone.
	own *pflag.FlagSet
}

func (f *projectFlags) addProjectFlags(flags *pflag.FlagSet) {
	f.own = pflag.NewFlagSet("", pflag.ContinueOnError)
	f.own.StringArrayVar(&f.Install, "install", nil,
		"the project's manifests: the `path` of a kustomization, chart, file or folder; without a Deployment, they are added to those found")
	f.own.StringArrayVar(&f.Values, "values", nil, "a `file` of values for the project's chart")
	f.own.StringArrayVar(&f.Set, "set", nil, "a value for the project's chart, as `KEY=VALUE`")
	f.own.StringArrayVar(&f.Samples, "sample", nil, "the `path` of the project's sample objects")
	f.own.StringArrayVar(&f.Env, "env", nil, "a variable for the operator, as `KEY=VALUE`")
	f.own.StringArrayVar(&f.Args, "arg", nil, "a further `argument` for the operator")
	f.own.StringVar(&f.UpgradeFrom, "upgrade-from", "", "the `folder` of an older release, for the upgrade check")
	f.own.BoolVar(&f.NoIsolation, "no-isolation", false, "run the operator without mount and network namespaces of its own")
	f.own.BoolVar(&f.Race, "race", false, "build the operator with Go's race detector, which needs a C compiler")
	flags.AddFlagSet(f.own)
	flags.BoolVar(&f.certManager, "cert-manager", false,
		"run the stand-in for cert-manager (by default, if the manifests or the tests mention cert-manager)")
}

// addProgramFlags is for a command that has no other use for these names.
func (f *projectFlags) addProgramFlags(flags *pflag.FlagSet) {
	flags.StringVar(&f.File, "subject", "", "the project's subject `file` (default "+project.FileName+" in the project, if there is one)")
	flags.StringVar(&f.Bin, "bin", "", "the `path` of the operator's program, in any language (by default it is built with go build)")
	f.addCRDFlag(flags)
}

func (f *projectFlags) addCRDFlag(flags *pflag.FlagSet) {
	f.own.StringArrayVar(&f.CRDDirs, "crd-dir", nil, "a `folder` of further CRDs that the operator needs")
	flags.AddFlag(f.own.Lookup("crd-dir"))
}

// projectOptions returns the flags for project.Load.
func (f *projectFlags) projectOptions(cmd *cobra.Command) project.Options {
	o := f.Options
	if o.Progress = cmd.ErrOrStderr(); cmd.Flags().Changed("cert-manager") {
		o.CertManager = &f.certManager
	}
	return o
}

// adopt is for a command on which a project is optional, and whose --subject and --bin may be for it.
// It reports whether there is one. A subject file with project settings stands for the project in its folder.
func (f *projectFlags) adopt(subject, bin string) (bool, error) {
	if f.Dir == "" && project.IsFile(subject) {
		f.Dir = filepath.Dir(subject)
	}
	var err error
	f.own.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && f.Dir == "" {
			err = fmt.Errorf("--%s needs --project DIR", flag.Name)
		}
	})
	f.File, f.Bin = subject, bin
	return f.Dir != "", err
}

const projectUsage = "install the operator of the repository in this `folder`, and run it as its manifests say"

func newInitCommand() *cobra.Command {
	var f projectFlags
	notKept := []string{"subject", "upgrade-from", "no-isolation", "race"}
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a project's " + project.FileName,
		Long: `Look at the operator's repository in DIR, by default the current folder, and write what was found
to its reconform.yaml, with comments. The file also keeps the flags that are given here.`,
		Example: `  reconform init
  reconform init --install charts/operator --set image.tag=test`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if i := slices.IndexFunc(notKept, cmd.Flags().Changed); i >= 0 {
				return fmt.Errorf("--%s has no place in %s; give it to the command that runs the operator", notKept[i], project.FileName)
			}
			f.Dir = append(args, ".")[0]
			path := filepath.Join(f.Dir, project.FileName)
			if _, err := os.Lstat(path); err == nil {
				return fmt.Errorf("%s: %w; edit it, or remove it first", path, fs.ErrExist)
			}
			p, err := project.Inspect(cmd.Context(), f.projectOptions(cmd))
			if err != nil {
				return err
			}
			p.Describe(cmd.OutOrStdout())
			if err := createFile(path, p.SubjectFile()); err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Wrote", path)
			return err
		},
	}
	f.addProjectFlags(cmd.Flags())
	f.addProgramFlags(cmd.Flags())
	for _, name := range notKept {
		cmd.Flags().Lookup(name).Hidden = true
	}
	return cmd
}

// createFile never replaces a file, nor follows a link.
func createFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
