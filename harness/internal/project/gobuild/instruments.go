package gobuild

import (
	"context"
	"debug/buildinfo"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
)

// Instruments are what the compiler adds to a program in order to observe it.
type Instruments struct {
	Race, Cover bool
}

// InstrumentsOf reads how a program was built. One in another language has none.
func InstrumentsOf(program string) Instruments {
	info, err := buildinfo.ReadFile(program)
	if err != nil {
		return Instruments{}
	}
	has := func(flag string) bool {
		return slices.Contains(info.Settings, debug.BuildSetting{Key: flag, Value: "true"})
	}
	return Instruments{Race: has("-race"), Cover: has("-cover")}
}

// Flags are those of `go build`.
func (i Instruments) Flags() (flags []string) {
	if i.Race {
		flags = append(flags, "-race")
	}
	if i.Cover {
		flags = append(flags, "-cover")
	}
	return flags
}

// environ is that of the build. The race detector needs cgo, which many who build operators have switched off.
func (i Instruments) environ() []string {
	if i.Race {
		return []string{"CGO_ENABLED=1"}
	}
	return nil
}

// checkCompiler refuses a race build without a C compiler at once, where `go build` would first compile much else.
func (i Instruments) checkCompiler(ctx context.Context, folder string) error {
	if !i.Race {
		return nil
	}
	cmd := exec.CommandContext(ctx, "go", "env", "CC")
	cmd.Dir = folder
	setting, _ := cmd.Output() // The build says what is wrong with Go.
	words := strings.Fields(string(setting))
	if len(words) == 0 {
		return nil
	}
	if _, err := exec.LookPath(words[0]); errors.Is(err, exec.ErrNotFound) || errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("--race needs a C compiler, and %s was not found; install gcc or clang, or name one in CC", words[0])
	}
	return nil
}
