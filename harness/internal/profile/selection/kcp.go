package selection

import (
	"cmp"
	"io"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/realkcp"
	"github.com/reconform/reconform/reports"
)

// placeInKcp skips a job that needs the other sort of kcp, and gives one on real kcp its workspaces and more time.
func (s *Selection) placeInKcp(job runner.Job) runner.Job {
	switch onKcp := s.kcp != nil && job.Profile.UsesKcp(); {
	case !onKcp && job.NeedsKcp != "":
		job.Skip = cmp.Or(job.Skip, "it needs real kcp (--kcp): "+job.NeedsKcp)
	case onKcp && job.NeedsStandIn != "":
		job.Skip = cmp.Or(job.Skip, "it needs the stand-in for kcp: "+job.NeedsStandIn)
	case onKcp:
		skip := job.Skip
		job = runner.ScenarioJob(job.Scenario, job.Sandbox.Subject, job.Timeout+limits.Time.Binding)
		job.Skip, job.Driver = skip, s.kcp.Driver(job.Driver, job.Workspaces)
	}
	return job
}

// Setup starts real kcp, if it was chosen and any of the jobs will use it. It tells log when kcp is up.
func (s *Selection) Setup(jobs []runner.Job, log io.Writer) runner.Setup {
	if s.kcp == nil || !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Skip == "" && j.Profile.UsesKcp() }) {
		return runner.Bare{}
	}
	return realkcp.Setup{Program: s.kcp, Log: log}
}

// KcpVersion says for a report what plays kcp. It is empty if no profile has that part.
func (s *Selection) KcpVersion() string {
	switch {
	case s.kcp != nil:
		return s.kcp.Version
	case slices.ContainsFunc(s.Profiles, (*catalog.Profile).UsesKcp):
		return reports.StandIn
	}
	return ""
}
