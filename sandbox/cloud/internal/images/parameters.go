package images

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// PublicPrefix starts the name of every public parameter.
const PublicPrefix = "/aws/service/"

type parameter struct {
	Name, Type, Value, ARN, DataType string
	Version                          int
	image                            moto.Image
}

// parameters returns the image parameters of the minors that a name or path mentions.
func (c *Catalogue) parameters(scope awsapi.Scope, about string) map[string]parameter {
	all := map[string]parameter{}
	for _, minor := range Minors {
		if !strings.Contains(about, minor) {
			continue
		}
		for _, variant := range Variants {
			// Later releases overwrite the moving name.
			for _, release := range c.releases(variant.OS, minor) {
				found := image(scope.Region, variant, minor, release)
				for name, value := range valuesOf(variant, found) {
					arn := awsapi.Scope{Region: scope.Region}.ARN("ssm", "parameter"+name)
					all[name] = parameter{name, "String", value, arn, "text", 1, found}
				}
			}
		}
	}
	return all
}

func valuesOf(v Variant, found moto.Image) map[string]string {
	values := map[string]string{}
	if v.OS == Bottlerocket {
		base := fmt.Sprintf("%sbottlerocket/aws-k8s-%s%s/%s/", PublicPrefix, found.Minor, v.Flavour, v.Architecture)
		number, _, _ := strings.Cut(found.Release, "-")
		for _, name := range []string{"latest", number, found.Release} {
			values[base+name+"/image_id"], values[base+name+"/image_version"] = found.ID, found.Release
		}
		return values
	}
	fields := map[string]string{"image_id": found.ID, "image_name": found.Name, "release_version": found.Release, "schema_version": "2"}
	whole, _ := json.Marshal(fields)
	if v.OS == Windows {
		name := PublicPrefix + "ami-windows-latest/Windows_Server-" + v.Flavour + "-EKS_Optimized-" + found.Minor
		return map[string]string{name: string(whole), name + "/image_id": found.ID}
	}
	base := fmt.Sprintf("%seks/optimized-ami/%s/amazon-linux-2023/%s/%s/", PublicPrefix, found.Minor, v.Architecture, v.Flavour)
	for _, name := range []string{"recommended", found.Name} {
		values[base+name] = string(whole)
		for field, value := range fields {
			values[base+name+"/"+field] = value
		}
	}
	return values
}

// Serve answers GetParameter, GetParameters and GetParametersByPath for public parameters,
// and makes the images that it names known to EC2.
func (c *Catalogue) Serve(account moto.Account, action string, body []byte) (any, error) {
	var in struct {
		Name, Path string
		Names      []string
		Recursive  bool
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return nil, err
	}
	all := c.parameters(account.Scope, string(body))
	names := in.Names
	if in.Name != "" {
		names = []string{in.Name}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		rest, under := strings.CutPrefix(name, strings.TrimSuffix(in.Path, "/")+"/")
		if in.Path != "" && under && (in.Recursive || !strings.Contains(rest, "/")) {
			names = append(names, name)
		}
	}
	found, missing := []parameter{}, []string{}
	for _, name := range names {
		p, ok := all[name]
		if !ok {
			missing = append(missing, name)
			continue
		}
		if err := account.AddImage(p.image, true); err != nil {
			return nil, err
		}
		found = append(found, p)
	}
	switch {
	case action != "GetParameter":
		return map[string]any{"Parameters": found, "InvalidParameters": missing}, nil
	case len(found) == 0:
		return nil, awsapi.Errorf(http.StatusBadRequest, "ParameterNotFound", "Parameter %s not found.", in.Name)
	}
	return map[string]any{"Parameter": found[0]}, nil
}
