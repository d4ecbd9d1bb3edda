// Package awsapi holds what AWS's services share: scopes, errors and wire formats.
package awsapi

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Scope is an account in a region.
type Scope struct {
	Account string
	Region  string
}

// Partition returns the partition of the scope's region.
func (s Scope) Partition() string {
	switch {
	case strings.HasPrefix(s.Region, "cn-"):
		return "aws-cn"
	case strings.HasPrefix(s.Region, "us-gov-"):
		return "aws-us-gov"
	}
	return "aws"
}

// DNSSuffix returns the domain of the partition's endpoints.
func (s Scope) DNSSuffix() string {
	if s.Partition() == "aws-cn" {
		return "amazonaws.com.cn"
	}
	return "amazonaws.com"
}

// ARN names a resource of a service in the scope.
func (s Scope) ARN(service, resource string) string {
	region := s.Region
	if service == "iam" || service == "sts" {
		region = ""
	}
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", s.Partition(), service, region, s.Account, resource)
}

// Error is a refusal by a service.
type Error struct {
	Status  int
	Code    string
	Message string
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns a refusal.
func Errorf(status int, code, format string, args ...any) error {
	return &Error{Status: status, Code: code, Message: fmt.Sprintf(format, args...)}
}

// SpeaksXML reports whether a service uses the query protocol.
func SpeaksXML(service string) bool {
	switch service {
	case "ec2", "iam", "sts", "autoscaling", "elasticloadbalancing", "cloudformation":
		return true
	}
	return false
}

// WriteError answers with err in the service's format. A fault of the sandbox is
// not sent as a 500, which clients would retry for minutes.
func WriteError(w http.ResponseWriter, service string, err error) {
	refusal := &Error{Status: http.StatusBadRequest, Code: "SandboxFault", Message: err.Error()}
	_ = errors.As(err, &refusal)
	if !SpeaksXML(service) {
		w.Header().Set("X-Amzn-Errortype", refusal.Code)
		writeJSON(w, refusal.Status, map[string]string{"__type": refusal.Code, "message": refusal.Message})
		return
	}
	var message strings.Builder
	_ = xml.EscapeText(&message, []byte(refusal.Message))
	format := "<ErrorResponse><Error><Code>%s</Code><Message>%s</Message></Error></ErrorResponse>"
	if service == "ec2" {
		format = "<Response><Errors><Error><Code>%s</Code><Message>%s</Message></Error></Errors></Response>"
	}
	w.Header().Set("Content-Type", "text/xml")
	w.WriteHeader(refusal.Status)
	_, _ = fmt.Fprintf(w, format, refusal.Code, message.String())
}

// WriteJSON answers with a JSON result.
func WriteJSON(w http.ResponseWriter, result any) { writeJSON(w, http.StatusOK, result) }

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// WriteXML answers with the result of a query action.
func WriteXML(w http.ResponseWriter, action string, result any) {
	w.Header().Set("Content-Type", "text/xml")
	_, _ = fmt.Fprintf(w, "<%sResponse>", action)
	_ = xml.NewEncoder(w).EncodeElement(result, xml.StartElement{Name: xml.Name{Local: action + "Result"}})
	_, _ = fmt.Fprintf(w, "</%sResponse>", action)
}

// Hex returns n random hexadecimal digits.
func Hex(n int) string {
	random := make([]byte, n/2+1)
	_, _ = rand.Read(random)
	return hex.EncodeToString(random)[:n]
}

// UUID returns a random identifier in the usual five groups.
func UUID() string {
	return strings.Join([]string{Hex(8), Hex(4), Hex(4), Hex(4), Hex(12)}, "-")
}
