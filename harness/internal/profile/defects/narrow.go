package defects

import (
	"errors"
	"fmt"
	"io"
)

// Narrow leaves out the defects that show only on the other sort of kcp, and prints a line for each.
func (h Hunt) Narrow(realKcp bool, w io.Writer) (kept Hunt, _ error) {
	for _, t := range h {
		switch {
		case !realKcp && t.scenario.NeedsKcp != "":
			fmt.Fprintf(w, "left out  %s/%s: %s needs real kcp (--kcp)\n", t.controller, t.Name, t.Scenario)
		case realKcp && t.scenario.Profile.UsesKcp() && (t.Perturb != "" || t.scenario.NeedsStandIn != ""):
			fmt.Fprintf(w, "left out  %s/%s: it shows only on the stand-in for kcp\n", t.controller, t.Name)
		default:
			kept = append(kept, t)
		}
	}
	if kept == nil {
		return nil, errors.New("every defect that matches was left out")
	}
	return kept, nil
}
