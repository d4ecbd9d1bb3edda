// Package lookup reads an AWS account through the Pulumi provider's functions, so that it sees what the
// stack's credentials see. Every look-up is read-only, safe to call from many goroutines, and made once.
//
// A thing that does not exist is a nil or empty result, not an error. Results are shared: do not change them.
package lookup

import (
	"errors"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// Client makes look-ups and remembers their results.
type Client struct {
	ctx     *pulumi.Context
	options []pulumi.InvokeOption
	results sync.Map
}

// New returns a client that passes options, such as an explicit provider, to every function.
func New(ctx *pulumi.Context, options ...pulumi.InvokeOption) *Client {
	// The SDK appends to the slice, so spare capacity would be shared between goroutines.
	return &Client{ctx: ctx, options: options[:len(options):len(options)]}
}

// once runs read the first time that it is asked for what, and gives that result to all later callers.
// action is the IAM action that the look-up needs.
func once[T any](c *Client, action, what string, read func() (T, error)) (T, error) {
	result, _ := c.results.LoadOrStore(action+" "+what, sync.OnceValues(func() (T, error) {
		value, err := read()
		var described *Error
		if err != nil && !errors.As(err, &described) {
			err = newError(action, what, err)
		}
		return value, err
	}))
	return result.(func() (T, error))()
}

// find is once for a function that fails when its subject is missing. It then returns nil.
func find[Result, T any](c *Client, action, what string, call func() (*Result, error), convert func(*Result) T) (*T, error) {
	return once(c, action, what, func() (*T, error) {
		result, err := call()
		if err != nil {
			if classify(err) == missing {
				return nil, nil
			}
			return nil, err
		}
		value := convert(result)
		return &value, nil
	})
}

// Each reads all keys at once. It returns what exists, in the keys' order, and the first error.
func Each[T any](keys []string, read func(string) (*T, error)) ([]*T, error) {
	values, errs := make([]*T, len(keys)), make([]error, len(keys))
	var running sync.WaitGroup
	for i, key := range keys {
		running.Go(func() { values[i], errs[i] = read(key) })
	}
	running.Wait()

	var found []*T
	var firstErr error
	for i, value := range values {
		if value != nil {
			found = append(found, value)
		}
		if firstErr == nil {
			firstErr = errs[i]
		}
	}
	return found, firstErr
}

// first is the one element of a block that the provider models as a list.
func first[T any](list []T) (value T) {
	if len(list) > 0 {
		return list[0]
	}
	return value
}
