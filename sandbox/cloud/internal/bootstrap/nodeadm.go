package bootstrap

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// ErrNotMultipart is the error for user data that EKS cannot merge its own into.
var ErrNotMultipart = errors.New("user data was not in the MIME multipart format")

type nodeConfig struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Metadata   yaml.Node
	Spec       struct {
		Cluster struct {
			Name, CIDR, ID       string
			APIServerEndpoint    string `yaml:"apiServerEndpoint"`
			CertificateAuthority string `yaml:"certificateAuthority"`
			EnableOutpost        bool   `yaml:"enableOutpost"`
		}
		Kubelet struct {
			Flags             []string
			MaxPodsExpression string `yaml:"maxPodsExpression"`
			Config            struct {
				MaxPods    int                  `yaml:"maxPods"`
				ClusterDNS []string             `yaml:"clusterDNS"`
				Taints     []Taint              `yaml:"registerWithTaints"`
				Others     map[string]yaml.Node `yaml:",inline"`
			}
		}
		Containerd, Instance yaml.Node
		FeatureGates         yaml.Node `yaml:"featureGates"`
	}
}

// Nodeadm reads the user data of Amazon Linux 2023. When EKS merges in its own, only MIME will do.
func Nodeadm(userData []byte, merged bool) (Config, error) {
	config := Config{Labels: map[string]string{}}
	if len(userData) == 0 {
		return config, nil
	}
	documents, err := nodeConfigParts(userData)
	if errors.Is(err, ErrNotMultipart) && !merged {
		documents, err = [][]byte{userData}, nil
	}
	if err != nil {
		return config, err
	}
	for _, document := range documents {
		if err := config.mergeNodeConfig(document); err != nil {
			return config, fmt.Errorf("read NodeConfig: %w", err)
		}
	}
	return config, config.check()
}

func nodeConfigParts(userData []byte) ([][]byte, error) {
	message, err := mail.ReadMessage(bytes.NewReader(userData))
	if err != nil {
		return nil, ErrNotMultipart
	}
	mediaType, params, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil || mediaType != "multipart/mixed" {
		return nil, ErrNotMultipart
	}
	var documents [][]byte
	for parts := multipart.NewReader(message.Body, params["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF means that the closing boundary is missing.
			return documents, nil
		}
		if err != nil {
			return nil, fmt.Errorf("read MIME part: %w", err)
		}
		var content io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		document, err := io.ReadAll(content)
		if err != nil {
			return nil, fmt.Errorf("read MIME part: %w", err)
		}
		if strings.HasPrefix(part.Header.Get("Content-Type"), "application/node.eks.aws") {
			documents = append(documents, document)
		}
	}
}

func (c *Config) mergeNodeConfig(document []byte) error {
	var node nodeConfig
	decoder := yaml.NewDecoder(bytes.NewReader(document))
	decoder.KnownFields(true)
	if err := decoder.Decode(&node); err != nil {
		return err
	}
	if node.APIVersion != "node.eks.aws/v1alpha1" || node.Kind != "NodeConfig" {
		return fmt.Errorf("unknown kind %s/%s", node.APIVersion, node.Kind)
	}
	cluster, kubelet := node.Spec.Cluster, node.Spec.Kubelet
	c.Cluster = cmp.Or(cluster.Name, c.Cluster)
	c.Endpoint = cmp.Or(cluster.APIServerEndpoint, c.Endpoint)
	c.CertificateAuthority = cmp.Or(cluster.CertificateAuthority, c.CertificateAuthority)
	c.ServiceRange = cmp.Or(cluster.CIDR, c.ServiceRange)
	c.MaxPods = cmp.Or(kubelet.Config.MaxPods, c.MaxPods)
	c.Taints = append(c.Taints, kubelet.Config.Taints...)
	// systemd splits the flags at white space again.
	for _, flag := range strings.Fields(strings.Join(kubelet.Flags, " ")) {
		c.mergeFlag(flag)
	}
	return nil
}

func (c *Config) mergeFlag(flag string) {
	name, values, _ := strings.Cut(flag, "=")
	for item := range strings.SplitSeq(values, ",") {
		switch {
		case item == "":
		case name == "--node-labels":
			key, value, _ := strings.Cut(item, "=")
			c.Labels[key] = value
		case name == "--register-with-taints":
			pair, effect, _ := strings.Cut(item, ":")
			key, value, _ := strings.Cut(pair, "=")
			c.Taints = append(c.Taints, Taint{key, value, effect})
		case name == "--max-pods":
			c.MaxPods, _ = strconv.Atoi(item)
		}
	}
}
