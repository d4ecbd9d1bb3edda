package convert

import "github.com/keelson/keelson/config"

func (c *converter) hybridNodes() {
	remote, to := c.in.get("remoteNetworkConfig"), c.out.at("hybridNodes")
	for _, network := range remote.get("remoteNodeNetworks").items() {
		network.get("cidrs").carryList(to.at("nodeCidrs"))
	}
	for _, network := range remote.get("remotePodNetworks").items() {
		network.get("cidrs").carryList(to.at("podCidrs"))
	}
	remote.get("vpcGatewayID").carry(to.at("gatewayId"))
	if !to.isSet() {
		return
	}

	iam := remote.get("iam")
	provider, role := iam.get("provider"), iam.get("roleARN")
	switch {
	case role != nil:
		kind := c.principal(role).at("type")
		role.wrote(kind, kind.set(string(config.EntryHybridLinux)), "the nodes' role gets an access entry. Keelson's own role for them stays unused.")
		const theirs = "the role that you supply decides how nodes get their credentials."
		provider.same(theirs)
		iam.get("caBundleCert").differs(theirs)
	case provider == nil || provider.oneOf("SSM", "IRA") == "SSM":
		provider.same("the role of Keelson's hybrid nodes is for Systems Manager.")
		c.differentDefault("Hybrid nodes need a new Systems Manager activation, for the role in the output hybridNodeRoleArn.")
	default:
		const own = "Keelson sets up no IAM Roles Anywhere. Make the trust anchor, profile and role yourself, " +
			"and give the role an entry of type hybrid-linux under access.entries."
		provider.drop(own)
		iam.get("caBundleCert").drop(own)
	}
}
