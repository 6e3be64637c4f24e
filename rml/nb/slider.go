package nb

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"image/png"
	"slices"

	"github.com/janpfeifer/gonb/gonbui/protocol"
)

// The limits of a slider. Every frame is stored in the notebook.
const (
	mostFrames      = 50
	mostSliderBytes = 1 << 20
)

// Slider displays a figure with a slider that runs through the values of a
// parameter, and stands at start, which must be one of them.
//
//	nb.Slider("γ", []float64{0, 1, 2, 5}, 2, func(gamma float64) *viz.Figure {
//		return viz.Plot(viz.Func(func(p float64) float64 { return math.Pow(1-p, gamma) }, 0, 1))
//	})
//
// Every frame is drawn at once and stored in the output, so the slider needs no
// kernel. Where scripts may not run, as in a notebook that is not trusted, the
// frame at start is shown as a still picture, with a note on how to move it. Figures
// of package viz keep the same axes in every frame. More than 50 frames, or 1 MB in
// all, fail the cell. The figure at start is also stored as a PDF, drawn by itself;
// see [Figure].
func Slider[V comparable, F Figure](name string, values []V, start V, draw func(V) F) {
	s, err := newSlider(name, values, start, draw)
	var page string
	if err == nil {
		page, err = s.html()
	}
	if err != nil {
		fail(fmt.Errorf("nb.Slider: %w", err))
	}
	still := s.Frames[s.Start]
	display(fmt.Sprintf("%s = %s: %s", s.Name, still.Value, still.Alt),
		withPDF(bundle{protocol.MIMEImagePNG: still.PNG, protocol.MIMETextHTML: page}, s.still),
		map[string]any{string(protocol.MIMEImagePNG): map[string]int{"width": s.width}})
}

// A slider is stored as JSON inside its HTML, where the site reads it too.
type slider struct {
	Version int           `json:"version"`
	Name    string        `json:"name"`
	Start   int           `json:"start"`
	Frames  []sliderFrame `json:"frames"`
	width   int           // on a screen
	still   Figure        // the one at Start
}

type sliderFrame struct {
	Value string `json:"value"`
	Alt   string `json:"alt"`
	PNG   []byte `json:"png"`
}

func newSlider[V comparable, F Figure](name string, values []V, start V, draw func(V) F) (*slider, error) {
	s := &slider{Version: 1, Name: name, Start: slices.Index(values, start)}
	switch {
	case name == "":
		return nil, errors.New("the name is empty; say what the slider sets")
	case draw == nil:
		return nil, errors.New("the function is nil; give one that returns the figure for a value")
	case len(values) < 2 || len(values) > mostFrames:
		return nil, fmt.Errorf("give from 2 to %d values, not %d", mostFrames, len(values))
	case s.Start < 0:
		return nil, fmt.Errorf("the start, %v, is not among the values; give one of them, such as values[0]", start)
	}
	figures := make([]F, len(values))
	for i, v := range values {
		figures[i] = draw(v)
		if any(figures[i]) == nil {
			return nil, fmt.Errorf("the figure for %v is nil; return one for every value", v)
		}
	}
	s.still = figures[s.Start]
	pictures, err := drawFrames(figures)
	if err != nil {
		return nil, err
	}
	for i, label := range sliderLabels(values) {
		size, err := png.DecodeConfig(bytes.NewReader(pictures[i]))
		if err != nil {
			return nil, fmt.Errorf("frame %d: %T drew no picture: %w", i+1, figures[i], err)
		}
		s.width = max(s.width, (size.Width+1)/2)
		s.Frames = append(s.Frames, sliderFrame{label, figures[i].AltText(), pictures[i]})
	}
	return s, nil
}

// drawFrames draws figures together if they know how, and else one by one.
func drawFrames[F Figure](figures []F) ([][]byte, error) {
	if first, ok := any(figures[0]).(interface{ Flipbook(...F) ([][]byte, error) }); ok {
		return first.Flipbook(figures[1:]...)
	}
	pictures := make([][]byte, len(figures))
	for i, f := range figures {
		var err error
		pictures[i], err = f.PNG()
		if err != nil {
			return nil, fmt.Errorf("frame %d: %w", i+1, err)
		}
	}
	return pictures, nil
}

// sliderLabels writes the values. Fractions get four digits, or as many as tell them apart.
func sliderLabels[V comparable](values []V) []string {
	labels := make([]string, len(values))
	for digits := 4; digits <= 17; digits++ {
		valueOf := map[string]V{}
		distinct := true
		for i, v := range values {
			switch any(v).(type) {
			case float64, float32:
				labels[i] = fmt.Sprintf("%.*g", digits, any(v))
			default:
				labels[i] = fmt.Sprint(v)
			}
			if other, seen := valueOf[labels[i]]; seen && other != v {
				distinct = false
			}
			valueOf[labels[i]] = v
		}
		if distinct {
			break
		}
	}
	return labels
}

// html returns the display. JupyterLab prefers it to the PNG even when it strips
// the scripts, so it holds the still picture too, and the script adds the control.
func (s *slider) html() (string, error) {
	data, err := json.Marshal(s) // It escapes <, so no text can close the script.
	if err != nil {
		return "", err
	}
	still := s.Frames[s.Start]
	picture := base64.StdEncoding.EncodeToString(still.PNG)
	page := fmt.Sprintf(sliderHTML, picture, html.EscapeString(still.Alt), s.width,
		html.EscapeString(s.Name), html.EscapeString(still.Value), data)
	size := len(page) + len(picture)
	if size > mostSliderBytes {
		return "", fmt.Errorf("its %d frames take %.2f MB and the limit is 1 MB; "+
			"give fewer values, or draw smaller figures with Size", len(s.Frames), float64(size)/mostSliderBytes)
	}
	return page, nil
}

// The classes keep MathJax off the name. The control keeps the keys that move it, and leaves
// the rest, such as Ctrl+S, to JupyterLab.
const sliderHTML = `<div class="tex2jax_ignore mathjax_ignore">
<img src="data:image/png;base64,%s" alt="%s" width="%d" style="max-width: 100%%">
<p><span>%s</span> = <span>%s</span></p>
<p><small>To bring this slider to life, run the cell, or choose Trust Notebook
in the command palette (Ctrl+Shift+C, or ⇧⌘C).</small></p>
<script type="application/json" class="rml-slider">%s</script>
<script>
(box => {
	const {name, start, frames} = JSON.parse(box.querySelector(".rml-slider").textContent);
	const image = box.querySelector("img"), line = box.querySelector("p"), value = line.lastElementChild;
	const input = box.querySelector("input") ?? document.createElement("input");
	Object.assign(input, {type: "range", min: 0, max: frames.length - 1, value: start, ariaLabel: name});
	input.onkeydown = event => {
		if (/^(Arrow|Page|Home|End)/.test(event.key)) event.stopPropagation();
	};
	input.style.cssText = "width: 20em; max-width: 60%%; margin: 0 1em; vertical-align: middle";
	input.oninput = () => {
		const frame = frames[input.value];
		image.src = "data:image/png;base64," + frame.png;
		image.alt = frame.alt;
		value.textContent = input.ariaValueText = frame.value;
	};
	input.oninput();
	line.prepend(input);
	box.querySelector("small")?.parentElement.remove();
})(document.currentScript.parentElement);
</script>
</div>`
