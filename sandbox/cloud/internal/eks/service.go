// Package eks serves the Amazon EKS API for one account in one region. Its refusals are written from
// AWS's API model and user guide. Every change but a cluster's creation completes within its call.
package eks

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/awsapi"
	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
	"github.com/keelson/keelson/sandbox/cloud/internal/images"
	"github.com/keelson/keelson/sandbox/cloud/internal/kube"
	"github.com/keelson/keelson/sandbox/cloud/internal/moto"
)

// Settings are what a test may change while the service runs.
type Settings struct {
	// PageSize caps every list; zero is AWS's 100.
	PageSize atomic.Int64
	// RecordsOnly gives new clusters no control plane.
	RecordsOnly atomic.Bool
	// PrivateEndpoints makes new clusters' endpoints reachable only from inside.
	PrivateEndpoints atomic.Bool
}

// Service is EKS.
type Service struct {
	Account  moto.Account
	Host     *kube.Host
	Keys     *identity.Keys
	Images   *images.Catalogue
	Settings *Settings

	mu       sync.Mutex
	clusters map[string]*cluster
	// scaling is the account's Auto Scaling groups as of the last change to any.
	scaling map[string]moto.ScalingGroup
	// answers holds the results of calls by idempotency token.
	answers map[string]json.RawMessage
}

// request is one call. Its context outlives the client, as a change on AWS does.
type request struct {
	ctx    context.Context
	path   map[string]string
	query  url.Values
	body   []byte
	caller identity.Caller
}

func (r *request) decode(input any) error {
	if err := json.Unmarshal(r.body, input); err != nil {
		return invalid("The request is malformed: %v", err)
	}
	return nil
}

// reply is the top level of a response.
type reply map[string]any

// Serve answers a call that Match has recognised.
func (s *Service) Serve(route Route, query url.Values, body []byte, caller identity.Caller) (json.RawMessage, error) {
	if route.handle == nil {
		return nil, awsapi.Errorf(http.StatusBadRequest, "UnknownOperationException", "The sandbox does not serve this EKS operation.")
	}
	if route.Action == "DescribeCluster" {
		s.awaitBoot(route.Params["name"])
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clusters == nil {
		s.clusters, s.answers = map[string]*cluster{}, map[string]json.RawMessage{}
	}
	var idempotency struct{ ClientRequestToken string }
	_ = json.Unmarshal(body, &idempotency)
	if answer, repeated := s.answers[route.Action+idempotency.ClientRequestToken]; repeated {
		return answer, nil
	}
	result, err := route.handle(s, &request{context.Background(), route.Params, query, body, caller})
	if err != nil {
		return nil, err
	}
	answer, err := json.Marshal(result)
	if err == nil && idempotency.ClientRequestToken != "" {
		s.answers[route.Action+idempotency.ClientRequestToken] = answer
	}
	return answer, err
}

// awaitBoot holds a poll of a starting cluster briefly, which spares its waiter a long back-off.
func (s *Service) awaitBoot(name string) {
	s.mu.Lock()
	c := s.clusters[name]
	s.mu.Unlock()
	if c != nil {
		select {
		case <-c.booted:
		case <-time.After(3 * time.Second):
		}
	}
}

// Stop ends every control plane.
func (s *Service) Stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.clusters {
		c.plane.Stop()
		c.live = false
	}
}

// page answers with the part of a list that the call asks for.
func page[Item any](s *Service, query url.Values, field string, items []Item) (reply, error) {
	const most = 100
	size := most
	if query.Has("maxResults") {
		if size, _ = strconv.Atoi(query.Get("maxResults")); size < 1 || size > most {
			return nil, invalid("maxResults must be between 1 and %d", most)
		}
	}
	if limit := int(s.Settings.PageSize.Load()); limit > 0 {
		size = min(size, limit)
	}
	start, err := strconv.Atoi("0" + query.Get("nextToken"))
	if err != nil {
		return nil, invalid("The nextToken is invalid.")
	}
	items = items[min(start, len(items)):]
	result := reply{field: append([]Item{}, items[:min(size, len(items))]...)}
	if len(items) > size {
		result["nextToken"] = strconv.Itoa(start + size)
	}
	return result, nil
}

func names[Value any](all map[string]Value) []string { return slices.Sorted(maps.Keys(all)) }

func now() int64 { return time.Now().Unix() }

func invalid(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "InvalidParameterException", format, args...)
}

func invalidRequest(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "InvalidRequestException", format, args...)
}

func overLimit(format string, args ...any) error {
	return awsapi.Errorf(http.StatusBadRequest, "ResourceLimitExceededException", format, args...)
}

func notFound(format string, args ...any) error {
	return awsapi.Errorf(http.StatusNotFound, "ResourceNotFoundException", format, args...)
}

func inUse(format string, args ...any) error {
	return awsapi.Errorf(http.StatusConflict, "ResourceInUseException", format, args...)
}

// first returns the first refusal, as AWS reports one at a time.
func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
