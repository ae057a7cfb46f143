package socket

import (
	"context"
	"io"
	"net"
	"sync"
)

// Join copies between two TCP or Unix connections until both directions, or ctx, have ended. It closes both.
func Join(ctx context.Context, a, b net.Conn) {
	abort := func() {
		a.Close()
		b.Close()
	}
	defer abort()
	defer context.AfterFunc(ctx, abort)()

	var copying sync.WaitGroup
	for _, pair := range [][2]net.Conn{{a, b}, {b, a}} {
		copying.Go(func() {
			if _, err := io.Copy(pair[0], pair[1]); err != nil {
				abort()
				return
			}
			// The other direction may still have an answer to carry.
			_ = pair[0].(interface{ CloseWrite() error }).CloseWrite()
		})
	}
	copying.Wait()
}
