package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// fakeLab prints how it was started.
const fakeLab = `#!/bin/sh
echo "$0 $*"
echo "config in $JUPYTER_CONFIG_DIR"
[ "$1" = --version ] || cat "${JUPYTER_PATH%%:*}/kernels/robustml/kernel.json"
`

// fakeInstaller logs its arguments, and makes the environment that they name.
// It is that environment's python too.
const fakeInstaller = `#!/bin/sh
echo "${0##*/} $*" >> "$FAKES/log"
for arg; do
	case $arg in */env) mkdir -p "$arg/bin" && cp "$0" "$arg/bin/python" ;; esac
	case $arg in jupyterlab*) cp "$FAKES/lab" "$RML_TOOLS/jupyterlab/env/bin/jupyter-lab" ;; esac
done
`

// withPrograms leaves on PATH only Go, a few basic commands and the given scripts.
func (p *project) withPrograms(scripts map[string]string) {
	p.fakeCompletion()
	p.notebook("start-here", "# Start")
	p.write("bin/lab", fakeLab)
	for name, script := range scripts {
		p.write("bin/"+name, script)
	}
	for _, name := range []string{"go", "cat", "cp", "mkdir", "rm", "grep", "uname"} {
		path, err := exec.LookPath(name)
		must(p.T, err)
		must(p.T, os.Symlink(path, p.path("bin/"+name)))
	}
	p.env = []string{"PATH=" + p.path("bin"), "FAKES=" + p.path("bin"), "CGO_ENABLED=0"}
}

func TestLabPrefersTheUsersJupyterLab(t *testing.T) {
	p := newProject(t)
	p.withPrograms(map[string]string{"jupyter-lab": fakeLab, "conda": fakeInstaller})
	p.run("lab --no-browser --port 8123", 0, p.path("bin/jupyter-lab"), "--ServerApp.ip=127.0.0.1", "--ServerApp.port=8123",
		"--no-browser", "root_dir="+p.path("notebooks"), "/lab/tree/start-here.ipynb", "config in "+p.tools, "{connection_file}")
	p.notebook("zz top", "# First")
	p.write("notebooks/book.toml", "version = 1\norder = [\"zz top\"]\n")
	p.run("lab", 0, "/lab/tree/zz%20top.ipynb")
	if p.exists("bin/log") || p.exists(p.jupyter) {
		t.Error("lab installed JupyterLab, or wrote to the user's Jupyter folder")
	}
}

func TestLabInstallsAPrivateJupyterLab(t *testing.T) {
	const conda = " create --yes --prefix ENV --override-channels --channel conda-forge jupyterlab>=4.2,<5\n"
	order := []struct{ name, log string }{
		{"micromamba", "micromamba" + conda},
		{"mamba", "mamba" + conda},
		{"conda", "conda" + conda},
		{"uv", "uv venv ENV\nuv pip install --python ENV/bin/python jupyterlab>=4.2,<5\n"},
		{"python3", "python3 -m venv ENV\npython -m pip install jupyterlab>=4.2,<5\n"},
	}
	for i, first := range order {
		t.Run(first.name, func(t *testing.T) {
			p := newProject(t)
			scripts := map[string]string{"jupyter-lab": "#!/bin/sh\nexit 127\n"} // A version manager's empty stub.
			for _, in := range order[i:] {
				scripts[in.name] = fakeInstaller
			}
			p.withPrograms(scripts)
			env := filepath.Join(p.tools, "jupyterlab", "env")
			p.run("doctor", 0, "installs a private copy with "+first.name)
			p.run("lab", 0, "installing a private JupyterLab", env+"/bin/jupyter-lab -y")
			p.run("lab", 0, env+"/bin/jupyter-lab -y")
			if got := strings.ReplaceAll(p.read("bin/log"), env, "ENV"); got != first.log {
				t.Errorf("lab ran\n%swant\n%s", got, first.log)
			}
		})
	}
}

func TestLabWithoutAWorkingInstaller(t *testing.T) {
	p := newProject(t)
	p.withPrograms(nil)
	p.run("lab", 1, "install JupyterLab, or one of micromamba, mamba, conda, uv or Python 3")
	p.write("bin/mamba", "#!/bin/sh\necho channel unreachable\nexit 1\n")
	p.run("lab", 1, "could not install JupyterLab", "channel unreachable")
	p.write("bin/uv", fakeInstaller)
	p.run("lab", 0, "jupyter-lab -y")
}

func TestDoctorNamesTheFix(t *testing.T) {
	p := newProject(t)
	p.env = []string{"RML_TOOLS=" + p.path("go.mod/tools")}
	p.run("doctor", 1, "BROKEN   notebooks", "BROKEN   cache", "set RML_TOOLS to another folder", "missing  kernel")
}
