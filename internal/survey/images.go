package survey

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/catalog"
	"github.com/keelson/keelson/internal/instancetype"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/versions"
)

// customAMIType is the type that EKS gives a managed group whose template names its image.
const customAMIType = "CUSTOM"

// image is one release of one line of AWS's node images. id is known for self-managed groups only.
type image struct {
	minor, amiType, release, id string
}

// note is what a self-managed group's launch template says about its image.
func (i image) note() string {
	return i.minor + " " + i.amiType + " " + i.release
}

// imageLine gives the line of images that suits a group. It is false if its instance types cannot be read.
func imageLine(g *group) (versions.Image, bool) {
	line := versions.Image{Version: string(g.Version), OS: string(g.OS)}
	for _, name := range g.InstanceTypes {
		if parsed, err := instancetype.Parse(name); err == nil {
			line.Architecture = cmp.Or(line.Architecture, parsed.Architecture)
			line.Accelerator = cmp.Or(line.Accelerator, parsed.Accelerator)
		}
	}
	return line, line.Architecture != ""
}

// runningImage is what a live group was last given, as far as it can be read.
func (s *survey) runningImage(live *lookup.Group) image {
	running, _ := s.readImage(live)
	return running
}

func (s *survey) readImage(live *lookup.Group) (image, error) {
	switch {
	case live == nil:
		return image{}, nil
	case live.Managed && live.AMIType == customAMIType:
		return image{amiType: customAMIType}, nil
	case live.Managed:
		return image{minor: live.Version, amiType: live.AMIType, release: live.Release}, nil
	}
	template, err := s.aws.Template(live.TemplateID)
	if template == nil {
		return image{}, err
	}
	if note := strings.Fields(template.Description); len(note) == 3 && minorOf(note[0]) > 0 {
		return image{minor: note[0], amiType: note[1], release: note[2], id: template.ImageID}, nil
	}
	return image{amiType: customAMIType, id: template.ImageID}, nil
}

// settleImage gives a group its pin, else its live image until the minor or the image type changes, else the newest.
func (s *survey) settleImage(g *group) bool {
	if !s.sound(g.at+".instanceTypes", g.at+".image", g.at+".version", g.at+".os") {
		return false
	}
	line, parsed := imageLine(g)
	if g.Image.ID != "" {
		g.facts.ImageID = g.Image.ID
		g.facts.RootDevice = s.checkCustomImage(g.at, g.Image.ID, g.OS, g.Disk, line.Architecture, g.types, true)
		return true
	}
	if !s.versionUsable() {
		return false
	}
	if !parsed || line.AMIType() == "" {
		s.stop(rules.ImageNotFound, g.at+".instanceTypes", "Keelson knows no image of AWS's for these instance types.", "name one in `image.id`.")
		return false
	}
	running, err := s.readImage(g.live)
	if !s.needed(g.at, err) {
		return false
	}
	chosen := image{minor: line.Version, amiType: line.AMIType(), release: g.Image.Release}
	if running.minor == chosen.minor && running.amiType == chosen.amiType && (chosen.release == "" || chosen.release == running.release) {
		chosen = running
	}
	if chosen.release == "" || chosen != running || (!g.managed() && chosen.id == "") {
		var ok bool
		if chosen.release, chosen.id, ok = s.findRelease(g.at, line, chosen.release, !g.managed()); !ok {
			return false
		}
	}
	g.release, g.facts.AMIType = chosen.release, chosen.amiType
	if g.managed() {
		g.facts.Release = chosen.release
	} else {
		g.facts.ImageID, g.facts.ImageNote = chosen.id, chosen.note()
	}
	return true
}

// findRelease resolves a release of a line, or the newest for "" and "latest". The ID is given if wantID.
func (s *survey) findRelease(at string, line versions.Image, release string, wantID bool) (name, id string, ok bool) {
	what := fmt.Sprintf("%s for Kubernetes %s in %s", line.AMIType(), line.Version, s.account.Region)
	if release != "" && release != config.LatestRelease {
		at += ".image.release"
		// No parameter tells of Windows' older releases.
		if versions.IsWindows(line.OS) {
			if wantID {
				s.stop(rules.ImageNotFound, at, fmt.Sprintf("the AMI of the release %q cannot be looked up.", release), "name it in `image.id`.")
			}
			return release, "", !wantID
		}
		id, err := s.aws.Parameter(line.IDParameter(release))
		if !s.answered(at, wantID, err) {
			return release, "", !wantID
		}
		if id == "" {
			report, fix := s.fail, "remove it to get the newest."
			if newest, _ := line.Newest(s.aws.Parameter); newest != "" {
				fix = "pin another. The newest is " + newest + "."
			}
			if wantID {
				report = s.stop
			}
			report(rules.ImageNotFound, at, fmt.Sprintf("AWS has no release %q of %s.", release, what), fix)
		}
		return release, id, id != "" || !wantID
	}

	var errs [2]error
	together(func() { name, errs[0] = line.Newest(s.aws.Parameter) }, func() {
		if wantID {
			id, errs[1] = s.aws.Parameter(line.IDParameter(""))
		}
	})
	if !s.needed(at, cmp.Or(errs[0], errs[1])) {
		return "", "", false
	}
	if name == "" || (wantID && id == "") {
		s.stop(rules.ImageNotFound, at, "AWS has published no "+what+".", "wait for it, use another `os`, or name an AMI in `image.id`.")
		return "", "", false
	}
	return name, id, true
}

