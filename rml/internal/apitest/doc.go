// Package apitest has only tests. They hold for every public package of the library.
package apitest
