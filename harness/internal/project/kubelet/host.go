package kubelet

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/netns"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

var (
	leaderElection = regexp.MustCompile(`^(--?(?:enable-)?leader-elect(?:ion)?)(?:=.*)?$`)
	everyInterface = regexp.MustCompile(`(^|=)(?:0\.0\.0\.0)?(:[1-9]\d+)$`)
	// absolutePath finds a path that is a whole value, or an item of one.
	absolutePath = regexp.MustCompile(`(^|[=,: ])(/[^=,: ]+)`)
)

// onHost sets up a process without namespaces. Its mounts become links under a
// scratch folder, and its arguments and variables are pointed there.
func (l *Launch) onHost(p plan, api *rest.Config) error {
	root, kubeconfig := filepath.Join(l.dir, "root"), filepath.Join(l.dir, "kubeconfig")
	errs := []error{tap.WriteKubeconfig(kubeconfig, api)}
	slices.SortStableFunc(p.mounts, func(a, b netns.Mount) int { return len(a.Target) - len(b.Target) })
	for _, m := range p.mounts {
		errs = append(errs, link(m.Source, root, m.Target))
	}
	for _, dir := range []string{"/tmp", p.env["HOME"], p.workDir} {
		errs = append(errs, os.MkdirAll(filepath.Join(root, dir), 0o755))
	}
	for i, arg := range p.args[1:] {
		p.args[1+i] = leaderElection.ReplaceAllString(p.localize(arg, root), "$1=false")
	}
	if i, script := scriptAmong(p.args[1:], l.k.Program, l.k.Home); i >= 0 {
		p.args[1+i] = script
	}
	if keepsItsPath(l.k.Program) {
		p.args[0] = l.k.Program
	}
	for name, value := range p.env {
		p.env[name] = p.localize(value, root)
	}
	// TMPDIR is how controller-runtime finds its default folder for certificates.
	p.env["KUBECONFIG"], p.env["TMPDIR"], p.env["HOME"] = kubeconfig, filepath.Join(root, "tmp"), filepath.Join(root, strings.TrimPrefix(p.env["HOME"], root))
	l.Cmd = &exec.Cmd{Path: l.k.Program, Args: p.args, Env: p.env.entries(), Dir: filepath.Join(root, p.workDir)}
	l.network = hostNetwork{}
	return errors.Join(errs...)
}

// link makes root+target lead to source. A linked folder on the way is first replaced by
// a folder of links, so that nothing is written into it: it may be the user's.
func link(source, root, target string) error {
	path := root
	for name := range strings.SplitSeq(strings.TrimPrefix(target, "/"), "/") {
		linked, _ := os.Readlink(path) // It is empty for anything but a link.
		var entries []fs.DirEntry
		var err error
		if linked != "" {
			entries, err = os.ReadDir(linked)
			err = errors.Join(err, os.Remove(path))
		}
		err = errors.Join(err, os.MkdirAll(path, 0o755))
		for _, entry := range entries {
			err = errors.Join(err, os.Symlink(filepath.Join(linked, entry.Name()), filepath.Join(path, entry.Name())))
		}
		if err != nil {
			return err
		}
		path = filepath.Join(path, name)
	}
	return errors.Join(os.RemoveAll(path), os.Symlink(source, path))
}

// localize moves the mounted paths in a value under root, and an address on every interface to loopback.
func (p plan) localize(value, root string) string {
	value = everyInterface.ReplaceAllString(value, "${1}127.0.0.1$2")
	return absolutePath.ReplaceAllStringFunc(value, func(match string) string {
		before, path, _ := strings.Cut(match, "/")
		path = "/" + path
		if slices.ContainsFunc(p.mounts, func(m netns.Mount) bool {
			return strings.HasPrefix(path+"/", m.Target+"/") || filepath.Dir(m.Target) == strings.TrimSuffix(path, "/")
		}) {
			return before + root + path
		}
		return match
	})
}
