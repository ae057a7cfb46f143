package project

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"github.com/reconform/reconform/harness/internal/project/coverage"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
)

// detectorOptions follow the user's GORACE, and so override it. They keep the reports in the log, and make the operator end as it
// would without the detector, which would otherwise stop for a second and exit with 66.
const detectorOptions = "log_path=stderr halt_on_error=0 exitcode=0 atexit_sleep_ms=0"

// instrument finds out what the program was built with, and refuses one that lacks what the flags ask for.
func (p *Project) instrument(o Options) error {
	built := gobuild.InstrumentsOf(p.Container.Program)
	if o.Race && !built.Race {
		return p.notBuiltWith("race")
	}
	if o.Cover && !built.Cover {
		return p.notBuiltWith("cover")
	}
	p.DetectsRaces, p.CallerJudgesRaces = built.Race, o.CallerJudgesRaces
	if built.Race {
		p.setVariable("GORACE", strings.TrimSpace(p.Container.Env["GORACE"]+" "+detectorOptions))
	}
	return nil
}

func (p *Project) notBuiltWith(flag string) error {
	return fmt.Errorf("--%s: %s was not built with `go build -%[1]s`; build it so, or let reconform build the operator",
		flag, p.File.Project.Bin)
}

func (p *Project) startMeter(ctx context.Context) (err error) {
	if p.Meter, err = coverage.New(ctx, p.Container.Program, filepath.Join(p.Dir, p.target.Package)); err != nil {
		return fmt.Errorf("--cover: %w", err)
	}
	p.setVariable("GOCOVERDIR", p.Meter.Dir)
	return nil
}

// setVariable gives the operator a variable that is not among the user's settings.
func (p *Project) setVariable(name, value string) {
	p.Container.Env = maps.Clone(p.Container.Env)
	p.Container.Env[name] = value
}
