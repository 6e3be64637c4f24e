package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/tools"
)

type labCommand struct {
	Port      uint16 `placeholder:"N" help:"Listen on this port. The default is 8888, or the next that is free."`
	NoBrowser bool   `help:"Print the address, but open no browser."`
}

func (c *labCommand) Run(ctx context.Context, a *app) error {
	program, err := tools.JupyterLab.Ensure(ctx, a.kit.Cache, a.stderr)
	if err != nil {
		return err
	}
	kernel, err := a.kit.Prepare(ctx, tools.Interactive)
	if err != nil {
		return err
	}
	env, err := configureLab(a.kit, kernel)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	fmt.Fprintf(a.stderr, "Starting %s. Press Ctrl-C to stop it.\n", program)
	// JupyterLab takes this process's place, and so gets its signals directly.
	cmd := exec.Command(program, c.arguments(a.kit.Root)...)
	cmd.Env = append(os.Environ(), env...)
	return fmt.Errorf("starting %s: %w", program, syscall.Exec(cmd.Path, cmd.Args, cmd.Environ()))
}

// arguments make JupyterLab serve the notebooks on loopback, behind Jupyter's token.
func (c *labCommand) arguments(root string) []string {
	args := []string{
		"-y", // Stop at the first Ctrl-C.
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.root_dir=" + filepath.Join(root, book.Folder),
		"--MappingKernelManager.default_kernel_name=" + notebook.KernelName,
	}
	if first := firstNotebook(root); first != "" {
		page := url.URL{Path: "/lab/tree/" + first}
		args = append(args, "--LabApp.default_url="+page.EscapedPath())
	}
	if c.Port != 0 {
		args = append(args, fmt.Sprint("--ServerApp.port=", c.Port), "--ServerApp.port_retries=0")
	}
	if c.NoBrowser {
		args = append(args, "--no-browser")
	}
	if os.Geteuid() == 0 { // As is usual in containers.
		args = append(args, "--allow-root")
	}
	return args
}

// firstSettings are JupyterLab's settings until the user changes them: no
// question about news from the network, the tabs that gofmt expects, long
// lines wrapped, and more than a second for completions on a busy machine.
var firstSettings = map[string]string{
	"@jupyterlab/apputils-extension/notification.jupyterlab-settings": `{"fetchNews": "false", ` +
		`"checkForUpdates": false}`,
	"@jupyterlab/completer-extension/manager.jupyterlab-settings": `{"providerTimeout": 10000}`,
	"@jupyterlab/notebook-extension/tracker.jupyterlab-settings": `{"codeCellConfig": ` +
		`{"indentUnit": "Tab", "lineWrap": true}}`,
}

// serverConfig makes sure that Ctrl-C ends JupyterLab. With no terminal, it would not stop its
// kernels first. And if it is reading a file just then, it would wait for ever for that thread.
const serverConfig = `import os, signal, threading, time

signal.signal(signal.SIGINT, lambda *_: os.kill(os.getpid(), signal.SIGTERM))

def leave():
    threading.main_thread().join()
    time.sleep(2)
    if any(t.is_alive() and not t.daemon for t in threading.enumerate()):
        os._exit(0)

threading.Thread(target=leave, daemon=True).start()
`

// configureLab gives JupyterLab a folder of its own in the cache, so that it neither reads nor
// changes the user's. It returns the variables that name it.
func configureLab(kit *tools.Kit, kernel []string) (env []string, err error) {
	if _, err := os.Stat(filepath.Join(kit.Root, book.Folder)); err != nil {
		return nil, fmt.Errorf("there are no notebooks to open: %w", err)
	}
	sum := sha256.Sum256([]byte(kit.Root))
	home := filepath.Join(kit.Cache, fmt.Sprintf("lab-%x", sum[:6]))
	settings := filepath.Join(home, "settings")
	err = kernelspec.Write(home, kit.Root, kernel)
	files := map[string]string{filepath.Join(home, "config", "jupyter_server_config.py"): serverConfig}
	for name, content := range firstSettings {
		files[filepath.Join(settings, name)] = content
	}
	for path, content := range files {
		if _, absent := os.Stat(path); absent != nil {
			err = errors.Join(err, disk.Write(path, []byte(content), 0o644))
		}
	}
	return []string{
		"JUPYTER_PATH=" + strings.TrimSuffix(home+":"+os.Getenv("JUPYTER_PATH"), ":"),
		"JUPYTER_CONFIG_DIR=" + filepath.Join(home, "config"),
		"JUPYTERLAB_SETTINGS_DIR=" + settings,
		"JUPYTERLAB_WORKSPACES_DIR=" + filepath.Join(home, "workspaces"),
	}, err
}

// firstNotebook returns the file that opens the book, or "". A book that is empty
// or has a slip in its settings must open too, since that is how it gets mended.
func firstNotebook(root string) string {
	chapters, err := book.Find(root, nil)
	if err != nil {
		return ""
	}
	first := chapters[0]
	if b, err := book.Load(root); err == nil {
		first = slices.MinFunc(chapters, func(x, y book.Chapter) int { return b.Compare(x.Name, y.Name) })
	}
	return first.Name + ".ipynb"
}
