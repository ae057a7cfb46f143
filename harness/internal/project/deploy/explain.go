package deploy

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/project"
	"github.com/reconform/reconform/harness/internal/project/render"
)

const (
	shownLines = 10
	shownBytes = 400
)

// StartError says why an operator did not start.
type StartError struct {
	// Cause is the line of the log, or the harness's own finding, that matters most.
	Cause string
	// What became of the process, and Mend, the flag or setting that may help. Either may be empty.
	What, Mend string
	Log        []string
}

func (e *StartError) Error() string {
	text := "the operator did not start: " + e.Cause
	if e.Mend != "" {
		text += "\n" + e.Mend
	}
	if e.What != "" {
		text += "\n" + e.What + "."
	}
	lines := slices.DeleteFunc(slices.Clone(e.Log), stackLine.MatchString)
	if len(lines) > 0 {
		text += " Its last lines:"
	}
	for _, line := range lines[max(0, len(lines)-shownLines):] {
		text += "\n  " + tidy(line)
	}
	return text
}

var (
	stackLine = regexp.MustCompile(`^(\s*$|\t|goroutine \d|created by |[\w./*()\[\]{}@%-]+\.[\w.*()\[\]]+(\(.*\))?$)`)
	errorLine = regexp.MustCompile(`(?i)\b(error|fatal|fail|unable|cannot)|^[EF]\d{4} `)

	missingFile = regexp.MustCompile(`(?:open|stat|read|lstat) (\S+): no such file or directory|No such file or directory: '(\S+)'`)
	denial      = regexp.MustCompile(`[\w.-]+(?: "[^"]*")? is forbidden: User "[^"]*" cannot \w+ resource "[^"]*" in API group "[^"]*"(?: in the namespace "[^"]*"| at the cluster scope)?`)
	missingKind = regexp.MustCompile(`no matches for kind "\w+" in versions? "[^"]*"|no matches for [\w./-]+, Resource=\w*|failed to get API group resources: [^"]*`)
	lockError   = regexp.MustCompile(`(?i)error retrieving (resource|lease) lock`)
	portInUse   = regexp.MustCompile(`address already in use`)
	unknownFlag = regexp.MustCompile(`flag provided but not defined|unknown (shorthand )?flag|unknown command|invalid (value|argument) .* for .*flag`)
	noNetwork   = regexp.MustCompile(`network is unreachable|no such host|lookup \S+ on \S+:53|dial tcp [^ ]+ connect: connection refused`)
	inCluster   = regexp.MustCompile(`unable to load in-cluster configuration|not running in-cluster|/var/run/secrets/kubernetes.io`)
	variable    = regexp.MustCompile(`\b([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+|NAMESPACE)\b`)
	unset       = regexp.MustCompile(`(?i)must be (set|defined|provided|specified)|not (set|defined|found)|unset|required|missing|empty|KeyError`)
)

// waitsForCRD knows the line with which controller-runtime begins to wait, until it gives up minutes later.
func waitsForCRD(line string) bool {
	return strings.Contains(line, "if kind is a CRD, it should be installed")
}

// isDeniedList knows the line with which client-go reports that an informer may not list.
func isDeniedList(line string) bool {
	return strings.Contains(line, "is forbidden: User") && strings.Contains(strings.ToLower(line), "failed to list")
}

// isDeniedLock knows the line with which client-go reports that the operator may not read its leader lock. It then never starts its work.
func isDeniedLock(line string) bool {
	return strings.Contains(line, "is forbidden: User") && lockError.MatchString(line)
}

// tidy makes a line of a structured log readable, and not too long.
func tidy(line string) string {
	line, _, _ = strings.Cut(line, `,"stacktrace":`)
	line = strings.TrimSpace(strings.NewReplacer(`\"`, `"`, "\t", " ").Replace(line))
	if len(line) > shownBytes {
		// An error's cause stands at the end of its line.
		line = strings.ToValidUTF8(line[:shownBytes/2]+" ... "+line[len(line)-shownBytes/2:], "")
	}
	return line
}

