package tools

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/internal/proc"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/disk"
)

// The pins are the go.mod and go.sum of two small modules. Under those names
// they could not be embedded. gopls needs its own versions of shared modules.
//
//go:embed pins patches scripts ownimports/main.go ownimports/resolve/resolve.go
var embedded embed.FS

// Kernel is the part that holds gonb, goimports and ownimports, and the source of gota for cells.
// Both gonb and gota are patched.
func (k *Kit) Kernel() Part {
	files := pinFiles("kernel", "ownimports/main.go", "ownimports/resolve/resolve.go")
	files["go.sum"] += asset("pins/gota.sum")
	return Part{
		Dir:   k.folder("kernel", fmt.Sprint(files, gonb.patches(), gota.patches()), k.GoVersion, k.platform),
		Doing: buildingKernel,
		Files: []string{"gonb", "goimports", "ownimports", "gota/go.mod"},
		Fill:  k.install(buildingKernel, files, k.patchModules),
	}
}

// Completion is the part that holds gopls.
func (k *Kit) Completion() Part {
	files := pinFiles("gopls")
	return Part{
		Dir:   k.folder("gopls", fmt.Sprint(files), k.GoVersion, k.platform),
		Doing: buildingCompletion,
		Files: []string{"gopls"},
		Fill:  k.install(buildingCompletion, files),
	}
}

const (
	buildingKernel     = "building the GoNB kernel and goimports"
	buildingCompletion = "building gopls, for completion"
)

// pinFiles returns the files of a pin's module, with any sources of our own.
func pinFiles(name string, own ...string) map[string]string {
	files := map[string]string{"go.mod": asset("pins/" + name + ".mod"), "go.sum": asset("pins/" + name + ".sum")}
	for _, source := range own {
		files[source] = asset(source)
	}
	return files
}

// A preparation works on a module in src, before its programs are built into dir.
type preparation func(ctx context.Context, g *proc.Group, src, dir string) error

// install returns the Fill of a part that holds the tools and the programs of a module.
func (k *Kit) install(
	doing string, files map[string]string, first ...preparation,
) func(context.Context, *proc.Group, string) error {
	return func(ctx context.Context, g *proc.Group, dir string) error {
		src := filepath.Join(g.Dir, "src")
		if err := writeFiles(src, files, 0o644); err != nil {
			return err
		}
		for _, prepare := range first {
			if err := prepare(ctx, g, src, dir); err != nil {
				return fmt.Errorf("%s: %w", doing, err)
			}
		}
		env := []string{"GOBIN=" + dir, "GOWORK=off", "GOOS=", "GOARCH="}
		err := Run(ctx, g, src, env, k.Go, "install", "-mod=readonly", "-ldflags=-s -w", "tool", "./...")
		if err != nil {
			return blameNetwork(fmt.Errorf("%s: %w", doing, err))
		}
		return nil
	}
}

// blameNetwork adds the usual cause of a failure to set up, unless it is a full disk.
func blameNetwork(err error) error {
	if disk.Full(err) {
		return err
	}
	return fmt.Errorf("%w\n%s", err, needsNetwork)
}

const needsNetwork = "Set-up downloads Go modules: check the network and GOPROXY, then run the command again."

// scripts is the part that holds the shell scripts around GoNB.
func (k *Kit) scripts() Part {
	files := map[string]string{
		"kernel.sh":     asset("scripts/kernel.sh"),
		"bin/go":        asset("scripts/go.sh"),
		"bin/goimports": asset("scripts/goimports.sh"),
		// GoNB starts any gopls that it finds, outside its process group. This
		// one hides the user's and cannot be started.
		"headless/gopls": "",
	}
	return Part{
		Dir:   k.folder("scripts", fmt.Sprint(files)),
		Files: []string{"kernel.sh", "bin/go", "bin/goimports", "headless/gopls"},
		Fill: func(_ context.Context, _ *proc.Group, dir string) error {
			return writeFiles(dir, files, 0o755)
		},
	}
}

// folder names a part's folder after everything that its content depends on.
func (k *Kit) folder(name string, inputs ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", inputs))
	return filepath.Join(k.Cache, fmt.Sprintf("%s-%x", name, sum[:6]))
}

func asset(name string) string {
	data, err := embedded.ReadFile(name)
	if err != nil {
		panic(err) // The names are constants of this package.
	}
	return string(data)
}

func writeFiles(dir string, files map[string]string, perm os.FileMode) (err error) {
	for name, content := range files {
		err = cmp.Or(err, disk.Write(filepath.Join(dir, name), []byte(content), perm))
	}
	return err
}
