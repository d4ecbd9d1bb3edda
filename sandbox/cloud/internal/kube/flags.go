package kube

import (
	_ "embed"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
)

//go:embed stages.yaml
var kwokStages []byte

var (
	controllerFlags = []string{
		"--kubeconfig=admin.kubeconfig", "--secure-port=0", "--leader-elect=false",
		"--kube-api-qps=200", "--kube-api-burst=400",
		"--controllers=deployment,replicaset,daemonset,statefulset,job,disruption," +
			"garbagecollector,namespace,serviceaccount,clusterrole-aggregation",
	}
	schedulerFlags = []string{"--kubeconfig=admin.kubeconfig", "--secure-port=0", "--leader-elect=false"}
	kwokFlags      = []string{"--kubeconfig=admin.kubeconfig", "--config=stages.yaml", "--manage-all-nodes", "--node-lease-duration-seconds=0"}
)

func (c *ControlPlane) apiServerFlags(etcd string) []string {
	return []string{
		"--etcd-servers=" + etcd, "--etcd-prefix=/" + filepath.Base(c.dir),
		"--bind-address=127.0.0.1", "--secure-port=" + strconv.Itoa(c.inside.Port),
		// With services on loopback, a webhook's or an API service's address is never another machine's.
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=127.77.0.0/20",
		"--tls-cert-file=leaf.pem", "--tls-private-key-file=leaf.key", "--client-ca-file=authority.pem",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=leaf.key", "--service-account-signing-key-file=leaf.key",
		"--authentication-token-webhook-config-file=authenticate.kubeconfig",
		"--authentication-token-webhook-version=v1", "--authentication-token-webhook-cache-ttl=0s",
		"--authorization-mode=RBAC,Webhook", "--authorization-webhook-config-file=authorize.kubeconfig",
		"--authorization-webhook-version=v1",
		"--authorization-webhook-cache-authorized-ttl=1ns", "--authorization-webhook-cache-unauthorized-ttl=1ns",
		"--allow-privileged",
		// No controller runs that would lift the not-ready taint or these finalizers.
		"--disable-admission-plugins=TaintNodesByCondition,StorageObjectInUseProtection",
		// The rest saves CPU.
		"--watch-cache=false", "--feature-gates=WatchList=false", "--enable-priority-and-fairness=false", "--profiling=false",
		"--etcd-compaction-interval=0", "--etcd-count-metric-poll-period=0", "--etcd-db-metric-poll-interval=0",
	}
}

func (c *ControlPlane) writeFiles(webhookURL string) error {
	for name, content := range map[string][]byte{
		"authority.pem":           c.authority.certPEM,
		"leaf.pem":                c.leaf.certPEM,
		"leaf.key":                c.leaf.keyPEM,
		"stages.yaml":             kwokStages,
		"admin.kubeconfig":        c.kubeconfig("https://" + c.inside.String()),
		"authenticate.kubeconfig": c.kubeconfig(webhookURL + "/authenticate"),
		"authorize.kubeconfig":    c.kubeconfig(webhookURL + "/authorize"),
	} {
		if err := os.WriteFile(filepath.Join(c.dir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (c *ControlPlane) kubeconfig(server string) []byte {
	named := func(kind string, value Object) []Object { return []Object{{"name": "sandbox", kind: value}} }
	content, _ := json.Marshal(Object{
		"apiVersion": "v1", "kind": "Config", "current-context": "sandbox",
		"clusters": named("cluster", Object{"server": server, "certificate-authority-data": c.authority.certPEM}),
		"users":    named("user", Object{"client-certificate-data": c.leaf.certPEM, "client-key-data": c.leaf.keyPEM}),
		"contexts": named("context", Object{"cluster": "sandbox", "user": "sandbox"}),
	})
	return content
}
