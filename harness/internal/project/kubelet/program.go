package kubelet

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

// programDir is where a program appears in its container, unless it has to keep its own path.
const programDir = "/reconform"

var systemPath = []string{"/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"}

// shown is a program of the host as a container sees it, with what it needs in order to run.
type shown struct {
	// inside is its path there, and args are its arguments.
	inside string
	args   []string
	mounts []netns.Mount
	// path has the folders to add to the PATH.
	path []string
}

// show makes a program visible. home is the project's folder: an interpreter's arguments may name files in it.
func show(program string, args []string, home string) shown {
	s := shown{inside: program, args: slices.Clone(args)}
	if !keepsItsPath(program) {
		s.inside = s.addMoved(program, interpreterOf(program) != "")
	}
	if i, script := scriptAmong(args, program, home); i >= 0 {
		s.args[i] = s.addMoved(script, true)
	}
	s.addInstallation(program, maxLinks)
	return s
}

// commandLine keeps the name that the container has for the program. An installed one may find its libraries by its path.
func (s shown) commandLine(name string) []string {
	if filepath.Dir(s.inside) != programDir {
		name = s.inside
	}
	return append([]string{name}, s.args...)
}

// scriptAmong finds the script of an installed program, such as an interpreter: the first argument that names a file of the project.
// The index is negative if there is none.
func scriptAmong(args []string, program, home string) (index int, path string) {
	for i, arg := range args {
		path := filepath.Join(home, arg)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && filepath.IsLocal(arg) && keepsItsPath(program) {
			return i, path
		}
	}
	return -1, ""
}

func keepsItsPath(program string) bool {
	return slices.Contains(systemPath, filepath.Dir(program)) || isInstalled(program)
}

// addMoved shows a file in programDir, and returns its path there. A script needs the files beside it.
func (s *shown) addMoved(path string, isScript bool) string {
	inside := filepath.Join(programDir, filepath.Base(path))
	m := netns.Mount{Source: path, Target: inside}
	if isScript && !holdsHome(filepath.Dir(path)) {
		m = netns.Mount{Source: filepath.Dir(path), Target: programDir}
	}
	s.mounts = append(s.mounts, m)
	return inside
}

// maxLinks bounds a chain of links and interpreters.
const maxLinks = 16

// addInstallation shows what a program is installed with, and does so for what it links to and for its interpreter.
func (s *shown) addInstallation(program string, links int) {
	if links == 0 {
		return
	}
	if isInstalled(program) {
		s.addFolder(filepath.Dir(program))
	}
	if target, err := os.Readlink(program); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(program), target)
		}
		if final, err := filepath.EvalSymlinks(program); err == nil && keepsItsPath(program) && !keepsItsPath(final) {
			s.addPath(final)
		}
		s.addInstallation(target, links-1)
	} else if interpreter := interpreterOf(program); interpreter != "" {
		s.addInstallation(interpreter, links-1)
	}
}

// addFolder puts a folder of programs on the PATH, with the libraries that lie beside it.
func (s *shown) addFolder(bin string) {
	if slices.Contains(s.path, bin) || slices.Contains(systemPath, bin) || holdsHome(bin) || !s.addPath(bin) {
		return
	}
	s.path = append(s.path, bin)
	for _, name := range []string{"lib", "lib64", "libexec", "pyvenv.cfg", "conf", "release"} {
		if prefix := filepath.Dir(bin); !holdsHome(prefix) {
			s.addPath(filepath.Join(prefix, name))
		}
	}
}

// addPath shows a file or folder at its own path, and reports whether it exists.
func (s *shown) addPath(path string) bool {
	_, err := os.Stat(path)
	if m := (netns.Mount{Source: path, Target: path}); err == nil && !slices.Contains(s.mounts, m) {
		s.mounts = append(s.mounts, m)
	}
	return err == nil
}

// isInstalled is true of a program in a virtual environment, a conda environment, a JDK or the like: in a folder bin, beside one of libraries.
// A project's own bin may lie beside a lib too, so the folder must be on the PATH or be marked as an installation.
func isInstalled(program string) bool {
	bin := filepath.Dir(program)
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(bin), name))
		return err == nil
	}
	isMarked := slices.ContainsFunc([]string{"pyvenv.cfg", "conda-meta", "release", "include"}, has)
	return filepath.Base(bin) == "bin" && has("lib") && !holdsHome(filepath.Dir(bin)) && (isMarked || slices.Contains(filepath.SplitList(os.Getenv("PATH")), bin))
}

// holdsHome is true of the user's home, and of the folders above it.
func holdsHome(dir string) bool {
	home, _ := os.UserHomeDir()
	return strings.HasPrefix(home+"/", strings.TrimSuffix(dir, "/")+"/")
}

// interpreterOf returns the program that a script's first line names. It is empty for any other file.
func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	const longest = 256
	line, _ := bufio.NewReader(io.LimitReader(file, longest)).ReadString('\n') // What could be read is enough.
	line, isScript := strings.CutPrefix(line, "#!")
	words := Unwrap(strings.Fields(line), variables{})
	if !isScript || len(words) == 0 {
		return ""
	}
	if found, err := exec.LookPath(words[0]); err == nil {
		return found
	}
	return words[0]
}
