package browser

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	activeCell = panel + `.content.activeCell`
	typed      = activeCell + `.model.sharedModel.getSource()`
	labKernel  = panel + `.sessionContext.session.kernel`
)

// cellAt is a cell of the open notebook, counted from 0.
func cellAt(i int) string { return fmt.Sprintf("%s.content.widgets[%d]", panel, i) }

// shownBy is the text of a cell's outputs.
func shownBy(i int) string { return cellAt(i) + `.node.querySelector(".jp-OutputArea").innerText` }

func TestSitting(t *testing.T) {
	address, clone := startLab(t)
	csv := []byte("site,depth,yield\n")
	for i := range 40 {
		csv = fmt.Appendf(csv, "%s,%d,%d\n", []string{"north", "süd"}[i%2], i, i*i%17+i)
	}
	write(t, filepath.Join(clone, "notebooks", "my plots.csv"), csv)
	b := newTab(t)
	see := func(name string) { b.screenshot("sitting/"+name, chromedp.CaptureScreenshot()) }

	server, rest, _ := strings.Cut(address, "/lab")
	_, token, _ := strings.Cut(rest, "?")
	run(b, chromedp.Navigate(server+"/lab/workspaces/new?"+token))
	b.waitFor("the splash screen has gone", `jupyterapp && !document.querySelector("#jupyterlab-splash")`)
	b.click(`document.querySelector('.jp-LauncherCard[data-category="Notebook"][title*="robustml"]')`)
	b.waitFor("the kernel is connected", labKernel+`.connectionStatus == "connected"`)
	see("1-new")

	b.enter(`var df = nb.Must(table.Read(nb.Context(), "my plots.csv", table.Options{})).Frame()` + "\n\n%%\nnb.Show(df.Describe())")
	b.runCell()
	b.waitFor("the table is shown", shownBy(0)+`.includes("median")`)

	b.enter("%%\ndf.")
	b.press(kb.Tab)
	b.waitFor("one Tab lists the methods", `document.querySelector(".jp-Completer").innerText.includes("Arrange")`)
	see("2-completion")
	b.press(kb.Escape)
	b.enter("%%\nnb.Show(df.Col(")
	b.press(kb.Tab, chromedp.ModifierShift)
	b.waitFor("the signature is shown", `document.querySelector(".jp-Tooltip").innerText.includes("Col(colname string)")`)
	see("3-signature")
	b.press(kb.Escape)

	b.enter("%%\n" + `nb.Shwo(viz.Data(df).By("site").Points("depth", "yield"))`)
	b.runCell()
	b.waitFor("the slip is named", shownBy(1)+`.includes("nb.Shwo")`)
	see("4-error")
	b.click(cellAt(1) + `.node.querySelector(".cm-line")`)
	b.enter("%%\n" + `nb.Show(viz.Data(df).By("site").Points("depth", "yield"))`)
	b.runCell()
	b.seePlot("sitting/5-plot")

	b.enter("%%\n" + `nb.Slider("rows", []int{3, 4, 5}, 4, func(n int) *viz.Figure {
	return viz.Data(df.Subset([]int{0, 1, 2, 3, 4}[:n])).Points("depth", "yield")
})`)
	b.runCell()
	b.waitFor("the slider is shown", labSliderInput+`.offsetWidth && (`+labSliderInput+`.scrollIntoView({block: "center"}), true)`)
	b.click(labSliderInput)
	b.press(kb.ArrowUp)
	b.seeLabFrame(2)
	see("6-slider")
	b.press("s", chromedp.ModifierCtrl)
	b.waitFor("Ctrl+S asks for a name", `document.querySelector(".jp-Dialog input")`)
	b.click(`document.querySelector(".jp-Dialog .jp-mod-accept")`)
	b.waitFor("the notebook is saved", `!document.querySelector(".jp-Dialog") && !`+panel+`.context.model.dirty`)
	b.click(labSliderInput)
	b.runCell()
	b.waitFor("Shift+Enter runs the slider's cell again", cellAt(2)+`.model.executionCount == 5`)

	endless := func(cell int) {
		b.enter("%%\n" + `for i := 0; ; i++ {
	rml.ReportProgress(nb.Context(), rml.Progress{Task: "counting", Done: i, Total: math.MaxInt})
}`)
		b.runCell()
		b.waitFor("there is a progress bar", cellAt(cell)+`.node.querySelector("progress")`)
	}
	endless(3)
	b.enter("%%\nnb.Show(df.Nrow())")
	b.runCell()
	b.click(`document.querySelector('.jp-NotebookPanel-toolbar [data-command="notebook:interrupt-kernel"]')`)
	b.waitFor("the cell has stopped", shownBy(3)+`.includes("interrupted") && `+idle)
	if b.holds(shownBy(4)) {
		t.Error("the next cell ran after Stop")
	}
	see("7-interrupted")

	endless(5)
	before := kernelProcesses(t, clone)
	if len(before) < 3 {
		t.Fatalf("want the kernel, gopls and the cell; found %v", before)
	}
	b.click(`document.querySelector('.jp-NotebookPanel-toolbar [data-command="notebook:restart-kernel"]')`)
	b.click(`document.querySelector(".jp-Dialog .jp-mod-accept")`)
	eventually(t, "the old kernel's processes have ended", func() bool {
		return !slices.ContainsFunc(kernelProcesses(t, clone), func(p string) bool { return slices.Contains(before, p) })
	})
	b.waitFor("the new kernel is connected", `["idle", "unknown"].includes(`+panel+`.sessionContext.kernelDisplayStatus)`)
	b.enter("%%\nnb.Show(6 * 7)")
	b.runCell()
	b.waitFor("it runs a cell", shownBy(6)+`.includes("42") && `+idle)

	b.press("s", chromedp.ModifierCtrl)
	b.waitFor("the notebook is saved", `!`+panel+`.context.model.dirty`)
	see("8-saved")
	saved := string(read(t, filepath.Join(clone, "notebooks", "Untitled.ipynb")))
	for _, want := range []string{"image/png", "6 * 7", `"name": "robustml"`} {
		if !strings.Contains(saved, want) {
			t.Errorf("the saved notebook lacks %s", want)
		}
	}
	endless(7) // The clean-up presses Ctrl-C while it runs.
}

// enter replaces the text of the active cell, and leaves the cursor at its end. Keys would not
// do, since the editor indents as one types.
func (b tab) enter(source string) {
	b.Helper()
	b.waitFor("the cell has the focus", `(editor => editor.hasFocus() || editor.focus())(`+activeCell+`.editor)`)
	b.press("a", chromedp.ModifierCtrl)
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: source})
	must(b.T, err)
	b.waitFor("the text is entered", fmt.Sprintf("%s == %q", typed, source))
}

// runCell presses Shift+Enter, and waits for the next cell to be active.
func (b tab) runCell() {
	b.Helper()
	index := panel + `.content.activeCellIndex`
	next := run(b, chromedp.Evaluate[int](index)) + 1
	b.press(kb.Enter, chromedp.ModifierShift)
	b.waitFor("the next cell is active", fmt.Sprint(index, " == ", next))
}

// press presses a shortcut, which types no text.
func (b tab) press(key string, modifiers ...chromedp.Modifier) {
	b.Helper()
	for _, event := range kb.Encode([]rune(key)[0]) {
		if event.Type != kb.KeyChar {
			chromedp.KeyModifiers(modifiers...)(event)
			_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event)
			must(b.T, err)
		}
	}
}
