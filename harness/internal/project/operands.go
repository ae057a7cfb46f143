package project

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

// locateOperands checks the operands, and gives each command the absolute path of its program. base is the file's folder.
func (f *File) locateOperands(source *yamlfile.Source, base string) {
	for i, o := range f.Operands {
		field := fieldpath.Of("operands").Index(i)
		source.Need(o.Image != "" || o.Container != "", field, "needs an image or a container")
		source.Need(kubelet.CheckPattern(o.Image) == nil, field.Key("image"), "is no valid pattern")
		source.Need(kubelet.CheckPattern(o.Container) == nil, field.Key("container"), "is no valid pattern")
		source.Need(o.Command == nil || len(o.Command) > 0, field.Key("command"), "is empty")
		if len(o.Command) == 0 {
			continue
		}
		program, problem := o.Command[0], "is not on the PATH"
		if strings.Contains(program, "/") {
			problem = "is no file that can be run"
		}
		if strings.Contains(program, "/") && !filepath.IsAbs(program) {
			program, _ = filepath.Abs(filepath.Join(base, program)) // If that fails, nothing is found below.
		}
		found, err := exec.LookPath(program)
		source.Need(err == nil, field.Key("command"), fmt.Sprintf("begins with %q, which %s", o.Command[0], problem))
		o.Command[0] = found
	}
}

// checkOperandsCanRun is called once it is known whether the operator is isolated.
func (p *Project) checkOperandsCanRun() error {
	if len(p.File.Operands) == 0 || p.Isolated {
		return nil
	}
	why := errors.New("--no-isolation switches them off")
	if err := netns.CanContain(); err != nil {
		why = err
	}
	return fmt.Errorf("the operands in %s need Linux and its namespaces: %w", p.FilePath, why)
}
