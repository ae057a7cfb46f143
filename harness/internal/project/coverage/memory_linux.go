package coverage

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/reconform/reconform/harness/internal/base/proc"
)

// memory reads the counters of a program's processes. It needs no symbols, which most operators are built without.
type memory struct {
	program os.FileInfo
	entry   uint64
	// variables is the section at whose end the linker puts the counters, and data has the program's initialised variables.
	variables span
	data      []span
	// counters is known once a process has been read.
	counters atomic.Pointer[span]
}

// span is a range of addresses, as the program's file gives them.
type span struct{ start, size uint64 }

func newMemory(program string) (*memory, error) {
	info, err := os.Stat(program)
	if err != nil {
		return nil, err
	}
	file, err := elf.Open(program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	defer file.Close()
	m := &memory{program: info, entry: file.Entry}
	if section := file.Section(".noptrbss"); section != nil {
		m.variables = span{section.Addr, section.Size}
	}
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_W != 0 {
			m.data = append(m.data, span{segment.Vaddr, segment.Filesz})
		}
	}
	return m, nil
}

// read returns the counters of the program, which is the process root or one of its descendants.
func (m *memory) read(root int) (counters, error) {
	pid, found := m.find(root)
	if !found {
		return nil, errors.New("the program is not running")
	}
	file, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	entry, err := entryOf(pid)
	if err != nil {
		return nil, err
	}
	// A position-independent program lies as far from its addresses as its entry point does.
	p := process{file, entry - m.entry}
	at, err := m.locate(p)
	if err != nil {
		return nil, err
	}
	// The program runs on, so one reading may have a function's counters without its header. Two that agree cannot.
	for before := counters(nil); ; {
		now, err := wordsAt[uint32](p, at)
		if err != nil || before.hasSameZeros(now) {
			return now, err
		}
		before = now
	}
}

func (m *memory) find(pid int) (_ int, found bool) {
	if info, err := os.Stat(fmt.Sprintf("/proc/%d/exe", pid)); err == nil && os.SameFile(info, m.program) {
		return pid, true
	}
	for _, child := range proc.Children(pid) {
		if descendant, found := m.find(child); found {
			return descendant, true
		}
	}
	return 0, false
}

// locate finds the runtime's moduledata, in which the bounds of the counters follow those of their section.
func (m *memory) locate(p process) (span, error) {
	if known := m.counters.Load(); known != nil {
		return *known, nil
	}
	first := m.variables.start + p.shift
	last := first + m.variables.size
	for _, segment := range m.data {
		const alignment = 8
		words, err := wordsAt[uint64](p, span{segment.start &^ (alignment - 1), segment.size})
		if err != nil {
			return span{}, err
		}
		for ; len(words) >= 4; words = words[1:] {
			start, end := words[2], words[3]
			if words[0] == first && words[1] == last && first <= start && start < end && end <= last {
				found := span{start - p.shift, end - start}
				m.counters.Store(&found)
				return found, nil
			}
		}
	}
	return span{}, errors.New("the program's counters were not found")
}

// process is the memory of one, and by how much its addresses differ from those of the program's file.
type process struct {
	memory io.ReaderAt
	shift  uint64
}

func wordsAt[W uint32 | uint64](p process, at span) ([]W, error) {
	words := make([]W, at.size/uint64(binary.Size(W(0))))
	return words, binary.Read(io.NewSectionReader(p.memory, int64(at.start+p.shift), int64(at.size)), binary.NativeEndian, words)
}

func entryOf(pid int) (uint64, error) {
	const atEntry = 9 // See getauxval(3).
	vector, err := os.ReadFile(fmt.Sprintf("/proc/%d/auxv", pid))
	for ; len(vector) >= 16; vector = vector[16:] {
		if binary.NativeEndian.Uint64(vector) == atEntry {
			return binary.NativeEndian.Uint64(vector[8:]), nil
		}
	}
	return 0, errors.Join(errors.New("the process has no entry point"), err)
}
