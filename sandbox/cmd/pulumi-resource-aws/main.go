// Command pulumi-resource-aws stands in for the pulumi-aws plugin. It runs the code that the plugin
// wraps, the Terraform AWS provider, behind Pulumi's dynamic bridge, and adds what the plugin adds by
// hand: its type and field names, automatic names, delete-first replacement and default tags.
//
// The engine starts it with its own address. The toolchain runs it once as "prepare SDKDIR".
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

const pluginVersion = "6.83.4"

// Files beside the executable. The toolchain links the first two, and prepare writes the others.
const (
	bridgeFile    = "bridge"
	terraformFile = "terraform"
	launcherFile  = "terraform-provider-aws"
	schemaFile    = "schema.pb"
	mappingFile   = "mapping.json"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "pulumi-resource-aws:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	if executable, err = filepath.EvalSymlinks(executable); err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	children := &children{dir: filepath.Dir(executable)}
	defer children.stop()

	switch {
	case len(args) == 2 && args[0] == "prepare":
		return prepare(ctx, children, args[1])
	case len(args) > 0:
		return serve(ctx, children, args[len(args)-1])
	default:
		return errors.New("this is a Pulumi plugin: the engine starts it")
	}
}

// serve answers the engine until it goes away or sends a signal.
func serve(ctx context.Context, children *children, engine string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := rpcutil.Healthcheck(ctx, engine, time.Second, cancel); err != nil {
		return fmt.Errorf("watch the engine: %w", err)
	}
	provider, err := newProvider(ctx, children, engine)
	if err != nil {
		return err
	}
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(server *grpc.Server) error {
		pulumirpc.RegisterResourceProviderServer(server, provider)
		return nil
	}})
	if err != nil {
		return err
	}
	fmt.Println(handle.Port)
	select {
	case err := <-handle.Done:
		return err
	case <-ctx.Done():
		return nil
	}
}
