package browser

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	labSliderCell  = panel + `.content.widgets.find(w => w.model.sharedModel.getSource().includes("nb.Slider("))`
	labSliderInput = labSliderCell + `.node.querySelector(".jp-OutputArea input")`
	labSliderImage = labSliderCell + `.node.querySelector(".jp-OutputArea img")`
	labSliderText  = labSliderCell + `.node.querySelector(".jp-OutputArea-output").innerText.trim()`
	// labSliderData is read from the notebook, as an untrusted page has lost it.
	labSliderData = `JSON.parse(new DOMParser().parseFromString(` + labSliderCell +
		`.model.toJSON().outputs[0].data["text/html"], "text/html").querySelector(".rml-slider").textContent)`
)

func TestSliderInLab(t *testing.T) {
	const path = "label-noise/01-why-this-work.ipynb"
	address, _ := startLab(t)
	server, rest, _ := strings.Cut(address, "/lab")
	_, token, _ := strings.Cut(rest, "?")
	b := newTab(t)
	open := func() {
		run(b, chromedp.Navigate(server+"/lab/tree/"+path+"?reset&"+token))
		b.waitFor("the notebook is open and its kernel is connected",
			fmt.Sprintf(`%s.context.path == %q && %[1]s.sessionContext.session.kernel.connectionStatus == "connected"`, panel, path))
		b.waitFor("the splash screen has gone", `!document.querySelector("#jupyterlab-splash")`)
	}

	open()
	start := run(b, chromedp.Evaluate[int](labSliderData+".start"))
	b.seeLabFrame(start)
	if b.holds(labSliderCell+".model.trusted") || b.holds(labSliderInput) {
		t.Fatal("a fresh notebook should be untrusted, and show a still picture with no control")
	}
	if !b.holds(labSliderText + `.includes("Trust Notebook")`) {
		t.Error("the still picture does not say how to move it")
	}
	b.screenshot("lab/slider-untrusted", chromedp.CaptureScreenshot())

	run(b, chromedp.Evaluate[bool](`jupyterapp.commands.execute("notebook:trust"), true`))
	b.click(`document.querySelector(".jp-Dialog .jp-mod-accept")`)
	b.waitFor("trust brings the control", labSliderInput)
	b.waitFor("the trust is saved", `!`+panel+`.context.model.dirty`)

	open()
	run(b, chromedp.Evaluate[bool](panel+`.sessionContext.shutdown(), true`))
	b.waitFor("the kernel has gone", `!`+panel+`.sessionContext.session`)
	b.seeLabFrame(start)

	last := run(b, chromedp.Evaluate[int](labSliderData+".frames.length - 1"))
	b.click(labSliderInput)
	// With an even number of frames, the middle of the control lies between two of them.
	middle := run(b, chromedp.Evaluate[int](labSliderInput+".valueAsNumber"))
	if middle != last/2 && middle != (last+1)/2 {
		t.Fatalf("a click in the middle chose frame %d of 0 to %d", middle, last)
	}
	b.seeLabFrame(middle)
	for _, step := range []struct {
		key   string
		frame int
	}{{kb.Home, 0}, {kb.ArrowRight, 1}, {kb.ArrowUp, 2}, {kb.End, last}, {kb.ArrowLeft, last - 1}} {
		run(b, chromedp.KeyEvent(step.key))
		b.seeLabFrame(step.frame)
	}
	if b.holds(labSliderText + `.includes("\n")`) {
		t.Error("a slider that moves has more text than its value")
	}
	b.screenshot("lab/slider-trusted", chromedp.CaptureScreenshot())
}

// seeLabFrame scrolls to the slider, and waits until it shows a frame and its value.
func (b tab) seeLabFrame(frame int) {
	b.Helper()
	b.waitFor(fmt.Sprint("frame ", frame, " is in view"), fmt.Sprintf(`((image, {name, frames}) => {
		if (!image?.offsetWidth) return void %s.content.scrollToCell(%s);
		const box = image.getBoundingClientRect(), frame = frames[%d];
		image.scrollIntoView({block: "center"});
		return image.naturalWidth && box.top > 0 && box.bottom < innerHeight - 100 &&
			image.src.endsWith(frame.png) && image.alt == frame.alt && %s.split("\n")[0] == name + " = " + frame.value;
	})(%s, %s)`, panel, labSliderCell, frame, labSliderText, labSliderImage, labSliderData))
}
