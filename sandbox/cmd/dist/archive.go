package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
)

// pack makes the kind of archive that a system opens without further tools.
func pack(system string, files fs.FS) (extension string, archive []byte, err error) {
	var packed bytes.Buffer
	if system == "windows" {
		writer := zip.NewWriter(&packed)
		err = errors.Join(writer.AddFS(files), writer.Close())
		return ".zip", packed.Bytes(), err
	}
	compressor := gzip.NewWriter(&packed)
	writer := tar.NewWriter(compressor)
	err = errors.Join(writer.AddFS(files), writer.Close(), compressor.Close())
	return ".tar.gz", packed.Bytes(), err
}
