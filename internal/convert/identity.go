package convert

import (
	"cmp"
	"slices"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/tree"
)

const generatedRoleName = "Keelson generates role names, so that a new role can stand beside the old one. " +
	"The stack's outputs give the ARNs: update any policy that names the old role."

func (c *converter) iam() {
	iam := c.in.get("iam")
	iam.get("serviceRoleARN").carry(c.out.at("cluster", "roleArn"))
	c.boundary(iam.get("serviceRolePermissionsBoundary"))
	c.boundary(iam.get("fargatePodExecutionRolePermissionsBoundary"))
	iam.get("fargatePodExecutionRoleARN").drop(ownFargateRole)
	if oidc := iam.get("withOIDC"); oidc.on() {
		oidc.differs("Keelson makes the IAM OIDC provider as soon as something has via: irsa.")
	}
	if policy := iam.get("vpcResourceControllerPolicy"); policy.on() && c.out.at("cluster", "roleArn").isSet() {
		policy.differs("Keelson does not change a role that you supply. Make sure that it has AmazonEKSVPCResourceController.")
	} else if policy.on() && c.hasWindows() {
		policy.same("the role of a cluster with Windows nodes has this policy.")
	} else if policy.on() {
		policy.drop("for security groups for pods, give cluster.roleArn a role with AmazonEKSVPCResourceController.")
	}
	for _, account := range iam.get("serviceAccounts").items() {
		c.serviceAccount(account)
	}
	for _, association := range iam.get("podIdentityAssociations").items() {
		c.podIdentity(association)
	}
}

// grant is what an eksctl file gives a service account, in either of its two forms.
type grant struct {
	namespace, name               *node
	policyARNs, policy, wellKnown *node
}

func (g grant) namespaceName() string { return cmp.Or(g.namespace.word(), "default") }

func (c *converter) serviceAccount(account *node) {
	if account.get("attachRoleARN") != nil {
		account.drop("this role trusts the old cluster's OIDC issuer. Let it trust pods.eks.amazonaws.com, " +
			"and give it as roleArn under keelson:identities.")
		return
	}
	metadata := account.get("metadata")
	identity := c.grant(grant{
		namespace: metadata.get("namespace"), name: metadata.get("name"),
		policyARNs: account.get("attachPolicyARNs"), policy: account.get("attachPolicy"), wellKnown: account.get("wellKnownPolicies"),
	})
	c.boundary(account.get("permissionsBoundary"))
	account.get("roleName").differs(generatedRoleName)
	account.dropKeys(map[string]string{
		"tags":           noOwnTags,
		"subjectPattern": "a role trusts one service account. Add an identity for each.",
		"status":         "this is eksctl's output, not a setting. Remove it.",
	})

	roleOnly := account.get("roleOnly")
	if identity == nil {
		roleOnly.always(Changed, "the controller's own chart or add-on makes its service account.")
		metadata.dropKeys(map[string]string{"labels": controllersAccount, "annotations": controllersAccount})
		return
	}
	// Kubernetes makes the account "default" itself.
	made := !roleOnly.on() && identity.at("serviceAccount").text() != "default"
	if made {
		identity.at("createServiceAccount").setSwitch(true)
		metadata.get("labels").carryMap(identity.at("labels"))
		metadata.get("annotations").carryMap(identity.at("annotations"))
	} else {
		const notMade = "Keelson does not make this service account. Put this in the chart or manifest that does."
		roleOnly.same("Keelson makes only the role.")
		metadata.dropKeys(map[string]string{"labels": notMade, "annotations": notMade})
	}
	why := "it gets the role through pod identity in place of IRSA, and needs no annotation."
	// Pod identity does not reach Windows or Fargate, nor a hybrid node that was not set up for it.
	if c.hasWindows() || c.out.at("hybridNodes").isSet() ||
		slices.ContainsFunc(c.out.at("fargateProfiles").children, selectsNamespace(identity.at("namespace").text())) {
		identity.at("via").set(string(config.IRSA))
		why = "annotate it with eks.amazonaws.com/role-arn, from the output identityRoleArns."
		if made {
			why = ""
		}
	}
	metadata.get("name").wrote(identity, true, why)
}

