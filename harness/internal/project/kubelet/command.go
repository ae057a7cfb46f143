package kubelet

import (
	"path"
	"slices"
	"strings"

	"github.com/google/shlex"
	corev1 "k8s.io/api/core/v1"
)

// arguments is the container's whole command line. Its first word stands for the program.
func (k Container) arguments(c *corev1.Container, v variables) ([]string, error) {
	command, args := c.Command, c.Args
	switch {
	case len(k.Command) > 0:
		command, args = k.Command, nil
	case len(command) == 0:
		if command = k.Entrypoint; len(args) == 0 {
			args = k.Cmd
		}
		// An image without an entrypoint has the program as the first word of its CMD.
		if len(command) == 0 && (len(k.Cmd) == 0 || len(args) > 0 && strings.HasPrefix(args[0], "-")) {
			command = []string{k.Name}
		}
	}
	words := Unwrap(v.expandAll(slices.Concat(command, args)), v)
	if len(words) > 2 && slices.Contains([]string{"sh", "bash"}, path.Base(words[0])) && strings.HasSuffix(words[1], "c") {
		script := strings.TrimPrefix(strings.TrimSpace(strings.ReplaceAll(words[2], "\\\n", " ")), "exec ")
		var err error
		if words, err = shlex.Split(script); err != nil || len(words) == 0 || strings.ContainsAny(script, "\n;&|$`<>") {
			return nil, permanentf("the container's command is a shell script. Give the operator's own command line as project.command in reconform.yaml")
		}
		words = Unwrap(words, v)
	}
	return append(words, v.expandAll(k.Args)...), nil
}

func (v variables) expandAll(words []string) (expanded []string) {
	for _, word := range words {
		expanded = append(expanded, v.expand(word))
	}
	return expanded
}

// wrappers are the programs that only run the rest of their command line, each with its options that take a value.
var wrappers = map[string][]string{
	"tini": {"-p", "-e"}, "tini-static": {"-p", "-e"}, "docker-init": {"-p", "-e"}, "dumb-init": {"-r", "--rewrite"},
	"catatonit": nil, "env": {"-u", "--unset"},
}

// Unwrap takes programs such as tini from the start of a command line. What env would set goes into set.
func Unwrap(words []string, set map[string]string) []string {
	if len(words) == 0 {
		return words
	}
	takesValue, isWrapper := wrappers[path.Base(words[0])]
	for i := 1; isWrapper && i < len(words); i++ {
		name, value, isSetting := strings.Cut(words[i], "=")
		switch {
		case slices.Contains(takesValue, words[i]):
			i++
		case strings.HasPrefix(words[i], "-"):
		case isSetting:
			set[name] = value
		default:
			return Unwrap(words[i:], set)
		}
	}
	return words
}
