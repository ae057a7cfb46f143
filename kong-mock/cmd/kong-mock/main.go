// Command kong-mock serves a simulated Admin API of Kong Gateway in DB-less mode.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	kongmock "github.com/reconform/reconform/kong-mock"
	"github.com/reconform/reconform/kong-mock/internal/admin"
)

func main() {
	// Kong's image stops with SIGQUIT.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	err := newCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "kong-mock:", err)
		os.Exit(2)
	}
}

type settings struct {
	kongmock.Options
	listen, statusListen string
}

func newCommand() *cobra.Command {
	var s settings
	command := &cobra.Command{
		Use:   "kong-mock",
		Short: "Serve a simulated Admin API of Kong Gateway in DB-less mode",
		Long: `kong-mock validates what it is sent and answers as open-source Kong does. It proxies no traffic.

KONG_ADMIN_LISTEN, KONG_STATUS_LISTEN and KONG_ROUTER_FLAVOR set the defaults of the flags.`,
		Example: `  kong-mock --kong-version 3.4 &
  curl 'localhost:8001/config?flatten_errors=1' -F config=@kong.yaml

  # Fail the next two pushes. The kinds are status, garbage, hang and refuse.
  curl -X PUT 'localhost:8001/_mock/fault?kind=status&status=503&method=POST&times=2'
  curl -X DELETE localhost:8001/_mock/fault
  curl -X POST localhost:8001/_mock/restart`,
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(c *cobra.Command, _ []string) error { return s.serve(c.Context(), c.OutOrStdout()) },
	}
	flags := command.Flags()
	flags.StringVar(&s.listen, "listen", cmp.Or(os.Getenv("KONG_ADMIN_LISTEN"), "127.0.0.1:8001"), "`address` of the Admin API; port 0 picks a free one")
	flags.StringVar(&s.statusListen, "status-listen", cmp.Or(os.Getenv("KONG_STATUS_LISTEN"), "off"), "`address` of the status listener")
	flags.StringVar(&s.Version, "kong-version", "3.9.3", "`version` to simulate, 3.1 to 3.9")
	flags.StringVar(&s.RouterFlavor, "router-flavor", cmp.Or(os.Getenv("KONG_ROUTER_FLAVOR"), "traditional_compatible"), "`flavor`: traditional, traditional_compatible or expressions")
	return command
}

// plainAddress returns the first address without TLS in a list of Kong's, such as
// "0.0.0.0:8001 reuseport, 0.0.0.0:8444 ssl". A bare ":port" is on loopback.
func plainAddress(list string) (string, error) {
	for entry := range strings.SplitSeq(list, ",") {
		if words := strings.Fields(entry); len(words) > 0 && !slices.Contains(words, "ssl") {
			host, port, err := net.SplitHostPort(words[0])
			return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), err
		}
	}
	return "", fmt.Errorf("no address without ssl in %q", list)
}

func (s settings) serve(ctx context.Context, out io.Writer) error {
	if database := os.Getenv("KONG_DATABASE"); database != "" && database != "off" {
		return fmt.Errorf("KONG_DATABASE is %q, but only DB-less mode (off) is simulated", database)
	}
	kong, err := kongmock.New(s.Options)
	if err != nil {
		return err
	}
	address, err := plainAddress(s.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	api, err := kong.Listen(address)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer api.Close()
	announcement := "admin API on http://" + api.Addr()

	failed := make(chan error, 1)
	if s.statusListen != "off" {
		if address, err = plainAddress(s.statusListen); err != nil {
			return fmt.Errorf("--status-listen: %w", err)
		}
		socket, err := net.Listen("tcp", address)
		if err != nil {
			return fmt.Errorf("--status-listen: %w", err)
		}
		status := admin.NewHTTPServer(kong.StatusHandler())
		defer status.Close()
		go func() { failed <- status.Serve(socket) }()
		announcement += "\nstatus listener on http://" + socket.Addr().String()
	}
	fmt.Fprintln(out, announcement)
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}
