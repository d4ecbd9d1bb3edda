package cloud

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/eks"
	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

const firstAccountID = 111122223333

type (
	// Credentials are dummy keys that only the sandbox knows.
	Credentials = identity.Credentials
	// Resource is something that exists in an account.
	Resource = moto.Resource
)

// Account is an AWS account with a home region, to which its methods apply.
type Account struct {
	ID, Region, Partition string
	// Deployer is a session of the role DeployerRoleARN, which has AdministratorAccess.
	Deployer        Credentials
	DeployerRoleARN string

	cloud    *Cloud
	home     moto.Account
	images   images.Catalogue
	settings eks.Settings

	mu       sync.Mutex
	regions  map[string]*eks.Service
	calls    []*Call
	faults   []*activeFault
	handlers map[string]http.Handler
	// given holds the IDs that Inventory leaves out.
	given map[string]bool
}

// NewAccount opens an account. Its partition follows the region.
func (c *Cloud) NewAccount(ctx context.Context, region string) (*Account, error) {
	scope := awsapi.Scope{Account: fmt.Sprint(firstAccountID + c.opened.Add(1) - 1), Region: region}
	a := &Account{
		ID: scope.Account, Region: region, Partition: scope.Partition(), cloud: c, home: c.moto.Account(scope),
		regions: map[string]*eks.Service{}, handlers: map[string]http.Handler{}, given: map[string]bool{},
	}
	if err := a.home.Open(); err != nil {
		return nil, fmt.Errorf("open an account in %s: %w", region, err)
	}
	deployer, err := a.newRole("deployer", "AdministratorAccess")
	if err != nil {
		return nil, err
	}
	a.Deployer, a.DeployerRoleARN = deployer.Credentials, deployer.PrincipalARN
	defaults, err := a.Inventory(ctx)
	if err != nil {
		return nil, err
	}
	for _, resource := range defaults {
		a.given[resource.ID] = true
	}
	c.accounts.Store(a.ID, a)
	return a, nil
}

// Close stops the account's clusters and refuses its keys from now on.
func (a *Account) Close() {
	a.cloud.accounts.Delete(a.ID)
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, service := range a.regions {
		service.Stop()
	}
}

func (a *Account) eks(region string) *eks.Service {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.regions[region] == nil {
		a.regions[region] = &eks.Service{
			Account: a.cloud.moto.Account(awsapi.Scope{Account: a.ID, Region: region}),
			Host:    a.cloud.host, Keys: &a.cloud.keys, Images: &a.images, Settings: &a.settings,
		}
	}
	return a.regions[region]
}

// Env returns the environment that points a child at the account as the deployer.
func (a *Account) Env() []string { return a.EnvFor(a.Deployer) }

// EnvFor is Env for another identity.
func (a *Account) EnvFor(credentials Credentials) []string {
	return []string{
		"AWS_ENDPOINT_URL=" + a.cloud.url, "AWS_EC2_METADATA_DISABLED=true",
		// The Go SDK reads only this one when it assumes a profile's role.
		"AWS_ENDPOINT_URL_STS=" + a.cloud.url,
		"AWS_REGION=" + a.Region, "AWS_DEFAULT_REGION=" + a.Region,
		"AWS_ACCESS_KEY_ID=" + credentials.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + credentials.SecretAccessKey,
		"AWS_SESSION_TOKEN=" + credentials.SessionToken,
	}
}

// AWSConfig returns an SDK config for the account as the deployer.
func (a *Account) AWSConfig() aws.Config { return a.AWSConfigFor(a.Deployer) }

// AWSConfigFor is AWSConfig for another identity.
func (a *Account) AWSConfigFor(credentials Credentials) aws.Config {
	return aws.Config{
		Region: a.Region, BaseEndpoint: aws.String(a.cloud.url),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{
				AccessKeyID: credentials.AccessKeyID, SecretAccessKey: credentials.SecretAccessKey, SessionToken: credentials.SessionToken,
			}, nil
		}),
	}
}

// SetPageSize caps the length of each page of EKS's lists.
func (a *Account) SetPageSize(size int) { a.settings.PageSize.Store(int64(size)) }

// SetControlPlanes with false makes later clusters mere records, which cost nothing: they have no
// API server, their add-ons are always active, and nobody asks whether their nodes could join.
func (a *Account) SetControlPlanes(run bool) { a.settings.RecordsOnly.Store(!run) }

// UsePrivateEndpoints makes later clusters start with their endpoint closed, under a host name
// that Go's clients send through HTTPS_PROXY. Inside gives the way in.
func (a *Account) UsePrivateEndpoints() { a.settings.PrivateEndpoints.Store(true) }

// Inside returns the loopback address at which a machine in the VPC would reach a cluster's endpoint.
func (a *Account) Inside(host string, port int) (address string, ok bool) {
	wanted := "https://" + net.JoinHostPort(host, fmt.Sprint(port))
	return a.eks(a.Region).Inside(func(endpoint string) bool { return strings.EqualFold(endpoint, wanted) })
}

// Inventory lists what exists, sorted, apart from the default VPC and the identities that NewUser and NewRole made.
func (a *Account) Inventory(context.Context) ([]Resource, error) {
	all, err := a.home.Inventory()
	if err != nil {
		return nil, fmt.Errorf("list the account: %w", err)
	}
	all = append(all, a.eks(a.Region).Resources()...)
	slices.SortFunc(all, func(x, y Resource) int { return cmp.Or(cmp.Compare(x.Type, y.Type), cmp.Compare(x.ID, y.ID)) })
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(all, func(resource Resource) bool { return a.given[resource.ID] }), nil
}
