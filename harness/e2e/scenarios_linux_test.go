package e2e

import (
	"fmt"
	"maps"
)

const subjectFile = `name: puppet
version: 1.0.0
command: ["{{ .Bin }}", subject]
args: ["{{ .Params.act }}", "{{ .Namespace }}", "{{ if .Params.kong }}{{ .Kong.URL }}{{ end }}"]
`

// suite joins scenarios with the subject file.
func suite(scenarios ...files) files {
	all := files{"my subject.yaml": subjectFile}
	for _, s := range scenarios {
		maps.Copy(all, s)
	}
	return all
}

// runSuite gives the arguments that run a suite.
func runSuite(more ...string) []string {
	return append([]string{
		"run", "--subject", "my subject.yaml", "--bin", program("subject"), "--scenarios", "my scenarios",
		"--out", "out", "--timeout", patience.String(),
	}, more...)
}

// scenario starts the subject with one of its acts, waits for its answer, and goes on to further steps.
func scenario(name, act string, steps ...files) files {
	all := files{"00-start.yaml": controller("act: " + act), "00-assert.yaml": configMap("answer")}
	for _, step := range steps {
		maps.Copy(all, step)
	}
	placed := files{}
	for file, text := range all {
		placed["my scenarios/shop/"+name+"/"+file] = text
	}
	return placed
}

func controller(params string) string {
	return "apiVersion: reconform.test/v1alpha1\nkind: Controller\nmetadata: {name: subject}\nspec:\n  params: {" + params + "}\n"
}

func configMap(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\n"
}

const briefly = "apiVersion: kuttl.dev/v1beta1\nkind: TestAssert\ntimeout: 1\n---\n"

// failsAt is a step that briefly waits for what never comes.
func failsAt(step int) files {
	return files{
		fmt.Sprintf("%02d-ask.yaml", step):    configMap("question"),
		fmt.Sprintf("%02d-assert.yaml", step): briefly + configMap("never"),
	}
}

// held is a step that waits until a spec creates the ConfigMap "release".
var held = files{"01-ask.yaml": configMap("question"), "01-assert.yaml": configMap("release")}
