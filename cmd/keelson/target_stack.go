package main

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/awsapi"
)

// readStack fills in what the flags leave open. It never guesses: a wrong name or region is another cluster.
func (f *targetFlags) readStack(t *target, options *awsapi.Options) error {
	file, err := findStackFile(f.stack)
	if err != nil {
		return err
	}
	if t.stack, err = config.LoadFile(file); err != nil {
		return err
	}
	if findings := t.stack.ReadFindings(); findings.HasErrors() {
		return fmt.Errorf("mend the stack file, or give --cluster in place of --stack:\n%s", findings)
	}
	stack := t.stack.Stack.WithDefaults()
	for _, setting := range []struct {
		path, stated, flagName string
		flag                   *string
	}{
		{"cluster.name", stack.Cluster.Name, "--cluster", &t.cluster},
		{"aws:region", stack.AWS.Region, "--region", &options.Region},
	} {
		switch unseen := t.stack.Unseen(setting.path); {
		case unseen && *setting.flag == "":
			return fmt.Errorf("%s of %s is encrypted or may come from an environment, which only Pulumi can read: give %s too",
				setting.path, file, setting.flagName)
		case unseen, setting.stated == "":
		case *setting.flag != "" && *setting.flag != setting.stated:
			return fmt.Errorf("%s is %s, but %s of %s is %s: give one or the other", setting.flagName, *setting.flag, setting.path, file, setting.stated)
		default:
			*setting.flag = setting.stated
		}
	}
	options.Profile, options.RoleARN = cmp.Or(options.Profile, stack.AWS.Profile), stack.AWS.AssumeRoleARN
	if options.Profile == config.SecretPlaceholder || options.RoleARN == config.SecretPlaceholder {
		return fmt.Errorf("the credentials in %s are encrypted: give --cluster and --profile in place of --stack", file)
	}
	return nil
}

// findStackFile takes a name as Pulumi does, with or without its organisation and project.
func findStackFile(name string) (string, error) {
	files, err := config.StackFiles(projectFolder())
	if err != nil {
		return "", err
	}
	stacks := stackNames(files)
	if at := slices.Index(stacks, path.Base(name)); at >= 0 {
		return files[at], nil
	}
	if len(stacks) == 0 {
		return "", fmt.Errorf("there is no Pulumi.%s.yaml here: change to the project's folder, or give --cluster", path.Base(name))
	}
	return "", fmt.Errorf("there is no stack %q here: give one of %s", name, strings.Join(stacks, ", "))
}

// projectFolder is the nearest folder, from here upward, with a Pulumi project; else this one.
func projectFolder() string {
	here, _ := os.Getwd()
	for folder := "."; here != filepath.Dir(here); folder, here = filepath.Join(folder, ".."), filepath.Dir(here) {
		for _, name := range []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"} {
			if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
				return folder
			}
		}
	}
	return "."
}

func stackNames(files []string) []string {
	stacks := make([]string, len(files))
	for i, file := range files {
		stacks[i] = strings.TrimPrefix(strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), "Pulumi.")
	}
	return stacks
}
