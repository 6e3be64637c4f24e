package tools

import "os/exec"

// Condas are the programs that install from conda-forge, in order of preference.
var Condas = []string{"micromamba", "mamba", "conda"}

// Conda returns the first of them that is on PATH, or "".
func Conda() string {
	for _, name := range Condas {
		if _, err := exec.LookPath(name); err == nil {
			return name
		}
	}
	return ""
}

// CondaCreate returns the command that makes a new environment with one package in it.
func CondaCreate(conda, env, requirement string) []string {
	return []string{
		conda, "create", "--yes", "--prefix", env, "--override-channels", "--channel", "conda-forge", requirement,
	}
}
