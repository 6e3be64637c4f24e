package viz

import (
	"errors"

	"github.com/rml-notebooks/robustml/rml/viz/internal/canvas"
)

// Flipbook draws f and the figures that follow it as the frames of one moving
// picture, each a PNG for a screen. It is how nb.Slider draws figures.
//
// Only the data moves. Each panel's axes and colour bar cover every frame, unless
// a frame sets their limits, and stand in the same place. Layers of one name keep
// their look. The frames must have the same panels, size and kinds of axis. Each
// has at most 256 colours, which keeps it small.
func (f *Figure) Flipbook(rest ...*Figure) ([][]byte, error) {
	return render(canvas.PNG(screenDPI, true), append([]*Figure{f}, rest...)...)
}

// checkLike returns an error unless pg can follow first in a flipbook.
func (pg *page) checkLike(first *page) error {
	if len(pg.charts) != len(first.charts) || pg.columns != first.columns {
		return errors.New("its panels differ from the first frame's; give every frame the same grid")
	}
	if pg.size != first.size || pg.theme.em != first.theme.em {
		return errors.New("its size differs from the first frame's; give every frame the same Size and FontSize")
	}
	for i, c := range pg.charts {
		o := first.charts[i]
		if c.x.log != o.x.log || c.y.log != o.y.log || c.x.reversed != o.x.reversed {
			return pg.wrapError(i, errors.New("its axes differ from the first frame's; "+
				"use LogX, LinearX, LogY and ReverseX alike in every frame"))
		}
	}
	return nil
}

// acrossFrames merges into each chart those at its place on the other pages.
func acrossFrames(pages []*page, merge func(to, from *chart)) {
	for _, to := range pages {
		for _, from := range pages {
			for i, c := range to.charts {
				merge(c, from.charts[i])
			}
		}
	}
}
