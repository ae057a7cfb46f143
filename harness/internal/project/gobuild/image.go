package gobuild

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// home is the operator's HOME. It stands for the one that a base image may set.
const home = "/home/nonroot"

var (
	usualDockerfiles = []string{"Dockerfile", "Containerfile", "build/Dockerfile", "package/Dockerfile", "docker/Dockerfile"}
	dockerfileName   = regexp.MustCompile(`(?i)^(docker|container)file([._-].+)?$|\.(docker|container)file$`)
	shellVariable    = regexp.MustCompile(`\$\{(\w+)\}|\$(\w+)`)
)

// Image is what a project's Dockerfile says about the operator's container.
type Image struct {
	// Dockerfile is relative to the project. It is empty if none was found.
	Dockerfile string
	// Entrypoint and Cmd have the form that Docker gives them: the shell form is a call of /bin/sh.
	Entrypoint, Cmd []string
	WorkDir         string
	// Env holds entries of the form KEY=VALUE.
	Env   []string
	Files Files
}

// Command is the entry point, without the shell that may run it.
func (image Image) Command() []string {
	if words := image.Entrypoint; len(words) == 3 && words[1] == "-c" {
		return strings.Fields(strings.TrimPrefix(words[2], "exec "))
	}
	return image.Entrypoint
}

// ReadImage reads the Dockerfile of the project in dir. Of several files or stages it takes one that has
// one of these names, and else the usual file and its last stage. Without a Dockerfile, the Image is empty.
func ReadImage(dir string, names []string) Image {
	d := dockerfile{dir: dir, path: findDockerfile(dir, names), arguments: map[string]string{}}
	for line := range strings.Lines(readRecipe(dir, d.path).text) {
		line = strings.TrimSpace(line)
		if i := strings.IndexAny(line, " \t"); i > 0 {
			d.run(strings.ToUpper(line[:i]), strings.TrimSpace(line[i:]))
		}
	}
	for _, name := range names {
		if s := d.stage(name); s != nil && len(s.Entrypoint)+len(s.Cmd) > 0 {
			return s.Image
		}
	}
	if len(d.stages) == 0 {
		return d.newStage().Image
	}
	return d.stages[len(d.stages)-1].Image
}

func findDockerfile(dir string, names []string) string {
	for _, path := range usualDockerfiles {
		if _, err := os.Stat(filepath.Join(dir, path)); err == nil {
			return path
		}
	}
	var all []string
	walk(dir, func(within string, entry fs.DirEntry) {
		if !entry.IsDir() && dockerfileName.MatchString(entry.Name()) {
			all = append(all, within)
		}
	})
	for _, name := range names {
		// These are Dockerfile.NAME, NAME.Dockerfile and NAME/Dockerfile.
		named := slices.DeleteFunc(slices.Clone(all), func(path string) bool {
			return !slices.Contains(strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '.' }), name)
		})
		if len(named) == 1 {
			return named[0]
		}
	}
	return ""
}

// dockerfile follows the instructions that need no container.
type dockerfile struct {
	dir, path string
	// arguments are those before the first stage.
	arguments map[string]string
	stages    []*stage
}

type stage struct {
	Image
	name string
	// variables hold what ARG and ENV have set.
	variables map[string]string
	// projectAt is where the whole project has been copied to, if anywhere.
	projectAt string
	// hasOwnCmd is false while Cmd is that of an earlier stage.
	hasOwnCmd bool
}

func (d *dockerfile) newStage() *stage {
	return &stage{Image: Image{Dockerfile: d.path, WorkDir: "/", Files: Files{}}, variables: map[string]string{"HOME": home}}
}

// stage returns the stage of this name, or nil.
func (d *dockerfile) stage(name string) *stage {
	if i := slices.IndexFunc(d.stages, func(s *stage) bool { return s.name != "" && strings.EqualFold(s.name, name) }); i >= 0 {
		return d.stages[i]
	}
	return nil
}

// split expands the variables of an instruction, and returns its words.
func split(text string, variables map[string]string) (words []string) {
	if text = (recipe{variables: variables}).expand(text); json.Unmarshal([]byte(text), &words) != nil {
		words, _ = shlex.Split(text) // Docker says what is wrong with it.
	}
	return words
}

