// Package kubeconfig builds kubeconfigs for EKS clusters. They hold no token: they run a command for one.
package kubeconfig

import (
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"
)

// Options describes a cluster and how to sign in to it.
type Options struct {
	// Context names the context, and its cluster and user entries.
	Context     string
	ClusterName string
	Region      string
	Endpoint    string
	// CertificateAuthority is in base64, as EKS returns it.
	CertificateAuthority string
	ProxyURL             string
	// RoleARN is the role to assume. Without one, the caller signs in as itself.
	RoleARN string
	// UseKeelson gets tokens from `keelson token` in place of the AWS CLI.
	UseKeelson bool
	// Profile is a local AWS profile. A kubeconfig that goes into a stack's state must have none.
	Profile string
}

// Config is a kubeconfig file.
type Config struct {
	APIVersion     string         `yaml:"apiVersion"`
	Kind           string         `yaml:"kind"`
	Clusters       []NamedCluster `yaml:"clusters"`
	Users          []NamedUser    `yaml:"users"`
	Contexts       []NamedContext `yaml:"contexts"`
	CurrentContext string         `yaml:"current-context"`
}

// NamedCluster is an entry of `clusters`.
type NamedCluster struct {
	Name    string `yaml:"name"`
	Cluster struct {
		Server               string `yaml:"server"`
		CertificateAuthority string `yaml:"certificate-authority-data"`
		ProxyURL             string `yaml:"proxy-url,omitempty"`
	} `yaml:"cluster"`
}

// NamedUser is an entry of `users`.
type NamedUser struct {
	Name string `yaml:"name"`
	User struct {
		Exec Exec `yaml:"exec"`
	} `yaml:"user"`
}

// Exec is the command that prints a token.
type Exec struct {
	APIVersion string   `yaml:"apiVersion"`
	Command    string   `yaml:"command"`
	Args       []string `yaml:"args,flow"`
}

// NamedContext is an entry of `contexts`.
type NamedContext struct {
	Name    string `yaml:"name"`
	Context struct {
		Cluster string `yaml:"cluster"`
		User    string `yaml:"user"`
	} `yaml:"context"`
}

// New builds a kubeconfig with one context.
func New(options Options) Config {
	cluster := NamedCluster{Name: options.Context}
	cluster.Cluster.Server = options.Endpoint
	cluster.Cluster.CertificateAuthority = options.CertificateAuthority
	cluster.Cluster.ProxyURL = options.ProxyURL
	user := NamedUser{Name: options.Context}
	user.User.Exec = tokenCommand(options)
	context := NamedContext{Name: options.Context}
	context.Context.Cluster, context.Context.User = options.Context, options.Context
	return Config{
		APIVersion: "v1", Kind: "Config", CurrentContext: options.Context,
		Clusters: []NamedCluster{cluster}, Users: []NamedUser{user}, Contexts: []NamedContext{context},
	}
}

// YAML renders the file.
func (c Config) YAML() (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(c); err != nil {
		return "", fmt.Errorf("encode kubeconfig: %w", err)
	}
	return text.String(), nil
}

func tokenCommand(options Options) Exec {
	exec := Exec{
		APIVersion: "client.authentication.k8s.io/v1beta1",
		Command:    "aws",
		// The user's AWS config may ask for another output format.
		Args: []string{"eks", "get-token", "--cluster-name", options.ClusterName, "--output", "json"},
	}
	if options.UseKeelson {
		exec.Command, exec.Args = "keelson", []string{"token", "--cluster", options.ClusterName}
	}
	exec.Args = append(exec.Args, "--region", options.Region)
	if options.RoleARN != "" {
		exec.Args = append(exec.Args, "--role-arn", options.RoleARN)
	}
	if options.Profile != "" {
		exec.Args = append(exec.Args, "--profile", options.Profile)
	}
	return exec
}
