package config

// Access says who may use the cluster. A principal is an ARN, or role/NAME or user/NAME in this account.
type Access struct {
	// Principals that may assume the admin role. Default: holders of the exported assume-role policy.
	Admins []string `yaml:"admins,omitempty"`
	// Principals that may assume the viewer role. Default: holders of the exported assume-role policy.
	Viewers []string `yaml:"viewers,omitempty"`
	// Principals that run `pulumi up`. They may assume the admin role too.
	Deployers []string `yaml:"deployers,omitempty"`
	// Let viewers read every resource, Secrets included.
	ViewersReadSecrets bool `yaml:"viewersReadSecrets,omitempty"`
	// Where EKS looks up principals. It only ever moves toward `api`. Default: api.
	AuthenticationMode AuthenticationMode `yaml:"authenticationMode,omitempty"`
	// The ARN of a policy to set as the boundary of every role.
	PermissionsBoundary string `yaml:"permissionsBoundary,omitempty"`
	// The program that the kubeconfig runs to get a token. Default: aws.
	TokenCommand TokenCommand `yaml:"tokenCommand,omitempty"`
	// More access entries, by name.
	Entries map[string]AccessEntry `yaml:"entries,omitempty"`
	// Sign-in through an external OpenID Connect provider.
	OIDC *OIDC `yaml:"oidc,omitempty"`
}

// AccessEntry gives one principal access to the cluster.
type AccessEntry struct {
	// The role or user. Required.
	PrincipalARN string `yaml:"principalArn,omitempty"`
	// The types but `standard` are for the role of nodes launched outside the stack, and take no policies, groups or username.
	// Default: standard.
	Type EntryType `yaml:"type,omitempty"`
	// EKS access policies.
	Policies []AccessPolicy `yaml:"policies,omitempty"`
	// Kubernetes groups, for your own RBAC bindings.
	Groups []string `yaml:"groups,omitempty"`
	// The name that Kubernetes knows the principal by. Default: EKS chooses.
	Username string `yaml:"username,omitempty"`
}

// EntryType says what kind of principal an access entry is for.
type EntryType string

// The types of access entry.
const (
	EntryStandard    EntryType = "standard"
	EntryEC2Linux    EntryType = "ec2-linux"
	EntryEC2Windows  EntryType = "ec2-windows"
	EntryHybridLinux EntryType = "hybrid-linux"
)

// ForNodes reports whether the type is one for the role of nodes.
func (t EntryType) ForNodes() bool {
	return t == EntryEC2Linux || t == EntryEC2Windows || t == EntryHybridLinux
}

// AccessPolicy is an EKS access policy with its scope.
type AccessPolicy struct {
	// cluster-admin, admin, edit, view, admin-view, or an access policy's ARN. Required.
	Name string `yaml:"name,omitempty"`
	// The namespaces that it covers. Default: the whole cluster.
	Namespaces []string `yaml:"namespaces,omitempty"`
}

// ARN is the policy's ARN in a partition, or "" if its name is not known.
func (p AccessPolicy) ARN(partition string) string {
	if name, known := accessPolicyNames[p.Name]; known {
		return "arn:" + partition + ":eks::aws:cluster-access-policy/" + name
	}
	if len(p.Name) > 4 && p.Name[:4] == "arn:" {
		return p.Name
	}
	return ""
}

var accessPolicyNames = map[string]string{
	"cluster-admin": "AmazonEKSClusterAdminPolicy",
	"admin":         "AmazonEKSAdminPolicy",
	"edit":          "AmazonEKSEditPolicy",
	"view":          "AmazonEKSViewPolicy",
	"admin-view":    "AmazonEKSAdminViewPolicy",
}

// OIDC is an external OpenID Connect provider. A cluster can have one.
type OIDC struct {
	// The provider's https URL, which EKS must be able to reach over the internet. Required.
	IssuerURL string `yaml:"issuerUrl,omitempty"`
	// The audience of the tokens. Required.
	ClientID string `yaml:"clientId,omitempty"`
	// The claim that holds the user's name. Default: sub.
	UsernameClaim string `yaml:"usernameClaim,omitempty"`
	// Text put before each user name.
	UsernamePrefix string `yaml:"usernamePrefix,omitempty"`
	// The claim that holds the user's groups.
	GroupsClaim string `yaml:"groupsClaim,omitempty"`
	// Text put before each group name.
	GroupsPrefix string `yaml:"groupsPrefix,omitempty"`
	// Claims that a token must hold, with their values.
	RequiredClaims map[string]string `yaml:"requiredClaims,omitempty"`
}

// AuthenticationMode says where EKS looks up principals.
type AuthenticationMode string

// The authentication modes.
const (
	AuthenticationAPI             AuthenticationMode = "api"
	AuthenticationAPIAndConfigMap AuthenticationMode = "api-and-config-map"
)

// TokenCommand is the program that a kubeconfig runs to get a token.
type TokenCommand string

// The token commands.
const (
	TokenCommandAWS     TokenCommand = "aws"
	TokenCommandKeelson TokenCommand = "keelson"
)
