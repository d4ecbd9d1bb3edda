// Command pulumi-resource-kubernetes serves the upstream Kubernetes provider. The upstream main
// package embeds generated files that its Go module does not hold, so it cannot be built as a tool.
package main

import (
	"os"
	"time"

	"github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"
)

// The engine loads the plugin whose version the program's SDK asks for.
const sdkVersion = "4.32.0"

func main() {
	go endWithEngine()
	provider.Serve("kubernetes", sdkVersion, []byte(`{"name":"kubernetes"}`), nil)
}

// endWithEngine ends the provider when the engine is killed. By itself it would linger for minutes.
func endWithEngine() {
	for engine := os.Getppid(); os.Getppid() == engine; {
		time.Sleep(time.Second)
	}
	os.Exit(1)
}
