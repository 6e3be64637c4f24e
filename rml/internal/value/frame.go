package value

import (
	"cmp"
	"fmt"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
)

func (e *encoder) frame(df dataframe.DataFrame) error {
	if df.Err != nil {
		return fmt.Errorf("the dataframe holds an error: %w", df.Err)
	}
	e.length(df.Ncol())
	var err error
	df.Capply(func(s series.Series) series.Series { // unlike Col, it copes with a repeated name
		err = cmp.Or(err, e.series(s))
		return s.Empty()
	})
	return err
}

func (e *encoder) series(s series.Series) error {
	if s.Err != nil {
		return fmt.Errorf("the series holds an error: %w", s.Err)
	}
	e.string(s.Name)
	e.string(string(s.Type()))
	if s.Type() == "" { // the zero Series, whose Len panics
		return nil
	}
	e.length(s.Len())
	for i := range s.Len() {
		element := s.Elem(i)
		if e.bool(element.IsNA()) {
			continue
		}
		switch v := element.Val().(type) {
		case float64:
			e.float(v)
		case int:
			e.int(int64(v))
		case bool:
			e.bool(v)
		case string:
			e.string(v)
		}
	}
	return nil
}

func (d *decoder) frame() dataframe.DataFrame {
	columns := make([]series.Series, d.length())
	names := make([]string, len(columns))
	for j := range columns {
		columns[j] = d.series()
		if columns[j].Type() == "" {
			d.fail(errDamaged)
		}
		names[j] = columns[j].Name
	}
	if len(columns) == 0 || d.err != nil {
		return dataframe.DataFrame{}
	}
	df := dataframe.New(columns...)
	if df.Err != nil || df.SetNames(names...) != nil { // New changes empty and repeated names
		d.fail(errDamaged)
	}
	return df
}

func (d *decoder) series() series.Series {
	name, t := string(d.bytes()), series.Type(d.bytes())
	var read func() any
	switch t {
	case series.Float:
		read = func() any { return d.float() }
	case series.Int:
		read = func() any { return int(d.int()) }
	case series.Bool:
		read = func() any { return d.bool() }
	case series.String:
		read = func() any { return string(d.bytes()) }
	default:
		return series.Series{Name: name}
	}
	values := make([]any, d.length())
	for i := range values {
		if missing := d.bool(); !missing {
			values[i] = read()
		}
	}
	return series.New(values, t, name)
}
