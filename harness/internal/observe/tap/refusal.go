package tap

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/websocket"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Refuse answers in the apiserver's place, with the reason and the headers that it gives for that code and this request.
func (x *Exchange) Refuse(code int, message string) { x.RefuseAs(code, "", message) }

// RefuseAs is Refuse with another reason, unless that is empty.
func (x *Exchange) RefuseAs(code int, reason metav1.StatusReason, message string) {
	status := statusOf(code, message)
	if code == http.StatusConflict && x.RequestInfo != nil {
		status.Details = &metav1.StatusDetails{Name: x.Name, Group: x.APIGroup, Kind: x.Resource}
		if x.Verb == "create" {
			status.Reason = metav1.StatusReasonAlreadyExists
		}
	}
	status.Reason = cmp.Or(reason, status.Reason)
	x.Reply(answerWith(status))
}

// Refusal is an Answer with a Status.
func Refusal(code int, message string) *Answer { return answerWith(statusOf(code, message)) }

// ExpireWatch answers a watch from a revision that the apiserver has forgotten.
func (x *Exchange) ExpireWatch() {
	x.FailWatch(http.StatusGone, fmt.Sprintf("too old resource version: %s (%d)", x.Query().Get("resourceVersion"), x.tap.Revision()))
}

// FailWatch answers a watch that the apiserver's storage cannot serve. The watch itself succeeds, and its only event is the error.
func (x *Exchange) FailWatch(code int, message string) {
	a := Refusal(code, message)
	a.Code, a.Body = http.StatusOK, fmt.Appendf(nil, `{"type":"ERROR","object":%s}`+"\n", a.Body)
	if !strings.EqualFold(x.Header("Upgrade"), "websocket") {
		x.Reply(a)
		return
	}
	websocket.Handler(func(connection *websocket.Conn) {
		defer connection.Close()
		_ = websocket.Message.Send(connection, string(a.Body)) // The sender may be gone.
	}).ServeHTTP(x.w, x.request)
}

func statusOf(code int, message string) metav1.Status {
	status := apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "", 0, false).Status()
	status.Kind, status.APIVersion, status.Message, status.Details = "Status", "v1", message, nil
	switch code {
	case http.StatusGone:
		status.Reason = metav1.StatusReasonExpired
	case http.StatusTooManyRequests:
		status.Details = &metav1.StatusDetails{RetryAfterSeconds: 1}
	}
	return status
}

func answerWith(status metav1.Status) *Answer {
	body, _ := json.Marshal(status) // A Status always encodes.
	a := &Answer{Code: int(status.Code), Body: body, header: http.Header{"Content-Type": {"application/json"}}}
	if d := status.Details; d != nil && d.RetryAfterSeconds > 0 {
		a.header.Set("Retry-After", strconv.Itoa(int(d.RetryAfterSeconds)))
	}
	return a
}
