// Package site turns executed notebooks into static pages that need no network.
package site
