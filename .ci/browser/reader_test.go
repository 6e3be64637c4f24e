package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// chapter is a page with code, math, cards and a slider.
const chapter = "bias-variance/05b-focal-loss"

// A reader is a tab that fails its test on a console message, or on a request
// for anything that does not lie under top.
type reader struct {
	tab
	top string
}

func newReader(t *testing.T, top string) reader {
	r := reader{newTab(t), top}
	must(t, chromedp.Listen(r.ctx, func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, top) && !strings.HasPrefix(e.Request.URL, "data:") {
				t.Errorf("%s requests %s", e.DocumentURL, e.Request.URL)
			}
		case *log.EventEntryAdded: // Such as a missing file, or a request that the page's policy blocked.
			t.Errorf("the console says: %s", e.Entry.Text)
		case *runtime.EventExceptionThrown:
			t.Errorf("a script failed: %v", e.ExceptionDetails)
		}
	}))
	r.resize(1440)
	return r
}

func fileURL(t *testing.T, path string) string {
	abs, err := filepath.Abs(path)
	must(t, err)
	return (&url.URL{Scheme: "file", Path: abs}).String()
}

// eachWay runs a test on the site as files, and as a server has it under a sub-path.
func eachWay(t *testing.T, test func(r reader)) {
	server := httptest.NewServer(http.StripPrefix("/some/where/", http.FileServer(http.Dir(*site))))
	defer server.Close()
	t.Run("files", func(t *testing.T) { test(newReader(t, fileURL(t, *site)+"/")) })
	t.Run("sub-path", func(t *testing.T) { test(newReader(t, server.URL+"/some/where/")) })
}

func (r reader) open(page string)   { run(r.tab, chromedp.Navigate(r.top+page)) }
func (r reader) resize(width int64) { run(r.tab, chromedp.EmulateViewport(width, 800)) }
func (r reader) keys(keys string)   { run(r.tab, chromedp.KeyEvent(keys)) }

// emulate sets the medium, such as print, and the system's colour scheme.
func (r reader) emulate(medium, scheme string) {
	_, err := chromedp.Call(r.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	must(r.T, err)
}

func first(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// press clicks the first element that the selector matches, with the mouse.
func (r reader) press(selector string) {
	r.Helper()
	run(r.tab, chromedp.Evaluate[bool](first(selector)+`.scrollIntoView({block: "center"}), true`))
	r.click(first(selector))
}

// arrives waits until a page whose address ends so has loaded.
func (r reader) arrives(end string) {
	r.Helper()
	r.waitFor("the tab shows "+end, fmt.Sprintf(`location.href.endsWith(%q) && document.readyState === "complete"`, end))
}

// visible returns the JavaScript for how many of the matching elements can be seen.
func visible(selector string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length", selector)
}

func (r reader) sees(selector string) {
	r.Helper()
	r.waitFor(selector+" shows", visible(selector))
}

func (r reader) seesNo(selector string) {
	r.Helper()
	r.waitFor("no "+selector+" shows", "!"+visible(selector))
}
