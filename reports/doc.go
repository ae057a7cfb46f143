// Package reports holds the result of a run and writes it out.
//
// Text from a subject or a scenario stays text. Control characters and those that reorder text are spelled out,
// as \x1b, everywhere but in report.json. summary.md puts all such text in code, so it mentions nobody and links
// nowhere. The page's content security policy allows only its own script and style.
//
// junit.xml has the format of junit-10.xsd of Jenkins' xUnit plugin. It has a suite for each profile, and one
// named replays with a failed case for each finding. A known failure, a known bug, an unproven finding, advice and
// whatever a check has left out are skipped cases, and a warning is system-out. A run that is incomplete, or ran
// nothing, adds a case in error, so the file is red whenever the exit code is not 0.
//
// In the page, index.html#PROFILE/SCENARIO and index.html#finding:ID link to one entry. In findings.sarif, which is
// SARIF 2.1.0, a bug that fails the run is an error, advice and known findings are notes, and the rest are warnings.
package reports
