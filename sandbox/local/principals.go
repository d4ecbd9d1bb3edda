package local

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/sandbox/cloud"
)

// CreatePrincipals creates the roles and users that a stack file names as role/NAME and user/NAME among
// its admins, viewers and deployers. A real account would have them already.
func CreatePrincipals(ctx context.Context, account *cloud.Account, stackFile []byte) error {
	var file struct {
		Config struct {
			Access struct{ Admins, Viewers, Deployers []string } `yaml:"keelson:access"`
		}
	}
	if err := yaml.Unmarshal(stackFile, &file); err != nil {
		return err
	}
	access := file.Config.Access
	for _, principal := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(access.Admins, access.Viewers, access.Deployers)))) {
		var err error
		switch kind, name, _ := strings.Cut(principal, "/"); {
		case strings.HasSuffix(account.DeployerRoleARN, ":"+principal):
		case kind == "role":
			_, err = account.NewRole(ctx, name)
		case kind == "user":
			_, err = account.NewUser(ctx, name)
		}
		if err != nil {
			return fmt.Errorf("create %s: %w", principal, err)
		}
	}
	return nil
}
