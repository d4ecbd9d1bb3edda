// Command pulumi-resource-kubernetes serves the upstream Kubernetes provider. The upstream main
// package embeds generated files that its Go module does not hold, so it cannot be built as a tool.
package main

import "github.com/pulumi/pulumi-kubernetes/provider/v4/pkg/provider"

// The engine loads the plugin whose version the program's SDK asks for.
const sdkVersion = "4.32.0"

func main() {
	provider.Serve("kubernetes", sdkVersion, []byte(`{"name":"kubernetes"}`), nil)
}
