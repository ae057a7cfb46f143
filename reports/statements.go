package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
)

// ProfileName is the file that has a report's Statements in the form that `go tool cover` reads.
const ProfileName = "coverage.out"

// listedFunctions is how many of the functions that were not reached are named.
const listedFunctions = 10

// Statements says how much of the operator's own code `reconform check --cover` has reached. Generated files are left out.
type Statements struct {
	// Total and Reached are set by Tally.
	Total   int `json:"total"`
	Reached int `json:"reached"`
	// CutShort counts the operator's processes that ended before their last counters could be read.
	CutShort int `json:"cutShort,omitempty"`
	// Unreached is set by Tally: the largest functions of which nothing was reached, without their blocks.
	Unreached []Function `json:"unreached,omitempty"`
	Functions []Function `json:"functions"`
}

// Function is one of the operator's, with the function literals in it.
type Function struct {
	// Name reads as "CacheReconciler.Reconcile", and File as "example.com/operator/internal/cache.go".
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// Total and Reached count statements, and are set by Tally.
	Total   int     `json:"total"`
	Reached int     `json:"reached"`
	Blocks  []Block `json:"blocks,omitempty"`
}

// Block is a series of statements without a branch. Its text is that of a line of Go's profile, after the file's name.
type Block struct {
	StartLine, StartColumn, EndLine, EndColumn int
	Statements                                 int
	Reached                                    bool
}

const blockFormat = "%d.%d,%d.%d %d %d"

func (b Block) String() string {
	count := 0
	if b.Reached {
		count = 1
	}
	return fmt.Sprintf(blockFormat, b.StartLine, b.StartColumn, b.EndLine, b.EndColumn, b.Statements, count)
}

// MarshalText keeps a block to one line of report.json.
func (b Block) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// UnmarshalText reads what MarshalText writes.
func (b *Block) UnmarshalText(text []byte) error {
	var count int
	_, err := fmt.Sscanf(string(text), blockFormat, &b.StartLine, &b.StartColumn, &b.EndLine, &b.EndColumn, &b.Statements, &count)
	if err != nil {
		return fmt.Errorf("the block %q: %w", text, err)
	}
	b.Reached = count > 0
	return nil
}

// String reads as "412 of 640 statements reached (64.4%)".
func (s *Statements) String() string {
	return fmt.Sprintf("%d of %d statements reached (%.1f%%)", s.Reached, s.Total, 100*float64(s.Reached)/float64(max(s.Total, 1)))
}

// Details says why the figure may be too low, and names the largest functions that were not reached.
func (s *Statements) Details() (lines []string) {
	if s.CutShort > 0 {
		lines = append(lines, fmt.Sprintf(
			"this is a lower bound: %d of the operator's processes ended before their last counters could be read", s.CutShort))
	}
	for _, f := range s.Unreached {
		lines = append(lines, fmt.Sprintf("not reached: %s, %s (%s:%d)", f.Name, plural(f.Total, "statement"), f.File, f.Line))
	}
	return lines
}

func (s *Statements) tally() {
	s.Total, s.Reached, s.Unreached, s.Functions = 0, 0, nil, orEmpty(s.Functions)
	for i := range s.Functions {
		f := &s.Functions[i]
		f.Total, f.Reached = 0, 0
		for _, b := range f.Blocks {
			f.Total += b.Statements
			if b.Reached {
				f.Reached += b.Statements
			}
		}
		s.Total += f.Total
		s.Reached += f.Reached
		if f.Reached == 0 && f.Total > 0 {
			s.Unreached = append(s.Unreached, Function{Name: f.Name, File: f.File, Line: f.Line, Total: f.Total})
		}
	}
	slices.SortStableFunc(s.Unreached, func(a, b Function) int { return cmp.Compare(b.Total, a.Total) })
	s.Unreached = s.Unreached[:min(len(s.Unreached), listedFunctions)]
}

// statements is nil unless the run had --cover.
func (r *Report) statements() *Statements { return cmp.Or(r.Coverage, &Coverage{}).Statements }

// sourceDigest is the same for runs that have measured the same blocks, and empty for one that has measured none.
func (r *Report) sourceDigest() string {
	if r.statements() == nil {
		return ""
	}
	digest := sha256.New()
	for _, f := range r.statements().Functions {
		fmt.Fprintf(digest, "%q %d\n", f.File, len(f.Blocks))
		for _, b := range f.Blocks {
			b.Reached = false
			fmt.Fprintln(digest, b)
		}
	}
	return fmt.Sprintf("%.6x", digest.Sum(nil))
}

// joinStatements gives the whole run what any shard has reached. Those that have measured anything have the same blocks.
func (r *Report) joinStatements(parts []part) {
	var whole *Statements
	var unmeasured []string
	for _, p := range parts {
		switch shard := p.statements(); {
		case shard == nil:
			unmeasured = append(unmeasured, fmt.Sprintf("%d/%d", p.Shard.Index, p.Shard.Count))
		case whole == nil:
			whole = shard
		default:
			whole.absorb(shard)
		}
	}
	if whole == nil {
		return
	}
	r.Coverage.Statements = whole
	if unmeasured != nil {
		r.Coverage.Limits = append(r.Coverage.Limits,
			"the statements that were reached leave out the shards that measured none: "+strings.Join(unmeasured, ", "))
	}
}

func (s *Statements) absorb(shard *Statements) {
	s.CutShort += shard.CutShort
	for i, f := range shard.Functions {
		for j, b := range f.Blocks {
			if b.Reached {
				s.Functions[i].Blocks[j].Reached = true
			}
		}
	}
}

// writeProfile writes the mode "set", since how often a block has run is not kept.
func writeProfile(w io.Writer, r *Report) error {
	var text strings.Builder
	text.WriteString("mode: set\n")
	for _, f := range r.statements().Functions {
		for _, b := range f.Blocks {
			fmt.Fprintf(&text, "%s:%s\n", oneLine(f.File), b)
		}
	}
	_, err := io.WriteString(w, text.String())
	return err
}
