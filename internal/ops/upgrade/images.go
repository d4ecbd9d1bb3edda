package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/ops/status"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

// nodes is a node group or a Karpenter pool, seen as a user of images.
type nodes struct {
	name string
	// keys lead to its place in the stack file, if it has one.
	keys []string
	// line is AWS's series of images for it today. Its OS is empty where that is not known.
	line versions.Image
	// current is a release or an AMI's ID.
	current string
	image   config.Image
	// held is the version at which the stack file holds it.
	held string
}

func (p *planner) offerImages(ctx context.Context) error {
	parameters := map[string]string{}
	// A parameter that does not exist reads as "".
	read := func(name string) (string, error) {
		if _, known := parameters[name]; !known {
			out, err := p.ssm.GetParameter(ctx, &ssm.GetParameterInput{Name: &name})
			if err != nil && !awsapi.IsNotFound(err) {
				return "", fmt.Errorf("read the image parameter %s: %w", name, err)
			}
			if parameters[name] = ""; err == nil {
				parameters[name] = aws.ToString(out.Parameter.Value)
			}
		}
		return parameters[name], nil
	}
	for _, user := range p.imageUsers() {
		offer, err := p.offerImage(user, read)
		if err != nil {
			return err
		}
		p.Images = append(p.Images, offer)
	}
	return nil
}

func (p *planner) offerImage(user nodes, read func(string) (string, error)) (Offer, error) {
	pin, path := user.image.Release, strings.Join(user.keys, ".")
	if pin == config.LatestRelease {
		pin = ""
	}
	offer := Offer{Name: user.name, Current: cmp.Or(user.current, pin, user.image.ID), Pinned: pin != "" || user.image.ID != ""}
	if user.image.ID != "" && p.moving() && user.held == "" {
		p.warn(rules.ImageUnusable, path+".image.id", "these nodes run a custom AMI, which does not follow the cluster's version.",
			"build one for "+p.To+", and set it once the control plane has moved.")
	}
	if user.image.ID != "" || user.line.OS == "" {
		return offer, nil
	}

	newest, err := user.line.Newest(read)
	if err != nil {
		return offer, err
	}
	newestID, err := read(user.line.IDParameter(""))
	if err != nil {
		return offer, err
	}
	if offer.Current != newest && offer.Current != newestID {
		offer.Newer = newest
	}

	next := user.line
	next.Version = cmp.Or(user.held, p.To)
	if next.Version == user.line.Version && (pin == "" || !p.keepVersion) {
		offer.Next = cmp.Or(pin, offer.Current)
		return offer, nil
	}
	if offer.Next, err = next.Newest(read); err != nil {
		return offer, err
	}
	switch {
	case offer.Next == "":
		p.block(rules.ImageNotFound, path, fmt.Sprintf("AWS publishes no %s image for %s, which %s needs.", next.AMIType(), next.Version, user.name),
			"wait until it does, or hold the group back with its `version`.")
	case pin != "":
		p.edit(pin, offer.Next, append(user.keys, "image", "release")...)
	}
	return offer, nil
}

func (p *planner) imageUsers() []nodes {
	var users []nodes
	for _, key := range slices.Sorted(maps.Keys(p.stack.NodeGroups)) {
		group := p.stack.NodeGroups[key]
		user := nodes{name: key, keys: []string{"nodeGroups", key}, image: group.Image, held: string(p.written.NodeGroups[key].Version)}
		var live status.NodeGroup
		if at := slices.IndexFunc(p.live.NodeGroups, func(live status.NodeGroup) bool { return p.key(live) == key }); at >= 0 {
			live = p.live.NodeGroups[at]
		}
		user.current = live.Image
		if len(group.InstanceTypes) > 0 {
			if machine, err := instancetype.Parse(group.InstanceTypes[0]); err == nil {
				user.line = versions.Image{
					Version: cmp.Or(live.Version, user.held, p.From), OS: string(group.OS),
					Architecture: machine.Architecture, Accelerator: machine.Accelerator,
				}
			}
		}
		users = append(users, user)
	}
	for _, key := range slices.Sorted(maps.Keys(p.stack.Karpenter.Pools)) {
		if pool := p.stack.Karpenter.Pools[key]; config.On(p.stack.Karpenter.Enabled) && len(pool.Architectures) > 0 {
			users = append(users, nodes{
				name: "karpenter/" + key, keys: []string{"karpenter", "pools", key}, image: pool.Image,
				line: versions.Image{Version: p.From, OS: string(pool.OS), Architecture: string(pool.Architectures[0])},
			})
		}
	}
	for _, live := range p.live.NodeGroups {
		if p.key(live) == "" {
			users = append(users, nodes{name: live.Name, current: live.Image, line: lineOf(live)})
		}
	}
	return users
}

func lineOf(group status.NodeGroup) versions.Image {
	if windows := strings.Split(strings.ToLower(group.ImageType), "_"); len(windows) > 2 && windows[0] == "windows" {
		return versions.Image{Version: group.Version, OS: "windows-" + windows[2] + "-" + windows[1], Architecture: string(config.AMD64)}
	}
	for _, os := range []config.OS{config.AL2023, config.Bottlerocket} {
		for _, architecture := range []config.Architecture{config.AMD64, config.ARM64} {
			for _, accelerator := range []instancetype.Accelerator{instancetype.None, instancetype.NVIDIA, instancetype.Neuron} {
				line := versions.Image{Version: group.Version, OS: string(os), Architecture: string(architecture), Accelerator: accelerator}
				if group.ImageType != "" && line.AMIType() == group.ImageType {
					return line
				}
			}
		}
	}
	return versions.Image{}
}
