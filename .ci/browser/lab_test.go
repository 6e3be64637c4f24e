package browser

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// The test acts with the mouse and the keys. It observes through JupyterLab's
// own objects, because cells out of view may be absent from the page.
const (
	panel     = `[...jupyterapp.shell.widgets("main")].find(w => w.context)`
	codeCells = panel + `.model.toJSON().cells.filter(c => c.cell_type == "code" && c.source.trim())`
	outputs   = codeCells + `.flatMap(c => c.outputs)`
	plots     = outputs + `.filter(o => o.data?.["image/png"]).length`
	failures  = outputs + `.filter(o => o.output_type == "error" || o.name == "stderr").map(o => o.evalue ?? o.text)`
	solutions = panel + `.content.widgets.filter(w => w.model.getMetadata("tags")?.includes("solution"))`
	idle      = panel + `.sessionContext.kernelDisplayStatus == "idle"`
	firstPlot = panel + `.content.widgets.find(w => w.model.toJSON().outputs?.some(o => o.data?.["image/png"]))`
)

func TestLab(t *testing.T) {
	address, _ := startLab(t)
	server, _, _ := strings.Cut(address, "/lab")
	response, err := http.Get(server + "/api/contents")
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode != http.StatusForbidden {
		t.Errorf("without the token, the server answers %s", response.Status)
	}

	b := newTab(t)
	run(b, chromedp.Navigate(address))
	b.waitFor("start-here is open and its kernel is connected",
		panel+`.context.path == "start-here.ipynb" && `+panel+`.sessionContext.session.kernel.connectionStatus == "connected"`)
	b.waitFor("the splash screen has gone", `!document.querySelector("#jupyterlab-splash")`)
	if b.holds(`document.querySelector(".jp-Dialog")`) {
		t.Fatal("a dialogue greets the new user")
	}
	b.click(`document.querySelector(".jp-Notebook h1")`)
	b.waitFor("the notebook has the focus", "jupyterapp.shell.currentWidget == "+panel)
	b.screenshot("lab/1-opened", chromedp.CaptureScreenshot())

	if !b.holds(solutions + `.length > 0 && ` + solutions + `.every(w => w.inputHidden && w.outputHidden)`) {
		t.Error("a solution in code is not folded")
	}

	stored := run(b, chromedp.Evaluate[int](plots))
	if stored == 0 || b.holds(firstPlot+".model.trusted") {
		t.Fatalf("want an untrusted notebook with stored plots; it has %d", stored)
	}
	b.seePlot("lab/2-stored-plot")

	b.menu("Edit", "editmenu:clear-all")
	b.waitFor("the outputs are cleared", outputs+".length == 0")
	b.menu("Run", "runmenu:run-all")
	b.waitFor("every cell has run", idle+" && ("+codeCells+".every(c => c.execution_count) || "+failures+".length)")
	if failed := run(b, chromedp.Evaluate[[]string](failures)); len(failed) > 0 {
		t.Fatalf("cells failed: %q", failed)
	}
	b.waitFor("the plots are drawn again", fmt.Sprint(plots, " == ", stored))
	b.seePlot("lab/3-new-plot")
}

// seePlot scrolls to the first plot and waits until the browser has drawn it.
func (b tab) seePlot(screenshot string) {
	b.Helper()
	b.waitFor("a plot is in view", `(cell => {
		const image = cell.node.querySelector(".jp-RenderedImage img");
		if (!image?.offsetWidth) return void `+panel+`.content.scrollToCell(cell);
		const box = image.getBoundingClientRect();
		image.scrollIntoView({block: "center"});
		return image.naturalWidth && box.top < innerHeight / 2 && box.bottom > innerHeight / 4;
	})(`+firstPlot+`)`)
	b.screenshot(screenshot, chromedp.CaptureScreenshot())
}

// menu chooses a command from the menu bar.
func (b tab) menu(title, command string) {
	b.Helper()
	b.click(fmt.Sprintf(`[...document.querySelectorAll(".lm-MenuBar-itemLabel")].find(e => e.innerText == %q)`, title))
	b.click(fmt.Sprintf(`document.querySelector('.lm-Menu-item[data-command=%q]')`, command))
}