// checkCustomImage checks an AMI against what it is to run on, and gives its root device.
func (s *survey) checkCustomImage(owner, id string, os config.OS, disk config.Disk, architecture string, types []*lookup.InstanceType, needed bool) string {
	at := owner + ".image.id"
	// The root device decides which volume is sized and encrypted.
	found, err := s.aws.Image(id)
	if !s.answered(at, needed, err) {
		return ""
	}
	if found == nil {
		s.fail(rules.ImageNotFound, at, fmt.Sprintf("there is no AMI %q that this account may launch in %s.", id, s.account.Region),
			"copy it to this region or share it with this account. An AMI has another ID in each region.")
		return ""
	}
	unusable := func(at, message, fix string) { s.fail(rules.ImageUnusable, at, message, fix) }
	switch {
	case found.State != "available":
		unusable(at, fmt.Sprintf("%s is %s.", id, found.State), "use an AMI that is available.")
	case found.Windows != os.IsWindows():
		system := map[bool]string{true: "Windows", false: "Linux"}[found.Windows]
		unusable(at, id+" is a "+system+" image.", "use an AMI that is built on "+string(os)+", or change `os`.")
	case architecture != "" && found.Architecture != architecture:
		unusable(at, fmt.Sprintf("%s is for %s, but the instances are %s.", id, found.Architecture, architecture), "use an AMI for "+architecture+".")
	}
	for _, instance := range types {
		if instance.NeedsENA && !found.ENA {
			unusable(at, fmt.Sprintf("%s lacks ENA support, which %s needs.", id, instance.Name), "register the AMI with `--ena-support`.")
			break
		}
	}
	if size := found.Sizes[versions.DataDevice(string(os), found.RootDevice)]; size > disk.SizeGiB {
		unusable(owner+".disk.sizeGiB", fmt.Sprintf("the disk of %s is %d GiB, and a volume cannot be smaller than its snapshot.", id, size),
			fmt.Sprintf("set it to %d or more.", size))
	}
	return found.RootDevice
}

// settlePools settles the release of each Karpenter pool as that of a group.
func (s *survey) settlePools() map[string]string {
	if !config.On(s.stack.Karpenter.Enabled) {
		return map[string]string{}
	}
	return gather(s.stack.Karpenter.Pools, func(key string, pool config.KarpenterPool) (string, bool) {
		at := entry("karpenter.pools", key)
		if !s.sound(at+".image", at+".architectures") {
			return "", false
		}
		line := versions.Image{Version: string(s.stack.Cluster.Version), OS: string(pool.OS), Architecture: string(pool.Architectures[0])}
		if pool.Image.ID != "" {
			if len(pool.Architectures) > 1 {
				line.Architecture = ""
			}
			s.checkCustomImage(at, pool.Image.ID, config.OS(pool.OS), pool.Disk, line.Architecture, nil, false)
			return "", false
		}
		records, err := s.records()
		if !s.answered(at, pool.Image.Release == "", err) && pool.Image.Release == "" || !s.versionUsable() {
			return "", false
		}
		kept, _ := catalog.ParsePoolRelease(records[catalog.PoolReleaseParameter(s.stack.Cluster.Name, key)])
		if kept.OS == line.OS && kept.Minor == line.Version && (pool.Image.Release == "" || pool.Image.Release == kept.Release) {
			return kept.Release, true
		}
		release, _, ok := s.findRelease(at, line, pool.Image.Release, false)
		if ok && kept.Release != "" && kept != (catalog.PoolRelease{OS: line.OS, Minor: line.Version, Release: release}) {
			s.warn(rules.NodeRoll, at, "Karpenter will replace the pool's nodes, because the image changes to "+release+".",
				"make sure that disruption budgets protect your workloads.")
		}
		return release, ok
	})
}