const controllersAccount = "the controller's own chart or add-on makes its service account. Put this in its values."

func (c *converter) podIdentity(association *node) {
	g := grant{
		namespace: association.get("namespace"), name: association.get("serviceAccountName"),
		policyARNs: association.get("permissionPolicyARNs"), policy: association.get("permissionPolicy"),
		wellKnown: association.get("wellKnownPolicies"),
	}
	var identity *slot
	if role := association.get("roleARN"); role != nil {
		identity = c.identityOf(g)
		role.carry(identity.at("roleArn"))
		c.rights(g, identity)
	} else {
		identity = c.grant(g)
	}
	if create := association.get("createServiceAccount"); identity != nil && create.on() {
		create.carrySwitch(identity.at("createServiceAccount"))
	}
	c.associationOptions(association)
}

func (c *converter) associationOptions(association *node) {
	c.boundary(association.get("permissionsBoundaryARN"))
	association.get("roleName").differs(generatedRoleName)
	association.get("permissionPolicyName").differs("Keelson names the inline policy itself.")
	const lacks = "the AWS provider that Keelson uses cannot set this. Make this association with the AWS CLI."
	if create := association.get("createServiceAccount"); create.on() && create.verdict == nil {
		create.differs("the controller's own chart or add-on makes its service account.")
	}
	association.dropKeys(map[string]string{
		"targetRoleARN":      "the AWS provider that Keelson uses cannot set this. Allow sts:AssumeRole on it, and let the pod assume it.",
		"disableSessionTags": lacks,
		"policy":             lacks,
		"tags":               noOwnTags,
	})
}

// grant gives a service account its rights. It returns nil where the account is that of a controller which Keelson
// installs, with a role of its own.
func (c *converter) grant(g grant) *slot {
	owner := c.controllerOf(g)
	if owner == nil {
		identity := c.identityOf(g)
		c.rights(g, identity)
		return identity
	}
	why := "Keelson installs " + owner.key + ", with its own service account and role. Do not install it again."
	g.namespace.wrote(owner, true, why)
	g.name.wrote(owner, true, why)
	c.rights(g, owner)
	return nil
}

// identityOf returns the one identity that a service account can have.
func (c *converter) identityOf(g grant) *slot {
	identity := c.identity(g.namespaceName(), g.name.word())
	g.namespace.carry(identity.at("namespace"))
	g.name.carry(identity.at("serviceAccount"))

	if autoscaler := catalog.Charts()[catalog.ClusterAutoscaler]; g.namespaceName() == autoscaler.Namespace && g.name.word() == autoscaler.ServiceAccount {
		c.ownAutoscaler = true
	}
	return identity
}

func (c *converter) identity(namespace, serviceAccount string) *slot {
	identity := c.out.at("identities").entryFor(namespace+"/"+serviceAccount, serviceAccount)
	identity.at("namespace").set(namespace)
	identity.at("serviceAccount").set(serviceAccount)
	return identity
}

// rights carries a grant's policies to an identity or an add-on.
func (c *converter) rights(g grant, to *slot) {
	var builtIn []string
	if c.out.at("addons").index[to.key] == to {
		builtIn = catalog.Addons()[to.key].ManagedPolicies
	}
	for _, arn := range g.policyARNs.items() {
		if slices.ContainsFunc(builtIn, func(name string) bool { return arn.word() == c.managedPolicy(name) }) {
			arn.same("the add-on's role has this policy.")
		} else {
			arn.carryList(to.at("policyArns"))
		}
	}
	carryPolicy(g.policy, to.at("policy"))
	c.wellKnownPolicies(g.wellKnown, to)
}

// carryPolicy carries a policy document, with its statements as a list so that more can follow.
func carryPolicy(policy *node, to *slot) {
	if statement := policy.find("Statement"); statement.is(tree.Object) {
		single := *statement.source
		*statement.source = tree.Node{Kind: tree.List, Items: []*tree.Node{&single}}
	}
	policy.carryDocument(to)
}
