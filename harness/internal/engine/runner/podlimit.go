package runner

import (
	"fmt"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

// podLimitNote says so if a namespace has met the fakes' limit, which a failure would otherwise blame on the subject.
// It reads the trace, because the namespace is gone by the time that a failure is reported.
func podLimitNote(writes []trace.Write) string {
	pods := map[string]int{}
	for _, w := range writes {
		switch {
		case w.Resource.Group != "" || w.Resource.Resource != "pods":
		case w.Gone:
			pods[w.Namespace]--
		case w.Created && w.Subresource == "":
			pods[w.Namespace]++
			if pods[w.Namespace] >= cluster.PodLimit {
				return fmt.Sprintf("\nnamespace %s reached %d Pods, and the cluster fakes create no more than that; "+
					"--cluster real has no such limit", w.Namespace, cluster.PodLimit)
			}
		}
	}
	return ""
}
