package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// A puppet is the test binary when it acts as the subject. Its arguments are an
// act, a namespace (or, for widgets, traits) and perhaps Kong's URL.
type puppet struct {
	config          *rest.Config
	core            *typedcorev1.CoreV1Client
	namespace, kong string
}

var acts = map[string]func(puppet){
	"answer": func(p puppet) { p.answer("") },
	"exit": func(puppet) {
		fmt.Println("giving up \x1b[2J<b>now</b>")
		os.Exit(3)
	},
	"freeze": func(p puppet) {
		p.answer("")
		check(syscall.Kill(os.Getpid(), syscall.SIGSTOP))
	},
	"operate":   puppet.operate,
	"shop":      puppet.shop,
	"cling":     puppet.cling,
	"widgets":   puppet.serveWidgets,
	"wait":      puppet.wait,
	"flood-log": puppet.floodLog,
	"flood-api": puppet.floodAPI,
	"leak":      puppet.leak,
	"fill-disk": puppet.fillDisk,
}

func actAsSubject(args []string) {
	config := must(clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG")))
	config.QPS = -1
	acts[args[0]](puppet{config, must(typedcorev1.NewForConfig(config)), args[1], strings.Join(args[2:], "")})
	for {
		_ = syscall.Pause()
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func (p puppet) create(name, value string) *corev1.ConfigMap {
	object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string]string{"value": value}}
	return must(p.core.ConfigMaps(p.namespace).Create(context.Background(), object, metav1.CreateOptions{}))
}

func (p puppet) answer(value string) { p.create("answer", value) }

// tell puts down a note for the spec.
func tell(name, text string) {
	path := filepath.Join(os.Getenv(homeVariable), name)
	check(os.WriteFile(path+".new", []byte(text), 0o644))
	check(os.Rename(path+".new", path))
}

// cling ignores SIGTERM, and so do its two children, which hold its output open. One leaves the process group.
func (p puppet) cling() {
	signal.Ignore(syscall.SIGTERM)
	for _, ownSession := range []bool{false, true} {
		child := exec.Command("sleep", "3600")
		child.Stdout = os.Stdout
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: ownSession}
		check(child.Start())
	}
	p.answer("")
	tell("kubeconfig", os.Getenv("KUBECONFIG"))
}

const waitVariable = "RECONFORM_E2E_WAIT"

// wait lends its credentials to the spec. Unless waitVariable is set, it releases its scenario itself.
func (p puppet) wait() {
	p.answer("")
	if os.Getenv(waitVariable) == "" {
		p.create("release", "")
	}
	tell("kong", p.kong)
	tell("namespace", p.namespace)
	tell("kubeconfig", os.Getenv("KUBECONFIG"))
}

const floodMiB = 256

// floodLog writes one endless line, then many short ones.
func (puppet) floodLog() {
	// A wider pipe, where it is allowed, spares a busy machine most of the context switches.
	_, _ = unix.FcntlInt(uintptr(syscall.Stdout), unix.F_SETPIPE_SZ, 1<<20)
	for _, unit := range []string{strings.Repeat("x", 64), strings.Repeat("y", 1023) + "\n"} {
		mebibyte := bytes.Repeat([]byte(unit), 1<<20/len(unit))
		for range floodMiB {
			must(os.Stdout.Write(mebibyte))
		}
	}
	fmt.Println("the flood is over")
	os.Exit(4)
}

// floodAPI never goes quiet.
func (p puppet) floodAPI() {
	object := p.create("noise", "")
	for i := 0; ; i++ {
		object.Data["value"] = strconv.Itoa(i) + strings.Repeat("z", 32<<10)
		if next, err := p.core.ConfigMaps(p.namespace).Update(context.Background(), object, metav1.UpdateOptions{}); err == nil {
			object = next
		}
		if i == 300 {
			p.answer("")
		}
	}
}

// leak spreads a Secret and its own credentials over its log, an Event and an object.
func (p puppet) leak() {
	secret := must(p.core.Secrets(p.namespace).Get(context.Background(), "vault", metav1.GetOptions{}))
	password := string(secret.Data["password"])
	fmt.Printf("plain %s\nquoted %q\nescaped %s\n%s\n", password, password, url.QueryEscape(password), secret.Data["key"])
	fmt.Println("Basic", base64.StdEncoding.EncodeToString([]byte("user:"+password)))
	fmt.Println("token", p.config.BearerToken, "kong", p.kong)
	tell("token", p.config.BearerToken)
	tell("kong", p.kong)

	push := `{"_format_version": "3.0", "consumers": [{"username": "alice", "keyauth_credentials": [{"key": "` + kongKey + `"}]}]}`
	answer := must(http.Post(p.kong+"/config", "application/json", strings.NewReader(push)))
	fmt.Println("pushed", push, answer.Status)
	check(answer.Body.Close())

	must(p.core.Events(p.namespace).Create(context.Background(), &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Name: "leak"}, Type: "Warning", Reason: "Leak", Message: "the password is " + password,
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Secret", Namespace: p.namespace, Name: "vault"},
	}, metav1.CreateOptions{}))
	p.answer(password)
}

// fillDisk fills the small file system that its spec has mounted, and fails as a controller then would.
func (puppet) fillDisk() {
	var disk syscall.Statfs_t
	check(syscall.Statfs(".", &disk))
	if size := int64(disk.Blocks) * int64(disk.Bsize); size > smallDiskMiB<<20 {
		panic("this is not the small disk")
	}
	must(io.Copy(must(os.Create("ballast")), must(os.Open("/dev/zero"))))
}
