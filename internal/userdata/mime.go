package userdata

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"slices"
	"strings"
	"unicode"
)

type mimePart struct {
	mediaType, body string
}

func renderMIME(parts []mimePart) (string, error) {
	var text strings.Builder
	writer := multipart.NewWriter(&text)
	if err := writer.SetBoundary(boundaryFor(parts)); err != nil {
		return "", fmt.Errorf("set MIME boundary: %w", err)
	}
	contentType := mime.FormatMediaType("multipart/mixed", map[string]string{"boundary": writer.Boundary()})
	text.WriteString("MIME-Version: 1.0\nContent-Type: " + contentType + "\n\n")
	for _, part := range parts {
		if err := part.write(writer); err != nil {
			return "", fmt.Errorf("write MIME part: %w", err)
		}
	}
	if err := writer.Close(); err != nil {
		return "", fmt.Errorf("end MIME document: %w", err)
	}
	return unixLines(text.String()), nil
}

func (p mimePart) write(writer *multipart.Writer) error {
	header := textproto.MIMEHeader{"Content-Type": {p.mediaType}}
	body := unixLines(p.body)
	// cloud-init garbles a script's bytes beyond ASCII unless they are encoded.
	if strings.HasPrefix(p.mediaType, "text/") && strings.ContainsFunc(body, func(r rune) bool { return r > unicode.MaxASCII }) {
		header.Set("Content-Transfer-Encoding", "base64")
		body = wrap(base64.StdEncoding.EncodeToString([]byte(body)))
	}
	part, err := writer.CreatePart(header)
	if err != nil {
		return err
	}
	_, err = io.WriteString(part, body)
	return err
}

// boundaryFor picks the same boundary on every run, and never one that a part holds.
func boundaryFor(parts []mimePart) string {
	boundary := "keelson-boundary"
	for slices.ContainsFunc(parts, func(part mimePart) bool { return strings.Contains(part.body, boundary) }) {
		boundary = fmt.Sprintf("keelson-%.16x", sha256.Sum256([]byte(boundary)))
	}
	return boundary
}

// unixLines gives the line ends of AWS's own examples. A shell would also choke on a script saved on Windows.
func unixLines(text string) string {
	return strings.ReplaceAll(text, "\r\n", "\n")
}

func wrap(encoded string) string {
	const lineLength = 76
	var text strings.Builder
	for line := range slices.Chunk([]byte(encoded), lineLength) {
		text.Write(line)
		text.WriteByte('\n')
	}
	return text.String()
}
