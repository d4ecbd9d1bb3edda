package main

import "fmt"

const (
	statusFailed = 1 // errors were found, or the operation failed
	statusUsage  = 2 // wrong usage, or an unreadable file
)

// exitError carries an exit status. Any other error from a command gives statusFailed.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// usageError marks err as wrong usage or an unreadable file.
func usageError(err error) error {
	return &exitError{status: statusUsage, cause: err}
}

// silentExit ends with status and no message, for a command that has already said why.
func silentExit(status int) error {
	return &exitError{status: status}
}
