// Package browser tests JupyterLab and the rendered site in Chromium. It is a
// module of its own, to keep a browser driver out of the main go.mod.
//
// Render the book first, then run, in this folder:
//
//	go test -count=1 . [-screenshots DIR] [-site DIR] [-root DIR]
package browser
