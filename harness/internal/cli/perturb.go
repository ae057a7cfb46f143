package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/engine/fault"
	"github.com/reconform/reconform/harness/internal/engine/replay"
	"github.com/reconform/reconform/harness/internal/engine/runner"
)

// perturbFlags are shared by run, test and up.
type perturbFlags struct {
	kinds   []string
	replay  string
	options replay.Options
}

func (f *perturbFlags) addPerturbFlags(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.kinds, "perturb", nil,
		"run each passing scenario again under these `kinds` of fault: crash, error, watch, stale, kong or all")
	flags.Int64Var(&f.options.Seed, "seed", 1, "fixes the order of the replays")
	flags.DurationVar(&f.options.Budget, "budget", 0, "start no replay after this time (default: no limit)")
	flags.StringVar(&f.replay, "replay", "", "run only the replay with this `ID`, as a finding prints it")
}

// parsePerturbFlags checks the flags, and returns the jobs that they leave.
func (f *perturbFlags) parsePerturbFlags(cmd *cobra.Command, jobs []runner.Job) (_ []runner.Job, err error) {
	if f.options.Kinds, err = faultKinds().Select(f.kinds); err != nil {
		return nil, fmt.Errorf("--perturb: %w", err)
	}
	if f.options.Budget < 0 {
		return nil, errors.New("--budget cannot be negative")
	}
	f.options.Command = func(id replay.ID) string { return replayCommand(cmd, id.String()) }
	if f.replay == "" {
		if f.kinds == nil && (cmd.Flags().Changed("budget") || cmd.Flags().Changed("seed")) {
			return nil, errors.New("--budget and --seed go with --perturb")
		}
		return jobs, nil
	}
	id, err := faultKinds().ParseID(f.replay)
	if err != nil {
		return nil, fmt.Errorf("--replay: %w", err)
	}
	f.options.Only, f.options.Kinds = &id, slices.DeleteFunc(faultKinds(), func(k fault.Kind) bool { return k.Name != id.Kind })
	if jobs = slices.DeleteFunc(jobs, func(j runner.Job) bool { return j.ID() != id.Scenario }); len(jobs) == 0 {
		return nil, fmt.Errorf("--replay: there is no scenario %s", id.Scenario)
	}
	return jobs, nil
}

// asked reports whether there are to be replays.
func (f *perturbFlags) asked() bool { return f.kinds != nil || f.replay != "" }
