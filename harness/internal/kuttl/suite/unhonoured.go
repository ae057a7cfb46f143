package suite

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	kuttl "github.com/kudobuilder/kuttl/pkg/apis/testharness/v1beta1"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// standIn says what the suite runs on, if that is not what it was written for.
func (c *Config) standIn() string {
	const ours = "it runs on reconform's own control plane, where Pods are simulated and only operands run"
	switch {
	case c.StartKIND:
		return "this suite asks for kind; " + ours
	case !c.StartControlPlane:
		return "kuttl would run this suite on your current cluster; " + ours
	}
	return ""
}

// unhonoured names the settings that have no effect without kind.
func (c *Config) unhonoured(hasOperands bool) []string {
	var notes []string
	note := func(set bool, setting, reason string) {
		if set {
			notes = append(notes, setting+" is not honoured: "+reason)
		}
	}
	note(len(c.KINDContainers) > 0, "kindContainers", "there is no node to load these images into: "+strings.Join(c.KINDContainers, ", "))
	note(c.KINDConfig != "", "kindConfig", "the nodes, ports and feature gates in "+c.KINDConfig+" are not set up")
	note(c.KINDContext != "", "kindContext", "there is no kind cluster to name")
	note(c.KINDNodeCache, "kindNodeCache", "no image is pulled")
	note(c.SkipClusterDelete, "skipClusterDelete", "the control plane ends with the run; reconform up keeps one running")
	note(c.AttachControlPlaneOutput, "attachControlPlaneOutput", "the control plane's output is shown only if it fails")
	note(len(c.ControlPlaneArgs) > 0, "controlPlaneArgs", "kuttl has dropped it too")
	note(c.controlPlaneConfig != "", "--control-plane-config", "kuttl has dropped it too")
	for _, command := range c.Commands {
		if what := needsContainer(command.Command+command.Script, hasOperands); what != "" {
			notes = append(notes, c.File+": "+what)
		}
		if localKubeconfig.MatchString(command.Command + command.Script) {
			notes = append(notes, fmt.Sprintf("%s: %q names ./kubeconfig, which reconform does not write; use $KUBECONFIG", c.File, command.String()))
		}
	}
	return notes
}

var localKubeconfig = regexp.MustCompile(`(?i)kubeconfig[= ]"?(\./|\$\{?PWD\}?/)?kubeconfig\b`)

// undeployed warns of a suite that seems to run its controller in a Pod.
func (r *Run) undeployed() []string {
	background := slices.ContainsFunc(r.Commands, func(c kuttl.Command) bool { return c.Background })
	if r.Project != nil && background {
		return []string{"--project starts the operator; if a background command starts it too, two will run"}
	}
	if r.Project != nil || r.Subject != nil || background {
		return nil
	}
	if len(r.KINDContainers) == 0 && !slices.ContainsFunc(r.manifests, func(o manifest.Object) bool { return o.GetKind() == "Deployment" }) {
		return nil
	}
	return []string{"a controller that is deployed as a Pod does not run; start it with --project DIR, or its binary with --controller"}
}

var containerCommand = regexp.MustCompile(`(?m)^[^#\n]*?\b(?:(kubectl|oc)\b[^|;&\n]*?\s(exec|logs|cp|attach|port-forward|debug|top)|(kind)\s+(load))(?:\s|$)`)

// needsContainer says why a command cannot work. Where there are operands, it may well be meant for one.
func needsContainer(command string, hasOperands bool) string {
	m := containerCommand.FindStringSubmatch(command)
	if m == nil || hasOperands && slices.Contains([]string{"exec", "logs", "cp", "port-forward"}, m[2]) {
		return ""
	}
	return fmt.Sprintf("%s %s cannot be honoured: no container runs, unless it is an operand in reconform.yaml", m[1]+m[3], m[2]+m[4])
}

// unhonoured names what a case asks of running containers.
func (t testCase) unhonoured(hasOperands bool) []string {
	var notes []string
	note := func(o manifest.Object, list string, i int, what string) {
		if what != "" {
			notes = append(notes, fmt.Sprintf("%s:%d: %s", o.File, o.LineOf(fieldpath.Of(list).Index(i)), what))
		}
	}
	for _, step := range t.content.Steps {
		if s := step.TestStep; s != nil {
			for i, command := range s.Commands {
				note(s.Source, "commands", i, needsContainer(command.Command+command.Script, hasOperands))
			}
		}
		if a := step.TestAssert; a != nil {
			for i, command := range a.Commands {
				note(a.Source, "commands", i, needsContainer(command.Command+command.Script, hasOperands))
			}
			for i, collector := range a.Collectors {
				if collector != nil && collector.Command() != nil {
					note(a.Source, "collectors", i, needsContainer(collector.Command().Command, hasOperands))
				}
			}
		}
	}
	return notes
}
