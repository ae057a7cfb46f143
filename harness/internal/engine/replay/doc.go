// Package replay runs passing scenarios again with one fault at a time, and compares each such replay with the clean runs.
//
// An ID names the case, the fault, and the request that it strikes: tests/resize:error-500:statefulsets.apps:3.
// If several subjects write, the resource follows the name of one, as in rival,configmaps.
//
// Many replays are alike, because most cases begin the same way. A class is one fault at one sort of moment,
// in whichever case. The moment is known by the write, the test's latest input and the subject's next write.
// One replay of each class runs first, and the rest follow if the budget lasts. It is one that can join the Chain of a
// rarer class, or else the one that gets to its moment with the fewest writes. The classes go in this order:
//
//  1. a deletion that a creation follows, and a state that is never seen;
//  2. any other deletion, and a change of finalizers;
//  3. a write that a write to another object follows;
//  4. the rest, and at last the moments in kuttl's cleanup.
//
// An error counts as one rank lower than a crash at the same write. A 429 comes late, since client-go
// retries it by itself. For the same reason its class is known by the write alone.
//
// A replay's waits skip on the sandbox's clock. The first try waits briefly, so that the subject's slow timers stay as the clean runs
// have left them. A confirmation waits for up to limits.Time.Horizon.
//
// A replay that hides a state leaves out the asserts of the step that made it. It is not planned if that step has
// checks elsewhere, or if it or the next runs a command. Its status and metadata are not compared, since a controller
// may rightly keep a history.
//
// A replay of recorded writes ("up --perturb") sends each write once the state that preceded it has been reached, and
// fails if that state does not come within an hour or, in real time, within --patience. After its fault, it ends with
// the next round of deletions. An object that merely comes and goes more often is no finding there, but one that the
// operator deletes and makes again is.
//
// Failed replays are one finding if they have the same first difference or failed check, the same kind of
// fault (crash and error count as one), and either the same case or the same sort of write. Once a finding is
// confirmed, further such replays are not repeated.
package replay
