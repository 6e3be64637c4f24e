package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// indexName is what Arrow calls pandas' index when it has no name.
const indexName = "__index_level_0__"

// An object is the members of a JSON object, in order.
type object struct {
	keys   []string
	values []json.RawMessage
}

// parseObject returns the members of text, if it is one object and nothing more.
func parseObject(text []byte) (o object, ok bool) {
	in := json.NewDecoder(bytes.NewReader(text))
	if open, _ := in.Token(); open != json.Delim('{') {
		return o, false
	}
	for in.More() {
		var value json.RawMessage
		key, err := in.Token()
		if err != nil || in.Decode(&value) != nil {
			return o, false
		}
		o.keys = append(o.keys, fmt.Sprint(key))
		o.values = append(o.values, value)
	}
	_, err := in.Token()
	return o, err == nil && o.keys != nil && len(bytes.TrimSpace(text[in.InputOffset():])) == 0
}

// checkOrient refuses a whole table in one object, in a layout that is not read.
func (o object) checkOrient() error {
	const convert = `; convert it in Python with %s.to_parquet("table.parquet")`
	data := slices.Index(o.keys, "data")
	if data >= 0 && o.values[data][0] == '[' {
		switch {
		case slices.Contains(o.keys, "columns"):
			return fmt.Errorf(`the file is JSON in pandas' orient "split"`+convert,
				`pandas.read_json(FILE, orient="split")`)
		case slices.Contains(o.keys, "schema"):
			return fmt.Errorf(`the file is JSON in pandas' orient "table"`+convert,
				`pandas.read_json(FILE, orient="table")`)
		}
	}
	if len(o.keys) > 1 && !slices.ContainsFunc(o.values, func(v json.RawMessage) bool { return v[0] != '[' }) {
		return fmt.Errorf("the file is JSON with a list for each column"+convert, "pandas.read_json(FILE)")
	}
	return nil
}

// nested returns the objects in o, if it holds nothing else and they mostly share their keys.
// Each is given all the keys, in one order, with null for those it lacks.
func (o object) nested() (inner []object, ok bool) {
	var keys []string
	index := map[string]int{}
	members := 0
	for _, value := range o.values {
		next, ok := parseObject(value)
		if !ok {
			return nil, false
		}
		for _, key := range next.keys {
			if _, known := index[key]; !known {
				index[key] = len(keys)
				keys = append(keys, key)
			}
		}
		members += len(next.keys)
		inner = append(inner, next)
	}
	if len(inner) < 2 || 2*members <= len(inner)*len(keys) {
		return nil, false
	}
	for j, next := range inner {
		values := make([]json.RawMessage, len(keys))
		for k, key := range next.keys {
			if values[index[key]] != nil {
				return nil, false // reading it as a row tells of the repeated key
			}
			values[index[key]] = next.values[k]
		}
		for k := range values {
			if values[k] == nil {
				values[k] = json.RawMessage("null")
			}
		}
		inner[j] = object{keys, values}
	}
	return inner, true
}

func numbered(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return strings.Trim(key, "-0123456789") != "" })
}

// readOrient reads pandas' orients "columns", which is its default, and "index". Nothing marks
// which a file has. The keys that are numbers label the rows, or else the more numerous do.
func (r *reader) readOrient(outer object, inner []object) error {
	names := outer.keys
	labels := inner[0].keys
	value := func(i, j int) []byte { return inner[j].values[i] }
	doubtful := numbered(names) == numbered(labels)
	if doubtful && len(names) > len(labels) && !numbered(names) || !doubtful && numbered(names) {
		names, labels = labels, names
		value = func(i, j int) []byte { return inner[i].values[j] }
	}
	if doubtful {
		r.grid.Warn(0, fmt.Sprintf("keys such as %.40q are taken for columns, and such as %.40q for rows; "+
			`if that is wrong, save the table with orient="records"`, names[0], labels[0]))
	}
	indexed := false // by anything but a count of the rows
	for i, label := range labels {
		indexed = indexed || label != strconv.Itoa(i)
	}
	for i, label := range labels {
		for j, name := range names {
			if err := r.member(name, value(i, j), 0); err != nil {
				return err
			}
		}
		if indexed {
			text, _ := json.Marshal(label) // a string always encodes
			if err := r.add(indexName, text); err != nil {
				return err
			}
		}
		if err := r.endRow(i + 1); err != nil {
			return err
		}
	}
	return nil
}
