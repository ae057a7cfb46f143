package tap

import (
	"errors"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"
	"k8s.io/client-go/rest"
)

// watchOverWebSocket returns a function that receives the watch's next message.
func (r *rig) watchOverWebSocket(token string) (next func() (string, error)) {
	r.t.Helper()
	config, err := websocket.NewConfig("wss://"+r.port.Address()+configMaps+"?watch=true", "https://"+r.port.Address())
	if err == nil {
		config.TlsConfig, err = rest.TLSConfigFor(r.Config(token))
	}
	if err != nil {
		r.t.Fatal(err)
	}
	connection, err := config.DialContext(r.t.Context())
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { connection.Close() })
	_ = connection.SetDeadline(time.Now().Add(time.Minute))
	return func() (message string, err error) {
		err = websocket.Message.Receive(connection, &message)
		return message, err
	}
}

func TestAWatchOverWebSocketIsFollowed(t *testing.T) {
	r := newRigBefore(t, websocket.Handler(func(connection *websocket.Conn) {
		_ = websocket.Message.Send(connection, "added")
		_, _ = io.Copy(io.Discard, connection)
	}).ServeHTTP)
	var accepted, streamed atomic.Bool
	watches, ended := make(chan *Exchange, 1), make(chan struct{})
	next := r.watchOverWebSocket(r.token(func(x *Exchange) bool {
		x.Observe(Observer{
			Sent:     func() { watches <- x },
			Answered: func(a *Answer) { accepted.Store(a.OK()) },
			Streamed: func() { streamed.Store(true) },
			Ended:    func() { close(ended) },
		})
		return false
	}))
	if message, err := next(); message != "added" || !accepted.Load() || !streamed.Load() {
		t.Errorf("got %q and %v, with accepted=%t and streamed=%t", message, err, accepted.Load(), streamed.Load())
	}

	(<-watches).Cut()
	if _, err := next(); !errors.Is(err, io.EOF) {
		t.Fatalf("after the cut: %v", err)
	}
	select {
	case <-ended:
	case <-time.After(time.Minute):
		t.Error("the watch counts as open for as long as its sender keeps the connection")
	}
}

func TestAWatchOverWebSocketExpiresInAMessage(t *testing.T) {
	r := newRig(t, "")
	next := r.watchOverWebSocket(r.token(func(x *Exchange) bool {
		x.ExpireWatch()
		return true
	}))
	if message, err := next(); !strings.HasPrefix(message, `{"type":"ERROR"`) || !strings.Contains(message, `"code":410`) {
		t.Errorf("got %q and %v", message, err)
	}
}
