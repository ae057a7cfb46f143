package coverage

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// counters is a program's array of them. A function that has never been called has only zeros there. Any other
// has the number of its blocks, its package's number counting from 1, its own number, and then a counter for each block.
// That layout, and the format of the file, are those of Go's internal/coverage since Go 1.20.
type counters []uint32

const functionHeader = 3

// union may change c. A word of a header is zero or has one value in every process of a program, so the larger word is the right one.
func (c counters) union(other counters) counters {
	if c == nil {
		return other
	}
	for i, word := range other {
		c[i] = max(c[i], word)
	}
	return c
}

func (c counters) hasSameZeros(other counters) bool {
	return slices.EqualFunc(c, other, func(a, b uint32) bool { return (a == 0) == (b == 0) })
}

// called lists the functions that have reached a block, as a file has them: one after another, with packages counting from 0.
func (c counters) called() (words []uint32, functions int, _ error) {
	for len(c) > 0 {
		if c[0] == 0 {
			c = c[1:]
			continue
		}
		size := functionHeader + int(c[0])
		if size > len(c) {
			return nil, 0, errors.New("the counters in the operator's memory are not laid out as expected")
		}
		// Go's runtime gives its own packages negative numbers.
		if pkg, blocks := int32(c[1]), c[functionHeader:size]; pkg > 0 && slices.Max(blocks) > 0 {
			words = append(append(words, c[0], uint32(pkg-1), c[2]), blocks...)
			functions++
		}
		c = c[size:]
	}
	return words, functions, nil
}

// fileHeader begins a counter file of one segment, which has neither strings nor arguments.
type fileHeader struct {
	Magic                  [4]byte
	Version                uint32
	MetaHash               [16]byte
	Flavor                 uint8
	_                      [7]byte
	Functions              uint64
	StringBytes, ArgsBytes uint32
	// Empty has the lengths of those two tables, and pads them to a word.
	Empty [4]byte
}

type fileFooter struct {
	Magic    [4]byte
	_        [4]byte
	Segments uint32
	_        [4]byte
}

// writeTo adds the counters to a GOCOVERDIR in which the program has described itself, as one more process would.
func (c counters) writeTo(dir string) error {
	descriptions, _ := fs.Glob(os.DirFS(dir), "covmeta.*") // The pattern is well formed.
	if len(descriptions) != 1 {
		return fmt.Errorf("%d programs have written to GOCOVERDIR, where the operator alone was expected", len(descriptions))
	}
	words, functions, err := c.called()
	if err != nil {
		return err
	}
	const plainWords = 1
	magic, hash := [4]byte{0, 'c', 'w', 'm'}, strings.TrimPrefix(descriptions[0], "covmeta.")
	header := fileHeader{Magic: magic, Version: 1, Flavor: plainWords, Functions: uint64(functions), StringBytes: 1, ArgsBytes: 3}
	digest, err := hex.DecodeString(hash)
	if err != nil {
		return fmt.Errorf("%s: %w", descriptions[0], err)
	}
	copy(header.MetaHash[:], digest)
	var file []byte
	for _, part := range []any{header, words, fileFooter{Magic: magic, Segments: 1}} {
		if file, err = binary.Append(file, binary.LittleEndian, part); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "covcounters."+hash+".0.0"), file, 0o600)
}
