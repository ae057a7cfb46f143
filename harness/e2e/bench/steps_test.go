package bench

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

// program returns the path in a variable that the make target sets.
func program(b *testing.B, variable string) string {
	b.Helper()
	path, err := exec.LookPath(os.Getenv(variable))
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		b.Fatalf("%s must name a program: %v", variable, err)
	}
	return path
}

type files map[string]string

func (f files) write(b *testing.B) (dir string) {
	b.Helper()
	dir = b.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// renames is a case whose every step renames a consumer, and waits until Kong has accepted that.
func renames(dir string, steps int, class, extension string) files {
	const consumer = "apiVersion: configuration.konghq.com/v1\nkind: KongConsumer\nmetadata:\n  name: alice\n"
	f := files{}
	for i := 1; i <= steps; i++ {
		f[fmt.Sprintf("%s/%02d-rename%s", dir, i, extension)] = fmt.Sprintf(
			"%s  annotations: {kubernetes.io/ingress.class: '%s'}\nusername: alice-%d\n", consumer, class, i)
		f[fmt.Sprintf("%s/%02d-assert.yaml", dir, i)] = fmt.Sprintf(
			"%sstatus:\n  conditions:\n  - {type: Programmed, status: 'True', observedGeneration: %d}\n", consumer, i)
	}
	return f
}

// output is what a program printed, and when each line came.
type output struct {
	lines   []string
	seconds []float64
	total   float64
}

func (o output) String() string { return strings.Join(o.lines, "\n") }

// run fails the benchmark unless the program succeeds.
func run(b *testing.B, dir string, args ...string) (o output) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), args[0], args[1:]...)
	read, write := io.Pipe()
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, write, write
	started := time.Now()
	go func() { write.CloseWithError(cmd.Run()) }()
	lines := bufio.NewScanner(read)
	for lines.Scan() {
		o.lines, o.seconds = append(o.lines, lines.Text()), append(o.seconds, time.Since(started).Seconds())
	}
	o.total = time.Since(started).Seconds()
	if err := lines.Err(); err != nil {
		b.Fatalf("%v: %v\n%s", args, err, o)
	}
	return o
}

// find returns the number in the first line that matches, if the pattern captures one, or else when that line came.
func (o output) find(b *testing.B, pattern string) float64 {
	b.Helper()
	re := regexp.MustCompile(pattern)
	for i, line := range o.lines {
		if m := re.FindStringSubmatch(line); len(m) == 1 {
			return o.seconds[i]
		} else if m != nil {
			number, _ := strconv.ParseFloat(m[1], 64) // The patterns capture digits and a point.
			return number
		}
	}
	b.Fatalf("no line matches %s:\n%s", pattern, o)
	return 0
}

// BenchmarkSteps runs one scenario on the reference ingress controller, as it is shipped: under "reconform run",
// and under stock kuttl with the gate off. Step 0 starts the controller; steps 1 to 10 are timed.
func BenchmarkSteps(b *testing.B) {
	reconform, kuttl := program(b, "RECONFORM_BIN"), program(b, "KUTTL")
	const scenario = "programmed/ten-steps"
	f := files{
		scenario + "/00-start.yaml":  "apiVersion: reconform.test/v1alpha1\nkind: Controller\nmetadata: {name: subject}\nspec: {profile: programmed}\n",
		scenario + "/00-assert.yaml": "apiVersion: reconform.test/v1alpha1\nkind: Controller\nmetadata: {name: subject}\nstatus: {ready: true}\n",
		scenario + "/11-end.yaml":    "",
	}
	maps.Copy(f, renames(scenario, 10, "{{ .Namespace }}", ".gotmpl.yaml"))
	dir := f.write(b)

	var ours, theirs float64
	for b.Loop() {
		o := run(b, dir, reconform, "run", "--scenarios=programmed", "--verbose")
		ours += o.find(b, `^ *([\d.]+) step +kuttl +11-end`) - o.find(b, `^ *([\d.]+) step +kuttl +1-rename`)
		o = run(b, dir, reconform, "up", "--scenarios=programmed", "--no-gate", "--", kuttl, "test", "programmed")
		theirs += o.find(b, `starting test step 11-end`) - o.find(b, `starting test step 1-rename`)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours/float64(b.N), "s/reconform")
	b.ReportMetric(theirs/float64(b.N), "s/kuttl")
	b.ReportMetric(theirs/ours, "times-faster")
}
