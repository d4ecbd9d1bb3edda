package process

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestNoAddressIsGivenTwice(t *testing.T) {
	seen := map[int]bool{}
	for range 1000 {
		address, err := FreeAddress()
		require.NoError(t, err)
		require.False(t, seen[address.Port], "port %d", address.Port)
		seen[address.Port] = true
	}
}
