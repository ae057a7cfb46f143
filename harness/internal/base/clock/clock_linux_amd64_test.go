package clock

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

const roleVariable = "CLOCK_TEST_FOLLOWER"

func TestMain(m *testing.M) {
	if os.Getenv(roleVariable) == "" {
		os.Exit(m.Run())
	}
	follow()
}

// follow is a program with a ticker, as a leader lock has. For each line that it reads, it sets a timer of that length.
// When that fires, it prints how much monotonic time has passed, and how much wall time.
func follow() {
	go func() {
		for tick := time.Tick(2 * time.Second); ; {
			<-tick
		}
	}()
	fmt.Println("ready")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		d, _ := time.ParseDuration(lines.Text())
		began := time.Now()
		time.AfterFunc(d, func() { fmt.Println(time.Since(began), time.Now().Round(0).Sub(began)) })
		fmt.Println("set")
	}
}

type child struct {
	*Follower
	t      *testing.T
	input  io.Writer
	output *bufio.Scanner
}

func start(t *testing.T, c *Clock, command ...string) child {
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(os.Environ(), roleVariable+"=1")
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	started := child{c.Add("the child", cmd.Process.Pid), t, input, bufio.NewScanner(output)}
	t.Cleanup(func() { _ = cmd.Wait(); started.Leave() })
	started.output.Scan()
	started.Greet()
	return started
}

func (c child) setTimer(d time.Duration) {
	fmt.Fprintln(c.input, d)
	c.output.Scan()
}

func (c child) fired() (monotonic, wall time.Duration) {
	c.output.Scan()
	first, second, _ := strings.Cut(c.output.Text(), " ")
	monotonic, monotonicErr := time.ParseDuration(first)
	wall, wallErr := time.ParseDuration(second)
	if err := errors.Join(monotonicErr, wallErr); err != nil {
		c.t.Fatal(err)
	}
	return monotonic, wall
}

func skipping(t *testing.T, c *Clock) *Clock {
	t.Cleanup(c.Skip())
	return c
}

func TestAWaitFiresAProgramsTimersAndMovesItsWallTime(t *testing.T) {
	for name, command := range map[string][]string{"alone": {os.Args[0]}, "under a shell": {"sh", "-c", `"$0"; true`, os.Args[0]}} {
		t.Run(name, func(t *testing.T) {
			c := skipping(t, &Clock{})
			program := start(t, c, command...)
			program.setTimer(time.Hour)
			c.Wait(t.Context(), c.Now().Add(2*time.Hour), nil)
			monotonic, wall := program.fired()
			if monotonic < time.Hour || monotonic > 91*time.Minute || (wall-monotonic).Abs() > time.Minute {
				t.Errorf("a timer of an hour fired after %s, and %s of wall time", monotonic, wall)
			}
		})
	}
}

func TestALocalClockLeavesTheWallTimeAndItsParentAlone(t *testing.T) {
	parent := &Clock{}
	c := skipping(t, parent.Local())
	program := start(t, c, os.Args[0])
	program.setTimer(time.Hour)
	c.Wait(t.Context(), c.Now().Add(2*time.Hour), nil)
	if monotonic, wall := program.fired(); monotonic < time.Hour || wall > 10*time.Minute || parent.Skipped() != 0 {
		t.Errorf("fired after %s, and %s of wall time; the parent has skipped %s", monotonic, wall, parent.Skipped())
	}
}

func TestAPunctualStretchStopsAtATimerThatATickerHides(t *testing.T) {
	const day = 24 * time.Hour
	c := skipping(t, &Clock{})
	program := start(t, c, os.Args[0])
	appointments := []time.Duration{7*time.Hour + 13*time.Minute, 5*day + 47*time.Minute}
	for _, d := range appointments {
		program.setTimer(d)
	}
	c.Cross(t.Context(), &Stretch{End: c.Now().Add(30 * day), Since: c.Now(), Punctual: true}, nil)
	for _, d := range appointments {
		if monotonic, _ := program.fired(); monotonic < d || monotonic > d+30*time.Second {
			t.Errorf("a timer of %s fired after %s", d, monotonic)
		}
	}
}

func TestAProgramThatStartsLaterHasTheWallTimeAndARewindTakesItBack(t *testing.T) {
	c := skipping(t, &Clock{})
	c.Wait(t.Context(), c.Now().Add(48*time.Hour), nil)
	program := start(t, c, os.Args[0])
	program.setTimer(time.Hour)
	c.Rewind()
	c.Wait(t.Context(), c.Now().Add(2*time.Hour), nil)
	if monotonic, wall := program.fired(); (monotonic - wall - 48*time.Hour).Abs() > 10*time.Minute {
		t.Errorf("fired after %s, and %s of wall time, which should be two days less", monotonic, wall)
	}
}

func TestAProgramThatIsNotGoKeepsTheClockStill(t *testing.T) {
	c := skipping(t, &Clock{})
	start(t, c, "sh", "-c", "echo ready; read line")
	c.Wait(t.Context(), c.Now().Add(50*time.Millisecond), nil)
	if err := c.Probe(); !errors.Is(err, errNotGo) || c.Skipped() != 0 || c.Skips() {
		t.Errorf("the obstacle is %v, and the clock has skipped %s", err, c.Skipped())
	}
}

func TestNothingIsSkippedWhileTheSubjectRunsAProgramThatIsNotGo(t *testing.T) {
	c := skipping(t, &Clock{})
	start(t, c, "sh", "-c", `"$0" | cat`, os.Args[0])
	c.Wait(t.Context(), c.Now().Add(50*time.Millisecond), nil)
	if err := c.Probe(); err != nil || c.Skipped() != 0 {
		t.Errorf("the obstacle is %v, and the clock has skipped %s", err, c.Skipped())
	}
}

func TestNothingIsSkippedDuringAHoldOrWithoutSkip(t *testing.T) {
	held, unasked := skipping(t, &Clock{}), &Clock{}
	defer held.Local().Hold(time.Hour)()
	for _, c := range []*Clock{held, unasked} {
		if !c.Wait(t.Context(), c.Now().Add(50*time.Millisecond), nil) || c.Skipped() != 0 {
			t.Errorf("the clock has skipped %s", c.Skipped())
		}
	}
}

func TestATimerFiresWhenAWaitPassesItUnlessItIsStopped(t *testing.T) {
	c := skipping(t, &Clock{})
	fired := make(chan struct{})
	c.AfterFunc(time.Hour, func() { close(fired) })
	if stop := c.AfterFunc(time.Minute, func() { t.Error("a stopped timer has fired") }); !stop() || stop() {
		t.Error("only the first stop should find the timer pending")
	}
	if c.Wait(t.Context(), c.Now().Add(1000*time.Hour), fired) || c.Skipped() < 59*time.Minute {
		t.Errorf("the timer did not end the wait in time: the clock has skipped %s", c.Skipped())
	}
}

func TestTheHarnessIsNotIdleWhileDataWaitsToBeRead(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	output, input, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer output.Close()
	defer input.Close()
	for range 200 {
		read := make(chan struct{})
		go func() {
			defer close(read)
			_, _ = output.Read(make([]byte, 1))
		}()
		runtime.Gosched()
		fmt.Fprint(input, "x")
		isIdle := isHarnessIdle()
		select {
		case <-read:
		default:
			if isIdle {
				t.Fatal("it counts as idle, and the reader has not had its turn")
			}
		}
		<-read
	}
}
