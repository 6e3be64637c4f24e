package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mattn/go-shellwords"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/compare"
	"github.com/rml-notebooks/robustml/rml/external"
	"github.com/rml-notebooks/robustml/rml/internal/builtin"
	"github.com/rml-notebooks/robustml/rml/internal/groupby"
	"github.com/rml-notebooks/robustml/rml/internal/program"
)

// outside has the flags that make learners of other programs.
type outside struct {
	Python  []string      `sep:"none" placeholder:"ESTIMATOR" help:"Use a Python estimator, such as xgboost.XGBClassifier or 'sklearn.svm.SVC(C=10)'. It runs in the Python that RML_PYTHON names, or else python3."`
	Program []string      `sep:"none" placeholder:"COMMAND" help:"Use a program that speaks the protocol of docs/external.md, such as 'Rscript model.R'."`
	Timeout time.Duration `placeholder:"TIME" help:"How long either may take over one fit, such as 30s or 2h. The default is 10m."`
}

// An outsideModel goes by the words that the user named it in.
type outsideModel struct {
	name string
	external.Learner
}

// models returns each of those that the flags name, once.
func (o outside) models(seed uint64) (models []outsideModel, err error) {
	if o.Timeout < 0 || o.Timeout > 0 && len(o.Python)+len(o.Program) == 0 {
		return nil, errors.New("--timeout takes a positive time, and applies only to --python and --program")
	}
	for _, estimator := range o.Python {
		if estimator == "" {
			return nil, errors.New("--python is empty; name an estimator, such as sklearn.svm.SVC")
		}
		models = append(models, outsideModel{estimator, external.Learner{Python: estimator}})
	}
	for _, line := range o.Program {
		parser := shellwords.NewParser()
		words, err := parser.Parse(line)
		if err != nil || len(words) == 0 || parser.Position >= 0 { // It stops at a shell's operator.
			return nil, fmt.Errorf("--program %q is not one command with its arguments; "+
				"close any quotes, and put pipes and redirections in a script", line)
		}
		models = append(models, outsideModel{line, external.Learner{Command: words}})
	}
	var distinct []outsideModel
	for _, same := range groupby.Key(models, func(m outsideModel) string { return m.name }) {
		m := same[0]
		m.Seed = seed
		m.Timeout = o.Timeout
		distinct = append(distinct, m)
	}
	return distinct, nil
}

// outsideSteps reads --ladder for a parameter of an outside model. Only the user knows which way
// is simpler, so the values stay in the order given.
func outsideSteps(parameter, ladder string) ([]float64, error) {
	if (parameter == "") != (ladder == "") {
		return nil, errors.New("an outside model needs --vary and --ladder together, as in --vary C --ladder 1,10")
	}
	if ladder == "" {
		return nil, nil
	}
	anything := builtin.Domain{Least: math.Inf(-1), Most: math.Inf(1)}
	return ladderKind{Ladder: builtin.Ladder{Setting: parameter, Domain: anything}}.asWritten("--ladder", ladder)
}

// outsideMethods returns the outside models of a comparison, tuned if --vary says how.
func (c *compareCommand) outsideMethods() (methods []compare.Method, err error) {
	models, err := c.models(c.Seed)
	if err != nil {
		return nil, err
	}
	if models == nil && c.Vary+c.Ladder != "" {
		return nil, errors.New("--vary and --ladder tune only the models of --python and --program; name one")
	}
	values, err := outsideSteps(c.Vary, c.Ladder)
	if err != nil {
		return nil, err
	}
	for _, m := range models {
		method := compare.Fixed(m.name, m.Learner)
		if values != nil {
			method = compare.Tuned(m.name, c.Vary, values, func(v float64) rml.Learner {
				return m.With(c.Vary, program.Typed(v, values))
			})
		}
		methods = append(methods, method)
	}
	return methods, nil
}
