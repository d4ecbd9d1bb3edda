package sessionmanager

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

const document = "AWS-StartPortForwardingSessionToRemoteHost"

// request has the fields of all three calls.
type request struct {
	Target, DocumentName, SessionID, NextToken string
	Parameters                                 map[string][]string
	Filters                                    []struct {
		Key    string
		Values []string
	}

	ctx context.Context
}

// action serves a function that gives an answer, or an error code.
func action(serve func(request) (answer any, code string)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		in := request{ctx: r.Context()}
		answer, code := any(nil), "SerializationException"
		if json.NewDecoder(r.Body).Decode(&in) == nil {
			answer, code = serve(in)
		}
		w.Header().Set("Content-Type", "application/x-amz-json-1.1")
		if code != "" {
			w.WriteHeader(http.StatusBadRequest)
			answer = map[string]string{"__type": code, "message": "the stand-in for Session Manager refuses this"}
		}
		_ = json.NewEncoder(w).Encode(answer)
	}
}

// registered lists the running instances whose agents are not offline.
func (s *Service) registered(ctx context.Context) ([]string, error) {
	out, err := ec2.NewFromConfig(s.account.AWSConfig()).DescribeInstances(ctx, &ec2.DescribeInstancesInput{})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var nodes []string
	for _, reservation := range out.Reservations {
		for _, instance := range reservation.Instances {
			if instance.State.Name == types.InstanceStateNameRunning && s.agents[*instance.InstanceId] != Offline {
				nodes = append(nodes, *instance.InstanceId)
			}
		}
	}
	return nodes, nil
}

// describe gives one instance a page, so that every caller has to page.
func (s *Service) describe(in request) (any, string) {
	nodes, err := s.registered(in.ctx)
	if err != nil {
		return nil, "InternalServerError"
	}
	for _, filter := range in.Filters {
		if filter.Key != "InstanceIds" {
			return nil, "InvalidFilterKey"
		}
		nodes = slices.DeleteFunc(nodes, func(node string) bool { return !slices.Contains(filter.Values, node) })
	}
	answer := map[string]any{}
	at, _ := strconv.Atoi(in.NextToken)
	if at < len(nodes) {
		answer["InstanceInformationList"] = []map[string]string{{"InstanceId": nodes[at], "PingStatus": "Online"}}
	}
	if at+1 < len(nodes) {
		answer["NextToken"] = strconv.Itoa(at + 1)
	}
	return answer, ""
}

func (s *Service) start(ctx context.Context, in request) (any, string) {
	nodes, err := s.registered(in.ctx)
	switch {
	case err != nil:
		return nil, "InternalServerError"
	case in.DocumentName != document:
		return nil, "InvalidDocument"
	case len(in.Parameters["host"]) != 1 || len(in.Parameters["portNumber"]) != 1:
		return nil, "InvalidParameters"
	case !slices.Contains(nodes, in.Target):
		return nil, "TargetNotConnected"
	}
	session := &Session{Node: in.Target, token: rand.Text(), host: in.Parameters["host"][0]}
	session.port, _ = strconv.Atoi(in.Parameters["portNumber"][0])
	session.ctx, session.end = context.WithCancel(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sessions = append(s.sessions, session)
	return map[string]string{
		"SessionId": strconv.Itoa(len(s.sessions)), "TokenValue": session.token, "StreamUrl": "tcp://" + s.listener.Addr().String(),
	}, ""
}

func (s *Service) terminate(in request) (any, string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	number, _ := strconv.Atoi(in.SessionID)
	if number < 1 || number > len(s.sessions) {
		return nil, "DoesNotExistException"
	}
	s.sessions[number-1].Terminated = true
	s.sessions[number-1].end()
	return map[string]string{"SessionId": in.SessionID}, ""
}
