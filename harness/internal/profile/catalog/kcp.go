package catalog

import (
	"cmp"
	"io"
	"slices"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/runner"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
	"github.com/reconform/reconform/reports"
)

// placeInKcp skips a job that needs the other sort of kcp, and gives one on real kcp its workspaces and more time.
func (s *Selection) placeInKcp(c *Scenario, job runner.Job) runner.Job {
	switch onKcp := s.kcp != nil && c.Profile.UsesKcp(); {
	case !onKcp && c.NeedsKcp != "":
		job.Skip = cmp.Or(job.Skip, "it needs real kcp (--kcp): "+c.NeedsKcp)
	case onKcp && c.NeedsStandIn != "":
		job.Skip = cmp.Or(job.Skip, "it needs the stand-in for kcp: "+c.NeedsStandIn)
	case onKcp:
		skip := job.Skip
		job = c.Job(job.Sandbox.Subject, job.Timeout+limits.Time.Binding)
		job.Skip, job.Driver = skip, s.kcp.Driver(job.Driver, c.Workspaces)
	}
	return job
}

// Setup starts real kcp, if it was chosen and any of the jobs will use it. It tells log when kcp is up.
func (s *Selection) Setup(jobs []runner.Job, log io.Writer) runner.Setup {
	if s.kcp == nil || !slices.ContainsFunc(jobs, func(j runner.Job) bool { return j.Skip == "" && s.Profiles.Find(j.Profile).UsesKcp() }) {
		return runner.Bare{}
	}
	return kcp.Setup{Program: s.kcp, Log: log}
}

// KcpVersion says for a report what plays kcp. It is empty if no profile has that part.
func (s *Selection) KcpVersion() string {
	switch {
	case s.kcp != nil:
		return s.kcp.Version
	case slices.ContainsFunc(s.Profiles, (*Profile).UsesKcp):
		return reports.StandIn
	}
	return ""
}
