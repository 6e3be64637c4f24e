package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pretendSlurm puts scripts in place of Slurm's commands, and moves to a new folder. They
// note their arguments in the file "calls", and squeue lists the file "queue". The script
// .ci/slurm tests against the real thing.
func pretendSlurm(t *testing.T) (calls func() string) {
	t.Helper()
	bin := t.TempDir()
	for name, script := range map[string]string{
		"sbatch":   `echo sbatch "$@" >>calls; wc -l <calls`,
		"scontrol": `echo "MaxArraySize            = 1001"; echo "SchedulerParameters     = $SCHEDULER"`,
		"scancel":  `echo scancel "$@" >>calls`,
		"squeue":   `for last; do :; done; last=${last#--format=}; sed "s/^/${last%%\%*}/" queue`,
	} {
		writeFile(t, filepath.Join(bin, name), "#!/bin/sh\n"+script+"\n")
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Chdir(must(filepath.EvalSymlinks(t.TempDir())))
	writeFile(t, "queue", "")
	writeFile(t, "calls", "")
	return func() string {
		defer writeFile(t, "calls", "")
		return readFile("calls")
	}
}

func TestSubmittingAgainRunsOnlyWhatIsMissing(t *testing.T) {
	calls := pretendSlurm(t)
	sweep := []string{"sweep", wine, "--label", "label", "--replicates", "4"}
	submit := append([]string{"submit", "--dir", "5% run", "--shards", "6", "--sbatch=--time=9", "--merge-sbatch=--mem=1G", "--at-once=2", "--"}, sweep...)
	succeed(t, submit...)
	contains(t, calls(), "/5%% run/logs/%a.log", "--time=9 --array=0-5%2 ", "--time=9 --mem=1G --dependency=afterany:1 ")

	dir := must(filepath.Abs("5% run"))
	succeed(t, append(sweep, "--shard", "0/6", "--out", dir+"/shards/0-of-6.shard")...)
	writeFile(t, dir+"/shards/1-of-6.shard", readFile(dir + "/shards/0-of-6.shard")[:500])
	writeFile(t, "queue", strings.ReplaceAll(`70 2 COMPLETING DIR/shard.sh
70 3 REVOKED DIR/shard.sh
70 4 FAILED DIR/shard.sh
71 N/A PENDING DIR/merge.sh
72 5 PENDING /another/shard.sh
73 N/A PENDING /another/merge.sh
`, "DIR", dir))
	contains(t, succeed(t, "submit", "--dir", dir, "--status").stdout, "Done:    0\nQueued:  2,3\nMissing: 1,4,5\n")
	succeed(t, submit...)
	contains(t, calls(), "--array=1,4,5%2 ", "scancel --quiet 71\n", "--dependency=afterany:70:1 ")

	refuse(t, "holds another run", append(submit, "--seed", "1")...)
	refuse(t, "holds another run", "submit", "--dir", dir, "--shards", "7")
	writeFile(t, "queue", "")
	refuse(t, "these shards of 6 did not finish: 1-5", "submit", "--dir", dir, "--wait")
}

func TestARunLargerThanAnArray(t *testing.T) {
	calls := pretendSlurm(t)
	sweep := []string{"sweep", wine, "--label", "label"}
	succeed(t, append([]string{"submit", "--shards", "2500"}, sweep...)...)
	contains(t, calls(), "--array=0-1000 ", "logs/2002+%a.log --open-mode=append --array=0-497 ", "afterany:1:2:3 ")

	script := exec.CommandContext(t.Context(), "sh", "rml-run/shard.sh+2002", ".")
	script.Env = []string{"SLURM_ARRAY_TASK_ID=7"}
	writeFile(t, "rml", "#!/bin/sh\necho \"$@\"\n")
	contains(t, string(must(script.Output())), "task . 2009")

	dir := must(filepath.Abs("rml-run"))
	writeFile(t, "queue", "1 5 RUNNING "+dir+"/shard.sh "+dir+"\n2 5 PENDING "+dir+"/shard.sh+1001 "+dir+"\n")
	contains(t, succeed(t, "submit", "--status").stdout, "Queued:  5,1006\n")
	refuse(t, "holds another run", "submit", "--shards", "5")

	// With nothing done or queued, the folder takes another plan.
	writeFile(t, "queue", "")
	t.Setenv("SCHEDULER", "defer,max_array_tasks=3")
	succeed(t, "submit", "--shards", "5", "--at-once", "2")
	contains(t, calls(), "--array=0-2%2 ", "--array=0,1%2 --dependency=afterany:1 ")
}

func TestATaskKeepsToItsCores(t *testing.T) {
	pretendSlurm(t)
	t.Setenv("GOMAXPROCS", "")
	t.Setenv("SLURM_CPUS_PER_TASK", "1")
	writeFile(t, "program", "#!/bin/sh\necho $GOMAXPROCS >seen\n")
	succeed(t, "submit", "--shards", "1", "--", "./program")
	refuse(t, "ended without saving", "task", "rml-run", "0")
	if got := readFile("seen"); got != "1\n" {
		t.Errorf("the program may use %q cores", got)
	}
}

func TestMistakesAreFoundBeforeAnythingIsQueued(t *testing.T) {
	calls := pretendSlurm(t)
	for words, arguments := range map[string]string{
		"nonesuch":             "--shards 2 sweep FILE --label nonesuch",
		"write values":         "--shards 2 rml sweep FILE --label label --ladder x",
		"standard input":       "--shards 2 compare - --label label",
		"leave --shard, --out": "--shards 2 sweep FILE --label label --out x.csv",
		"cannot be sharded":    "--shards 2 rml version",
		"a built program":      "--shards 2 ./absent",
		"use --shards":         "--shards 2 --sbatch=-a0-3 sweep FILE --label label",
		"--clusters cannot":    "--shards 2 --sbatch=--cluster=b sweep FILE --label label",
		"set SLURM_CLUSTERS":   "--shards 2 --sbatch=-HMb sweep FILE --label label",
		"--array cannot":       "--shards 2 --merge-sbatch=--arr=1 sweep FILE --label label",
		"cannot have -2":       "--shards -2 sweep FILE --label label",
		"start one with":       "sweep FILE --label label",
		"holds other files":    "--shards 2 --dir . sweep FILE --label label",
	} {
		fields := strings.Fields("submit " + arguments)
		if i := slices.Index(fields, "FILE"); i >= 0 {
			fields[i] = wine
		}
		refuse(t, words, fields...)
	}
	if made := calls(); made != "" || len(must(os.ReadDir("."))) != 2 {
		t.Errorf("a refused run left calls %q and files %v", made, must(os.ReadDir(".")))
	}
	t.Setenv("PATH", "")
	refuse(t, "sbatch is not on PATH", "submit")
}

func TestATaskGetsItsArgumentsAsText(t *testing.T) {
	pretendSlurm(t)
	writeFile(t, "my program", "#!/bin/sh\nprintf '<%s>' \"$RML_SHARD\" \"$@\" >seen\n")
	succeed(t, "submit", "--shards", "3", "--", "./my program", "--wait", "", "a 'b' \"c\" $(d) %j\r\n\xff\\", "--")
	refuse(t, "ended without saving shard 2/3", "task", "rml-run", "2")
	if got, want := readFile("seen"), "<2/3><--wait><><a 'b' \"c\" $(d) %j\r\n\xff\\><-->"; got != want {
		t.Errorf("the program saw %q, want %q", got, want)
	}
}
