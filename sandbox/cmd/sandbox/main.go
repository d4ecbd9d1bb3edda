// Command sandbox does the Makefile's work with the sandbox: it installs tools and runs the demo.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/keelson/keelson/sandbox/toolchain"
)

const usage = `usage: sandbox COMMAND

  tools            install the sandbox's tools
  linters          install the linters and print their folder
  plugin-goflags   print the GOFLAGS that the Kubernetes plugin is built with
  demo STACK       start the sandbox and run pulumi up on Pulumi.STACK.yaml
  demo-down        destroy the demo's stack and stop the sandbox`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	chain, err := toolchain.New(os.Stderr)
	if err != nil {
		return err
	}
	command, stack, _ := strings.Cut(strings.Join(args, " "), " ")
	switch {
	case command == "tools":
		_, err := chain.Install(ctx)
		return err
	case command == "linters":
		path, err := chain.Linters(ctx)
		if err == nil {
			fmt.Println(path)
		}
		return err
	case command == "plugin-goflags":
		fmt.Println(toolchain.PluginGoFlags())
		return nil
	case command == "demo" && stack != "":
		return newDemo(chain).up(ctx, stack)
	case command == "demo-down":
		return newDemo(chain).down(ctx)
	case command == serveCommand && stack != "":
		return newDemo(chain).serve(ctx, stack)
	default:
		return errors.New(usage)
	}
}
