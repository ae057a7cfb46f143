package kubelet

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/gobwas/glob"
	corev1 "k8s.io/api/core/v1"
)

// Operand says which containers really run, and how.
type Operand struct {
	// Image and Container are patterns for the whole image and name, in which * stands for any text. Either may be empty.
	Image     string `yaml:"image"`
	Container string `yaml:"container"`
	// Command, if set, replaces the container's command. Its arguments stay.
	Command []string `yaml:"command"`
}

// CheckPattern says what is wrong with an Operand's pattern, or returns nil.
func CheckPattern(pattern string) error {
	_, err := glob.Compile(pattern)
	return err
}

func (o Operand) matches(c *corev1.Container) bool {
	fits := func(pattern, text string) bool { return pattern == "" || glob.MustCompile(pattern).Match(text) }
	return fits(o.Image, c.Image) && fits(o.Container, c.Name)
}

// programError means that there is no program to run for a container.
type programError struct{ error }

// program returns what to run for a container. home is the project's folder.
func (o Operand) program(c *corev1.Container, env variables, home string) (_ shown, name string, err error) {
	words := slices.Concat(o.Command, env.expandAll(c.Args))
	if o.Command == nil {
		if len(c.Command) == 0 {
			return shown{}, "", programError{errors.New("it leaves its command to its image; give the operand a command in reconform.yaml")}
		}
		// The command comes from the cluster, so it may name a program on the PATH, and no file of the user's.
		words, home = Unwrap(env.expandAll(slices.Concat(c.Command, c.Args)), env), os.DevNull
	}
	found := words[0]
	if o.Command == nil {
		found, err = exec.LookPath(path.Base(words[0]))
	}
	isMounted := func(m corev1.VolumeMount) bool {
		relative, err := filepath.Rel(m.MountPath, words[0])
		return err == nil && filepath.IsLocal(relative)
	}
	s := shown{inside: words[0], args: words[1:]}
	switch {
	case o.Command == nil && slices.ContainsFunc(c.VolumeMounts, isMounted):
	case err != nil:
		return s, "", programError{fmt.Errorf("its program %s is not on the PATH; install it, or give the operand a command in reconform.yaml", path.Base(words[0]))}
	default:
		s = show(found, words[1:], home)
	}
	// Its scripts and probes may call any program that the user could.
	own := s.path
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			s.addFolder(dir)
		}
	}
	s.path = slices.Concat(own, systemPath, s.path[len(own):])
	return s, words[0], nil
}
