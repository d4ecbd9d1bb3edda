package cloud

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/keelson/keelson/sandbox/cloud/internal/eks"
	"github.com/keelson/keelson/sandbox/cloud/internal/identity"
)

var (
	credentialScope = regexp.MustCompile(`([A-Z0-9a-z]+)/\d{8}/([a-z0-9-]+)/([a-z0-9-]+)/aws4_request`)
	readOnlyAction  = regexp.MustCompile(`^(Describe|List|Get|Simulate|AssumeRole|Filter|Search)`)
)

// request is a call as the front has understood it.
type request struct {
	*http.Request
	call                            Call
	accessKey, sessionToken, region string
	body                            []byte
	route                           eks.Route
	caller                          identity.Caller
}

func readRequest(r *http.Request) (*request, error) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	query := r.URL.Query()
	in := &request{
		Request: r, body: body, call: Call{Start: time.Now(), Params: map[string]string{}},
		sessionToken: cmp.Or(r.Header.Get("X-Amz-Security-Token"), query.Get("X-Amz-Security-Token")),
	}
	if scope := credentialScope.FindStringSubmatch(cmp.Or(r.Header.Get("Authorization"), query.Get("X-Amz-Credential"))); scope != nil {
		in.accessKey, in.region, in.call.Service = scope[1], scope[2], scope[3]
	}
	var document any
	if json.Unmarshal(body, &document) == nil {
		flatten(in.call.Params, "", document)
	} else if form, err := url.ParseQuery(string(body)); err == nil {
		maps.Copy(query, form)
	}
	for name, values := range query {
		in.call.Params[name] = strings.Join(values, ",")
	}
	target := r.Header.Get("X-Amz-Target")
	in.call.Action = cmp.Or(target[strings.LastIndex(target, ".")+1:], query.Get("Action"))
	if in.call.Service == "eks" {
		in.route = eks.Match(r)
		in.call.Action = in.route.Action
		maps.Copy(in.call.Params, in.route.Params)
	}
	in.call.Mutating = r.Method != http.MethodGet && !readOnlyAction.MatchString(in.call.Action)
	return in, nil
}

func flatten(into map[string]string, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			flatten(into, name+"."+key, item)
		}
	case []any:
		for i, item := range value {
			flatten(into, fmt.Sprintf("%s.%d", name, i+1), item)
		}
	default:
		into[strings.TrimPrefix(name, ".")] = fmt.Sprint(value)
	}
}
