package clock

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// program is a Go program whose time we set.
//
// Go's runtime reads the time by calling the kernel's vDSO through a pointer. That pointer is made to lead to a stub,
// which calls the kernel's function and adds an offset. The stub lies in unused bytes at the end of the process's own copy of the vDSO.
// Code in C keeps real time, so a library that sleeps until an absolute time does not oversleep.
type program struct {
	memory *os.File
	// offsets is the address of the two that the stub adds, to the wall time and to the monotonic time.
	offsets int64
	// joined is what the clock had skipped when the program was given it. Its timers are moved by what is skipped after that.
	joined, monotonic time.Duration
}

const (
	pageSize = 4096
	stubSize = 128
)

// stub returns the code that stands at an address, and calls the function at another. The offsets are in its last 16 bytes.
func stub(at, original int64) []byte {
	code := []byte{0x57, 0x56, 0x50, 0xe8} // push rdi; push rsi; push rax, which aligns the stack; call original
	code = binary.LittleEndian.AppendUint32(code, uint32(original-(at+int64(len(code))+4)))
	code = append(code, 0x59, 0x5e, 0x5f, 0x48, 0x8d, 0x0d) // pop rcx; pop rsi; pop rdi; lea rcx, [offsets]
	code = binary.LittleEndian.AppendUint32(code, uint32(stubSize-16-(len(code)+4)))
	code = append(code,
		0x83, 0xe7, 0x01, // and edi, 1: CLOCK_REALTIME is 0, and CLOCK_MONOTONIC is 1
		0x48, 0x8b, 0x04, 0xf9, // mov rax, [rcx+rdi*8]
		0x48, 0x03, 0x46, 0x08, // add rax, [rsi+8], the nanoseconds
		0x31, 0xd2, // xor edx, edx
		0xb9, 0x00, 0xca, 0x9a, 0x3b, // mov ecx, 1000000000
		0x48, 0xf7, 0xf1, // div rcx
		0x48, 0x01, 0x06, // add [rsi], rax
		0x48, 0x89, 0x56, 0x08, // mov [rsi+8], rdx
		0x31, 0xc0, // xor eax, eax
		0xc3, // ret
	)
	return append(code, make([]byte, stubSize-len(code))...)
}

// attach gives the process a clock that does not differ from the real one yet. It may be running meanwhile.
func (p *process) attach(skipped time.Duration) (err error) {
	executable, err := elf.Open(p.path("exe"))
	if err != nil {
		return err
	}
	defer executable.Close()
	variables := executable.Section(".noptrbss") // Only Go's linker makes it.
	if variables == nil || executable.Machine != elf.EM_X86_64 {
		return errNotGo
	}
	vdso, entry, err := p.addresses()
	if err != nil {
		return err
	}
	memory, err := os.OpenFile(p.path("mem"), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = memory.Close() // The first error says more.
		}
	}()
	function, spare, err := readVDSO(memory, vdso)
	if err != nil {
		return err
	}
	// A position-independent program lies as far from its addresses as its entry point does.
	pointer, err := findWord(memory, int64(variables.Addr)+entry-int64(executable.Entry), int64(variables.Size), function)
	if err != nil {
		return err
	}
	if _, err := memory.WriteAt(stub(spare, function), spare); err != nil {
		return err
	}
	if _, err := memory.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(spare)), pointer); err != nil {
		return err
	}
	p.program = &program{memory: memory, offsets: spare + stubSize - 16, joined: skipped}
	return nil
}

// addresses reads where the kernel has put the vDSO and the program's entry point.
func (p *process) addresses() (vdso, entry int64, _ error) {
	const atEntry, atSysinfoEhdr = 9, 33 // See getauxval(3).
	vector, err := os.ReadFile(p.path("auxv"))
	values := map[uint64]int64{}
	for ; len(vector) >= 16; vector = vector[16:] {
		values[binary.LittleEndian.Uint64(vector)] = int64(binary.LittleEndian.Uint64(vector[8:]))
	}
	return values[atSysinfoEhdr], values[atEntry], err
}

// readVDSO returns the address of clock_gettime, and of the room for the stub.
func readVDSO(memory io.ReaderAt, start int64) (function, spare int64, _ error) {
	const longest = 16 * pageSize
	image, err := elf.NewFile(io.NewSectionReader(memory, start, longest))
	if err != nil {
		return 0, 0, fmt.Errorf("reading its vDSO: %w", err)
	}
	symbols, _ := image.DynamicSymbols() // Without them, the function is not found.
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__vdso_clock_gettime" })
	j := slices.IndexFunc(image.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD })
	if i < 0 || j < 0 {
		return 0, 0, errors.New("its vDSO has no clock_gettime")
	}
	load := image.Progs[j]
	used := int64(load.Memsz)
	spare = (used+pageSize-1)/pageSize*pageSize - stubSize
	if spare < used {
		return 0, 0, errors.New("its vDSO has no room to spare")
	}
	return start + int64(symbols[i].Value-load.Vaddr), start + spare, nil
}

// findWord returns the address of a value within a range of memory.
func findWord(memory io.ReaderAt, start, size, value int64) (int64, error) {
	chunk, word := make([]byte, 16*pageSize), binary.LittleEndian.AppendUint64(nil, uint64(value))
	for at := start; at < start+size; at += int64(len(chunk)) {
		n, err := memory.ReadAt(chunk[:min(int64(len(chunk)), start+size-at)], at)
		if err != nil {
			return 0, err
		}
		if i := bytes.Index(chunk[:n], word); i >= 0 {
			return at + int64(i), nil
		}
	}
	return 0, errors.New("its runtime does not read the time from the vDSO")
}

// set says what the clock has skipped in all, and how far ahead its wall time is.
func (p *program) set(skipped, ahead time.Duration) {
	p.monotonic = skipped - p.joined
	offsets := binary.LittleEndian.AppendUint64(nil, uint64(ahead))
	offsets = binary.LittleEndian.AppendUint64(offsets, uint64(p.monotonic))
	_, _ = p.memory.WriteAt(offsets, p.offsets) // It has worked before, so it fails only if the process has ended.
}
