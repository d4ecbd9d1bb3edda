package awsapi

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// concurrentCalls keeps one list's look-ups near EKS's rate for Describe calls.
const concurrentCalls = 10

// Paginator is what the SDK's paginators have in common.
type Paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (Page, error)
}

// All gathers the items of every page.
func All[Page, Options, Item any](ctx context.Context, pages Paginator[Page, Options], items func(Page) []Item) ([]Item, error) {
	var all []Item
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		all = append(all, items(page)...)
	}
	return all, nil
}

// Each describes the keys concurrently and keeps their order. What was deleted since it was listed is left out.
func Each[Key, Item any](ctx context.Context, keys []Key, describe func(context.Context, Key) (Item, error)) ([]Item, error) {
	items := make([]Item, len(keys))
	found := make([]bool, len(keys))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentCalls)
	for i, key := range keys {
		group.Go(func() (err error) {
			items[i], err = describe(ctx, key)
			found[i] = err == nil
			if IsNotFound(err) {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	kept := items[:0]
	for i, item := range items {
		if found[i] {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

// Tags turns a service's list of tags into a map.
func Tags[Tag any](tags []Tag, pair func(Tag) (key, value *string)) map[string]string {
	byKey := make(map[string]string, len(tags))
	for _, tag := range tags {
		switch key, value := pair(tag); {
		case key != nil && value != nil:
			byKey[*key] = *value
		case key != nil:
			byKey[*key] = ""
		}
	}
	return byKey
}
