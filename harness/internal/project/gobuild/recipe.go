package gobuild

import (
	"cmp"
	"encoding/json"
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
	goBuild      = regexp.MustCompile(`(?:\bgo|(?i:\$[({]go\w*[)}])) +(?:build|install) +([^\n]*)`)
	linkerValue  = regexp.MustCompile(`^[^=]+=[^` + unknown + `]+$`)
)

// valueFlags are the flags of `go build` whose value may be the next word.
var valueFlags = []string{"o", "ldflags", "tags", "gcflags", "asmflags", "mod", "modfile", "p", "installsuffix", "buildmode", "C", "coverpkg", "pgo"}

// recipe is a Dockerfile or a Makefile. It is read, and never run.
type recipe struct {
	name      string
	text      string
	variables map[string]string
}

// readRecipe gives an empty recipe for a file that cannot be read.
func readRecipe(dir, name string) recipe {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	r := recipe{name: name, variables: map[string]string{}}
	r.text = continuation.ReplaceAllString(strings.ReplaceAll(strings.TrimPrefix(string(text), "\uFEFF"), "\r\n", "\n"), " ")
	r.text = regexp.MustCompile(`(?m)^\s*#.*$`).ReplaceAllString(r.text, "")
	assignment := dockerArg
	if name == "Makefile" {
		assignment = makeVariable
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

// expand replaces variables from the inside out. The limits end a variable that refers to itself.
func (r recipe) expand(text string) string {
	for depth := 0; depth < 10 && len(text) < 1<<16; depth++ {
		text = reference.ReplaceAllStringFunc(text, func(ref string) string {
			name, fallback, _ := strings.Cut(strings.Trim(ref, "$(){}"), ":-")
			return cmp.Or(r.variables[name], fallback, unknown)
		})
	}
	return strings.ReplaceAll(text, "$", unknown)
}

// builds lists the recipe's `go build` commands.
func (r recipe) builds() (builds []Target) {
	for _, m := range goBuild.FindAllStringSubmatch(r.text, -1) {
		command, _, _ := strings.Cut(r.expand(m[1]), "&&")
		command, _, _ = strings.Cut(command, ";")
		words, err := shlex.Split(command)
		if err != nil {
			continue
		}
		t := Target{Package: ".", Source: r.name}
		for i := 0; i < len(words); i++ {
			flag, value, joined := strings.Cut(strings.TrimLeft(words[i], "-"), "=")
			if !strings.HasPrefix(words[i], "-") {
				if words[i] != unknown {
					t.Package = words[i]
				}
				continue
			}
			if !joined && slices.Contains(valueFlags, flag) && i+1 < len(words) {
				i++
				value = words[i]
			}
			switch {
			case flag == "ldflags":
				t.LDFlags = knownAssignments(value)
			case flag == "tags" && !strings.Contains(value, unknown):
				t.Tags = value
			case flag == "o":
				t.output = filepath.Base(value)
			}
		}
		if strings.HasSuffix(t.Package, ".go") {
			t.Package = filepath.Dir(t.Package)
		}
		builds = append(builds, t)
	}
	return builds
}

// knownAssignments keeps those -X flags of the linker whose value is known.
func knownAssignments(ldflags string) string {
	words, _ := shlex.Split(ldflags)
	var kept []string
	for i, word := range words {
		word, joined := strings.CutPrefix(word, "-X=")
		if (joined || i > 0 && words[i-1] == "-X") && linkerValue.MatchString(word) && !strings.Contains(word, "'") {
			kept = append(kept, "-X '"+word+"'")
		}
	}
	return strings.Join(kept, " ")
}

// Image is what the last stage of a project's Dockerfile says about its container.
type Image struct {
	Entrypoint, Cmd []string
	WorkDir         string
	// Env holds entries of the form KEY=VALUE.
	Env []string
	// Files maps paths in the container to the project's files that are copied there.
	Files map[string]string
}

// ReadImage reads the Dockerfile in dir. Without one, the Image is empty.
func ReadImage(dir string) Image {
	r := readRecipe(dir, dockerfileIn(dir))
	image := Image{WorkDir: "/", Files: map[string]string{}}
	for line := range strings.Lines(r.text) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var words []string
		if rest = r.expand(rest); json.Unmarshal([]byte(rest), &words) != nil {
			words, _ = shlex.Split(rest)
		}
		if len(words) == 0 {
			continue
		}
		switch strings.ToUpper(instruction) {
		case "FROM":
			image = Image{WorkDir: "/", Files: map[string]string{}}
		case "ENTRYPOINT":
			image.Entrypoint = words
		case "CMD":
			image.Cmd = words
		case "WORKDIR":
			image.WorkDir = image.resolve(words[0])
		case "ENV":
			if !strings.Contains(words[0], "=") {
				words = []string{words[0] + "=" + strings.Join(words[1:], " ")}
			}
			image.Env = append(image.Env, slices.DeleteFunc(words, func(w string) bool { return strings.Contains(w, unknown) })...)
		case "COPY", "ADD":
			image.copy(dir, words)
		}
	}
	return image
}

func (image *Image) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(image.WorkDir, path)
}

// copy notes the files of a COPY instruction. Those of another stage do not
// exist here, and the whole project is left out, since it may hold the user's credentials.
func (image *Image) copy(dir string, words []string) {
	if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "--from") }) {
		return
	}
	destination := words[len(words)-1]
	for _, source := range words[:len(words)-1] {
		info, err := os.Stat(filepath.Join(dir, source))
		if err != nil || !filepath.IsLocal(source) || filepath.Clean(source) == "." {
			continue
		}
		target := image.resolve(destination)
		if !info.IsDir() && (strings.HasSuffix(destination, "/") || destination == ".") {
			target = filepath.Join(target, filepath.Base(source))
		}
		if target != "/" {
			image.Files[target] = filepath.Join(dir, source)
		}
	}
}

func dockerfileIn(dir string) string {
	for _, name := range []string{"Containerfile", "build/Dockerfile"} {
		if _, err := os.Stat(filepath.Join(dir, "Dockerfile")); err != nil {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return name
			}
		}
	}
	return "Dockerfile"
}
