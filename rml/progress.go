package rml

import "context"

// Progress says how far a long piece of work has come.
type Progress struct {
	Task        string // what is being counted, such as "sweep of depth"
	Done, Total int    // Done equals Total in the last report of finished work
}

type progressKey struct{}

// WithProgress returns a context under which long work calls report as it
// advances. One piece of work never makes two calls at once, but separate
// pieces that share the context may. A nil report silences the work.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ReportProgress passes p to the function given to [WithProgress], if there is one.
func ReportProgress(ctx context.Context, p Progress) {
	if report, _ := ctx.Value(progressKey{}).(func(Progress)); report != nil {
		report(p)
	}
}
