package project

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/project/gobuild"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
)

// describeContainer finds out what the container's image would hold, and which program runs in it.
func (p *Project) describeContainer(c *corev1.Container) (err error) {
	s := p.File.Project
	names := []string{path.Base(repository(c.Image)), c.Name, p.File.Name, "manager", "controller", "operator"}
	image := gobuild.ReadImage(p.Dir, names)
	if s.Bin == "" {
		if err := p.chooseTarget(image, slices.Concat(programOf(c.Command), programOf(image.Command()), names)); err != nil {
			return err
		}
		image.AddKoData(p.Dir, p.target)
	}
	// A volume hides what the image has at its path, but gives way to what the user supplies there.
	for _, m := range c.VolumeMounts {
		image.Files.Hide(path.Clean(m.MountPath))
	}
	for target := range s.Files {
		image.Files.Hide(path.Clean(target))
	}
	maps.Copy(image.Files, s.Files)
	for target, path := range image.Files {
		if image.Files[target], err = filepath.Abs(path); err != nil {
			return err
		}
	}
	p.Container = kubelet.Container{
		Namespace: p.Workload.Namespace, WorkloadKind: p.Workload.Kind, WorkloadName: p.Workload.Name, Name: c.Name,
		Entrypoint: image.Entrypoint, Cmd: image.Cmd, WorkDir: image.WorkDir, ImageEnv: image.Env, Files: image.Files,
		Command: s.Command, Args: p.File.Args, Env: p.File.Env,
	}
	if p.Container.Home, err = filepath.Abs(p.Dir); err != nil {
		return err
	}
	for _, init := range p.Workload.Spec.Template.Spec.InitContainers {
		p.notef("the init container %s is not run", init.Name)
	}
	if s.Bin != "" {
		if p.Container.Program, err = proc.Locate(s.Bin); err != nil {
			return fmt.Errorf("%w: %w", errNoProgram, err)
		}
	}
	return nil
}

// programOf lists the name of the program that a command line runs, if it has one.
func programOf(command []string) []string {
	if command = kubelet.Unwrap(command, map[string]string{}); len(command) == 0 {
		return nil
	}
	return []string{path.Base(command[0])}
}

// chooseTarget settles what is built. names are what the program may be called, the most telling first.
func (p *Project) chooseTarget(image gobuild.Image, names []string) (err error) {
	s := p.File.Project
	unreadable := gobuild.Unreadable(p.Dir)
	if s.Main != "" {
		p.target = gobuild.Named(p.Dir, image, relativeTo(p.Dir, s.Main))
		p.target.Source = filepath.Base(p.FilePath)
	} else if p.target, err = gobuild.Find(p.Dir, image, names); err != nil {
		return errors.Join(unreadable, err)
	}
	if unreadable != nil {
		p.warnf("%v", unreadable)
	}
	if s.LDFlags != "" {
		p.target.LDFlags, p.target.Unset = s.LDFlags, nil
	}
	p.target.Tags = cmp.Or(s.Tags, p.target.Tags)
	return nil
}

// UnsetVariables lists the Go variables that the project's own build would have set, and reconform's has not.
func (p *Project) UnsetVariables() []string { return p.target.Unset }