func (d *dockerfile) run(instruction, rest string) {
	if instruction == "FROM" {
		d.from(slices.DeleteFunc(split(rest, d.arguments), isOption))
		return
	}
	if len(d.stages) == 0 {
		d.declare(d.arguments, split(rest, d.arguments)) // Only ARG may come first.
		return
	}
	s := d.stages[len(d.stages)-1]
	words := split(rest, s.variables)
	if len(words) == 0 {
		return
	}
	switch instruction {
	case "ARG":
		d.declare(s.variables, words)
	case "ENV":
		s.setEnv(words)
	case "ENTRYPOINT":
		if s.Entrypoint = s.command(rest); !s.hasOwnCmd {
			s.Cmd = nil
		}
	case "CMD":
		s.Cmd, s.hasOwnCmd = s.command(rest), true
	case "WORKDIR":
		s.WorkDir = s.resolve(words[0])
	case "COPY", "ADD":
		d.copy(s, words)
	}
}

func isOption(word string) bool { return strings.HasPrefix(word, "--") }

// from begins a stage, whose words are IMAGE [AS NAME]. One that builds on an earlier stage has all that this has.
func (d *dockerfile) from(words []string) {
	s := d.newStage()
	if len(words) > 0 && d.stage(words[0]) != nil {
		base := d.stage(words[0])
		s.Image, s.projectAt = base.Image, base.projectAt
		s.Env, s.Files, s.variables = slices.Clone(base.Env), maps.Clone(base.Files), maps.Clone(base.variables)
	}
	if len(words) == 3 {
		s.name = words[2]
	}
	d.stages = append(d.stages, s)
}

func (d *dockerfile) declare(variables map[string]string, words []string) {
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		variables[name] = cmp.Or(value, d.arguments[name], variables[name])
	}
}

func (s *stage) setEnv(words []string) {
	if !strings.Contains(words[0], "=") {
		words = []string{words[0] + "=" + strings.Join(words[1:], " ")}
	}
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		if s.variables[name] = value; !strings.Contains(word, unknown) {
			s.Env = append(s.Env, word)
		}
	}
}

// command reads an ENTRYPOINT or a CMD. A variable that the Dockerfile does not set is left to the Pod, as $(NAME).
func (s *stage) command(text string) (words []string) {
	if json.Unmarshal([]byte(text), &words) != nil {
		words = []string{"/bin/sh", "-c", text}
	}
	for i, word := range words {
		words[i] = shellVariable.ReplaceAllStringFunc(word, func(reference string) string {
			name := strings.Trim(reference, "${}")
			if value := s.variables[name]; value != "" && !strings.Contains(value, unknown) {
				return value
			}
			return "$(" + name + ")"
		})
	}
	return words
}

func (s *stage) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.WorkDir, path)
}

// copy notes the project's files that a COPY instruction takes, directly or from an earlier stage.
// The whole project is left out, since it may hold the user's credentials.
func (d *dockerfile) copy(s *stage, words []string) {
	locate := func(source string) string { return filepath.Join(d.dir, source) }
	for _, word := range words {
		if name, found := strings.CutPrefix(word, "--from="); found {
			locate = func(source string) string { return d.origin(name, filepath.Join("/", source)) }
		}
	}
	if words = slices.DeleteFunc(words, isOption); len(words) < 2 {
		return
	}
	destination := words[len(words)-1]
	intoFolder := strings.HasSuffix(destination, "/") || filepath.Base(destination) == "."
	for _, source := range words[:len(words)-1] {
		pattern, err := filepath.Rel(d.dir, locate(source))
		if pattern == "." || pattern == "*" {
			s.projectAt = s.resolve(destination)
			continue
		} else if err != nil || locate(source) == "" || !filepath.IsLocal(pattern) {
			continue
		}
		matches, _ := fs.Glob(os.DirFS(d.dir), pattern) // A malformed pattern matches nothing.
		for _, match := range matches {
			path, target := filepath.Join(d.dir, match), s.resolve(destination)
			if !isDir(path) && (intoFolder || isDir(s.Files[target]) || slices.Contains(systemFolders, target)) {
				target = filepath.Join(target, filepath.Base(path))
			}
			s.Files.add(target, path)
		}
	}
}

// origin returns the project's file that a path of a stage was copied from, or "".
func (d *dockerfile) origin(stageName, path string) string {
	s := d.stage(stageName)
	if s == nil {
		return ""
	}
	for above := path; ; above = filepath.Dir(above) {
		within := strings.TrimPrefix(path, above)
		switch {
		case s.Files[above] != "":
			return filepath.Join(s.Files[above], within)
		case above == s.projectAt:
			return filepath.Join(d.dir, within)
		case above == "/":
			return ""
		}
	}
}
