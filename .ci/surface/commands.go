package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// commandLines describes some programs from their help, which is what their users go by.
func commandLines(ctx context.Context, programs ...string) (lines []string, err error) {
	dir, err := os.MkdirTemp("", "surface")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	if _, err := output(ctx, "go", append([]string{"build", "-o", dir}, programs...)...); err != nil {
		return nil, err
	}
	for _, program := range programs {
		path := filepath.Join(dir, filepath.Base(program))
		help, err := output(ctx, path, "--help")
		if err != nil {
			return nil, err
		}
		_, list, _ := strings.Cut(help, "\nCommands:\n")
		commands := commandPattern.FindAllStringSubmatch(list, -1)
		if commands == nil {
			return nil, fmt.Errorf("the help of %s lists no commands", program)
		}
		for _, command := range commands {
			help, err = output(ctx, path, command[1], "--help")
			if err != nil {
				return nil, err
			}
			lines = append(lines, describeHelp(help)...)
		}
	}
	return lines, nil
}

var (
	commandPattern  = regexp.MustCompile(`(?m)^  ([a-z-]+)`)
	usagePattern    = regexp.MustCompile(`^Usage: (\S+ \S+)(.*)`)
	argumentPattern = regexp.MustCompile(`--[a-z-]+|\[?<[^>]+>( \.\.\.)?\]?`)
	namePattern     = regexp.MustCompile(`<[^>]+>`)
	// A flag starts a line, and is followed by its default, or else by a word in capitals.
	flagPattern     = regexp.MustCompile(`(?m)^ {2,6}(?:(-\w), )?(--[a-z0-9-]+)(=[^A-Z\s]\S*|=)?`)
	variablePattern = regexp.MustCompile(`\(\$(\w+)\)`)
)

// describeHelp describes one command. All that it requires shares a line, since to require
// more is a break.
func describeHelp(help string) (lines []string) {
	usage := usagePattern.FindStringSubmatch(help)
	add := func(format string, args ...any) {
		lines = append(lines, "$ "+usage[1]+": "+fmt.Sprintf(format, args...))
	}
	var required []string
	for _, argument := range argumentPattern.FindAllString(usage[2], -1) {
		argument = namePattern.ReplaceAllString(argument, "ARGUMENT")
		if strings.HasPrefix(argument, "[") {
			add("takes %s", argument)
		} else {
			required = append(required, argument)
		}
	}
	add("requires [%s]", strings.Join(required, " "))
	_, flags, _ := strings.Cut(help, "\nFlags:\n")
	for _, flag := range flagPattern.FindAllStringSubmatch(flags, -1) {
		short, long, value := flag[1], flag[2], flag[3]
		add("%s%s", long, value)
		if short != "" {
			add("%s is %s", short, long)
		}
	}
	for _, variable := range variablePattern.FindAllStringSubmatch(flags, -1) {
		add("reads %s", variable[1])
	}
	return lines
}
