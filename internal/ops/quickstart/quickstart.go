// Package quickstart holds off garbage collection for the first moments of its importer. kubectl starts the
// command line anew for every token, and collecting the SDKs' tables while they are built is a quarter of that run.
// It imports next to nothing, so that it is initialised before most of them.
package quickstart

import (
	"runtime/debug"
	"time"
)

const pause = 500 * time.Millisecond

func init() {
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(pause, func() { debug.SetGCPercent(usual) })
}
