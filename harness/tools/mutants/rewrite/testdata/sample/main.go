// Command sample has a mutant of each kind, and prints something else under each.
package main

import (
	"errors"
	"fmt"
)

func main() {
	small, even, total := true, false, 0
	total += 5
	if small && even {
		total = -1
	}
	patch := map[string]int{"resourceVersion": 7}
	defer fmt.Println(total, patch, veto())
}

func veto() error { return errors.New("refused") }
