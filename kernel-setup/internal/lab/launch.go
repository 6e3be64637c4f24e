package lab

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/kernelspec"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/notebook"
)

// Options say how to start JupyterLab.
type Options struct {
	Program   string   // The path of jupyter-lab.
	Kernel    []string // The command that starts the kernel, given a connection file.
	Root      string   // The module whose notebooks to open.
	First     string   // The notebook to show, by its path in the folder of notebooks; or empty.
	Cache     string   // The folder of the tools.
	Port      int      // 0 means Jupyter's own choice: 8888, or the next that is free.
	NoBrowser bool     // Only print the address.
}

// firstSettings are JupyterLab's settings until the user changes them: no
// question about news from the network, the tabs that gofmt expects, and long
// lines wrapped.
var firstSettings = map[string]string{
	"@jupyterlab/apputils-extension/notification.jupyterlab-settings": `{"fetchNews": "false", "checkForUpdates": false}`,
	"@jupyterlab/notebook-extension/tracker.jupyterlab-settings": `{"codeCellConfig": ` +
		`{"indentUnit": "Tab", "lineWrap": true}}`,
}

// Command returns the command that serves the notebooks on loopback, behind
// Jupyter's token. JupyterLab gets a configuration folder of its own in the
// cache, so it neither reads nor changes the user's.
func Command(opt Options) (*exec.Cmd, error) {
	notebooks := filepath.Join(opt.Root, book.Folder)
	if _, err := os.Stat(notebooks); err != nil {
		return nil, fmt.Errorf("there are no notebooks to open: %w", err)
	}
	sum := sha256.Sum256([]byte(opt.Root))
	home := filepath.Join(opt.Cache, fmt.Sprintf("lab-%x", sum[:6]))
	settings := filepath.Join(home, "settings")
	if err := errors.Join(kernelspec.Write(home, opt.Root, opt.Kernel), writeSettings(settings)); err != nil {
		return nil, err
	}

	cmd := exec.Command(opt.Program, "-y", // Stop at the first Ctrl-C.
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.root_dir="+notebooks,
		"--MappingKernelManager.default_kernel_name="+notebook.KernelName)
	if opt.First != "" {
		page := url.URL{Path: "/lab/tree/" + opt.First}
		cmd.Args = append(cmd.Args, "--LabApp.default_url="+page.EscapedPath())
	}
	if opt.Port != 0 {
		cmd.Args = append(cmd.Args, fmt.Sprint("--ServerApp.port=", opt.Port), "--ServerApp.port_retries=0")
	}
	if opt.NoBrowser {
		cmd.Args = append(cmd.Args, "--no-browser")
	}
	if os.Geteuid() == 0 { // As is usual in containers.
		cmd.Args = append(cmd.Args, "--allow-root")
	}
	cmd.Env = append(os.Environ(),
		"JUPYTER_PATH="+strings.TrimSuffix(home+":"+os.Getenv("JUPYTER_PATH"), ":"),
		"JUPYTER_CONFIG_DIR="+filepath.Join(home, "config"),
		"JUPYTERLAB_SETTINGS_DIR="+settings,
		"JUPYTERLAB_WORKSPACES_DIR="+filepath.Join(home, "workspaces"))
	return cmd, nil
}

func writeSettings(dir string) error {
	for name, content := range firstSettings {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); err == nil {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
