package identity

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	tokenPrefix = "k8s-aws-v1."
	// EKS honours a token for this long, whatever its X-Amz-Expires says.
	tokenLife = 15 * time.Minute
	clockSkew = 5 * time.Minute
)

// Tokens name STS itself, or the sandbox when the client's endpoint is overridden.
var stsHost = regexp.MustCompile(`^(sts(-fips)?(\.[a-z0-9-]+)?\.(amazonaws\.com(\.cn)?|api\.aws)|127\.0\.0\.1)$`)

// CheckToken returns who signed a bearer token for a cluster. The token is a presigned
// GetCallerIdentity URL, whose signature is checked here; the URL is never fetched.
func (k *Keys) CheckToken(token, cluster string, now time.Time) (Caller, error) {
	encoded, ok := strings.CutPrefix(token, tokenPrefix)
	if !ok {
		return Caller{}, fmt.Errorf("token is missing the prefix %q", tokenPrefix)
	}
	decoded, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil {
		return Caller{}, fmt.Errorf("decode token: %w", err)
	}
	signed, err := url.Parse(string(decoded))
	if err != nil {
		return Caller{}, fmt.Errorf("decode token: %w", err)
	}
	query := signed.Query()
	if !stsHost.MatchString(signed.Hostname()) || signed.Path != "/" || query.Get("Action") != "GetCallerIdentity" {
		return Caller{}, errors.New("token is not a GetCallerIdentity call to STS")
	}
	if query.Get("X-Amz-SignedHeaders") != "host;x-k8s-aws-id" {
		return Caller{}, errors.New("token must sign the headers host and x-k8s-aws-id")
	}
	if seconds, err := strconv.Atoi(query.Get("X-Amz-Expires")); err != nil || seconds < 0 || seconds > int(tokenLife.Seconds()) {
		return Caller{}, errors.New("token has an invalid X-Amz-Expires")
	}
	date, err := time.Parse("20060102T150405Z", query.Get("X-Amz-Date"))
	if err != nil || now.After(date.Add(tokenLife)) || now.Before(date.Add(-clockSkew)) {
		return Caller{}, errors.New("token has expired")
	}
	accessKey, scope, _ := strings.Cut(query.Get("X-Amz-Credential"), "/")
	caller, ok := k.Find(accessKey, query.Get("X-Amz-Security-Token"))
	if !ok {
		return Caller{}, errors.New("token's credentials are unknown or have expired")
	}
	if query.Get("X-Amz-Signature") != signature(signed, scope, cluster, caller.SecretAccessKey) {
		return Caller{}, fmt.Errorf("token is not signed for cluster %s", cluster)
	}
	return caller, nil
}

// signature computes Signature Version 4 for the presigned URL.
func signature(signed *url.URL, scope, cluster, secret string) string {
	query := signed.Query()
	query.Del("X-Amz-Signature")
	canonical := strings.Join([]string{
		"GET", "/", strings.ReplaceAll(query.Encode(), "+", "%20"),
		"host:" + signed.Host, "x-k8s-aws-id:" + cluster, "", "host;x-k8s-aws-id", digest(""),
	}, "\n")
	toSign := strings.Join([]string{"AWS4-HMAC-SHA256", query.Get("X-Amz-Date"), scope, digest(canonical)}, "\n")
	key := []byte("AWS4" + secret)
	for _, part := range append(strings.Split(scope, "/"), toSign) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return hex.EncodeToString(key)
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
