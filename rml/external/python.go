package external

import (
	"cmp"
	_ "embed"
	"os"
	"slices"
)

//go:embed estimator.py
var estimatorScript string

// pythonCommand serves the estimator. With -c, modules in the working folder can be imported,
// and with -B they leave no compiled copies there.
func (l Learner) pythonCommand() []string {
	interpreter := l.Command
	if len(interpreter) == 0 {
		interpreter = []string{cmp.Or(os.Getenv("RML_PYTHON"), "python3")}
	}
	return slices.Concat(interpreter, []string{"-B", "-c", estimatorScript, l.Python})
}
