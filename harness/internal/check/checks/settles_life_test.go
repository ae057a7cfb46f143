package checks

import (
	"testing"
	"time"

	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func TestTheIntervalThatASpecAsksFor(t *testing.T) {
	none := limits.Time.Life
	for spec, want := range map[string]time.Duration{
		`schedule: "*/5 * * * *"`:                 time.Minute,
		`schedule: "TZ=UTC 0 3 * * MON"`:          time.Minute,
		`schedule: "@daily"`:                      time.Minute,
		`sleepAt: "20:00"`:                        time.Minute,
		`refresh: 20s, backup: 1h30m`:             20 * time.Second,
		`sync: "@every 10m"`:                      10 * time.Minute,
		`syncIntervalSeconds: 15`:                 15 * time.Second,
		`resources: {limits: {cpu: 5m}}`:          none,
		`timeout: 5s, probe: {periodSeconds: 10}`: none,
		`image: "valkey:8", replicas: 20`:         none,
		`motto: "it takes 5 long hours"`:          none,
	} {
		if got := shortestInterval(cache(t, spec)); got != want {
			t.Errorf("%s: got %s, want %s", spec, got, want)
		}
	}
}

func TestThePeriodOfChanges(t *testing.T) {
	for name, c := range map[string]struct {
		seconds []float64
		want    time.Duration
	}{
		"a timer, later seen less often":  {[]float64{20, 40, 60, 80, 200, 900, 4000}, 20 * time.Second},
		"two writes each time":            {[]float64{0, 0.1, 60, 60.1, 120, 180, 240, 300, 360}, time.Minute},
		"a rollout in a few steps":        {[]float64{10, 20, 30, 40}, 0},
		"one quick pair among daily ones": {[]float64{0, 5, 86405, 172805, 259205, 345605, 432005}, 24 * time.Hour},
	} {
		var writes []trace.Write
		var indexes []int
		for i, s := range c.seconds {
			writes, indexes = append(writes, trace.Write{Time: time.UnixMilli(int64(s * 1000))}), append(indexes, i)
		}
		if got, _ := periodOf(writes, indexes); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestALifeThatWasCutShortIsNotJudged(t *testing.T) {
	made := seen{children: []string{"Service a"}}
	in := Input{Record: recordOf(t, history.New(cache(t, "")), made), Facts: Facts{ClockMoves: true}}
	for lived, want := range map[time.Duration]string{time.Hour: "not judged", limits.Time.Life: "held"} {
		r := recordOf(t, settlesCheck.Plan(in)[0].History, made)
		r.Now().Wall = r.Before().Now().Wall.Add(lived)
		expect(t, lived.String(), settlesCheck.Judge(caseOf(r)), want)
	}
}
