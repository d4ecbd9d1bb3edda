//go:build !linux

// Package child keeps processes from outliving the one that started them.
package child

import "os/exec"

// EndWithParent does nothing here: only Linux can tie a process to its parent.
func EndWithParent(*exec.Cmd) {}
