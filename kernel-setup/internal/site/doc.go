// Package site turns executed notebooks into static pages that need no network.
//
// It works in three steps. Each notebook is laid out by itself, as a sheet. Then
// the links, citations and references between the sheets are resolved. Last, the
// templates in theme write the files. Nothing here writes to a disk.
package site
