package upgrade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/awsapi"
	"github.com/keelson/keelson/internal/rules"
)

var digits = regexp.MustCompile(`\d+`)

// shelf is the versions of one add-on that EKS offers for one Kubernetes version.
type shelf struct {
	versions []string
	standard string
}

func (s shelf) newest() string {
	if len(s.versions) == 0 {
		return ""
	}
	return slices.MaxFunc(s.versions, compareVersions)
}

// compareVersions goes by the numbers, so that v1.2.0-eksbuild.10 is newer than v1.2.0-eksbuild.9.
func compareVersions(a, b string) int {
	return slices.CompareFunc(digits.FindAllString(a, -1), digits.FindAllString(b, -1), func(x, y string) int {
		first, _ := strconv.Atoi(x)
		second, _ := strconv.Atoi(y)
		return cmp.Compare(first, second)
	})
}

type addon struct {
	name, current string
	shelves       map[string]shelf
}

func (p *planner) offerAddons(ctx context.Context) error {
	current := map[string]string{}
	for name, declared := range p.stack.Addons {
		if config.On(declared.Enabled) && declared.Version != "" {
			current[name] = ""
		}
	}
	for _, installed := range p.live.Addons {
		current[installed.Name] = installed.Version
	}
	addons, err := awsapi.Each(ctx, slices.Sorted(maps.Keys(current)), func(ctx context.Context, name string) (addon, error) {
		shelves, err := p.readShelves(ctx, name)
		return addon{name: name, current: current[name], shelves: shelves}, err
	})
	for _, addon := range addons {
		p.offerAddon(addon)
	}
	return err
}

func (p *planner) readShelves(ctx context.Context, name string) (map[string]shelf, error) {
	shelves := map[string]shelf{}
	for _, kubernetes := range slices.Compact([]string{p.From, p.To}) {
		input := &eks.DescribeAddonVersionsInput{AddonName: &name, KubernetesVersion: &kubernetes}
		offered, err := awsapi.All(ctx, eks.NewDescribeAddonVersionsPaginator(p.eks, input),
			func(page *eks.DescribeAddonVersionsOutput) (offered []types.AddonVersionInfo) {
				for _, info := range page.Addons {
					offered = append(offered, info.AddonVersions...)
				}
				return offered
			})
		if err != nil && !awsapi.IsNotFound(err) {
			return nil, fmt.Errorf("list the versions of add-on %s: %w", name, err)
		}
		var found shelf
		for _, version := range offered {
			found.versions = append(found.versions, aws.ToString(version.AddonVersion))
			if slices.ContainsFunc(version.Compatibilities, func(fit types.Compatibility) bool {
				return fit.DefaultVersion && aws.ToString(fit.ClusterVersion) == kubernetes
			}) {
				found.standard = aws.ToString(version.AddonVersion)
			}
		}
		shelves[kubernetes] = found
	}
	return shelves, nil
}

func (p *planner) offerAddon(addon addon) {
	declared, ours := p.stack.Addons[addon.name]
	ours = ours && config.On(declared.Enabled)
	offer := Offer{Name: addon.name, Current: addon.current, Pinned: ours && declared.Version != "", Next: addon.current}
	if newest := addon.shelves[p.From].newest(); compareVersions(newest, addon.current) > 0 {
		offer.Newer = newest
	}
	target, path := addon.shelves[p.To], "addons."+addon.name
	standard := cmp.Or(target.standard, target.newest())
	switch {
	case offer.Pinned && len(target.versions) > 0:
		offer.Next = p.movePin(addon.name, declared.Version, target)
	case !p.moving():
	case len(target.versions) == 0:
		offer.Next = ""
		p.block(rules.AddonUnavailable, path, fmt.Sprintf("EKS offers no version of add-on %s for %s.", addon.name, p.To),
			"wait until it does, or remove the add-on.")
	case ours:
		offer.Next = standard
	case !slices.Contains(target.versions, addon.current):
		offer.Next = standard
		p.warn(rules.AddonUnavailable, path, fmt.Sprintf("add-on %s runs %s, which EKS does not offer for %s.", addon.name, addon.current, p.To),
			"move it to "+standard+" with the upgrade. A stack does so for the add-ons that it declares and does not pin.")
	}
	p.Addons = append(p.Addons, offer)
}

// movePin leaves a pin alone where the new minor still takes it, and never moves it back if there is a way forward.
func (p *planner) movePin(name, pin string, target shelf) string {
	next := target.standard
	if compareVersions(next, pin) < 0 || p.keepVersion {
		next = target.newest()
	}
	offered := slices.Contains(target.versions, pin)
	if offered && !p.keepVersion {
		return pin
	}
	if !offered {
		p.block(rules.AddonUnavailable, "addons."+name+".version", fmt.Sprintf("EKS does not offer the pinned version %s for %s.", pin, p.To),
			"pin "+next+", as `keelson upgrade --write` does.")
	}
	p.edit(pin, next, "addons", name, "version")
	return next
}
