package gobuild

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// unknown stands for what only running the recipe would tell, such as the output of git.
const unknown = "\uFFFD"

var (
	continuation = regexp.MustCompile(`\\[ \t]*\n(\s*#.*\n)*`)
	reference    = regexp.MustCompile(`\$\{[^${}]*\}|\$\([^$()]*\)|\$\w+`)
	dockerArg    = regexp.MustCompile(`(?im)^\s*(?:ARG|ENV)\s+(\w+)()[= ]["']?([^"'\n]*)`)
	makeVariable = regexp.MustCompile(`(?m)^(?:export +)?(\w+) *([:?+]?)= *([^#\n]*)`)
	goBuild      = regexp.MustCompile(`(?m)^([^\n]*?)(?:\bgo|(?i:\$[({]go\w*[)}])) +(?:build|install) +([^\n]*)`)
	laterSetting = regexp.MustCompile(`\s+(\w+=)`)
	envLine      = regexp.MustCompile(`(?im)^\s*ENV\s+\w+=[^"'\n]*$`)
	fileContent  = regexp.MustCompile(`^(?:shell +)?cat +(\S+)$`)
)

// valueFlags are the flags of `go build` whose value may be the next word.
var valueFlags = []string{"o", "ldflags", "tags", "gcflags", "asmflags", "mod", "modfile", "p", "installsuffix", "buildmode", "C", "coverpkg", "pgo"}

// buildVariables change what `go build` compiles, on any platform.
var buildVariables = []string{"CGO_ENABLED", "GOEXPERIMENT"}

// recipe is a Dockerfile or a Makefile. It is read, and never run.
type recipe struct {
	dir, name string
	text      string
	variables map[string]string
}

// readRecipe gives an empty recipe for a file that cannot be read.
func readRecipe(dir, name string) recipe {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	r := recipe{dir: dir, name: name, variables: map[string]string{}}
	r.text = continuation.ReplaceAllString(strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n"), " ")
	r.text = regexp.MustCompile(`(?m)^\s*#.*$`).ReplaceAllString(r.text, "")
	assignment := makeVariable
	if name != "Makefile" {
		assignment = dockerArg
		r.text = envLine.ReplaceAllStringFunc(r.text, oneSettingALine)
	}
	for _, m := range assignment.FindAllStringSubmatch(r.text, -1) {
		if value, set := r.variables[m[1]]; !set {
			r.variables[m[1]] = strings.TrimSpace(m[3])
		} else if m[2] == "+" {
			r.variables[m[1]] = value + " " + strings.TrimSpace(m[3])
		}
	}
	return r
}

// oneSettingALine turns ENV A=1 B=2 into two instructions.
func oneSettingALine(line string) string {
	return laterSetting.ReplaceAllString(strings.TrimSpace(line)[len("ENV"):], "\nENV $1")
}

// contentOf returns what `$(shell cat FILE)` would, for a file of the project that has one word. Otherwise it returns "".
func (r recipe) contentOf(command string) string {
	m := fileContent.FindStringSubmatch(command)
	if m == nil || r.dir == "" || !filepath.IsLocal(m[1]) {
		return ""
	}
	text, _ := os.ReadFile(filepath.Join(r.dir, m[1]))
	if words := strings.Fields(string(text)); len(words) == 1 {
		return words[0]
	}
	return ""
}

// expand replaces variables from the inside out. The limits end a variable that refers to itself.
func (r recipe) expand(text string) string {
	for depth := 0; depth < 10 && len(text) < 1<<16; depth++ {
		text = reference.ReplaceAllStringFunc(text, func(ref string) string {
			name, fallback, _ := strings.Cut(strings.Trim(ref, "$(){}"), ":-")
			return cmp.Or(r.variables[name], fallback, r.contentOf(name), unknown)
		})
	}
	return strings.ReplaceAll(text, "$", unknown)
}

// builds lists the recipe's `go build` commands.
func (r recipe) builds() (builds []Target) {
	for _, m := range goBuild.FindAllStringSubmatch(r.text, -1) {
		command, _, _ := strings.Cut(r.expand(m[2]), "&&")
		command, _, _ = strings.Cut(command, ";")
		if args, err := shlex.Split(command); err == nil {
			t := parseBuild(args)
			t.Source, t.Env = r.name, buildSettings(r.expand(m[1]), r.settings())
			builds = append(builds, t)
		}
	}
	return builds
}

// settings are the recipe's own values of the buildVariables.
func (r recipe) settings() map[string]string {
	settings := map[string]string{}
	for _, name := range buildVariables {
		settings[name] = r.expand(r.variables[name])
	}
	return settings
}

// buildSettings lists the buildVariables as KEY=VALUE. The last assignment in a command wins over the defaults.
func buildSettings(command string, defaults map[string]string) (env []string) {
	for _, name := range buildVariables {
		value := defaults[name]
		for word := range strings.FieldsSeq(command) {
			if assigned, found := strings.CutPrefix(strings.TrimPrefix(word, "@"), name+"="); found {
				value = strings.Trim(assigned, `"';`)
			}
		}
		if value != "" && !strings.Contains(value, unknown) {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// parseBuild reads the arguments of `go build`.
func parseBuild(args []string) Target {
	t := Target{Package: "."}
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		if !strings.HasPrefix(args[i], "-") {
			if args[i] != unknown {
				t.Package = args[i]
			}
			continue
		}
		if !joined && slices.Contains(valueFlags, flag) && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case flag == "ldflags":
			t.setLinkerFlags(value)
		case flag == "tags" && !strings.Contains(value, unknown):
			t.Tags = value
		case flag == "o":
			t.output = filepath.Base(value)
		}
	}
	if strings.HasSuffix(t.Package, ".go") {
		t.Package = filepath.Dir(t.Package)
	}
	return t
}
