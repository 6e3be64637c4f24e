package browser

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestSiteNavigation(t *testing.T) {
	eachWay(t, func(r reader) {
		r.open("index.html")
		r.press(`.chapters a[href="` + chapter + `.html"]`)
		r.arrives(chapter + ".html")
		r.press("[rel=next]")
		r.arrives("05c-adversarial-training.html")
		r.press("[rel=prev]")
		r.arrives(chapter + ".html")

		r.press(".rail li:nth-child(2) a")
		r.sees(".rail li:nth-child(2) a[aria-current]")
		r.waitFor("the heading is clear of the bar", first("h2:target")+".getBoundingClientRect().top >= "+first(".bar")+".offsetHeight")
		r.press(".citation")
		r.sees(".references li:target")

		r.resize(360)
		r.seesNo(".sidebar")
		r.press(".menu")
		r.press(`.sidebar a[href$="map.html"]`)
		r.arrives("map.html")
		r.press(".map code[title='rml/biasvar.Sweep'] a")
		r.waitFor("the listing shows the function", first(".line:target")+`.textContent.startsWith("func Sweep(")`)

		r.open("claims.html")
		r.press(".filter [value=fails]")
		r.seesNo(".ledger [data-verdict=holds]")
		r.press(".ledger [data-verdict=fails] a")
		r.sees(".card:target .title .fails")
	})
}

func TestSiteSearch(t *testing.T) {
	eachWay(t, func(r reader) {
		status := func(text string) {
			r.waitFor("the search says "+text, fmt.Sprintf("%s.textContent === %q", first("#site-search [role=status]"), text))
		}
		r.open(chapter + ".html")
		const shortcut = "/" + kb.Backspace // The driver types the slash as well.
		r.keys(shortcut + "<img src=x onerror=(")
		status("No results")
		r.keys(kb.Escape)
		r.seesNo("#site-search")

		r.keys(shortcut + "PROPOSITION 1") // And not Proposition 10.
		r.sees("#site-results p mark")
		r.keys(kb.ArrowDown)
		r.sees("#site-results > :nth-child(2)[aria-selected=true]")
		r.keys(kb.ArrowUp + kb.Enter)
		r.arrives(".html#wu-proposition-1")
		r.sees(".card:target")

		// A result in code unfolds its cell.
		r.press(".fold")
		r.press(".find")
		r.keys("func leastErrors")
		r.sees("#site-results .in-code")
		r.keys(kb.Enter)
		r.waitFor("the code shows", first(".cell:target .code[open]")+`.innerText.includes("func leastErrors")`)
	})
}

func TestSiteControls(t *testing.T) {
	eachWay(t, func(r reader) {
		r.open(chapter + ".html")
		r.tryControls()
	})
}

func TestSingleFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "one.html")
	export := exec.CommandContext(t.Context(), "go", "run", "-C", *root, "./kernel-setup", "export", "notebooks/"+chapter+".ipynb", "--no-execute", "--out", file)
	if out, err := export.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	r := newReader(t, fileURL(t, file))
	r.open("")
	r.tryControls()
	r.inspect("single")
	for _, link := range r.list(`[...document.links].filter(a => a.protocol === "file:" && !(a.pathname === location.pathname &&
		document.getElementById(decodeURIComponent(a.hash.slice(1))))).map(a => a.href)`) {
		t.Errorf("the link to %s is broken", link)
	}
}

func (r reader) tryControls() {
	r.trySlider()
	r.tryCode()
	r.tryThemes()
}

func (r reader) trySlider() {
	const frames = `[...document.querySelector("figure:has(.slider)").querySelectorAll(".frame")]`
	run(r.tab, chromedp.Evaluate[bool](first(".slider input")+".focus(), true"))
	for _, step := range []struct {
		key   string
		frame int
	}{{kb.Home, 0}, {kb.ArrowRight, 1}, {kb.End, -1}} {
		r.keys(step.key)
		r.waitFor(fmt.Sprint("the slider shows only frame ", step.frame), fmt.Sprintf(
			`%[1]s.every(f => f.checkVisibility() === (f === %[1]s.at(%[2]d))) && %[3]s.value === %[1]s.at(%[2]d).dataset.value`,
			frames, step.frame, first(".slider output")))
	}
}

func (r reader) tryCode() {
	_, err := chromedp.CallBrowser(r.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
	})
	must(r.T, err)
	r.press(".code:not([open]) summary") // The imports start folded.
	r.press(".code .copy")
	r.waitFor("the button says that it has copied", first(".copy")+`.textContent === "Copied"`)
	copied := run(r.tab, chromedp.Evaluate[string]("navigator.clipboard.readText()", chromedp.EvalAwaitPromise))
	if !strings.HasPrefix(copied, "import (\n\t\"") {
		r.Errorf("the clipboard holds %q", copied)
	}

	r.press(".fold")
	r.seesNo(".source")
	run(r.tab, chromedp.Reload())
	r.seesNo(".source")
	r.sees("figure")
	r.press(".fold")
	r.seesNo(".code:not([open])")
}

func (r reader) tryThemes() {
	looks := func(dark bool) {
		r.Helper()
		r.waitFor(fmt.Sprint("the page and its plots are dark: ", dark), fmt.Sprintf(
			`(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128) === %[1]v &&
			getComputedStyle(%[2]s).filter.includes("invert") === %[1]v`, dark, first(".plot img")))
	}
	r.emulate("screen", "dark")
	looks(true)
	r.emulate("screen", "light")
	looks(false)
	r.press(".theme")
	run(r.tab, chromedp.Reload())
	looks(true)
	r.emulate("print", "dark")
	looks(false)
	r.seesNo(".bar, .sidebar, .rail, .copy")
	r.emulate("screen", "light")
	r.press(".theme")
	looks(false)
}

func TestSiteWithoutScripts(t *testing.T) {
	r := newReader(t, fileURL(t, *site)+"/")
	_, err := chromedp.Call(r.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	r.resize(360)
	r.open(chapter + ".html")
	r.seesNo(".find, .theme, .fold, .copy, .slider input")
	r.sees(".math svg")
	r.waitFor("the slider's figure is a still", visible("figure:has(.slider) img")+" === 1")
	r.press(".code:not([open]) summary")
	r.waitFor("the code unfolds", first(".code")+".open")
	r.press(".menu")
	r.press(`.sidebar a[href$="claims.html"]`)
	r.arrives("claims.html")
}
