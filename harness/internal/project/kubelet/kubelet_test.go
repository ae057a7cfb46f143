package kubelet

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/reconform/reconform/harness/internal/base/netns"
)

func TestArguments(t *testing.T) {
	words := strings.Fields
	image := Container{Name: "op", Entrypoint: words("/entry run"), Cmd: words("--default")}
	for name, c := range map[string]struct {
		image         Container
		command, args []string
		want          string
	}{
		"the image's":                   {image: image, want: "/entry run --default"},
		"args replace CMD":              {image: image, args: words("--a"), want: "/entry run --a"},
		"a command replaces both":       {image: image, command: words("/manager"), want: "/manager"},
		"no Dockerfile":                 {image: Container{Name: "op"}, args: words("serve --a"), want: "op serve --a"},
		"only a CMD":                    {image: Container{Cmd: words("/op --a")}, want: "/op --a"},
		"variables":                     {command: words("/op $(A) $$(A) $(B) $A"), want: "/op 1 $(A) $(B) $A"},
		"a shell that only starts it":   {command: []string{"/bin/sh", "-c", "exec /op --a='b c'"}, want: "/op --a=b c"},
		"the user's command, then args": {image: Container{Command: words("op --mine"), Args: words("--more")}, command: words("sh -c a;b"), want: "op --mine --more"},
		"tini":                          {image: Container{Entrypoint: words("/sbin/tini -g -p SIGTERM -- /op")}, args: words("--a"), want: "/op --a"},
		"env behind dumb-init":          {command: words("dumb-init /usr/bin/env B=2 /op C=3"), want: "/op C=3"},
		"a script":                      {command: []string{"sh", "-c", "setup && /op"}, want: "project.command"},
	} {
		got, err := c.image.arguments(&corev1.Container{Command: c.command, Args: c.args}, variables{"A": "1"})
		if err == nil && strings.Join(got, " ") != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %q (%v), want %s", name, got, err, c.want)
		}
	}
}

func TestResourceFieldRoundsUp(t *testing.T) {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "op", Resources: corev1.ResourceRequirements{
		Limits: corev1.ResourceList{"cpu": resource.MustParse("1500m"), "memory": resource.MustParse("64Mi")},
	}}}}}
	for _, c := range [][3]string{{"limits.cpu", "0", "2"}, {"limits.cpu", "1m", "1500"}, {"limits.memory", "0", "67108864"}, {"limits.memory", "1Mi", "64"}, {"requests.cpu", "0", "0"}} {
		if got := resourceField(pod, "op", &corev1.ResourceFieldSelector{Resource: c[0], Divisor: resource.MustParse(c[1])}); got != c[2] {
			t.Errorf("%s by %s is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestPublishFollowsChanges(t *testing.T) {
	dir := t.TempDir()
	for _, content := range []files{{}, {"a": []byte("1"), "in/b": []byte("2")}, {"a": []byte("3"), "c": {}}} {
		if _, err := content.publish(dir, plainMode); err != nil {
			t.Fatal(err)
		}
		for name, want := range content {
			if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != string(want) {
				t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
			}
		}
		// Besides the names, there are "..data" and one revision.
		if entries, _ := os.ReadDir(dir); len(entries) != len(content)+2 {
			t.Errorf("%v is left for %v", entries, content)
		}
		before, _ := os.Readlink(filepath.Join(dir, "..data"))
		_, err := content.publish(dir, plainMode)
		if after, _ := os.Readlink(filepath.Join(dir, "..data")); err != nil || after != before {
			t.Errorf("the same content was published again (%v)", err)
		}
	}
}

func TestLocalize(t *testing.T) {
	p := plan{mounts: []netns.Mount{{Target: "/tls"}, {Target: "/etc/op/config.yaml"}}}
	for value, want := range map[string]string{
		"--dir=/tls": "--dir=/root/tls", "/tls/a,/tls/b": "/root/tls/a,/root/tls/b", "--config-dir=/etc/op/": "--config-dir=/root/etc/op/",
		"--path=/tlsx": "--path=/tlsx", "https://host/tls": "https://host/tls", "--probe=:8081": "--probe=127.0.0.1:8081", "--image=op:8081": "--image=op:8081",
	} {
		if got := p.localize(value, "/root"); got != want {
			t.Errorf("%s became %s, want %s", value, got, want)
		}
	}
}

func TestLinkWritesNothingIntoAMount(t *testing.T) {
	users, root := t.TempDir(), t.TempDir()
	own := files{"in/a": []byte("a")}
	if err := own.write(users, plainMode); err != nil {
		t.Fatal(err)
	}
	for _, m := range []netns.Mount{{Source: users, Target: "/data"}, {Source: users + "/in/a", Target: "/data/in/b"}} {
		if err := link(m.Source, root, m.Target); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"a", "b"} {
		if got, err := os.ReadFile(filepath.Join(root, "data/in", name)); string(got) != "a" {
			t.Errorf("%s holds %q (%v)", name, got, err)
		}
	}
	if after, _ := readFiles(users); !cmp.Equal(after, own) {
		t.Errorf("the user's folder now holds %v", after)
	}
}
