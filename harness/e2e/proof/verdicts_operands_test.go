//go:build long

package proof

// operandRows have an operator that applies no update until its server answers. Without the server, that is the row waits-for-operand.
var operandRows = []row{{
	name: "operand-answers-twin", defects: "fixed-checksum", quirks: "answering-operand", checks: "update", vary: "evictionPolicy",
	runsServer: true,
	want:       oneBug("update", "checksum"),
}, {
	// The server exits on any further argument, which is no fault of the operator's.
	name: "operand-refuses-input", quirks: "answering-operand", checks: "update", vary: "evictionPolicy,extraArgs",
	runsServer: true,
	want:       nothing,
}, {
	// Here the same inputs work when they are created, and it is the update that breaks the server.
	name: "operand-refuses-input-twin", defects: "repeated-argument", quirks: "answering-operand", checks: "update", vary: "evictionPolicy",
	runsServer: true,
	want:       outcome{verdict: "partial", findings: []finding{{"unproven", anyCheck, "exits with 1: .*unknown argument"}}},
}}