// lastMatch returns the last text in the log that matches.
func lastMatch(log []string, pattern *regexp.Regexp) string {
	for _, line := range slices.Backward(log) {
		if match := pattern.FindString(strings.ReplaceAll(line, `\"`, `"`)); match != "" {
			return match
		}
	}
	return ""
}

// knownCause returns the last line that shows one of the usual reasons not to start.
func knownCause(log []string) string {
	for _, line := range slices.Backward(log) {
		line = tidy(line)
		if unknownFlag.MatchString(line) || errorLine.MatchString(line) &&
			slices.ContainsFunc([]*regexp.Regexp{missingFile, denial, missingKind, portInUse, noNetwork, inCluster}, func(p *regexp.Regexp) bool { return p.MatchString(line) }) {
			return line
		}
	}
	return ""
}

// causeOf picks the line that best explains why a process has ended.
func causeOf(log []string) string {
	if found := diagnose.FindPanic(log); found != nil {
		return found.Message
	}
	lines := slices.DeleteFunc(slices.Clone(log), stackLine.MatchString)
	if i := slices.IndexFunc(lines, unknownFlag.MatchString); i >= 0 {
		return tidy(lines[i]) // The usage follows it.
	}
	for _, line := range slices.Backward(lines[max(0, len(lines)-shownLines):]) {
		if errorLine.MatchString(line) {
			return tidy(line)
		}
	}
	if len(lines) == 0 {
		return "it printed nothing"
	}
	return cmp.Or(knownCause(lines), tidy(lines[len(lines)-1]))
}

// mend names the flag or the setting that answers a cause.
func mend(cause string, p *project.Project) string {
	switch {
	case !p.Isolated && inCluster.MatchString(cause):
		return "Without isolation it has KUBECONFIG and none of the in-cluster files. Tell it so with --arg or --env, as for running it outside a cluster."
	case missingFile.MatchString(cause):
		m := missingFile.FindStringSubmatch(cause)
		return mendFile(m[1]+m[2], p)
	case strings.Contains(cause, "read-only file system"):
		return "Its container has a read-only root, or that volume is read-only. In a cluster it would fail in the same way; give it an emptyDir there."
	case denial.MatchString(cause):
		return "The roles in its manifests do not allow that. Mend them, or add a role with --install PATH."
	case missingKind.MatchString(cause) && strings.Contains(cause, "cert-manager.io") && !p.CertManager:
		return "--cert-manager starts a stand-in for cert-manager."
	case missingKind.MatchString(cause), waitsForCRD(cause):
		return "It needs a CRD that its manifests do not have. Name a folder that has it with --crd-dir DIR."
	case portInUse.MatchString(cause):
		return "Another program has that port. End it, or give the operator another with --arg."
	case unknownFlag.MatchString(cause):
		return "The program does not take its container's arguments. Name the right program with --bin PATH or project.main, or its command line with project.command, in " + project.FileName + "."
	case noNetwork.MatchString(cause):
		return "It can reach nothing but the apiserver. Switch off what needs more with --arg or --env."
	case variable.MatchString(cause) && unset.MatchString(cause):
		return "Set the variable with --env " + variable.FindString(cause) + "=VALUE."
	case strings.Contains(cause, errCertificate.Error()) && !p.CertManager:
		return "If cert-manager is to issue it, add --cert-manager."
	case len(p.UnsetVariables()) > 0:
		return fmt.Sprintf("Its own build would have set %s. If it needs that, give the -X flags as project.ldflags in %s; "+
			"--arg and --env change how it is started.", strings.Join(p.UnsetVariables(), ", "), project.FileName)
	}
	return "--arg, --env and " + project.FileName + " change how it is started; `reconform init` writes that file."
}

func mendFile(path string, p *project.Project) string {
	advice := fmt.Sprintf("Supply it in %s:\n  project: {files: {%s: PATH}}", project.FileName, path)
	pod := p.Workload.Spec.Template.Spec
	for _, init := range pod.InitContainers {
		if slices.ContainsFunc(init.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(path, m.MountPath) }) {
			advice = "The init container " + init.Name + " may be what writes that file, and it is not run. " + advice
			if render.FormatOf(p.Sources[0]) == render.Helm {
				advice += "\nIf a value of the chart does without it, use --set KEY=VALUE."
			}
			break
		}
	}
	return advice
}