// click moves the mouse to an element and clicks. Menus ignore a click alone.
func (b tab) click(element string) {
	b.Helper()
	b.waitFor(element+" is shown", element+".offsetWidth")
	at := run(b, chromedp.Evaluate[[2]float64](`(r => [r.x + r.width/2, r.y + r.height/2])(`+element+`.getClientRects()[0])`))
	run(b, chromedp.MouseEvent(chromedp.MouseMoved, at[0], at[1]))
	run(b, chromedp.MouseClickXY(at[0], at[1]))
}

var labAddress = regexp.MustCompile(`http://127\.0\.0\.1:\d+/lab\S*\?token=\w+\s`)

// kernelProcesses lists the kernels that serve a module, and all that they have started.
func kernelProcesses(t *testing.T, module string) []string {
	all, err := filepath.Glob("/proc/[0-9]*/environ")
	must(t, err)
	return slices.DeleteFunc(all, func(path string) bool {
		environment, _ := os.ReadFile(path) // It may have ended, or be another user's.
		return !slices.Contains(strings.Split(string(environment), "\x00"), "RML_ROOT="+module)
	})
}

// startLab runs the lab command in a fresh copy of the module, for a user who
// has never run Jupyter, and returns the address that it prints and the copy's folder.
func startLab(t *testing.T) (address, clone string) {
	dir := t.TempDir()
	clone, program := filepath.Join(dir, "fresh clone"), kernelSetup(t)
	config, data := filepath.Join(dir, "user-config"), filepath.Join(dir, "user-data")
	for _, name := range []string{"internal", "rml", "data", "notebooks"} {
		must(t, os.CopyFS(filepath.Join(clone, name), os.DirFS(filepath.Join(*root, name))))
	}
	for _, name := range []string{"go.mod", "go.sum"} {
		content, err := os.ReadFile(filepath.Join(*root, name))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(clone, name), content, 0o644))
	}
	must(t, os.WriteFile(filepath.Join(dir, "jupyter_lab_config.json"), []byte(`{"LabApp": {"expose_app_in_browser": true}}`), 0o644))

	log, err := os.Create(filepath.Join(dir, "log"))
	must(t, err)
	printed := func() string {
		content, err := os.ReadFile(log.Name())
		must(t, err)
		return string(content)
	}
	cmd := exec.CommandContext(t.Context(), program, "lab", "--no-browser")
	cmd.Dir, cmd.Stdout, cmd.Stderr = clone, log, log
	cmd.Env = append(cmd.Environ(), "RML_CACHE="+filepath.Join(dir, "results"), "TMPDIR="+dir,
		"JUPYTER_CONFIG_DIR="+config, "JUPYTER_DATA_DIR="+data, "JUPYTER_CONFIG_PATH="+dir)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = time.Minute
	must(t, cmd.Start())
	must(t, log.Close())
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // Its state is checked below.
		close(ended)
	}()
	t.Cleanup(func() {
		if <-ended; !cmd.ProcessState.Success() {
			t.Errorf("lab did not stop cleanly on Ctrl-C: %v", cmd.ProcessState)
		}
		eventually(t, "the kernel has stopped and removed its folder", func() bool {
			left, err := filepath.Glob(filepath.Join(dir, "gonb_*"))
			return err == nil && len(left) == 0
		})
		eventually(t, "every process has ended", func() bool { return len(kernelProcesses(t, clone)) == 0 })
		for _, path := range []string{config, filepath.Join(data, "kernels")} {
			if _, err := os.Stat(path); err == nil {
				t.Errorf("lab wrote to the user's %s", path)
			}
		}
		if t.Failed() {
			t.Logf("lab printed:\n%s", printed())
		}
	})

	// On a new machine this includes building gopls; go test's limit applies.
	for {
		if address := labAddress.FindString(printed()); address != "" {
			return strings.TrimSpace(address), clone
		}
		select {
		case <-ended:
			t.Fatal("lab ended before it printed an address")
		case <-time.After(200 * time.Millisecond):
		}
	}
}
