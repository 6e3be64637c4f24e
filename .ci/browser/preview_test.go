package browser

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestPreviewReloadsAndShowsFailures(t *testing.T) {
	dir, program := t.TempDir(), filepath.Join(t.TempDir(), "kernel-setup")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-C", *root, "-o", program, "./kernel-setup").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	must(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module example.org/book\n\ngo 1.26.0\n"), 0o644))
	must(t, os.Mkdir(filepath.Join(dir, "notebooks"), 0o755))
	save := func(prose string) {
		content := fmt.Appendf(nil, `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": %q}]}`, prose)
		must(t, os.WriteFile(filepath.Join(dir, "notebooks", "a.ipynb"), content, 0o644))
	}
	save("# First words")

	cmd := exec.CommandContext(t.Context(), program, "render", "--serve")
	cmd.Dir = dir
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)

	b := newTab(t)
	shows := func(text string) {
		b.waitFor("the page shows "+text, fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
	must(t, chromedp.Do(b.ctx, chromedp.Navigate(regexp.MustCompile(`http://\S+`).FindString(line)+"a.html")))
	shows("First words")
	save(`# Not $\nosuch$`)
	shows(`\nosuch`)
	shows("First words")
	b.screenshot("preview-failure", chromedp.CaptureScreenshot())
	save("# Other words")
	shows("Other words")

	must(t, cmd.Process.Signal(os.Interrupt))
	must(t, cmd.Wait())
	shows("The preview has stopped.")
}
