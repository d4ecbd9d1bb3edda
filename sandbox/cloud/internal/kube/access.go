package kube

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/policy"
)

// User is whom an access entry makes of a token.
type User struct {
	Name, UID string
	Groups    []string
	// ARN is the caller, as the audit log would show it, and Principal its user or role.
	ARN, Principal string
}

// Access is a cluster's access entries.
type Access interface {
	// Authenticate says who a bearer token belongs to. The API server keeps the answer for ten seconds.
	Authenticate(token string) (User, error)
	// Grants returns a principal's access policies.
	Grants(principal string) []Grant
}

// Grant is an access policy with its scope. No namespaces means the whole cluster.
type Grant struct {
	Policy     string
	Namespaces []string
}

const (
	principalKey = "canonicalArn"
	policyUser   = "eks:access-policy:"
	clusterRoles = "/apis/rbac.authorization.k8s.io/v1/clusterroles/"
)

// policyRoles maps access policies to the cluster roles with the same rules. Other policies grant nothing here.
var policyRoles = map[string]string{
	"AmazonEKSClusterAdminPolicy": "cluster-admin",
	"AmazonEKSAdminPolicy":        "admin",
	"AmazonEKSEditPolicy":         "edit",
	"AmazonEKSViewPolicy":         "view",
	"AmazonEKSAdminViewPolicy":    "eks:admin-view",
}

// bindAccessPolicies gives each policy a user of its own, so that RBAC can be asked what the policy allows.
func (c *ControlPlane) bindAccessPolicies(ctx context.Context) error {
	const rbac = "rbac.authorization.k8s.io"
	err := c.Apply(ctx, clusterRoles+"eks:admin-view", Object{
		"apiVersion": rbac + "/v1", "kind": "ClusterRole",
		"rules": []Object{{"apiGroups": []string{"*"}, "resources": []string{"*"}, "verbs": []string{"get", "list", "watch"}}},
	})
	for name, role := range policyRoles {
		err = errors.Join(err, c.Apply(ctx, "/apis/"+rbac+"/v1/clusterrolebindings/"+policyUser+name, Object{
			"apiVersion": rbac + "/v1", "kind": "ClusterRoleBinding",
			"roleRef":  Object{"apiGroup": rbac, "kind": "ClusterRole", "name": role},
			"subjects": []Object{{"apiGroup": rbac, "kind": "User", "name": policyUser + name}},
		}))
	}
	return err
}

// policiesAggregated passes once the controller manager has given the policies' roles their rules.
func (c *ControlPlane) policiesAggregated(ctx context.Context) error {
	var review accessReview
	review.Spec.ResourceAttributes = Object{"verb": "list", "resource": "pods"}
	for name := range policyRoles {
		if !c.allows(ctx, Grant{Policy: name}, review) {
			return errors.New(name + " allows nothing yet")
		}
	}
	return nil
}

func (c *ControlPlane) serveWebhooks() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	mux := http.NewServeMux()
	mux.Handle("POST /authenticate", webhook(c.reviewToken))
	mux.Handle("POST /authorize", webhook(c.reviewAccess))
	mux.Handle("POST /fargate", webhook(c.reviewPod))
	c.webhooks = &http.Server{
		Handler: mux, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0),
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{c.leaf.Certificate}},
	}
	go func() { _ = c.webhooks.ServeTLS(listener, "", "") }()
	return "https://" + listener.Addr().String(), nil
}

func webhook[Review any](answer func(context.Context, Review) Object) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var review Review
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer(r.Context(), review))
	}
}

func (c *ControlPlane) reviewToken(_ context.Context, review struct{ Spec struct{ Token string } }) Object {
	user, err := c.access.Authenticate(review.Spec.Token)
	status := Object{"authenticated": true, "user": Object{
		"username": user.Name, "uid": user.UID, "groups": user.Groups,
		"extra": map[string][]string{"arn": {user.ARN}, principalKey: {user.Principal}},
	}}
	if err != nil {
		status = Object{"authenticated": false, "error": err.Error()}
	}
	return Object{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview", "status": status}
}

type accessReview struct {
	Spec struct {
		Extra                                     map[string][]string
		ResourceAttributes, NonResourceAttributes Object
	}
}

// reviewAccess is EKS's own authorizer, which is asked when RBAC has no opinion.
func (c *ControlPlane) reviewAccess(ctx context.Context, review accessReview) Object {
	var grants []Grant
	for _, principal := range review.Spec.Extra[principalKey] {
		grants = c.access.Grants(principal)
	}
	allowed := slices.ContainsFunc(grants, func(grant Grant) bool { return c.allows(ctx, grant, review) })
	return Object{"apiVersion": "authorization.k8s.io/v1", "kind": "SubjectAccessReview", "status": Object{"allowed": allowed}}
}

func (c *ControlPlane) allows(ctx context.Context, grant Grant, review accessReview) bool {
	namespace, _ := review.Spec.ResourceAttributes["namespace"].(string)
	inScope := func(pattern string) bool { return namespace != "" && policy.Match(pattern, namespace) }
	if len(grant.Namespaces) > 0 && !slices.ContainsFunc(grant.Namespaces, inScope) {
		return false
	}
	if policyRoles[grant.Policy] == "cluster-admin" {
		return true
	}
	var answer struct{ Status struct{ Allowed bool } }
	err := c.Do(ctx, http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", Object{"spec": Object{
		"user":               policyUser + grant.Policy,
		"resourceAttributes": review.Spec.ResourceAttributes, "nonResourceAttributes": review.Spec.NonResourceAttributes,
	}}, &answer)
	return err == nil && answer.Status.Allowed
}
