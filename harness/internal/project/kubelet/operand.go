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
	// Own is set for a further container of the project's own manifests, whose program is built as the operator's is.
	Own *Container `yaml:"-"`
}

// CheckPattern says what is wrong with an Operand's pattern, or returns nil.
func CheckPattern(pattern string) error {
	_, err := glob.Compile(pattern)
	return err
}

// Matches reports whether a container is one of the Operand's.
func (o Operand) Matches(c *corev1.Container) bool {
	fits := func(pattern, text string) bool { return pattern == "" || glob.MustCompile(pattern).Match(text) }
	return fits(o.Image, c.Image) && fits(o.Container, c.Name)
}

// programError means that there is no program to run for a container.
type programError struct{ error }

// program returns what to run for a container. home is the project's folder.
func (o Operand) program(c *corev1.Container, env variables, home string) (_ shown, name string, err error) {
	var s shown
	switch {
	case o.Own != nil:
		s, name, err = o.Own.asOperand(c, env)
	case o.Command != nil:
		s, name = show(o.Command[0], slices.Concat(o.Command[1:], env.expandAll(c.Args)), home), o.Command[0]
	default:
		s, name, err = commandOf(c, env)
	}
	if err != nil {
		return s, "", programError{err}
	}
	// Its scripts and probes may call any program that the user could.
	own := s.path
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			s.addFolder(dir)
		}
	}
	s.path = slices.Concat(own, systemPath, s.path[len(own):])
	return s, name, nil
}

const giveCommand = "give the operand a command in reconform.yaml"

// commandOf finds a container's own command. That comes from the cluster, so it may name a program on the PATH, and no file of the user's.
func commandOf(c *corev1.Container, env variables) (_ shown, name string, _ error) {
	if len(c.Command) == 0 {
		return shown{}, "", errors.New("it leaves its command to its image; " + giveCommand)
	}
	words := Unwrap(env.expandAll(slices.Concat(c.Command, c.Args)), env)
	holdsIt := func(m corev1.VolumeMount) bool {
		relative, err := filepath.Rel(m.MountPath, words[0])
		return err == nil && filepath.IsLocal(relative)
	}
	if slices.ContainsFunc(c.VolumeMounts, holdsIt) {
		return shown{inside: words[0], args: words[1:]}, words[0], nil
	}
	found, err := exec.LookPath(path.Base(words[0]))
	if err != nil {
		return shown{}, "", fmt.Errorf("its program %s is not on the PATH; install it, or %s", path.Base(words[0]), giveCommand)
	}
	return show(found, words[1:], os.DevNull), words[0], nil
}

func (k Container) asOperand(c *corev1.Container, env variables) (_ shown, name string, _ error) {
	words, err := k.arguments(c, env)
	if err != nil {
		return shown{}, "", fmt.Errorf("its command is a shell script; %s", giveCommand)
	}
	return show(k.Program, words[1:], k.Home), words[0], nil
}
