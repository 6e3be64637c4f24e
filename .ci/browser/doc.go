// Package browser tests the rendered site in Chromium and in Firefox, and
// JupyterLab in Chromium. It is a module of its own, to keep the browsers'
// drivers out of the main go.mod.
//
// The tests need chromium, firefox-esr or firefox, and Poppler's pdftotext and
// pdftoppm. Render the book first, then run, in this folder:
//
//	go test -count=1 . [-run 'Site|Single' -skip /chromium] [-screenshots DIR] [-site DIR] [-root DIR]
package browser
