package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"unicode/utf8"
)

// An object is a JSON object whose values are decoded only when they are known.
type object map[string]json.RawMessage

// get decodes a field into *target, if the field is there.
func (o object) get(key string, target any) error {
	if raw, ok := o[key]; ok && json.Unmarshal(raw, target) != nil {
		return fmt.Errorf("%q has the wrong form: %.40s", key, bytes.Join(bytes.Fields(raw), []byte(" ")))
	}
	return nil
}

// need is get for a field that must be there.
func (o object) need(key string, target any) error {
	if raw, ok := o[key]; !ok || string(raw) == "null" {
		return fmt.Errorf("%q is missing", key)
	}
	return o.get(key, target)
}

// with returns the object's fields, replaced by or joined with the known ones.
func (o object) with(known map[string]any) map[string]any {
	all := make(map[string]any, len(o)+len(known))
	for key, raw := range o {
		all[key] = raw
	}
	maps.Copy(all, known)
	return all
}

// A text is a string that a file may hold as a list of lines.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	var list []string
	if json.Unmarshal(data, &list) == nil {
		*t = text(strings.Join(list, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// lines splits s after each line ending, as Python's str.splitlines does.
func lines(s string) []string {
	list := []string{}
	for s != "" {
		end := len(s)
		if i := strings.IndexAny(s, "\n\r\v\f\x1c\x1d\x1e\u0085\u2028\u2029"); i >= 0 {
			_, size := utf8.DecodeRuneInString(s[i:])
			if strings.HasPrefix(s[i:], "\r\n") {
				size = 2
			}
			end = i + size
		}
		list, s = append(list, s[:end]), s[end:]
	}
	return list
}

// separators matches the two escapes that Go writes and Python does not. It
// matches escaped backslashes too, so as to step over them.
var separators = regexp.MustCompile(`\\\\|\\u202[89]`)

// layOut encodes a value as Jupyter does: keys sorted at every depth, one space
// of indentation, and no escape that JSON does not need.
func layOut(value map[string]any) ([]byte, error) {
	tree, err := decoded(value)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(tree); err != nil {
		return nil, err
	}
	if !bytes.Contains(out.Bytes(), []byte(`\u202`)) {
		return out.Bytes(), nil
	}
	plain := strings.NewReplacer(`\u2028`, "\u2028", `\u2029`, "\u2029")
	return separators.ReplaceAllFunc(out.Bytes(), func(m []byte) []byte { return []byte(plain.Replace(string(m))) }), nil
}

// decoded returns a value with the fields that were kept raw decoded, so that their keys get sorted too.
func decoded(value any) (_ any, err error) {
	switch v := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(v))
		for key, field := range v {
			fields[key], err = decoded(field)
			if err != nil {
				return nil, err
			}
		}
		return fields, nil
	case []map[string]any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i], err = decoded(item)
			if err != nil {
				return nil, err
			}
		}
		return items, nil
	case json.RawMessage:
		if s, ok := plainString(v); ok {
			return s, nil
		}
		decoder := json.NewDecoder(bytes.NewReader(v))
		decoder.UseNumber()
		var tree any
		err = decoder.Decode(&tree)
		return tree, err
	}
	return value, nil
}

// plainString quickly reads a JSON string that has nothing to unescape. Images are such
// strings, and are most of a notebook.
func plainString(raw json.RawMessage) (s string, ok bool) {
	if len(raw) >= 2 && raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0 {
		return string(raw[1 : len(raw)-1]), true
	}
	return "", false
}

// explainSyntax says where and why data is not a JSON object.
func explainSyntax(data []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return errors.New("not a Jupyter notebook: the file is JSON, but not an object")
	}
	if before, _, found := bytes.Cut(data, []byte("\n<<<<<<< ")); found {
		return fmt.Errorf("line %d starts a merge conflict: resolve it first", bytes.Count(before, []byte("\n"))+2)
	}
	line := bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")) + 1
	return fmt.Errorf("not valid JSON at line %d (%w): repair the file or restore an earlier copy", line, err)
}
