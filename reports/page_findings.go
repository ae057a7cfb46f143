package reports

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

type checkEntry struct {
	CheckFinding
	Open bool
}

// Accept is the command that adds the finding to knownFindings.
func (e checkEntry) Accept() string {
	return "reconform accept " + shellWord(e.ID) + " --reason TEXT"
}

// A fileLink leads to a file in the folder of the reports.
type fileLink struct{ Name, URL string }

// Files are the finding's script and the issue beside it. A script outside the folder of the reports gets no link.
func (e checkEntry) Files() []fileLink {
	if !fs.ValidPath(e.Script) {
		return nil
	}
	return []fileLink{newFileLink(e.Script), newFileLink(path.Join(path.Dir(e.Script), IssueName))}
}

// newFileLink escapes each part of the path and begins with "./", so that no text can name a scheme or a host.
func newFileLink(file string) fileLink {
	parts := []string{"."}
	for part := range strings.SplitSeq(file, "/") {
		parts = append(parts, url.PathEscape(part))
	}
	return fileLink{path.Base(file), strings.Join(parts, "/")}
}

// InFolder puts a shell comment above a command, so that a copy of it still says where to run it.
// The folder is quoted even there, because an interactive zsh does not take "#" for a comment by default.
func (p page) InFolder(command string) string {
	folder := "the folder where reconform was run"
	if p.Folder != "" {
		folder = shellWord(p.Folder)
	}
	return "# Run this in " + folder + "\n" + command
}

func shellWord(s string) string { return shellescape.Quote(oneLineKeepingSpaces(s)) }

// findingFilters hold what the findings of a check can be narrowed to.
type findingFilters struct {
	Standings     []standingCount
	Checks, Kinds []string
}

func newFindingFilters(findings []CheckFinding) findingFilters {
	return findingFilters{
		Standings: countStandings(findings),
		Checks:    distinct(findings, func(f CheckFinding) string { return f.Check }),
		Kinds:     distinct(findings, func(f CheckFinding) string { return f.Kind }),
	}
}

func distinct(findings []CheckFinding, name func(CheckFinding) string) (names []string) {
	for _, f := range findings {
		if name(f) != "" {
			names = append(names, name(f))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type standingCount struct {
	Standing string
	N        int
}

func countStandings(findings []CheckFinding) (counts []standingCount) {
	for _, standing := range findingStandings {
		if n := countFunc(findings, func(f CheckFinding) bool { return f.Standing() == standing }); n > 0 {
			counts = append(counts, standingCount{standing, n})
		}
	}
	return counts
}
