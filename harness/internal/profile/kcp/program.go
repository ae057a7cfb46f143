// Package kcp runs the user's kcp in place of the stand-in, for `--kcp`.
//
// One kcp serves the whole run. Each scenario gets a provider's workspace, where the subject has its
// APIExport, and a consumer's, where the harness accepts the claims that the export asks for.
package kcp

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/proc"
)

// Cluster is the name of the further cluster whose place real kcp can take.
const Cluster = "kcp"

var (
	versionLine = regexp.MustCompile(`(?m)^kcp version (\S+)`)
	// release finds kcp's own version, which follows that of the Kubernetes in it.
	release = regexp.MustCompile(`\+kcp-(\S+)`)
)

// Program is a kcp binary.
type Program struct {
	// Version is its release, such as v0.30.3.
	Version string

	path string
	// running is set by a Setup's Start, before any driver runs.
	running *server
}

// Find asks the program at path for its version, so that a wrong one costs no start.
func Find(path string) (*Program, error) {
	path, err := exec.LookPath(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if failure, ok := errors.AsType[*exec.Error](err); ok {
		return nil, failure.Err
	} else if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), limits.Time.Ready)
	defer cancel()
	cmd, log := exec.CommandContext(ctx, path, "--version"), &proc.Log{}
	cmd.Env, cmd.WaitDelay = proc.Environ(cmd), time.Second
	output, err := cmd.CombinedOutput()
	found := versionLine.FindSubmatch(output)
	if err != nil || found == nil {
		fmt.Fprintln(log, strings.TrimSpace(string(output)))
		what := "it does not answer --version as kcp does"
		if err != nil {
			what += fmt.Sprintf(" (%v)", err)
		}
		return nil, lastLines(what, log)
	}
	p := &Program{Version: string(found[1]), path: path}
	if own := release.FindStringSubmatch(p.Version); own != nil {
		p.Version = own[1]
	}
	return p, nil
}

func lastLines(what string, log *proc.Log) error {
	lines := strings.Join(log.Last(10), "\n  ")
	if lines == "" {
		return errors.New(what + "; it printed nothing")
	}
	return fmt.Errorf("%s; its last lines:\n  %s", what, lines)
}

// AddFlag adds --kcp to a command's flags.
func AddFlag(flags *pflag.FlagSet, path *string) {
	flags.Func("kcp", "run the kcp program at this `path`, in place of the stand-in for kcp", func(value string) error {
		// An unset variable in a script must not choose the stand-in.
		if *path = value; value == "" {
			return errors.New("the path is empty")
		}
		return nil
	})
}
