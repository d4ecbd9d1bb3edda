package main

import "strings"

// A kind is one resource type or function of the plugin. Its fields are mapped by prepare.
type kind struct {
	terraform string
	// name is the input that gets an automatic value, unless it or its "Prefix" twin is given.
	name        string
	nameLength  int
	deleteFirst bool
}

// kinds holds all that the adapter serves, by Pulumi token. To serve another, add its line.
var kinds = map[string]kind{
	"aws:autoscaling/group:Group":                                 {terraform: "aws_autoscaling_group", name: "name"},
	"aws:autoscaling/lifecycleHook:LifecycleHook":                 {terraform: "aws_autoscaling_lifecycle_hook", name: "name"},
	"aws:autoscaling/schedule:Schedule":                           {terraform: "aws_autoscaling_schedule"},
	"aws:autoscaling/tag:Tag":                                     {terraform: "aws_autoscaling_group_tag"},
	"aws:cloudwatch/eventRule:EventRule":                          {terraform: "aws_cloudwatch_event_rule", name: "name", nameLength: 64},
	"aws:cloudwatch/eventTarget:EventTarget":                      {terraform: "aws_cloudwatch_event_target", name: "targetId"},
	"aws:cloudwatch/logGroup:LogGroup":                            {terraform: "aws_cloudwatch_log_group", name: "name"},
	"aws:ec2/defaultSecurityGroup:DefaultSecurityGroup":           {terraform: "aws_default_security_group"},
	"aws:ec2/egressOnlyInternetGateway:EgressOnlyInternetGateway": {terraform: "aws_egress_only_internet_gateway"},
	"aws:ec2/eip:Eip":                                             {terraform: "aws_eip"},
	"aws:ec2/internetGateway:InternetGateway":                     {terraform: "aws_internet_gateway"},
	"aws:ec2/keyPair:KeyPair":                                     {terraform: "aws_key_pair", name: "keyName"},
	"aws:ec2/launchTemplate:LaunchTemplate":                       {terraform: "aws_launch_template", name: "name"},
	"aws:ec2/natGateway:NatGateway":                               {terraform: "aws_nat_gateway"},
	"aws:ec2/route:Route":                                         {terraform: "aws_route"},
	"aws:ec2/routeTable:RouteTable":                               {terraform: "aws_route_table"},
	"aws:ec2/routeTableAssociation:RouteTableAssociation":         {terraform: "aws_route_table_association"},
	"aws:ec2/securityGroup:SecurityGroup":                         {terraform: "aws_security_group", name: "name"},
	"aws:ec2/subnet:Subnet":                                       {terraform: "aws_subnet"},
	"aws:ec2/tag:Tag":                                             {terraform: "aws_ec2_tag"},
	"aws:ec2/vpc:Vpc":                                             {terraform: "aws_vpc"},
	"aws:ec2/vpcEndpoint:VpcEndpoint":                             {terraform: "aws_vpc_endpoint"},
	"aws:ec2/vpnGatewayAttachment:VpnGatewayAttachment":           {terraform: "aws_vpn_gateway_attachment"},
	"aws:ec2transitgateway/vpcAttachment:VpcAttachment":           {terraform: "aws_ec2_transit_gateway_vpc_attachment"},
	"aws:eks/accessEntry:AccessEntry":                             {terraform: "aws_eks_access_entry"},
	"aws:eks/accessPolicyAssociation:AccessPolicyAssociation":     {terraform: "aws_eks_access_policy_association"},
	"aws:eks/addon:Addon":                                         {terraform: "aws_eks_addon"},
	"aws:eks/cluster:Cluster":                                     {terraform: "aws_eks_cluster", name: "name"},
	"aws:eks/fargateProfile:FargateProfile":                       {terraform: "aws_eks_fargate_profile", name: "fargateProfileName"},
	"aws:eks/identityProviderConfig:IdentityProviderConfig":       {terraform: "aws_eks_identity_provider_config"},
	"aws:eks/nodeGroup:NodeGroup":                                 {terraform: "aws_eks_node_group", name: "nodeGroupName"},
	"aws:eks/podIdentityAssociation:PodIdentityAssociation":       {terraform: "aws_eks_pod_identity_association"},
	"aws:iam/instanceProfile:InstanceProfile":                     {terraform: "aws_iam_instance_profile", name: "name"},
	"aws:iam/openIdConnectProvider:OpenIdConnectProvider":         {terraform: "aws_iam_openid_connect_provider"},
	"aws:iam/policy:Policy":                                       {terraform: "aws_iam_policy", name: "name"},
	"aws:iam/role:Role":                                           {terraform: "aws_iam_role", name: "name", nameLength: 64},
	"aws:iam/rolePolicy:RolePolicy":                               {terraform: "aws_iam_role_policy", name: "name"},
	"aws:iam/rolePolicyAttachment:RolePolicyAttachment":           {terraform: "aws_iam_role_policy_attachment", deleteFirst: true},
	"aws:kms/alias:Alias":                                         {terraform: "aws_kms_alias", name: "name"},
	"aws:kms/key:Key":                                             {terraform: "aws_kms_key"},
	"aws:sqs/queue:Queue":                                         {terraform: "aws_sqs_queue", name: "name", nameLength: 80},
	"aws:sqs/queuePolicy:QueuePolicy":                             {terraform: "aws_sqs_queue_policy"},
	"aws:ssm/parameter:Parameter":                                 {terraform: "aws_ssm_parameter", name: "name"},
	"aws:vpc/securityGroupEgressRule:SecurityGroupEgressRule":     {terraform: "aws_vpc_security_group_egress_rule"},
	"aws:vpc/securityGroupIngressRule:SecurityGroupIngressRule":   {terraform: "aws_vpc_security_group_ingress_rule"},

	"aws:autoscaling/getAmiIds:getAmiIds":                               {terraform: "aws_autoscaling_groups"},
	"aws:autoscaling/getGroup:getGroup":                                 {terraform: "aws_autoscaling_group"},
	"aws:cloudwatch/getLogGroup:getLogGroup":                            {terraform: "aws_cloudwatch_log_group"},
	"aws:ec2/getAmi:getAmi":                                             {terraform: "aws_ami"},
	"aws:ec2/getAmiIds:getAmiIds":                                       {terraform: "aws_ami_ids"},
	"aws:ec2/getInstanceType:getInstanceType":                           {terraform: "aws_ec2_instance_type"},
	"aws:ec2/getInstanceTypeOfferings:getInstanceTypeOfferings":         {terraform: "aws_ec2_instance_type_offerings"},
	"aws:ec2/getInstanceTypes:getInstanceTypes":                         {terraform: "aws_ec2_instance_types"},
	"aws:ec2/getInstances:getInstances":                                 {terraform: "aws_instances"},
	"aws:ec2/getKeyPair:getKeyPair":                                     {terraform: "aws_key_pair"},
	"aws:ec2/getLaunchTemplate:getLaunchTemplate":                       {terraform: "aws_launch_template"},
	"aws:ec2/getNatGateway:getNatGateway":                               {terraform: "aws_nat_gateway"},
	"aws:ec2/getNetworkInterfaces:getNetworkInterfaces":                 {terraform: "aws_network_interfaces"},
	"aws:ec2/getNatGateways:getNatGateways":                             {terraform: "aws_nat_gateways"},
	"aws:ec2/getRouteTable:getRouteTable":                               {terraform: "aws_route_table"},
	"aws:ec2/getRouteTables:getRouteTables":                             {terraform: "aws_route_tables"},
	"aws:ec2/getSecurityGroup:getSecurityGroup":                         {terraform: "aws_security_group"},
	"aws:ec2/getSecurityGroups:getSecurityGroups":                       {terraform: "aws_security_groups"},
	"aws:ec2/getSubnet:getSubnet":                                       {terraform: "aws_subnet"},
	"aws:ec2/getSubnets:getSubnets":                                     {terraform: "aws_subnets"},
	"aws:ec2/getVpc:getVpc":                                             {terraform: "aws_vpc"},
	"aws:ec2/getVpcEndpoint:getVpcEndpoint":                             {terraform: "aws_vpc_endpoint"},
	"aws:ec2/getVpcEndpointService:getVpcEndpointService":               {terraform: "aws_vpc_endpoint_service"},
	"aws:ec2/getVpcs:getVpcs":                                           {terraform: "aws_vpcs"},
	"aws:ec2/getVpnGateway:getVpnGateway":                               {terraform: "aws_vpn_gateway"},
	"aws:ec2transitgateway/getTransitGateway:getTransitGateway":         {terraform: "aws_ec2_transit_gateway"},
	"aws:ec2transitgateway/getVpcAttachments:getVpcAttachments":         {terraform: "aws_ec2_transit_gateway_vpc_attachments"},
	"aws:eks/getAccessEntry:getAccessEntry":                             {terraform: "aws_eks_access_entry"},
	"aws:eks/getAddon:getAddon":                                         {terraform: "aws_eks_addon"},
	"aws:eks/getAddonVersion:getAddonVersion":                           {terraform: "aws_eks_addon_version"},
	"aws:eks/getCluster:getCluster":                                     {terraform: "aws_eks_cluster"},
	"aws:eks/getClusterVersions:getClusterVersions":                     {terraform: "aws_eks_cluster_versions"},
	"aws:eks/getClusters:getClusters":                                   {terraform: "aws_eks_clusters"},
	"aws:eks/getNodeGroup:getNodeGroup":                                 {terraform: "aws_eks_node_group"},
	"aws:eks/getNodeGroups:getNodeGroups":                               {terraform: "aws_eks_node_groups"},
	"aws:iam/getInstanceProfile:getInstanceProfile":                     {terraform: "aws_iam_instance_profile"},
	"aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider":         {terraform: "aws_iam_openid_connect_provider"},
	"aws:iam/getPolicy:getPolicy":                                       {terraform: "aws_iam_policy"},
	"aws:iam/getPrincipalPolicySimulation:getPrincipalPolicySimulation": {terraform: "aws_iam_principal_policy_simulation"},
	"aws:iam/getRole:getRole":                                           {terraform: "aws_iam_role"},
	"aws:iam/getRoles:getRoles":                                         {terraform: "aws_iam_roles"},
	"aws:iam/getSessionContext:getSessionContext":                       {terraform: "aws_iam_session_context"},
	"aws:iam/getUser:getUser":                                           {terraform: "aws_iam_user"},
	"aws:index/getAvailabilityZone:getAvailabilityZone":                 {terraform: "aws_availability_zone"},
	"aws:index/getAvailabilityZones:getAvailabilityZones":               {terraform: "aws_availability_zones"},
	"aws:index/getCallerIdentity:getCallerIdentity":                     {terraform: "aws_caller_identity"},
	"aws:index/getDefaultTags:getDefaultTags":                           {terraform: "aws_default_tags"},
	"aws:index/getPartition:getPartition":                               {terraform: "aws_partition"},
	"aws:index/getRegion:getRegion":                                     {terraform: "aws_region"},
	"aws:kms/getKey:getKey":                                             {terraform: "aws_kms_key"},
	"aws:ssm/getParameter:getParameter":                                 {terraform: "aws_ssm_parameter"},
	"aws:ssm/getParametersByPath:getParametersByPath":                   {terraform: "aws_ssm_parameters_by_path"},
}

// splitToken gives "eks" and "Cluster" for "aws:eks/cluster:Cluster".
func splitToken(token string) (module, member string) {
	module, _, _ = strings.Cut(strings.TrimPrefix(token, "aws:"), "/")
	return module, token[strings.LastIndex(token, ":")+1:]
}

func isFunction(token string) bool {
	_, member := splitToken(token)
	return strings.HasPrefix(member, "get")
}

// bridgeToken gives the bridge's name for a token: aws_eks_cluster is "aws:index/eksCluster:EksCluster".
func bridgeToken(token string) string {
	var member string
	for word := range strings.SplitSeq(strings.TrimPrefix(kinds[token].terraform, "aws_"), "_") {
		member += strings.ToUpper(word[:1]) + word[1:]
	}
	if isFunction(token) {
		member = "get" + member
	}
	return "aws:index/" + lowerFirst(member) + ":" + member
}

func lowerFirst(name string) string {
	return strings.ToLower(name[:1]) + name[1:]
}
