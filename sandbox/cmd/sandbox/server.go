package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/keelson/keelson/sandbox/local"
)

// serveCommand is how "demo" runs this program again, in the background, to hold the servers.
const serveCommand = "demo-serve"

// Files in the demo's folder.
const (
	// serverFile is locked for as long as the server lives, so its process ID is never a stale one.
	serverFile = "server.json"
	logFile    = "server.log"
	// runFile appears when the project is ready.
	runFile        = "run"
	kubeconfigFile = "kubeconfig"
)

const pollInterval = 200 * time.Millisecond

type server struct {
	PID   int
	Stack string
}

func (d demo) server() (s server, running bool) {
	file, err := os.Open(d.path(serverFile))
	if err != nil {
		return s, false
	}
	defer func() { _ = file.Close() }()
	locked := errors.Is(syscall.Flock(int(file.Fd()), syscall.LOCK_SH|syscall.LOCK_NB), syscall.EWOULDBLOCK)
	return s, locked && json.NewDecoder(file).Decode(&s) == nil
}

func (d demo) startServer(ctx context.Context, stack string) error {
	executable, err := os.Executable()
	if err = errors.Join(err, os.RemoveAll(d.dir), os.MkdirAll(d.dir, 0o700)); err != nil {
		return err
	}
	log, err := os.Create(d.path(logFile))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	cmd := exec.Command(executable, serveCommand, stack)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case <-ctx.Done():
			return errors.Join(ctx.Err(), cmd.Process.Signal(syscall.SIGTERM))
		case err := <-ended:
			output, _ := os.ReadFile(log.Name())
			return fmt.Errorf("start the sandbox: %w\n%s", err, output)
		case <-time.After(pollInterval):
			if _, err := os.Stat(d.path(runFile)); err == nil {
				return nil
			}
		}
	}
}

func (d demo) stopServer(ctx context.Context, s server) error {
	if err := syscall.Kill(s.PID, syscall.SIGTERM); err != nil {
		return fmt.Errorf("stop the sandbox: %w", err)
	}
	for _, running := d.server(); running; _, running = d.server() {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		time.Sleep(pollInterval)
	}
	return nil
}

// serve starts the sandbox, prepares the project and waits for a signal.
func (d demo) serve(ctx context.Context, stack string) (err error) {
	lock, err := os.Create(d.path(serverFile))
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	err = errors.Join(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX), json.NewEncoder(lock).Encode(server{PID: os.Getpid(), Stack: stack}))
	if err != nil {
		return err
	}
	sandbox, err := local.Start(ctx, d.dir, os.Stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	project, err := d.newProject(ctx, sandbox, stack)
	if err != nil {
		return err
	}
	if err := d.writeRunFile(project); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

func (d demo) newProject(ctx context.Context, sandbox *local.Sandbox, stack string) (*local.Project, error) {
	content, err := os.ReadFile(d.stackFile(stack))
	if err != nil {
		return nil, err
	}
	region, err := local.StackValue(content, "aws:region")
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", d.stackFile(stack), err)
	}
	account, err := sandbox.Cloud.NewAccount(ctx, region)
	if err != nil {
		return nil, err
	}
	if err := local.CreatePrincipals(ctx, account, content); err != nil {
		return nil, err
	}
	project, err := sandbox.NewProject(d.dir, stack, account)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(project.UseCheckout(), sandbox.BuildCLI()); err != nil {
		return nil, err
	}
	return project, project.Init(ctx, content)
}

// writeRunFile writes the script that runs a command with the project's environment and no other.
func (d demo) writeRunFile(project *local.Project) error {
	lines := []string{"#!/bin/sh\ncd " + quote(project.Dir) + " && exec env -i TERM=\"$TERM\""}
	for _, variable := range append(project.Env, "KUBECONFIG="+d.path(kubeconfigFile)) {
		lines = append(lines, quote(variable))
	}
	draft := d.path(runFile + ".new")
	if err := os.WriteFile(draft, []byte(strings.Join(append(lines, `"$@"`), " \\\n  ")+"\n"), 0o700); err != nil {
		return err
	}
	return os.Rename(draft, d.path(runFile))
}

func quote(word string) string {
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
