package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"
)

const repository = "../../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	codeSpan    = regexp.MustCompile("`([^`\n]+)`")
	makeTarget  = regexp.MustCompile(`(?m)^([a-z-]+):`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	localLink   = regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`)
	notInAnchor = regexp.MustCompile(`[^\w -]`)
)

// read returns the text of each file of the repository that a pattern matches.
func read(t *testing.T, patterns ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(repository, pattern))
		if paths == nil {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

func manual(t *testing.T) map[string]string { return read(t, "*.md", "docs/*.md") }

// commands returns the words of each command in a page's shell blocks and code spans.
func commands(page string) (all [][]string) {
	var lines []string
	for _, m := range fencedBlock.FindAllStringSubmatch(page, -1) {
		if m[1] == "sh" || m[1] == "console" {
			lines = append(lines, strings.Split(m[2], "\n")...)
		}
	}
	for _, m := range codeSpan.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		lines = append(lines, m[1])
	}
	for _, line := range lines {
		for command := range strings.SplitSeq(strings.TrimPrefix(line, "$ "), " && ") {
			if words, _ := shlex.Split(command); len(words) > 1 {
				all = append(all, words)
			}
		}
	}
	return all
}

func parseCommand(args []string) error {
	root := newRootCommand("")
	root.InitDefaultCompletionCmd()
	cmd, rest, err := root.Find(args)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	return cmd.ParseFlags(rest)
}

func makeTargets(t *testing.T) (targets []string) {
	t.Helper()
	for _, text := range read(t, "Makefile", ".make/*.mk") {
		for _, m := range makeTarget.FindAllStringSubmatch(text, -1) {
			targets = append(targets, m[1])
		}
	}
	return targets
}

func TestManualNamesCommandsThatExist(t *testing.T) {
	targets := makeTargets(t)
	checked := map[string]int{}
	for path, page := range manual(t) {
		for _, words := range commands(page) {
			program := filepath.Base(words[0])
			checked[program]++
			switch program {
			case "reconform":
				if err := parseCommand(words[1:]); err != nil {
					t.Errorf("%s: %q: %v", path, words, err)
				}
			case "make":
				for _, word := range words[1:] {
					if !strings.Contains(word, "=") && !slices.Contains(targets, word) {
						t.Errorf("%s: %q: there is no target %s", path, words, word)
					}
				}
			}
		}
	}
	if checked["reconform"] == 0 || checked["make"] == 0 {
		t.Errorf("the manual's commands were not found: %v", checked)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := manual(t)
	for path, page := range pages {
		for _, m := range localLink.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
			target := path
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(path), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if m[2] != "" && !slices.Contains(anchors(pages[target]), m[2]) {
				t.Errorf("%s: %s has no heading #%s", path, target, m[2])
			}
		}
	}
}

func anchors(page string) (all []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		all = append(all, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return all
}
