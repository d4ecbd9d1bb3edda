package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// The relay sits between the bridge and the Terraform provider. At each start the bridge asks for the
// schema of every type; the relay answers with a stored one that holds only the types in use. It also
// rescues the state of a half-made resource. The bridge insists on starting its provider, so it is given
// a launcher that prints the relay's address.
const (
	handshakeVariable = "SANDBOX_TERRAFORM_HANDSHAKE"
	launcher          = "#!/bin/sh\necho \"$" + handshakeVariable + "\"\nexec cat\n"

	terraformService = "/tfplugin5.Provider/"
	getSchemaMethod  = terraformService + "GetSchema"
	applyMethod      = terraformService + "ApplyResourceChange"
)

// opaque carries any message as it came: an empty message keeps the fields that it does not know.
type opaque = emptypb.Empty

// startRelay returns the line with which a Terraform plugin would announce the relay.
func startRelay(terraform *grpc.ClientConn, schema []byte) (string, error) {
	certificate, err := selfSigned()
	if err != nil {
		return "", err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	forward := func(_ any, stream grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(stream)
		if !strings.HasPrefix(method, terraformService) {
			return status.Error(codes.Unimplemented, method)
		}
		var request, response opaque
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		if method == getSchemaMethod {
			response.ProtoReflect().SetUnknown(schema)
		} else if err := terraform.Invoke(stream.Context(), method, &request, &response); err != nil {
			// The bridge takes any other code for success.
			return status.Errorf(codes.Unavailable, "the Terraform provider (set SANDBOX_PROVIDER_LOG for its log): %v", err)
		}
		if method == applyMethod {
			response.ProtoReflect().SetUnknown(keepPartialState(request.ProtoReflect().GetUnknown(), response.ProtoReflect().GetUnknown()))
		}
		return stream.SendMsg(&response)
	}
	server := grpc.NewServer(grpc.Creds(credentials.NewServerTLSFromCert(&certificate)), grpc.UnknownServiceHandler(forward))
	go func() { _ = server.Serve(listener) }()
	return fmt.Sprintf("1|5|tcp|%s|grpc|%s", listener.Addr(), base64.RawStdEncoding.EncodeToString(certificate.Certificate[0])), nil
}

// selfSigned makes the certificate that Terraform's plugin protocol requires.
func selfSigned() (tls.Certificate, error) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().AddDate(1, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: private}, err
}
