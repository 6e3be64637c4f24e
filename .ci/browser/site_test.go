package browser

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// faults lists what is wrong with the page in view.
const faults = `[
	...[...document.images].filter(i => !i.naturalWidth).map(i => "an image is broken: " + i.alt),
	...[...document.images].filter(i => !i.alt).map(() => "an image has no alternative text"),
	...(document.querySelector("h1") ? [] : ["there is no title"]),
	...(document.documentElement.scrollWidth > document.documentElement.clientWidth ? ["the page scrolls sideways"] : []),
	...[...document.querySelectorAll(".source, .card, .ledger")].filter(e => e.scrollWidth > e.clientWidth)
		.map(e => "this is too wide: " + e.innerText.slice(0, 60)),
]`

func TestSite(t *testing.T) {
	dir, err := filepath.Abs(*site)
	must(t, err)
	b := newTab(t)
	must(t, chromedp.Listen(b.ctx, func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != e.DocumentURL && !strings.HasPrefix(e.Request.URL, "data:") {
				t.Errorf("%s requests %s", e.DocumentURL, e.Request.URL)
			}
		case *log.EventEntryAdded: // Such as a request that the page's policy blocked.
			t.Errorf("the console says: %s", e.Entry.Text)
		case *runtime.EventExceptionThrown:
			t.Errorf("a script failed: %s", e.ExceptionDetails.Text)
		}
	}))

	// Follow the links from the index, as a reader would.
	queue := []string{filepath.Join(dir, "index.html")}
	seen := map[string]bool{queue[0]: true}
	figures := 0
	cards, listed := map[string]bool{}, map[string]bool{} // The URLs of the cards, and those that the ledger has.
	for ; len(queue) > 0; queue = queue[1:] {
		name := strings.TrimSuffix(strings.TrimPrefix(queue[0], dir+"/"), ".html")
		run(b, chromedp.Navigate((&url.URL{Scheme: "file", Path: queue[0]}).String()))
		for device, width := range map[string]int64{"desk": 1280, "phone": 375} {
			run(b, chromedp.EmulateViewport(width, 800))
			for _, fault := range run(b, chromedp.Evaluate[[]string](faults)) {
				t.Errorf("%s, on a %s: %s", name, device, fault)
			}
			b.screenshot("site/"+name+"-"+device, chromedp.FullScreenshot(100))
		}
		figures += run(b, chromedp.Evaluate[int](`document.querySelectorAll(".output img").length`))

		for _, card := range run(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(".card")].map(c => location + "#" + c.id)`)) {
			cards[card] = true
		}
		for _, link := range run(b, chromedp.Evaluate[[]string](`[...document.querySelectorAll(".ledger a")].map(a => a.href)`)) {
			listed[link] = true
		}

		for _, link := range run(b, chromedp.Evaluate[[]string](`[...document.links].map(a => a.href)`)) {
			u, err := url.Parse(link)
			must(t, err)
			if u.Scheme != "file" || seen[u.Path] {
				continue
			}
			seen[u.Path] = true
			if _, err := os.Stat(u.Path); err != nil || !strings.HasPrefix(u.Path, dir+"/") {
				t.Errorf("%s links to %s, which is not in the site", name, u.Path)
			} else if filepath.Ext(u.Path) == ".html" {
				queue = append(queue, u.Path)
			}
		}
	}
	if len(cards) == 0 || !maps.Equal(cards, listed) {
		t.Errorf("the pages have the cards\n%v\nand the ledger links to\n%v", cards, listed)
	}
	if !seen[filepath.Join(dir, "start-here.html")] || figures == 0 {
		t.Errorf("the index leads to %d figures and to these files: %v", figures, seen)
	}
}
