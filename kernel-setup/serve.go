package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/rml-notebooks/robustml/kernel-setup/internal/book"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/preview"
	"github.com/rml-notebooks/robustml/kernel-setup/internal/render"
)

// serve renders into out again and again, and shows it, until ctx ends.
func (c *renderCommand) serve(ctx context.Context, a *app, out string, opt render.Options) error {
	if _, err := book.Find(a.kit.Root, c.Notebooks); err != nil {
		return err
	}
	listener, err := listen(ctx, c.Port)
	if err != nil {
		return err
	}
	pages := preview.NewServer(out)
	server := &http.Server{Handler: pages, ReadHeaderTimeout: time.Minute}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	failed := make(chan error, 1)
	go func() {
		failed <- server.Serve(listener)
		stop()
	}()
	fmt.Fprintf(a.stdout, "The preview is at http://%s/ until you press Ctrl-C.\n", listener.Addr())

	var watcher preview.Watcher
	opt.Input = watcher.Add
	for _, path := range append([]string{a.kit.Root}, c.Notebooks...) {
		watcher.Add(path)
	}
	for _, value := range opt.Values { // A notebook that fails on a file has not reported it.
		if info, err := os.Stat(value); err == nil && !info.IsDir() {
			watcher.Add(value)
		}
	}
	watcher.Repeat(ctx, func(ctx context.Context) {
		pages.Building()
		err := render.Site(ctx, c.Notebooks, out, opt)
		if ctx.Err() != nil {
			return
		}
		pages.Built(err)
		opt.Force = false
		if err != nil {
			fmt.Fprintln(a.stderr, "kernel-setup:", err)
		}
		fmt.Fprintln(a.stderr, "Waiting for changes.")
	})

	_ = server.Close() // Serve reports what matters.
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// listen opens a port on the loopback address. With none given, any will do.
func listen(ctx context.Context, port int) (net.Listener, error) {
	open := func(port int) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+strconv.Itoa(port))
	}
	if port == 0 {
		if listener, err := open(8000); err == nil {
			return listener, nil
		}
	}
	listener, err := open(port)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another port with --port", err)
	}
	return listener, nil
}
