package explore

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/project"
)

// suggestOperands returns the lines that would have the containers of the operator's workloads run. There are none if some run already.
// The step at which the operator was seen to wait need not have a workload, so those of the sample count too.
func suggestOperands(sample, waiting *execute.Frame) []string {
	var entries []string
	for _, p := range slices.Concat(sample.Products, waiting.Products) {
		var template corev1.PodTemplateSpec
		if runtime.DefaultUnstructuredConverter.FromUnstructured(execute.PodTemplate(p.Content), &template) != nil {
			continue
		}
		for _, c := range template.Spec.Containers {
			if entry := operandFor(c); !slices.Contains(entries, entry) {
				entries = append(entries, entry)
			}
		}
	}
	if sample.HasOperands || waiting.HasOperands || entries == nil {
		return nil
	}
	heading := "to run the containers that it waits for, add those to " + project.FileName + ":"
	return strings.Split(strings.Join(append([]string{heading, "  operands:"}, entries...), "\n"), "\n")
}

// operandFor goes by the image, since a container may be named after its instance.
func operandFor(c corev1.Container) string {
	image, rest, hasVersion := strings.Cut(strings.Replace(path.Base(c.Image), "@", ":@", 1), ":")
	switch {
	case strings.HasPrefix(rest, "@"):
		image += "@*"
	case hasVersion:
		image += ":*"
	}
	entry := fmt.Sprintf("  - image: %q", "*"+image)
	if len(c.Command) == 0 {
		return entry + "\n    command: [PROGRAM]  # what the image would run, or a stand-in"
	}
	return entry + fmt.Sprintf("  # runs %q from the PATH; `command: [./stand-in]` replaces that", path.Base(c.Command[0]))
}
