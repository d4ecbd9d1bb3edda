// Package kubernetes and those under it take the place of the Kubernetes SDK in the provider's build.
// The provider imports the whole generated SDK, which is slow to compile, for its helm/v4 and yaml/v2
// components alone. Keelson uses neither, so this declares only the few names that they need to compile.
package kubernetes

// UntypedArgs is a Kubernetes object.
type UntypedArgs map[string]any
