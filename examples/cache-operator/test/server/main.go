// Command server stands in for the cache server of the example's Pods. It takes the same arguments, and answers PING.
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"net"
	"os"
	"strings"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: server CONFIG [--requirepass PASSWORD]")
	}
	flags := flag.NewFlagSet("server", flag.ExitOnError)
	flags.String("requirepass", "", "is accepted, and not asked for")
	_ = flags.Parse(os.Args[2:]) // It exits on an error.
	if flags.NArg() > 0 {
		log.Fatalf("unknown argument %q", flags.Arg(0))
	}
	config, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	// The Pod has a network of its own.
	listener, err := net.Listen("tcp", ":6379")
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving with %q", config)
	for {
		conn, err := listener.Accept()
		if err != nil {
			log.Fatal(err)
		}
		go serve(conn)
	}
}

func serve(conn net.Conn) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		answer := "-ERR unknown command"
		if strings.EqualFold(strings.TrimSpace(lines.Text()), "PING") {
			answer = "+PONG"
		}
		fmt.Fprint(conn, answer, "\r\n")
	}
}
