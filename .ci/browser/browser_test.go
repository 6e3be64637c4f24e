package browser

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	root        = flag.String("root", "../..", "the robustml `folder`")
	site        = flag.String("site", "../../site", "the `folder` of the rendered site")
	screenshots = flag.String("screenshots", "", "save screenshots in this `folder`")
)

// patience is how long a step may take. It is generous, as tests wait for
// conditions and never for a fixed time.
const patience = 5 * time.Minute

// A tab is a page in a new Chromium with an empty profile.
type tab struct {
	*testing.T
	ctx context.Context
}

func newTab(t *testing.T) tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.WindowSize(1280, 1000), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	// The browser outlives t.Context, to take a last screenshot.
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	must(t, chromedp.Do(ctx))
	b := tab{t, ctx}
	t.Cleanup(func() {
		if t.Failed() {
			b.screenshot(t.Name()+"-failed", chromedp.CaptureScreenshot())
		}
	})
	return b
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run[T any](b tab, action chromedp.Action[T]) T {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	must(b.T, err)
	return result
}

// holds reports whether a JavaScript condition is true. One that throws is not.
func (b tab) holds(condition string) bool {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf("Boolean(%s)", condition)))
	return ok && err == nil
}

func (b tab) waitFor(what, condition string) {
	b.Helper()
	eventually(b.T, what, func() bool { return b.holds(condition) })
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func (b tab) screenshot(name string, capture chromedp.Action[[]byte]) {
	if *screenshots == "" {
		return
	}
	path := filepath.Join(*screenshots, name+".png")
	must(b.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(b.T, os.WriteFile(path, run(b, capture), 0o644))
}
