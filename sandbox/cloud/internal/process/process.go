// Package process runs the sandbox's servers as children that end with it.
package process

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

// Runner starts programs from a set of folders.
type Runner struct {
	BinDirs []string
}

// Process is a running child.
type Process struct {
	cmd     *exec.Cmd
	logPath string
	done    chan struct{}
}

// Find returns the path of a program.
func (r Runner) Find(name string) (string, error) {
	for _, dir := range r.BinDirs {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("find %s: not in %v", name, r.BinDirs)
}

// Start runs a program with dir as its home, env as its whole environment, and its output in dir/NAME.log.
func (r Runner) Start(dir, name string, env []string, args ...string) (*Process, error) {
	path, err := r.Find(name)
	if err != nil {
		return nil, err
	}
	p := &Process{cmd: exec.Command(path, args...), logPath: filepath.Join(dir, name+".log"), done: make(chan struct{})}
	log, err := os.Create(p.logPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = dir, log, log
	p.cmd.Env = append([]string{"HOME=" + dir, "AWS_EC2_METADATA_DISABLED=true"}, env...)
	p.cmd.SysProcAttr = endWithParent()

	started := make(chan error)
	go func() {
		// The parent-death signal follows the thread that forked, so keep it alive.
		runtime.LockOSThread()
		defer close(p.done)
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	return p, nil
}

// WaitUntil retries ready until it passes, the process ends or ctx is done.
func (p *Process) WaitUntil(ctx context.Context, ready func() error) error {
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-p.done:
			return fmt.Errorf("%s ended: %s", filepath.Base(p.cmd.Path), p.logTail())
		case <-ctx.Done():
			return fmt.Errorf("wait for %s (see %s): %w: %w", filepath.Base(p.cmd.Path), p.logPath, ctx.Err(), err)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (p *Process) logTail() string {
	const size = 1500
	log, _ := os.ReadFile(p.logPath)
	return string(log[max(0, len(log)-size):])
}

// Stop ends the process at once; none of the servers holds anything worth saving.
func (p *Process) Stop() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

// givenPorts holds what FreeAddress has returned. The kernel offers a port again until its server has bound it.
var givenPorts sync.Map

// FreeAddress returns a loopback address that nothing listens on, and that it has not returned before.
func FreeAddress() (*net.TCPAddr, error) {
	for {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return nil, err
		}
		address := listener.Addr().(*net.TCPAddr)
		if err := listener.Close(); err != nil {
			return nil, err
		}
		if _, given := givenPorts.LoadOrStore(address.Port, true); !given {
			return address, nil
		}
	}
}

// Listening returns a readiness check for a TCP address.
func Listening(address net.Addr) func() error {
	return func() error {
		conn, err := net.Dial("tcp", address.String())
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
