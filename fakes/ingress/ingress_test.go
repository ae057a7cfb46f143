package ingress

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/reconform/reconform/fakes/ingress/internal/admin"
	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// scriptedKong rejects the document "bad", and takes "dropped" without answering.
type scriptedKong struct {
	holds  string
	pushes []string
}

func (k *scriptedKong) Push(_ context.Context, document string) error {
	k.pushes = append(k.pushes, document)
	if document == "bad" {
		return &admin.Rejection{Problems: make([]source.Problem, 1)}
	}
	k.holds = document
	if document == "dropped" {
		return errors.New("no answer")
	}
	return nil
}

func (k *scriptedKong) Hash(context.Context) (string, error) {
	if k.holds == "" {
		return admin.EmptyHash, nil
	}
	return k.holds, nil
}

func (k *scriptedKong) Export(context.Context) (string, error) { return k.holds, nil }

func TestKeeper(t *testing.T) {
	tests := []struct{ name, holds, steps, pushes string }{
		{name: "an accepted document is sent once", steps: "a a b b", pushes: "a b"},
		{name: "a rejected document is sent once", steps: "a bad bad a", pushes: "a bad"},
		{name: "a lost answer leaves Kong's state unknown", steps: "a dropped a", pushes: "a dropped a"},
		{name: "an empty Kong gets the same document again", steps: "a RESTART a", pushes: "a a"},
		{name: "an empty Kong is restored after each restart", steps: "a bad RESTART bad RESTART bad", pushes: "a bad bad a bad a"},
		{name: "a new process restores what it found", holds: "old", steps: "bad RESTART bad", pushes: "bad bad old"},
		{name: "there may be nothing to restore", steps: "bad", pushes: "bad"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			kong := &scriptedKong{holds: test.holds}
			k := &keeper{kong: kong}
			for step := range strings.FieldsSeq(test.steps) {
				if step == "RESTART" {
					kong.holds = ""
					ctx, noticed := context.WithTimeout(t.Context(), 10*time.Second)
					k.watch(ctx, time.Millisecond, noticed)
				} else if _, rejected := errors.AsType[*admin.Rejection](k.push(t.Context(), step)); rejected {
					if err := k.restore(t.Context()); err != nil {
						t.Fatal(err)
					}
				}
			}
			if !slices.Equal(kong.pushes, strings.Fields(test.pushes)) {
				t.Errorf("Kong was sent %v, want %s", kong.pushes, test.pushes)
			}
		})
	}
}

func TestEventNamesAreValidForLongObjectNames(t *testing.T) {
	for _, name := range []string{"a", strings.Repeat("a", 253), strings.Repeat("a", 199) + ".b", strings.Repeat("a", 199) + "-b"} {
		if problems := validation.IsDNS1123Subdomain(event{object: source.Ref{Name: name}}.name()); len(problems) > 0 {
			t.Errorf("%s: %v", name, problems)
		}
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	const required = "--kong-admin-url=http://127.0.0.1:1 --publish-address=192.0.2.10 "
	for _, test := range []struct{ args, defect, want string }{
		{"", "", "are required"},
		{required + "--publish-address=here", "", "--publish-address"},
		{required + "--kong-poll-interval=0", "", "must be positive"},
		{required + "--kong-admin-url=kong", "", "must look like"},
		{required + "extra", "", `unexpected argument "extra"`},
		{required, "nonesuch", `no defect "nonesuch"`},
	} {
		if err := Reference().Run(t.Context(), strings.Fields(test.args), test.defect); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q gave %v, want %q", test.args, err, test.want)
		}
	}
}

func TestDefectsNameStepsThatExist(t *testing.T) {
	for _, d := range Reference().Defects {
		if files, err := filepath.Glob(filepath.Join("../../scenarios", d.Scenario, "0"+d.Step+"*")); err != nil || len(files) == 0 {
			t.Errorf("%s: no step %q in %s (%v)", d.Name, d.Step, d.Scenario, err)
		}
	}
}
