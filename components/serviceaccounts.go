package components

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/keelson/keelson/components/charts"
	"github.com/keelson/keelson/components/identity"
	"github.com/keelson/keelson/components/internal/values"
	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/names"
)

// releaseNameLimit is Helm's.
const releaseNameLimit = 53

// serviceAccounts makes those of the identities that ask for it, each as a release in its own namespace.
func (b *builder) serviceAccounts() error {
	b.software.serviceAccounts = map[string]pulumi.Resource{}
	for _, key := range slices.Sorted(maps.Keys(b.stack.Identities)) {
		settings, role := b.stack.Identities[key], b.platform.Identities[key]
		if !settings.CreateServiceAccount {
			continue
		}
		provider, err := b.platform.KubernetesProvider()
		if err != nil {
			return err
		}
		release := names.Fit(releaseNameLimit, "service-account-"+strings.ReplaceAll(settings.ServiceAccount, ".", "--"))
		account, err := charts.NewManifests(b.ctx, b.name+"/"+settings.Namespace+"/"+release, &charts.ManifestsArgs{
			Provider: provider, Name: release, Namespace: settings.Namespace, Timeout: "5m",
			Objects: []charts.Object{serviceAccount(settings, role)},
			After:   append(slices.Clone(b.adminAccess), role),
		}, b.parent())
		if err != nil {
			return err
		}
		b.add(account)
		b.software.serviceAccounts[key] = account
	}
	return nil
}

func serviceAccount(settings config.Identity, role *identity.Identity) charts.Object {
	annotations := values.Map{}
	for key, value := range settings.Annotations {
		annotations[key] = value
	}
	if settings.Via == config.IRSA {
		annotations[identity.RoleAnnotation] = role.RoleARN
	}
	metadata := values.Map{}
	if len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	if len(settings.Labels) > 0 {
		metadata["labels"] = settings.Labels
	}
	return charts.Object{APIVersion: "v1", Kind: "ServiceAccount", Name: settings.ServiceAccount, Fields: values.Map{"metadata": metadata}}
}
