package tunnel

import (
	"cmp"
	"context"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

const (
	// strangerMemory is how long an address stays known as not the cluster's.
	strangerMemory = time.Minute
	// lookUpTimeout bounds the delay that a troubled EKS API adds to other traffic.
	lookUpTimeout = 15 * time.Second
)

// endpoint is where a cluster's API server listens inside its VPC.
type endpoint struct {
	host, port string
	roots      *x509.CertPool
}

func (e *endpoint) is(address string) bool {
	return e != nil && strings.EqualFold(address, net.JoinHostPort(e.host, e.port))
}

// recogniser tells the cluster's endpoint from every other address. The cluster may be created, or replaced, while
// the command runs, so each address that is new to it makes it ask EKS again.
type recogniser struct {
	client  *eks.Client
	cluster string

	mutex     sync.Mutex
	known     *endpoint
	strangers map[string]time.Time
}

// match returns the endpoint if address is it, and else nil.
func (r *recogniser) match(ctx context.Context, address string) (*endpoint, error) {
	r.mutex.Lock()
	known, judged := r.known, r.strangers[address]
	r.mutex.Unlock()
	if known.is(address) {
		return known, nil
	}
	if time.Since(judged) < strangerMemory {
		return nil, nil
	}
	latest, err := r.lookUp(ctx)
	if latest.is(address) {
		return latest, nil
	}
	// With an endpoint in hand, credentials that have run out need not slow down every other connection.
	if err == nil || known != nil {
		r.mutex.Lock()
		r.strangers[address] = time.Now()
		r.mutex.Unlock()
	}
	return nil, err
}

// forget makes the next match for address ask EKS, whose earlier answer may have been stale.
func (r *recogniser) forget(address string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.strangers, address)
}

// lookUp returns nil while the cluster does not exist or has no endpoint yet.
func (r *recogniser) lookUp(ctx context.Context) (*endpoint, error) {
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	cluster, err := awsapi.Cluster(ctx, r.client, r.cluster)
	if errors.Is(err, awsapi.ErrNoCluster) {
		return nil, nil
	}
	if err != nil {
		return nil, needs("eks:DescribeCluster", err)
	}
	if aws.ToString(cluster.Endpoint) == "" {
		return nil, nil
	}
	address, err := url.Parse(*cluster.Endpoint)
	if err != nil {
		return nil, fmt.Errorf("read the cluster's endpoint: %w", err)
	}
	found := &endpoint{host: address.Hostname(), port: cmp.Or(address.Port(), "443"), roots: x509.NewCertPool()}
	if authority := cluster.CertificateAuthority; authority != nil {
		// Only the probe uses these, and it works without them.
		certificates, _ := base64.StdEncoding.DecodeString(aws.ToString(authority.Data))
		found.roots.AppendCertsFromPEM(certificates)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.known = found
	return found, nil
}

// needs names the permission that is missing, if that is what err is about.
func needs(permission string, err error) error {
	if awsapi.IsDenied(err) {
		return fmt.Errorf("your AWS identity needs the permission %s: %w", permission, err)
	}
	return err
}
