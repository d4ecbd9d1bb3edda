package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The end-to-end tests unpack and run this machine's archive.
func TestWindowsGetsAZipFile(t *testing.T) {
	extension, archive, err := pack("windows", fstest.MapFS{"keelson.exe": {Data: []byte("MZ")}})
	require.NoError(t, err)
	assert.Equal(t, ".zip", extension)

	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	content, err := fs.ReadFile(reader, "keelson.exe")
	require.NoError(t, err)
	assert.Equal(t, "MZ", string(content))
}
