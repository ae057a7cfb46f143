package inputs

import (
	"cmp"
	"regexp/syntax"
	"slices"

	"k8s.io/utils/ptr"
)

// maxPadding bounds the characters that are added to a string to reach its minimum length.
const maxPadding = 4096

// matching builds strings from a schema's pattern and minimum length. The caller checks them, as anchors and maximums are passed over.
func matching(s *Schema) (texts []string) {
	pattern, err := syntax.Parse(cmp.Or(s.Pattern, "[a-z]+"), syntax.Perl)
	if err != nil {
		return nil
	}
	shortest := int(min(ptr.Deref(s.MinLength, 0), maxPadding))
	for choice := range 4 {
		bare := speller{choice: choice}
		bare.spell(pattern)
		for _, spare := range []int{shortest - len(bare.text), 1, shortest} {
			w := speller{choice: choice, spare: spare}
			w.spell(pattern)
			// A pattern with no anchor at its end matches whatever follows.
			for len(w.text) < shortest {
				w.text = append(w.text, 'a')
			}
			if len(w.text) > 0 {
				texts = append(texts, string(w.text))
			}
		}
	}
	return texts
}

// A speller writes one string that a regular expression matches.
type speller struct {
	text []rune
	// choice picks among alternatives and characters.
	choice int
	// spare is how many characters it may still spend on optional repeats.
	spare int
}

func (w *speller) spell(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		w.text = append(w.text, re.Rune...)
	case syntax.OpCharClass:
		w.pick(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.pick([]rune{'a', 'z'})
	case syntax.OpAlternate:
		w.spell(re.Sub[w.choice%len(re.Sub)])
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range re.Sub {
			w.spell(part)
		}
	case syntax.OpQuest:
		w.repeat(re.Sub[0], 0, 1)
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	default: // The others match no character.
	}
}

// repeat has no upper bound if most is negative.
func (w *speller) repeat(re *syntax.Regexp, fewest, most int) {
	for range fewest {
		w.spell(re)
	}
	for n := fewest; n != most && w.spare > 0; n++ {
		spare, length := w.spare, len(w.text)
		w.spare--
		w.spell(re)
		w.spare = spare - max(1, len(w.text)-length)
	}
}

// pick writes a character of a class, which is given as pairs of bounds. It prefers letters and digits.
func (w *speller) pick(class []rune) {
	var members []rune
	for _, r := range "abcd1234efghijklmnopqrstuvwxyz567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:" {
		for bounds := range slices.Chunk(class, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				members = append(members, r)
			}
		}
	}
	if len(members) == 0 {
		members = class
	}
	if len(members) > 0 {
		w.text = append(w.text, members[w.choice%len(members)])
	}
}
