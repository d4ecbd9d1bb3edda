package survey

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/userdata"
	"github.com/keelson/keelson/internal/versions"
)

// windowsAddresses is how many pods a Windows node has addresses for. It uses one network interface only.
func (s *survey) windowsAddresses(instance *lookup.InstanceType) int {
	if s.usesPrefixes() {
		return (instance.Addresses - 1) * prefixAddresses
	}
	return instance.Addresses - 1
}

// checkSameSystem reports whether a live group stays on Linux or on Windows. Its role's access entry serves only one.
func (s *survey) checkSameSystem(g *group) bool {
	if g.live == nil {
		return true
	}
	wasWindows := strings.HasPrefix(g.live.AMIType, "WINDOWS_")
	if !g.live.Managed {
		template, err := s.aws.Template(g.live.TemplateID)
		if !s.checked(g.at, err) || template == nil {
			return true
		}
		script, _ := base64.StdEncoding.DecodeString(template.UserData)
		wasWindows = userdata.IsWindows(script)
	}
	if wasWindows != g.OS.IsWindows() {
		s.fail(rules.OSChanged, g.at+".os", "a group cannot move between Linux and Windows, as its role's access entry is for one of them.",
			"add a group under another name, and remove this one.")
	}
	return wasWindows == g.OS.IsWindows()
}

// checkWithdrawn looks at a Windows release that is near its end, since a group that keeps one cannot launch nodes.
// It refuses only a run that launches some, and only once the image is seen to be gone.
func (s *survey) checkWithdrawn(g *group, launches bool) {
	const noticeDays, fix = 30, "set `image.release: latest`."
	at := g.at + ".image"
	day, ends := versions.Withdrawal(g.release)
	if !ends || s.Now.Before(day.AddDate(0, 0, -noticeDays)) {
		return
	}
	line, _ := imageLine(g)
	if offered, err := s.aws.HasAmazonImage(line.WindowsName(g.release)); s.checked(at, err) && !offered {
		s.failIf(launches, rules.ImageWithdrawn, at, fmt.Sprintf("AWS no longer offers the release %s, so no node can launch from it.", g.release), fix)
		return
	}
	s.warn(rules.ImageWithdrawn, at,
		fmt.Sprintf("AWS withdraws the release %s from about %s, and then no node can launch from it.", g.release, day.Format(time.DateOnly)), fix)
}

// checkWindowsRole looks at a control plane's role that is not ours, with which it gives Windows pods their addresses.
// It only warns, as the simulator is not always right.
func (s *survey) checkWindowsRole() {
	at, arn := "cluster.roleArn", s.stack.Cluster.RoleARN
	if s.stack.Cluster.Existing {
		at, arn = "cluster.existing", s.cluster.RoleARN
	}
	if !s.stack.HasWindows() || arn == "" || !s.sound(at) {
		return
	}
	if decision, err := s.aws.Simulate(arn, "ec2:AssignPrivateIpAddresses"); s.checked(at, err) && decision == lookup.NotAllowed {
		s.warn(rules.RoleUnusable, at, "the control plane's role "+arn+" may not assign addresses, so Windows pods would get none.",
			"attach the policy AmazonEKSVPCResourceController to it.")
	}
}
