package values

import (
	"maps"
	"regexp"

	"github.com/keelson/keelson/internal/names"
)

// Charts paste tags as KEY=VALUE,... into a flag that they do not quote, where these would end it or break the YAML.
var breaksFlag = regexp.MustCompile(`[,"\\\n]|: |:$| #`)

// ControllerTags are the stack's tags for what a controller makes by itself, such as load balancers.
// They lack the stack's own tag, which says that Pulumi manages a resource.
func ControllerTags(stackTags map[string]string) map[string]string {
	tags := names.Merge(stackTags)
	delete(tags, names.TagStack)
	return tags
}

// FlagTags are those of ControllerTags that can be passed in a command-line flag.
func FlagTags(stackTags map[string]string) map[string]string {
	tags := ControllerTags(stackTags)
	maps.DeleteFunc(tags, func(key, value string) bool { return breaksFlag.MatchString(key + "=" + value) })
	return tags
}
