// Package programtest lets a test's own executable stand in for an outside learner. It is written
// from the manual's account of the protocol, and shares no code with package external.
package programtest

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"time"
)

const flag = "--serve"

// Command returns the command that serves in a mode. The mode "sound" predicts the weighted mean
// label on each side of the parameter "split" in the first feature. See serve for the others.
func Command(mode string, arguments ...string) []string {
	return append([]string{os.Args[0], flag, mode}, arguments...)
}

// ServeIfAsked does not return in a process that [Command] started. Call it first in TestMain.
func ServeIfAsked() {
	if len(os.Args) > 2 && os.Args[1] == flag {
		serve(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
}

type request struct {
	Op         string
	Classes    []string
	X          [][]float64 // null is read as 0
	Y, Weights []float64
	Parameters struct{ Split float64 }
	Model      stump
}

type stump struct {
	Split float64
	Means [2][]float64
}

func serve(mode string, arguments []string) {
	switch mode {
	case "mute":
		time.Sleep(time.Hour)
	case "greet":
		fmt.Println(arguments[0])
	default:
		fmt.Println(`{"protocol": 1, "weights": true}`)
	}
	for requests := json.NewDecoder(os.Stdin); ; {
		var line json.RawMessage
		var q request
		if requests.Decode(&line) != nil || json.Unmarshal(line, &q) != nil {
			return
		}
		switch {
		case mode == "crash":
			fmt.Fprintln(os.Stderr, "out of cheese")
			os.Exit(3)
		case mode == "hang":
			hang(arguments)
		case mode == "echo":
			say(map[string]string{"error": string(line)})
		case mode == "pid":
			say(map[string]any{"error": fmt.Sprint(os.Getpid()), "warnings": []string{"mind the gap"}})
		case mode == q.Op: // It answers those with its argument.
			fmt.Println(arguments[0])
		case q.Op == "fit":
			say(map[string]stump{"model": fit(q)})
		default:
			var predictions [][]float64
			for _, x := range q.X {
				predictions = append(predictions, q.Model.Means[q.Model.side(x)])
			}
			say(map[string][][]float64{"predictions": predictions})
		}
	}
}

func say[T any](answer T) { _ = json.NewEncoder(os.Stdout).Encode(answer) }

// hang never returns. Given a named pipe, it first has a child hold that open for writing.
func hang(pipe []string) {
	if len(pipe) > 0 {
		_ = exec.Command("/bin/sh", "-c", `exec sleep 3600 >"$0"`, pipe[0]).Start()
	}
	time.Sleep(time.Hour)
}

func (s stump) side(x []float64) int {
	if x[0] > s.Split {
		return 1
	}
	return 0
}

// fit needs rows on both sides of the split.
func fit(q request) stump {
	outputs := max(1, len(q.Classes))
	s := stump{q.Parameters.Split, [2][]float64{make([]float64, outputs), make([]float64, outputs)}}
	var totals [2]float64
	for i, x := range q.X {
		w := 1.0
		if q.Weights != nil {
			w = q.Weights[i]
		}
		totals[s.side(x)] += w
		if q.Classes == nil {
			s.Means[s.side(x)][0] += w * q.Y[i]
		} else {
			s.Means[s.side(x)][int(q.Y[i])] += w
		}
	}
	for side, sums := range s.Means {
		for k := range sums {
			sums[k] /= totals[side]
		}
	}
	return s
}
