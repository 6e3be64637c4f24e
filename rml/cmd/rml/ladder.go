package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rml-notebooks/robustml/rml/internal/builtin"
)

// A ladderKind is a model, and one setting of it that can vary.
type ladderKind struct {
	model        string
	needsClasses bool
	builtin.Ladder
}

// ladders lists a model's usual setting first.
func ladders() (kinds []ladderKind) {
	for _, l := range builtin.Learners() {
		for _, ladder := range l.Ladders {
			kinds = append(kinds, ladderKind{l.Name, l.ClassesOnly, ladder})
		}
	}
	return kinds
}

func findLadder(model, setting string) (ladderKind, error) {
	var models, settings []string
	for _, k := range ladders() {
		models = append(models, k.model)
		if !strings.EqualFold(k.model, model) {
			continue
		}
		if setting == "" || strings.EqualFold(k.Setting, setting) {
			return k, nil
		}
		settings = append(settings, k.Setting)
	}
	if settings != nil {
		return ladderKind{}, fmt.Errorf("--model %s cannot vary %q; use --vary %s",
			model, setting, strings.Join(settings, " or "))
	}
	return ladderKind{}, fmt.Errorf("there is no model %q; use one of %s",
		model, strings.Join(slices.Compact(models), ", "))
}

func ladderList() string {
	var rows [][]string
	for _, k := range ladders() {
		row := []string{k.model, k.Setting, k.Usual}
		if k.needsClasses {
			row = append(row, "classes only")
		}
		rows = append(rows, row)
	}
	return columns(rows)
}
