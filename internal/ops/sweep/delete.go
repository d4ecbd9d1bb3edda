package sweep

import (
	"context"
	"fmt"
	"time"

	"github.com/keelson/keelson/internal/ops/awsapi"
)

const (
	firstRetry   = 500 * time.Millisecond
	slowestRetry = 15 * time.Second
)

// Delete deletes the items that are marked for it, in order, and marks each as deleted or failed. One failure does
// not stop the rest. AWS takes a while to let go of what a deleted load balancer used; timeout bounds that wait.
func (r *Report) Delete(ctx context.Context, timeout time.Duration, progress func(string)) {
	deadline := time.Now().Add(timeout)
	for _, kind := range kindOrder {
		// Security groups may name each other in their rules, so all must let go before any can be deleted.
		r.each(kind, func(item *Item) error {
			if item.release == nil {
				return nil
			}
			if err := item.release(ctx); err != nil {
				return err
			}
			item.release = nil
			return nil
		})
		r.each(kind, func(item *Item) error {
			for _, namer := range item.namers {
				if namer.release != nil {
					return fmt.Errorf("not tried, as a rule of %s still names it", namer.ID)
				}
			}
			progress(fmt.Sprintf("deleting %s %s", item.Kind, item.ID))
			if err := item.removePatiently(ctx, deadline, progress); err != nil {
				return err
			}
			item.Action = Deleted
			return nil
		})
	}
}

func (r *Report) each(kind Kind, step func(*Item) error) {
	for _, item := range r.Items {
		if item.Kind != kind || item.Action != Delete {
			continue
		}
		err := item.stillHeld()
		if err == nil {
			err = step(item)
		}
		if err != nil {
			item.Action, item.Reason = Failed, err.Error()
		}
	}
}

func (i *Item) stillHeld() error {
	for _, holder := range i.holders {
		if holder.Action != Deleted {
			return fmt.Errorf("not tried, as %s %s still uses it", holder.Kind, holder.ID)
		}
	}
	return nil
}

func (i *Item) removePatiently(ctx context.Context, deadline time.Time, progress func(string)) error {
	for pause := firstRetry; ; pause = min(2*pause, slowestRetry) {
		err := i.remove(ctx)
		if err == nil || awsapi.IsNotFound(err) {
			return nil
		}
		if !awsapi.HasCode(err, "DependencyViolation", "ResourceInUse") || time.Now().Add(pause).After(deadline) {
			return err
		}
		progress(fmt.Sprintf("waiting for AWS to release %s %s (%s left)", i.Kind, i.ID, time.Until(deadline).Round(time.Second)))
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}
