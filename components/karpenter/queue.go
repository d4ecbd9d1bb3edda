package karpenter

import (
	"encoding/json"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/cloudwatch"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/sqs"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/internal/names"
	"github.com/keelson/keelson/internal/policy"
)

const (
	// The longest prefixes that leave room for what the provider appends.
	queuePrefixLimit = 54
	rulePrefixLimit  = 38
	// A warning comes two minutes ahead, so an older one is of no use.
	retentionSeconds = 300
)

// interruptionQueue tells the controller of instances that AWS is about to take away.
type interruptionQueue struct {
	name, arn pulumi.StringOutput
}

type eventPattern struct {
	Source     []string `json:"source"`
	DetailType []string `json:"detail-type"`
}

var interruptionEvents = []struct {
	name    string
	pattern eventPattern
}{
	{"health", eventPattern{[]string{"aws.health"}, []string{"AWS Health Event"}}},
	{"instances", eventPattern{[]string{"aws.ec2"}, []string{
		"EC2 Capacity Reservation Instance Interruption Warning",
		"EC2 Instance Rebalance Recommendation",
		"EC2 Instance State-change Notification",
		"EC2 Spot Instance Interruption Warning",
	}}},
}

func (b *builder) interruptions() error {
	s, name := b.args.Controller.Scope, b.name+"/interruptions"
	queue, err := sqs.NewQueue(b.ctx, name, &sqs.QueueArgs{
		NamePrefix:              pulumi.String(names.Prefix(queuePrefixLimit, s.ClusterName, "karpenter")),
		MessageRetentionSeconds: pulumi.Int(retentionSeconds),
		SqsManagedSseEnabled:    pulumi.Bool(true),
		Tags:                    s.TagInputs(),
	}, b.parent())
	if err != nil {
		return err
	}
	b.queue = interruptionQueue{name: queue.Name, arn: queue.Arn}

	arns := pulumi.StringArray{queue.Arn}
	for _, events := range interruptionEvents {
		ruleARN, err := b.forward(events.name, events.pattern)
		if err != nil {
			return err
		}
		arns = append(arns, ruleARN)
	}
	access, err := sqs.NewQueuePolicy(b.ctx, name, &sqs.QueuePolicyArgs{
		QueueUrl: queue.Url,
		Policy: arns.ToStringArrayOutput().ApplyT(func(arns []string) string {
			return queuePolicy(s.Account.ServicePrincipal("events"), arns[0], arns[1:])
		}).(pulumi.StringOutput),
	}, b.parent())
	b.made = append(b.made, access)
	return err
}

// forward sends matching events to the queue, and gives the rule's ARN.
func (b *builder) forward(purpose string, pattern eventPattern) (pulumi.StringInput, error) {
	s, name := b.args.Controller.Scope, b.name+"/interruptions/"+purpose
	text, err := json.Marshal(pattern)
	if err != nil {
		return nil, err
	}
	rule, err := cloudwatch.NewEventRule(b.ctx, name, &cloudwatch.EventRuleArgs{
		NamePrefix:   pulumi.String(names.Prefix(rulePrefixLimit, s.ClusterName, "karpenter", purpose)),
		Description:  pulumi.String("Interruptions for Karpenter in EKS cluster " + s.ClusterName),
		EventPattern: pulumi.String(text),
		Tags:         s.TagInputs(),
	}, b.parent())
	if err != nil {
		return nil, err
	}
	_, err = cloudwatch.NewEventTarget(b.ctx, name, &cloudwatch.EventTargetArgs{
		Rule: rule.Name, TargetId: pulumi.String("karpenter"), Arn: b.queue.arn,
	}, b.parent())
	return rule.Arn, err
}

// queuePolicy admits only our own rules: a forged message would make the controller drain a node.
func queuePolicy(eventBridge, queueARN string, ruleARNs []string) string {
	return policy.JSON(
		policy.Statement{
			Sid: "OwnRules", Principal: policy.Principal{Service: []string{eventBridge}},
			Actions: []string{"sqs:SendMessage"}, Resources: []string{queueARN},
			Condition: policy.Condition{"ArnEquals": {"aws:SourceArn": ruleARNs}},
		},
		policy.Statement{
			Sid: "TLSOnly", Deny: true, Principal: policy.Principal{AWS: []string{"*"}},
			Actions: []string{"sqs:*"}, Resources: []string{queueARN},
			Condition: policy.Condition{"Bool": {"aws:SecureTransport": {"false"}}},
		},
	)
}
